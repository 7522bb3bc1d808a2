//! How a run ends.

use super::terminal;
use crate::rules::Trouble;
use crate::workspace::config::ConfigError;

/// The exit status. A run exits with the highest status of any file.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    #[default]
    Done = 0,
    /// A change is pending, or a file needs a manual fix.
    Pending = 1,
    /// skillfmt could not do its job.
    Failed = 2,
}

/// Why a command could not start or go on.
#[derive(Debug, thiserror::Error)]
pub enum Fatal {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error("{0}")]
    Other(String),
}

impl From<Trouble> for Fatal {
    fn from(trouble: Trouble) -> Self {
        Self::Other(format!("{}: {}", terminal::path(&trouble.path), trouble.message))
    }
}
