//! Printing that survives a closed pipe, and keeps a skill's text from steering the terminal.

use std::borrow::Cow;
use std::io::{self, Write};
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

/// A reader that has left, such as `head`, is no failure. A full disk is.
pub fn out(bytes: impl AsRef<[u8]>) {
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
    let _ = io::stderr().write_all(text.as_bytes());
}

pub fn json(value: &impl serde::Serialize) {
    match serde_json::to_string_pretty(value) {
        Ok(text) => out(text + "\n"),
        Err(error) => drop(LOST_OUTPUT.set(error.to_string())),
    }
}

/// `text` with control characters and direction overrides spelled out.
pub fn clean(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        (c.is_control() && c != '\t')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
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
    clean(&paths::with_slashes(paths::shown(path))).into_owned()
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
