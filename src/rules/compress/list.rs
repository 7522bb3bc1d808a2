//! The items of a list in running text.

use std::ops::Range;

use super::description::{Description, SEPARATORS, ends_with_quoted_comma, trimmed};

const CONJUNCTIONS: [&str; 14] = [
    "or ",
    "and ",
    "& ",
    "or\n",
    "and\n",
    "或",
    "以及",
    "及",
    "和",
    "または",
    "および",
    "또는 ",
    "및 ",
    "혹은 ",
];

/// The parts between the semicolons of a text, or else between its commas.
pub struct List {
    pub items: Vec<Item>,
    /// Whether a colon or a dash announces them, so that they are an enumeration and not clauses.
    pub is_labelled: bool,
    /// Whether they start alike, as in `digging beds, sowing peas`. An item may then hold a list.
    pub is_parallel: bool,
    /// Whether it has one `or` or `and`, before its last item.
    pub joins_only_its_last: bool,
}

pub struct Item {
    /// Without a label before it, `or` or `and`, and the sentence's end.
    pub phrase: Range<usize>,
    pub is_quoted: bool,
    /// Whether it starts with `or` or `and`.
    pub is_joined: bool,
    /// The item with the separator before it. The first item has none, and stays.
    pub cut: Option<Range<usize>>,
}

/// How the items of a parallel list start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Opening {
    /// As `(2)` or `b)`.
    Number,
    When,
    Gerund,
    /// An English verb in the third person.
    Verb,
}

impl Opening {
    /// A word with nothing after it opens nothing: it shares its object with the next item.
    pub fn of(text: &str) -> Option<Self> {
        let (word, rest) = text.split_once([' ', '\n'])?;
        let label = word.strip_suffix([')', '.']).map(|it| it.trim_start_matches('('));
        if label.is_some_and(|it| it.len() == 1 || it.parse::<u8>().is_ok()) {
            Some(Self::Number)
        } else if !word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
            || rest.starts_with(['(', '-', '—'])
        {
            None
        } else if word == "when" {
            Some(Self::When)
        } else if word.len() > 4 && word.ends_with("ing") && word != "including" {
            Some(Self::Gerund)
        } else if rest.starts_with("and ") || rest.starts_with("or ") {
            // `rows and paths` are nouns.
            None
        } else if word.ends_with('s') && !["ss", "us", "is"].iter().any(|it| word.ends_with(it)) {
            Some(Self::Verb)
        } else {
            None
        }
    }
}

impl List {
    /// The list in `range`, with the lists inside its items left whole.
    pub fn of_sentence(description: &Description, range: Range<usize>) -> Self {
        let mut list = Self::flat(description, range.clone(), 0);
        if let Some(opening) = list.shared_opening(description, range.start) {
            list.join_inner_lists(description, opening);
        }
        list
    }

    /// The list in `range`, whose separators lie at this depth.
    pub fn flat(description: &Description, range: Range<usize>, depth: isize) -> Self {
        let text = description.slice(&range);
        let mut items = Vec::new();
        let (mut separator, mut start) = (None, range.start);
        for (at, mark) in
            separators(description, &range, depth).into_iter().chain([(text.len(), "")])
        {
            items.push(Item::of(description, start..range.start + at, separator));
            (separator, start) = (Some(range.start + at), range.start + at + mark.len());
        }
        let head_end = items.get(1).map_or(range.end, |second| second.phrase.start);
        let head = description.slice(&(range.start..head_end));
        let labels = [" — ", " - "].iter().filter_map(|dash| head.split_once(dash));
        let has_dash = labels.into_iter().any(|(label, _)| label.split(' ').count() <= 3);
        let has_colon = [": ", ":\n", "："].iter().any(|colon| head.contains(colon));
        Self {
            is_labelled: items.len() > 2 && (has_dash || has_colon),
            is_parallel: false,
            joins_only_its_last: items.iter().position(|it| it.is_joined) == Some(items.len() - 1),
            items,
        }
    }

    /// The opening of two later items that the words before them have too.
    fn shared_opening(&self, description: &Description, start: usize) -> Option<Opening> {
        let (first, later) = self.items.split_first()?;
        let head = description.slice(&(start..first.phrase.end)).to_ascii_lowercase();
        let word_starts = || head.match_indices([' ', '\n']).map(|(at, _)| at + 1).chain([0]);
        let is_shared = |opening: &Opening| {
            let opens = |text: &str| Opening::of(text) == Some(*opening);
            later.iter().filter(|item| opens(description.slice(&item.phrase))).count() >= 2
                && word_starts().any(|at| opens(&head[at..]))
        };
        if self.items.iter().any(|item| item.is_quoted) {
            return None;
        }
        [Opening::Number, Opening::When, Opening::Gerund, Opening::Verb].into_iter().find(is_shared)
    }

    /// In `digging clay, loam, and sand, sowing peas` the first three parts are one item.
    fn join_inner_lists(&mut self, description: &Description, opening: Opening) {
        let opens = |item: &Item| Opening::of(description.slice(&item.phrase)) == Some(opening);
        let last_unjoined = self.items.iter().rposition(|item| opens(item) && !item.is_joined);
        let last = self.items.len() - 1;
        let (mut follows_opening, mut has_ended) = (false, false);
        for (index, part) in std::mem::take(&mut self.items).into_iter().enumerate() {
            // An `and` with more items after it ends an inner list, whatever its next word is.
            let is_inner_end =
                part.is_joined && !part.is_after_or(description) && Some(index) < last_unjoined;
            // The last item need not start like the others, as in `or any other chore`.
            let closes_list = part.is_joined && index == last && follows_opening && !has_ended;
            follows_opening = opens(&part) && !is_inner_end && (part.is_joined || !has_ended);
            // What follows the list's own `or` belongs to that last item.
            has_ended |= follows_opening && part.is_joined;
            match self.items.last_mut() {
                Some(item) if !follows_opening && !closes_list => item.extend_to(part.phrase.end),
                _ => self.items.push(part),
            }
        }
        self.is_parallel = true;
    }
}

/// With their offsets in `range`.
fn separators<'a>(
    description: &Description<'a>,
    range: &Range<usize>,
    depth: isize,
) -> Vec<(usize, &'a str)> {
    let text = description.slice(range);
    let is_separator = |(at, mark): &(usize, &str)| {
        let after = &text[at + mark.len()..];
        !mark.is_ascii()
            || after.starts_with(|c: char| c.is_whitespace() || !c.is_ascii() || c == '"')
    };
    let mut separators: Vec<_> = text.match_indices(SEPARATORS).filter(is_separator).collect();
    let blanks = text.match_indices(' ').filter(|(at, _)| ends_with_quoted_comma(&text[..*at]));
    separators.extend(blanks);
    separators.retain(|(at, _)| description.depth(range.start + at) == depth);
    separators.sort_unstable();
    let is_strong = |(_, mark): &(usize, &str)| matches!(*mark, ";" | "；");
    if separators.iter().filter(|one| is_strong(one)).count() >= 3 {
        separators.retain(is_strong);
    }
    separators
}

impl Item {
    fn of(description: &Description, range: Range<usize>, separator: Option<usize>) -> Self {
        let mut phrase = trimmed(description.text, range);
        let bare =
            description.slice(&phrase).trim_end_matches(['.', '。', '!', '?', '！', '？', ',']);
        let quoted = bare.strip_suffix(" triggers").filter(|rest| rest.ends_with(['"', '”', '\'']));
        let bare = quoted.unwrap_or(bare);
        phrase.end = phrase.start + bare.len();
        let quote = description.quotes_in(&phrase).last().filter(|quote| quote.end == phrase.end);
        let conjunction = CONJUNCTIONS.iter().find(|word| bare.starts_with(**word));
        let label = match (separator, quote) {
            (Some(_), _) => conjunction.map_or(0, |word| word.len()),
            (None, Some(quote)) => quote.start - phrase.start,
            (None, None) => bare.find(": ").map_or(0, |at| at + 2),
        };
        phrase.start += label;
        Self {
            is_quoted: quote.is_some_and(|quote| *quote == phrase),
            is_joined: separator.is_some() && conjunction.is_some(),
            cut: separator.map(|start| start..phrase.end.max(start)),
            phrase,
        }
    }

    pub fn is_after_or(&self, description: &Description) -> bool {
        self.is_joined && description.text[..self.phrase.start].trim_end().ends_with("or")
    }

    fn extend_to(&mut self, end: usize) {
        self.phrase.end = end;
        if let Some(cut) = &mut self.cut {
            cut.end = end;
        }
    }
}
