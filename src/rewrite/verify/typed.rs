//! Finds the text that the author typed as a value. It shares no code with the repairs.

use super::{Checked, Violation, keys, literal};
use crate::rewrite::{Draft, Recovery};
use crate::syntax::{Document, Item, Span};

/// Everything from an item's value to the end of its last line, comments included.
pub fn source(item: &Item) -> Span {
    let start = item.value_start();
    let end = item.last_tail().map_or(start, |tail| tail.eol.start);
    Span::new(start, end.max(start))
}

/// Checks that `value` is all of `source` except a trailing comment, and returns that comment.
pub fn text(before: &Draft, source: Span, recovery: Recovery, value: &str) -> Checked<Span> {
    let doc = &before.doc;
    let starts = comment_starts(doc, source);
    // If no quote or backtick precedes the first `# `, it must be the start of the comment.
    let first = starts
        .first()
        .filter(|&&at| !doc.slice(Span::new(source.start, at)).contains(['"', '\'', '`']));
    let ends = first.map_or_else(|| [&starts[..], &[source.end]].concat(), |&at| vec![at]);
    let typed = |end: usize| doc.slice(Span::new(source.start, end).trim_end(&doc.text));
    let end = ends.into_iter().find(|&end| literal::is_typed_text(typed(end), recovery, value));
    let end = end.ok_or(Violation::Value)?;
    keys::no_field_inside(before, Span::new(source.start, end))?;
    Ok(Span::new(end, source.end))
}

/// The offsets at which a comment could start: each `#` on the last line with whitespace on both
/// sides. Their number is limited to keep the check fast.
fn comment_starts(doc: &Document, source: Span) -> Vec<usize> {
    const MOST: usize = 64;
    let text = doc.slice(source);
    let last_line = text.rfind('\n').map_or(0, |at| at + 1);
    let is_apart = |&at: &usize| {
        let before = text[..at].chars().next_back();
        let after = text[at + 1..].chars().next();
        [before, after].iter().all(|c| c.is_none_or(|c| c == ' ' || c == '\t'))
    };
    let hashes = text[last_line..].match_indices('#').map(|(at, _)| last_line + at);
    hashes.filter(is_apart).take(MOST).map(|at| source.start + at).collect()
}
