//! What rules may ask about other files. The workspace answers, so that no rule does I/O.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::plugin::Manifests;
use crate::catalog::Severity;

pub trait Disk: Sync {
    fn is_file(&self, path: &Path) -> bool;
    fn is_dir(&self, path: &Path) -> bool;
    fn is_link(&self, path: &Path) -> bool;
    /// False for a folder, and on a system that has no such bit.
    fn lacks_executable_bit(&self, file: &Path) -> bool;
    /// The entries of a folder in order, and none if it cannot be listed.
    fn entries(&self, folder: &Path) -> Vec<PathBuf>;
    /// The files below a folder in order, without following links.
    fn files_below(&self, folder: &Path) -> Box<dyn Iterator<Item = PathBuf>>;
    fn read(&self, file: &Path) -> Result<Arc<str>, Trouble>;
    /// With its links resolved, if it exists.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;
    /// From the root, with `.` and `..` resolved.
    fn absolute(&self, path: &Path) -> PathBuf;
    /// As messages show it.
    fn shown(&self, path: &Path) -> String;
    /// The folders that hold `file`, up to the root of its repository, but not the home folder.
    fn project_folders(&self, file: &Path) -> Vec<PathBuf>;
    /// Where a path of the home folder, such as `.claude/skills`, really is.
    fn in_home(&self, usual: &str) -> Option<PathBuf>;
    /// The reverse: the path as it would be if no variable had moved its folder.
    fn as_usual(&self, path: &Path) -> PathBuf;
    /// A sentence for each of Claude Code's settings that stops applying if the skill in this file,
    /// which is called `old`, takes its folder's name.
    fn settings_lost_with_name(&self, skill: &Path, old: &str) -> Vec<String>;
    /// The manifests in the `.claude-plugin` of this folder, if it has one.
    fn manifests(&self, folder: &Path) -> Option<Arc<Manifests>>;

    fn exists(&self, path: &Path) -> bool {
        self.is_file(path) || self.is_dir(path)
    }

    fn skill_file_in(&self, folder: &Path) -> Option<PathBuf> {
        self.entries(folder).into_iter().find(|file| is_skill_file(file))
    }
}

pub fn is_skill_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("SKILL.md"))
}

/// Something that kept a path from being handled.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Trouble {
    /// The file, folder or link.
    pub path: PathBuf,
    /// An error if work was left undone.
    pub severity: Severity,
    /// What happened.
    pub message: String,
    /// Whether it is a link that leads nowhere, which to `lint` is a finding.
    pub(crate) is_dangling: bool,
}

impl Trouble {
    pub(crate) fn error(path: &Path, message: impl Into<String>) -> Self {
        let (path, message) = (path.to_owned(), message.into());
        Self { path, severity: Severity::Error, message, is_dangling: false }
    }

    pub(crate) fn warning(path: &Path, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(path, message) }
    }
}
