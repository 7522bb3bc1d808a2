//! Finds where a skill is installed, which decides what other skills an agent loads with it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Home, RealDisk, plugins};
use crate::catalog::{InstallLocation, Loader};
use crate::rules::plugin::{self, Component};
use crate::rules::{Disk, Plugin, SkillsFolder, Source, is_install_folder};

impl SkillsFolder {
    pub fn at(folder: &Path, home: Option<&Home>) -> Self {
        let place = place(&folder.join("any/SKILL.md"), home);
        let is_downloaded = home.is_some_and(|home| folder.starts_with(home.plugins()));
        let installed = folder.ancestors().find(|above| is_install_folder(above));
        let downloaded = || folder.parent().map(|root| (root.to_owned(), plugins::at(root, None)));
        let plugin = plugins::of_folder(folder).or_else(|| downloaded().filter(|_| is_downloaded));
        let (source, root) = match (place, &plugin) {
            (_, Some((root, _))) => (Source::Plugin, Some(root.as_path())),
            (Some(InstallLocation { is_personal: true, .. }), _) => {
                (Source::Personal, home.map(|home| home.folder.as_path()))
            }
            _ if installed.is_some() => {
                (Source::Project, installed.and_then(|it| it.ancestors().nth(2)))
            }
            _ => (Source::Folder, None),
        };
        let is_claudes = |place: &InstallLocation| {
            Loader::named(Loader::CLAUDE_CODE)
                .is_some_and(|it| it.looks_in(&InstallLocation { depth: 1, ..*place }))
        };
        let is_claude = place.as_ref().is_some_and(is_claudes);
        let root = root.map(Path::to_owned);
        let plugin =
            plugin.map(|(_, it)| Plugin { is_installed: is_downloaded || is_claude, ..it });
        Self {
            folder: folder.to_owned(),
            source,
            place: place.filter(|_| plugin.is_none()),
            is_claude: is_claude && plugin.is_none(),
            root,
            plugin,
        }
    }

    /// The command files that are installed together with this folder's skills.
    pub fn commands(&self) -> Vec<PathBuf> {
        let Some(beside) = self.folder.parent().filter(|_| self.folder.ends_with("skills")) else {
            return Vec::new();
        };
        let layouts =
            if self.plugin.is_some() { plugin::around(beside, &RealDisk) } else { Vec::new() };
        let layouts: Vec<_> = layouts.iter().filter(|layout| layout.root == beside).collect();
        let listed = layouts.iter().flat_map(|layout| layout.places(Component::Commands));
        let mut places: BTreeSet<PathBuf> = listed.filter(|it| *it != beside).cloned().collect();
        if layouts.is_empty() {
            places.insert(beside.join("commands"));
        }
        let files = places.into_iter().flat_map(|place| {
            RealDisk.files_below(&place).chain(Some(place).filter(|it| RealDisk.is_file(it)))
        });
        files.filter(|file| file.extension().is_some_and(|end| end == "md")).collect()
    }
}

pub fn place(skill: &Path, home: Option<&Home>) -> Option<InstallLocation> {
    home.map_or_else(|| InstallLocation::of(skill, None), |home| home.place(skill))
}

/// Returns the parent of a skill's folder, or `None` if the skill is a repository of its own.
pub fn skills_folder_of(skill: &Path) -> Option<&Path> {
    let own = skill.parent()?;
    own.parent()
        .filter(|skills_folder| skills_folder.ends_with("skills") || !own.join(".git").exists())
}
