//! Read access to other files. The workspace implements it, so that rules do no I/O themselves.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::plugin::Manifests;
use crate::catalog::Severity;

pub trait Disk: Sync {
    fn is_file(&self, path: &Path) -> bool;
    fn is_dir(&self, path: &Path) -> bool;
    fn is_link(&self, path: &Path) -> bool;
    /// Always false for a folder, and on systems that have no executable bit.
    fn lacks_executable_bit(&self, file: &Path) -> bool;
    /// The sorted entries of a folder. Empty if the folder cannot be listed.
    fn entries(&self, folder: &Path) -> Vec<PathBuf>;
    /// All files below a folder, sorted. Symlinks are not followed.
    fn files_below(&self, folder: &Path) -> Box<dyn Iterator<Item = PathBuf>>;
    fn read(&self, file: &Path) -> Result<Arc<str>, Trouble>;
    /// The path with symlinks resolved, or `None` if it does not exist.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;
    /// The absolute path, with `.` and `..` resolved.
    fn absolute(&self, path: &Path) -> PathBuf;
    /// The path as it is shown in messages.
    fn shown(&self, path: &Path) -> String;
    /// The folders above `file`, up to the root of its repository. The home folder is left out.
    fn project_folders(&self, file: &Path) -> Vec<PathBuf>;
    /// Where a path that is normally in the home folder, such as `.claude/skills`, really is. An
    /// environment variable can set another location.
    fn in_home(&self, usual: &str) -> Option<PathBuf>;
    /// The reverse of `in_home`: the path as it would be if no environment variable had moved it.
    fn as_usual(&self, path: &Path) -> PathBuf;
    /// Describes each Claude Code setting that would stop applying if the skill were renamed from
    /// `old` to the name of its folder.
    fn settings_lost_with_name(&self, skill: &Path, old: &str) -> Vec<String>;
    /// The manifests in this folder's `.claude-plugin`, if it has one.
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

/// A problem that prevented skillfmt from processing a path.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Trouble {
    /// The file, folder or link.
    pub path: PathBuf,
    /// An error if some of the work could not be done, and otherwise a warning.
    pub severity: Severity,
    /// What happened.
    pub message: String,
    /// Whether the path is a broken symlink, which `lint` reports as a finding.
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
