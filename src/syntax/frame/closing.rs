//! Finding the closing fence, or the place where it was left out.

use super::{Fence, FenceState, fence_line, is_code_fence};
use crate::syntax::key::{self, field_name};
use crate::syntax::line::{Line, is_blank, lines};
use crate::syntax::{Span, limits};

/// What the lines below the opening fence show, up to the first that cannot be YAML.
#[derive(Default)]
struct Keys {
    /// The end of the last line that holds a key or a value.
    end: Option<usize>,
    /// Dashes that would be part of a value if a real fence followed.
    weak_fence: Option<Fence>,
    blank_below: bool,
    heading_below: bool,
    /// The last key has no value on its line, so a list may follow it at the margin.
    awaits_list: bool,
    /// A key stands alone below a heading, where it may as well be body text.
    doubtful: bool,
}

pub(super) fn find(text: &str, start: usize, in_code_fence: bool) -> Option<Fence> {
    let mut keys = Keys::default();
    let mut after_blank = false;
    for line in lines(text, Span::new(start, text.len())) {
        if let Some(fence) = margin_fence(text, line) {
            return Some(fence);
        }
        if keys.end.is_some_and(|end| end - start > limits::FRONTMATTER_BYTES) {
            // It will be refused wherever it ends.
            break;
        }
        if line.is_trivia() {
            keys.blank_below |= line.is_empty();
            keys.heading_below |= line.is_heading() && keys.blank_below;
        } else if in_code_fence && line.column == 0 && is_code_fence(line) {
            return keys.weak_fence.or(keys.missing_fence());
        } else if keys.is_left_by(text, line, after_blank) {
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
        self.doubtful |= self.heading_below && after_blank;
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
        self.end.filter(|end| !self.doubtful || *end > limits::FRONTMATTER_BYTES).map(missing)
    }

    /// Whether `line` is the first that reads as Markdown and not as YAML.
    fn is_left_by(&self, text: &str, line: Line, after_blank: bool) -> bool {
        if line.column > 0 || is_field(line) {
            return false;
        }
        let could_be_yaml = (line.is_dash() && (self.awaits_list || !self.heading_below))
            || line.text.starts_with(['}', ']'])
            || key::sound(line.text).is_some()
            || field_name(line.text).is_some();
        // `Note: this` or a list is prose when it opens a section that no fence ends at once.
        let opens_prose = self.heading_below || self.weak_fence.is_some() || after_blank;
        !could_be_yaml || (opens_prose && !reaches_fence(text, line))
    }

    fn close_above(&self, text: &str, prose: Line) -> Option<Fence> {
        let mut above = prose;
        let mut fields_above = false;
        for line in lines(text, Span::new(prose.next(), text.len())) {
            if let Some(fence) = margin_fence(text, line) {
                // Fields that run up to the fence show that it is the real one.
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

    /// Where the keys end in a text with no further fence, if a blank line plainly ends them.
    fn unfenced_end(&self, text: &str, prose: Line) -> Option<Fence> {
        if self.blank_below {
            return self.missing_fence();
        }
        // JSON at the margin also reads as prose. It ends with its bracket.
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

/// A lower-case key at the margin, which prose rarely has.
fn is_field(line: Line) -> bool {
    line.column == 0
        && field_name(line.text).is_some_and(|name| name.starts_with(char::is_lowercase))
}

/// Whether a fence follows `from` with only lines between that can be YAML.
fn reaches_fence(text: &str, from: Line) -> bool {
    // Bounded, because this is asked once a line. A run that long is YAML.
    const LOOKAHEAD: usize = 50;
    let is_yaml = |line: &Line| {
        line.column > 0 || line.is_trivia() || line.is_dash() || key::sound(line.text).is_some()
    };
    lines(text, Span::new(from.next(), text.len()))
        .enumerate()
        .find(|(count, line)| *count == LOOKAHEAD || !is_yaml(line))
        .is_some_and(|(count, line)| count == LOOKAHEAD || fence_line(line).is_some())
}

/// A fence at the margin. A misspelled one counts only if no further fields follow it.
fn margin_fence(text: &str, line: Line) -> Option<Fence> {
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

/// An indented fence, or one that is glued to the end of a value.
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
