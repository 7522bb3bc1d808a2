//! A text through the person's editor.

use std::process::Command;
use std::{env, fs, io};

use crate::engine::Encoding;
use crate::workspace::decode::decode;

pub struct Edited {
    pub text: String,
    /// Whether the editor ended with an error, as after `:cq`. It may have saved all the same.
    pub has_failed: bool,
}

pub fn command() -> String {
    let mut settings = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| env::var(name).ok());
    let usual = if cfg!(windows) { "notepad" } else { "vi" };
    settings.find(|it| !it.trim().is_empty()).unwrap_or(usual.to_owned())
}

pub fn edit(text: &str) -> io::Result<Edited> {
    // On Windows a backslash is part of a path, and `code` is a script that only `which` finds.
    let line = if cfg!(windows) { command().replace('\\', "/") } else { command() };
    let words = shell_words::split(&line).map_err(io::Error::other)?;
    let (program, arguments) = words.split_first().ok_or(io::ErrorKind::NotFound)?;
    let program = which::which(program).unwrap_or(program.into());
    let file =
        tempfile::Builder::new().prefix("description-").suffix(".txt").tempfile()?.into_temp_path();
    fs::write(&file, format!("{text}\n"))?;
    let status = Command::new(program).args(arguments).arg(&file).status()?;
    let bytes = fs::read(&file)?;
    let saved = decode(&bytes);
    Ok(Edited {
        text: saved.text.trim_start_matches('\u{feff}').replace("\r\n", "\n").trim().to_owned(),
        has_failed: !status.success() || matches!(saved.encoding, Encoding::Invalid(_)),
    })
}
