//! A file in a `lint` run, and the place where it is installed.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use crate::catalog::{InstallLocation, Kind, Loader, Policy};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Named,
    /// A file of a third-party plugin in the home folder. Only its errors are reported.
    Downloaded,
    /// A second path, such as a symlink, to a file that is being linted. The file is checked once,
    /// but its name can collide with another skill's at both paths.
    Alias,
    /// A file that is read only to check the others against it.
    Context,
}

#[derive(Debug, Clone)]
pub struct LintFile {
    pub path: PathBuf,
    pub real: PathBuf,
    pub kind: &'static Kind,
    pub role: Role,
    pub skills_folder: Arc<SkillsFolder>,
    pub policy: Arc<Policy>,
}

impl LintFile {
    pub fn is_reported_on(&self) -> bool {
        matches!(self.role, Role::Named | Role::Downloaded)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Personal,
    Project,
    Plugin,
    /// A plain folder of skills, such as a repository that publishes them.
    Folder,
}

impl Source {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Personal => "personal",
            Self::Project => "project",
            Self::Plugin => "plugin",
            Self::Folder => "folder",
        }
    }
}

/// A folder whose skills are installed together.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SkillsFolder {
    pub folder: PathBuf,
    pub source: Source,
    /// Where loaders see the skills of this folder. `None` for a plugin or a folder that no loader
    /// reads.
    pub place: Option<InstallLocation>,
    /// Whether the folder is under `.claude`, where Claude Code's precedence rules apply.
    pub is_claude: bool,
    /// The folder that contains `.claude` or `.agents`, or the plugin's root folder.
    pub root: Option<PathBuf>,
    pub plugin: Option<Plugin>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Plugin {
    /// The plugin's name, which is the prefix in `plugin:skill`.
    pub name: String,
    /// `PLUGIN@MARKET`, if it came from a marketplace.
    pub id: Option<String>,
    /// Whether this is a copy that Claude Code loads, and not the source in its author's
    /// repository.
    pub is_installed: bool,
    /// Whether the plugin is enabled when `enabledPlugins` does not list it.
    pub is_on_by_default: bool,
}

impl SkillsFolder {
    /// Returns a placeholder folder for a file that is not installed with any others.
    pub fn of_its_own(file: &Path) -> Self {
        Self {
            folder: file.to_owned(),
            source: Source::Folder,
            place: None,
            is_claude: false,
            root: None,
            plugin: None,
        }
    }

    /// Whether Claude Code reads these skills, or might after they are installed.
    pub fn may_be_read_by_claude(&self) -> bool {
        self.is_claude || self.place.is_none()
    }

    pub fn is_installed(&self) -> bool {
        matches!(self.source, Source::Personal | Source::Project)
    }
}

pub fn is_install_folder(folder: &Path) -> bool {
    Loader::main_folders().any(|main| crate::catalog::ends_with_folder(folder, main))
}
