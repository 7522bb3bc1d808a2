//! A description as sentences, list items and quoted phrases.

use std::collections::HashMap;
use std::ops::Range;

use super::Settings;

pub struct Description<'a> {
    pub text: &'a str,
    pub settings: &'a Settings,
    /// From the stem of each synonym to its group.
    pub synonyms: HashMap<&'a str, &'a str>,
    pub sentences: Vec<Sentence>,
    /// With their quotation marks.
    pub quotes: Vec<Range<usize>>,
}

pub struct Sentence {
    pub range: Range<usize>,
    /// Where the sentence before it ends.
    previous_end: usize,
    /// Its parts between commas and semicolons.
    pub items: Vec<Item>,
    /// Whether the items are an enumeration after a colon or a dash, and not clauses.
    pub is_list: bool,
    /// Whether it says when to use the skill.
    pub triggers: bool,
}

pub struct Item {
    /// Without a label before it, `or` or `and`, and the sentence's end.
    pub phrase: Range<usize>,
    pub is_quoted: bool,
    /// The item with the separator before it. The first item has none, and stays.
    pub cut: Option<Range<usize>>,
}

impl Sentence {
    pub fn cut(&self) -> Range<usize> {
        self.previous_end..self.range.end
    }
}

impl<'a> Description<'a> {
    pub fn of(text: &'a str, settings: &'a Settings) -> Self {
        let quotes = quotes(text);
        let nested = nested(text, &quotes);
        let mut description = Self {
            text,
            settings,
            synonyms: super::variants::synonyms(settings),
            sentences: Vec::new(),
            quotes,
        };
        let mut previous_end = 0;
        for end in sentence_ends(text, &nested) {
            let range = trimmed(text, previous_end..end);
            if !range.is_empty() {
                description.sentences.push(description.sentence(
                    range.clone(),
                    previous_end,
                    &nested,
                ));
                previous_end = range.end;
            }
        }
        description
    }

    fn sentence(&self, range: Range<usize>, previous_end: usize, nested: &[bool]) -> Sentence {
        let text = &self.text[range.clone()];
        let is_separator = |(at, mark): &(usize, &str)| {
            !nested[range.start + at]
                && (!mark.is_ascii() || text[at + 1..].starts_with(char::is_whitespace))
        };
        let separators = text.match_indices([',', ';', '、', '，', '；']).filter(is_separator);
        let mut items = Vec::new();
        let (mut separator, mut start) = (None, range.start);
        for (at, mark) in separators.chain([(text.len(), "")]) {
            items.push(self.item(start..range.start + at, separator));
            (separator, start) = (Some(range.start + at), range.start + at + mark.len());
        }
        let lower = text.to_lowercase();
        let head =
            &self.text[range.start..items.get(1).map_or(range.end, |second| second.phrase.start)];
        let has_dash_label = [" — ", " - "]
            .iter()
            .filter_map(|dash| head.split_once(dash))
            .any(|(label, _)| label.split(' ').count() <= 3);
        let is_list = items.len() > 2
            && (has_dash_label || [": ", ":\n", "："].iter().any(|colon| head.contains(colon)));
        let triggers = self.settings.cues.iter().any(|cue| lower.contains(cue));
        Sentence { range, previous_end, items, is_list, triggers }
    }

    fn item(&self, range: Range<usize>, separator: Option<usize>) -> Item {
        let mut phrase = trimmed(self.text, range);
        let text = &self.text[phrase.clone()];
        let bare = text.trim_end_matches(['.', '。', '!', '?']);
        let bare = bare
            .strip_suffix(" triggers")
            .filter(|rest| rest.ends_with(['"', '”', '\'']))
            .unwrap_or(bare);
        phrase.end = phrase.start + bare.len();
        let last_quote =
            self.quotes[..self.quotes.partition_point(|quote| quote.end <= phrase.end)].last();
        let quote =
            last_quote.filter(|quote| quote.end == phrase.end && quote.start >= phrase.start);
        let label = match separator {
            Some(_) => ["or ", "and "]
                .iter()
                .find(|word| bare.starts_with(**word))
                .map_or(0, |word| word.len()),
            None => quote
                .map(|quote| quote.start - phrase.start)
                .or(bare.find(": ").map(|at| at + 2))
                .unwrap_or(0),
        };
        phrase.start += label;
        let is_quoted = quote.is_some_and(|quote| *quote == phrase);
        Item { cut: separator.map(|start| start..phrase.end.max(start)), phrase, is_quoted }
    }
}

fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_start().len();
    start..start + text[start..range.end].trim_end().len()
}

pub fn quotes(text: &str) -> Vec<Range<usize>> {
    /// Past this, the opening mark was something else, such as an inch sign.
    const LONGEST: usize = 300;
    let mut found: Vec<Range<usize>> = Vec::new();
    for (start, opener) in text.match_indices(['"', '“', '\'', '「']) {
        let is_word = |c: char| c.is_ascii_alphanumeric();
        if found.last().is_some_and(|last| start < last.end) || text[..start].ends_with(is_word) {
            continue;
        }
        let closer = match opener {
            "“" => "”",
            "「" => "」",
            same => same,
        };
        let from = start + opener.len();
        let window = &text[from..text.floor_char_boundary(from + LONGEST)];
        let mut ends = window.match_indices(closer).map(|(at, _)| from + at + closer.len());
        found.extend(
            ends.find(|&end| closer != "'" || !text[end..].starts_with(is_word))
                .map(|end| start..end),
        );
    }
    found
}

/// For each byte, whether it is inside quotes, paired brackets or an `<example>` block.
fn nested(text: &str, quotes: &[Range<usize>]) -> Vec<bool> {
    let mut depth_changes = vec![0_isize; text.len() + 1];
    let mut mark = |range: Range<usize>| {
        depth_changes[range.start] += 1;
        depth_changes[range.end] -= 1;
    };
    let mut open = Vec::new();
    for (at, bracket) in text.match_indices(['(', ')', '[', ']']) {
        match bracket {
            "(" | "[" => open.push(at),
            _ => open.pop().into_iter().for_each(|start| mark(start..at)),
        }
    }
    let examples = super::pasted::examples(text).into_iter().map(|block| trimmed(text, block));
    quotes.iter().cloned().chain(examples).for_each(mark);
    let depths = depth_changes.iter().scan(0, |depth, change| {
        *depth += change;
        Some(*depth > 0)
    });
    depths.collect()
}

fn sentence_ends<'a>(text: &'a str, nested: &'a [bool]) -> impl Iterator<Item = usize> + 'a {
    let is_end = move |(at, mark): &(usize, &str)| {
        let after = &text[at + mark.len()..];
        let is_abbreviation =
            ["e.g", "i.e", "vs", "incl", "cf"].iter().any(|word| text[..*at].ends_with(word));
        let starts_topic =
            || after.split_whitespace().nth(1).is_some_and(|word| matches!(word, "-" | "—"));
        let goes_on = after
            .strip_prefix(' ')
            .is_some_and(|next| next.starts_with(char::is_lowercase) && !starts_topic());
        !nested[*at]
            && match *mark {
                "\n" => after.starts_with('\n') && !text[..*at].ends_with(':'),
                "。" | "！" | "？" => true,
                _ => after.starts_with(char::is_whitespace) && !is_abbreviation && !goes_on,
            }
    };
    let marks = text.match_indices(['.', '!', '?', '\n', '。', '！', '？']);
    marks.filter(is_end).map(|(at, mark)| at + mark.len()).chain([text.len()])
}
