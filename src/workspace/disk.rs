//! The implementation of [`Disk`] for the real file system.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::decode::decode;
use super::lint::settings;
use super::memory::Memory;
use super::{Home, home, paths};
use crate::rules::plugin::{self, Manifests};
use crate::rules::{Disk, Trouble};

pub struct RealDisk;

impl Disk for RealDisk {
    fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    fn is_dir(&self, path: &Path) -> bool {
        super::memory::file_type(path).is_some_and(|sort| sort.is_dir())
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn lacks_executable_bit(&self, file: &Path) -> bool {
        cfg!(unix) && !paths::is_executable(file) && file.is_file()
    }

    fn entries(&self, folder: &Path) -> Vec<PathBuf> {
        let mut entries: Vec<PathBuf> = fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        entries.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        entries
    }

    fn files_below(&self, folder: &Path) -> Box<dyn Iterator<Item = PathBuf>> {
        let is_wanted =
            |entry: &DirEntry| entry.file_name() != ".git" && entry.file_name() != "node_modules";
        let entries = WalkDir::new(folder)
            .min_depth(1)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_wanted);
        Box::new(
            entries.flatten().filter(|entry| !entry.file_type().is_dir()).map(DirEntry::into_path),
        )
    }

    fn read(&self, file: &Path) -> Result<Arc<str>, Trouble> {
        let bytes = paths::read(file).map_err(|error| paths::unreadable(file, &error))?;
        Ok(decode(&bytes).text.into())
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        dunce::canonicalize(path).ok()
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        paths::absolute(path)
    }

    fn shown(&self, path: &Path) -> String {
        paths::with_slashes(paths::shown(path))
    }

    fn in_home(&self, usual: &str) -> Option<PathBuf> {
        Some(Home::current()?.path(usual))
    }

    fn as_usual(&self, path: &Path) -> PathBuf {
        home::as_usual(path).into_owned()
    }

    fn settings_lost_with_name(&self, skill: &Path, old: &str) -> Vec<String> {
        settings::lost_with_name(skill, old)
    }

    fn manifests(&self, folder: &Path) -> Option<Arc<Manifests>> {
        static KNOWN: Memory<Option<Arc<Manifests>>> = Memory::new();
        KNOWN.answer(folder, || {
            let has_any = folder.join(plugin::FOLDER).is_dir();
            has_any.then(|| Arc::new(Manifests::read(folder, self)))
        })
    }

    fn project_folders(&self, file: &Path) -> Vec<PathBuf> {
        paths::project_roots(&paths::absolute(file)).skip(1).map(Path::to_owned).collect()
    }
}
