//! Finds example conversations in a value, as in an `<example>` block. Their lines, such as
//! `user: ...`, look like keys but are text.

use super::Span;
use super::key::field_name;
use super::line::{Line, lines};

const OPENING: [&str; 2] = ["<example", "<Example"];
const CLOSING: [&str; 2] = ["</example", "</Example"];

/// Whether `key` can be a label in an example conversation, such as `user` or `Context`. Any
/// capitalised key can, because no field starts with a capital letter.
pub fn is_speaker(key: &str) -> bool {
    key.starts_with(char::is_uppercase) || ["user", "assistant", "commentary"].contains(&key)
}

pub fn opens_example(text: &str) -> bool {
    OPENING.iter().any(|tag| text.trim_start_matches(['-', ' ']).starts_with(tag))
}

/// The frontmatter lines that belong to an example conversation, such as `user: ...`, in order.
/// Each one is part of the value above it.
#[derive(Debug, Clone, Default)]
pub struct Dialogue(Vec<Span>);

impl Dialogue {
    pub(super) fn among(lines: &[Line]) -> Self {
        let closes = |line: &Line| !line.is_comment() && last_tags(line.text).1.is_some();
        let last_closing = lines.iter().rposition(closes);
        let mut spans = Vec::new();
        let (mut in_tag, mut is_announced, mut has_example) = (false, false, false);
        for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
            let key = if is_announced { field_name(line.text) } else { None };
            let is_previous_spoken =
                spans.last().is_some_and(|last: &Span| last.end == line.start());
            let is_spoken = in_tag
                || key.is_some_and(|key| {
                    is_speaker(key) && (has_example || is_user(key) || is_previous_spoken)
                })
                || heads_examples(line, &lines[index + 1..]);
            if is_spoken {
                spans.push(line.span());
            } else if key.is_some() && line.column == 0 {
                is_announced = false;
            }
            if line.is_comment() && !in_tag {
                continue;
            }
            let (opening, closing) = last_tags(line.text);
            if opening != closing {
                in_tag = opening > closing && last_closing > Some(index);
            }
            has_example |= opening.is_some();
            is_announced |= opening > closing || ends_in_second_colon(line);
        }
        Self(spans)
    }

    pub fn contains(&self, offset: usize) -> bool {
        let next = self.0.partition_point(|line| line.end <= offset);
        self.0.get(next).is_some_and(|line| line.start <= offset)
    }
}

/// Whether writing `fields` in this order would make one of them look like a line of an example
/// conversation in the field above it. Each string is the full source text of one field.
pub fn swallows_a_field(fields: &[&str]) -> bool {
    let text = fields.concat();
    let dialogue = Dialogue::among(&lines(&text, Span::new(0, text.len())).collect::<Vec<_>>());
    let mut starts = fields.iter().scan(0, |at, it| Some(std::mem::replace(at, *at + it.len())));
    starts.any(|start| dialogue.contains(start))
}

/// Whether `text` contains an example conversation: an `<example>` tag, or a line such as
/// `user: ...`. The line breaks in this text must be kept.
pub fn has_dialogue(text: &str) -> bool {
    let is_spoken = |line: &str| field_name(line.trim()).is_some_and(is_user);
    last_tags(text).0.is_some() || text.lines().skip(1).any(is_spoken)
}

/// Compares the number of `<example>` tags in `text` with the number of `</example>` tags.
pub fn example_balance(text: &str) -> std::cmp::Ordering {
    let count = |tags: [&str; 2]| tags.iter().map(|tag| text.matches(tag).count()).sum::<usize>();
    count(OPENING).cmp(&count(CLOSING))
}

/// Whether `key` can start an example conversation that has no `<example>` tag.
fn is_user(key: &str) -> bool {
    ["Context", "user", "User", "assistant", "Assistant"].contains(&key)
}

fn last_tags(text: &str) -> (Option<usize>, Option<usize>) {
    let last = |tags: [&str; 2]| tags.iter().filter_map(|tag| text.rfind(tag)).max();
    let has_tag = memchr::memchr(b'<', text.as_bytes()).is_some();
    if has_tag { (last(OPENING), last(CLOSING)) } else { (None, None) }
}

/// Whether a field's line ends with another colon, as in `description: Prunes trees. Examples:`.
fn ends_in_second_colon(line: &Line) -> bool {
    line.column == 0
        && line.text.trim_end().strip_suffix(':').is_some_and(|rest| rest.contains(": "))
}

/// Whether `line` is a label such as `Examples:` that is directly followed by an `<example>` tag.
fn heads_examples(line: &Line, below: &[Line]) -> bool {
    if !line.text.starts_with(char::is_uppercase) {
        return false;
    }
    let Some((label, rest)) = line.text.split_once(':') else { return false };
    let next = || below.iter().find(|line| !line.is_empty()).map_or("", |line| line.text);
    let after = if rest.trim().is_empty() { next() } else { rest.trim_start() };
    opens_example(after) && !label.eq_ignore_ascii_case("description")
}
