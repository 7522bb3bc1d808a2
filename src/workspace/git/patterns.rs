//! The patterns of the ignore files that hold in a folder.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use ignore::gitignore::{Gitignore, GitignoreBuilder, gitconfig_excludes_path};

use crate::rules::Trouble;
use crate::workspace::paths;

/// Weakest first.
#[derive(Clone, Default)]
pub struct Patterns(Vec<Rc<Gitignore>>);

impl Patterns {
    /// Those that `folder` inherits. Outside a repository there are none.
    pub fn above(folder: &Path) -> Result<Self, Trouble> {
        let mut patterns = Self::default();
        if paths::repository(folder).is_some() {
            let folders: Vec<&Path> = paths::up_to_repository(folder).skip(1).collect();
            folders.iter().rev().try_for_each(|above| patterns.enter(above))?;
        }
        Ok(patterns)
    }

    /// Adds those that start to hold at `folder`.
    pub fn enter(&mut self, folder: &Path) -> Result<(), Trouble> {
        if folder.join(".git").exists() {
            self.add_repository(folder)?;
        }
        self.add(folder, &folder.join(".gitignore"))
    }

    /// Adds the user's global file and the repository's private one.
    pub fn add_repository(&mut self, top: &Path) -> Result<(), Trouble> {
        if let Some(file) = excludes_file(top).or_else(gitconfig_excludes_path) {
            self.add(top, &file)?;
        }
        self.add(top, &super::common_folder(top).join("info/exclude"))
    }

    pub fn add(&mut self, folder: &Path, file: &Path) -> Result<(), Trouble> {
        if !file.is_file() {
            return Ok(());
        }
        let bytes = paths::read(file).map_err(|error| paths::unreadable(file, &error))?;
        let mut builder = GitignoreBuilder::new(folder);
        for line in String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines() {
            // Like git, this passes over a line that is no valid pattern.
            // To git, braces are plain characters.
            let _ = builder.add_line(None, &line.replace('{', "[{]").replace('}', "[}]"));
        }
        let unusable = |error| Trouble::error(file, format!("cannot be used: {error}"));
        self.0.push(Rc::new(builder.build().map_err(unusable)?));
        Ok(())
    }

    pub fn hide(&self, path: &Path, is_dir: bool) -> bool {
        let mut verdicts = self.0.iter().rev().map(|file| file.matched(path, is_dir));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

/// `core.excludesFile` as the repository sees it, with its own settings and their includes.
fn excludes_file(top: &Path) -> Option<PathBuf> {
    let answer = super::ask(top, &["config", "--path", "core.excludesFile"])?;
    Some(top.join(String::from_utf8(answer).ok()?.lines().next()?))
}
