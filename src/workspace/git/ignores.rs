//! What a search leaves out: whatever a pattern names, unless git tracks it.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::Patterns;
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
    /// Asked for when the first pattern matches. `None` if git could not tell.
    tracked: OnceCell<Option<BTreeSet<PathBuf>>>,
}

impl Ignores {
    /// Those that `root` inherits. There are none if they hide `root` itself: it was asked for.
    pub fn above(root: &Path) -> Result<Self, Trouble> {
        let (patterns, any_child) = (Patterns::above(root)?, root.join("any-child"));
        let mut inherited = Self { patterns, ..Self::at(paths::repository(root)) };
        let is_below_top = |folder: &&Path| !folder.join(".git").exists();
        let mut folders = paths::up_to_repository(&any_child).take_while(is_below_top);
        if folders.any(|folder| inherited.patterns.hide(folder, true)) {
            inherited.patterns = Patterns::default();
        }
        Ok(inherited)
    }

    fn at(top: Option<&Path>) -> Self {
        let new = |top: &Path| Repository { top: top.to_owned(), tracked: OnceCell::new() };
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
        Ok(repository.tracks(path)?.then(|| Self { is_in_ignored: true, ..self.clone() }))
    }
}

impl Repository {
    /// Whether it tracks `path` or something below it. Git's failure is reported only once.
    fn tracks(&self, path: &Path) -> Result<bool, Trouble> {
        let is_first = self.tracked.get().is_none();
        match self.tracked.get_or_init(|| self.list()) {
            Some(all) => {
                Ok(all.range(path.to_owned()..).next().is_some_and(|it| it.starts_with(path)))
            }
            None if is_first => Err(Trouble::error(
                &self.top,
                "`git ls-files` failed, so a tracked file that an ignore pattern names is not checked. Run it to see why, or add `--no-ignore`",
            )),
            None => Ok(false),
        }
    }

    fn list(&self) -> Option<BTreeSet<PathBuf>> {
        if !super::own_folder(&self.top).join("index").exists() {
            return Some(BTreeSet::new());
        }
        let names = super::ask(&self.top, &["ls-files", "-z"])?;
        let names = String::from_utf8_lossy(&names);
        Some(names.split_terminator('\0').map(|name| self.top.join(name)).collect())
    }
}
