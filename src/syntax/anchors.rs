//! Distinguishes a YAML alias such as `*name` from ordinary text that starts with `*`.

use std::collections::HashMap;

use super::Span;

/// Maps each anchor name to the offset of its first `&name`. An `&name` inside a string is recorded
/// too. That is harmless, because yaml-rust2 later rejects an alias that has no real anchor.
pub(super) struct Anchors<'a>(HashMap<&'a str, usize>);

pub(super) fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '-' | '_')
}

impl<'a> Anchors<'a> {
    pub fn in_text(text: &'a str, within: Span) -> Self {
        let mut first = HashMap::new();
        for at in memchr::memchr_iter(b'&', within.of(text).as_bytes()).map(|at| within.start + at)
        {
            let name = text[at + 1..].split(|c| !is_name_char(c)).next().unwrap_or_default();
            if !name.is_empty() && !text[..at].ends_with(is_name_char) {
                first.entry(name).or_insert(at);
            }
        }
        Self(first)
    }

    /// Whether `word`, which is at `offset`, is `*` followed by the name of an earlier anchor.
    pub fn is_alias(&self, word: &str, offset: usize) -> bool {
        word.strip_prefix('*')
            .and_then(|name| self.0.get(name))
            .is_some_and(|&anchor| anchor < offset)
    }
}
