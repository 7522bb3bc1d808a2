//! Stops format-on-save from changing text that the user may still be typing.
//!
//! Each cursor protects its field, from the key down to at least the cursor's line. An edit is held
//! back if it would replace protected bytes, whichever rule it comes from.

use crate::rewrite::{Draft, Operation, RepairOp, Revision, Splice, ValueOp};
use crate::rules::{Diagnostic, slips};
use crate::syntax::{Item, Line, Span, line_start, lines};

/// The parts of a text that the user may still be typing.
pub struct Typing {
    ranges: Vec<ProtectedRange>,
}

struct ProtectedRange {
    span: Span,
    /// Whether the cursor is on a blank line or a comment between fields. The fields are then not
    /// reordered, because that line would not move with the field above it.
    is_between_fields: bool,
    /// The field's value, if it is one line of prose that ends like a sentence.
    sentence: Option<String>,
}

impl Typing {
    pub fn at(draft: &Draft, cursors: &[usize]) -> Self {
        Self {
            ranges: cursors
                .iter()
                .filter_map(|&cursor| ProtectedRange::at(draft, cursor))
                .collect(),
        }
    }

    /// Returns the part of `fix` that can be applied now, if any.
    pub fn permitted(&self, revision: &Revision, mut fix: Diagnostic) -> Option<Diagnostic> {
        let count = fix.operations.len();
        let is_divisible = fix.operations.iter().all(changes_only_spacing);
        fix.operations.retain(|operation| self.permits(revision, operation));
        let is_whole = fix.operations.len() == count;
        if fix.has_fix() && (is_whole || is_divisible) { Some(fix) } else { None }
    }

    fn permits(&self, revision: &Revision, operation: &Operation) -> bool {
        if joins_unindented_line(&revision.draft, operation) {
            return false;
        }
        if matches!(operation, Operation::Value(ValueOp::Reorder { path, .. }) if path.is_empty()) {
            return !self.ranges.iter().any(|range| range.is_between_fields);
        }
        revision.splices(operation).iter().all(|splice| {
            let replaced = revision.current().in_original(splice.span);
            self.ranges.iter().all(|range| {
                !range.is_touched_by(replaced) || range.keeps_sentence(operation, splice)
            })
        })
    }
}

impl ProtectedRange {
    /// Returns `None` if the cursor is outside the frontmatter and its fences.
    fn at(draft: &Draft, cursor: usize) -> Option<Self> {
        let frame = draft.outline.frame()?;
        let start = line_start(draft.text.get(..cursor)?);
        let line = Line::at(&draft.text, start, frame.close.span.end)?;
        let (is_empty, line) = (line.is_empty(), line.span());
        if line.end <= frame.open.span.start {
            return None;
        }
        let is_inside = frame.inner.contains(line);
        let field = draft.root.items.iter().rfind(|item| is_inside && item.span().start <= start);
        let own = match field {
            Some(field) => field.span(),
            None if is_inside => Span::at(frame.inner.start),
            None => line,
        };
        // While the user types new frontmatter, its closing `---` may be missing, and a `---` in
        // the body is mistaken for it. So protect everything down to the closing `---`, unless a
        // known field below the cursor shows that the frontmatter really continues.
        let is_known_below =
            |item: &Item| item.span().start >= line.end && draft.kind.is_known_key(draft.key(item));
        let has_known_field_below = draft.root.items.iter().any(is_known_below);
        let end = if has_known_field_below { own.end.max(line.end) } else { frame.close.span.end };
        Some(Self {
            span: Span::new(own.start, end),
            is_between_fields: is_inside && (is_empty || own.end <= start),
            sentence: field.and_then(|field| finished_sentence(draft, field)).map(str::to_owned),
        })
    }

    fn is_touched_by(&self, replaced: Span) -> bool {
        self.span.overlaps(replaced) || replaced.start == self.span.start
    }

    /// Whether the edit repairs a value that is a finished sentence, and nothing (not even a
    /// closing quote) follows the sentence afterwards. The user can then keep typing at its end.
    fn keeps_sentence(&self, operation: &Operation, splice: &Splice) -> bool {
        let is_repair = matches!(
            operation,
            Operation::Repair(RepairOp::Respell(..)) | Operation::Value(ValueOp::RestoreText(..))
        );
        let written = splice.text.trim_end_matches(['\r', '\n']);
        is_repair && self.sentence.as_ref().is_some_and(|sentence| written.ends_with(sentence))
    }
}

fn finished_sentence<'a>(draft: &'a Draft, field: &Item) -> Option<&'a str> {
    let value = draft.text.get(field.value_start()..field.span().end)?;
    let value = value.trim_end_matches(['\r', '\n']);
    let is_prose = draft.kind.is_prose(draft.key(field));
    let is_finished = slips::ends_sentence(value) && !value.ends_with(char::is_whitespace);
    if is_prose && is_finished && !value.contains('\n') { Some(value) } else { None }
}

fn changes_only_spacing(operation: &Operation) -> bool {
    matches!(operation, Operation::Value(ValueOp::Respace { .. } | ValueOp::DropBlankLine(_)))
}

/// Whether the operation joins an unindented line to the value above it. The user may be starting a
/// new field on that line. Lines inside `[...]` or `{...}` do not count.
fn joins_unindented_line(draft: &Draft, operation: &Operation) -> bool {
    let Operation::Repair(RepairOp::Indent(path, _) | RepairOp::Respell(path, ..)) = operation
    else {
        return false;
    };
    let Some(item) = draft.root.item(path) else { return false };
    let is_flow = item.leaf().is_some_and(|_| {
        matches!(operation, Operation::Repair(RepairOp::Indent(..)))
            && draft.text[item.value_start()..].starts_with(['[', '{'])
    });
    let mut later_lines = lines(&draft.text, item.span()).skip(1);
    !is_flow && later_lines.any(|line| !line.is_empty() && line.column <= item.column)
}
