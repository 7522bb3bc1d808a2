//! The items that a list can do without.

use std::collections::HashMap;
use std::ops::Range;

use super::prose::is_pitch;
use super::{Piece, Seat, weight, weight_in};
use crate::rules::compress::description::{Description, Sentence, ends_with_quoted_comma};
use crate::rules::compress::list::{Item, List, Opening};
use crate::rules::compress::variants::{self, Repeats};
use crate::rules::compress::words;

/// With fewer, the commas are more likely those of a sentence.
const FEWEST_ITEMS: usize = 4;
const NUMBERS: [&str; 9] =
    ["four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];

pub fn items(description: &Description) -> Vec<Piece> {
    let lists =
        Lists { description, repeats: variants::repeats(description), counts: counts(description) };
    let mut pieces = Vec::new();
    let mut parentheses = description.parentheses.iter().peekable();
    for sentence in &description.sentences {
        pieces.extend(lists.thin(&sentence.list, sentence, 1.0));
        pieces.extend(lists.middle_occasions(sentence));
        for item in sentence.list.items.iter().filter(|_| sentence.list.is_parallel) {
            let inner = List::flat(description, item.phrase.clone(), 0);
            pieces.extend(lists.thin(&inner, sentence, 1.0));
        }
        while let Some(pair) = parentheses.next_if(|pair| pair.end <= sentence.range.end) {
            let bracket = description.slice(pair).chars().next().map_or(1, char::len_utf8);
            let inside = pair.start + bracket..description.text.floor_char_boundary(pair.end - 1);
            pieces.extend(lists.thin(&List::flat(description, inside, 1), sentence, 0.7));
        }
    }
    pieces
}

struct Lists<'a> {
    description: &'a Description<'a>,
    repeats: Repeats,
    counts: Vec<Count>,
}

impl Lists<'_> {
    fn thin(&self, list: &List, sentence: &Sentence, scale: f64) -> Vec<Piece> {
        let Some(first_cut) = list.items.get(1).and_then(|it| it.cut.as_ref()) else {
            return Vec::new();
        };
        let text = |item: &Item| self.description.slice(&item.phrase);
        let group = |item: &Item| (first_cut.start, text(item).contains(variants::is_other_script));
        let mut sizes = HashMap::new();
        list.items.iter().for_each(|item| *sizes.entry(group(item)).or_insert(0) += 1);
        let count = self.count_of(list, sentence);
        // A list that is counted claims to be whole.
        let scale = if count.is_some() && !sentence.triggers { scale * 2.0 } else { scale };
        let mut pieces = Vec::new();
        // `Prevents 9 issues` says nothing without its number, so it goes whole or not at all.
        if count.is_some() && is_pitch(self.description, sentence) {
            return pieces;
        }
        for (index, item) in list.items.iter().enumerate() {
            let Some(mut cut) = item.cut.clone().filter(|_| self.can_go(list, index)) else {
                continue;
            };
            // In `pulls weeds, roots and stones` the verb serves the next item too.
            let next_lacks_verb =
                list.items.get(index + 1).is_some_and(|next| !starts_with_verb(text(next)));
            if !sentence.triggers
                && !list.is_parallel
                && starts_with_verb(text(item))
                && next_lacks_verb
            {
                continue;
            }
            // Two items take no comma before their `and`, and more need none.
            let is_before_and = list.items.get(index + 1).is_some_and(|next| next.is_joined);
            if is_before_and && self.description.text[cut.end..].starts_with(", ") {
                cut.end += 1;
            }
            // Authors put what matters most first.
            let scale = scale * (1.25 - 0.5 * index as f64 / list.items.len() as f64);
            let repeat = self.repeats.strategies.get(&item.phrase.start);
            let (strategy, weight) = match repeat {
                Some(strategy) => (*strategy, weight::NEEDLESS),
                None if item.is_quoted => ("trigger-phrase", self.weight(item, sentence) * scale),
                None => ("list-item", self.weight(item, sentence) * scale),
            };
            let mut ranges: Vec<_> = count.iter().cloned().chain([cut]).collect();
            ranges.sort_by_key(|range| range.start);
            let seat = Seat { group: group(item), index, of: sizes[&group(item)] };
            pieces.push(Piece { strategy, ranges, weight, seat: repeat.is_none().then_some(seat) });
        }
        pieces
    }

    /// From each of its first items on, all but the last, so that `a, b, c, or z` keeps its `or`.
    fn middle_occasions(&self, sentence: &Sentence) -> Vec<Piece> {
        const MOST: usize = 4;
        let list = &sentence.list;
        let Some(last) = list.items.last().filter(|last| last.is_joined) else { return Vec::new() };
        let Some(end) = last.cut.as_ref().map(|cut| cut.start) else { return Vec::new() };
        if !sentence.is_occasion
            || !self.description.text[end..].starts_with(", or ")
            || self.count_of(list, sentence).is_some()
        {
            return Vec::new();
        }
        let middle = 1..list.items.len() - 1;
        let first = middle.clone().rev().take_while(|&index| self.can_go(list, index)).last();
        let starts = (first.unwrap_or(middle.end)..middle.end - 1).take(MOST);
        let cuts = starts.filter_map(|index| list.items[index].cut.as_ref());
        cuts.map(|cut| Piece::new("clause", cut.start..end + 1, weight::OCCASION * 4.0)).collect()
    }

    fn weight(&self, item: &Item, sentence: &Sentence) -> f64 {
        let (text, label) =
            (self.description.slice(&item.phrase), self.description.slice(&sentence.range));
        let is_topic = !sentence.triggers
            && (text.contains(" - ") || text.ends_with(')'))
            && sentence.list.is_labelled;
        let is_keyword = label.get(..8).is_some_and(|it| it.eq_ignore_ascii_case("keywords"));
        let own = if sentence.limits && !sentence.triggers {
            weight_in(sentence)
        } else if is_topic {
            weight::PURPOSE * 8.0
        } else if item.is_quoted {
            weight::OCCASION
        } else if is_keyword {
            weight::KEYWORD
        } else if is_pitch(self.description, sentence) {
            weight::PITCH * 2.0
        } else if sentence.is_purpose {
            weight::PURPOSE * 1.5
        } else {
            // A list of facts with one missing says something else.
            weight_in(sentence).max(weight::OCCASION)
        };
        // Its repeats go for nothing, which must not make it look needless too.
        if self.repeats.repeated_later.contains(&item.phrase.start) { own * 1.5 } else { own }
    }

    /// Whether the item is one among equals, so that the sentence stands without it.
    fn can_go(&self, list: &List, index: usize) -> bool {
        let (description, item) = (self.description, &list.items[index]);
        let text = description.slice(&item.phrase);
        let next = list.items.get(index + 1);
        // It must take along as many commas as it leaves a need for.
        let comma_is_quoted = |item: &Item| ends_with_quoted_comma(description.slice(&item.phrase));
        let changes_style = comma_is_quoted(item) != comma_is_quoted(&list.items[index - 1]);
        let is_exception = !item.is_quoted && words::restricts(text);
        if item.is_joined || text.is_empty() || changes_style || is_exception {
            return false;
        }
        if item.is_quoted {
            return list.items[index - 1].is_quoted || next.is_some_and(|next| next.is_quoted);
        }
        let first = text.split_whitespace().next().unwrap_or_default().to_lowercase();
        let outside = |mark: &str| {
            text.match_indices(mark).any(|(at, _)| {
                description.is_nested(item.phrase.start + at)
                    == description.is_nested(item.phrase.start)
            })
        };
        let is_link =
            |link: &String| *link == first || (!link.is_ascii() && text.starts_with(link));
        let is_clause = (!list.is_parallel && description.settings.links.iter().any(is_link))
            || [": ", "：", " — ", "\n\n"].iter().any(|mark| outside(mark));
        // `dig - turn the soil` is a topic. With more words before it, the dash is a bullet.
        let has_bullet =
            outside(" - ") && text.split_once(" - ").is_some_and(|(name, _)| name.contains(' '));
        let ends_with_semicolon =
            next.and_then(|next| next.cut.as_ref()).is_some_and(|cut| self.is_break(list, cut));
        let follows_break = item.cut.as_ref().is_some_and(|cut| self.is_break(list, cut));
        if is_clause || has_bullet || follows_break {
            return false;
        }
        if (list.is_parallel || self.is_among_equals(list, index))
            && next.is_some()
            && !ends_with_semicolon
        {
            return true;
        }
        // In `a, b, or c` the last two may be one thing.
        let is_middle_of_three = next.is_some_and(|next| next.is_joined)
            && description.slice(&list.items[index - 1].phrase).contains(": ");
        if is_middle_of_three || list.items.len() < FEWEST_ITEMS {
            return false;
        }
        // The last of a run often carries the rest of the sentence, as in `a, b and c are read`.
        let is_last = next.is_none() || ends_with_semicolon;
        if list.is_labelled {
            return !(is_last
                && (outside(" and ")
                    || outside(" or ")
                    || words::count(text) > 6
                    || words::ends_in_verb(text)));
        }
        !is_last && self.is_in_run(list, index)
    }

    /// As in `asks to dig a bed, sow the peas, or pull the weeds`: one conjunction, and no short
    /// item here that could share its words with the next.
    fn is_among_equals(&self, list: &List, index: usize) -> bool {
        let length = |at: usize| {
            list.items.get(at).map_or(0, |it| words::count(self.description.slice(&it.phrase)))
        };
        list.joins_only_its_last && length(index) > 1 && length(index + 1) > 1
    }

    /// A separator that is stronger than the list's usual one ends a run of items.
    fn is_break(&self, list: &List, cut: &Range<usize>) -> bool {
        let mark = |cut: &Range<usize>| self.description.text[cut.start..].chars().next();
        let near = list.items.iter().skip(1).take(12).filter_map(|item| mark(item.cut.as_ref()?));
        let rank = |mark: char| ["、", ",，", ";；"].iter().position(|marks| marks.contains(mark));
        mark(cut).and_then(rank) > near.filter_map(rank).min()
    }

    /// Without a label, only items that are short or of one form make a list, and not clauses.
    fn is_in_run(&self, list: &List, index: usize) -> bool {
        let text = |index: usize| Some(self.description.slice(&list.items.get(index)?.phrase));
        let is_gerund =
            |text: &str| text.split_whitespace().next().is_some_and(|it| it.ends_with("ing"));
        let is_plain = |at: usize| {
            text(at).is_some_and(|it| words::count(without_aside(it)) <= 5 || is_gerund(it))
        };
        let ends_run = |at: usize| list.items.get(at).is_some_and(|item| item.is_joined);
        let has_equal_before = index > 1 && is_plain(index - 1) && !ends_run(index - 1);
        let has_equal_after =
            is_plain(index + 1) && !ends_run(index + 1) && index + 2 < list.items.len();
        is_plain(index) && !ends_run(index - 1) && (has_equal_before || has_equal_after)
    }

    /// The number that says how long this list is, which must go with its first item that does.
    fn count_of(&self, list: &List, sentence: &Sentence) -> Option<Range<usize>> {
        let (first, second) = (list.items.first()?, list.items.get(1)?.cut.as_ref()?);
        let head = &self.description.text[sentence.range.start..second.start];
        let label_end =
            ["：", ": ", " including "].iter().filter_map(|mark| head.rfind(mark)).max();
        let label_end = label_end.map_or(first.phrase.start, |at| sentence.range.start + at);
        let announces = |count: &&Count| {
            let between =
                self.description.text.get(count.range.end..label_end.max(count.range.end));
            count.range.start >= sentence.range.start
                && count.range.end <= label_end
                && count.value >= FEWEST_ITEMS
                && count.value <= list.items.len() + 2
                && between.is_some_and(|between| words::count(between) <= 4)
        };
        let equals =
            |count: &&Count| count.value == list.items.len() && count.range.end <= second.start;
        let count = self.counts.iter().find(announces).or_else(|| self.counts.iter().rfind(equals));
        count.map(|count| count.range.clone())
    }
}

fn starts_with_verb(text: &str) -> bool {
    Opening::of(text) == Some(Opening::Verb)
}

fn without_aside(text: &str) -> &str {
    text.split(['(', '（']).next().unwrap_or(text)
}

/// A number before a plural, as in `14 platforms`, with the blank or the counting word after it.
struct Count {
    range: Range<usize>,
    value: usize,
}

fn counts(description: &Description) -> Vec<Count> {
    /// More than this many are figures, and not the lengths of lists.
    const MOST: usize = 64;
    let text = description.text;
    let mut counts = Vec::new();
    for (start, _) in text.char_indices() {
        let (before, rest) = text.split_at(start);
        // A sentence cannot lose its first word, and the number in `Nuxt 4 apps` is a version.
        let previous = before.trim_end_matches(' ');
        let is_free = (before.ends_with(' ') || before.ends_with(words::is_wide))
            && previous.ends_with(|c: char| c.is_lowercase() || words::is_wide(c));
        if is_free
            && counts.len() < MOST
            && let Some((value, length)) = count_at(rest)
        {
            counts.push(Count { range: start..start + length, value });
        }
    }
    counts
}

fn count_at(text: &str) -> Option<(usize, usize)> {
    let digits = text.bytes().take(4).take_while(u8::is_ascii_digit).count();
    let spelled = NUMBERS.iter().zip(4..).find(|(word, _)| text.starts_with(**word));
    let (value, length) = match spelled {
        Some((word, value)) => (value, word.len()),
        None => (text[..digits].parse().ok()?, digits),
    };
    let after_number = text[length..].strip_prefix('+').unwrap_or(&text[length..]);
    let gap = after_number.strip_prefix(' ');
    let counters =
        ["个", "個の", "個", "种", "種類の", "種", "大", "款", "つの", "개의 ", "개 ", "가지 "];
    let counted = counters.iter().find_map(|it| gap.unwrap_or(after_number).strip_prefix(it));
    let is_plural = |rest: &&str| {
        let mut words =
            rest.split_whitespace().take(3).map(|it| it.trim_end_matches([':', ',', '.']));
        words.any(|word| word.ends_with('s'))
    };
    Some((value, text.len() - counted.or(gap.filter(is_plural))?.len()))
}
