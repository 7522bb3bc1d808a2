//! A description as sentences, lists, parentheses and quoted phrases.

use std::collections::HashMap;
use std::ops::Range;

use super::{Ranges, Settings, matches, words};

pub const SEPARATORS: [char; 5] = [',', ';', '、', '，', '；'];
/// American usage puts a list's comma and a sentence's full stop inside the quotation marks.
const QUOTED_COMMAS: [&str; 4] = [",\"", ",”", ",'", ",’"];
const QUOTED_STOPS: [&str; 4] = [".\"", ".”", ".'", ".’"];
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

pub struct Description<'a> {
    pub text: &'a str,
    pub settings: &'a Settings,
    /// From the stem of each synonym to its group.
    pub synonyms: HashMap<&'a str, &'a str>,
    pub sentences: Vec<Sentence>,
    /// With their quotation marks.
    pub quotes: Ranges,
    /// The outermost ones, with their brackets.
    pub parentheses: Ranges,
    /// For each byte, the number of quotes, brackets and examples around it.
    depths: Vec<isize>,
}

pub struct Sentence {
    pub range: Range<usize>,
    /// Where the sentence before it ends.
    pub previous_end: usize,
    pub list: List,
    /// Whether it says when to use the skill.
    pub triggers: bool,
    /// Whether it says when not to.
    pub limits: bool,
    /// Whether it names situations to use the skill in, and not only keywords or exceptions.
    pub is_occasion: bool,
    /// Whether it is the first that says what the skill does, as opposed to when to use it.
    pub is_purpose: bool,
}

/// The parts between the semicolons of a text, or else between its commas.
pub struct List {
    pub items: Vec<Item>,
    /// Whether a colon or a dash announces them, so that they are an enumeration and not clauses.
    pub is_labelled: bool,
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

impl<'a> Description<'a> {
    pub fn of(text: &'a str, settings: &'a Settings) -> Self {
        let quotes = quotes(text);
        let (depths, parentheses) = nesting(text, &quotes);
        let synonyms = super::variants::synonyms(settings);
        let sentences = Vec::new();
        let mut description =
            Self { text, settings, synonyms, sentences, quotes, parentheses, depths };
        let mut previous_end = 0;
        for end in description.sentence_ends() {
            let range = trimmed(text, previous_end..end);
            if !range.is_empty() {
                description.sentences.push(description.sentence(range.clone(), previous_end));
                previous_end = range.end;
            }
        }
        description
    }

    pub fn slice(&self, range: &Range<usize>) -> &'a str {
        &self.text[range.clone()]
    }

    pub fn is_nested(&self, offset: usize) -> bool {
        self.depths[offset] > 0
    }

    pub fn is_quoted(&self, offset: usize) -> bool {
        let next = self.quotes.partition_point(|quote| quote.end <= offset);
        self.quotes.get(next).is_some_and(|quote| quote.contains(&offset))
    }

    pub fn is_occasion(&self, offset: usize) -> bool {
        let next = self.sentences.partition_point(|sentence| sentence.range.end <= offset);
        self.sentences.get(next).is_some_and(|sentence| sentence.is_occasion)
    }

    /// The quotes that start in `range`.
    pub fn quotes_in(&self, range: &Range<usize>) -> &[Range<usize>] {
        let first_at = |offset| self.quotes.partition_point(|quote| quote.start < offset);
        &self.quotes[first_at(range.start)..first_at(range.end)]
    }

    fn sentence(&self, range: Range<usize>, previous_end: usize) -> Sentence {
        let lower = self.slice(&range).to_lowercase();
        let list = self.list(range.clone(), 0);
        let is_all_quotes = list.items.len() > 2 && list.items.iter().all(|item| item.is_quoted);
        // Among the items of a list, a word such as `trigger` is an item's own.
        let label =
            lower.split_once([':', '—']).filter(|_| list.is_labelled).map(|(label, _)| label);
        let has_quotes = list.items.iter().filter(|item| item.is_quoted).count() > 3;
        let triggers =
            is_all_quotes || self.has_cue(label.filter(|_| !has_quotes).unwrap_or(&lower));
        let limits = matches(&self.settings.limits, &lower);
        let is_keywords = lower.trim_start_matches("trigger ").starts_with("keywords");
        let is_occasion = triggers && !limits && !is_keywords;
        let is_purpose = !triggers && !limits && self.sentences.iter().rev().all(|it| it.triggers);
        Sentence { range, previous_end, list, triggers, limits, is_occasion, is_purpose }
    }

    /// The list in `range`, whose separators lie at this depth.
    pub fn list(&self, range: Range<usize>, depth: isize) -> List {
        let text = self.slice(&range);
        let is_separator = |(at, mark): &(usize, &str)| {
            let after = &text[at + mark.len()..];
            self.depths[range.start + at] == depth
                && (!mark.is_ascii()
                    || after.starts_with(|c: char| c.is_whitespace() || !c.is_ascii() || c == '"'))
        };
        let mut separators: Vec<_> = text.match_indices(SEPARATORS).filter(is_separator).collect();
        let blanks = text.match_indices(' ').filter(|(at, _)| ends_with_quoted_comma(&text[..*at]));
        separators.extend(blanks.filter(|(at, _)| self.depths[range.start + at] == depth));
        separators.sort_unstable();
        let is_strong = |(_, mark): &(usize, &str)| matches!(*mark, ";" | "；");
        let strong = separators.iter().filter(|one| is_strong(one)).count();
        if strong >= 3 {
            separators.retain(is_strong);
        }
        let mut items = Vec::new();
        let (mut separator, mut start) = (None, range.start);
        for (at, mark) in separators.into_iter().chain([(text.len(), "")]) {
            items.push(self.item(start..range.start + at, separator));
            (separator, start) = (Some(range.start + at), range.start + at + mark.len());
        }
        let head =
            &self.text[range.start..items.get(1).map_or(range.end, |second| second.phrase.start)];
        let labels = [" — ", " - "].iter().filter_map(|dash| head.split_once(dash));
        let has_dash = labels.into_iter().any(|(label, _)| label.split(' ').count() <= 3);
        let has_colon = [": ", ":\n", "："].iter().any(|colon| head.contains(colon));
        List { is_labelled: items.len() > 2 && (has_dash || has_colon), items }
    }

    fn item(&self, range: Range<usize>, separator: Option<usize>) -> Item {
        let mut phrase = trimmed(self.text, range);
        let bare = self.slice(&phrase).trim_end_matches(['.', '。', '!', '?', '！', '？', ',']);
        let quoted = bare.strip_suffix(" triggers").filter(|rest| rest.ends_with(['"', '”', '\'']));
        let bare = quoted.unwrap_or(bare);
        phrase.end = phrase.start + bare.len();
        let quote = self.quotes_in(&phrase).last().filter(|quote| quote.end == phrase.end);
        let conjunction = CONJUNCTIONS.iter().find(|word| bare.starts_with(**word));
        let label = match (separator, quote) {
            (Some(_), _) => conjunction.map_or(0, |word| word.len()),
            (None, Some(quote)) => quote.start - phrase.start,
            (None, None) => bare.find(": ").map_or(0, |at| at + 2),
        };
        phrase.start += label;
        Item {
            is_quoted: quote.is_some_and(|quote| *quote == phrase),
            is_joined: separator.is_some() && conjunction.is_some(),
            cut: separator.map(|start| start..phrase.end.max(start)),
            phrase,
        }
    }

    /// A label such as `Use when:`, which authors also put after a comma.
    fn starts_occasions(&self, text: &str) -> bool {
        let head = text[..text.floor_char_boundary(24)].trim_start();
        let label = head.split_once(':').map_or("", |(label, _)| label);
        label.starts_with(char::is_uppercase) && self.has_cue(&label.to_lowercase())
    }

    /// Whether this text in lower case shows that it says when to use the skill.
    pub fn has_cue(&self, lower: &str) -> bool {
        self.settings.cues.iter().any(|cue| lower.contains(cue))
    }

    fn sentence_ends(&self) -> Vec<usize> {
        let text = self.text;
        let is_end = |(at, mark): &(usize, &str)| {
            let (before, after) = (&text[..*at], &text[at + mark.len()..]);
            !self.is_nested(*at)
                && match *mark {
                    "\n" => ends_at_line_break(before, after),
                    "," => self.starts_occasions(after),
                    "。" | "！" | "？" => true,
                    // After a blank, the mark itself is spoken of.
                    "!" | "?" if before.ends_with(' ') => false,
                    _ => ends_at_full_stop(before, after),
                }
        };
        let marks = text.match_indices(['.', '!', '?', ',', '\n', '。', '！', '？']);
        let mut ends: Vec<_> = marks.filter(is_end).map(|(at, mark)| at + mark.len()).collect();
        ends.extend(self.quotes.iter().filter(|it| self.ends_sentence(it)).map(|it| it.end));
        ends.push(text.len());
        ends.sort_unstable();
        ends
    }

    fn ends_sentence(&self, quote: &Range<usize>) -> bool {
        let next = self.text[quote.end..].strip_prefix([' ', '\n']);
        QUOTED_STOPS.iter().any(|stop| self.slice(quote).ends_with(stop))
            && next.is_some_and(|next| next.starts_with(char::is_uppercase))
            && !self.is_nested(quote.end)
    }

    /// The sentence from `start` on, but for its full stop.
    pub fn rest_of(&self, sentence: &Sentence, start: usize) -> Option<Ranges> {
        let (text, end) = (self.slice(&sentence.range), sentence.range.end);
        let quoted = QUOTED_STOPS.iter().find_map(|stop| text.strip_suffix(stop));
        let words = quoted.unwrap_or_else(|| text.trim_end_matches(['.', '。', '!']));
        let stop = sentence.range.start + words.len();
        if start >= stop || ends_with_quoted_comma(&self.text[..start]) {
            return None;
        }
        let closing_quote = quoted.map(|_| stop + 1..end);
        Some(std::iter::once(start..stop).chain(closing_quote).collect())
    }
}

pub fn ends_with_quoted_comma(text: &str) -> bool {
    QUOTED_COMMAS.iter().any(|comma| text.ends_with(comma))
}

/// At an empty line, a bullet, or a label such as `Keywords:`.
fn ends_at_line_break(before: &str, after: &str) -> bool {
    let line = after.split('\n').next().unwrap_or_default();
    let label = line.split_once([':', '：']).map(|(label, _)| label);
    let is_label = label.is_some_and(|it| it.len() < 25 && !it.starts_with(char::is_lowercase));
    let starts_anew =
        line.is_empty() || line.starts_with("- ") || line.starts_with("* ") || is_label;
    starts_anew && !before.ends_with([':', '：', ','])
}

fn ends_at_full_stop(before: &str, after: &str) -> bool {
    let last_word = before.rsplit([' ', '\n', '(']).next().unwrap_or_default();
    let is_initial = last_word.len() == 3 && last_word.as_bytes()[1] == b'.';
    let is_abbreviation = is_initial
        || ["vs", "incl", "cf", "approx", "Dr", "Mr", "Mrs", "Ms", "St"].contains(&last_word);
    // The number of an item, as in `1. Dig`.
    let unnumbered = before.trim_end_matches(|c: char| c.is_ascii_digit());
    let is_number = unnumbered.len() + 1 == before.len() && unnumbered.ends_with(['\n', ':']);
    let starts_topic = || after.split_whitespace().nth(1).is_some_and(|it| matches!(it, "-" | "—"));
    let goes_on = after.strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_lowercase));
    let has_gap = after.starts_with(char::is_whitespace) || after.starts_with(words::is_wide);
    // As in `Art. 83` or `Fig. 2`.
    let is_numbered = last_word.len() <= 4
        && last_word.starts_with(char::is_uppercase)
        && last_word.ends_with(char::is_lowercase)
        && after.trim_start_matches(' ').starts_with(|c: char| c.is_ascii_digit());
    has_gap && !is_abbreviation && !is_numbered && !is_number && (!goes_on || starts_topic())
}

pub fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_start().len();
    start..start + text[start..range.end].trim_end().len()
}

fn quotes(text: &str) -> Ranges {
    /// Past this, the opening mark was something else, such as an inch sign.
    const LONGEST: usize = 300;
    let mut found: Ranges = Vec::new();
    for (start, opener) in text.match_indices(['"', '“', '\'', '‘', '「', '『', '`']) {
        let is_word = |c: char| c.is_ascii_alphanumeric();
        if found.last().is_some_and(|last| start < last.end) || text[..start].ends_with(is_word) {
            continue;
        }
        let closer = match opener {
            "“" => "”",
            "‘" => "’",
            "「" => "」",
            "『" => "』",
            same => same,
        };
        let from = start + opener.len();
        let window = &text[from..text.floor_char_boundary(from + LONGEST)];
        let mut ends = window.match_indices(closer).map(|(at, _)| from + at + closer.len());
        let end = ends.find(|&end| !"'’".contains(closer) || !text[end..].starts_with(is_word));
        found.extend(end.map(|end| start..end));
    }
    found
}

/// The depth of each byte, and the parentheses that nothing encloses.
fn nesting(text: &str, quotes: &[Range<usize>]) -> (Vec<isize>, Ranges) {
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for (at, bracket) in text.match_indices(['(', ')', '[', ']', '（', '）', '【', '】']) {
        match bracket {
            "(" | "[" | "（" | "【" => open.push(at),
            _ => pairs.extend(open.pop().map(|start| start..at + bracket.len())),
        }
    }
    let examples = super::pasted::examples(text).into_iter().map(|block| trimmed(text, block));
    let mut depths = vec![0_isize; text.len() + 1];
    for range in examples.chain(quotes.iter().chain(&pairs).cloned()) {
        depths[range.start] += 1;
        depths[range.end] -= 1;
    }
    for at in 1..depths.len() {
        depths[at] += depths[at - 1];
    }
    pairs.retain(|pair| depths[pair.start] == 1 && text[pair.start..].starts_with(['(', '（']));
    (depths, pairs)
}
