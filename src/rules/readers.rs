//! Finds which programs can read a skill at its path, so that no pass removes a key that they need.

use std::path::{Path, PathBuf};

use super::Context;
use crate::catalog;
use crate::catalog::{InstallLocation, Loader};

/// The loaders that use this key.
pub fn of_key(key: &str) -> impl Iterator<Item = &'static Loader> {
    catalog::loaders().iter().filter(move |loader| loader.reads.iter().any(|read| read == key))
}

/// Whether a loader that uses `key` can find this skill.
pub fn is_read_here(file: &Context, key: &str) -> bool {
    of_key(key).any(|loader| finds(loader, file))
}

/// Whether the skill is outside all loaders' folders, so that it could be installed for any loader.
pub fn is_published(file: &Context) -> bool {
    file.path.is_none_or(|path| InstallLocation::of(&file.disk.as_usual(path), None).is_none())
}

/// Whether the skill is in one of the loader's folders, or a symlink there points to it.
fn finds(loader: &Loader, file: &Context) -> bool {
    let Some(path) = file.path else { return false };
    // Try the path both as a personal and as a project location, because a personal skills folder
    // can be kept in a repository, and the home folder can be a project.
    let is_in_its_folders = |path: &Path| {
        let place = InstallLocation::of(&file.disk.as_usual(path), None);
        let finds_it = |is_personal| {
            place.is_some_and(|it| loader.looks_in(&InstallLocation { is_personal, ..it }))
        };
        let is_in_its_home = || {
            loader
                .own_homes()
                .any(|home| path.ancestors().any(|it| catalog::ends_with_folder(it, home)))
        };
        finds_it(true) || finds_it(false) || is_in_its_home()
    };
    let Some(real) = file.disk.real_path(path) else { return is_in_its_folders(path) };
    if is_in_its_folders(path) || (real != path && is_in_its_folders(&real)) {
        return true;
    }
    let entries = entries(loader, file);
    let mut targets = entries.iter().filter_map(|entry| file.disk.real_path(entry));
    targets.any(|target| real.starts_with(target))
}

/// Returns the loader's folders in this file's project and in the home folder, and their entries.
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

/// Whether the skill is in a hidden folder that no known loader reads, such as `.omc/skills`. The
/// program that owns the folder could depend on any key.
pub fn belongs_to_unknown_program(file: &Context) -> bool {
    let Some(path) = file.path.filter(|_| file.draft.kind.is_skill() && is_published(file)) else {
        return false;
    };
    let path = file.disk.as_usual(&file.disk.absolute(path));
    let Some(hidden) = path.ancestors().skip(1).find(|folder| is_programs_folder(folder)) else {
        return false;
    };
    let inside = path.strip_prefix(hidden.parent().unwrap_or(hidden)).unwrap_or(&path);
    let is_known =
        catalog::loaders().iter().flat_map(Loader::homes).any(|it| inside.starts_with(it));
    // Do not count a hidden folder that contains the whole project, such as a temporary folder.
    let folders = file.disk.project_folders(&path);
    let root = folders.last().filter(|root| file.disk.exists(&root.join(".git")));
    let is_its_own = match root {
        Some(root) => hidden.starts_with(root) && (hidden != root || is_in_home(file, hidden)),
        None => is_in_home(file, hidden) || inside.iter().nth(1).is_some_and(|it| it == "skills"),
    };
    !is_known && is_its_own
}

/// Whether `folder` is hidden, like a program's `.omc`. A hidden folder directly inside `skills`,
/// such as `skills/.curated`, does not count, because it only groups skills.
fn is_programs_folder(folder: &Path) -> bool {
    folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        && !folder.parent().is_some_and(|parent| parent.ends_with("skills"))
}

fn is_in_home(file: &Context, folder: &Path) -> bool {
    let name = folder.file_name().and_then(|name| name.to_str());
    name.and_then(|name| file.disk.in_home(name)).is_some_and(|in_home| in_home == folder)
}
