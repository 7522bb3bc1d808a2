//! The `.gitignore` files that hold for a folder.

use std::path::Path;
use std::rc::Rc;

use ignore::gitignore::Gitignore;

use super::paths;

/// Outermost first.
#[derive(Clone, Default)]
pub struct Ignores(Vec<Rc<Gitignore>>);

impl Ignores {
    /// Those above `root` in its repository. None, if they hide `root` itself: it was asked for.
    pub fn above(root: &Path) -> Self {
        let folders: Vec<&Path> = paths::up_to_repository(root).skip(1).collect();
        let mut ignores = Self::default();
        if folders.last().is_some_and(|top| top.join(".git").exists()) {
            folders
                .iter()
                .rev()
                .map(|folder| folder.join(".gitignore"))
                .filter(|file| file.is_file())
                .for_each(|file| ignores.add(&file));
        }
        let any_child = root.join("any-child");
        let hides_root = ignores
            .0
            .iter()
            .any(|file| file.matched_path_or_any_parents(&any_child, true).is_ignore());
        if hides_root { Self::default() } else { ignores }
    }

    /// Like git, this passes over a line that is no valid pattern.
    pub fn add(&mut self, file: &Path) {
        self.0.push(Rc::new(Gitignore::new(file).0));
    }

    pub fn hide(&self, path: &Path, is_dir: bool) -> bool {
        let verdict = self
            .0
            .iter()
            .rev()
            .map(|file| file.matched(path, is_dir))
            .find(|verdict| !verdict.is_none());
        verdict.is_some_and(|verdict| verdict.is_ignore())
    }
}
