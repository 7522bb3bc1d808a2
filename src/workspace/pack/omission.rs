//! Why a path is not packed.

use serde::Serialize;

use crate::workspace::write::RECOVERY_SUFFIX;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Omission {
    VersionControl,
    Environment,
    Cache,
    Evals,
    Output,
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
    /// What the name of a file or a folder decides. Case does not count, since on many disks it does not.
    pub fn by_name(name: &str, is_at_top: bool) -> Option<Self> {
        match name.to_ascii_lowercase().as_str() {
            ".git" | ".hg" | ".jj" | ".svn" => Some(Self::VersionControl),
            ".env" | ".envrc" => Some(Self::Environment),
            name if [".env.", ".env-", ".env_"].iter().any(|start| name.starts_with(start))
                || name.ends_with(".env") =>
            {
                Some(Self::Environment)
            }
            name if is_cache(name) => Some(Self::Cache),
            "evals" if is_at_top => Some(Self::Evals),
            _ => None,
        }
    }

    /// Whether the author may well have meant it to be packed.
    pub fn is_surprising(self) -> bool {
        matches!(
            self,
            Self::LinkOut
                | Self::LinkToLeftOut
                | Self::LinkLoop
                | Self::BrokenLink
                | Self::NotAFile
        )
    }

    pub fn describe(self) -> &'static str {
        match self {
            Self::VersionControl => "version control",
            Self::Environment => "may hold secrets",
            Self::Cache => "cache or temporary file",
            Self::Evals => "the skill's tests",
            Self::Output => "the output of --pack",
            Self::Ignored => "ignored by git",
            Self::LinkOut => "a link that leads out of the skill",
            Self::LinkToLeftOut => "a link to something that is left out",
            Self::LinkLoop => "a link to a folder that holds it",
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
