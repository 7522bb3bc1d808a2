//! A file of a `lint` run, and where it comes from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use crate::catalog::{Kind, Loader, Place, Policy};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Named,
    /// Someone else's plugin in the home folder. Only its errors are reported.
    Downloaded,
    /// A named file under another path. It is checked once, but collides in both places.
    Alias,
    /// Read only to judge the others.
    Context,
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub path: PathBuf,
    pub real: PathBuf,
    pub kind: &'static Kind,
    pub role: Role,
    pub skills_folder: Arc<SkillsFolder>,
    pub policy: Arc<Policy>,
}

impl Entry {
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
    /// Where a skill in it lies for the loaders. A plugin's is in no loader's folder.
    pub place: Option<Place>,
    /// Under `.claude`, where Claude Code's precedence holds, and not under `.agents`.
    pub is_claude: bool,
    /// The folder that holds `.claude` or `.agents`, or else the plugin's.
    pub root: Option<PathBuf>,
    pub plugin: Option<Plugin>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Plugin {
    /// The namespace of its skills.
    pub name: String,
    /// `PLUGIN@MARKET`, if it came from a marketplace.
    pub id: Option<String>,
    /// Whether Claude Code finds it here, as opposed to in its author's repository.
    pub is_installed: bool,
    /// Whether it is on where `enabledPlugins` does not name it.
    pub is_on_by_default: bool,
}

impl SkillsFolder {
    /// For a file that is installed with no others.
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

    /// Whether Claude Code may come to read its skills.
    pub fn may_meet_claude(&self) -> bool {
        self.is_claude || self.place.is_none()
    }

    pub fn is_installed(&self) -> bool {
        matches!(self.source, Source::Personal | Source::Project)
    }
}

pub fn is_install_folder(folder: &Path) -> bool {
    Loader::main_folders().any(|main| folder.ends_with(main))
}
