//! Repairs the `---` fences: the passes `strip-prefix`, `repair-fence` and `guess-fence`.

use crate::catalog::RuleId;
use crate::rewrite::{Draft, FrameOp, Side};
use crate::rules::Diagnostic;
use crate::syntax::{
    Document, Fence, FenceState, Frame, Item, Line, Preface, Span, field_name, lines,
};

fn broken_frame<'a>(draft: &'a Draft) -> Option<&'a Frame> {
    draft.outline.frame().filter(|frame| !frame.is_sound())
}

fn fences(frame: &Frame) -> [(Side, &'static str, Fence); 2] {
    [(Side::Opening, "opening", frame.open), (Side::Closing, "closing", frame.close)]
}

pub fn strip_prefix(draft: &Draft, found: &mut Vec<Diagnostic>) {
    for &(kind, span) in broken_frame(draft).into_iter().flat_map(|frame| &frame.preface) {
        let (fault, message) = match kind {
            Preface::Bom => (
                RuleId::ByteOrderMark,
                "an invisible byte order mark comes before the opening `---`",
            ),
            Preface::Blank => {
                (RuleId::TextAboveFence, "there is a blank line above the opening `---`")
            }
            _ => return,
        };
        found.push(Diagnostic::new(span, message).of(fault).fix(FrameOp::Strip(span)));
    }
}

pub fn add(draft: &Draft, found: &mut Vec<Diagnostic>) {
    let Some(frame) = broken_frame(draft).filter(|_| field_as_heading(draft).is_none()) else {
        return;
    };
    for (side, name, fence) in
        fences(frame).into_iter().filter(|(.., fence)| fence.state == FenceState::Missing)
    {
        let fault = if side == Side::Opening {
            RuleId::TextAboveFence
        } else {
            RuleId::UnclosedFrontmatter
        };
        found.push(
            Diagnostic::new(fence.span, format!("the {name} `---` is missing"))
                .of(fault)
                .fix(FrameOp::AddFence(side)),
        );
    }
}

/// Finds a first line like `## name: x`. A Markdown formatter that does not support frontmatter
/// turns the fields into such a heading.
pub fn field_as_heading<'a>(draft: &'a Draft) -> Option<Line<'a>> {
    let first = lines(&draft.text, draft.inner()).find(|line| !line.is_empty())?;
    let key = field_name(first.text.strip_prefix("## ")?)?;
    (draft.kind.is_known_key(key) && draft.field(key).is_none()).then_some(first)
}

pub fn mend(draft: &Draft, found: &mut Vec<Diagnostic>) {
    for (side, name, fence) in broken_frame(draft).into_iter().flat_map(fences) {
        let (fault, problem) = match fence.state {
            FenceState::Sound | FenceState::Missing => continue,
            FenceState::Padded => (RuleId::BlankAfterFence, "has spaces after it"),
            FenceState::Misspelled => (RuleId::BrokenFence, "is indented or mistyped"),
            FenceState::Glued => (RuleId::BrokenFence, "is not on a line of its own"),
        };
        found.push(
            Diagnostic::new(fence.span, format!("the {name} `---` {problem}"))
                .of(fault)
                .fix(FrameOp::MendFence(side)),
        );
    }
}

fn above_fence(span: Span, message: &str, fix: FrameOp) -> Diagnostic {
    Diagnostic::new(span, message).of(RuleId::TextAboveFence).fix(fix)
}

pub fn unwrap(draft: &Draft, found: &mut Vec<Diagnostic>) {
    let Some(frame) = broken_frame(draft) else { return };
    if let Some(opener) = frame
        .prefaced_by(Preface::CodeFence)
        .filter(|_| frame.code_fence_end(&draft.text).is_some())
    {
        found.push(above_fence(opener, "the frontmatter is inside a code fence", FrameOp::Unwrap));
    }
}

pub fn move_title(draft: &Draft, found: &mut Vec<Diagnostic>) {
    let Some(frame) =
        broken_frame(draft).filter(|frame| frame.prefaced_by(Preface::CodeFence).is_none())
    else {
        return;
    };
    if let Some(title) = frame.prefaced_by(Preface::Title) {
        found.push(above_fence(
            title,
            "there is a title above the frontmatter",
            FrameOp::MoveTitle,
        ));
    }
}

pub fn move_comments(draft: &Draft, found: &mut Vec<Diagnostic>) {
    let Some(frame) = broken_frame(draft).filter(|frame| !frame.is_guessed()) else { return };
    if let Some(comment) = frame.prefaced_by(Preface::HtmlComment) {
        let message = "there is an HTML comment above the frontmatter";
        found.push(above_fence(comment, message, FrameOp::MoveComments));
    }
}

/// Reports a second frontmatter at the start of the body: a `name` or a `description` between two
/// `---` lines.
pub fn second_frontmatter(draft: &Draft) -> Option<Diagnostic> {
    let opening = lines(&draft.text, draft.body()).find(|line| !line.is_empty())?;
    if opening.text.trim_end() != "---" {
        return None;
    }
    let second = Document::parse(draft.slice(Span::new(opening.start(), draft.text.len())));
    let is_closed = second.outline.frame()?.close.state != FenceState::Missing;
    if !is_closed || second.field("name").or(second.field("description")).is_none() {
        return None;
    }
    let message = "a second frontmatter starts here, and loaders read only the first";
    Some(Diagnostic::new(opening.content, message).help("Merge the two into one block at the top."))
}

/// Reports Markdown that is read as frontmatter. This happens when the closing `---` is missing, so
/// that a horizontal rule (`---`) in the body ends the frontmatter instead.
pub fn swallowed_body(draft: &Draft) -> Option<Diagnostic> {
    let is_prose = |item: &&Item| {
        let key = draft.key(item);
        (key.starts_with(char::is_uppercase) || key.contains(' '))
            && draft.kind.find_any_spelling(key).is_none()
    };
    let fields =
        draft.root.items.len() - draft.root.items.iter().rev().take_while(is_prose).count();
    let after_fields = Span::new(draft.root.items[..fields].last()?.span().end, draft.inner().end);
    let rest: Vec<Line> = lines(&draft.text, after_fields).collect();
    let start = rest.iter().position(Line::is_empty)?;
    let first = rest[start..].iter().find(|line| !line.is_empty())?;
    let is_heading =
        |pair: &[Line]| pair[0].is_heading() && !pair[0].text.contains(':') && pair[1].is_empty();
    let has_heading = rest[start..].windows(2).any(is_heading);
    let has_prose = rest[start..].iter().any(|line| !line.is_trivia());
    let ends_in_rule = rest.last().is_some_and(Line::is_empty);
    // A rich-text editor puts a blank line after every line, even after the opening `---`. Blank
    // lines then do not show where the body starts.
    let is_spaced_out = draft.slice(draft.inner()).starts_with(['\r', '\n']);
    if [has_heading, has_prose, ends_in_rule].iter().filter(|sign| **sign).count() < 2
        || is_spaced_out
    {
        return None;
    }
    let message = "the closing `---` seems to be missing, so this text is read as frontmatter";
    let help =
        "If the body starts here, put a closing `---` above it. Otherwise remove the blank lines.";
    Some(Diagnostic::new(first.content, message).help(help))
}
