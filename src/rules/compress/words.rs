//! The words of a description, by which the loss of a cut is measured.

use std::collections::HashMap;
use std::ops::Range;

use super::description::Description;

/// Words that carry no meaning of their own.
const EMPTY: &[&str] = &[
    "a", "an", "and", "any", "are", "as", "at", "be", "by", "can", "for", "from", "in", "into",
    "is", "it", "its", "of", "on", "or", "skill", "that", "the", "this", "to", "use", "used",
    "user", "using", "via", "when", "with", "you", "your",
];

#[derive(Clone)]
pub struct Word {
    pub start: usize,
    /// The same for the forms of one word.
    pub id: usize,
    /// Roughly how much it says, in Latin letters.
    pub size: f64,
}

/// Chinese, Japanese or Korean, where a character says as much as a few letters do.
pub fn is_wide(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

pub fn is_empty(word: &str) -> bool {
    EMPTY.contains(&word.to_lowercase().as_str())
}

/// Its length in words, with two wide characters to a word.
pub fn count(text: &str) -> usize {
    text.split_whitespace().count().max(text.matches(is_wide).count().div_ceil(2))
}

/// In order. Wide text has no blanks, so each character with the next stands for a word.
pub fn of(description: &Description) -> Vec<Word> {
    let text = description.text;
    let mut ids: HashMap<String, usize> = HashMap::new();
    let mut words = Vec::new();
    for range in runs(text) {
        let (word, rest) = (text[range.clone()].to_lowercase(), &text[range.end..]);
        let (key, size) = if word.starts_with(is_wide) {
            (word.chars().chain(rest.chars().next().filter(|c| is_wide(*c))).collect(), 2.0)
        } else if is_empty(&word) {
            continue;
        } else {
            (stem(&word).to_owned(), word.chars().count().min(16) as f64 + 1.0)
        };
        let next = ids.len();
        words.push(Word { start: range.start, id: *ids.entry(key).or_insert(next), size });
    }
    words
}

fn runs(text: &str) -> Vec<Range<usize>> {
    let mut runs: Vec<Range<usize>> = Vec::new();
    for (at, c) in text.char_indices().filter(|(_, c)| c.is_alphanumeric()) {
        match runs.last_mut() {
            Some(run)
                if run.end == at && !is_wide(c) && !text[run.start..].starts_with(is_wide) =>
            {
                run.end += c.len_utf8();
            }
            _ => runs.push(at..at + c.len_utf8()),
        }
    }
    runs
}

pub fn stem(word: &str) -> &str {
    let shorter = |suffix: &&str| word.strip_suffix(suffix).filter(|stem| stem.len() >= 3);
    let stem = ["ying", "ies", "ied", "ing", "ed", "es", "s", "e", "y"]
        .iter()
        .find_map(shorter)
        .unwrap_or(word);
    match stem.as_bytes() {
        [_, _, .., before, last] if before == last && last.is_ascii_alphabetic() => {
            &stem[..stem.len() - 1]
        }
        _ => stem,
    }
}
