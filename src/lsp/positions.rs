//! Converts between byte offsets and LSP positions (line and character).

use gen_lsp_types::{Position, PositionEncodingKind, Range};

use crate::syntax::Span;

pub struct LineIndex {
    pub encoding: PositionEncodingKind,
    line_starts: Vec<usize>,
    /// For each non-ASCII character, the offset of its end: first in bytes, then in code units of
    /// `encoding`. With this table, a position is found without scanning its line.
    wide_ends: Vec<(usize, usize)>,
}

fn width(c: char, encoding: &PositionEncodingKind) -> usize {
    match encoding {
        PositionEncodingKind::UTF8 => c.len_utf8(),
        PositionEncodingKind::UTF32 => 1,
        _ => c.len_utf16(),
    }
}

impl LineIndex {
    pub fn new(text: &str, encoding: PositionEncodingKind) -> Self {
        let (mut line_starts, mut wide_ends, mut units) = (vec![0], Vec::new(), 0);
        for (at, c) in text.char_indices() {
            units += width(c, &encoding);
            if !c.is_ascii() {
                wide_ends.push((at + c.len_utf8(), units));
            } else if matches!(c, '\r' | '\n') && !text[at..].starts_with("\r\n") {
                // In LSP, a CR without an LF also ends a line.
                line_starts.push(at + 1);
            }
        }
        Self { encoding, line_starts, wide_ends }
    }

    fn units_before(&self, offset: usize) -> usize {
        let passed = self.wide_ends.partition_point(|&(end, _)| end <= offset);
        let (end, units) = self.wide_ends[..passed].last().copied().unwrap_or_default();
        units + offset - end
    }

    pub fn range(&self, text: &str, span: Span) -> Range {
        Range::new(self.position(text, span.start), self.position(text, span.end))
    }

    fn position(&self, text: &str, offset: usize) -> Position {
        let offset = text.floor_char_boundary(offset);
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let start = self.line_starts[line];
        let end = start + text[start..offset].trim_end_matches('\r').len();
        Position::new(line as u32, (self.units_before(end) - self.units_before(start)) as u32)
    }

    /// The byte offset of `position`. A position past the end of its line gives the end of that
    /// line.
    pub fn offset(&self, text: &str, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line as usize) else { return text.len() };
        let mut units = 0;
        for (at, c) in text[start..].char_indices() {
            units += width(c, &self.encoding);
            if units > position.character as usize || matches!(c, '\r' | '\n') {
                return start + at;
            }
        }
        text.len()
    }
}
