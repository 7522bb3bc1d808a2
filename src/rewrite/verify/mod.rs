//! Verifies an edit by parsing its result again.
//!
//! This module shares no code with the rules or with `edit`, which make the changes. It predicts
//! the new values from the operations alone, and compares them with what yaml-rust2 reads.

mod convert;
mod frame;
mod keys;
mod literal;
mod mend;
mod predict;
mod repair;
mod respace;
mod typed;

use super::{Draft, Operation, RepairOp, ValueOp};
use crate::syntax::{Document, Span, limits};

/// The reason why the verifier rejected an edit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Violation {
    #[error("the body would change")]
    Body,
    #[error("the `---` lines would move")]
    Fences,
    #[error("a comment would be lost")]
    Comment,
    #[error("the result would not be valid YAML")]
    Unreadable,
    #[error("a value would change")]
    Value,
    #[error("a field would become part of another field's text")]
    Field,
    #[error("a key would move to another nesting level")]
    Depth,
    #[error("the change is not allowed here")]
    Operation,
    #[error("the result would be over a size limit")]
    Limit,
}

type Checked<T = ()> = Result<T, Violation>;

fn require(condition: bool, otherwise: Violation) -> Checked {
    if condition { Ok(()) } else { Err(otherwise) }
}

/// Checks that `after` is `before` with these operations applied, and with no other change.
pub fn check(before: &Draft, operations: &[Operation], after: &Draft) -> Checked {
    let fits = after.doc.text.len() <= limits::FILE_BYTES
        && after.doc.inner().len() <= limits::FRONTMATTER_BYTES;
    require(fits, Violation::Limit)?;
    let (mut frames, mut repairs, mut values) = (Vec::new(), Vec::new(), Vec::new());
    for operation in operations {
        match operation {
            Operation::Frame(op) => frames.push(op),
            Operation::Repair(op) => repairs.push(op),
            Operation::Value(op) => values.push(op),
            Operation::RenameFile => return Err(Violation::Operation),
        }
    }
    let largest = frames.len().max(repairs.len()).max(values.len());
    require(largest == operations.len(), Violation::Operation)?;
    if !frames.is_empty() {
        return frame::check(&before.doc, &frames, after);
    }
    same_surroundings(&before.doc, &after.doc)?;
    if let [ValueOp::ConvertAgent(replaced)] = values[..] {
        return convert::check(before, replaced, after);
    }
    let retyped = if repairs.is_empty() {
        let (predicted, retyped) = predict::values(before, &values, after)?;
        require(after.doc.first_error.is_none(), Violation::Unreadable)?;
        require(
            after.values().map_err(|_| Violation::Unreadable)? == &*predicted,
            Violation::Value,
        )?;
        retyped
    } else if repairs.iter().any(|op| {
        matches!(op, RepairOp::QuoteKey(_) | RepairOp::Respell(..) | RepairOp::Relist(..))
    }) {
        repair::check(before, &repairs, after)?
    } else {
        // Skip the comparison of comments: these repairs delete no comment text, but can change
        // which text YAML treats as a comment.
        return respace::check(before, &repairs, after);
    };
    same_comments(&before.doc, retyped, &after.doc)
}

/// A value that was rewritten as a string. Any `#` inside it is now text and not a comment.
struct Retyped {
    source: Span,
    /// The real comment after the value. The span is empty if there is none.
    comment: Span,
}

fn same_surroundings(before: &Document, after: &Document) -> Checked {
    require(
        before.text[..before.inner().start] == after.text[..after.inner().start],
        Violation::Fences,
    )?;
    require(before.text[before.inner().end..] == after.text[after.inner().end..], Violation::Body)
}

fn same_comments(before: &Document, mut retyped: Vec<Retyped>, after: &Document) -> Checked {
    if !before.slice(before.inner()).contains('#') {
        return Ok(());
    }
    retyped.sort_by_key(|one| one.source);
    let is_replaced = |comment: &Span| {
        let above = &retyped[..retyped.partition_point(|one| one.source.start <= comment.start)];
        above.last().is_some_and(|one| comment.start < one.source.end)
    };
    let kept = before.comments().into_iter().filter(|comment| !is_replaced(comment));
    let expected =
        kept.chain(retyped.iter().map(|one| one.comment).filter(|real| !real.is_empty()));
    require(
        sorted_texts(before, expected) == sorted_texts(after, after.comments().into_iter()),
        Violation::Comment,
    )
}

fn sorted_texts<'a>(doc: &'a Document, spans: impl Iterator<Item = Span>) -> Vec<&'a str> {
    let mut texts: Vec<&str> = spans.map(|span| doc.slice(span).trim_end()).collect();
    texts.sort_unstable();
    texts
}

#[cfg(test)]
mod tests;
