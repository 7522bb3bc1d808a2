//! The files around a run: settings, the search, what the disk says, and safe writes.

#[cfg(feature = "cli")]
pub mod baseline;
pub mod config;
mod configs;
pub mod decode;
mod disk;
mod git;
pub mod home;
pub mod kinds;
pub mod lint;
#[cfg(feature = "cli")]
pub mod pack;
pub mod parallel;
pub mod paths;
mod plugins;
pub mod sources;
mod twins;
pub mod upload;
mod walk;
mod write;

use std::path::{Path, PathBuf};

use crate::catalog::Kind;
use crate::engine;
use crate::engine::{Formatted, Job, Passes, Status};
use crate::rewrite::Safety;
use crate::rules::{Diagnostic, Disk};
use crate::workspace::config::Config;

pub use configs::Configs;
pub use disk::RealDisk;
pub use home::Home;
pub use walk::{Found, FoundFile, Search};
pub use write::{back_up, create, rename, replace};

/// Formats the text of the file at `path`, whose own settings `config` holds.
pub fn format<'a>(
    text: &'a str,
    path: Option<&Path>,
    kind: &'static Kind,
    config: &Config,
    passes: Passes,
) -> Formatted<'a> {
    if path.is_some_and(|path| config.excludes(path)) {
        return Formatted::unchanged(text, Status::Skipped, Vec::new());
    }
    let allowed = if passes == Passes::All { Safety::Review } else { Safety::Safe };
    engine::format(
        text,
        &Job {
            path,
            kind,
            schedule: config.schedule(),
            allowed,
            only_at: None,
            disk: &RealDisk,
            lint: None,
        },
    )
}

/// Those of these files whose frontmatter no loader can read as it is.
pub fn broken(files: &[FoundFile]) -> Vec<(PathBuf, &'static Kind)> {
    let is_broken = parallel::map(files, |file| {
        let Ok(text) = RealDisk.read(&file.real) else { return false };
        let job = Job {
            path: Some(&file.path),
            kind: file.kind,
            schedule: file.config.schedule(),
            allowed: Safety::Safe,
            only_at: None,
            disk: &RealDisk,
            lint: None,
        };
        let outcome = engine::run(&text, &job);
        outcome.status == Status::Unreadable
            || outcome.diagnostics.iter().any(Diagnostic::hides_fields)
    });
    let broken = files.iter().zip(is_broken).filter(|(_, is_broken)| *is_broken);
    broken.map(|(file, _)| (file.path.clone(), file.kind)).collect()
}
