//! Finds, reads, formats and writes files. Several commands share these helpers.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::args::FormatArgs;
use super::report::FileReport;
use super::{signals, terminal};
use crate::catalog::{self, RuleId};
use crate::engine::{Encoding, Job, Passes};
use crate::rules::{Disk, Trouble};
use crate::syntax::Document;
use crate::workspace;
use crate::workspace::decode::{Decoded, decode};
use crate::workspace::{Configs, Found, FoundFile, Home, RealDisk, Search, kinds, paths};

pub fn search(args: &FormatArgs, configs: &mut Configs) -> Found {
    let mut search = Search::new(configs, !args.no_ignore).ignoring_unknown(args.ignore_unknown);
    if args.personal
        && let Some(home) = Home::current()
    {
        home.personal_folders().iter().for_each(|folder| search.add(folder, true));
    }
    if args.paths.is_empty() {
        search.add(Path::new("."), false);
    }
    // Follow links that lead out of a personal folder such as `~/.claude/skills`, because the
    // skills there are often links into a dotfiles repository.
    let personal =
        Home::current().filter(|_| args.paths.iter().any(|path| path.ends_with("skills")));
    let personal = personal.map(Home::skills_folders).unwrap_or_default();
    args.paths.iter().for_each(|path| search.add(path, personal.contains(&paths::absolute(path))));
    let mut found = search.finish();
    for link in found.troubles.iter_mut().filter(|trouble| trouble.is_dangling) {
        let remedy = catalog::check(&RuleId::DanglingLink).map_or("", |rule| &rule.help);
        link.message += &format!(". {remedy}");
    }
    found
}

/// Finds a Markdown file that looks like an agent, because it has `name` and `description`, but
/// whose path does not say what kind of file it is.
pub fn first_like_agent(folder: &Path) -> Option<PathBuf> {
    /// The result is only used for a hint, so the search stops after this many files.
    const MOST_FILES: usize = 2000;
    let is_like_agent = |file: &PathBuf| {
        let Ok(text) = RealDisk.read(file) else { return false };
        let doc = Document::parse(&*text);
        ["name", "description"].iter().all(|key| doc.field(key).is_some())
    };
    let files = RealDisk.files_below(folder).take(MOST_FILES);
    files.filter(|file| kinds::is_content(file) && kinds::of(file).is_none()).find(is_like_agent)
}

pub fn read(file: &FoundFile) -> Result<Vec<u8>, Trouble> {
    paths::read(&file.real).map_err(|error| paths::unreadable(&file.real, &error))
}

pub fn examine<'a>(
    bytes: &'a [u8],
    file: &'a FoundFile,
    passes: Passes,
    suggests_cuts: bool,
) -> FileReport<'a> {
    let Decoded { text, encoding } = decode(bytes);
    let job = Job { encoding: &encoding, suggests_cuts, ..file.job(passes) };
    let formatted = match &text {
        Cow::Borrowed(text) => workspace::format(text, &file.config, &job),
        Cow::Owned(text) => workspace::format(text, &file.config, &job).into_owned(),
    };
    let is_utf16 = matches!(encoding, Encoding::Utf16);
    FileReport { path: &file.real, source: text, formatted, is_utf16, baselined: 0, written: None }
}

/// Writes the changes of `report`, if it has any, and records the outcome in `report`.
pub fn write(file: &FoundFile, old: &[u8], report: &mut FileReport) {
    if !report.formatted.changes.is_empty() {
        report.written =
            Some(replace(file, old, &report.formatted.text).and_then(|()| rename(report)));
    }
}

fn rename(report: &FileReport) -> Result<(), Trouble> {
    let Some(name) = report.formatted.file_name else { return Ok(()) };
    workspace::rename(report.path, name).map_err(|error| {
        Trouble::error(report.path, format!("cannot rename this file: {}", paths::describe(&error)))
    })
}

pub fn replace(file: &FoundFile, old: &[u8], new: &str) -> Result<(), Trouble> {
    workspace::replace(&file.real, old, new.as_bytes(), wait_for_lock(&file.real))
        .map_err(|error| Trouble::error(&file.real, error.to_string()))
}

/// Decides how long to wait for another process's lock, and tells the user about a long wait.
pub fn wait_for_lock(path: &Path) -> impl FnMut(Duration) -> bool {
    const NOTICEABLE: Duration = Duration::from_millis(500);
    const LONGEST: Duration = Duration::from_secs(5);
    let mut has_said = false;
    move |waited| {
        if waited >= NOTICEABLE && !std::mem::replace(&mut has_said, true) {
            let (path, seconds) = (terminal::path(path), LONGEST.as_secs());
            terminal::err(&format!(
                "Waiting up to {seconds} seconds for another process's lock on {path}\n"
            ));
        }
        waited < LONGEST && !signals::interrupted()
    }
}
