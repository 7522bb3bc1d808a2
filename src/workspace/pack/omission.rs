//! Why a path is not packed.

use std::path::Path;

use serde::Serialize;

use super::{archive, secrets};
use crate::workspace::write::RECOVERY_SUFFIX;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Omission {
    VersionControl,
    Environment,
    Credentials,
    PrivateKey,
    Cache,
    Evals,
    Output,
    SkillZip,
    Ignored,
    LinkOut,
    LinkToLeftOut,
    LinkLoop,
    BrokenLink,
    NotAFile,
}

const CACHES: &[&str] = &[
    "__macosx",
    "__pycache__",
    ".cache",
    ".coverage",
    ".ds_store",
    ".eslintcache",
    ".hypothesis",
    ".ipynb_checkpoints",
    ".mypy_cache",
    ".nox",
    ".pytest_cache",
    ".ruff_cache",
    ".tox",
    ".venv",
    "desktop.ini",
    "icon\r",
    "node_modules",
    "thumbs.db",
];

impl Omission {
    /// The reason to omit a path, judging only by its name. `place` is the path inside the skill,
    /// in lower case because many disks ignore case.
    pub fn by_name(place: &str) -> Option<Self> {
        match place.rsplit('/').next().unwrap_or(place) {
            ".git" | ".hg" | ".jj" | ".svn" => Some(Self::VersionControl),
            name if secrets::is_environment(name) => Some(Self::Environment),
            _ if secrets::is_credentials(place) => Some(Self::Credentials),
            name if is_cache(name) => Some(Self::Cache),
            _ if place == "evals" => Some(Self::Evals),
            _ => None,
        }
    }

    /// The reason to omit a regular file, judging by its content and its name.
    pub fn by_content(file: &Path) -> Option<Self> {
        let name = file.file_name()?.to_string_lossy().to_ascii_lowercase();
        if secrets::is_private_key(&name, file) {
            Some(Self::PrivateKey)
        } else if (name.ends_with(".zip") || name.ends_with(".skill")) && archive::is_skill(file) {
            Some(Self::SkillZip)
        } else {
            None
        }
    }

    /// Whether the author probably expected the path to be packed.
    pub fn is_surprising(self) -> bool {
        matches!(
            self,
            Self::PrivateKey
                | Self::LinkOut
                | Self::LinkToLeftOut
                | Self::LinkLoop
                | Self::BrokenLink
                | Self::NotAFile
        )
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::VersionControl => "version control",
            Self::Environment => "may contain secrets",
            Self::Credentials => "may contain credentials",
            Self::PrivateKey => "a private key, or a file that contains one",
            Self::Cache => "cache or temporary file",
            Self::Evals => "the skill's tests",
            Self::Output => "the output of --pack",
            Self::SkillZip => "the zip of a skill",
            Self::Ignored => "ignored by git",
            Self::LinkOut => "a link that leads out of the skill",
            Self::LinkToLeftOut => "a link to something that is left out",
            Self::LinkLoop => "a link to one of its own parent folders",
            Self::BrokenLink => "a link that cannot be followed",
            Self::NotAFile => "a pipe, a socket or a device",
        }
    }
}

fn is_cache(name: &str) -> bool {
    CACHES.contains(&name)
        || [".pyc", ".pyo", ".swp", RECOVERY_SUFFIX].iter().any(|end| name.ends_with(end))
        || (name.starts_with(".skillfmt-") && name.ends_with(".tmp"))
}
