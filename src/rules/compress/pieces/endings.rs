//! The places at which a sentence can end sooner. That is often better than losing all of it.

use std::ops::Range;

use super::prose::{is_boast, is_pitch};
use super::{Piece, weight, weight_in};
use crate::rules::compress::description::{Description, Sentence};
use crate::rules::compress::list::{Item, Opening};
use crate::rules::compress::words;

const DASHES: [&str; 5] = [" — ", " – ", " - ", " -- ", "——"];
/// Where a sentence goes on with a clause that it can end without.
const JOINTS: [&str; 10] = [
    "; ",
    "；",
    ": ",
    ", which ",
    ", including ",
    ", such as ",
    ", so ",
    ", especially ",
    ", even ",
    ", then ",
];
/// The same for a phrase that only adds an aim or examples.
const PHRASES: [&str; 7] = [
    " including ",
    " covering ",
    " such as ",
    " like ",
    " to ensure ",
    " in order to ",
    " so that ",
];
/// After a sentence's opening `When ...,` the rest is the point.
const OPENERS: [&str; 20] = [
    "After", "Although", "As", "Because", "Before", "By", "For", "From", "Given", "If", "In", "On",
    "Once", "Since", "Unless", "Unlike", "When", "Whenever", "While", "With",
];
/// Each ending holds those after it, so more of one sort would take quadratic time.
const MOST: usize = 12;
/// The words that a sentence needs to stand without a phrase.
const ENOUGH: usize = 8;
/// The same without the rest of its occasions, as in `Use when asked to dig beds`.
const SHORTEST_OCCASION: usize = 6;

pub fn pieces(description: &Description, sentence: &Sentence) -> Vec<Piece> {
    let text = description.slice(&sentence.range);
    if text.split(' ').next().is_some_and(|first| OPENERS.contains(&first)) {
        return Vec::new();
    }
    let endings = Endings { description, sentence };
    let mut pieces = endings.dashes();
    pieces.extend(endings.joints().into_iter().filter_map(|at| endings.clause(at)));
    pieces.extend(endings.phrases());
    pieces.extend(endings.later_occasions());
    pieces.extend(endings.later_exceptions());
    pieces
}

struct Endings<'a> {
    description: &'a Description<'a>,
    sentence: &'a Sentence,
}

impl<'a> Endings<'a> {
    fn head(&self, end: usize) -> &'a str {
        &self.description.text[self.sentence.range.start..end]
    }

    /// The first few places of these marks, outside quotes and brackets.
    fn places(&self, marks: &[&str]) -> Vec<Range<usize>> {
        let (start, text) =
            (self.sentence.range.start, self.description.slice(&self.sentence.range));
        let found = marks.iter().flat_map(|mark| text.match_indices(mark));
        let mut places: Vec<_> = found.map(|(at, it)| start + at..start + at + it.len()).collect();
        places.retain(|place| !self.description.is_nested(place.start));
        places.sort_by_key(|place| place.start);
        places.truncate(MOST);
        places
    }

    fn rest_from(&self, at: usize, weight: f64) -> Option<Piece> {
        // A statement never stays without its exception. A list of exceptions may end sooner.
        let rest = self.description.slice(&(at..self.sentence.range.end));
        if words::restricts(rest) && !words::restricts(self.head(at)) {
            return None;
        }
        Some(Piece::several("clause", self.description.rest_of(self.sentence, at)?, weight))
    }

    /// More than two dashes part topics from their blurbs. Two may enclose an aside, which is known
    /// to be one only if an addition follows it.
    fn dashes(&self) -> Vec<Piece> {
        match self.places(&DASHES).as_slice() {
            // A range, as in `zones 3 - 9`.
            [only]
                if self.head(only.start).ends_with(|c: char| c.is_ascii_digit())
                    && self.description.text[only.end..]
                        .starts_with(|c: char| c.is_ascii_digit()) =>
            {
                Vec::new()
            }
            [only] => self.clause(only.start).into_iter().collect(),
            [first, second] if self.description.slice(first) == " — " => {
                let after = &self.description.text[second.end..];
                let aside =
                    |end| Piece::new("clause", first.start..end, weight_in(self.sentence) * 1.5);
                if after.starts_with("and ") && self.description.slice(second) == " — " {
                    vec![aside(second.end - 1)]
                } else if Opening::of(after) == Some(Opening::Gerund) {
                    self.clause(first.start).into_iter().collect()
                } else {
                    Vec::new()
                }
            }
            _ => Vec::new(),
        }
    }

    fn joints(&self) -> Vec<usize> {
        let mut places = self.places(&JOINTS);
        places.retain(|place| match self.description.slice(place) {
            ": " => self.is_whole_without_list(place.start),
            // The separators of a list are not joints.
            "; " | "；" => !self.sentence.list.is_labelled,
            _ => !self.verb_is_yet_to_come(place.start),
        });
        places.into_iter().map(|place| place.start).collect()
    }

    /// As `Plans the beds of a kitchen garden: ...` is, and `Knows these three crops: ...` is not.
    fn is_whole_without_list(&self, colon: usize) -> bool {
        const POINTERS: [&str; 5] = ["following", "these", "include", "includes", "like"];
        let head = self.head(colon);
        let points = head.split_whitespace().rev().take(4).any(|word| POINTERS.contains(&word));
        self.can_end(colon) && !points && !words::ends_in_a_count(head)
    }

    /// As in `All crops, including peas, are listed`.
    fn verb_is_yet_to_come(&self, at: usize) -> bool {
        let has_verb =
            |text: &str| [" is ", " are ", " will ", " must "].iter().any(|it| text.contains(it));
        let rest = self.description.slice(&(at..self.sentence.range.end));
        !has_verb(self.head(at)) && has_verb(rest.strip_prefix(", which ").unwrap_or(rest))
    }

    /// Whether the words before `at` are enough, and wait for no more.
    fn can_end(&self, at: usize) -> bool {
        let last = self.head(at).rsplit([' ', '\n']).next().unwrap_or_default();
        words::count(self.head(at)) >= ENOUGH
            && !words::is_empty(last)
            && !last.ends_with([',', ';', ':', '—', '-'])
    }

    fn clause(&self, at: usize) -> Option<Piece> {
        let (description, sentence) = (self.description, self.sentence);
        let rest = at..sentence.range.end;
        let is_in_list = sentence.list.is_labelled && self.head(at).contains(": ");
        // The phrases are what such a sentence is for.
        let holds_phrases = sentence.triggers && description.quotes_in(&rest).len() > 1;
        // After `Topics`, the rest is the point.
        let is_label = words::count(self.head(at)) < 4 || self.head(at).ends_with(':');
        if is_in_list || holds_phrases || is_label {
            return None;
        }
        let text = description.slice(&rest);
        if description.has_cue(&text.to_ascii_lowercase()) {
            self.rest_from(at, weight::PURPOSE * 1.5)
        } else if sentence.previous_end > 0 && is_boast(description, &rest) {
            Some(Piece { strategy: "boast", ..self.rest_from(at, weight::NEEDLESS)? })
        } else if sentence.is_purpose && words::count(self.head(at)) >= 2 * ENOUGH {
            // So many words have said what the skill does, and the rest is detail.
            self.rest_from(at, weight::KEYWORD)
        } else {
            self.rest_from(at, weight_in(sentence))
        }
    }

    fn phrases(&self) -> Vec<Piece> {
        let sentence = self.sentence;
        if sentence.limits || is_pitch(self.description, sentence) {
            return Vec::new();
        }
        // Only in the last item does the phrase run to the end of the sentence.
        let is_list = sentence.list.is_parallel || sentence.list.is_labelled;
        let last = sentence.list.items.last().filter(|_| is_list).map_or(0, |it| it.phrase.start);
        let places = self.places(&PHRASES).into_iter().map(|place| place.start);
        let places = places.filter(|&at| at > last && self.can_end(at) && !self.is_in_an_item(at));
        let places = places.filter(|&at| !self.needs_examples(at)).chain(self.last_addition());
        let places = places.filter(|&at| !self.verb_is_yet_to_come(at));
        // An occasion without its examples, or its aim, is a wider one.
        let weight = weight_in(sentence) * if sentence.triggers { 4.0 } else { 1.0 };
        places.filter_map(|at| self.rest_from(at, weight.max(weight::ASIDE))).collect()
    }

    /// `crops like peas` can do without them, but not `looks like peas` or `phrases such as "sow"`.
    fn needs_examples(&self, at: usize) -> bool {
        let is_verb =
            ["looks", "sounds", "feels", "seems"].iter().any(|it| self.head(at).ends_with(it));
        let is_like = self.description.text[at..].starts_with(" like ");
        (is_like && (is_verb || !self.head(at).ends_with('s')))
            || (self.sentence.triggers
                && !self.description.quotes_in(&(at..self.sentence.range.end)).is_empty())
    }

    /// The comma in `Plans beds, saving water`, `..., suited to clay` or `..., the first step`.
    fn last_addition(&self) -> Option<usize> {
        let [.., before, last] = self.sentence.list.items.as_slice() else { return None };
        let text = self.description.slice(&last.phrase);
        let is_past = text.split_once(' ').is_some_and(|(word, rest)| {
            word.ends_with("ed") && rest.split(' ').next().is_some_and(words::is_empty)
        });
        let is_apposition =
            before.cut.is_none() && ["the ", "a ", "an "].iter().any(|it| text.starts_with(it));
        let is_addition = is_past || is_apposition || Opening::of(text) == Some(Opening::Gerund);
        let is_in_list = last.is_joined || (before.cut.is_some() && !before.is_joined);
        let at = last.cut.as_ref()?.start;
        if is_addition && !is_in_list && !self.sentence.triggers && self.can_end(at) {
            Some(at)
        } else {
            None
        }
    }

    /// Whether a list began before `at` and goes on after it.
    fn is_in_an_item(&self, at: usize) -> bool {
        let items = &self.sentence.list.items;
        let begun = items.partition_point(|item| item.phrase.start <= at);
        begun > 1 && begun < items.len() && !items[begun - 1].is_joined
    }

    fn later_occasions(&self) -> Vec<Piece> {
        let (description, items) = (self.description, &self.sentence.list.items);
        // In `when "a", "b" is said` the last item carries the verb.
        let carries_the_verb = |last: &Item| {
            let text = description.slice(&last.phrase);
            if description.is_quoted(last.phrase.start) {
                !last.is_quoted
                    && (text.contains("\" is ")
                        || text.contains("\" are ")
                        || text.contains(words::is_wide))
            } else {
                words::ends_in_verb(text)
            }
        };
        if !self.sentence.is_occasion || items.last().is_some_and(carries_the_verb) {
            return Vec::new();
        }
        // A short item may share its noun with the next, as in `red, green or blue beans`.
        let is_whole =
            |item: &Item| item.is_quoted || words::count(description.slice(&item.phrase)) > 2;
        let mut pieces = Vec::new();
        for (index, pair) in
            items.windows(2).enumerate().filter(|(_, it)| is_whole(&it[0])).take(MOST)
        {
            let at = pair[1].cut.as_ref().map_or(0, |cut| cut.start);
            // `a, b.` lacks its `or`, which is missed less between quoted phrases. A short item
            // shows that the list began inside the item before it.
            let is_clean =
                (index == 0 || pair[0].is_joined || pair[0].is_quoted) && is_whole(&pair[1]);
            // In `asks to dig, sow, or rake a bed` the object comes last.
            let next = description.slice(&pair[1].phrase);
            let shares_object =
                next.bytes().all(|byte| byte.is_ascii_lowercase()) && !pair[1].is_joined;
            if !shares_object
                && !description.is_nested(at)
                && words::count(self.head(at)) >= SHORTEST_OCCASION
            {
                pieces.extend(
                    self.rest_from(at, weight::OCCASION * if is_clean { 6.0 } else { 10.0 }),
                );
            }
        }
        pieces
    }

    /// All but the first of the things not to use it for.
    fn later_exceptions(&self) -> Option<Piece> {
        let [_, second, .., last] = self.sentence.list.items.as_slice() else { return None };
        let at = second.cut.as_ref()?.start;
        if !last.is_joined || !self.description.holds_a_limit(&(self.sentence.range.start..at)) {
            return None;
        }
        self.rest_from(at, weight::PURPOSE * 5.0)
    }
}
