//! Baselines, which record a project's known findings so that only new findings fail a run.

mod file;
mod matching;

use std::collections::{BTreeMap, HashMap, btree_map};
use std::path::{Path, PathBuf};

use super::git::SparseCheckouts;
use super::lint::Coverage;
use super::{config, paths};
use crate::catalog::RuleId;
use crate::engine::Finding;
use crate::rules::Trouble;
pub use file::FILE_NAME;
use file::{BaselineEntry, Fault, Lines};
use matching::Matcher;

#[derive(Default)]
pub struct Baselines {
    /// The baselines that this run has opened, by path.
    opened: BTreeMap<PathBuf, Baseline>,
    /// A cache of the path of the baseline that applies in each folder.
    path_by_folder: HashMap<PathBuf, Option<PathBuf>>,
}

#[derive(Default)]
pub struct Baseline {
    /// The content of the file when it was read. `None` if the file does not exist yet.
    pub bytes: Option<Vec<u8>>,
    /// The entries that no finding has matched yet in this run, each with its remaining count.
    unused: BTreeMap<BaselineEntry, usize>,
    /// The entries for the findings that matched, and the entries that an update adds.
    used: Vec<BaselineEntry>,
}

/// How findings are compared with the entries of a baseline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MatchMode {
    /// A finding counts as new if it is more severe than its entry.
    Lint,
    /// Like `Lint`, but each new finding is added to the baseline, which is created if needed.
    Update,
    /// Severities are not compared, because the formatter's differ from those of `lint`.
    Format,
}

impl Baselines {
    /// Opens the baseline that applies to `path`, if there is one, and returns its path.
    pub fn open(&mut self, path: &Path) -> Result<Option<PathBuf>, Trouble> {
        let Some(place) = self.place(path) else { return Ok(None) };
        if let btree_map::Entry::Vacant(vacant) = self.opened.entry(place.clone()) {
            let (bytes, entries) = file::read(&place)?;
            let baseline = vacant.insert(Baseline { bytes: Some(bytes), ..Baseline::default() });
            entries.into_iter().for_each(|entry| *baseline.unused.entry(entry).or_default() += 1);
        }
        Ok(Some(place))
    }

    /// The path of the nearest baseline in or above `folder`, up to the repository's root.
    fn place(&mut self, folder: &Path) -> Option<PathBuf> {
        if let Some(known) = self.path_by_folder.get(folder) {
            return known.clone();
        }
        let own = folder.join(FILE_NAME);
        let place = match own.symlink_metadata() {
            Ok(_) => Some(own),
            Err(_) => paths::up_to_repository(folder).nth(1).and_then(|above| self.place(above)),
        };
        self.path_by_folder.insert(folder.to_owned(), place.clone());
        place
    }

    /// Removes the findings that are in the baseline, and returns their number. Each entry matches
    /// only once.
    pub fn remove_known(
        &mut self,
        (path, real): (&Path, &Path),
        text: &str,
        findings: &mut Vec<Finding>,
        mode: MatchMode,
    ) -> Result<usize, Trouble> {
        let path = if real == path { path.to_owned() } else { recorded_path(path) };
        let place = match self.open(path.parent().unwrap_or(&path))? {
            Some(place) => place,
            None if mode == MatchMode::Update => new_baseline_path(&path)?,
            None => return Ok(0),
        };
        let relative = place.parent().and_then(|it| path.strip_prefix(it).ok()).unwrap_or(&path);
        let (baseline, all) = (self.opened.entry(place.clone()).or_default(), findings.len());
        let mut is_new =
            baseline.take(&paths::with_slashes(relative), text, findings, mode).into_iter();
        findings.retain(|_| is_new.next() == Some(true) && mode != MatchMode::Update);
        Ok(all - findings.len())
    }

    /// Starts an empty baseline for `path`, unless one already applies to it.
    pub fn start(&mut self, path: &Path) -> Result<(), Trouble> {
        if self.open(path)?.is_none() {
            self.opened.entry(new_baseline_path(path)?).or_default();
        }
        Ok(())
    }

    /// Removes the entries whose fault this run checked for and did not find. Returns their number.
    pub fn drop_stale(&mut self, coverage: &Coverage) -> usize {
        let mut stale = 0;
        let mut sparse = SparseCheckouts::default();
        for (place, baseline) in &mut self.opened {
            baseline.unused.retain(|_, times| *times > 0);
            baseline.unused.retain(|entry, times| {
                let path = paths::absolute(&place.with_file_name(&entry.path));
                let is_stale =
                    coverage.includes(&path, &RuleId::parse(&entry.rule), entry.severity)
                        && !sparse.leave_out(&path);
                stale += if is_stale { *times } else { 0 };
                !is_stale
            });
        }
        stale
    }

    pub fn iter(&self) -> impl Iterator<Item = (&PathBuf, &Baseline)> {
        self.opened.iter()
    }
}

impl Baseline {
    /// Matches the findings of one file against the unused entries, and returns whether each is
    /// new.
    fn take(&mut self, path: &str, text: &str, findings: &[Finding], mode: MatchMode) -> Vec<bool> {
        let (lines, mut faults, mut owners) = (Lines::of(text), Vec::new(), Vec::new());
        for (index, finding) in findings.iter().enumerate() {
            faults.extend(Fault::all_of(finding, path, &lines));
            owners.resize(faults.len(), index);
        }
        let stored = self.unused.range_mut(BaselineEntry::first_of(path)..);
        let stored = stored.take_while(|(entry, _)| entry.path == path);
        let covered = Matcher::new(stored, mode != MatchMode::Format).cover(&faults);
        let mut is_new = vec![false; findings.len()];
        for ((fault, owner), is_covered) in faults.into_iter().zip(owners).zip(covered) {
            is_new[owner] |= !is_covered;
            if is_covered || mode == MatchMode::Update {
                self.used.push(fault.entry);
            }
        }
        is_new
    }

    pub fn entries(&self) -> Vec<BaselineEntry> {
        let unused =
            self.unused.iter().flat_map(|(entry, times)| std::iter::repeat_n(entry, *times));
        unused.chain(&self.used).cloned().collect()
    }

    pub fn text(&self, place: &Path) -> Result<String, Trouble> {
        file::text(place, self.entries())
    }
}

/// The path under which a baseline records a file. Links are resolved if their target is in the
/// same repository, so that each file has only one path.
pub fn recorded_path(path: &Path) -> PathBuf {
    let real = |path: &Path| dunce::canonicalize(path).ok();
    let top = real(paths::repository(path).unwrap_or(Path::new(".")));
    real(path).filter(|it| top.is_some_and(|top| it.starts_with(top))).unwrap_or(path.to_owned())
}

/// The path for a new baseline: next to `skillfmt.toml`, or else at the repository's root, or else
/// in the working folder.
fn new_baseline_path(path: &Path) -> Result<PathBuf, Trouble> {
    if let Some(settings) = config::nearest_file(path) {
        return Ok(settings.with_file_name(FILE_NAME));
    }
    let working = paths::absolute(Path::new("."));
    let folder = paths::repository(path).or(Some(&*working).filter(|it| path.starts_with(it)));
    let message = "cannot add it to a baseline, because it is not in a repository or below the working folder. Run the command from a folder that contains it";
    folder.map(|folder| folder.join(FILE_NAME)).ok_or_else(|| Trouble::error(path, message))
}
