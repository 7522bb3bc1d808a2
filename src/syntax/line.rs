//! Splits text into lines, on LF only, and measures their indentation.

use super::Span;

/// Whether `c` is a space, a tab, or one of the Unicode spaces that word processors and chat apps
/// insert.
pub fn is_blank(c: char) -> bool {
    matches!(
        c,
        ' ' | '\t' | '\u{a0}' | '\u{2000}'..='\u{200b}' | '\u{202f}' | '\u{3000}' | '\u{feff}'
    )
}

/// Whether `text` contains a NUL or a CR without LF. Parsers disagree on whether these end a line,
/// so it is not safe to change the whitespace in such text.
pub fn has_unclear_line_end(text: &str) -> bool {
    text.contains('\0') || text.split('\r').skip(1).any(|rest| !rest.starts_with('\n'))
}

fn width(blank: char) -> usize {
    match blank {
        '\u{200b}' | '\u{feff}' => 0,
        '\t' | '\u{3000}' => 2,
        _ => 1,
    }
}

/// Returns the offset after the spaces that start at `from`.
pub(super) fn skip_blanks(text: &str, from: usize, end: usize) -> usize {
    let rest = text.as_bytes().get(from..end).unwrap_or_default();
    let spaces = rest.iter().take_while(|&&byte| byte == b' ').count();
    match rest.get(spaces) {
        Some(byte) if !byte.is_ascii_graphic() => {
            end - text[from + spaces..end].trim_start_matches(is_blank).len()
        }
        _ => from + spaces,
    }
}

/// Where the last line of `text` starts.
pub fn line_start(text: &str) -> usize {
    text.rfind('\n').map_or(0, |at| at + 1)
}

#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub indent: Span,
    /// What follows the indentation, without the line ending.
    pub content: Span,
    pub eol: Span,
    /// The text of `content`.
    pub text: &'a str,
    /// The width of the indentation as it looks in an editor. A tab counts as two columns.
    pub column: usize,
    /// The number of leading ASCII spaces. YAML counts only these as indentation.
    pub spaces: usize,
}

impl<'a> Line<'a> {
    /// Returns the line that begins at `start`, or `None` if `start` has reached `limit`.
    pub fn at(text: &'a str, start: usize, limit: usize) -> Option<Self> {
        let rest = text.as_bytes().get(start..limit).filter(|rest| !rest.is_empty())?;
        let next = memchr::memchr(b'\n', rest).map_or(limit, |at| start + at + 1);
        let whole = text.get(start..next)?;
        let bare =
            whole.strip_suffix('\n').map_or(whole, |bare| bare.strip_suffix('\r').unwrap_or(bare));
        let spaces = bare.bytes().take_while(|&byte| byte == b' ').count();
        let (mut rest, mut column) = (&bare[spaces..], spaces);
        // Testing one byte before decoding characters, as `skip_blanks` also does, saves 2% of a
        // run's CPU instructions.
        if rest.bytes().next().is_some_and(|first| !first.is_ascii_graphic()) {
            column += rest.chars().take_while(|&c| is_blank(c)).map(width).sum::<usize>();
            rest = rest.trim_start_matches(is_blank);
        }
        let end = start + bare.len();
        let content = Span::new(end - rest.len(), end);
        Some(Self {
            indent: Span::new(start, content.start),
            content,
            eol: Span::new(end, next),
            text: rest,
            column,
            spaces,
        })
    }

    pub fn start(&self) -> usize {
        self.indent.start
    }

    pub fn next(&self) -> usize {
        self.eol.end
    }

    pub fn span(&self) -> Span {
        Span::new(self.start(), self.next())
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn is_comment(&self) -> bool {
        self.text.starts_with('#')
    }

    /// Whether the line is blank or a comment.
    pub fn is_trivia(&self) -> bool {
        self.is_empty() || self.is_comment()
    }

    pub fn is_dash(&self) -> bool {
        starts_list_item(self.text)
    }

    pub fn is_heading(&self) -> bool {
        self.column == 0 && self.is_comment() && self.text.trim_start_matches('#').starts_with(' ')
    }

    pub fn is_conflict_marker(&self) -> bool {
        const MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
        self.column == 0
            && self.text.starts_with(['<', '|', '=', '>'])
            && MARKERS.contains(&self.text.split(' ').next().unwrap_or_default())
    }
}

pub(super) fn starts_list_item(text: &str) -> bool {
    text.strip_prefix('-').is_some_and(|rest| rest.is_empty() || rest.starts_with(is_blank))
}

pub fn lines(text: &str, span: Span) -> impl Iterator<Item = Line<'_>> + Clone {
    std::iter::successors(Line::at(text, span.start, span.end), move |line| {
        Line::at(text, line.next(), span.end)
    })
}
