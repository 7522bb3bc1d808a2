//! The home folder and the loaders' folders in it, which environment variables can move.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::paths;
use crate::catalog;
use crate::catalog::{InstallLocation, Readers};

#[derive(Debug, Clone)]
pub struct Home {
    pub folder: PathBuf,
    moves: Vec<Move>,
}

/// A folder that an environment variable has moved for one loader.
#[derive(Debug, Clone)]
struct Move {
    loader: &'static str,
    usual: PathBuf,
    actual: PathBuf,
}

static CURRENT: LazyLock<Option<Home>> = LazyLock::new(|| {
    let folder = paths::home()?;
    let mut moves = Vec::new();
    for loader in catalog::loaders() {
        for movable in &loader.moves {
            let Some(value) = env::var_os(&movable.variable).filter(|it| !it.is_empty()) else {
                continue;
            };
            let (usual, actual) = (folder.join(&movable.folder), paths::absolute(value.as_ref()));
            if actual != usual {
                moves.push(Move { loader: &loader.id, usual, actual });
            }
        }
    }
    Some(Home { folder, moves })
});

/// Returns `path` as it would be if no environment variable had moved it. The tables in `rules/`
/// list only these default paths.
pub fn as_usual(path: &Path) -> Cow<'_, Path> {
    Home::current().map_or(path.into(), |home| home.as_usual(path))
}

impl Home {
    pub fn current() -> Option<&'static Self> {
        CURRENT.as_ref()
    }

    /// Returns the home at `folder`. Environment variables apply only if it is this process's own
    /// home.
    pub fn at(folder: &Path) -> Self {
        let current = Self::current().filter(|home| home.folder == folder);
        current.cloned().unwrap_or(Self { folder: folder.to_owned(), moves: Vec::new() })
    }

    /// Returns the actual location of a path such as `.claude/settings.json`.
    pub fn path(&self, usual: &str) -> PathBuf {
        let path = self.folder.join(usual);
        let moved = |one: &Move| Some(one.actual.join(path.strip_prefix(&one.usual).ok()?));
        self.moves.iter().find_map(moved).unwrap_or(path).components().collect()
    }

    pub fn as_usual<'a>(&self, path: &'a Path) -> Cow<'a, Path> {
        let unmoved = |one: &Move| Some(one.usual.join(path.strip_prefix(&one.actual).ok()?));
        self.moves.iter().find_map(unmoved).map_or(path.into(), Cow::Owned)
    }

    pub fn place(&self, skill: &Path) -> Option<InstallLocation> {
        let moved_here = self.moves.iter().find(|one| skill.starts_with(&one.actual));
        let moved_away = self.moves.iter().find(|one| skill.starts_with(&one.usual));
        let readers = match (moved_here, moved_away) {
            (Some(one), _) => Readers::Only(one.loader),
            (None, Some(one)) => Readers::AllBut(one.loader),
            (None, None) => Readers::All,
        };
        Some(InstallLocation {
            readers,
            ..InstallLocation::of(&self.as_usual(skill), Some(&self.folder))?
        })
    }

    /// The existing personal skills folders of all loaders.
    pub fn skills_folders(&self) -> BTreeSet<PathBuf> {
        let mut folders = BTreeSet::new();
        for loader in catalog::loaders() {
            let is_movable = !loader.moves.is_empty();
            let at = |own: &String| if is_movable { self.path(own) } else { self.folder.join(own) };
            folders.extend(loader.personal.iter().map(at));
        }
        folders.retain(|folder| folder.is_dir());
        folders
    }

    /// The personal skills folders, plus the folders for plugins and for the other kinds of file.
    pub fn personal_folders(&self) -> Vec<PathBuf> {
        let beside = catalog::loaders().iter().flat_map(|loader| &loader.other_personal);
        let beside = beside.map(|folder| self.path(folder)).filter(|folder| folder.is_dir());
        self.skills_folders().into_iter().chain(beside).collect()
    }

    pub fn plugins(&self) -> PathBuf {
        self.path(PLUGINS)
    }
}

const PLUGINS: &str = ".claude/plugins";
