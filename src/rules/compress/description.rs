//! A description, split into sentences, lists, parentheses and quotes.

use std::ops::Range;

use super::sentence::{self, Sentence};
use super::vocabulary::Phrases;
use super::{Ranges, enclosed};

pub struct Description<'a> {
    pub text: &'a str,
    /// `text` in ASCII lower case, with spaces for line breaks. Byte offsets are the same in both.
    pub lower: String,
    pub sentences: Vec<Sentence>,
    pub quotes: Ranges,
    /// The parentheses that are not inside quotes, brackets, a numbered list or an example.
    pub parentheses: Ranges,
    pub numbered_lists: Vec<Ranges>,
    depths: Vec<i32>,
}

impl<'a> Description<'a> {
    pub fn of(text: &'a str) -> Self {
        let (quotes, mut parentheses) = (enclosed::quotes(text), enclosed::brackets(text));
        let numbered_lists = enclosed::numbered_lists(text);
        let lists = numbered_lists.iter().map(|marks| marks[0].start..marks[marks.len() - 1].end);
        let pairs = quotes.iter().chain(&parentheses).cloned();
        let depths = enclosed::depths(text, pairs.chain(lists).chain(enclosed::examples(text)));
        parentheses.retain(|it| depths[it.start] == 1 && text[it.start..].starts_with(['(', '（']));
        let lower = text.to_ascii_lowercase().replace('\n', " ");
        let sentences = Vec::new();
        let mut description =
            Self { text, lower, sentences, quotes, parentheses, numbered_lists, depths };
        description.sentences = sentence::split(&description);
        description
    }

    pub fn slice(&self, range: &Range<usize>) -> &'a str {
        &self.text[range.clone()]
    }

    pub fn lowered(&self, range: &Range<usize>) -> &str {
        &self.lower[range.clone()]
    }

    /// The number of quotes, brackets, numbered lists and examples around this offset.
    pub fn depth(&self, offset: usize) -> i32 {
        self.depths[offset]
    }

    pub fn is_quoted(&self, offset: usize) -> bool {
        let next = self.quotes.partition_point(|quote| quote.end <= offset);
        self.quotes.get(next).is_some_and(|quote| quote.contains(&offset))
    }

    /// The offset of the first of these phrases in `range` that is not in quotes.
    pub fn find(&self, phrases: &Phrases, range: &Range<usize>) -> Option<usize> {
        let starts = phrases.find_all(self.lowered(range)).map(|found| range.start + found.start);
        starts.filter(|&start| !self.is_quoted(start)).min()
    }

    /// `range` without the white space at its ends.
    pub fn trimmed(&self, range: Range<usize>) -> Range<usize> {
        let start = range.end - self.slice(&range).trim_start().len();
        start..start + self.text[start..range.end].trim_end().len()
    }

    /// Extends `range` over the spaces before it. At the start of the text, uses those after it.
    pub fn with_space(&self, range: Range<usize>) -> Range<usize> {
        match self.text[..range.start].trim_end().len() {
            0 => 0..self.text.len() - self.text[range.end..].trim_start().len(),
            start => start..range.end,
        }
    }
}

/// The ranges in `sorted` that start inside `range`.
pub fn starting_in<'a>(sorted: &'a [Range<usize>], range: &Range<usize>) -> &'a [Range<usize>] {
    let first_at = |offset| sorted.partition_point(|it| it.start < offset);
    &sorted[first_at(range.start)..first_at(range.end)]
}
