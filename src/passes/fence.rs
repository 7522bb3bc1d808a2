//! `strip-prefix`, `repair-fence` and `guess-fence`.

use super::Plan;
use crate::finding::{Fault, Remark};
use crate::operation::{FrameOp, Side};
use crate::rules::fields;
use crate::syntax::{
    Document, Fence, FenceState, Frame, Item, Line, Preface, Span, field_name, lines,
};

fn unsound_frame<'a>(doc: &'a Document) -> Option<&'a Frame> {
    doc.outline.frame().filter(|frame| !frame.is_sound())
}

fn fences(frame: &Frame) -> [(Side, &'static str, Fence); 2] {
    [(Side::Opening, "opening", frame.open), (Side::Closing, "closing", frame.close)]
}

pub fn strip_prefix(doc: &Document, plan: &mut Plan) {
    for &(kind, span) in unsound_frame(doc).into_iter().flat_map(|frame| &frame.preface) {
        let (fault, message) = match kind {
            Preface::Bom => {
                (Fault::Bom, "an invisible byte order mark stands before the opening `---`")
            }
            Preface::Blank => {
                (Fault::TextAboveFence, "a blank line stands above the opening `---`")
            }
            _ => return,
        };
        plan.repair(fault, FrameOp::Strip(span), span, message);
    }
}

pub fn add(doc: &Document, plan: &mut Plan) {
    let Some(frame) = unsound_frame(doc).filter(|_| buried_field(doc).is_none()) else { return };
    for (side, name, fence) in
        fences(frame).into_iter().filter(|(.., fence)| fence.state == FenceState::Missing)
    {
        let fault =
            if side == Side::Opening { Fault::TextAboveFence } else { Fault::UnclosedFrontmatter };
        plan.repair(
            fault,
            FrameOp::AddFence(side),
            fence.span,
            format!("the {name} `---` is missing"),
        );
    }
}

/// A `## name: x` line, which is what Markdown formatters make of frontmatter they do not know.
pub fn buried_field<'a>(doc: &'a Document) -> Option<Line<'a>> {
    let first = lines(&doc.text, doc.inner()).find(|line| !line.is_empty())?;
    let key = field_name(first.text.strip_prefix("## ")?)?;
    (fields::is_familiar(key) && doc.field(key).is_none()).then_some(first)
}

pub fn mend(doc: &Document, plan: &mut Plan) {
    for (side, name, fence) in unsound_frame(doc).into_iter().flat_map(fences) {
        let (fault, problem) = match fence.state {
            FenceState::Sound | FenceState::Missing => continue,
            FenceState::Padded => (Fault::PaddedFence, "has blanks after it"),
            FenceState::Misspelled => (Fault::BrokenFence, "is not exactly `---` at the margin"),
            FenceState::Glued => (Fault::BrokenFence, "is not on a line of its own"),
        };
        plan.repair(
            fault,
            FrameOp::MendFence(side),
            fence.span,
            format!("the {name} fence {problem}"),
        );
    }
}

pub fn unwrap(doc: &Document, plan: &mut Plan) {
    let Some(frame) = unsound_frame(doc) else { return };
    if let Some(opener) =
        frame.prefaced_by(Preface::CodeFence).filter(|_| frame.code_fence_end(&doc.text).is_some())
    {
        plan.repair(
            Fault::TextAboveFence,
            FrameOp::Unwrap,
            opener,
            "the frontmatter is inside a code fence",
        );
    }
}

pub fn move_title(doc: &Document, plan: &mut Plan) {
    let Some(frame) =
        unsound_frame(doc).filter(|frame| frame.prefaced_by(Preface::CodeFence).is_none())
    else {
        return;
    };
    if let Some(title) = frame.prefaced_by(Preface::Title) {
        plan.repair(
            Fault::TextAboveFence,
            FrameOp::MoveTitle,
            title,
            "a title stands above the frontmatter",
        );
    }
}

pub fn move_comments(doc: &Document, plan: &mut Plan) {
    let Some(frame) = unsound_frame(doc).filter(|frame| !frame.is_guessed()) else { return };
    if let Some(comment) = frame.prefaced_by(Preface::HtmlComment) {
        plan.repair(
            Fault::TextAboveFence,
            FrameOp::MoveComments,
            comment,
            "an HTML comment stands above the frontmatter",
        );
    }
}

/// A block with a `name` or a `description` between two `---` lines, at the start of the body.
pub fn second_frontmatter(doc: &Document) -> Option<Remark> {
    let opening = lines(&doc.text, doc.body()).find(|line| !line.is_empty())?;
    if opening.text.trim_end() != "---" {
        return None;
    }
    let second = Document::parse(doc.slice(Span::new(opening.start(), doc.text.len())));
    let is_closed = second.outline.frame()?.close.state != FenceState::Missing;
    if !is_closed || second.field("name").or(second.field("description")).is_none() {
        return None;
    }
    let message = "a second frontmatter starts here, and loaders read only the first";
    Some(Remark::new(opening.content, message, "Merge the two into one block at the top."))
}

/// The start of Markdown that counts as frontmatter, because the closing fence is missing and a
/// rule further down stands in for it.
pub fn swallowed_body(doc: &Document) -> Option<Remark> {
    let is_prose = |item: &&Item| {
        let key = doc.key(item);
        (key.starts_with(char::is_uppercase) || key.contains(' '))
            && fields::respelled(key).is_none()
    };
    let fields = doc.root.items.len() - doc.root.items.iter().rev().take_while(is_prose).count();
    let after_fields = Span::new(doc.root.items[..fields].last()?.span().end, doc.inner().end);
    let rest: Vec<Line> = lines(&doc.text, after_fields).collect();
    let start = rest.iter().position(Line::is_empty)?;
    let first = rest[start..].iter().find(|line| !line.is_empty())?;
    let is_heading =
        |pair: &[Line]| pair[0].is_heading() && !pair[0].text.contains(':') && pair[1].is_empty();
    let has_heading = rest[start..].windows(2).any(is_heading);
    let has_prose = rest[start..].iter().any(|line| !line.is_trivia());
    let ends_in_rule = rest.last().is_some_and(Line::is_empty);
    // A rich-text editor puts a blank line after every line, the opening fence too.
    let is_spaced_out = doc.slice(doc.inner()).starts_with(['\r', '\n']);
    if [has_heading, has_prose, ends_in_rule].iter().filter(|sign| **sign).count() < 2
        || is_spaced_out
    {
        return None;
    }
    let message = "the closing `---` seems to be missing, so this text counts as frontmatter";
    let help =
        "If the body starts here, put a closing `---` above it. Otherwise remove the blank lines.";
    Some(Remark::new(first.content, message, help))
}
