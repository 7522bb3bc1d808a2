//! `rich-text`: repairs frontmatter that a rich-text Markdown editor has damaged.

use crate::catalog::RuleId;
use crate::rewrite::{Draft, RepairOp};
use crate::rules::Diagnostic;
use crate::syntax::{Span, field_name, lines};

const ENTITY: &str = "&nbsp;";
const MESSAGE: &str = "a rich-text editor wrote `&nbsp;` instead of a space";

pub fn first_entity(draft: &Draft) -> Option<Diagnostic> {
    let help =
        "Replace each `&nbsp;` with a space, and remove any backslashes that the editor added.";
    Some(Diagnostic::new(*entities(draft).first()?, MESSAGE).help(help))
}

/// Replaces each `&nbsp;` with a space. It also removes the backslashes that the same editors put
/// before Markdown punctuation.
pub fn unescape(draft: &Draft, found: &mut Vec<Diagnostic>) {
    let mut spans = entities(draft);
    let Some(&span) = spans.first() else { return };
    let inner = draft.inner();
    let mut escaped_until = 0;
    for (at, _) in draft.slice(inner).match_indices('\\') {
        let at = inner.start + at;
        if at >= escaped_until && draft.text[at + 1..].starts_with(|c| "\\[]_*-#&~".contains(c)) {
            escaped_until = at + 2;
            spans.push(Span::new(at, escaped_until));
        }
    }
    spans.sort();
    let operations = spans.into_iter().map(|span| RepairOp::Unescape(span).into()).collect();
    found.push(Diagnostic { operations, ..Diagnostic::new(span, MESSAGE).of(RuleId::InvalidYaml) });
}

/// Finds each `&nbsp;` at the start of a line or directly after a key. Indented lines are skipped,
/// because an `&nbsp;` in them may be an intended part of a value.
fn entities(draft: &Draft) -> Vec<Span> {
    let mut spans = Vec::new();
    if !draft.slice(draft.inner()).contains(ENTITY) {
        return spans;
    }
    for line in lines(&draft.text, draft.inner()).filter(|line| line.column == 0) {
        let after_colon =
            field_name(line.text).and_then(|key| line.text[key.len()..].strip_prefix(':'));
        let mut rest = after_colon.unwrap_or(line.text);
        while let Some(after) = rest.strip_prefix(ENTITY) {
            spans.push(Span::new(line.content.end - rest.len(), line.content.end - after.len()));
            rest = after.trim_start_matches(' ');
        }
    }
    spans
}
