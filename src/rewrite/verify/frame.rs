//! Verifies that a change to the `---` fences keeps the frontmatter and the body unchanged.

use super::{Checked, Violation, literal, require};
use crate::rewrite::{Draft, FrameOp};
use crate::syntax::{Document, Frame, Preface, Span};

pub fn check(before: &Document, ops: &[&FrameOp], after: &Draft) -> Checked {
    let new = after.doc.outline.frame().ok_or(Violation::Fences)?;
    if let [FrameOp::Introduce { paragraph }] = ops {
        return introduced(before, *paragraph, after, new);
    }
    let old = before.outline.frame().ok_or(Violation::Operation)?;
    let (old_inner, new_inner) = (before.slice(old.inner), after.doc.slice(new.inner));
    require(
        matches!(new_inner.strip_prefix(old_inner), Some("" | "\n" | "\r\n")),
        Violation::Value,
    )?;

    let unwraps = ops.contains(&&FrameOp::Unwrap);
    let old_body = match old.code_fence_end(&before.text).filter(|_| unwraps) {
        Some(line) => [&before.text[old.body.start..line.start], &before.text[line.end..]].concat(),
        None => before.slice(old.body).to_owned(),
    };
    let moved = after.doc.slice(new.body).strip_suffix(&old_body).ok_or(Violation::Body)?;
    let may_move = ops.iter().any(|op| matches!(op, FrameOp::MoveComments | FrameOp::MoveTitle));
    require(may_move || moved.is_empty(), Violation::Body)?;
    let kept = preface_lines(&after.doc, new, false).chain(filled_lines(moved));
    require(preface_lines(before, old, unwraps).eq(kept), Violation::Comment)
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter(|line| !line.trim().is_empty())
}

fn preface_lines<'a>(
    doc: &'a Document,
    frame: &'a Frame,
    unwrapped: bool,
) -> impl Iterator<Item = &'a str> {
    let is_text =
        move |kind: Preface| kind != Preface::Bom && !(unwrapped && kind == Preface::CodeFence);
    frame
        .preface
        .iter()
        .filter(move |(kind, _)| is_text(*kind))
        .flat_map(|(_, span)| filled_lines(doc.slice(*span)))
}

fn introduced(before: &Document, paragraph: Span, after: &Draft, new: &Frame) -> Checked {
    require(before.outline.frame().is_none(), Violation::Operation)?;
    let gap = after.doc.slice(new.body).strip_suffix(before.text.trim_start_matches('\u{feff}'));
    require(new.is_sound() && matches!(gap, Some("" | "\n" | "\r\n")), Violation::Body)?;
    let fields = after.values().map_err(|_| Violation::Unreadable)?;
    let description = fields.get("description").and_then(|value| value.text()).unwrap_or_default();
    require(
        fields.entries().len() == 1 && literal::same_words(description, before.slice(paragraph)),
        Violation::Value,
    )
}
