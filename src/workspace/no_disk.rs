//! An empty [`Disk`], for a text that is given without its folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::paths;
use crate::rules::plugin::Manifests;
use crate::rules::{Disk, Trouble};

pub struct NoDisk;

impl Disk for NoDisk {
    fn is_file(&self, _: &Path) -> bool {
        false
    }

    fn is_dir(&self, _: &Path) -> bool {
        false
    }

    fn is_link(&self, _: &Path) -> bool {
        false
    }

    fn lacks_executable_bit(&self, _: &Path) -> bool {
        false
    }

    fn entries(&self, _: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    fn files_below(&self, _: &Path) -> Box<dyn Iterator<Item = PathBuf>> {
        Box::new(std::iter::empty())
    }

    fn read(&self, file: &Path) -> Result<Arc<str>, Trouble> {
        Err(Trouble::error(file, "cannot be read: only a text was given, without its folder"))
    }

    fn real_path(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    /// Returns the path unchanged, because there is no working directory.
    fn absolute(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn shown(&self, path: &Path) -> String {
        paths::with_slashes(path)
    }

    fn manifests(&self, _: &Path) -> Option<Arc<Manifests>> {
        None
    }

    fn project_folders(&self, _: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    fn in_home(&self, _: &str) -> Option<PathBuf> {
        None
    }

    fn as_usual(&self, path: &Path) -> PathBuf {
        path.to_owned()
    }

    fn settings_lost_with_name(&self, _: &Path, _: &str) -> Vec<String> {
        Vec::new()
    }
}
