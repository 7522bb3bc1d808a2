//! Verifies that a repaired value is the text that the author typed.

use crate::rewrite::Recovery;
use crate::syntax::{is_blank, yaml};

pub fn same_words(one: &str, other: &str) -> bool {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| c.is_whitespace() || is_blank(c)).filter(|word| !word.is_empty())
    }
    words(one).eq(words(other))
}

/// Whether `value` is the text in `source`. If `source` is one line, the two must match exactly. If
/// it has several lines, the whitespace between words may differ.
pub fn is_typed_text(source: &str, recovery: Recovery, value: &str) -> bool {
    expected(source, recovery).is_some_and(|text| {
        if keeps_lines(source, recovery) {
            text.trim().lines().count() == value.trim().lines().count() && same_words(&text, value)
        } else if source.contains('\n') {
            same_words(&text, value)
        } else {
            text == value
        }
    })
}

/// Whether the line breaks matter, as they do in a script, a `|` block or an `<example>` block.
fn keeps_lines(source: &str, recovery: Recovery) -> bool {
    match recovery {
        Recovery::Script => true,
        Recovery::TextOnHeader => source.starts_with('|'),
        Recovery::AsTyped => source.contains("\n<example>"),
        _ => false,
    }
}

fn expected(source: &str, recovery: Recovery) -> Option<String> {
    let between = |mark: &str| source.strip_prefix(mark)?.strip_suffix(mark);
    let (first_line, later_lines) = source.split_once('\n').unwrap_or((source, ""));
    match recovery {
        Recovery::AsTyped | Recovery::Script => Some(source.to_owned()),
        Recovery::DoubleQuoted => between("\"\"").or(between("''")).map(str::to_owned),
        Recovery::Escaped => read(&requoted(between("\"")?)?),
        Recovery::Unescaped => between("\"")
            .map(|inside| inside.replace("\\\"", "\""))
            .or_else(|| Some(between("'")?.replace("''", "'").replace("\\'", "'"))),
        Recovery::TripleQuoted => between("\"\"\"").or(between("'''")).map(str::to_owned),
        Recovery::TrailingComma => read(source.strip_suffix(',')?),
        Recovery::FirstLineQuoted => Some(format!("{} {later_lines}", read(first_line)?)),
        Recovery::TextOnHeader => {
            Some(source.strip_prefix(['|', '>'])?.trim_start_matches(['+', '-']).to_owned())
        }
        Recovery::QuotedHeader => {
            read(first_line)?.chars().all(|c| "|>+-".contains(c)).then(|| later_lines.to_owned())
        }
    }
}

fn read(quoted: &str) -> Option<String> {
    yaml::read(quoted).ok()?.text().map(str::to_owned)
}

/// Turns `inside` into a valid double-quoted scalar, so that yaml-rust2 can resolve its escapes.
fn requoted(inside: &str) -> Option<String> {
    let mut quoted = String::from('"');
    let mut chars = inside.chars();
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        match (c, surrogate_pair(rest)) {
            ('\\', Some(joined)) => {
                quoted.push_str(&joined);
                chars.nth(10);
            }
            ('\\', None) if rest.starts_with('\'') => {}
            ('\\', None) => quoted.extend([c, chars.next()?]),
            ('"', _) => quoted.push_str("\\\""),
            ('\0', _) => quoted.push_str("\\0"),
            ('\r' | '\n', _) => quoted.push(' '),
            _ => quoted.push(c),
        }
    }
    Some(quoted + "\"")
}

/// Decodes an escaped UTF-16 surrogate pair, such as `uD83C\uDF31`, at the start of `text`.
fn surrogate_pair(text: &str) -> Option<String> {
    let (high, low) = text.get(..11)?.strip_prefix('u')?.split_once("\\u")?;
    let units = [u16::from_str_radix(high, 16).ok()?, u16::from_str_radix(low, 16).ok()?];
    String::from_utf16(&units).ok().filter(|joined| joined.chars().count() == 1)
}
