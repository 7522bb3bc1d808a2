//! Reports words before a colon that could be either a key or text. A repair must not guess which.

use super::{grammar, subject};
use crate::catalog::Field;
use crate::rewrite::Draft;
use crate::rules::Diagnostic;
use crate::rules::wording::excerpt;
use crate::syntax::{Item, Line, Span, field_name, lines};

pub fn key_or_text(span: Span, key: &str) -> Diagnostic {
    let message = format!("{} may be a key, or the rest of the line above", excerpt(key));
    Diagnostic::new(span, message)
        .help("Put `: ` after it if it is a key. Otherwise join the two lines.")
}

/// Fails if the text at `span` seems to contain a permission field, such as `allowed-tools`: a
/// similar word, followed by a valid value. Fields that `repaired` already has are ignored.
pub fn near_permission(
    draft: &Draft,
    item: &Item,
    span: Span,
    repaired: &Draft,
) -> Result<(), Diagnostic> {
    let is_joiner = |c: char| c == '-' || c == '_';
    for line in lines(&draft.text, span) {
        let first_item_below = || {
            let below = Line::at(&draft.text, line.next(), span.end)?;
            Some((line.text.trim_end().strip_suffix(':')?, below.text.strip_prefix("- ")?))
        };
        let Some((before, value)) = first_item_below().or(line.text.rsplit_once(": ")) else {
            continue;
        };
        let before = before.trim_end_matches(|c: char| !c.is_alphanumeric());
        let word = before
            .rsplit(|c: char| !c.is_ascii_alphanumeric() && !is_joiner(c))
            .next()
            .unwrap_or_default();
        let value = value.trim();
        let items =
            value.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(value);
        let is_meant = |field: &&Field| {
            // A word that only ends in a field's name needs a fitting value:
            // `devtools: inspect pages` is prose, but `monthtools: Read` is `month` and
            // `tools: Read` with a lost line break.
            let is_distinct = field.is_compound() || !value.starts_with(char::is_lowercase);
            field.affects_permissions()
                && repaired.field(&field.name).is_none()
                && (field.is_near(word) || (is_distinct && word.ends_with(&field.name)))
                && grammar::takes(draft, field, items)
        };
        if let Some(field) = draft.kind.fields.iter().find(is_meant) {
            let (name, end) = (&field.name, line.content.start + before.len());
            let message = format!(
                "{} may be the field `{name}`, or part of {}",
                excerpt(word),
                subject(draft, item)
            );
            let help = format!(
                "If it is the field, start a line with `{name}:`. If it is text, put the whole value in quotes."
            );
            return Err(Diagnostic::new(Span::new(end - word.len(), end), message).help(help));
        }
    }
    Ok(())
}

/// Fails if the value seems to contain a second key, as in `type: command command: ./check.sh`.
pub fn second_pair(
    draft: &Draft,
    item: &Item,
    path: &[usize],
    span: Span,
) -> Result<(), Diagnostic> {
    let top = path.first().and_then(|&index| draft.root.items.get(index));
    let known =
        top.and_then(|top| draft.kind.find(draft.key(top))).map_or(&[][..], |field| &field.keys);
    let first_line = draft.slice(span).lines().next().unwrap_or_default();
    let mut at = span.start;
    let mut in_quotes = false;
    for (index, word) in first_line.split(' ').enumerate() {
        let key =
            field_name(word).filter(|key| word[key.len()..] == *":" && index > 0 && !in_quotes);
        if let Some(key) = key
            && (known.iter().any(|one| one == key)
                || (index == 1 && is_pair(draft, item, key, first_line)))
        {
            let message = format!("`{key}` may be a key, or part of {}", subject(draft, item));
            let help = "If it is a key, give it a line of its own. If it is text, put the whole value in quotes.";
            return Err(Diagnostic::new(Span::new(at, at + key.len()), message).help(help));
        }
        in_quotes ^= word.matches(['"', '\'']).count() % 2 == 1;
        at += word.len() + 1;
    }
    Ok(())
}

/// Whether `value` is one word, a key and one more word, as in `owner: Ann team: garden`.
fn is_pair(draft: &Draft, item: &Item, key: &str, value: &str) -> bool {
    key.starts_with(char::is_lowercase)
        && value.split(' ').count() == 3
        && !draft.key(item).is_empty()
        && !draft.kind.is_script(draft.key(item))
}

/// Fails if the key after a broken value looks like a sentence. It is probably more of that value,
/// and YAML reads it as a key only because it has a colon.
pub fn next_key(draft: &Draft, item: &Item, next: Option<&Item>) -> Result<(), Diagnostic> {
    let (Some(leaf), Some(next)) = (item.leaf(), next) else { return Ok(()) };
    let key = draft.slice(next.label());
    let words = key.split_whitespace().count();
    let has_unindented_lines = lines(&draft.text, item.span())
        .skip(1)
        .any(|line| !line.is_empty() && line.column <= item.column);
    let is_sentence = words > 2 || (words > 1 && has_unindented_lines);
    let is_plain = !key.starts_with(['"', '\'']) && draft.kind.find_any_spelling(key).is_none();
    if leaf.node.flaw().is_none() || !is_sentence || !is_plain {
        return Ok(());
    }
    let message =
        format!("{} may be a key, or part of the text of {}", excerpt(key), subject(draft, item));
    let help = "If it is text, indent it. If it is a key, put it in quotes.";
    Err(Diagnostic::new(next.label(), message).help(help))
}
