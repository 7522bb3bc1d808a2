//! Tracks the edits to one file. Each edit is parsed again and verified, and then kept or undone.

use super::edit::Splice;
use super::verify::Violation;
use super::{Draft, Operation, edit, verify};
use crate::syntax::{Document, Span};

pub struct Revision<'a> {
    pub draft: Draft<'a>,
    /// The original input. `None` until the first edit has been verified.
    original: Option<Draft<'a>>,
    history: Vec<Vec<Shift>>,
    /// The length of `history` when `mark_as_repaired` was called.
    repair_count: Option<usize>,
    /// The draft when `mark_as_repaired` was called. `None` if it equals `draft` or `original`.
    repaired: Option<Draft<'a>>,
    unverified: Option<Unverified<'a>>,
}

/// One version of the text, with the edit history that maps its positions back to the input.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    pub original: &'a Draft<'a>,
    pub draft: &'a Draft<'a>,
    history: &'a [Vec<Shift>],
}

impl Stage<'_> {
    /// Maps a span of this draft to its position in the original input.
    pub fn in_original(&self, span: Span) -> Span {
        self.history.iter().rev().fold(span, |span, shifts| {
            let start = unshift(shifts, span.start, |old| old.start);
            Span::new(start, unshift(shifts, span.end, |old| old.end).max(start))
        })
    }
}

/// The edits since the last verified draft.
struct Unverified<'a> {
    before: Draft<'a>,
    edits_before: usize,
    operations: Vec<Operation>,
}

/// The span of one text edit: `old` in the text before the edit, and `new` in the text after it.
struct Shift {
    old: Span,
    new: Span,
    origin: Option<usize>,
}

impl<'a> Revision<'a> {
    pub fn new(draft: Draft<'a>) -> Self {
        Self {
            draft,
            original: None,
            history: Vec::new(),
            repair_count: None,
            repaired: None,
            unverified: None,
        }
    }

    pub fn original(&self) -> &Draft<'a> {
        let unverified = self.unverified.as_ref().map(|edits| &edits.before);
        self.original.as_ref().or(unverified).unwrap_or(&self.draft)
    }

    pub fn current(&self) -> Stage<'_> {
        Stage { original: self.original(), draft: &self.draft, history: &self.history }
    }

    /// The draft that [`Self::undo`] would restore. `None` if there is nothing to undo.
    pub fn last_verified(&self) -> Option<Stage<'_>> {
        let edits = self.unverified.as_ref()?;
        Some(Stage {
            draft: &edits.before,
            history: &self.history[..edits.edits_before],
            ..self.current()
        })
    }

    pub fn mark_as_repaired(&mut self) {
        self.repair_count = Some(self.history.len());
    }

    /// The draft at the time of [`Self::mark_as_repaired`], or the current one if that was not
    /// called.
    pub fn repaired(&self) -> Stage<'_> {
        match self.repair_count {
            Some(count) if count < self.history.len() => {
                let draft = self.repaired.as_ref().unwrap_or(self.original());
                Stage { draft, history: &self.history[..count], ..self.current() }
            }
            _ => self.current(),
        }
    }

    /// The text edits that `operation` would make in the current draft.
    pub fn splices(&self, operation: &Operation) -> Vec<Splice> {
        edit::splices(&self.draft, operation).unwrap_or_default()
    }

    /// Applies all the fixes or none of them, and returns whether each one changed anything. The
    /// result must not be used until [`Self::verify`] has accepted it.
    pub fn edit<'f>(
        &mut self,
        fixes: impl Iterator<Item = &'f [Operation]>,
    ) -> Result<Vec<bool>, Violation> {
        let (mut splices, mut operations, mut changed) = (Vec::new(), Vec::new(), Vec::new());
        for fix in fixes {
            let earlier = splices.len();
            for operation in fix {
                splices.extend(edit::splices(&self.draft, operation).ok_or(Violation::Operation)?);
            }
            changed.push(splices.len() > earlier || fix == [Operation::RenameFile]);
            if splices.len() > earlier {
                operations.extend_from_slice(fix);
            }
        }
        if splices.is_empty() {
            return Ok(changed);
        }
        let text = edit::apply(&self.draft.text, &mut splices).ok_or(Violation::Operation)?;
        let after = Draft { doc: Document::parse(text), ..self.draft };
        let before = std::mem::replace(&mut self.draft, after);
        let edits_before = self.history.len();
        let edits = self.unverified.get_or_insert(Unverified {
            before,
            edits_before,
            operations: Vec::new(),
        });
        // The verifier applies operations from last to first, so the newer ones go at the front.
        edits.operations.splice(..0, operations);
        self.history.push(shifts(&splices));
        Ok(changed)
    }

    /// Verifies all edits since the last call together, and undoes them if the result is wrong.
    pub fn verify(&mut self) -> Result<(), Violation> {
        let Some(edits) = &self.unverified else { return Ok(()) };
        let outcome = verify::check(&edits.before, &edits.operations, &self.draft);
        if outcome.is_err() {
            self.undo();
        } else if let Some(edits) = self.unverified.take() {
            if self.original.is_none() {
                self.original = Some(edits.before);
            } else if self.repair_count == Some(edits.edits_before) {
                self.repaired = Some(edits.before);
            }
        }
        outcome
    }

    /// Goes back to the last verified draft.
    pub fn undo(&mut self) {
        if let Some(edits) = self.unverified.take() {
            self.draft = edits.before;
            self.history.truncate(edits.edits_before);
        }
    }
}

fn shifts(splices: &[Splice]) -> Vec<Shift> {
    let (mut old_end, mut new_end) = (0, 0);
    let shift = |splice: &Splice| {
        let start = new_end + splice.span.start - old_end;
        (old_end, new_end) = (splice.span.end, start + splice.text.len());
        Shift { old: splice.span, new: Span::new(start, new_end), origin: splice.origin }
    };
    splices.iter().map(shift).collect()
}

/// Maps an offset in the edited text back to the text before the edits. An offset inside inserted
/// text maps to the start or the end of the text that it replaced, as `edge` chooses.
fn unshift(shifts: &[Shift], offset: usize, edge: fn(Span) -> usize) -> usize {
    match shifts[..shifts.partition_point(|shift| shift.new.start <= offset)].last() {
        None => offset,
        Some(shift) if offset >= shift.new.end => shift.old.end + offset - shift.new.end,
        Some(Shift { new, origin: Some(origin), .. }) => origin + offset - new.start,
        Some(shift) if offset == shift.new.start => shift.old.start,
        Some(shift) => edge(shift.old),
    }
}
