//! Finds the items of a list in running text.

use std::ops::Range;

use super::description::{Description, starting_in};
use super::vocabulary::VOCABULARY;
use super::words;

pub const SEPARATORS: [char; 5] = [',', ';', '、', '，', '；'];

/// The parts between the commas of a text or, if it has several, between its semicolons.
pub struct List {
    /// There is at least one.
    pub items: Vec<Item>,
    /// Whether a colon or a dash introduces the items, which shows that they are not clauses.
    pub is_labelled: bool,
    /// Whether the items start alike, as in `digging beds, sowing peas`.
    pub is_parallel: bool,
}

pub struct Item {
    /// Where the separator before it starts. For the first item, that is the start of the list.
    pub start: usize,
    /// Its words, without a label, a conjunction or the final full stop.
    pub phrase: Range<usize>,
    pub is_quoted: bool,
    /// Whether it starts with a conjunction, such as `or`.
    pub has_conjunction: bool,
}

/// How the items of a parallel list start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    Condition,
    Gerund,
    /// An English verb in the third person.
    Verb,
}

impl Opening {
    /// A single word has no opening, because it shares its object with the next item.
    pub fn of(lower: &str) -> Option<Self> {
        let (word, rest) = lower.split_once(' ')?;
        if VOCABULARY.conditions.has(word) {
            Some(Self::Condition)
        } else if rest.starts_with(['(', '-', '—']) {
            None
        } else if words::is_gerund(word) {
            Some(Self::Gerund)
        } else {
            let is_verb = word.ends_with('s') && !word[..word.len() - 1].ends_with(['s', 'u', 'i']);
            // In `rows and paths`, the first word is a noun.
            (is_verb && !VOCABULARY.conjunctions.start(rest)).then_some(Self::Verb)
        }
    }
}

impl List {
    /// The list in `range`. A list inside an item of a parallel list stays part of that item.
    pub fn of_sentence(description: &Description, range: Range<usize>) -> Self {
        let mut list = Self::flat(description, range, 0);
        if let Some(opening) = list.shared_opening(description) {
            list.join_inner_lists(description, opening);
            list.is_parallel = true;
            list.is_labelled &= list.items.len() > 2;
        }
        list
    }

    /// The list in `range` whose separators are at this depth.
    pub fn flat(description: &Description, range: Range<usize>, depth: i32) -> Self {
        let (mut items, mut start) = (Vec::new(), range.start);
        for end in separators(description, &range, depth).into_iter().chain([range.end]) {
            items.push(Item::new(description, start..end, items.is_empty()));
            start = end;
        }
        let head = description.lowered(&(range.start..items[0].phrase.end));
        let dash = head.find(" — ").or_else(|| head.find(" - "));
        let has_label = head.contains(": ")
            || head.contains('：')
            || dash.is_some_and(|dash| words::count(&head[..dash]) <= 3);
        Self { is_labelled: items.len() > 2 && has_label, is_parallel: false, items }
    }

    /// The opening that two later items have, and some word of the first item too.
    fn shared_opening(&self, description: &Description) -> Option<Opening> {
        let (first, later) = self.items.split_first()?;
        if later.len() < 2 || self.items.iter().any(|item| item.is_quoted) {
            return None;
        }
        let head = description.lowered(&(first.start..first.phrase.end));
        let word_starts = || head.match_indices(' ').map(|(at, _)| at + 1).chain([0]);
        let openings: Vec<_> = later.iter().filter_map(|it| it.opening(description)).collect();
        [Opening::Condition, Opening::Gerund, Opening::Verb].into_iter().find(|&opening| {
            openings.iter().filter(|&&it| it == opening).count() >= 2
                && word_starts().any(|at| Opening::of(&head[at..]) == Some(opening))
        })
    }

    /// In `digging clay, loam, and sand, sowing peas`, the first three parts are one item.
    fn join_inner_lists(&mut self, description: &Description, opening: Opening) {
        let opens = |item: &Item| item.opening(description) == Some(opening);
        let last_plain = self.items.iter().rposition(|item| opens(item) && !item.has_conjunction);
        let last = self.items.len() - 1;
        let (mut is_in_inner_list, mut has_ended) = (false, false);
        for (index, part) in std::mem::take(&mut self.items).into_iter().enumerate() {
            let starts_item = match part.has_conjunction {
                // A conjunction that has more items after it ends an inner list.
                true if Some(index) < last_plain => false,
                // The last item need not start like the others, as in `or any other chore`.
                true => opens(&part) || (index == last && !is_in_inner_list && !has_ended),
                false => opens(&part) && !has_ended,
            };
            has_ended |= starts_item && part.has_conjunction;
            is_in_inner_list = !starts_item && index > 0;
            match self.items.last_mut() {
                Some(item) if !starts_item => item.phrase.end = part.phrase.end,
                _ => self.items.push(part),
            }
        }
    }
}

fn separators(description: &Description, range: &Range<usize>, depth: i32) -> Vec<usize> {
    let text = description.text;
    let mut found = Vec::new();
    for (at, mark) in description.slice(range).char_indices() {
        let (at, after) = (range.start + at, &text[range.start + at + mark.len_utf8()..]);
        let is_separator = match mark {
            // The comma in `1,000` separates nothing.
            ',' | ';' => !after.starts_with(|c: char| c.is_ascii_alphanumeric()),
            ' ' => ends_with_quoted_comma(&text[..at]),
            _ => SEPARATORS.contains(&mark),
        };
        if is_separator && description.depth(at) == depth {
            found.push(at);
        }
    }
    let is_semicolon = |at: &usize| text[*at..].starts_with([';', '；']);
    if found.iter().filter(|at| is_semicolon(at)).count() >= 3 {
        found.retain(is_semicolon);
    }
    found
}

/// American usage puts a list's commas inside the quotation marks.
pub fn ends_with_quoted_comma(text: &str) -> bool {
    text.strip_suffix(['"', '”', '\'', '’']).is_some_and(|text| text.ends_with(','))
}

impl Item {
    fn new(description: &Description, range: Range<usize>, is_first: bool) -> Self {
        let words = description.lowered(&range).trim_start_matches(SEPARATORS).trim_start();
        let start = range.end - words.len();
        let words = words.trim_end().trim_end_matches(['.', '。', '!', '?', '！', '？']);
        // The formatter's own ending, as in `"dig", "sow" triggers`, is not part of the last phrase.
        let words = words.strip_suffix(" triggers").filter(|it| it.ends_with('"')).unwrap_or(words);
        let end = start + words.len();
        let quote =
            starting_in(&description.quotes, &(start..end)).last().filter(|it| it.end == end);
        let conjunction = VOCABULARY.conjunctions.prefix(words).filter(|_| !is_first);
        let skipped = match quote {
            Some(quote) if is_first => quote.start - start,
            None if is_first => words.find(": ").map_or(0, |colon| colon + 2),
            _ => conjunction.unwrap_or(0),
        };
        let phrase = description.trimmed(start + skipped..end);
        let is_quoted = quote == Some(&phrase);
        Self { start: range.start, phrase, is_quoted, has_conjunction: conjunction.is_some() }
    }

    pub fn opening(&self, description: &Description) -> Option<Opening> {
        // A word with a capital is a name, such as `Redis`.
        let is_name = description.slice(&self.phrase).starts_with(char::is_uppercase);
        Opening::of(description.lowered(&self.phrase)).filter(|_| !is_name)
    }

    /// The blurb, if the item is a topic: `dig - turn the soil` or `dig (turn the soil)`.
    pub fn blurb(&self, description: &Description) -> Option<Range<usize>> {
        let (name, rest) = description.slice(&self.phrase).split_once(' ')?;
        let dashed = rest.strip_prefix("- ").or_else(|| rest.strip_prefix("— "));
        let blurb = dashed.or_else(|| rest.strip_prefix('(').filter(|it| it.ends_with(')')))?;
        let end = self.phrase.end - usize::from(dashed.is_none());
        name.starts_with(char::is_lowercase).then_some(self.phrase.end - blurb.len()..end)
    }
}
