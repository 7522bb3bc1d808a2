//! The rules for what a plain (unquoted) or quoted scalar may contain.

use super::{Flaw, Span};

/// Whether PyYAML rejects `c`, or some parser treats it as a line break.
pub fn is_unprintable(c: char) -> bool {
    (c.is_control() && !matches!(c, '\t' | '\n' | '\r'))
        || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
}

pub fn has_unprintable(text: &str) -> bool {
    let is_control =
        |byte: u8| (byte < b' ') & !matches!(byte, b'\t' | b'\n' | b'\r') | (byte == 0x7f);
    // In UTF-8, every non-ASCII unprintable character starts with one of these bytes.
    let mut candidates = memchr::memchr3_iter(0xc2, 0xe2, 0xef, text.as_bytes());
    text.bytes().fold(false, |any, byte| any | is_control(byte))
        || candidates.any(|at| text[at..].starts_with(is_unprintable))
}

fn ends_token(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with([' ', '\t', '\r', '\n'])
}

/// Whether `text` starts with a character that YAML does not allow at the start of a plain scalar.
pub(super) fn starts_with_indicator(text: &str) -> bool {
    match text.bytes().next() {
        Some(b'-' | b'?' | b':') => ends_token(&text[1..]),
        Some(first) => b",[]{}#&*!|>'\"%@`".contains(&first),
        None => false,
    }
}

/// The offset of the first colon that would end a key.
pub(super) fn key_colon(text: &str) -> Option<usize> {
    memchr::memchr_iter(b':', text.as_bytes()).find(|&at| ends_token(&text[at + 1..]))
}

fn hashes_after_blank(text: &str) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b'#', text.as_bytes())
        .filter(|&at| at == 0 || matches!(text.as_bytes()[at - 1], b' ' | b'\t'))
}

/// The offset at which YAML would start a comment in an unquoted line.
pub(super) fn yaml_comment(line: &str) -> Option<usize> {
    hashes_after_blank(line).next()
}

/// Finds a comment that the author intended: a `#` with spaces around it, outside double quotes and
/// backticks. Unlike in YAML, the `#12` in `fixes #12` does not count.
pub fn real_comment(line: &str) -> Option<usize> {
    let (mut counted, mut marks) = (0, 0);
    hashes_after_blank(line).find(|&at| {
        marks += line[counted..at].matches(['"', '`']).count();
        counted = at;
        marks % 2 == 0 && ends_token(&line[at + 1..])
    })
}

/// A fast check that `line` has only characters that are always valid inside a plain scalar.
pub(super) fn is_ordinary(line: &str) -> bool {
    let is_text = |byte: u8| (b' '..=b'~').contains(&byte) & (byte != b':') & (byte != b'#');
    // `fold` has no early exit, so the compiler can vectorise it.
    line.bytes().fold(true, |all, byte| all & is_text(byte)) && !line.ends_with(' ')
}

/// Finds an error in one line of a plain scalar. It does not check the first character.
pub(super) fn plain_flaw(line: &str) -> Option<Flaw> {
    if key_colon(line).is_some() {
        Some(Flaw::Colon)
    } else if line.contains('\t') {
        Some(Flaw::Tab)
    } else {
        has_unprintable(line).then_some(Flaw::Unprintable)
    }
}

/// The offset of the quote that closes the one at the start of `text`.
pub fn closing_quote(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let quote = *bytes.first()?;
    let mut at = 1;
    loop {
        at += memchr::memchr2(quote, b'\\', bytes.get(at..)?)?;
        match (quote, bytes[at]) {
            (b'"', b'\\') => at += 2,
            (_, b'\\') => at += 1,
            (b'\'', _) if bytes.get(at + 1) == Some(&b'\'') => at += 2,
            _ => return Some(at),
        }
    }
}

/// The meaning of a backslash escape in a double-quoted scalar.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Escape {
    Char(char),
    /// A pair of `\u` escapes, which is how JSON writes an emoji. YAML does not allow such pairs.
    Surrogates(char),
    LineBreak,
    Invalid,
}

pub fn escapes(text: &str) -> impl Iterator<Item = (Span, Escape)> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + text[from..].find('\\')?;
        let (length, escape) = read_escape(&text[start + 1..]).unwrap_or((0, Escape::Invalid));
        from = start + 1 + length;
        Some((Span::new(start, from), escape))
    })
}

fn read_escape(rest: &str) -> Option<(usize, Escape)> {
    const NAMES: &str = "0abt\tnvfre \"/\\N_LP";
    const MEANINGS: &str = "\0\x07\x08\t\t\n\x0b\x0c\r\x1b \"/\\\u{85}\u{a0}\u{2028}\u{2029}";
    let hex = |from: usize, digits: usize| {
        let text = rest.get(from..from + digits)?;
        text.bytes().all(|b| b.is_ascii_hexdigit()).then(|| u32::from_str_radix(text, 16).ok())?
    };
    let digits = match rest.chars().next()? {
        '\n' | '\r' => return Some((0, Escape::LineBreak)),
        'x' => 2,
        'u' => 4,
        'U' => 8,
        name => return Some((1, Escape::Char(MEANINGS.chars().nth(NAMES.find(name)?)?))),
    };
    let code = hex(1, digits)?;
    if let Some(c) = char::from_u32(code) {
        return Some((1 + digits, Escape::Char(c)));
    }
    let low = hex(7, 4).filter(|_| digits == 4 && rest.get(5..7) == Some("\\u"))?;
    let pair = [u16::try_from(code).ok()?, u16::try_from(low).ok()?];
    Some((11, Escape::Surrogates(char::decode_utf16(pair).next()?.ok()?)))
}

/// Finds an error inside a quoted scalar that is properly closed.
pub(super) fn quoted_flaw(quoted: &str) -> Option<Flaw> {
    let refused = |(_, escape)| matches!(escape, Escape::Invalid | Escape::Surrogates(_));
    if quoted.starts_with('"') && escapes(quoted).any(refused) {
        Some(Flaw::Escape)
    } else {
        has_unprintable(quoted).then_some(Flaw::Unprintable)
    }
}
