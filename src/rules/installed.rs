//! The links by which a skill is installed in loaders' folders.

use std::path::PathBuf;

use super::Context;
use crate::catalog::Loader;

/// The loader's folders in this file's project and in the home folder, and what each holds.
pub fn entries(loader: &Loader, file: &Context) -> Vec<PathBuf> {
    let Some(path) = file.path else { return Vec::new() };
    let roots = file.disk.project_folders(path);
    let in_project = roots.iter().flat_map(|root| loader.project.iter().map(|own| root.join(own)));
    let in_home = loader.personal.iter().filter_map(|own| file.disk.in_home(own));
    let with_entries = |folder: PathBuf| file.disk.entries(&folder).into_iter().chain([folder]);
    in_project
        .chain(in_home)
        .filter(|folder| file.disk.is_dir(folder))
        .flat_map(with_entries)
        .collect()
}
