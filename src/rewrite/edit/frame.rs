//! Edits to the `---` fences and the text around them.

use super::spell::spell;
use super::{Splice, value};
use crate::rewrite::{Draft, FrameOp, Side};
use crate::syntax::{Document, Fence, FenceState, Frame, Preface, Span};

pub fn splices(doc: &Draft, op: &FrameOp) -> Option<Vec<Splice>> {
    let frame = || doc.outline.frame();
    Some(match op {
        FrameOp::Strip(span) => vec![Splice::delete(*span)],
        FrameOp::MendFence(side) | FrameOp::AddFence(side) => vec![match side {
            Side::Opening => Splice::replace(
                frame()?.open.span,
                format!("---{}", doc.eol_at(frame()?.open.span.start)),
            ),
            Side::Closing => closing_fence(doc, frame()?.close),
        }],
        FrameOp::Unwrap => {
            let opener = frame()?.prefaced_by(Preface::CodeFence)?;
            let blank_below = frame()?
                .preface
                .iter()
                .find(|(kind, span)| *kind == Preface::Blank && span.start == opener.end);
            let removed =
                Span::new(opener.start, blank_below.map_or(opener.end, |(_, span)| span.end));
            vec![Splice::delete(removed), Splice::delete(frame()?.code_fence_end(&doc.text)?)]
        }
        FrameOp::MoveComments => move_preface(doc, frame()?, false),
        FrameOp::MoveTitle => move_preface(doc, frame()?, true),
        FrameOp::Introduce { paragraph } => vec![introduce(doc, *paragraph)],
    })
}

fn closing_fence(doc: &Document, fence: Fence) -> Splice {
    let eol = doc.eol_at(fence.span.start);
    let starts_line = doc.text[..fence.span.start].ends_with('\n');
    let ends_line = fence.state == FenceState::Missing || doc.slice(fence.span).ends_with('\n');
    let (before, after) = (if starts_line { "" } else { eol }, if ends_line { eol } else { "" });
    Splice::replace(fence.span, format!("{before}---{after}"))
}

fn move_preface(doc: &Document, frame: &Frame, set_apart: bool) -> Vec<Splice> {
    let eol = doc.eol_at(frame.close.span.start);
    let preface = Span::new(0, frame.open.span.start);
    let filled =
        || frame.preface.iter().filter(|(kind, _)| !matches!(kind, Preface::Bom | Preface::Blank));
    let (start, end) = (filled().next(), filled().next_back());
    let moved =
        Span::new(start.map_or(0, |(_, span)| span.start), end.map_or(0, |(_, span)| span.end));
    let line_breaks =
        usize::from(!doc.slice(frame.close.span).ends_with('\n')) + usize::from(set_apart);
    vec![
        Splice::delete(preface),
        Splice::insert(frame.body.start, eol.repeat(line_breaks) + doc.slice(moved)),
    ]
}

fn introduce(doc: &Draft, paragraph: Span) -> Splice {
    let eol = doc.eol_at(0);
    let description = doc.slice(paragraph).lines().map(str::trim).collect::<Vec<_>>().join(" ");
    let spelling = spell(&description, doc.text_style, doc.indent_width);
    let value = value::after_marker(&spelling, "", doc.indent_width, eol);
    let gap = if doc.text.starts_with(eol) { "" } else { eol };
    let bom = doc.text.len() - doc.text.trim_start_matches('\u{feff}').len();
    Splice::replace(Span::new(0, bom), format!("---{eol}description:{value}---{eol}{gap}"))
}
