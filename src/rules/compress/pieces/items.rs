//! Finds the items that can be cut from a list in a description.

use super::keywords::Repeats;
use super::{Description, Kind, ListGroup, Piece, Role, Sentence, VOCABULARY, starting_in, words};
use crate::rules::compress::list::{Item, List, Opening, ends_with_quoted_comma};

/// The fewest items of a real list. With fewer, the commas are more likely to separate clauses.
const FEWEST_ITEMS: usize = 4;

/// The items that can be cut from the sentence's list, its inner lists and lists in parentheses.
pub fn pieces(description: &Description, sentence: &Sentence, repeats: &Repeats) -> Vec<Piece> {
    let outer = sentence.list.items.iter().filter(|_| sentence.list.is_parallel);
    let mut inner: Vec<_> = outer.map(|it| List::flat(description, it.phrase.clone(), 0)).collect();
    for pair in starting_in(&description.parentheses, &sentence.range) {
        let text = description.text;
        let inside =
            text.ceil_char_boundary(pair.start + 1)..text.floor_char_boundary(pair.end - 1);
        if description.find(&VOCABULARY.negations, pair).is_none() {
            inner.push(List::flat(description, inside, 1));
        }
    }
    let lists = inner.iter().chain([&sentence.list]);
    let lists = lists.filter(|list| list.items.len() > 1 && !must_stay_whole(description, list));
    lists.flat_map(|list| Items { description, sentence, list }.pieces(repeats)).collect()
}

struct Items<'a> {
    description: &'a Description<'a>,
    sentence: &'a Sentence,
    list: &'a List,
}

impl Items<'_> {
    fn pieces(&self, repeats: &Repeats) -> Vec<Piece> {
        let items = &self.list.items;
        let is_latin = |it: &Item| !words::has_other_script(self.description.slice(&it.phrase));
        let latin = items.iter().filter(|item| is_latin(item)).count();
        let mut pieces = Vec::new();
        for (index, item) in items.iter().enumerate().skip(1).filter(|(at, _)| self.can_go(*at)) {
            // Also cut the comma before a conjunction: `a, b, and c` without `b` is `a and c`.
            let is_before_conjunction = items.get(index + 1).is_some_and(|it| it.has_conjunction);
            let comma =
                is_before_conjunction && self.description.text[item.phrase.end..].starts_with(", ");
            let range = item.start..item.phrase.end + usize::from(comma);
            if let Some(&kind) = repeats.get(&item.start) {
                pieces.push(Piece::new(kind, Role::Needless, range));
                continue;
            }
            let (kind, role) = match self.sentence.role {
                _ if item.is_quoted => (Kind::TriggerPhrase, Role::Phrases),
                // A list of facts misleads if one is missing, so give its items a higher weight.
                Role::Detail | Role::Pitch | Role::Pointer | Role::Caveat => {
                    (Kind::ListItem, Role::When)
                }
                role => (Kind::ListItem, role),
            };
            let size = if is_latin(item) { latin } else { items.len() - latin };
            let group = ListGroup { start: items[1].start, is_latin: is_latin(item), size };
            pieces.push(Piece { list: Some(group), ..Piece::new(kind, role, range) });
        }
        pieces
    }

    /// Whether the sentence is still correct and readable without the item at `index`.
    fn can_go(&self, index: usize) -> bool {
        let (description, list) = (self.description, self.list);
        let (previous, item) = (&list.items[index - 1], &list.items[index]);
        let next = list.items.get(index + 1).filter(|next| !self.starts_new_run(next));
        let has_quoted_comma = |it: &Item| ends_with_quoted_comma(description.slice(&it.phrase));
        if item.has_conjunction
            || item.phrase.is_empty()
            || item.may_continue_previous(description)
            // In `For rare crops, notes give dates, ...`, the second item is the main clause.
            || (index == 1 && VOCABULARY.openers.start(&description.lower[previous.start..]))
            || has_quoted_comma(item) != has_quoted_comma(previous)
        {
            return false;
        }
        if item.is_quoted {
            return previous.is_quoted;
        }
        if self.is_clause(item) || self.starts_new_run(item) || is_restriction(description, item) {
            return false;
        }
        let Some(next) = next else {
            // The last item often includes the end of the sentence, as in `a, b and c are read`.
            let text = description.lowered(&item.phrase);
            let is_plain = words::count(text) <= 6 && !VOCABULARY.conjunctions.occur_in(text);
            return list.is_labelled && is_plain && !ends_with_shared_words(description, list);
        };
        if list.is_parallel || self.sentence.role == Role::Keywords {
            return true;
        }
        // Keep `pulls weeds` in `pulls weeds, roots and stones`: the next item needs its verb.
        let has_verb =
            |it: &Item| matches!(it.opening(description), Some(Opening::Verb | Opening::Gerund));
        if (has_verb(item) && !has_verb(next)) || previous.has_conjunction {
            return false;
        }
        let length = |it: &Item| words::count(description.slice(&it.phrase));
        // A long item before a short one may start an inner list, as in `asks us to dig, sow, ...`.
        let may_start_list = length(item) > 3 && length(next) < 3 && !next.has_conjunction;
        let has_own_words = length(item) > 1 && length(next) > 1 && next.has_conjunction;
        !may_start_list && (has_own_words || list.items.len() >= FEWEST_ITEMS)
    }

    fn is_clause(&self, item: &Item) -> bool {
        let (description, text) = (self.description, self.description.slice(&item.phrase));
        let depth = |at: usize| description.depth(item.phrase.start + at);
        let has = |mark: &str| text.match_indices(mark).any(|(at, _)| depth(at) <= depth(0));
        let has_dash = (has(" - ") || has(" — ")) && item.blurb(description).is_none();
        let starts_with_link = VOCABULARY.links.start(description.lowered(&item.phrase));
        (starts_with_link && !self.list.is_parallel)
            || has_dash
            || [": ", "：", ". "].into_iter().any(has)
    }

    /// Whether the separator before the item is stronger than others in the list, as `;` is to `,`.
    fn starts_new_run(&self, item: &Item) -> bool {
        let strength = |item: &Item| match self.description.text[item.start..].chars().next() {
            Some('、') => 0,
            Some(';' | '；') => 2,
            _ => 1,
        };
        self.list.items[1..].iter().take(12).any(|other| strength(other) < strength(item))
    }
}

/// Whether the item restricts the other items, as `not on clay` and `staging only` do.
pub fn is_restriction(description: &Description, item: &Item) -> bool {
    let text = description.lowered(&item.phrase);
    let mut edges = text.split(' ').take(2).chain([words::last(text)]);
    !item.is_quoted && edges.any(|word| VOCABULARY.negations.has(word))
}

/// Whether the last item ends with words that belong to all items, as in `"a", "b" is said`.
pub fn ends_with_shared_words(description: &Description, list: &List) -> bool {
    let last = &list.items[list.items.len() - 1];
    let text = description.lowered(&last.phrase);
    let is_wide_clause = text.contains(words::is_wide)
        && (words::count(text) > 4 || VOCABULARY.closing_words.occur_in(text));
    !last.is_quoted && (is_wide_clause || description.is_quoted(last.phrase.start))
}

/// Whether no item may be cut, because the list has a count (`6 crops:`) or is part of a claim, as
/// in `a, b, and c are poisonous` and `when a is dry, and b is warm`.
pub fn must_stay_whole(description: &Description, list: &List) -> bool {
    let text = |item: &Item| description.lowered(&(item.start..item.phrase.end));
    let is_claim = |it: &str| it.starts_with(", and ") && VOCABULARY.auxiliaries.occur_in(it);
    (!list.is_parallel && list.items.iter().map(text).any(is_claim))
        || numbers(text(&list.items[0])).any(|it| it > 2 && it.abs_diff(list.items.len()) <= 1)
}

/// The numbers in this text, in digits or in words.
pub fn numbers(lower: &str) -> impl Iterator<Item = usize> {
    lower.split(|c: char| !c.is_ascii_alphanumeric()).filter_map(|word| {
        let spelled = || VOCABULARY.numbers.iter().position(|it| it == word).map(|at| at + 2);
        word.parse().ok().or_else(spelled)
    })
}
