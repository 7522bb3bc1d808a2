//! Works out what the author meant by the quotes in a value that is not valid YAML.

use crate::rewrite::Recovery;
use crate::rules::Diagnostic;
use crate::syntax::{Escape, Span, closing_quote, escapes, is_blank};

/// How to recover the text of a value that starts with a quote. `None` if the quote is never
/// closed.
pub fn recovery(source: &str) -> Option<Recovery> {
    let quote = source.chars().next()?;
    let triple = quote.to_string().repeat(3);
    if source.len() > 6 && source.starts_with(&triple) && source.ends_with(&triple) {
        return Some(Recovery::TripleQuoted);
    }
    let inside = source.strip_prefix(&triple[1..]).and_then(|rest| rest.strip_suffix(&triple[1..]));
    if inside.is_some_and(|inside| !inside.is_empty() && !inside.contains([quote, '\\'])) {
        return Some(Recovery::DoubleQuoted);
    }
    let is_enclosed = source.len() > 1 && source.ends_with(quote);
    let Some(close) = closing_quote(source) else {
        return is_enclosed.then_some(Recovery::Unescaped);
    };
    let (first, rest) = source.split_at(close + 1);
    let first_is_sound = !first.contains('\n') && (quote == '\'' || escapes(first).all(is_valid));
    let ends_line = rest.trim_start_matches(is_blank).starts_with(['\r', '\n']);
    Some(match rest {
        "" => backslashes(source, false),
        "," if first_is_sound => Recovery::TrailingComma,
        _ if ends_line && is_header(&first[1..close]) => Recovery::QuotedHeader,
        _ if is_enclosed && !is_phrase_list(source, close, quote) => backslashes(source, true),
        _ if ends_line && first_is_sound => Recovery::FirstLineQuoted,
        _ if closes_phrase(source, close) => Recovery::AsTyped,
        _ => return None,
    })
}

pub fn unclosed(at: usize) -> Diagnostic {
    Diagnostic::new(Span::new(at, at + 1), "this quote is never closed")
        .help("Close it at the end of the value, or remove it.")
}

pub fn is_header(text: &str) -> bool {
    matches!(text, "|" | "|-" | "|+" | ">" | ">-" | ">+")
}

fn is_valid((_, escape): (Span, Escape)) -> bool {
    matches!(escape, Escape::Char(_) | Escape::Surrogates(_))
}

/// Decides whether backslashes are escapes or literal text. They are literal if one of them is not
/// a valid escape, as in `"D:\plots\new"`. They are also literal if the text has unescaped quotes,
/// unless it also has an obvious escape such as `\"`.
fn backslashes(source: &str, has_stray_quotes: bool) -> Recovery {
    let inside = &source[1..source.len() - 1];
    let is_deliberate =
        || ["\\\"", "\\'", "\\\\", "\\u"].iter().any(|escape| inside.contains(escape));
    if source.starts_with('"')
        && escapes(inside)
            .all(|escape| is_valid(escape) || inside[escape.0.end..].starts_with('\''))
        && (!has_stray_quotes || is_deliberate())
    {
        Recovery::Escaped
    } else {
        Recovery::Unescaped
    }
}

/// Whether the quote at `at` closes a phrase, and is not an apostrophe or an opening quote.
fn closes_phrase(source: &str, at: usize) -> bool {
    let opens = |c: char| c.is_whitespace() || "([:：".contains(c);
    at > 1
        && !source[..at].ends_with(opens)
        && !source[at + 1..].starts_with(|c: char| c.is_ascii_alphanumeric())
}

/// Whether the first and last quotes belong to separate phrases, as in `"Dig" then "sow"`, and do
/// not enclose the whole value.
fn is_phrase_list(source: &str, close: usize, quote: char) -> bool {
    // Chinese and Japanese put no spaces around these words for "and" and "or".
    const JOINERS: &str = "或和与及跟やとか";
    let is_joined =
        source[close + 1..].starts_with(|c: char| !c.is_alphanumeric() || JOINERS.contains(c));
    let last = source[close + 1..source.len() - 1].rsplit_once(quote);
    let opens_last = last.is_some_and(|(before, phrase)| {
        phrase.starts_with(|c: char| !c.is_whitespace() && !",.;:)".contains(c))
            && !before.ends_with(|c: char| c.is_ascii_alphanumeric())
    });
    closes_phrase(source, close) && is_joined && opens_last
}
