//! Finds cuts that remove only the end of a sentence. That is often better than removing all of it.

use super::items::{ends_with_shared_words, is_restriction, must_stay_whole};
use super::{Description, Kind, Piece, Role, Sentence, VOCABULARY, words};
use crate::rules::compress::list::{SEPARATORS, ends_with_quoted_comma};
use crate::rules::compress::{sentence::QUOTED_STOPS, vocabulary::Phrases};

const DASHES: [&str; 5] = [" — ", " – ", " - ", " -- ", "——"];
/// The most cuts of one kind per sentence. They overlap, so many would take quadratic time.
const MOST: usize = 12;
/// The fewest words that must remain in a sentence after its end is cut.
const FEWEST_WORDS: usize = 5;

pub fn pieces(description: &Description, sentence: &Sentence) -> Vec<Piece> {
    let endings = Endings { description, sentence };
    let mut pieces = endings.numbered_items();
    if VOCABULARY.openers.start(endings.head(sentence.range.end)) {
        return pieces;
    }
    let phrases = [
        (&VOCABULARY.clauses, Kind::Clause),
        (&VOCABULARY.examples, Kind::Examples),
        (&VOCABULARY.means, Kind::Means),
        (&VOCABULARY.complements, Kind::Complement),
    ];
    let mut places: Vec<_> = endings.addition().map(|at| (at, Kind::Clause)).into_iter().collect();
    for (phrases, kind) in phrases {
        places.extend(endings.places(phrases).take(MOST).map(|at| (at, kind)));
    }
    places.retain(|&(at, _)| !endings.is_inside_a_list(at));
    places.extend(endings.punctuation().take(MOST).map(|at| (at, Kind::Clause)));
    for (at, kind) in places {
        let fewest_words = if kind == Kind::Complement { 2 * FEWEST_WORDS } else { FEWEST_WORDS };
        if endings.can_end(at, fewest_words) && !endings.loses_a_negation(at) {
            pieces.extend(endings.rest_from(at, kind));
        }
    }
    pieces.extend(endings.later_items());
    pieces
}

struct Endings<'a> {
    description: &'a Description<'a>,
    sentence: &'a Sentence,
}

impl Endings<'_> {
    /// The sentence up to `end`, in lower case.
    fn head(&self, end: usize) -> &str {
        self.description.lowered(&(self.sentence.range.start..end))
    }

    /// The sentence from `start` on, in lower case.
    fn rest(&self, start: usize) -> &str {
        self.description.lowered(&(start..self.sentence.range.end))
    }

    fn places<'a>(&'a self, phrases: &'a Phrases) -> impl Iterator<Item = usize> {
        let start = self.sentence.range.start;
        let places = phrases.find_all(self.rest(start)).map(move |found| start + found.start);
        places.filter(|&at| self.description.depth(at) == 0)
    }

    /// Cuts the sentence from `start` on, and leaves its full stop.
    fn rest_from(&self, start: usize, kind: Kind) -> Option<Piece> {
        let (text, end) = (self.head(self.sentence.range.end), self.sentence.range.end);
        let quoted = QUOTED_STOPS.iter().find_map(|stop| text.strip_suffix(stop));
        let words = quoted.unwrap_or_else(|| text.trim_end_matches(['.', '。', '!']));
        let stop = self.sentence.range.start + words.len();
        let rest = self.rest(start);
        let (kind, role) = match (kind, self.sentence.role) {
            _ if words::count(rest) <= 6 && VOCABULARY.boasts.occur_in(rest) => {
                (Kind::Boast, Role::Needless)
            }
            // Cutting a clause from "Use when ..." widens the skill's use, so it costs more.
            (Kind::Clause, Role::When) => (Kind::Examples, Role::When),
            same => same,
        };
        let mut piece = Piece::new(kind, role, start..stop);
        piece.ranges.extend(quoted.map(|_| stop + 1..end));
        (start < stop && !ends_with_quoted_comma(self.head(start))).then_some(piece)
    }

    /// Whether the words before `at` still form a complete sentence if the rest is cut.
    fn can_end(&self, at: usize, fewest_words: usize) -> bool {
        let (head, last) = (self.head(at), words::last(self.head(at)));
        let has_verb = |text| VOCABULARY.auxiliaries.occur_in(text);
        let has_cue = self.sentence.cue.is_some_and(|cue| cue < at);
        // Do not cut the sentence's only verb. A verb in a later clause is not the main verb.
        let rest = self.rest(at);
        let next_clause = VOCABULARY.clause_openers.find_all(rest).map(|it| it.start).min();
        // `other beds with clay soil` must not become `other beds`, which would mean all of them.
        let mut last_words = head.rsplit(' ').take(3);
        words::count(head) >= fewest_words
            && !VOCABULARY.stop_words.has(last)
            && !VOCABULARY.placeholders.has(last)
            && !last.ends_with([',', ';', ':', '—', '-'])
            && (has_cue || has_verb(head) || !has_verb(&rest[..next_clause.unwrap_or(rest.len())]))
            && !(rest.starts_with(" with ") && VOCABULARY.needs_with.occur_in(head))
            && !(rest.starts_with(' ') && last_words.any(|it| VOCABULARY.open_ended.has(it)))
            && has_complete_condition(head)
    }

    /// Whether cutting at `at` removes a word like `not`. A "Not for ..." sentence may lose one.
    fn loses_a_negation(&self, at: usize) -> bool {
        let Sentence { limit, range, .. } = self.sentence;
        limit.is_none() && self.description.find(&VOCABULARY.negations, &(at..range.end)).is_some()
    }

    /// Whether `at` is after a list's first item, but before the `and` or `or` that closes it.
    fn is_inside_a_list(&self, at: usize) -> bool {
        let items = &self.sentence.list.items;
        let begun = items.partition_point(|item| item.start < at);
        let item = &items[begun.max(1) - 1];
        let is_closed = begun == items.len()
            && self.places(&VOCABULARY.conjunctions).any(|it| (item.start..at).contains(&it));
        begun > 1 && !item.has_conjunction && !is_closed
    }

    /// The punctuation at which the sentence could end: the first colon, semicolons, a lone dash.
    fn punctuation(&self) -> impl Iterator<Item = usize> {
        let start = self.sentence.range.start;
        let find = move |marks: &[&str]| -> Vec<usize> {
            let found = marks.iter().flat_map(|mark| self.rest(start).match_indices(mark));
            found.map(|(at, _)| start + at).filter(|&at| self.description.depth(at) == 0).collect()
        };
        let (mut dashes, mut colons) = (find(&DASHES), find(&[": "]));
        let (dash_count, label_end) = (dashes.len(), colons.first().copied().unwrap_or(usize::MAX));
        // A dash after a digit, as in `3 - 9`, is a range of numbers and does not start a clause.
        dashes.retain(|&at| {
            dash_count == 1 && !self.head(at).ends_with(|c: char| c.is_ascii_digit())
        });
        // Do not cut at a colon after words like `Use when`: what follows it is the main content.
        colons.retain(|&at| at == label_end && self.sentence.cue.is_none_or(|cue| cue > at));
        // A list such as `a; b; or c` would lose its `or` if it ended at a later semicolon.
        let usable = if find(&["; or ", "; and "]).is_empty() { MOST } else { 1 };
        let others = dashes.into_iter().chain(find(&["; ", "；"]).into_iter().take(usable));
        others.filter(move |&at| at < label_end || !self.sentence.list.is_labelled).chain(colons)
    }

    /// The comma before a final remark, as in `Plans beds, saving water` or `Digs, the first step`.
    fn addition(&self) -> Option<usize> {
        let [.., before, last] = self.sentence.list.items.as_slice() else { return None };
        let word = words::first(self.description.slice(&last.phrase));
        let is_addition = words::is_gerund(word) || VOCABULARY.articles.has(word);
        let follows_list = before.has_conjunction || self.sentence.list.items.len() == 2;
        let is_prose = self.sentence.cue.is_none() && !last.has_conjunction;
        (is_addition && follows_list && is_prose).then_some(last.start)
    }

    /// Cuts that remove the later items of a list that says when, or when not, to use the skill.
    fn later_items(&self) -> Vec<Piece> {
        let (description, list) = (self.description, &self.sentence.list);
        // Not every comma separates items: `after rain, when the soil is soft` is not a list.
        let is_list = list.is_labelled || list.items.iter().any(|item| item.has_conjunction);
        if !matches!(self.sentence.role, Role::When | Role::Limit)
            || !is_list
            || ends_with_shared_words(description, list)
            || must_stay_whole(description, list)
            || list.items[1..].iter().any(|item| is_restriction(description, item))
        {
            return Vec::new();
        }
        let mut pieces = Vec::new();
        for (index, pair) in list.items.windows(2).enumerate().take(MOST) {
            let (at, next) = (pair[1].start, description.slice(&pair[1].phrase));
            // Do not cut after `dig` in `asks to dig, sow, or rake a bed`: it needs `a bed` too.
            let shares_words = words::count(next) < 2 && !list.is_labelled && !pair[1].is_quoted;
            let closes_list = (index == 0 || pair[0].has_conjunction)
                && !shares_words
                && !pair[1].may_continue_previous(description);
            let is_whole = closes_list && self.can_end(at, FEWEST_WORDS - 1);
            if is_whole || (list.is_labelled && pair[0].is_quoted && !pair[1].is_quoted) {
                pieces.extend(self.rest_from(at, Kind::RestOfList));
            }
        }
        pieces
    }

    /// Cuts that end a numbered list early. If only the first item stays, its number is cut too.
    fn numbered_items(&self) -> Vec<Piece> {
        let lists = &self.description.numbered_lists;
        let next = lists.partition_point(|marks| marks[0].start < self.sentence.range.start);
        let marks = lists.get(next).filter(|marks| marks[0].end < self.sentence.range.end);
        let Some(marks) = marks else { return Vec::new() };
        let mut pieces = Vec::new();
        for (index, mark) in marks.iter().enumerate().skip(1).take(MOST) {
            let head = self.head(mark.start).trim_end();
            let conjunction = Some(words::last(head)).filter(|it| VOCABULARY.conjunctions.has(it));
            let head = head[..head.len() - conjunction.map_or(0, str::len)].trim_end();
            let head = head.trim_end_matches(SEPARATORS).trim_end_matches(['.', '。']);
            let piece = self.rest_from(self.sentence.range.start + head.len(), Kind::ListItem);
            let Some(mut piece) = piece.filter(|it| it.ranges[0].start > marks[0].end) else {
                continue;
            };
            if index == 1 {
                piece.kind = Kind::RestOfList;
                piece.ranges.insert(0, marks[0].clone());
            }
            pieces.push(piece);
        }
        pieces
    }
}

/// Whether a condition has its verb: true for `Use when digging`, false for `Use when the soil`.
fn has_complete_condition(head: &str) -> bool {
    let Some(end) = VOCABULARY.conditions.find_all(head).map(|it| it.end).max() else {
        return true;
    };
    let first = words::first(head[end..].trim_start_matches(':')).trim_end_matches(',');
    words::is_gerund(first) || VOCABULARY.condition_verbs.occur_in(&head[end..])
}
