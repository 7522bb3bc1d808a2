//! Phrases that say again what an earlier one said.

use std::collections::{HashMap, HashSet};

use super::description::Description;
use super::list::Item;
use super::words::{self, stem};
use super::{Ranges, Settings};

/// Quoted phrases and short list items. Longer items are clauses.
fn keywords<'a>(description: &'a Description) -> impl Iterator<Item = &'a Item> {
    let is_short = |item: &Item| words::count(description.slice(&item.phrase)) <= 4;
    description.sentences.iter().flat_map(move |sentence| {
        let list = &sentence.list;
        list.items.iter().filter(move |item| item.is_quoted || (list.is_labelled && is_short(item)))
    })
}

/// The keywords that an earlier one makes needless, by their start, and the first of each meaning.
#[derive(Default)]
pub struct Repeats {
    pub strategies: HashMap<usize, &'static str>,
    pub repeated_later: HashSet<usize>,
}

pub fn repeats(description: &Description) -> Repeats {
    let (mut spellings, mut meanings) = (HashSet::new(), HashMap::new());
    let mut repeats = Repeats::default();
    for item in keywords(description) {
        let (phrase, start) = (description.slice(&item.phrase).to_lowercase(), item.phrase.start);
        let is_new_spelling = spellings.insert(split(&phrase).collect::<Vec<_>>().join(" "));
        let first = *meanings.entry(meaning(&phrase, description)).or_insert(start);
        if first != start {
            let strategy = if is_new_spelling { "phrase-variant" } else { "repeated-phrase" };
            repeats.strategies.insert(start, strategy);
            repeats.repeated_later.insert(first);
        }
    }
    repeats
}

pub fn is_other_script(c: char) -> bool {
    c.is_alphabetic() && c > '\u{24f}'
}

/// Keywords in another script than that of a mostly Latin description that has Latin keywords too.
pub fn second_language(description: &Description) -> Ranges {
    let is_translated = |item: &&Item| description.slice(&item.phrase).contains(is_other_script);
    let other = description.text.matches(is_other_script).count();
    let latin = description.text.matches(|c: char| c.is_ascii_alphabetic()).count();
    if other == 0 || other >= latin || keywords(description).all(|item| is_translated(&item)) {
        return Vec::new();
    }
    let translated = keywords(description).filter(is_translated).filter(|item| !item.is_joined);
    translated.filter_map(|item| item.cut.clone()).collect()
}

fn split(phrase: &str) -> impl Iterator<Item = &str> {
    let words = phrase.split(|c: char| !c.is_alphanumeric() && !matches!(c, '+' | '#'));
    words.filter(|word| !word.is_empty())
}

/// The same for lowercase phrases that differ only in order, inflection, filler words and synonyms.
fn meaning(phrase: &str, description: &Description) -> String {
    let fillers = &description.settings.fillers;
    let stems = split(phrase).filter(|word| fillers.iter().all(|filler| filler != word)).map(stem);
    let mut meaning: Vec<&str> =
        stems.map(|stem| description.synonyms.get(stem).copied().unwrap_or(stem)).collect();
    // `csv to json` is not `json to csv`.
    if !meaning.iter().any(|word| ["to", "from", "into"].contains(word)) {
        meaning.sort_unstable();
    }
    meaning.join(",")
}

pub fn synonyms(settings: &Settings) -> HashMap<&str, &str> {
    let groups = settings.synonyms.iter();
    groups.flat_map(|group| group.split(' ').map(|word| (stem(word), group.as_str()))).collect()
}
