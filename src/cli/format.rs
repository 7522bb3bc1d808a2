//! `--check` and `--write` on files and folders.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::args::FormatArgs;
use super::exit::{Exit, Fatal};
use super::progress::Progress;
use super::report::{FileReport, Reporter, text};
use super::{files, prompt, signals, terminal};
use crate::catalog::RuleId;
use crate::engine::Finding;
use crate::rules::Trouble;
use crate::workspace;
use crate::workspace::baseline::{Baselines, MatchMode, recorded_path};
use crate::workspace::config::{Flags, passes_missing_target};
use crate::workspace::{Configs, FoundFile, parallel, paths};

/// Files are handled in batches, which bounds memory and keeps the output in order.
const BATCH: usize = 512;

pub fn run(args: &FormatArgs, configs: &mut Configs) -> Result<Exit, Fatal> {
    let asks = args.write && !args.yes;
    if asks && !(std::io::stdin().is_terminal() && std::io::stderr().is_terminal()) {
        return Err(Fatal::Other("--write asks before each change, but there is no terminal. Add --yes to write without asking".into()));
    }
    let first = args.paths.first().map_or(Path::new("."), |path| path);
    // A mistake in a flag affects every file, so fail before any work starts.
    if (args.config.is_some() || args.flags() != Flags::default())
        && let Err(error) = configs.for_path(first)
        && (args.config.is_some() || error.path.is_none())
    {
        return Err(error.into());
    }
    if asks {
        signals::always_defer_interrupt();
    } else if args.write {
        signals::defer_interrupt();
    }
    let mut found = files::search(args, configs);
    let requests = found.files.iter().map(|file| file.config.format_request(&file.path));
    found.troubles.extend(passes_missing_target(requests));
    let mut baselines = Baselines::default();
    // Open the baseline now, so that a damaged one is an error even if there are no findings.
    if args.uses_baseline() {
        baselines.open(&paths::absolute(first))?;
        found.troubles.retain(|trouble| !is_known_dangling_link(trouble, &mut baselines));
    }
    let mut reporter = Reporter::new(args);
    reporter.begin(&found);
    if asks {
        prompt::run(&found.files, args, &mut reporter)?;
    } else {
        without_asking(&found.files, args, &Mutex::new(baselines), &mut reporter);
    }
    if !args.quiet && !signals::interrupted() {
        terminal::err(&text::passed_broken(&workspace::broken(&found.passed)));
    }
    if !args.quiet
        && found.files.is_empty()
        && found.passed.is_empty()
        && let Some(file) = files::first_like_agent(&paths::absolute(first))
    {
        terminal::err(&text::looks_like_agent(&file));
    }
    Ok(reporter.finish())
}

/// Whether `trouble` is about a broken symlink that the baseline already lists as known.
fn is_known_dangling_link(trouble: &Trouble, baselines: &mut Baselines) -> bool {
    let mut findings =
        vec![Finding::about_path(RuleId::DanglingLink, trouble.severity, &trouble.message)];
    let path = recorded_path(&trouble.path);
    trouble.is_dangling
        && baselines
            .remove_known((&path, &path), "", &mut findings, MatchMode::Format)
            .is_ok_and(|hidden| hidden > 0)
}

fn without_asking(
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
            Some(files::read(file).and_then(|bytes| {
                let mut report = files::examine(&bytes, file, args.passes(), args.shows_cuts());
                if args.uses_baseline() && !report.formatted.findings.is_empty() {
                    hide_baselined(file, &mut report, baselines)?;
                }
                if args.write {
                    files::write(file, &bytes, &mut report);
                }
                Ok(emitter.render(&report))
            }))
        });
        progress.advance(batch.len(), || reporter.add_all(results.into_iter().flatten()));
    }
    reporter.print_held();
}

/// Removes the known findings, which the baseline lists, from `report`. Its changes all stay.
fn hide_baselined(
    file: &FoundFile,
    report: &mut FileReport,
    baselines: &Mutex<Baselines>,
) -> Result<(), Trouble> {
    let mut baselines = baselines.lock().unwrap_or_else(PoisonError::into_inner);
    let formatted = &mut report.formatted;
    let paths = (file.path.as_path(), file.real.as_path());
    report.baselined = baselines.remove_known(
        paths,
        &report.source,
        &mut formatted.findings,
        MatchMode::Format,
    )?;
    if report.baselined > 0 && !formatted.needs_person() {
        (formatted.cuts, formatted.suggestion) = (Vec::new(), None);
    }
    Ok(())
}
