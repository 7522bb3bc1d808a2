//! Finds the names of known fields in a line, in any spelling and with any Markdown around them.

use super::fit;
use super::fit::Fit;
use crate::catalog::{Field, Kind};
use crate::syntax::{Line, Span, is_blank, real_comment};

pub const BULLETS: &str = "-*+•◦▪●‣·–—>";
const COLONS: [char; 4] = [':', '：', '﹕', '꞉'];
/// The emphasis marks and quotes that Markdown and word processors put around a word.
const MARKS: &str = "*_`\"'“”‘’";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    /// Several words joined together, as in `allowed_tools`. This does not occur in ordinary prose.
    Compound,
    /// One word in lower case, as in `model`.
    Word,
    /// Spelled as in a sentence: `Model`, `when to use`.
    Loose,
    /// A name of several words, such as `allowed-tools`, with one or two wrong letters.
    NearMiss,
}

#[derive(Debug, Clone, Copy)]
pub struct Mention {
    pub field: &'static Field,
    /// Whether the field has no effect, because no loader reads it.
    pub has_no_effect: bool,
    pub spelling: Spelling,
    pub key: Span,
    /// The key with everything typed around it, up to its value, such as `- **model**: `.
    pub typed: Span,
    pub starts_line: bool,
    pub has_colon: bool,
    pub value: Span,
    pub fit: Fit,
}

/// Finds a field name that ends at offset `end` of the line's text. The field's value is read up to
/// offset `limit`.
pub fn ending_at(
    kind: &'static Kind,
    line: &Line,
    end: usize,
    limit: usize,
    below: Option<&Line>,
) -> Option<Mention> {
    let text = &line.text[..limit];
    let exact = name_ending(kind, text.get(..end)?);
    let near = if exact.is_some_and(|(field, _)| field.is_compound()) {
        None
    } else {
        near_miss(kind, &text[..end])
    };
    let (field, start) = near.or(exact)?;
    let (before, name) = (&text[..start], &text[start..end]);
    let starts_line = is_decoration(before);
    let is_part_of_a_name =
        !starts_line && before.strip_suffix(['-', '_', '/']).is_some_and(ends_in_letter);
    let opening = &before[before.trim_end_matches(|c| MARKS.contains(c)).len()..];
    let (rest, marks, has_colon) = after_key(field, &text[end..], opening.chars().count())?;
    let kept: usize = opening.chars().rev().take(marks).map(char::len_utf8).sum();
    let lead = before[..start - kept].trim_end_matches(is_blank).len();
    let comment = real_comment(rest).unwrap_or(rest.len());
    let value = rest[..comment].trim_end_matches(is_blank);
    let fit = fit::of(field, value, below);
    if is_part_of_a_name && !(field.is_compound() && fit == Fit::Certain) {
        return None;
    }
    let at = |offset: usize| line.content.start + offset;
    let value_start = at(limit - rest.len());
    Some(Mention {
        field,
        has_no_effect: kind.find(&field.name).is_none(),
        spelling: if near.is_some() { Spelling::NearMiss } else { spelling(field, name) },
        key: Span::new(at(start), at(end)),
        typed: Span::new(if starts_line { line.start() } else { at(lead) }, value_start),
        starts_line,
        has_colon,
        value: Span::new(value_start, value_start + value.len()),
        fit,
    })
}

/// Returns the end offsets of the words that could be a key, last first. These are the first few
/// words of the line, any word joined with `-` or `_`, and any word before a colon.
pub fn candidates(text: &str) -> Vec<usize> {
    /// The maximum number of words in a field's name.
    const MOST_WORDS: usize = 3;
    let bytes = text.as_bytes();
    let first = std::iter::successors(word_end(bytes, 0), |&end| word_end(bytes, end));
    let mut ends: Vec<usize> = Vec::with_capacity(16);
    ends.extend(first.take(MOST_WORDS));
    for at in memchr::memchr2_iter(b'-', b'_', bytes) {
        if is_joint(bytes, at) && ends.last().is_some_and(|&last| last < at) {
            ends.extend(word_end(bytes, at));
        }
    }
    // These are the first UTF-8 bytes of the characters in `COLONS`.
    for at in
        memchr::memchr3_iter(b':', 0xEF, 0xEA, bytes).filter(|&at| text[at..].starts_with(COLONS))
    {
        let key = text[..at].trim_end_matches(|c| c == ' ' || MARKS.contains(c));
        if key.ends_with(|c: char| c.is_ascii_alphanumeric()) {
            ends.push(key.len());
        }
    }
    ends.sort_unstable_by(|a, b| b.cmp(a));
    ends.dedup();
    ends
}

/// Returns the end of the next word. A compound such as `allowed-tools` counts as one word.
fn word_end(bytes: &[u8], from: usize) -> Option<usize> {
    let start = from + bytes[from..].iter().position(u8::is_ascii_alphanumeric)?;
    let is_past = |&at: &usize| !bytes[at].is_ascii_alphanumeric() && !is_joint(bytes, at);
    Some((start..bytes.len()).find(is_past).unwrap_or(bytes.len()))
}

fn is_joint(bytes: &[u8], at: usize) -> bool {
    let is_letter = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphanumeric);
    matches!(bytes[at], b'-' | b'_') && at > 0 && is_letter(at - 1) && is_letter(at + 1)
}

fn ends_in_letter(text: &str) -> bool {
    text.ends_with(char::is_alphanumeric)
}

/// Whether `text` starts with the comment marker of another language, such as `//`.
pub fn starts_comment(text: &str) -> bool {
    const OPENERS: [&str; 10] = ["<!--", "//", "/*", "(*", "{#", "{{!", ";", "%", "-- ", "REM "];
    OPENERS.iter().any(|opener| text.starts_with(opener))
}

/// Whether the text before a key is only decoration: at most one bullet or number, then emphasis
/// marks or quotes. Any other prefix may be meant to comment the key out.
pub fn is_decoration(before: &str) -> bool {
    let unnumbered = before.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_number = unnumbered.strip_prefix(['.', ')']).filter(|_| unnumbered != before);
    let rest = after_number.or(before.strip_prefix(|c| BULLETS.contains(c))).unwrap_or(before);
    rest.trim_start_matches(is_blank).chars().all(|c| MARKS.contains(c))
}

/// Finds the field with the longest name that `text` ends with, and the offset where the name
/// starts.
fn name_ending(kind: &'static Kind, text: &str) -> Option<(&'static Field, usize)> {
    let mut found: Option<(&Field, usize)> = None;
    for &(field, name) in kind.spellings_ending_in(text.bytes().next_back()?) {
        if let Some(start) = start_of(name, text)
            && found.is_none_or(|(_, other)| start < other)
        {
            found = Some((field, start));
        }
    }
    found
}

/// Finds a permission field whose name is almost the same as the last word of `text`.
fn near_miss(kind: &'static Kind, text: &str) -> Option<(&'static Field, usize)> {
    let is_joiner = |c: char| matches!(c, '-' | '_' | '‐' | '–');
    // Every field name of several words is at least this long, even with two letters missing.
    const SHORTEST: usize = 8;
    if text.as_bytes().last_chunk::<SHORTEST>()?.contains(&b' ') {
        return None;
    }
    let start = text.trim_end_matches(|c: char| c.is_ascii_alphabetic() || is_joiner(c)).len();
    let word = text[start..].trim_start_matches(is_joiner);
    if word.len() < SHORTEST {
        return None;
    }
    let is_near = |field: &&Field| {
        // The cheap comparisons come first, because they rule out most words.
        field.affects_permissions()
            && word.len().abs_diff(field.name.len()) < 5
            && word
                .bytes()
                .take(3)
                .any(|letter| field.name.as_bytes()[0] == letter.to_ascii_lowercase())
            && field.is_compound()
            && field.is_near(word)
    };
    Some((kind.fields.iter().find(is_near)?, text.len() - word.len()))
}

/// If `text` ends with `name`, returns where the name starts. Ignores letter case, and accepts any
/// one separator, or none, between the name's words.
fn start_of(name: &str, text: &str) -> Option<usize> {
    let mut text = text.as_bytes();
    for letter in name.bytes().rev() {
        if letter.is_ascii_alphanumeric() {
            text = text.split_last().filter(|(last, _)| last.eq_ignore_ascii_case(&letter))?.1;
        }
        if !letter.is_ascii_lowercase() {
            if let [rest @ .., b'-' | b'_' | b' '] = text {
                text = rest;
            }
            text = text.strip_suffix(b"\\").unwrap_or(text);
        }
    }
    Some(text.len())
}

fn spelling(field: &Field, typed: &str) -> Spelling {
    if field.is_compound() && !typed.contains(' ') {
        Spelling::Compound
    } else if typed == field.name {
        Spelling::Word
    } else {
        Spelling::Loose
    }
}

/// Parses the text after a key that has `opened` marks, such as `*` or `"`, before it. Returns the
/// value, how many of those marks are closed, and whether there is a colon.
fn after_key<'a>(field: &Field, text: &'a str, opened: usize) -> Option<(&'a str, usize, bool)> {
    let unmark = |text| {
        let closing = str::chars(text).take(opened).take_while(|&c| MARKS.contains(c));
        let (count, length) = closing.fold((0, 0), |(n, length), c| (n + 1, length + c.len_utf8()));
        (&text[length..], count)
    };
    let (unmarked, marks) = unmark(text);
    let spaced = unmarked.trim_start_matches(is_blank);
    let after_colon = spaced.trim_start_matches(COLONS);
    if after_colon.starts_with("//") {
        return None;
    }
    if after_colon.len() < spaced.len() {
        let (rest, marks) = if marks == 0 { unmark(after_colon) } else { (after_colon, marks) };
        return Some((rest.trim_start_matches(is_blank), marks, true));
    }
    // After the name of a permission field such as `allowed-tools`, treat punctuation that cannot
    // start a value as a mistyped colon.
    let is_stray =
        |c: char| !c.is_alphanumeric() && !"[{\"'#".contains(c) && field.affects_permissions();
    let separator = |c| matches!(c, '=' | ';') || is_stray(c);
    let rest = spaced.strip_prefix(separator).unwrap_or(spaced).trim_start_matches(is_blank);
    (rest.is_empty() || rest.len() < unmarked.len()).then_some((rest, marks, false))
}
