//! Finds the `---` that closes the frontmatter, or the position where a missing one belongs.

use super::{Fence, FenceState, fence_line, is_code_fence};
use crate::syntax::key::{self, field_name};
use crate::syntax::line::{Line, is_blank, lines};
use crate::syntax::{Span, limits};

/// The state of a scan from the opening `---` down to the first line that cannot be YAML.
#[derive(Default)]
struct Keys {
    /// The end of the last line that contains a key or a value.
    end: Option<usize>,
    /// A `---` that is indented or at the end of a value. It closes the frontmatter only if no
    /// better candidate follows.
    weak_fence: Option<Fence>,
    blank_below: bool,
    heading_below: bool,
    /// Whether the last key has no value on its line, so that an unindented list may follow.
    awaits_list: bool,
    /// Whether a key came after a `# heading` and a blank line. That key may be part of the
    /// Markdown body.
    may_be_body: bool,
}

pub(super) fn find(text: &str, start: usize, in_code_fence: bool) -> Option<Fence> {
    let mut keys = Keys::default();
    let mut after_blank = false;
    for line in lines(text, Span::new(start, text.len())) {
        if let Some(fence) = unindented_fence(text, line) {
            return Some(fence);
        }
        if keys.end.is_some_and(|end| end - start > limits::FRONTMATTER_BYTES) {
            // The frontmatter is over the size limit, so its exact end does not matter.
            break;
        }
        if line.is_trivia() {
            keys.blank_below |= line.is_empty();
            keys.heading_below |= line.is_heading() && keys.blank_below;
        } else if in_code_fence && line.column == 0 && is_code_fence(line) {
            return keys.weak_fence.or(keys.missing_fence());
        } else if keys.ends_at(text, line, after_blank) {
            return keys.close_above(text, line);
        } else {
            keys.take(text, line, after_blank);
        }
        after_blank = line.is_empty();
    }
    keys.weak_fence.or(keys.missing_fence())
}

impl Keys {
    fn take(&mut self, text: &str, line: Line, after_blank: bool) {
        self.weak_fence =
            self.weak_fence.filter(|_| !is_field(line)).or_else(|| weak_fence(text, line));
        self.end = Some(line.next());
        self.may_be_body |= self.heading_below && after_blank;
        if line.column == 0 && !line.is_dash() {
            let value = line
                .text
                .bytes()
                .position(|byte| byte == b':')
                .map_or("", |at| line.text[at + 1..].trim_ascii_start());
            self.awaits_list = value.is_empty() || value.starts_with(['#', '&', '!']);
        }
        (self.blank_below, self.heading_below) = (false, false);
    }

    fn missing_fence(&self) -> Option<Fence> {
        self.end.filter(|end| !self.may_be_body || *end > limits::FRONTMATTER_BYTES).map(missing)
    }

    /// Whether `line` looks like Markdown rather than YAML, so that the frontmatter ends above it.
    fn ends_at(&self, text: &str, line: Line, after_blank: bool) -> bool {
        if line.column > 0 || is_field(line) {
            return false;
        }
        let could_be_yaml = (line.is_dash() && (self.awaits_list || !self.heading_below))
            || line.text.starts_with(['}', ']'])
            || key::valid(line.text).is_some()
            || field_name(line.text).is_some();
        // After a heading, a blank line or a possible `---`, a line such as `Note: this` or
        // `- item` is Markdown, unless only YAML-like lines lie between it and a closing `---`.
        let opens_prose = self.heading_below || self.weak_fence.is_some() || after_blank;
        !could_be_yaml || (opens_prose && !reaches_fence(text, line))
    }

    fn close_above(&self, text: &str, prose: Line) -> Option<Fence> {
        let mut above = prose;
        let mut fields_above = false;
        for line in lines(text, Span::new(prose.next(), text.len())) {
            if let Some(fence) = unindented_fence(text, line) {
                // If fields come directly before this `---`, it closes the frontmatter. Otherwise
                // it may be a horizontal rule in the Markdown body.
                let is_rule = !fields_above || above.is_empty();
                let earlier =
                    self.weak_fence.or(self.missing_fence().filter(|_| self.heading_below));
                return earlier.filter(|_| is_rule).or(Some(fence));
            }
            fields_above = !line.is_empty() && (fields_above || is_field(line));
            above = line;
        }
        self.weak_fence.or_else(|| self.unfenced_end(text, prose))
    }

    /// Guesses where the frontmatter ends without a closing `---`. A blank line must follow it.
    fn unfenced_end(&self, text: &str, prose: Line) -> Option<Fence> {
        if self.blank_below {
            return self.missing_fence();
        }
        // The line `prose` may really be unindented JSON that belongs to the last key. In that case
        // the frontmatter ends after the JSON's closing bracket.
        let last = lines(text, Span::new(prose.start(), text.len()))
            .take_while(|line| !line.is_empty())
            .last()?;
        let opened = Span::new(0, self.end?).of(text).trim_end().ends_with(['{', '[']);
        (opened && last.text.trim_end().ends_with(['}', ']'])).then(|| missing(last.next()))
    }
}

fn missing(at: usize) -> Fence {
    Fence { span: Span::at(at), state: FenceState::Missing }
}

/// Whether `line` starts with an unindented lower-case key, which is rare in prose.
fn is_field(line: Line) -> bool {
    line.column == 0
        && field_name(line.text).is_some_and(|name| name.starts_with(char::is_lowercase))
}

/// Whether a `---` line follows `from`, with only lines that look like YAML in between.
fn reaches_fence(text: &str, from: Line) -> bool {
    // Limit the search, because it can run for every line. After this many lines that look like
    // YAML, assume that a `---` follows.
    const LOOKAHEAD: usize = 50;
    let is_yaml = |line: &Line| {
        line.column > 0 || line.is_trivia() || line.is_dash() || key::valid(line.text).is_some()
    };
    lines(text, Span::new(from.next(), text.len()))
        .enumerate()
        .find(|(count, line)| *count == LOOKAHEAD || !is_yaml(line))
        .is_some_and(|(count, line)| count == LOOKAHEAD || fence_line(line).is_some())
}

/// Parses `line` as an unindented closing `---`. A variant such as `----` or `...` counts only if
/// the next non-blank line is not a field.
fn unindented_fence(text: &str, line: Line) -> Option<Fence> {
    if line.column > 0 || line.text.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let is_dots = line.text.trim_end() == "...";
    let fence = fence_line(line)
        .or(is_dots.then_some(Fence { span: line.span(), state: FenceState::Misspelled }))?;
    if fence.state != FenceState::Misspelled {
        return Some(fence);
    }
    let next = lines(text, Span::new(line.next(), text.len())).find(|next| !next.is_empty());
    let goes_on = next.is_some_and(|next| is_field(next) || (is_dots && next.text == "---"));
    (!goes_on).then_some(fence)
}

/// Parses a `---` that is indented, or that follows a value on its line, as in `name: demo---`.
fn weak_fence(text: &str, line: Line) -> Option<Fence> {
    if line.text.ends_with(|c: char| c.is_ascii_graphic() && c != '-') {
        return None;
    }
    if let Some(fence) = fence_line(line) {
        return Some(fence);
    }
    let value = line
        .text
        .trim_end_matches(is_blank)
        .strip_suffix("---")
        .filter(|value| !value.ends_with('-'))?;
    let end = Span::new(line.content.start, line.content.start + value.len()).trim_end(text).end;
    Some(Fence { span: Span::new(end, line.next()), state: FenceState::Glued })
}
