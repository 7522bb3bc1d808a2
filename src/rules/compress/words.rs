//! The words of a description, by which the loss of a cut is measured.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use super::description::Description;

/// Words that carry no meaning of their own.
const EMPTY: &[&str] = &[
    "a", "an", "and", "any", "are", "as", "at", "be", "by", "can", "for", "from", "in", "into",
    "is", "it", "its", "of", "on", "or", "skill", "that", "the", "this", "to", "use", "used",
    "user", "using", "via", "when", "with", "you", "your",
];

/// Words that fit any skill, and so tell none from another. As [`stem`] leaves them.
const LIGHT: &[&str] = &[
    "acces",
    "application",
    "ask",
    "creat",
    "handl",
    "help",
    "implement",
    "includ",
    "involv",
    "manag",
    "mention",
    "need",
    "perform",
    "provid",
    "relat",
    "request",
    "support",
    "task",
    "want",
    "work",
];

#[derive(Clone)]
pub struct Word {
    pub start: usize,
    /// The same for the forms of one word.
    pub id: usize,
    /// Roughly how much it says, in Latin letters.
    pub size: f64,
    /// The factor for losing its last mention, by how often its author says it.
    pub stress: f64,
    /// The share of its loss if it still stands once elsewhere.
    pub share_if_repeated: f64,
}

/// Chinese, Japanese or Korean, where a character says as much as a few letters do.
pub fn is_wide(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

pub fn is_empty(word: &str) -> bool {
    EMPTY.iter().any(|empty| empty.eq_ignore_ascii_case(word))
}

pub fn restricts(text: &str) -> bool {
    let lower = text.to_lowercase();
    lower
        .split(|c: char| !c.is_alphanumeric() && c != '\'')
        .any(|word| ["only", "not", "no", "never", "except", "don't", "unless"].contains(&word))
}

/// As the label `Knows three crops` does.
pub fn ends_in_a_count(label: &str) -> bool {
    const SMALL: [&str; 7] = ["two", "three", "four", "five", "six", "seven", "eight"];
    label.split_whitespace().rev().take(4).any(|it| SMALL.contains(&it) || it.parse::<u8>().is_ok())
}

/// Chinese, Japanese and Korean put `when asked` after the last item.
pub fn ends_in_verb(text: &str) -> bool {
    text.contains(is_wide) && (count(text) > 4 || text.contains(['等', '时', '時', '때']))
}

/// Its length in words, with two wide characters to a word.
pub fn count(text: &str) -> usize {
    text.split_whitespace().count().max(text.matches(is_wide).count().div_ceil(2))
}

/// In order. Wide text has no blanks, so each character with the next stands for a word. A name
/// such as `React Query` or `@nuxt/ui` also counts as a whole, since its parts do not replace it. A
/// word in quotes, or among the occasions, counts once more, since prose does not replace a trigger.
pub fn of(description: &Description) -> Vec<Word> {
    let (text, runs) = (description.text, runs(description.text));
    let mut keyed: Vec<(usize, String, f64)> = Vec::new();
    for (index, range) in runs.iter().enumerate() {
        let (word, rest) = (&text[range.clone()], &text[range.end..]);
        if word.starts_with(is_wide) {
            let pair = word.chars().chain(rest.chars().next().filter(|c| is_wide(*c)));
            keyed.push((range.start, pair.collect(), 2.0));
        } else if !is_empty(word) {
            let letters = word.chars().count().clamp(7, 14) as f64 + 1.0;
            let stem = stem(&word.to_lowercase()).to_owned();
            let size = if is_name(text, range) {
                letters + 8.0
            } else if LIGHT.contains(&stem.as_str()) && !description.is_quoted(range.start) {
                // In quotes it would be what a user types, however common.
                letters / 3.0
            } else {
                letters
            };
            if description.sentence_at(range.start).is_some_and(|it| it.is_occasion) {
                keyed.push((range.start, format!("?{stem}"), size / 3.0));
            }
            if description.is_quoted(range.start) {
                keyed.push((range.start, format!("\"{stem}"), size / 3.0));
            }
            keyed.push((range.start, stem, size));
            if let Some(next) = runs.get(index + 1).filter(|next| is_compound(text, range, next)) {
                keyed.push((range.start, text[range.start..next.end].to_lowercase(), 14.0));
            }
        }
    }
    keyed.extend(phrases(description));
    keyed.sort_by_key(|(start, ..)| *start);
    let mut ids: HashMap<&str, (usize, f64)> = HashMap::new();
    for (_, key, _) in &keyed {
        let next = ids.len();
        ids.entry(key).or_insert((next, 0.0)).1 += 1.0;
    }
    // What an author says several times is what the skill is about.
    let word = |(start, key, size): &(usize, String, f64)| {
        let (id, times) = ids[key.as_str()];
        // A gap in what the skill does, or in its occasions, shows even if a keyword fills it.
        let is_stated = description.sentence_at(*start).is_some_and(|sentence| {
            sentence.is_purpose || sentence.limits || (sentence.is_occasion && !sentence.is_phrases)
        });
        let share_if_repeated =
            if is_stated && !description.is_quoted(*start) { 0.45 } else { 0.15 };
        Word { start: *start, id, size: *size, stress: times.min(4.0).sqrt(), share_if_repeated }
    };
    keyed.iter().map(word).collect()
}

/// Short items count as a whole too, wherever they stand, since `date` and `picker` elsewhere do
/// not replace `date picker`.
fn phrases(description: &Description) -> Vec<(usize, String, f64)> {
    /// Each is searched for, so more would take quadratic time.
    const MOST: usize = 400;
    let lower = description.text.to_ascii_lowercase().replace(['\n', '-'], " ");
    let items = description.sentences.iter().flat_map(|sentence| &sentence.list.items);
    let mut sizes = BTreeMap::new();
    for item in items.take(MOST) {
        let phrase = lower[item.phrase.clone()].trim_matches(|c: char| !c.is_alphanumeric());
        if (2..=3).contains(&count(phrase)) {
            sizes.entry(phrase).or_insert(if item.is_quoted { 8.0 } else { 5.0 });
        }
    }
    let mut found = Vec::new();
    for (phrase, size) in sizes {
        found.extend(lower.match_indices(phrase).map(|(at, _)| (at, format!("({phrase})"), size)));
    }
    found
}

/// It has a capital that no start of a sentence explains.
fn is_name(text: &str, word: &Range<usize>) -> bool {
    let before = text[..word.start].trim_end_matches(' ');
    let starts_sentence = before.is_empty() || before.ends_with(['.', '\n']);
    text[word.clone()].chars().skip(usize::from(starts_sentence)).any(char::is_uppercase)
}

fn is_compound(text: &str, word: &Range<usize>, next: &Range<usize>) -> bool {
    match &text[word.end..next.start] {
        " " => is_name(text, word) && is_name(text, next),
        joint => ["-", "_", "/", ":", "."].contains(&joint),
    }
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
    let stem = ["ysis", "yze", "yse", "ying", "ies", "ied", "ing", "ed", "es", "s", "e", "y"]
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
