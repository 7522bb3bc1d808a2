//! The passes `split-key` and `restore-field`. They fix misplaced or mistyped fields ("slips") that
//! make the frontmatter invalid.

use super::mention::Spelling;
use super::weigh::Certainty;
use super::{Slip, find};
use crate::catalog::RuleId;
use crate::rewrite::{Draft, RepairOp};
use crate::rules::Diagnostic;
use crate::rules::wording::excerpt;
use crate::syntax::{Collection, Flaw, Item, Marker, Span, has_unclear_line_end};

/// Turns misplaced text that is clearly a field into a top-level field. `at_line_start` selects the
/// fields that start a line (`true`), or the fields in the middle of one (`false`).
pub fn restore(draft: &Draft, at_line_start: bool, found: &mut Vec<Diagnostic>) {
    if has_unclear_line_end(draft.slice(draft.inner())) {
        return;
    }
    let slips = in_broken_text(draft);
    for (index, slip) in slips.iter().enumerate() {
        if slip.mention.starts_line == at_line_start
            && is_clearly_a_field(draft, slip, slips.get(index + 1))
        {
            let op = RepairOp::RestoreField { typed: slip.mention.typed, name: slip.name().into() };
            found.push(
                Diagnostic::new(slip.mention.key, cause(draft, slip))
                    .of(RuleId::InvalidYaml)
                    .fix(op),
            );
        }
    }
}

/// Reports the misplaced fields that need a manual fix. No other repair is safe while they remain.
pub fn obstacles(draft: &Draft) -> Vec<Diagnostic> {
    let report = |slip: &Slip| {
        let name = slip.name();
        if slip.is_commented_out(draft) {
            let message =
                format!("`{name}` seems to be commented out, but YAML comments start with `#`");
            let help = format!(
                "Put `# ` before it to comment it out, or start a line with `{name}:` to turn it on."
            );
            return Diagnostic::new(slip.mention.key, message).help(help);
        }
        if slip.certainty == Certainty::Field {
            let help = format!("Put `{name}:` at the start of an unindented line.");
            return Diagnostic::new(slip.mention.key, cause(draft, slip)).help(help);
        }
        let message = format!("`{name}` may be a field, or part of {}", parent(draft, slip));
        let help = format!(
            "If it is the field, put `{name}:` at the start of an unindented line. If it is text, put the whole value in quotes."
        );
        Diagnostic::new(slip.mention.key, message).help(help)
    };
    in_broken_text(draft).iter().map(report).collect()
}

/// Returns the misplaced fields that another repair would turn into text or into a nested key.
fn in_broken_text<'a>(draft: &'a Draft) -> Vec<Slip<'a>> {
    let mut slips = find(draft);
    slips.retain(|slip| {
        let (Some(top), Some(parent)) = (slip.parents.first(), slip.parents.last()) else {
            return false;
        };
        let flaw = parent.leaf().and_then(|leaf| leaf.node.flaw());
        if slip.is_in_brackets(draft) {
            let is_quoted = draft.slice(slip.mention.typed).contains('"');
            return flaw == Some(Flaw::Flow)
                && slip.mention.spelling == Spelling::Compound
                && !is_quoted;
        }
        if slip.is_in_comment(draft) && parent.first_error().is_none() {
            return false;
        }
        let field_type = draft.kind.find_any_spelling(draft.key(top)).map(|field| field.field_type);
        // A repair turns all of a text field, or of a list field's item, into one string, even if
        // part of it is valid YAML.
        let text = match (field_type, slip.parents.get(1)) {
            (Some(field_type), _) if field_type.is_text() => Some(top),
            (Some(field_type), Some(item))
                if field_type.is_list() && matches!(item.marker, Marker::Dash(_)) =>
            {
                Some(item)
            }
            _ => None,
        };
        if text.is_some_and(|item| item.first_error().is_some()) {
            return true;
        }
        if slip.is_nested_key() {
            return is_indented_apart(draft, slip);
        }
        flaw.is_some() || parent.key_node().is_some_and(|key| key.flaw().is_some())
    });
    slips
}

/// Whether this nested key is indented with a tab or a Unicode space, while the first key of the
/// same map has only normal spaces.
fn is_indented_apart(draft: &Draft, slip: &Slip) -> bool {
    let [.., parent, item] = slip.parents[..] else { return false };
    let is_odd = |item: &Item| draft.slice(item.indent).contains(|c| c != ' ');
    is_odd(item)
        && parent.block().and_then(|block| block.items.first()).is_some_and(|first| !is_odd(first))
}

/// Whether this misplaced field can only be a top-level field, and its value has a clear end.
fn is_clearly_a_field(draft: &Draft, slip: &Slip, next: Option<&Slip>) -> bool {
    let Slip { mention, line, parents, .. } = slip;
    let is_unindented = mention.starts_line && line.column == 0;
    let is_map = |item: &&Item| item.block().is_some_and(|block| block.kind == Collection::Map);
    let may_be_nested =
        parents.iter().any(is_map) && !is_unindented && !mention.field.affects_permissions();
    let is_in_dialogue = draft.dialogue.contains(line.start());
    slip.certainty == Certainty::Field
        && draft.field(slip.name()).is_none()
        && !(may_be_nested
            || is_in_dialogue
            || slip.is_in_brackets(draft)
            || slip.is_in_comment(draft)
            || slip.is_commented_out(draft))
        && !is_followed_by_text(draft, slip, next)
}

/// Whether moving this misplaced field to the top level would take the next line with it, although
/// that line may belong to the value in which the field was found.
fn is_followed_by_text(draft: &Draft, slip: &Slip, next: Option<&Slip>) -> bool {
    let Some(below) = slip.below else { return false };
    let value = draft.slice(slip.mention.value);
    let opens =
        value.is_empty() || value.starts_with(['|', '>']) || value.ends_with([',', '[', '{']);
    let ends_at_slip = next.is_some_and(|next| {
        next.line.start() == slip.line.start()
            || (next.line.start() == below.start() && next.mention.starts_line)
    });
    let is_key = draft
        .root
        .items_at(below.content.start)
        .first()
        .is_some_and(|top| top.indent.start == below.start() && top.key_node().is_some());
    !(opens || ends_at_slip || is_key)
}

fn parent(draft: &Draft, slip: &Slip) -> String {
    match slip.parents.iter().map(|item| draft.key(item)).find(|key| !key.is_empty()) {
        Some(key) if !key.contains(slip.name()) => excerpt(key),
        _ => "the text above".to_owned(),
    }
}

fn cause(draft: &Draft, slip: &Slip) -> String {
    let (mention, name) = (&slip.mention, slip.name());
    let lead = draft.slice(Span::new(slip.line.content.start, mention.key.start));
    if !mention.starts_line {
        format!("`{name}` is joined to the value of {}", parent(draft, slip))
    } else if !mention.has_colon {
        format!("`{name}` has no colon after it")
    } else if !lead.is_empty() {
        format!("`{name}` has a bullet or a symbol before it, so YAML does not see the key")
    } else if slip.line.column == 0 {
        format!("`{name}` is not written as `{name}: `, so YAML does not see the key")
    } else {
        format!("`{name}` is indented as if it were part of {}", parent(draft, slip))
    }
}
