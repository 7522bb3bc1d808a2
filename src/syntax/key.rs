//! Finds the key at the start of a line.

use super::line::{is_blank, starts_list_item};
use super::scalar::{
    closing_quote, key_colon, plain_flaw, quoted_flaw, starts_with_indicator, yaml_comment,
};
use super::{Flaw, Marker, Node, NodeKind, Span};

/// The maximum length that YAML allows for a key that is written without `?`.
const LONGEST_KEY: usize = 1024;

/// A key and its colon, as offsets into the text that was scanned.
pub(super) struct Key {
    kind: NodeKind,
    end: usize,
    colon_end: usize,
}

impl Key {
    pub fn marker(self, origin: usize) -> Marker {
        Marker::Key {
            key: Node { span: Span::new(origin, origin + self.end), kind: self.kind },
            colon: Span::new(origin + self.end, origin + self.colon_end),
        }
    }
}

/// Parses the most common form of key: one word, directly followed by `: `.
pub(super) fn word(text: &str) -> Option<Key> {
    let end = word_length(text);
    let is_key = (1..=LONGEST_KEY).contains(&end)
        && matches!(text.as_bytes()[end..], [b':'] | [b':', b' ', ..]);
    is_key.then_some(Key { kind: NodeKind::Plain, end, colon_end: end + 1 })
}

fn word_length(text: &str) -> usize {
    let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic());
    text.bytes()
        .take_while(|byte| {
            is_word && matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-' | b'_')
        })
        .count()
}

/// Parses a key by YAML's own rules.
pub(super) fn valid(text: &str) -> Option<Key> {
    if let Some(key) = word(text) {
        return Some(key);
    }
    if text.starts_with(['"', '\'']) {
        let end = closing_quote(text)? + 1;
        let colon = text.len() - text[end..].trim_start_matches([' ', '\t']).len();
        let kind = quoted_flaw(&text[..end]).map_or(NodeKind::Quoted, NodeKind::Error);
        let key = Key { kind, end, colon_end: colon + 1 };
        return (key_colon(&text[colon..]) == Some(0)).then_some(key);
    }
    plain(text).filter(|_| !starts_with_indicator(text))
}

fn plain(text: &str) -> Option<Key> {
    let colon = key_colon(text)?;
    let name = text[..colon].trim_end_matches(is_blank);
    let too_long = colon > LONGEST_KEY && name.chars().count() > LONGEST_KEY;
    let kind = plain_flaw(name).map_or(NodeKind::Plain, NodeKind::Error);
    let key = Key { kind, end: name.len(), colon_end: colon + 1 };
    (!name.is_empty() && !too_long && yaml_comment(name).is_none()).then_some(key)
}

/// Parses a one-word key that starts with a reserved character, such as `@scope/package`.
pub(super) fn reserved(text: &str) -> Option<Key> {
    let key = plain(text).filter(|key| !text[..key.end].contains(is_blank))?;
    let is_markdown = text.starts_with("**") && text[..key.end].ends_with("**");
    (text.starts_with(['@', '`', '%', '*']) && !is_markdown)
        .then_some(Key { kind: NodeKind::Error(Flaw::Indicator), ..key })
}

/// Parses a key whose colon is mistyped, so that YAML sees no key: `name:demo`, `name：demo`.
pub(super) fn mistyped(text: &str) -> Option<Key> {
    let (name, value) = split_field(text)?;
    let colon_end = text.len() - value.len();
    let is_valid = key_colon(text) == Some(colon_end - 1);
    // In `a:b: c` the key is `a:b`. But in `description:Use when: c` that key would contain a
    // space, so the first colon is probably mistyped.
    let is_longer_key = text[..colon_end].ends_with(':')
        && key_colon(text).is_some_and(|at| !text[..at].contains(is_blank));
    (!is_valid && !is_longer_key).then_some(Key {
        kind: NodeKind::Plain,
        end: name.len(),
        colon_end,
    })
}

/// Whether skillfmt would see a typing mistake in `text` if it had no quotes, such as a no-break
/// space at its start. Edits must quote this text, or the next run would "repair" it.
pub fn looks_mistyped(text: &str) -> bool {
    text.starts_with(is_blank)
        || text.ends_with(is_blank)
        || starts_list_item(text)
        || (mistyped(text).is_some() && has_blank_after_colon(text))
}

/// Whether the parser would split `key` at a colon inside it, as in `note:use this`, because it
/// sees a shorter key whose colon lacks a space.
pub fn is_mistyped_key(key: &str) -> bool {
    mistyped(&format!("{key}: ")).is_some()
}

pub(super) fn has_blank_after_colon(text: &str) -> bool {
    text.split_once(':').is_some_and(|(_, rest)| rest.starts_with(is_blank))
}

/// Returns the first word of a line, if a colon follows it.
pub fn field_name(text: &str) -> Option<&str> {
    split_field(text).map(|(name, _)| name)
}

fn split_field(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_at(word_length(text));
    let value = rest
        .strip_prefix(':')
        .or_else(|| rest.trim_start_matches(is_blank).strip_prefix([':', '：']))?;
    let is_url = value.starts_with("//");
    (!name.is_empty() && !is_url).then_some((name, value))
}
