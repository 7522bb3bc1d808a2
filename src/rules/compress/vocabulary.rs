//! The words that the shortener knows. `rules/shortening.toml` says what each list is for.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

pub static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(crate::catalog::shortening);

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Vocabulary {
    pub longest_blurb: usize,
    pub synonyms: Vec<String>,
    pub suffixes: Vec<String>,
    pub numbers: Vec<String>,
    pub stop_words: Phrases,
    pub fillers: Phrases,
    pub directions: Phrases,
    pub abbreviations: Phrases,
    pub not_gerunds: Phrases,
    pub cues: Phrases,
    pub keyword_labels: Phrases,
    pub limits: Phrases,
    pub limit_openings: Phrases,
    pub pointers: Phrases,
    pub pointer_openings: Phrases,
    pub pitches: Phrases,
    pub boasts: Phrases,
    pub contents: Phrases,
    pub back_references: Phrases,
    pub negations: Phrases,
    pub exceptions: Phrases,
    pub placeholders: Phrases,
    pub flourishes: Phrases,
    pub before_needed_adjective: Phrases,
    pub self_references: Phrases,
    pub example_labels: Phrases,
    pub clauses: Phrases,
    pub examples: Phrases,
    pub means: Phrases,
    pub complements: Phrases,
    pub open_ended: Phrases,
    pub needs_with: Phrases,
    pub clause_openers: Phrases,
    pub openers: Phrases,
    pub auxiliaries: Phrases,
    pub conditions: Phrases,
    pub condition_verbs: Phrases,
    pub closing_words: Phrases,
    pub conjunctions: Phrases,
    pub articles: Phrases,
    pub links: Phrases,
}

/// A list of words and phrases. Its methods take lower-case text and match only whole words.
#[derive(Deserialize)]
pub struct Phrases(Vec<Phrase>);

#[derive(Deserialize)]
#[serde(from = "String")]
struct Phrase {
    words: String,
    /// Text that must occur shortly after `words`, such as `instead` in the phrase `use … instead`.
    later: Option<String>,
}

impl From<String> for Phrase {
    fn from(phrase: String) -> Self {
        match phrase.split_once(" … ") {
            Some((words, later)) => Self { words: words.into(), later: Some(later.into()) },
            None => Self { words: phrase, later: None },
        }
    }
}

impl Phrase {
    fn range_at(&self, text: &str, start: usize) -> Option<Range<usize>> {
        const REACH: usize = 100;
        let end = start + self.words.len();
        let is_match = text[start..].starts_with(&self.words)
            && is_word_boundary(text, start)
            && is_word_boundary(text, end)
            && self.later.as_ref().is_none_or(|later| {
                text[end..text.floor_char_boundary(end + REACH)].contains(later)
            });
        is_match.then_some(start..end)
    }
}

fn is_word_boundary(text: &str, at: usize) -> bool {
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    !(text[..at].ends_with(is_letter) && text[at..].starts_with(is_letter))
}

impl Phrases {
    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|phrase| phrase.words == word)
    }

    /// The length of the longest of these phrases that `text` starts with.
    pub fn prefix(&self, text: &str) -> Option<usize> {
        self.0.iter().filter_map(|phrase| Some(phrase.range_at(text, 0)?.end)).max()
    }

    pub fn start(&self, text: &str) -> bool {
        self.prefix(text).is_some()
    }

    /// Every match, in no particular order.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> {
        // `contains` is several times faster than `match_indices`, and most phrases are absent.
        self.0.iter().filter(|phrase| text.contains(&phrase.words)).flat_map(move |phrase| {
            text.match_indices(&phrase.words).filter_map(|(start, _)| phrase.range_at(text, start))
        })
    }

    pub fn occur_in(&self, text: &str) -> bool {
        self.find_all(text).next().is_some()
    }
}
