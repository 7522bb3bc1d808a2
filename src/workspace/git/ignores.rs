//! Decides which paths a search skips: those that match an ignore pattern and are not tracked by
//! git.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Patterns;
use super::index::Index;
use super::process::Failure;
use crate::rules::Trouble;
use crate::workspace::paths;

/// The ignore rules that apply in one folder of a search.
#[derive(Clone, Default)]
pub struct Ignores {
    patterns: Patterns,
    repository: Option<Rc<Repository>>,
    /// Whether this folder is itself ignored, and was entered only because it contains tracked
    /// files.
    is_in_ignored: bool,
}

struct Repository {
    top: PathBuf,
    /// Git's index. It is read only when a pattern first matches.
    index: OnceCell<Result<Index, Failure>>,
}

impl Ignores {
    /// The rules that `root` inherits from its parent folders. If they ignore `root` itself, they
    /// are dropped, because the user asked for that folder.
    pub fn above(root: &Path) -> Result<Self, Trouble> {
        // Discard warnings about patterns that could not be applied. At worst, a few ignored files
        // are searched too.
        let patterns = Patterns::above(root, &mut Vec::new())?;
        let any_child = root.join("any-child");
        let mut inherited = Self { patterns, ..Self::at(paths::repository(root)) };
        let is_below_top = |folder: &&Path| !folder.join(".git").exists();
        let mut folders = paths::up_to_repository(&any_child).take_while(is_below_top);
        if folders.any(|folder| inherited.patterns.hide(folder, true)) {
            inherited.patterns.clear();
        }
        Ok(inherited)
    }

    fn at(top: Option<&Path>) -> Self {
        let new = |top: &Path| Repository { top: top.to_owned(), index: OnceCell::new() };
        Self { repository: top.map(new).map(Rc::new), ..Self::default() }
    }

    /// Starts again with the rules of the repository at `top`, which inherits none from outside.
    pub fn enter_repository(&mut self, top: &Path) -> Result<(), Trouble> {
        *self = Self::at(Some(top));
        self.patterns.add_repository(top)
    }

    pub fn add(&mut self, folder: &Path, gitignore: &Path) -> Result<(), Trouble> {
        self.patterns.add(folder, gitignore)
    }

    /// The rules that apply inside `path`, or `None` if the search must skip `path`.
    pub fn admit(&self, path: &Path, is_dir: bool) -> Result<Option<Self>, Trouble> {
        if !self.is_in_ignored && !self.patterns.hide(path, is_dir) {
            return Ok(Some(self.clone()));
        }
        let Some(repository) = &self.repository else { return Ok(None) };
        if !repository.tracks(path, &self.patterns)? {
            return Ok(None);
        }
        Ok(Some(Self { is_in_ignored: true, ..self.clone() }))
    }
}

impl Repository {
    /// Whether git tracks `path` or something below it. If git fails, only the first call reports
    /// it.
    fn tracks(&self, path: &Path, patterns: &Patterns) -> Result<bool, Trouble> {
        let is_first = self.index.get().is_none();
        match self.index.get_or_init(|| Index::read(&self.top, patterns.settings.ignores_case)) {
            Ok(index) => Ok(index.tracks(&patterns.git_name(path, &self.top))),
            Err(failure) if is_first => Err(Trouble::error(
                &self.top,
                format!(
                    "`git ls-files` {failure}, so tracked files that match an ignore pattern were skipped. Use `--no-ignore` to include them"
                ),
            )),
            Err(_) => Ok(false),
        }
    }
}
