//! Writes a string as YAML in a form that every parser reads back as the same string.

use std::fmt::Write;

use crate::rewrite::TextStyle;
use crate::syntax::{is_blank, is_unprintable, looks_mistyped, yaml};

pub enum Spelling {
    Inline(String),
    Block {
        header: &'static str,
        lines: Vec<String>,
    },
    /// A block list. Its items are already written as YAML.
    List(Vec<String>),
}

pub fn spell(text: &str, style: TextStyle, indent_width: usize) -> Spelling {
    match style {
        TextStyle::Folded(width) if fits_block(text) && !text.contains('\n') => {
            Spelling::Block { header: ">-", lines: wrap(text, width.saturating_sub(indent_width)) }
        }
        _ if is_plain(text) => Spelling::Inline(text.to_owned()),
        TextStyle::Quoted if !text.contains('\n') => Spelling::Inline(quoted(text)),
        _ if fits_block(text) => {
            let header = if text.ends_with('\n') { "|" } else { "|-" };
            Spelling::Block { header, lines: text.lines().map(str::to_owned).collect() }
        }
        _ => Spelling::Inline(quoted(text)),
    }
}

/// Writes `text` on one line: without quotes if possible, and otherwise with quotes.
pub fn inline(text: &str) -> String {
    if is_plain(text) && !looks_mistyped(text) { text.to_owned() } else { quoted(text) }
}

fn needs_escape(c: char) -> bool {
    is_unprintable(c) || matches!(c, '\r' | '\u{feff}')
}

fn is_plain(text: &str) -> bool {
    let reserved_start = text.starts_with(|c| is_blank(c) || "?:,[]{}#&*!|>'\"%@`".contains(c))
        || text.strip_prefix('-').is_some_and(|rest| rest.is_empty() || rest.starts_with(is_blank));
    !reserved_start
        && !yaml::is_typed(text)
        && !text.ends_with(|c| is_blank(c) || c == ':')
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(|c| needs_escape(c) || matches!(c, '\t' | '\n'))
}

/// Whether `text` can be written as a `|` or `>` block. It must not start with a space (that needs
/// a header like `|2`), have a line that ends in a space (editors strip those), or have a `---`
/// line (Codex ends the frontmatter there, even if the line is indented).
fn fits_block(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with(|c| is_blank(c) || c == '\n')
        && !text.ends_with("\n\n")
        && !text.contains(needs_escape)
        && !text.lines().any(|line| line.ends_with([' ', '\t']) || line.trim() == "---")
}

/// Puts `text` in double quotes, or in single quotes if that needs fewer escapes.
pub fn quoted(text: &str) -> String {
    let only_double = text.contains(|c| needs_escape(c) || matches!(c, '\t' | '\n'));
    if !only_double && text.matches('\'').count() < text.matches(['"', '\\']).count() {
        return format!("'{}'", text.replace('\'', "''"));
    }
    double_quoted(text)
}

pub fn double_quoted(text: &str) -> String {
    let mut spelled = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => spelled.extend(['\\', c]),
            '\n' => spelled.push_str("\\n"),
            '\t' => spelled.push_str("\\t"),
            _ if needs_escape(c) => drop(write!(spelled, "\\u{:04x}", u32::from(c))),
            _ => spelled.push(c),
        }
    }
    spelled + "\""
}

/// Wraps `text` for a `>` block. It breaks only at a single space, because YAML turns each line
/// break back into exactly one space.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let is_break =
        |&at: &usize| !text[..at].ends_with(is_blank) && !text[at + 1..].starts_with(is_blank);
    let ends = text.match_indices(' ').map(|(at, _)| at).filter(is_break).chain([text.len()]);
    let mut lines: Vec<String> = Vec::new();
    let (mut start, mut used) = (0, 0);
    for end in ends {
        let word = &text[start..end];
        let length = word.chars().count();
        match lines.last_mut() {
            Some(line) if used + 1 + length <= width => {
                line.extend([" ", word]);
                used += 1 + length;
            }
            _ => {
                lines.push(word.to_owned());
                used = length;
            }
        }
        start = end + 1;
    }
    lines
}
