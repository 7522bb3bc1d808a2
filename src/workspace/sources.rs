//! Where a skill comes from, which decides what an agent sees beside it.

use std::path::{Path, PathBuf};

use super::{RealDisk, paths};
use crate::rules::{Disk, SkillsFolder, Source, is_install_folder};

impl SkillsFolder {
    pub fn at(folder: &Path, home: Option<&Path>) -> Self {
        let installed = folder.ancestors().find(|above| is_install_folder(above));
        let is_downloaded =
            home.is_some_and(|home| folder.starts_with(home.join(".claude/plugins")));
        let plugin =
            folder.parent().filter(|root| is_downloaded || root.join(".claude-plugin").is_dir());
        let (source, root) = match (installed.and_then(|skills| skills.parent()?.parent()), plugin)
        {
            (Some(root), _) if Some(root) == home => (Source::Personal, Some(root)),
            (Some(root), _) if !is_downloaded => (Source::Project, Some(root)),
            (_, Some(root)) => (Source::Plugin, Some(root)),
            _ => (Source::Folder, None),
        };
        let is_claude = installed.is_some_and(|skills| skills.ends_with(".claude/skills"))
            && source != Source::Plugin;
        let plugin = root.filter(|_| source == Source::Plugin).and_then(plugin_name);
        Self {
            folder: folder.to_owned(),
            source,
            is_claude,
            root: root.map(Path::to_owned),
            plugin,
        }
    }

    /// The skill file of each folder on it that `is_known` does not claim.
    pub fn other_skills(&self, is_known: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
        let unknown = RealDisk.entries(&self.folder).into_iter().filter(|folder| {
            !is_known(folder) && folder.extension().is_none_or(|end| end != "bak")
        });
        unknown.filter_map(|folder| RealDisk.skill_file_in(&folder)).collect()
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

/// The name in a plugin's manifest, or else its folder's. A cached one lies in a folder named for its version.
fn plugin_name(root: &Path) -> Option<String> {
    let manifest = paths::read(&root.join(".claude-plugin/plugin.json")).unwrap_or_default();
    let manifest: serde_json::Value = serde_json::from_slice(&manifest).unwrap_or_default();
    let is_cached = root.ancestors().nth(3).is_some_and(|above| above.ends_with("plugins/cache"));
    let folder = || if is_cached { root.parent()? } else { root }.file_name()?.to_str();
    manifest["name"].as_str().or_else(folder).map(str::to_owned)
}

/// The folder that holds a skill's folder. A skill that is a repository of its own has none.
pub fn skills_folder_of(skill: &Path) -> Option<&Path> {
    let own = skill.parent()?;
    own.parent()
        .filter(|skills_folder| skills_folder.ends_with("skills") || !own.join(".git").exists())
}
