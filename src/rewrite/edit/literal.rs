//! Recovers the text that the author meant from a value that is not valid YAML.

use crate::rewrite::Recovery;
use crate::syntax::{Escape, closing_quote, escapes, has_dialogue, is_blank};

pub fn text(source: &str, recovery: Recovery) -> Option<String> {
    let inside = |marks: usize| source.get(marks..source.len().checked_sub(marks)?);
    let quote = source.chars().next()?;
    Some(match recovery {
        Recovery::AsTyped => join_lines(source),
        Recovery::Script => keep_lines(source),
        Recovery::Escaped => unescape(&join_lines(inside(1)?)),
        Recovery::DoubleQuoted => join_lines(inside(2)?),
        Recovery::Unescaped if quote == '"' => join_lines(inside(1)?).replace("\\\"", "\""),
        Recovery::Unescaped => join_lines(inside(1)?).replace("''", "'").replace("\\'", "'"),
        Recovery::TripleQuoted => join_lines(inside(3)?),
        Recovery::TrailingComma => unquote(source.get(..=closing_quote(source)?)?),
        Recovery::FirstLineQuoted => {
            let (quoted, rest) = source.split_at(closing_quote(source)? + 1);
            join_lines(&(unquote(quoted) + rest))
        }
        Recovery::TextOnHeader => {
            let (header, text) = source.split_once(' ')?;
            under_header(header, text)
        }
        Recovery::QuotedHeader => {
            let (header, text) = source.split_once('\n')?;
            under_header(header.trim().trim_matches(quote), text.trim_start())
        }
    })
}

/// Returns the value of a block scalar with this `header` and `text`. `|` keeps all line breaks,
/// `|-` keeps all but the final one, and `>` joins the lines.
fn under_header(header: &str, text: &str) -> String {
    match header {
        "|-" => keep_lines(text),
        "|" | "|+" => keep_lines(text) + "\n",
        _ => join_lines(text),
    }
}

/// Keeps the line breaks, and removes the common indentation from the lines after the first.
fn keep_lines(source: &str) -> String {
    let indent = |line: &str| line.chars().take_while(|&c| is_blank(c)).count();
    let later = source.lines().skip(1).filter(|line| !line.chars().all(is_blank));
    let margin = later.map(indent).min().unwrap_or(0);
    let mut lines = source.lines();
    let mut text = lines.next().unwrap_or_default().trim_matches(is_blank).to_owned();
    for line in lines {
        text.push('\n');
        text.extend(line.trim_end_matches(is_blank).chars().skip(margin));
    }
    text
}

fn unquote(quoted: &str) -> String {
    let inside = &quoted[1..quoted.len() - 1];
    if quoted.starts_with('"') { unescape(inside) } else { inside.replace("''", "'") }
}

fn unescape(source: &str) -> String {
    let mut text = String::new();
    let mut at = 0;
    for (span, escape) in escapes(source) {
        if let Escape::Char(c) | Escape::Surrogates(c) = escape {
            text.push_str(&source[at..span.start]);
            text.push(c);
            at = span.end;
        } else if source[span.end..].starts_with('\'') {
            text.push_str(&source[at..span.start]);
            at = span.end;
        }
    }
    text + &source[at..]
}

/// Joins lines with spaces as YAML does. It keeps the line breaks in a Markdown list, and in an
/// example conversation with lines such as `user: ...`.
fn join_lines(source: &str) -> String {
    if !source.contains('\n') {
        return source.to_owned();
    }
    if has_dialogue(source) {
        return keep_lines(source);
    }
    let mut text = String::new();
    let mut blank_lines = 0;
    for line in source.lines().map(|line| line.trim_matches(is_blank)) {
        if line.is_empty() {
            blank_lines += 1;
            continue;
        }
        match std::mem::take(&mut blank_lines) {
            _ if text.is_empty() => {}
            0 if is_list_item(line) => text.push('\n'),
            0 => text.push(' '),
            breaks => text.push_str(&"\n".repeat(breaks)),
        }
        text.push_str(line);
    }
    text
}

fn is_list_item(line: &str) -> bool {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    line.starts_with("- ")
        || line.starts_with("* ")
        || (unnumbered.len() < line.len() && unnumbered.starts_with(". "))
}
