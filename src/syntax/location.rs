//! Offsets as lines and columns.

use std::ops::Range;

use serde::Serialize;

use super::Span;

/// A place in the input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Location {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    #[serde(skip)]
    pub(crate) span: Span,
}

impl Location {
    /// The bytes of the input that it marks, on character boundaries. It is empty for a single point.
    pub fn range(&self) -> Range<usize> {
        self.span.start..self.span.end
    }
}

/// Turns offsets into lines. It counts on from the last answer, so many calls cost one scan.
pub struct Locator<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    column: usize,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1, column: 1 }
    }

    pub fn locate(&mut self, span: Span) -> Location {
        let start = self.text.floor_char_boundary(span.start);
        let span = Span::new(start, self.text.floor_char_boundary(span.end).max(start));
        let newlines = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count();
        if start < self.offset {
            let line_start = self.text[..start].rfind('\n').map_or(0, |at| at + 1);
            self.line -= newlines(&self.text[line_start..self.offset]);
            (self.offset, self.column) = (line_start, 1);
        }
        let between = &self.text[self.offset..start];
        self.line += newlines(between);
        self.column = match between.rsplit_once('\n') {
            Some((_, last)) => last.chars().count() + 1,
            None => self.column + between.chars().count(),
        };
        self.offset = start;
        Location { line: self.line, column: self.column, span }
    }
}
