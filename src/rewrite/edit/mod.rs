//! Turns operations into text edits. This is the only code that writes YAML.

mod blocks;
pub mod convert;
pub mod fold;
mod frame;
mod literal;
pub mod mend;
mod repair;
pub mod spell;
mod value;

use super::{Draft, Operation};
use crate::syntax::Span;

/// A replacement of one span of the text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Splice {
    pub span: Span,
    pub text: String,
    /// If this edit moves existing text, the offset at which that text started.
    pub origin: Option<usize>,
}

impl Splice {
    fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into(), origin: None }
    }

    fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::at(at), text)
    }

    fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }
}

/// Returns the text edits that carry out `operation`, or `None` if it cannot be applied to `draft`.
pub fn splices(draft: &Draft, operation: &Operation) -> Option<Vec<Splice>> {
    let mut splices = match operation {
        Operation::Frame(op) => frame::splices(draft, op),
        Operation::Repair(op) => repair::splices(draft, op),
        Operation::RenameFile => Some(Vec::new()),
        Operation::Value(op) => value::splices(draft, op),
    }?;
    splices.retain(|splice| draft.doc.slice(splice.span) != splice.text);
    Some(splices)
}

/// Sorts the splices and applies them. Returns `None` if two of them overlap.
pub fn apply(text: &str, splices: &mut [Splice]) -> Option<String> {
    splices.sort_by_key(|splice| splice.span);
    let inserted: usize = splices.iter().map(|splice| splice.text.len()).sum();
    let mut result = String::with_capacity(text.len() + inserted);
    let mut at = 0;
    for splice in splices.iter() {
        result.push_str(text.get(at..splice.span.start)?);
        result.push_str(&splice.text);
        at = splice.span.end;
    }
    result.push_str(text.get(at..)?);
    Some(result)
}

fn spaces(width: usize) -> String {
    " ".repeat(width)
}
