//! What git ignores.
//!
//! The search has a lighter form of this. Here a pattern that is missed can publish a secret, so
//! every source counts, and one that cannot be read is an error.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};

use super::PackError;
use crate::rules::Trouble;
use crate::workspace::paths;

/// Weakest first.
#[derive(Clone, Default)]
pub struct Patterns(Vec<Rc<Gitignore>>);

impl Patterns {
    /// Those that `folder` inherits. Outside a repository there are none.
    pub fn above(folder: &Path) -> Result<Self, PackError> {
        let mut patterns = Self::default();
        let folders: Vec<&Path> = paths::up_to_repository(folder).collect();
        if folders.last().is_some_and(|top| top.join(".git").exists()) {
            for above in folders.iter().skip(1).rev() {
                patterns.enter(above)?;
            }
        }
        Ok(patterns)
    }

    /// Adds those that start to hold at `folder`.
    pub fn enter(&mut self, folder: &Path) -> Result<(), PackError> {
        if folder.join(".git").exists() {
            for file in gitconfig_excludes_path().into_iter().chain(own_excludes_file(folder)) {
                self.add(folder, &file)?;
            }
            self.add(folder, &git_folder(folder).join("info/exclude"))?;
        }
        self.add(folder, &folder.join(".gitignore"))
    }

    fn add(&mut self, folder: &Path, file: &Path) -> Result<(), PackError> {
        if !file.is_file() {
            return Ok(());
        }
        let bytes = paths::read(file).map_err(|error| PackError::unreadable(file, &error))?;
        let mut builder = GitignoreBuilder::new(folder);
        for line in String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines() {
            // Like git, this passes over a line that is no valid pattern.
            let _ = builder.add_line(None, line);
        }
        let patterns = builder.build().map_err(|error| {
            PackError::Failed(Trouble::error(file, format!("cannot be used: {error}")))
        })?;
        self.0.push(Rc::new(patterns));
        Ok(())
    }

    pub fn hide(&self, path: &Path, is_dir: bool) -> bool {
        let mut verdicts = self.0.iter().rev().map(|file| file.matched(path, is_dir));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

/// `core.excludesFile` as the repository sees it, with its own settings and their includes.
fn own_excludes_file(top: &Path) -> Option<PathBuf> {
    let asked = Command::new("git")
        .args(["config", "--path", "core.excludesFile"])
        .current_dir(top)
        .output();
    let answer = String::from_utf8(asked.ok()?.stdout).ok()?;
    Some(top.join(answer.lines().next()?))
}

/// In a worktree or a submodule, `.git` is a file that says where the folder is.
fn git_folder(top: &Path) -> PathBuf {
    let text = |file: PathBuf| String::from_utf8(paths::read(&file).ok()?).ok();
    let pointer = text(top.join(".git")).unwrap_or_default();
    let own = top.join(pointer.strip_prefix("gitdir:").map_or(".git", str::trim));
    match text(own.join("commondir")) {
        Some(common) => own.join(common.trim()),
        None => own,
    }
}
