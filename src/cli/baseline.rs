//! Applies the baseline, the file of known findings, to a `lint` run, and updates or prunes it.

use std::collections::HashMap;
use std::path::Path;

use super::args::LintArgs;
use super::exit::Fatal;
use super::report::baselined::{Tally, entries};
use super::{files, terminal};
use crate::workspace;
use crate::workspace::baseline::{Baseline, Baselines, MatchMode, recorded_path};
use crate::workspace::lint::{LintReport, any_fails};

/// Removes the recorded findings from `report`, and updates or prunes the baseline if asked to.
pub fn apply(report: &mut LintReport, args: &LintArgs) -> Result<Tally, Fatal> {
    let (mut baselines, mut tally) = (Baselines::default(), Tally::default());
    let is_nameless = args.reads_stdin() && args.stdin_filename.is_none();
    if args.no_baseline || args.isolated || is_nameless {
        return Ok(tally);
    }
    // A file that could not be read may still have its recorded problems. So an incomplete run must
    // not update the baseline, or that file's entries would be lost.
    let is_complete = !report.is_incomplete();
    let mode =
        if args.update_baseline && is_complete { MatchMode::Update } else { MatchMode::Lint };
    let coverage = &mut report.coverage;
    coverage.named = coverage.named.iter().map(|path| recorded_path(path)).collect();
    for path in coverage.named.iter().chain(&coverage.settings) {
        baselines.open(path)?;
    }
    if mode == MatchMode::Update {
        coverage.named.iter().try_for_each(|path| baselines.start(path))?;
    }
    let entries = report.profiles.iter().map(|profile| &profile.entry);
    let real_paths: HashMap<_, _> = entries.map(|entry| (&entry.path, &entry.real)).collect();
    for file in &mut report.files {
        let real = match real_paths.get(&file.path) {
            Some(real) => real.to_path_buf(),
            None => recorded_path(&file.path),
        };
        let paths = (file.path.as_path(), real.as_path());
        tally.hidden += baselines.remove_known(paths, &file.text, &mut file.findings, mode)?;
    }
    if is_complete {
        tally.stale = baselines.drop_stale(coverage);
    }
    match (args.update_baseline || args.prune_baseline, is_complete) {
        (true, true) => save_all(&baselines, std::mem::take(&mut tally.stale), args.quiet)?,
        (true, false) => terminal::err(
            "The baseline was not changed, because some files could not be checked.\n",
        ),
        (false, _) => {}
    }
    report.files.retain(|file| !file.findings.is_empty());
    report.failed = any_fails(&report.files);
    Ok(tally)
}

fn save_all(baselines: &Baselines, dropped: usize, quiet: bool) -> Result<(), Fatal> {
    let mut news = String::new();
    // Build every text first, so that a failure leaves all the baselines unchanged.
    let texts = baselines.iter().map(|(place, baseline)| baseline.text(place));
    let texts: Vec<String> = texts.collect::<Result<_, _>>()?;
    for ((place, baseline), text) in baselines.iter().zip(texts) {
        let shown = terminal::path(place);
        save(place, baseline, &text).map_err(|error| Fatal::Other(format!("{shown}: {error}")))?;
        let recorded = entries(baseline.entries().len(), "");
        news += &format!("{shown} has {recorded}, one for each place with a problem.\n");
    }
    if baselines.iter().any(|(_, baseline)| baseline.entries().len() > 1) {
        news += "One finding can cover several places, so `lint` may count fewer findings.\n";
    }
    if news.is_empty() {
        news += "There is no baseline. `skillfmt lint --update-baseline` makes one.\n";
    } else if dropped > 0 {
        news += &format!("Dropped {}.\n", entries(dropped, "stale "));
    }
    terminal::err(if quiet { "" } else { &news });
    Ok(())
}

fn save(place: &Path, baseline: &Baseline, text: &str) -> Result<(), Box<dyn std::error::Error>> {
    match &baseline.bytes {
        Some(old) if old == text.as_bytes() => {}
        Some(old) => {
            let real = dunce::canonicalize(place)?;
            workspace::replace(&real, old, text.as_bytes(), files::wait_for_lock(place))?;
        }
        None => workspace::create(place, text.as_bytes())?,
    }
    Ok(())
}
