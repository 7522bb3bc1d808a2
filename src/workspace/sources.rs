//! Where a skill comes from, which decides what an agent sees beside it.

use std::path::{Path, PathBuf};

use super::{Home, RealDisk, plugins};
use crate::catalog::{Loader, Place};
use crate::rules::{Disk, Plugin, SkillsFolder, Source, is_install_folder};

impl SkillsFolder {
    pub fn at(folder: &Path, home: Option<&Home>) -> Self {
        let place = place(&folder.join("any/SKILL.md"), home);
        let is_downloaded = home.is_some_and(|home| folder.starts_with(home.plugins()));
        let installed = folder.ancestors().find(|above| is_install_folder(above));
        let plugin = plugins::root_of(folder).or(folder.parent().filter(|_| is_downloaded));
        let (source, root) = match (place, plugin) {
            (_, Some(root)) => (Source::Plugin, Some(root)),
            (Some(Place { is_personal: true, .. }), _) => {
                (Source::Personal, home.map(|home| home.folder.as_path()))
            }
            _ if installed.is_some() => {
                (Source::Project, installed.and_then(|it| it.ancestors().nth(2)))
            }
            _ => (Source::Folder, None),
        };
        let is_claudes = |place: &Place| {
            Loader::named(Loader::CLAUDE_CODE)
                .is_some_and(|it| it.looks_in(&Place { depth: 1, ..*place }))
        };
        let is_claude = place.as_ref().is_some_and(is_claudes);
        let plugin = plugin.map(|root| Plugin {
            name: plugins::name(root).unwrap_or_default(),
            id: plugins::cached_id(root),
            is_installed: is_downloaded || is_claude,
        });
        Self {
            folder: folder.to_owned(),
            source,
            place: place.filter(|_| plugin.is_none()),
            is_claude: is_claude && plugin.is_none(),
            root: root.map(Path::to_owned),
            plugin,
        }
    }

    /// The command files that are installed with it.
    pub fn commands(&self) -> Vec<PathBuf> {
        let Some(beside) = self.folder.parent().filter(|_| self.folder.ends_with("skills")) else {
            return Vec::new();
        };
        let files = RealDisk.files_below(&beside.join("commands"));
        files.filter(|file| file.extension().is_some_and(|end| end == "md")).collect()
    }
}

pub fn place(skill: &Path, home: Option<&Home>) -> Option<Place> {
    home.map_or_else(|| Place::of(skill, None), |home| home.place(skill))
}

/// The folder that holds a skill's folder. A skill that is a repository of its own has none.
pub fn skills_folder_of(skill: &Path) -> Option<&Path> {
    let own = skill.parent()?;
    own.parent()
        .filter(|skills_folder| skills_folder.ends_with("skills") || !own.join(".git").exists())
}
