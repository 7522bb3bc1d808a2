//! The paths that git tracks, and which of them a sparse checkout has not checked out.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::process::{self, Failure};
use crate::workspace::paths;

const TIME_LIMIT: Duration = Duration::from_secs(8);
/// Git's exit code for an option that it does not know.
const UNKNOWN_OPTION: i32 = 129;

#[derive(Default)]
pub struct Index {
    /// Sorted by name.
    entries: Vec<IndexEntry>,
    ignores_case: bool,
}

struct IndexEntry {
    /// The path from the repository's root. It always ends in `/`, so that a prefix test finds both
    /// a path and everything below it.
    name: Vec<u8>,
    is_skipped: bool,
}

impl Index {
    pub fn read(top: &Path, ignores_case: bool) -> Result<Self, Failure> {
        let mut index = Self { entries: Vec::new(), ignores_case };
        for line in list(top)?.split(|&byte| byte == 0) {
            if let [tag, b' ', name @ ..] = line {
                index.entries.push(IndexEntry { name: index.key(name), is_skipped: *tag == b'S' });
            }
        }
        index.entries.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(index)
    }

    /// Whether git tracks `name` or something below it.
    pub fn tracks(&self, name: &[u8]) -> bool {
        self.at_or_below(&self.key(name)).next().is_some()
    }

    /// Whether `name`, something below it, or a whole folder above it is not checked out.
    fn skips(&self, name: &Path) -> bool {
        let key = |name: &Path| self.key(&paths::slashed_bytes(name));
        let is_skipped_whole = |folder: Vec<u8>| {
            self.at_or_below(&folder).next().is_some_and(|it| it.is_skipped && it.name == folder)
        };
        self.at_or_below(&key(name)).any(|entry| entry.is_skipped)
            || name.ancestors().map(key).any(is_skipped_whole)
    }

    fn at_or_below(&self, key: &[u8]) -> impl Iterator<Item = &IndexEntry> {
        let start = self.entries.partition_point(|entry| entry.name.as_slice() < key);
        self.entries[start..].iter().take_while(move |entry| entry.name.starts_with(key))
    }

    fn key(&self, name: &[u8]) -> Vec<u8> {
        let mut key = [name.strip_suffix(b"/").unwrap_or(name), b"/"].concat();
        if self.ignores_case {
            key.make_ascii_lowercase();
        }
        key
    }
}

fn list(top: &Path) -> Result<Vec<u8>, Failure> {
    let file = super::git_folder(top).join("index");
    if !file.exists() {
        return Ok(Vec::new());
    }
    if !file.is_file() {
        return Err(Failure::Failed(None));
    }
    // Without `--sparse`, git needs the objects of the folders that are not checked out.
    match process::ask(top, &["ls-files", "-z", "-t", "--sparse"], TIME_LIMIT) {
        Err(Failure::Failed(Some(UNKNOWN_OPTION))) => {
            process::ask(top, &["ls-files", "-z", "-t"], TIME_LIMIT)
        }
        answer => answer,
    }
}

/// Tells apart a file that a sparse checkout omits and a file that was deleted. It caches the index
/// of each repository.
#[derive(Default)]
pub struct SparseCheckouts(HashMap<PathBuf, Result<Index, Failure>>);

impl SparseCheckouts {
    /// Whether `path` is tracked but not checked out. If git fails, this is assumed for every
    /// missing file in a sparse checkout.
    pub fn leave_out(&mut self, path: &Path) -> bool {
        if path.exists() {
            return false;
        }
        let Some(top) = paths::repository(path) else { return false };
        match self.0.entry(top.to_owned()).or_insert_with(|| Index::read(top, false)) {
            Ok(index) => index.skips(path.strip_prefix(top).unwrap_or(path)),
            Err(_) => super::git_folder(top).join("info/sparse-checkout").exists(),
        }
    }
}
