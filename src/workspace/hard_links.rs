//! Detects paths that are hard links to the same file, so that the file is processed only once.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use walkdir::DirEntry;

use super::FoundFile;
use crate::catalog::Kind;

/// Candidates are matched by inode number, which avoids a `stat` call for each file.
#[derive(Default)]
pub struct HardLinks {
    /// The inode number of each kept file, with its index in the list of files.
    kept: BTreeSet<(u64, usize)>,
    /// Every path that was seen as a kind other than `skill`, whether or not it was kept.
    others: Vec<(u64, PathBuf, &'static Kind)>,
}

impl HardLinks {
    pub fn note(&mut self, inode: u64, file: &FoundFile) {
        if !file.kind.is_skill() && file.kind != Kind::other() {
            self.others.push((inode, file.real.clone(), file.kind));
        }
    }

    /// Adds `file` to `files`, unless the same file is already there under another path.
    pub fn keep(&mut self, inode: u64, file: FoundFile, files: &mut Vec<FoundFile>) {
        self.note(inode, &file);
        if self.index_of(inode, &file.real, files).is_none() {
            self.kept.insert((inode, files.len()));
            files.push(file);
        }
    }

    /// If a skill's file is also linked as another kind, such as an agent, treats it as that kind.
    /// Formatting it as a skill could break the agent.
    pub fn settle_kinds(&self, files: &mut [FoundFile]) {
        for (inode, real, kind) in &self.others {
            if let Some(index) = self.index_of(*inode, real, files)
                && files[index].kind.is_skill()
            {
                files[index].kind = kind;
            }
        }
    }

    fn index_of(&self, inode: u64, real: &Path, files: &[FoundFile]) -> Option<usize> {
        let mut indices =
            self.kept.range((inode, 0)..=(inode, usize::MAX)).map(|(_, index)| *index);
        indices.find(|&index| is_same_file(&files[index].real, real))
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one == other
        || (one.is_file()
            && other.is_file()
            && same_file::is_same_file(one, other).unwrap_or(false))
}

#[cfg(unix)]
pub fn entry_inode(entry: &DirEntry) -> u64 {
    walkdir::DirEntryExt::ino(entry)
}

#[cfg(unix)]
pub fn inode(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| std::os::unix::fs::MetadataExt::ino(&metadata))
}

#[cfg(windows)]
pub fn entry_inode(entry: &DirEntry) -> u64 {
    inode(entry.path())
}

#[cfg(windows)]
pub fn inode(path: &Path) -> u64 {
    fs::File::open(path).and_then(winapi_util::file::information).map_or(0, |it| it.file_index())
}
