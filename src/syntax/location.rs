//! Converts byte offsets to lines and columns.

use std::ops::Range;

use serde::Serialize;

use super::Span;

/// A position in the input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Location {
    /// The line number, starting at 1.
    pub line: usize,
    /// The column in characters, starting at 1.
    pub column: usize,
    #[serde(skip)]
    pub(crate) span: Span,
}

impl Location {
    /// The byte range in the input, on character boundaries. It is empty for a single position.
    pub fn range(&self) -> Range<usize> {
        self.span.start..self.span.end
    }
}

/// Converts offsets to locations. Each call continues from the previous offset, so calls in
/// ascending order scan the text only once.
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
