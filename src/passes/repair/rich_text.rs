//! `rich-text`: frontmatter that went through an editor for formatted Markdown.

use crate::finding::{Fault, Remark};
use crate::operation::RepairOp;
use crate::passes::{Plan, Proposal};
use crate::syntax::{Document, Span, lines};

const ENTITY: &str = "&nbsp;";
const MESSAGE: &str = "a rich-text editor wrote `&nbsp;` for indentation";

pub fn first_entity(doc: &Document) -> Option<Remark> {
    let help = "Replace each `&nbsp;` with a space, and remove any backslashes that it added.";
    Some(Remark::new(*entities(doc).first()?, MESSAGE, help))
}

/// The same editors put a backslash before punctuation that Markdown gives a meaning.
pub fn unescape(doc: &Document, plan: &mut Plan) {
    let mut spans = entities(doc);
    let Some(&span) = spans.first() else { return };
    let inner = doc.inner();
    let mut escaped_until = 0;
    for (at, _) in doc.slice(inner).match_indices('\\') {
        let at = inner.start + at;
        if at >= escaped_until && doc.text[at + 1..].starts_with(|c| "\\[]_*-#&~".contains(c)) {
            escaped_until = at + 2;
            spans.push(Span::new(at, escaped_until));
        }
    }
    spans.sort();
    let operations = spans.into_iter().map(|span| RepairOp::Unescape(span).into()).collect();
    let (message, fault) = (MESSAGE.to_owned(), Some(Fault::InvalidYaml));
    plan.proposals.push(Proposal { operations, span, message, fault });
}

/// Those in the indentation of lines that start with one. In an indented line it may be text.
fn entities(doc: &Document) -> Vec<Span> {
    let mut spans = Vec::new();
    if !doc.slice(doc.inner()).contains(ENTITY) {
        return spans;
    }
    for line in lines(&doc.text, doc.inner()).filter(|line| line.column == 0) {
        let mut rest = line.text;
        while let Some(after) = rest.strip_prefix(ENTITY) {
            spans.push(Span::new(line.content.end - rest.len(), line.content.end - after.len()));
            rest = after.trim_start_matches(' ');
        }
    }
    spans
}
