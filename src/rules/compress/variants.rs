//! Phrases that say again what an earlier one said.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::description::{Description, Item};
use super::{Ranges, Settings};

#[derive(Default)]
pub struct Repeats {
    /// The same words, in any case.
    pub exact: Ranges,
    /// Another word order, inflection or synonym.
    pub variants: Ranges,
}

/// Quoted phrases and short list items. Longer items are clauses.
fn keywords<'a>(description: &'a Description) -> impl Iterator<Item = &'a Item> {
    let is_short =
        |item: &Item| description.text[item.phrase.clone()].split_whitespace().count() <= 4;
    let sentences = description.sentences.iter();
    sentences.flat_map(move |sentence| {
        sentence
            .items
            .iter()
            .filter(move |item| item.is_quoted || (sentence.is_list && is_short(item)))
    })
}

pub fn repeats(description: &Description) -> Repeats {
    let (mut spellings, mut meanings) = (HashSet::new(), HashSet::new());
    let mut repeats = Repeats::default();
    for item in keywords(description) {
        let phrase = description.text[item.phrase.clone()].to_lowercase();
        let spelling = words(&phrase).collect::<Vec<_>>().join(" ");
        match (spellings.insert(spelling), meanings.insert(meaning(&phrase, description))) {
            (false, _) => repeats.exact.extend(item.cut.clone()),
            (true, false) => repeats.variants.extend(item.cut.clone()),
            (true, true) => {}
        }
    }
    repeats
}

/// The first quotation of each meaning, outside the `foreign` ranges.
pub fn distinct_quotes<'a>(
    description: &'a Description,
    foreign: &[Range<usize>],
) -> impl Iterator<Item = Range<usize>> + use<'a> {
    let mut is_foreign = vec![false; description.text.len()];
    foreign.iter().for_each(|range| is_foreign[range.clone()].fill(true));
    let mut meanings = HashSet::new();
    let quotes = description.quotes.iter().cloned();
    quotes.filter(move |quote| {
        !is_foreign[quote.start]
            && meanings
                .insert(meaning(&description.text[quote.clone()].to_lowercase(), description))
    })
}

/// Keywords in another script than that of a mostly Latin description that has Latin keywords too.
pub fn second_language(description: &Description, from: usize) -> Ranges {
    let is_other = |c: char| c.is_alphabetic() && c > '\u{24f}';
    let is_translated = |item: &&Item| description.text[item.phrase.clone()].contains(is_other);
    let (other, latin) = (
        description.text.matches(is_other).count(),
        description.text.matches(|c: char| c.is_ascii_alphabetic()).count(),
    );
    if other == 0 || other >= latin || keywords(description).all(|item| is_translated(&item)) {
        return Vec::new();
    }
    keywords(description)
        .filter(is_translated)
        .filter_map(|item| item.cut.clone())
        .filter(|cut| cut.start >= from)
        .collect()
}

fn words(phrase: &str) -> impl Iterator<Item = &str> {
    let words = phrase.split(|c: char| !c.is_alphanumeric() && !matches!(c, '+' | '#'));
    words.filter(|word| !word.is_empty())
}

/// The same for lowercase phrases that differ only in order, inflection, filler words and synonyms.
fn meaning(phrase: &str, description: &Description) -> String {
    let fillers = &description.settings.fillers;
    let stems = words(phrase).filter(|word| fillers.iter().all(|filler| filler != word)).map(stem);
    let mut meaning: Vec<&str> =
        stems.map(|stem| description.synonyms.get(stem).copied().unwrap_or(stem)).collect();
    meaning.sort_unstable();
    meaning.join(",")
}

pub fn synonyms(settings: &Settings) -> HashMap<&str, &str> {
    let groups = settings.synonyms.iter();
    groups.flat_map(|group| group.split(' ').map(|word| (stem(word), group.as_str()))).collect()
}

fn stem(word: &str) -> &str {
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
