//! The words of a description. The cost of a cut is measured in the words that it removes.

use std::collections::HashMap;

use super::description::Description;
use super::vocabulary::VOCABULARY;
use super::weights;

pub struct Word {
    pub start: usize,
    /// All forms of one word have the same id.
    pub id: usize,
    pub size: f64,
}

/// Whether `c` is a Chinese, Japanese or Korean character. Each says as much as several letters.
pub fn is_wide(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

pub fn has_other_script(text: &str) -> bool {
    !text.is_ascii() && text.contains(|c: char| c > '\u{24f}' && c.is_alphabetic())
}

/// The number of words in `text`. Two Chinese, Japanese or Korean characters count as one word.
pub fn count(text: &str) -> usize {
    let wide = if text.is_ascii() { 0 } else { text.matches(is_wide).count() };
    text.split_ascii_whitespace().count().max(wide.div_ceil(2))
}

pub fn first(text: &str) -> &str {
    text.split_ascii_whitespace().next().unwrap_or_default()
}

pub fn last(text: &str) -> &str {
    text.split_ascii_whitespace().next_back().unwrap_or_default()
}

pub fn is_gerund(word: &str) -> bool {
    word.len() > 4 && word.ends_with("ing") && !VOCABULARY.not_gerunds.has(word)
}

/// The words in order, without stop words such as `the`. In Chinese, Japanese and Korean text, each
/// pair of adjacent characters counts as a word.
pub fn of(description: &Description) -> Vec<Word> {
    let (text, lower) = (description.text, description.lower.as_str());
    let (mut words, mut ids) = (Vec::new(), HashMap::with_capacity(lower.len() / 8));
    let mut end = 0;
    while let Some(gap) = lower[end..].find(char::is_alphanumeric) {
        let (start, rest) = (end + gap, &lower[end + gap..]);
        let (key, size) = if rest.starts_with(is_wide) {
            end = lower.ceil_char_boundary(start + 1);
            (&lower[start..lower.ceil_char_boundary(end + 1)], weights::WIDE_CHARACTER)
        } else {
            let length = rest.find(|c: char| !c.is_alphanumeric() || is_wide(c));
            end = start + length.unwrap_or(rest.len());
            if VOCABULARY.stop_words.has(&lower[start..end]) {
                continue;
            }
            let has_capital = text[start..end] != lower[start..end];
            (stem(&lower[start..end]), if has_capital { weights::NAME } else { weights::WORD })
        };
        let next_id = ids.len();
        words.push(Word { start, id: *ids.entry(key).or_insert(next_id), size });
    }
    words
}

pub fn stem(word: &str) -> &str {
    let mut stems = VOCABULARY.suffixes.iter().filter_map(|it| word.strip_suffix(it.as_str()));
    stems.find(|stem| stem.len() >= 3).unwrap_or(word)
}
