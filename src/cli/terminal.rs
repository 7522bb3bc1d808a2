//! Printing that survives a closed pipe, and keeps a skill's text from sending commands to
//! the terminal or a CI runner.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::{LazyLock, OnceLock};

use clap::ColorChoice;
use console::Term;

use crate::workspace::paths;

static LOST_OUTPUT: OnceLock<String> = OnceLock::new();

pub fn set_color(choice: ColorChoice) {
    if choice != ColorChoice::Auto {
        console::set_colors_enabled(choice == ColorChoice::Always);
        console::set_colors_enabled_stderr(choice == ColorChoice::Always);
    }
}

/// Prints a report.
pub fn out(bytes: impl AsRef<[u8]>) {
    verbatim(without_commands(bytes.as_ref()));
}

/// Prints the bytes unchanged, for a program to read. A closed pipe, as with `head`, is not an
/// error, but a full disk is.
pub fn verbatim(bytes: impl AsRef<[u8]>) {
    if bytes.as_ref().is_empty() {
        return;
    }
    let mut stdout = io::stdout().lock();
    if let Err(error) = stdout.write_all(bytes.as_ref()).and_then(|()| stdout.flush())
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        LOST_OUTPUT.get_or_init(|| paths::describe(&error));
    }
}

pub fn lost_output() -> Option<&'static String> {
    LOST_OUTPUT.get()
}

pub fn err(text: &str) {
    // Ignore a failure, because standard error is where it would be reported.
    let _ = io::stderr().write_all(&without_commands(text.as_bytes()));
}

/// The separator between two sentences of a summary. On a terminal it is a line break, so that a
/// suggested command is not wrapped in the middle.
pub fn sentence_gap() -> &'static str {
    if io::stderr().is_terminal() { "\n" } else { " " }
}

/// The width of the terminal. A pipe has no limit.
fn columns(stream: &Term) -> usize {
    stream.size_checked().map_or(usize::MAX, |(_, columns)| columns.into())
}

/// The widths of standard output and error. They are measured once, because every message needs one.
pub static OUTPUT_COLUMNS: LazyLock<usize> = LazyLock::new(|| columns(&Term::stdout()));
pub static ERROR_COLUMNS: LazyLock<usize> = LazyLock::new(|| columns(&Term::stderr()));

pub fn fits_output(text: &str) -> bool {
    text.lines().all(|line| console::measure_text_width(line) <= *OUTPUT_COLUMNS)
}

/// One line for standard output, wrapped to fit it and with a line break at the end.
pub fn output_line(text: &str, indent: &str) -> String {
    wrapped(text, indent, *OUTPUT_COLUMNS) + "\n"
}

/// Breaks one line between words to fit `columns`, and puts `indent` before each later line. Text
/// in backticks stays on one line if it fits, so that a command can be copied.
pub fn wrapped(text: &str, indent: &str, columns: usize) -> String {
    if text.len() <= columns {
        return text.to_owned();
    }
    let (mut out, mut used) = (String::new(), 0);
    let mut is_in_code = false;
    let ends_word = |c: char| {
        is_in_code ^= c == '`';
        c == ' ' && !is_in_code
    };
    let is_too_wide = |word: &str| console::measure_text_width(word) + indent.len() > columns;
    let words = text.split_inclusive(ends_word).flat_map(|word| {
        let must_break = is_too_wide(word);
        word.split_inclusive(move |c| must_break && c == ' ')
    });
    for word in words {
        if used > 0 && used + console::measure_text_width(word.trim_end()) > columns {
            out = format!("{}\n{indent}", out.trim_end());
            used = indent.len();
        }
        out += word;
        used += console::measure_text_width(word);
    }
    out
}

/// Whether GitHub Actions would run this line of output as a workflow command.
pub fn is_command(line: &str) -> bool {
    line.trim_start().starts_with("::")
}

/// `text` with a backslash before each `::` that starts a line.
fn without_commands(text: &[u8]) -> Vec<u8> {
    let mut safe = Vec::with_capacity(text.len());
    for line in text.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
        match memchr::memmem::find(line, b"::") {
            Some(at) if is_command(&String::from_utf8_lossy(line)) => {
                safe.extend([&line[..at], b"\\", &line[at..]].concat())
            }
            _ => safe.extend_from_slice(line),
        }
    }
    safe
}

pub fn json(value: &impl serde::Serialize) {
    match serde_json::to_string_pretty(value) {
        Ok(text) => verbatim(escape_json(&text) + "\n"),
        Err(error) => drop(LOST_OUTPUT.set(error.to_string())),
    }
}

/// Escapes the control characters above U+007E, which serde_json leaves as they are. They can
/// occur only inside strings, so the JSON stays valid.
fn escape_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        let is_direction_mark = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}');
        if c > '~' && (controls_terminal(c) || is_direction_mark) {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Whether it is a control character, a line or paragraph separator, or a direction override.
fn controls_terminal(c: char) -> bool {
    (c.is_control() && c != '\t') || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with the characters that could control a terminal escaped.
pub fn clean(text: &str) -> Cow<'_, str> {
    let is_plain = text.bytes().fold(true, |all, byte| all & (b' '..=b'~').contains(&byte));
    if is_plain || !text.contains(controls_terminal) {
        return Cow::Borrowed(text);
    }
    text.chars()
        .map(|c| if controls_terminal(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// A path as messages show it.
pub fn path(path: &Path) -> String {
    clean(&paths::with_slashes(&shown_path(path))).into_owned()
}

/// Makes `path` relative to the working folder. A name such as `::x` becomes `./::x`, so that
/// GitHub Actions does not run it as a command.
pub fn shown_path(path: &Path) -> Cow<'_, Path> {
    let path = paths::shown(path);
    if is_command(&path.to_string_lossy()) { Path::new(".").join(path).into() } else { path.into() }
}

/// `word`, in quotes if a shell needs them.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let is_safe = |c: char| c.is_alphanumeric() || "-_./+=,:@".contains(c);
    if word.chars().all(is_safe) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

#[cfg(test)]
mod tests {
    use super::wrapped;

    #[test]
    fn text_in_backticks_is_broken_only_if_it_is_too_wide() {
        assert_eq!(wrapped("then run `sow it` now", "", 14), "then run\n`sow it` now");
        assert_eq!(wrapped("a `lone mark in a long line", "", 14), "a `lone mark\nin a long line");
    }
}
