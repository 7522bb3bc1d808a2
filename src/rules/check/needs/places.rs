//! Where the paths in a skill's text lead.

use std::path::{Component, Path, PathBuf};

use super::mentions::Base;
use crate::rules::Subject;

/// The path without `.` and `..`, if it stays inside the folder that it starts from.
pub fn inside(path: &str) -> Option<PathBuf> {
    let mut plain = PathBuf::new();
    for part in Path::new(path).components() {
        match part {
            Component::Normal(name) => plain.push(name),
            Component::CurDir => {}
            Component::ParentDir if plain.pop() => {}
            _ => return None,
        }
    }
    Some(plain)
}

pub fn plugin_root<'a>(skill: &'a Subject) -> Option<&'a Path> {
    let folder = &skill.entry.skills_folder;
    folder.root.as_deref().filter(|_| folder.plugin.is_some())
}

/// The skill's folder, and that of the real file if the skill is a link.
pub fn own_folders<'a>(skill: &'a Subject) -> impl Iterator<Item = &'a Path> {
    let real = skill.entry.real.parent().filter(|real| *real != skill.folder());
    [skill.folder()].into_iter().chain(real)
}

/// The folders that a path with this `base` may be relative to. Empty if they are not known.
pub fn bases<'a>(skill: &'a Subject, base: Base) -> Vec<&'a Path> {
    match base {
        Base::Skill => own_folders(skill).collect(),
        Base::Plugin => plugin_root(skill).into_iter().collect(),
        // An agent may also resolve a relative path from the project's root, where it works.
        Base::Relative => {
            own_folders(skill).chain(skill.entry.skills_folder.root.as_deref()).collect()
        }
    }
}

/// Looks for `path` in each of `folders`, and returns the first one that exists as an absolute
/// path.
pub fn find(skill: &Subject, folders: &[&Path], path: &str) -> Option<PathBuf> {
    let mut targets = folders.iter().map(|folder| skill.disk.absolute(&folder.join(path)));
    targets.find(|target| skill.disk.exists(target))
}
