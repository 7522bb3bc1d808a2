//! `--check` and `--write` on files and folders.

use std::borrow::Cow;
use std::io::IsTerminal;
use std::path::Path;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::args::FormatArgs;
use super::progress::Progress;
use super::report::{FileReport, Reporter, text};
use super::{Exit, Fatal, prompt, signals, terminal};
use crate::engine::{Encoding, Job, Passes};
use crate::rules::Trouble;
use crate::workspace;
use crate::workspace::baseline::{Baselines, Sieve};
use crate::workspace::config::Flags;
use crate::workspace::decode::{Decoded, decode};
use crate::workspace::{Configs, Found, FoundFile, Home, Search, parallel, paths};

/// Files are handled in batches, which bounds memory and keeps the output in order.
const BATCH: usize = 512;

pub fn run(args: &FormatArgs, configs: &mut Configs) -> Result<Exit, Fatal> {
    let asks = args.write && !args.yes;
    if asks && !(std::io::stdin().is_terminal() && std::io::stderr().is_terminal()) {
        return Err(Fatal::Other("--write asks before each change, but there is no terminal. Add --yes to write without asking".into()));
    }
    let first = args.paths.first().map_or(Path::new("."), |path| path);
    // A mistake in a flag concerns every file, so nothing is started.
    if (args.config.is_some() || args.flags() != Flags::default())
        && let Err(error) = configs.for_path(first)
    {
        return Err(error.into());
    }
    if asks {
        signals::always_defer_interrupt();
    } else if args.write {
        signals::defer_interrupt();
    }
    let found = search(args, configs);
    let mut baselines = Baselines::default();
    // A damaged baseline is an error also while no file has a finding.
    if !args.no_baseline {
        baselines.open(&paths::absolute(first))?;
    }
    let mut reporter = Reporter::new(args);
    reporter.begin(&found);
    if asks {
        prompt::run(&found.files, args, &mut reporter)?;
    } else {
        unattended(&found.files, args, &Mutex::new(baselines), &mut reporter);
    }
    if !args.quiet && !signals::interrupted() {
        terminal::err(&text::passed_broken(&workspace::broken(&found.passed)));
    }
    Ok(reporter.finish())
}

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
    args.paths.iter().for_each(|path| search.add(path, false));
    search.finish()
}

fn unattended(
    files: &[FoundFile],
    args: &FormatArgs,
    baselines: &Mutex<Baselines>,
    reporter: &mut Reporter,
) {
    let mut progress = Progress::new(files.len(), args.quiet);
    let emitter = reporter.emitter();
    for batch in files.chunks(BATCH) {
        let results = parallel::map(batch, |file| {
            if signals::interrupted() {
                return None;
            }
            Some(read(file).and_then(|bytes| {
                let mut report = examine(&bytes, file, args.passes(), args.shows_cuts());
                if !args.no_baseline && !report.formatted.findings.is_empty() {
                    set_aside(file, &mut report, baselines)?;
                }
                if args.write {
                    write(file, &bytes, &mut report);
                }
                Ok(emitter.render(&report))
            }))
        });
        progress.advance(batch.len(), || reporter.add_all(results.into_iter().flatten()));
    }
}

/// Takes out the findings that a baseline holds. It never hides a change.
fn set_aside(
    file: &FoundFile,
    report: &mut FileReport,
    baselines: &Mutex<Baselines>,
) -> Result<(), Trouble> {
    let mut baselines = baselines.lock().unwrap_or_else(PoisonError::into_inner);
    let formatted = &mut report.formatted;
    let paths = (file.path.as_path(), file.real.as_path());
    report.baselined =
        baselines.sift(paths, &report.source, &mut formatted.findings, Sieve::Format)?;
    if report.baselined > 0 && !formatted.needs_person() {
        (formatted.cuts, formatted.suggestion) = (Vec::new(), None);
    }
    Ok(())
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

/// Writes the changes of `report`, if it has any, and notes the outcome in it.
pub fn write(file: &FoundFile, old: &[u8], report: &mut FileReport) {
    if !report.formatted.changes.is_empty() {
        report.written =
            Some(replace(file, old, &report.formatted.text).and_then(|()| rename(report)));
    }
}

fn rename(report: &FileReport) -> Result<(), Trouble> {
    let Some(name) = report.formatted.file_name else { return Ok(()) };
    workspace::rename(report.path, name).map_err(|error| {
        Trouble::error(report.path, format!("not renamed: {}", paths::describe(&error)))
    })
}

pub fn replace(file: &FoundFile, old: &[u8], new: &str) -> Result<(), Trouble> {
    workspace::replace(&file.real, old, new.as_bytes(), patience(&file.real))
        .map_err(|error| Trouble::error(&file.real, error.to_string()))
}

/// Waits a while for another process's lock, and says so once that is noticeable.
pub fn patience(path: &Path) -> impl FnMut(Duration) -> bool {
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
