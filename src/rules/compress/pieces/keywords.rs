//! Finds keywords that repeat an earlier keyword, or that may be a translation of one.

use std::collections::HashMap;

use super::{Description, Kind, Piece, Role, VOCABULARY};
use crate::rules::compress::list::Item;
use crate::rules::compress::words::{self, has_other_script, stem};

/// The keywords that repeat an earlier one: maps the offset of each to the kind of repetition.
pub type Repeats = HashMap<usize, Kind>;

/// The quoted list items, and the short items of a list with a label such as `Keywords:`.
fn keywords<'a>(description: &'a Description) -> impl Iterator<Item = &'a Item> {
    let is_short = |item: &Item| words::count(description.slice(&item.phrase)) <= 4;
    description.sentences.iter().flat_map(move |sentence| {
        let list = &sentence.list;
        list.items.iter().filter(move |item| item.is_quoted || (list.is_labelled && is_short(item)))
    })
}

pub fn repeats(description: &Description) -> Repeats {
    let groups = VOCABULARY.synonyms.iter();
    let synonyms: HashMap<&str, &str> =
        groups.flat_map(|all| all.split(' ').map(|word| (stem(word), words::first(all)))).collect();
    let (mut first_spellings, mut repeats) = (HashMap::new(), Repeats::new());
    for item in keywords(description) {
        let phrase = description.lowered(&item.phrase).trim_matches(|c| !is_in_word(c));
        match first_spellings.insert(meaning(phrase, &synonyms), phrase) {
            Some(earlier) if earlier == phrase => repeats.insert(item.start, Kind::RepeatedPhrase),
            Some(_) => repeats.insert(item.start, Kind::PhraseVariant),
            None => None,
        };
    }
    repeats
}

/// Some symbols count as letters: `C++` and `C#` differ from `C`, and `a → b` from `b → a`.
fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '+' | '#' | '→' | '>')
}

/// Normalises a phrase, so that word endings, fillers, synonyms and usually word order are ignored.
fn meaning<'a>(phrase: &'a str, synonyms: &HashMap<&str, &'a str>) -> Vec<&'a str> {
    let words = phrase.split(|c| !is_in_word(c));
    let stems = words.filter(|it| !it.is_empty() && !VOCABULARY.fillers.has(it)).map(stem);
    let mut meaning: Vec<&str> = stems.map(|it| synonyms.get(it).copied().unwrap_or(it)).collect();
    if !meaning.iter().any(|word| VOCABULARY.directions.has(word)) {
        meaning.sort_unstable();
    }
    meaning
}

/// One cut for all non-Latin keywords, such as Korean ones, unless they are the majority.
pub fn second_language(description: &Description) -> Option<Piece> {
    let (mut other, latin): (Vec<_>, Vec<_>) =
        keywords(description).partition(|item| has_other_script(description.slice(&item.phrase)));
    let follows_separator = |item: &Item| description.text[item.start..].starts_with(',');
    other.retain(|item| follows_separator(item) && !item.has_conjunction);
    let ranges = other.iter().map(|item| item.start..item.phrase.end).collect();
    let piece = Piece { kind: Kind::SecondLanguage, role: Role::Phrases, ranges, list: None };
    (!other.is_empty() && other.len() <= latin.len()).then_some(piece)
}
