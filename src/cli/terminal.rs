//! Printing that survives a closed pipe, and keeps a skill's text from steering the terminal
//! or a CI runner.

use std::borrow::Cow;
use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::OnceLock;

use clap::ColorChoice;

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

/// Prints what a program must get exactly. A reader that has left, such as `head`, is no failure.
/// A full disk is.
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
    // There is nowhere left to report a failure of this.
    let _ = io::stderr().write_all(&without_commands(text.as_bytes()));
}

/// What separates two sentences of a summary. A terminal would wrap a long line inside a command.
pub fn sentence_gap() -> &'static str {
    if io::stderr().is_terminal() { "\n" } else { " " }
}

/// Whether GitHub's runner would take this line of a job's output for a command.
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

/// serde_json escapes only the controls below the space. The others can stand only inside strings.
fn escape_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        let is_direction_mark = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}');
        if c > '~' && (steers(c) || is_direction_mark) {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Whether it is a control character, a line or paragraph separator, or a direction override.
fn steers(c: char) -> bool {
    (c.is_control() && c != '\t') || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with the characters that could steer a terminal spelled out.
pub fn clean(text: &str) -> Cow<'_, str> {
    let is_plain = text.bytes().fold(true, |all, byte| all & (b' '..=b'~').contains(&byte));
    if is_plain || !text.contains(steers) {
        return Cow::Borrowed(text);
    }
    text.chars()
        .map(|c| if steers(c) { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// A path as messages show it.
pub fn path(path: &Path) -> String {
    clean(&paths::with_slashes(&shown_path(path))).into_owned()
}

/// From the working folder. `./` keeps a name like `::x` from being a command, and still opens it.
pub fn shown_path(path: &Path) -> Cow<'_, Path> {
    let path = paths::shown(path);
    if is_command(&path.to_string_lossy()) { Path::new(".").join(path).into() } else { path.into() }
}

/// `word` as a shell needs it typed.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let is_safe = |c: char| c.is_alphanumeric() || "-_./+=,:@".contains(c);
    if word.chars().all(is_safe) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}
