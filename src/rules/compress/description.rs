//! A description as sentences, lists, parentheses and quoted phrases.

use std::collections::HashMap;
use std::ops::Range;

use super::list::List;
use super::{Ranges, Settings, numbering, words};

pub const SEPARATORS: [char; 5] = [',', ';', '、', '，', '；'];
/// American usage puts a list's comma and a sentence's full stop inside the quotation marks.
const QUOTED_COMMAS: [&str; 4] = [",\"", ",”", ",'", ",’"];
const QUOTED_STOPS: [&str; 4] = [".\"", ".”", ".'", ".’"];

const BULLETS: [&str; 3] = ["- ", "* ", "• "];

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
    /// The marks of each numbered list.
    pub numberings: Vec<Ranges>,
    /// The words that limit the skill's use, such as `do not use`.
    limit_marks: Ranges,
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
    /// Whether it names situations or phrases to use the skill on, and not keywords or exceptions.
    pub is_occasion: bool,
    /// The same, although it may go on to an exception.
    pub says_when: bool,
    /// Whether it is little more than a list of quoted phrases.
    pub is_phrases: bool,
    /// Whether it is the first that says what the skill does, as opposed to when to use it.
    pub is_purpose: bool,
    /// Whether it starts with a bullet or a number. A list's first item is a part of its label's sentence.
    pub is_bullet: bool,
    /// Whether it belongs to a list of bullets whose label says how many there are.
    pub is_counted: bool,
}

impl<'a> Description<'a> {
    pub fn of(text: &'a str, settings: &'a Settings) -> Self {
        let quotes = quotes(text);
        let (depths, parentheses) = nesting(text, &quotes);
        let synonyms = super::variants::synonyms(settings);
        let (sentences, limit_marks) = Default::default();
        let mut description = Self {
            text,
            settings,
            synonyms,
            sentences,
            quotes,
            parentheses,
            numberings: numbering::lists(text),
            limit_marks,
            depths,
        };
        let mut previous_end = 0;
        for end in description.sentence_ends() {
            let range = trimmed(text, previous_end..end);
            if !range.is_empty() {
                description.add_sentence(range.clone(), previous_end);
                previous_end = range.end;
            }
        }
        description
    }

    pub fn slice(&self, range: &Range<usize>) -> &'a str {
        &self.text[range.clone()]
    }

    pub fn depth(&self, offset: usize) -> isize {
        self.depths[offset]
    }

    pub fn is_nested(&self, offset: usize) -> bool {
        self.depth(offset) > 0
    }

    /// Whether `range` holds the start or the end of words that limit the skill's use.
    pub fn holds_a_limit(&self, range: &Range<usize>) -> bool {
        let first = self.limit_marks.partition_point(|mark| mark.end <= range.start);
        let mut marks = self.limit_marks[first..].iter().take_while(|mark| mark.start < range.end);
        marks.any(|mark| range.start <= mark.start || mark.end <= range.end)
    }

    pub fn is_quoted(&self, offset: usize) -> bool {
        let next = self.quotes.partition_point(|quote| quote.end <= offset);
        self.quotes.get(next).is_some_and(|quote| quote.contains(&offset))
    }

    pub fn sentence_at(&self, offset: usize) -> Option<&Sentence> {
        let next = self.sentences.partition_point(|sentence| sentence.range.end <= offset);
        self.sentences.get(next)
    }

    fn is_numbering(&self, offset: usize) -> bool {
        self.numberings.iter().flatten().any(|mark| mark.contains(&offset))
    }

    /// The quotes that start in `range`.
    pub fn quotes_in(&self, range: &Range<usize>) -> &[Range<usize>] {
        let first_at = |offset| self.quotes.partition_point(|quote| quote.start < offset);
        &self.quotes[first_at(range.start)..first_at(range.end)]
    }

    fn add_sentence(&mut self, range: Range<usize>, previous_end: usize) {
        let lower = self.slice(&range).to_ascii_lowercase();
        let marks = self.settings.limits.iter().flat_map(|limits| limits.find_iter(&lower));
        self.limit_marks.extend(marks.map(|it| range.start + it.start..range.start + it.end));
        let list = List::of_sentence(self, range.clone());
        let quoted = list.items.iter().filter(|item| item.is_quoted).count();
        let is_all_quotes = quoted > 1 && quoted == list.items.len();
        // Among the items of a list, a word such as `trigger` is an item's own.
        let label = match lower.split_once([':', '—']) {
            Some((label, _)) if list.is_labelled && quoted <= 3 => label,
            _ => &lower,
        };
        let has_mark =
            BULLETS.iter().any(|it| lower.starts_with(it)) || self.is_numbering(range.start);
        let is_bullet = has_mark && previous_end > 0;
        let above = self.sentences.last().filter(|_| is_bullet);
        let triggers = (is_all_quotes && quoted > 2)
            || self.has_cue(label)
            || above.is_some_and(|above| above.triggers);
        let limits = self.holds_a_limit(&range) || above.is_some_and(|above| above.limits);
        let is_keywords = lower.trim_start_matches("trigger ").starts_with("keywords");
        let is_phrases =
            is_all_quotes && words::count(&self.text[range.start..list.items[0].phrase.start]) <= 4;
        let is_contents =
            previous_end > 0 && ["covers", "includes"].iter().any(|it| lower.starts_with(it));
        let is_counted = match above {
            Some(above) => above.is_counted,
            None => lower.split_once(':').is_some_and(|(label, _)| words::ends_in_a_count(label)),
        };
        let first_limit = self.limit_marks.iter().find(|mark| mark.start >= range.start);
        let before_limit = &lower[..first_limit.map_or(0, |mark| mark.start - range.start)];
        self.sentences.push(Sentence {
            says_when: triggers && !is_keywords && (!limits || self.has_cue(before_limit)),
            is_occasion: triggers && !limits && !is_keywords,
            is_purpose: !(triggers || limits || is_bullet || is_contents)
                && self.sentences.iter().rev().all(|it| it.triggers),
            is_counted,
            range,
            previous_end,
            list,
            triggers,
            limits,
            is_phrases,
            is_bullet,
        });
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
                    "\n" => ends_at_line_break(before, after, self.is_numbering(at + 1)),
                    "." if self.is_numbering(*at) => false,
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
        ends.extend(inline_bullets(text).into_iter().filter(|at| !self.is_nested(*at)));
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

/// The bullets after the first of a list that was joined into one line, as in `For: - Dig - Sow`.
/// Before a small letter, a dash may as well part a topic from its blurb.
fn inline_bullets(text: &str) -> Vec<usize> {
    let mut found = Vec::new();
    for bullet in [" - ", " • "] {
        let opens_item = |at: &usize| !text[at + bullet.len()..].starts_with(char::is_lowercase);
        let mut places = text.match_indices(bullet).map(|(at, _)| at).filter(opens_item);
        if places.any(|at| text[..at].ends_with(':')) {
            found.extend(places.filter(|&at| !text[..at].ends_with(':')));
        }
    }
    found
}

/// At an empty line, a bullet, or a label such as `Keywords:`.
fn ends_at_line_break(before: &str, after: &str, is_numbered: bool) -> bool {
    let line = after.split('\n').next().unwrap_or_default();
    let label = line.split_once([':', '：']).map(|(label, _)| label);
    let opens_label = |c: char| c.is_uppercase() || words::is_wide(c) || c == '*';
    let is_label = label.is_some_and(|it| it.len() < 25 && it.starts_with(opens_label));
    let starts_anew =
        line.is_empty() || BULLETS.iter().any(|bullet| line.starts_with(bullet)) || is_label;
    (starts_anew || is_numbered) && !before.ends_with([':', '：', ','])
}

fn ends_at_full_stop(before: &str, after: &str) -> bool {
    let last_word = before.rsplit([' ', '\n', '(']).next().unwrap_or_default();
    let is_initial = last_word.len() == 3 && last_word.as_bytes()[1] == b'.';
    let is_abbreviation = is_initial
        || ["vs", "incl", "cf", "approx", "Dr", "Mr", "Mrs", "Ms", "St"].contains(&last_word);
    let starts_topic = || after.split_whitespace().nth(1).is_some_and(|it| matches!(it, "-" | "—"));
    let goes_on = after.strip_prefix(' ').is_some_and(|next| next.starts_with(char::is_lowercase));
    let has_gap = after.starts_with(char::is_whitespace) || after.starts_with(words::is_wide);
    // As in `Art. 83` or `Fig. 2`.
    let is_numbered = last_word.len() <= 4
        && last_word.starts_with(char::is_uppercase)
        && last_word.ends_with(char::is_lowercase)
        && after.trim_start_matches(' ').starts_with(|c: char| c.is_ascii_digit());
    has_gap && !is_abbreviation && !is_numbered && (!goes_on || starts_topic())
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
