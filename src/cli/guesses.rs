//! Handles arguments that clap would misread: commands that users know from other tools, and file
//! names that look like flags. An argument that names an existing file is treated as a path.

use std::ffi::OsString;
use std::path::Path;

use clap::error::{ContextKind, ErrorKind};

const WRITE: &str = "`skillfmt --write` repairs and formats, and asks before each file";
const FORMAT: &str =
    "`skillfmt --check` shows what would change, and `skillfmt --write` changes it";

const COMMANDS: [(&str, &str); 5] = [
    ("fix", WRITE),
    ("fmt", FORMAT),
    ("format", FORMAT),
    ("check", "`skillfmt --check` shows what would change, and `skillfmt lint` finds other faults"),
    ("init", "`skillfmt --init` writes a skillfmt.toml"),
];

fn is_word(words: &[OsString], word: &str) -> bool {
    words.get(1).is_some_and(|first| first == word) && Path::new(word).symlink_metadata().is_err()
}

/// Makes `skillfmt help lint` into `skillfmt lint --help`.
pub fn with_help_as_flag(mut words: Vec<OsString>) -> Vec<OsString> {
    if is_word(&words, "help") {
        words.remove(1);
        words.push("--help".into());
    }
    words
}

/// Turns a file such as `-x.md` into `./-x.md`. pre-commit appends file names with no `--` first.
pub fn with_dashed_files_as_paths(mut words: Vec<OsString>) -> Vec<OsString> {
    for word in words.iter_mut().skip(1) {
        let path = Path::new(word);
        if word.as_encoded_bytes().starts_with(b"-")
            && path.extension().is_some()
            && path.symlink_metadata().is_ok()
        {
            *word = Path::new(".").join(path).into();
        }
    }
    words
}

/// What to use instead of a command or a flag that does not exist.
pub fn advice(words: &[OsString], error: Option<&clap::Error>) -> Option<String> {
    if error.is_some_and(|error| !error.use_stderr()) {
        return None;
    }
    if let Some((word, advice)) = COMMANDS.iter().find(|(word, _)| is_word(words, word)) {
        return Some(format!("there is no command or path called `{word}`. {advice}"));
    }
    let unknown = error.filter(|error| error.kind() == ErrorKind::UnknownArgument)?;
    let flag = unknown.get(ContextKind::InvalidArg)?.to_string();
    let is_for_lint =
        flag.ends_with("-baseline") || ["--fail-on", "--no-personal"].contains(&&*flag);
    if is_for_lint && words.get(1)? != "lint" {
        return Some(format!("this command has no `{flag}` option. It belongs to `skillfmt lint`"));
    }
    let is_for_fixing = flag == "--fix" || (flag == "--write" && words.get(1)? == "lint");
    is_for_fixing.then(|| format!("this command has no `{flag}` option. {WRITE}"))
}
