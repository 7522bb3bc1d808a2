//! Finds where the frontmatter starts and ends, even if its fences (the `---` lines) are damaged.

mod closing;

use super::Span;
use super::key::field_name;
use super::line::{Line, is_blank, lines};

#[derive(Debug, Clone)]
pub enum Outline {
    /// There is no frontmatter, so the whole text is the body.
    Absent,
    /// Frontmatter starts on this line, but its end could not be found.
    Unclosed(Span),
    Framed(Frame),
}

#[derive(Debug, Clone)]
pub struct Frame {
    /// Anything above the opening `---`, such as a title. Loaders expect `---` on the first line.
    pub preface: Vec<(Preface, Span)>,
    pub open: Fence,
    pub inner: Span,
    pub close: Fence,
    pub body: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Preface {
    Bom,
    Blank,
    HtmlComment,
    Title,
    CodeFence,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fence {
    /// Includes the line ending, if there is one.
    pub span: Span,
    pub state: FenceState,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FenceState {
    Sound,
    /// `---` with trailing spaces.
    Padded,
    /// On its own line, but indented or not exactly `---`.
    Misspelled,
    /// The dashes share a line with the first key or the last value, as in `---name: demo`.
    Glued,
    Missing,
}

impl Outline {
    pub fn frame(&self) -> Option<&Frame> {
        match self {
            Self::Framed(frame) => Some(frame),
            _ => None,
        }
    }
}

impl Frame {
    pub fn is_sound(&self) -> bool {
        self.preface.is_empty()
            && [self.open, self.close].iter().all(|fence| fence.state == FenceState::Sound)
    }

    pub fn prefaced_by(&self, kind: Preface) -> Option<Span> {
        self.preface.iter().find(|(found, _)| *found == kind).map(|(_, span)| *span)
    }

    /// Whether this may be ordinary Markdown and not frontmatter. That is so if the opening `---`
    /// is missing, or if a title or a code fence is above it.
    pub fn is_guessed(&self) -> bool {
        self.open.state == FenceState::Missing
            || self.prefaced_by(Preface::Title).or(self.prefaced_by(Preface::CodeFence)).is_some()
    }

    /// Finds the line that closes a code block around the frontmatter or around the whole file.
    pub fn code_fence_end(&self, text: &str) -> Option<Span> {
        let mut fences = lines(text, self.body).filter(|line| is_code_fence(*line));
        let filled = || lines(text, self.body).filter(|line| !line.is_empty());
        let is_bare = |line: &Line| {
            is_code_fence(*line) && line.text.trim_matches(['`', '~', ' ']).is_empty()
        };
        let unpaired = fences.by_ref().count() % 2 == 1;
        let closer = filled().next().filter(is_bare).or_else(|| filled().last().filter(is_bare));
        closer.filter(|_| unpaired).map(|line| line.span())
    }
}

pub(super) fn outline(text: &str) -> Outline {
    let (preface, start) = preface(text);
    let Some(open) = Line::at(text, start, text.len()).and_then(opening_fence) else {
        return Outline::Absent;
    };
    let is_bare = preface.iter().all(|(kind, _)| matches!(kind, Preface::Bom | Preface::Blank));
    let is_certain = is_bare && matches!(open.state, FenceState::Sound | FenceState::Padded);
    let is_frontmatter =
        |end: usize| is_certain || starts_with_skill_fields(text, Span::new(open.span.end, end));
    if !is_frontmatter(text.len()) {
        return Outline::Absent;
    }
    let in_code_fence = preface.iter().any(|(kind, _)| *kind == Preface::CodeFence);
    match closing::find(text, open.span.end, in_code_fence) {
        // The `name` or `description` that suggested frontmatter is below the closing `---`, so it
        // is part of the body.
        Some(close) if !is_frontmatter(close.span.start) => Outline::Absent,
        Some(close) => Outline::Framed(Frame {
            preface,
            open,
            inner: Span::new(open.span.end, close.span.start),
            close,
            body: Span::new(close.span.end, text.len()),
        }),
        None => Outline::Unclosed(
            Line::at(text, start, text.len()).map_or(open.span, |line| line.content),
        ),
    }
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{feff}' | '\u{200b}')
}

pub fn is_code_fence(line: Line) -> bool {
    line.text.starts_with("```") || line.text.starts_with("~~~")
}

fn preface(text: &str) -> (Vec<(Preface, Span)>, usize) {
    let mut pieces: Vec<(Preface, Span)> = Vec::new();
    let (mut at, mut titled, mut fenced) = (0, false, false);
    while let Some(line) = Line::at(text, at, text.len()) {
        let rest = &text[at..];
        let (kind, end) = if rest.starts_with(is_invisible) {
            (Preface::Bom, text.len() - rest.trim_start_matches(is_invisible).len())
        } else if line.is_empty() {
            (Preface::Blank, line.next())
        } else if let Some(end) = html_comment_end(text, line) {
            (Preface::HtmlComment, end)
        } else if line.is_heading() && !std::mem::replace(&mut titled, true) {
            (Preface::Title, line.next())
        } else if is_code_fence(line) && !std::mem::replace(&mut fenced, true) {
            (Preface::CodeFence, line.next())
        } else {
            break;
        };
        match pieces.last_mut() {
            Some((Preface::Blank, span)) if kind == Preface::Blank => span.end = end,
            _ => pieces.push((kind, Span::new(at, end))),
        }
        at = end;
    }
    (pieces, at)
}

/// If an HTML comment starts on `first` and nothing follows it on its last line, returns the end of
/// that line.
fn html_comment_end(text: &str, first: Line) -> Option<usize> {
    first.text.strip_prefix("<!--")?;
    let end = first.content.start + text[first.content.start..].find("-->")? + 3;
    let rest = Line::at(text, end, text.len())?;
    rest.is_empty().then(|| rest.next())
}

/// Returns the byte length of the dashes that start `text`, if the author may have meant `---`.
/// Markdown editors write `\---`, and word processors turn `--` or `---` into one long dash.
fn dashes(text: &str) -> Option<usize> {
    let rest = text.trim_start_matches(['-', '\\', '–', '—', '‐', '−']);
    let run = &text[..text.len() - rest.len()];
    (run.contains('—') || run.chars().filter(|&c| c != '\\').count() >= 2).then_some(run.len())
}

/// Parses `line` as a `---` line, possibly mistyped. It must contain only dashes.
fn fence_line(line: Line) -> Option<Fence> {
    let marks = line.text.trim_end_matches(is_blank);
    // Test `indent.len()` and not `column`, because a zero-width space does not add to `column`.
    let state = match (line.indent.len(), marks) {
        _ if dashes(marks) != Some(marks.len()) => return None,
        (0, "---") if marks.len() == line.text.len() => FenceState::Sound,
        (0, "---") => FenceState::Padded,
        _ => FenceState::Misspelled,
    };
    Some(Fence { span: line.span(), state })
}

fn opening_fence(line: Line) -> Option<Fence> {
    fence_line(line).or_else(|| {
        let rest = line.text[dashes(line.text).unwrap_or(0)..].trim_start_matches(is_blank);
        field_name(rest)?;
        Some(if rest.len() == line.text.len() {
            Fence { span: Span::at(line.start()), state: FenceState::Missing }
        } else {
            Fence {
                span: Span::new(line.start(), line.content.end - rest.len()),
                state: FenceState::Glued,
            }
        })
    })
}

/// Whether the consecutive keys at the start of `span` include `name` or `description`.
fn starts_with_skill_fields(text: &str, span: Span) -> bool {
    lines(text, span)
        .filter(|line| !line.is_trivia() && line.column == 0 && !line.is_dash())
        .map_while(|line| field_name(line.text))
        .any(|name| name.eq_ignore_ascii_case("name") || name.eq_ignore_ascii_case("description"))
}
