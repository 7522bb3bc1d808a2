//! Finds the items of a list in running text.

use std::ops::Range;

use super::description::{Description, starting_in};
use super::vocabulary::VOCABULARY;
use super::words;

pub const SEPARATORS: [char; 5] = [',', ';', '、', '，', '；'];

/// Text that is split at its commas, or only at its semicolons if it has three or more of them.
pub struct List {
    /// Never empty: text without a separator is one item.
    pub items: Vec<Item>,
    /// Whether a label introduces the items, as in `Crops: peas, beans, kale`.
    pub is_labelled: bool,
    /// Whether the items start with the same form of word, as in `digging beds, sowing peas`.
    pub is_parallel: bool,
}

pub struct Item {
    /// The offset of the separator before the item, or of the list's start for the first item.
    pub start: usize,
    /// The item's words, without a label (`Crops:`), a conjunction (`or`) or the final full stop.
    pub phrase: Range<usize>,
    pub is_quoted: bool,
    /// Whether it starts with a conjunction, such as `or`.
    pub has_conjunction: bool,
}

/// The form of an item's first word, such as a condition (`when`) or an `-ing` verb (`digging`).
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    Condition,
    Gerund,
    /// An English verb that ends in `-s`, such as `digs`.
    Verb,
}

impl Opening {
    /// Classifies the first word of `lower`. Returns `None` if it is the only word.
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
            // A word in `-s` before a conjunction, as in `rows and paths`, is a noun, not a verb.
            (is_verb && !VOCABULARY.conjunctions.start(rest)).then_some(Self::Verb)
        }
    }
}

impl List {
    /// Splits `range` into items. If they start with the same form of word, inner lists stay whole.
    pub fn of_sentence(description: &Description, range: Range<usize>) -> Self {
        let mut list = Self::flat(description, range, 0);
        if let Some(opening) = list.shared_opening(description) {
            list.join_inner_lists(description, opening);
            list.is_parallel = true;
            list.is_labelled &= list.items.len() > 2;
        }
        list
    }

    /// Splits `range` at the separators that are inside exactly `depth` brackets or quotes.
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

    /// The form of word that starts two or more later items and also occurs in the first item.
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

    /// Merges each inner list into one item: `digging clay, loam, and sand, sowing peas` has two.
    fn join_inner_lists(&mut self, description: &Description, opening: Opening) {
        let opens = |item: &Item| item.opening(description) == Some(opening);
        let closing = self.items.iter().rposition(|item| opens(item) && item.has_conjunction);
        let last_outer = closing.or_else(|| self.items.iter().rposition(opens));
        let last = self.items.len() - 1;
        let (mut is_in_inner_list, mut has_ended) = (false, false);
        for (index, part) in std::mem::take(&mut self.items).into_iter().enumerate() {
            let starts_item = match part.has_conjunction {
                // If the outer list continues later, this `and` or `or` only ends an inner list.
                true if Some(index) < last_outer => false,
                // The last item may start with another form of word, as in `or any other chore`.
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

/// Whether `text` ends with a comma inside quotation marks, as in the American style `"dig,"`.
pub fn ends_with_quoted_comma(text: &str) -> bool {
    text.strip_suffix(['"', '”', '\'', '’']).is_some_and(|text| text.ends_with(','))
}

impl Item {
    fn new(description: &Description, range: Range<usize>, is_first: bool) -> Self {
        let words = description.lowered(&range).trim_start_matches(SEPARATORS).trim_start();
        let start = range.end - words.len();
        let words = words.trim_end().trim_end_matches(['.', '。', '!', '?', '！', '？']);
        // skillfmt itself writes `"dig", "sow" triggers`. The word `triggers` is not in the item.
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
        // A capitalised word, such as `Redis`, is a name, even if it looks like a verb.
        let is_name = description.slice(&self.phrase).starts_with(char::is_uppercase);
        Opening::of(description.lowered(&self.phrase)).filter(|_| !is_name)
    }

    /// Whether the text before the comma may be incomplete without this item. For example, `a deep`
    /// needs `dry bed` in `a deep, dry bed`. Text that ends with `and` is also incomplete.
    pub fn may_continue_previous(&self, description: &Description) -> bool {
        let mut before = description.lower[..self.start].rsplit(' ');
        let [last, second_last] = [before.next(), before.next()].map(Option::unwrap_or_default);
        let mut opening = description.lowered(&self.phrase).split(' ').take(2);
        let stands_alone = self.has_conjunction
            || opening.any(|word| words::is_gerund(word) || VOCABULARY.articles.has(word));
        VOCABULARY.conjunctions.has(last) || (VOCABULARY.articles.has(second_last) && !stands_alone)
    }

    /// The explanation in an item such as `dig - turn the soil` or `dig (turn the soil)`.
    pub fn blurb(&self, description: &Description) -> Option<Range<usize>> {
        let (name, rest) = description.slice(&self.phrase).split_once(' ')?;
        let dashed = rest.strip_prefix("- ").or_else(|| rest.strip_prefix("— "));
        let blurb = dashed.or_else(|| rest.strip_prefix('(').filter(|it| it.ends_with(')')))?;
        let end = self.phrase.end - usize::from(dashed.is_none());
        name.starts_with(char::is_lowercase).then_some(self.phrase.end - blurb.len()..end)
    }
}
