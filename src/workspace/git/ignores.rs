//! What a search leaves out: whatever a pattern names, unless git tracks it.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Patterns;
use super::index::Index;
use super::process::Failure;
use crate::rules::Trouble;
use crate::workspace::paths;

/// As it stands in one folder of a walk.
#[derive(Clone, Default)]
pub struct Ignores {
    patterns: Patterns,
    repository: Option<Rc<Repository>>,
    /// Whether the folder is ignored itself, and was entered only for what is tracked in it.
    is_in_ignored: bool,
}

struct Repository {
    top: PathBuf,
    /// Asked for when the first pattern matches.
    index: OnceCell<Result<Index, Failure>>,
}

impl Ignores {
    /// Those that `root` inherits. There are none if they hide `root` itself: it was asked for.
    pub fn above(root: &Path) -> Result<Self, Trouble> {
        // Unlike a zip, a search does no harm if it takes in too much, so it needs no warning.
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

    /// A repository inherits nothing from the folders around it.
    pub fn enter_repository(&mut self, top: &Path) -> Result<(), Trouble> {
        *self = Self::at(Some(top));
        self.patterns.add_repository(top)
    }

    pub fn add(&mut self, folder: &Path, gitignore: &Path) -> Result<(), Trouble> {
        self.patterns.add(folder, gitignore)
    }

    /// Those that hold at `path`, or `None` if it is to be left out.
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
    /// Whether it tracks `path` or something below it. Git's failure is reported only once.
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
