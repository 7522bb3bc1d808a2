//! Reports misplaced or mistyped fields in valid YAML. Valid YAML may be intentional, so these get
//! a warning and no fix.

use std::collections::BTreeSet;

use super::fit::Fit;
use super::mention::Spelling;
use super::weigh::Certainty;
use super::{Slip, find, fit, mention};
use crate::catalog::{Field, FieldType, RuleId};
use crate::rewrite::Draft;
use crate::rules::Diagnostic;
use crate::rules::migrate::rename;
use crate::rules::repair::fence;
use crate::rules::wording::excerpt;
use crate::syntax::{Span, field_name, lines};

pub fn dead_fields(draft: &Draft) -> Vec<Diagnostic> {
    let is_lost = |slip: &&Slip| draft.field(slip.name()).is_none() && !slip.mention.has_no_effect;
    let mut found: Vec<_> =
        find(draft).iter().filter(is_lost).filter_map(|slip| dead(draft, slip)).collect();
    let named: BTreeSet<Span> = found.iter().map(|dead| dead.span).collect();
    let is_named =
        |key: Span| named.range(Span::at(key.start)..).next().is_some_and(|it| key.contains(*it));
    let near_misses = (0..draft.root.items.len()).filter_map(|index| near_miss(draft, index));
    found.extend(near_misses.filter(|near| !is_named(near.span)));
    found.extend(below_fence(draft).into_iter().map(|below| below.of(RuleId::DeadField)));
    found
}

/// Reports a key that looks like a misspelled permission field, such as `allowed-to`. No fix is
/// offered, because the author may have meant another key. Misspellings that the formatter renames
/// are not reported here.
fn near_miss(draft: &Draft, index: usize) -> Option<Diagnostic> {
    /// A key this long that matches the start of a field name is that name, cut short.
    const LONG_PREFIX: usize = 10;
    let item = &draft.root.items[index];
    let key = draft.key(item);
    if draft.kind.is_known_key(key) {
        return None;
    }
    let is_meant = |field: &&Field| {
        let is_cut_short = key.len() >= LONG_PREFIX && field.name.starts_with(key);
        field.affects_permissions()
            && (is_cut_short || field.is_near(key))
            && draft.field(&field.name).is_none()
    };
    let field = draft.kind.fields.iter().find(is_meant)?;
    // A one-word name can be one letter away from an unrelated word (`context`, `content`), so the
    // value must also be typical of the field.
    let typed = draft.slice(draft.typed_text(item).0);
    let below = lines(&draft.text, item.span()).skip(1).find(|line| !line.is_trivia());
    let value = if item.block().is_some() { "" } else { typed };
    let fits = field.is_compound() || fit::of(field, value, below.as_ref()) >= Fit::Close;
    if !fits
        || (draft.kind.names(&RuleId::RenameField) || draft.kind.is_skill())
            && rename::is_misspelled(draft, index)
    {
        return None;
    }
    let message = format!("{} has no effect; did you mean `{}`?", excerpt(key), field.name);
    let help = format!("Rename the key to `{}` if it should take effect.", field.name);
    Some(Diagnostic::new(item.label(), message).of(RuleId::MisspelledField).help(help))
}

fn dead(draft: &Draft, slip: &Slip) -> Option<Diagnostic> {
    let Slip { mention, line, parents, .. } = slip;
    let name = slip.name();
    let is_compound = matches!(mention.spelling, Spelling::Compound | Spelling::NearMiss);
    let is_sure = (is_compound && (mention.has_colon || mention.fit >= Fit::Close))
        || mention.fit == Fit::Certain;
    let top = parents.first().map_or("", |top| draft.key(top));
    let has_live_value = slip.below.is_some_and(|below| below.start() == line.next());
    if slip.line.is_comment()
        && mention.field.affects_permissions()
        && slip.has_value_below()
        && has_live_value
        && !top.is_empty()
    {
        let message = format!(
            "`{name}` is commented out, so the lines below it now belong to {}",
            excerpt(top)
        );
        let help = "Comment those lines out too, or remove the `#`.";
        return Some(Diagnostic::new(mention.key, message).help(help).of(RuleId::DeadField));
    }
    let place = if slip.is_in_comment(draft) {
        // Do not report a comment that starts with the field: the author turned it off on purpose.
        let comment = draft.slice(Span::new(line.start(), mention.key.start)).split_once('#')?.1;
        if !(is_sure
            && mention.fit > Fit::None
            && mention.field.affects_permissions()
            && comment.contains(char::is_alphanumeric))
        {
            return None;
        }
        "inside a comment".to_owned()
    } else if slip.is_nested_key() || slip.is_in_brackets(draft) {
        // A deeply nested key is probably data for another tool, and not indented by accident.
        let is_shallow = parents.len() <= 2 || line.column <= parents[0].column + 2;
        let is_deep_in_brackets = || {
            draft
                .slice(Span::new(parents[0].value_start(), mention.key.start))
                .matches('{')
                .nth(1)
                .is_some()
        };
        let is_emptied =
            mention.value.is_empty() && mention.fit >= Fit::Close && mention.field.keys.is_empty();
        let is_among_texts = draft.kind.field_type(top) == Some(FieldType::StringOrList);
        let matters = (mention.field.affects_permissions() && (is_sure || is_emptied))
            || (is_among_texts && mention.fit >= Fit::Close);
        if !matters || !is_shallow || is_deep_in_brackets() {
            return None;
        }
        format!("under {}", excerpt(top))
    } else if !(is_sure || (slip.certainty == Certainty::Field && mention.fit == Fit::Close)) {
        return None;
    } else if draft.kind.is_prose(top) && draft.text[..mention.key.start].ends_with('`') {
        // The description only mentions the field, in backticks.
        return None;
    } else if parents[0].label().contains(mention.key) {
        format!("as part of the key {}", excerpt(top))
    } else {
        format!("inside the value of {}", excerpt(top))
    };
    let fault =
        if place == "under `metadata`" { RuleId::FieldInMetadata } else { RuleId::DeadField };
    Some(misplaced(mention.key, name, &place).of(fault))
}

fn misplaced(key: Span, name: &str, place: &str) -> Diagnostic {
    let help = format!(
        "If it should take effect, put `{name}:` at the start of an unindented line between the `---` lines."
    );
    Diagnostic::new(key, format!("`{name}` has no effect {place}")).help(help)
}

/// Reports known fields in the `key: value` lines at the start of the body.
fn below_fence(draft: &Draft) -> Vec<Diagnostic> {
    /// How many lines of the body to search. This is more than any real frontmatter has.
    const LINES: usize = 100;
    if let Some(second) = fence::second_frontmatter(draft) {
        return vec![second];
    }
    let mut found_fields = Vec::new();
    let mut rest =
        lines(&draft.text, draft.body()).take(LINES).skip_while(|line| line.is_empty()).peekable();
    while let Some(line) = rest.next() {
        let found = |end| mention::ending_at(draft.kind, &line, end, line.text.len(), rest.peek());
        let mention = mention::candidates(line.text).into_iter().rev().take(1).find_map(found);
        let Some(mention) = mention.filter(|mention| mention.starts_line && mention.has_colon)
        else {
            if line.column > 0 || field_name(line.text).is_some() {
                continue;
            }
            break;
        };
        let reads_as_field = match mention.spelling {
            Spelling::Compound | Spelling::NearMiss => true,
            Spelling::Word => line.column == 0 && mention.fit >= Fit::Close,
            Spelling::Loose => false,
        };
        if reads_as_field && !mention.has_no_effect && draft.field(&mention.field.name).is_none() {
            found_fields.push(misplaced(
                mention.key,
                &mention.field.name,
                "below the closing `---`",
            ));
        }
    }
    found_fields
}
