//! The findings that a project has set aside, so that only new ones fail a run.

mod file;

use std::collections::{BTreeMap, btree_map};
use std::path::{Path, PathBuf};

use super::lint::Coverage;
use super::{config, paths};
use crate::catalog::Severity;
use crate::engine::Finding;
use crate::rules::Trouble;
use file::Entry;
pub use file::FILE_NAME;

/// Those that a run has opened, by their paths.
#[derive(Default)]
pub struct Baselines(BTreeMap<PathBuf, Baseline>);

#[derive(Default)]
pub struct Baseline {
    /// The file as it was read. `None` if there is none yet.
    pub bytes: Option<Vec<u8>>,
    /// The entries that no finding of this run has answered to, and how often each stands.
    unused: BTreeMap<Entry, usize>,
    /// The entries of this run's findings.
    used: Vec<Entry>,
}

/// How a run's findings are held against the entries.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sieve {
    /// A finding that has become graver than its entry is new.
    Lint,
    /// The formatter has severities of its own.
    Format,
}

impl Baselines {
    /// Opens the one that holds for `path`, if any does, and gives its place.
    pub fn open(&mut self, path: &Path) -> Result<Option<PathBuf>, Trouble> {
        let mut places = paths::up_to_repository(path).map(|folder| folder.join(FILE_NAME));
        let Some(place) = places.find(|place| place.symlink_metadata().is_ok()) else {
            return Ok(None);
        };
        if let btree_map::Entry::Vacant(vacant) = self.0.entry(place.clone()) {
            let (bytes, entries) = file::read(&place)?;
            let baseline = vacant.insert(Baseline { bytes: Some(bytes), ..Baseline::default() });
            entries.into_iter().for_each(|entry| *baseline.unused.entry(entry).or_default() += 1);
        }
        Ok(Some(place))
    }

    /// Takes out the findings that have an entry, and counts them. An entry serves once.
    pub fn sift(
        &mut self,
        (path, text): (&Path, &str),
        findings: &mut Vec<Finding>,
        sieve: Sieve,
    ) -> Result<usize, Trouble> {
        let Some(place) = self.open(path)? else { return Ok(0) };
        let mut entries = entries(&place, (path, text), findings).into_iter();
        let (baseline, all) = (self.0.entry(place).or_default(), findings.len());
        findings.retain(|_| !entries.next().is_some_and(|entry| baseline.take(entry, sieve)));
        Ok(all - findings.len())
    }

    /// Gives each finding an entry, in a new baseline if none holds for `path` yet.
    pub fn record(
        &mut self,
        (path, text): (&Path, &str),
        findings: &[Finding],
    ) -> Result<(), Trouble> {
        let place = match self.open(path)? {
            Some(place) => place,
            None => new_place(path)?,
        };
        let entries = entries(&place, (path, text), findings);
        self.0.entry(place).or_default().used.extend(entries);
        Ok(())
    }

    /// Drops the entries that the run looked for and did not find, and counts them.
    pub fn drop_stale(&mut self, coverage: &Coverage) -> usize {
        let mut stale = 0;
        for (place, baseline) in &mut self.0 {
            baseline.unused.retain(|entry, times| {
                let path = paths::absolute(&place.with_file_name(&entry.path));
                let is_stale = coverage.includes(&path, &entry.rule, entry.severity);
                stale += if is_stale { *times } else { 0 };
                !is_stale
            });
        }
        stale
    }

    pub fn iter(&self) -> impl Iterator<Item = (&PathBuf, &Baseline)> {
        self.0.iter()
    }
}

impl Baseline {
    fn take(&mut self, mut entry: Entry, sieve: Sieve) -> bool {
        let least = if sieve == Sieve::Lint { entry.severity } else { Severity::Note };
        for severity in [Severity::Note, Severity::Warning, Severity::Error] {
            entry.severity = severity;
            if let Some(times @ 1..) = self.unused.get_mut(&entry).filter(|_| severity >= least) {
                *times -= 1;
                self.used.push(entry);
                return true;
            }
        }
        false
    }

    pub fn entries(&self) -> Vec<Entry> {
        let unused =
            self.unused.iter().flat_map(|(entry, times)| std::iter::repeat_n(entry, *times));
        unused.chain(&self.used).cloned().collect()
    }

    pub fn text(&self) -> serde_json::Result<String> {
        file::text(self.entries())
    }
}

fn entries(place: &Path, (path, text): (&Path, &str), findings: &[Finding]) -> Vec<Entry> {
    let relative = place.parent().and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path);
    let lines: Vec<&str> = text.lines().collect();
    let line = |finding: &Finding| lines.get(finding.location.line - 1).copied().unwrap_or("");
    findings.iter().map(|finding| Entry::new(relative, line(finding), finding)).collect()
}

/// Beside the settings, or else at the repository's root, or else in the working folder.
fn new_place(path: &Path) -> Result<PathBuf, Trouble> {
    if let Some(settings) = config::nearest_file(path) {
        return Ok(settings.with_file_name(FILE_NAME));
    }
    let working = paths::absolute(Path::new("."));
    let folder = paths::repository(path).or(Some(&*working).filter(|it| path.starts_with(it)));
    let message =
        "no baseline can hold it: it is in no repository, and not below the working folder";
    folder.map(|folder| folder.join(FILE_NAME)).ok_or_else(|| Trouble::error(path, message))
}
