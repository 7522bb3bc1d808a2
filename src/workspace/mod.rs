//! Everything that uses the file system: settings, the search for files, lookups and safe writes.

#[cfg(feature = "cli")]
pub mod baseline;
pub mod config;
mod configs;
pub mod decode;
mod disk;
mod git;
mod hard_links;
pub mod home;
pub mod kinds;
pub mod lint;
pub mod memory;
mod no_disk;
#[cfg(feature = "cli")]
pub mod pack;
pub mod parallel;
pub mod paths;
mod plugins;
#[cfg(feature = "cli")]
pub mod prettier;
pub mod sources;
pub mod upload;
mod walk;
mod write;

use std::path::PathBuf;

use crate::catalog::Kind;
use crate::engine;
use crate::engine::{Depth, Formatted, Job, Passes, Status};
use crate::rules::Disk;
use crate::workspace::config::Config;

pub use configs::Configs;
pub use disk::RealDisk;
pub use home::Home;
pub use no_disk::NoDisk;
pub use walk::{Found, FoundFile, Search};
pub use write::{back_up, create, rename, replace};

/// Formats a text, unless `config` excludes its file.
pub fn format<'a>(text: &'a str, config: &Config, job: &Job) -> Formatted<'a> {
    if job.path.is_some_and(|path| config.excludes(path)) {
        return Formatted::unchanged(text, Status::Skipped, Vec::new());
    }
    engine::format(text, job)
}

/// Returns the files whose frontmatter loaders cannot read without a repair.
pub fn broken(files: &[FoundFile]) -> Vec<(PathBuf, &'static Kind)> {
    let is_broken = parallel::map(files, |file| {
        let Ok(text) = RealDisk.read(&file.real) else { return false };
        let job = Job { depth: Depth::Repairs, suggests_cuts: false, ..file.job(Passes::Safe) };
        let result = engine::format(&text, &job);
        result.status == Status::Unreadable
            || result.changes.iter().any(|change| change.repairs_syntax)
    });
    let broken = files.iter().zip(is_broken).filter(|(_, is_broken)| *is_broken);
    broken.map(|(file, _)| (file.path.clone(), file.kind)).collect()
}
