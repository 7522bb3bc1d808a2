//! Finds the settings and files that would still use a skill's old name after it is renamed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::catalog::list_items;
use crate::rules::Disk;
use crate::rules::project::references;
use crate::rules::wording::{excerpt, first_few};
use crate::syntax::Document;

/// Describes what breaks if the skill in `file` is renamed from `old` to its folder's name. Each
/// sentence starts with a space.
pub fn cost(disk: &dyn Disk, file: &Path, old: &str) -> String {
    let (file, old) = (disk.absolute(file), old.trim());
    if old.is_empty() {
        return String::new();
    }
    let mut sentences = disk.settings_lost_with_name(&file, old);
    let callers = callers(disk, &file, old);
    if !callers.is_empty() {
        let (old, callers) = (excerpt(old), first_few(&callers));
        sentences.push(format!("The old name {old} is still used in {callers}."));
    }
    sentences.iter().flat_map(|sentence| [" ", sentence]).collect()
}

/// The other files that refer to `name`, with their paths formatted for messages.
fn callers(disk: &dyn Disk, skill: &Path, name: &str) -> Vec<String> {
    let mut seen = HashSet::from([disk.real_path(skill)]);
    neighbours(disk, skill)
        .into_iter()
        .filter(|file| disk.read(file).is_ok_and(|text| refers_to(&text, name)))
        .filter(|file| seen.insert(disk.real_path(file)))
        .map(|file| disk.shown(&file))
        .collect()
}

/// The files that could refer to this skill: the skills, commands and agents that are next to it,
/// in its project, or in the home folder.
fn neighbours(disk: &dyn Disk, skill: &Path) -> Vec<PathBuf> {
    let own = skill.ancestors().nth(2);
    let beside = own.filter(|folder| folder.ends_with("skills")).and_then(Path::parent);
    let projects = disk.project_folders(skill).into_iter().map(|root| root.join(".claude"));
    let mut roots: Vec<PathBuf> = projects.chain(disk.in_home(".claude")).collect();
    roots.extend(beside.map(Path::to_owned).filter(|root| !roots.contains(root)));

    let mut skills_folders: Vec<PathBuf> = roots.iter().map(|root| root.join("skills")).collect();
    skills_folders.extend(own.filter(|_| beside.is_none()).map(Path::to_owned));
    let skills = skills_folders.iter().flat_map(|folder| disk.entries(folder));
    let others = roots.iter().flat_map(|root| [root.join("commands"), root.join("agents")]);
    let others = others.flat_map(|folder| disk.files_below(&folder));
    skills
        .filter_map(|folder| disk.skill_file_in(&folder))
        .chain(others.filter(|file| file.extension().is_some_and(|end| end == "md")))
        .collect()
}

fn refers_to(text: &str, name: &str) -> bool {
    if !text.contains(name) {
        return false;
    }
    let document = Document::parse(text);
    let lists = ["depends-on", "skills"].map(|key| document.value_of(key).and_then(list_items));
    let mut listed = lists.into_iter().flatten().flatten();
    listed.any(|item| item == name || item.rsplit(':').next() == Some(name))
        || references::calls_by_name(text, name)
}
