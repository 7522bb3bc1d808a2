//! Finds out which files git ignores, and which of them it still tracks.

mod ignores;
mod index;
mod patterns;
mod process;
mod settings;

use std::path::{Path, PathBuf};

use super::paths;
pub use ignores::Ignores;
pub use index::SparseCheckouts;
pub use patterns::Patterns;

fn text_of(file: &Path) -> Option<String> {
    String::from_utf8(paths::read(file).ok()?).ok()
}

/// The git folder of the checkout at `top`. In a worktree or a submodule, `.git` is a file that
/// points to it.
fn git_folder(top: &Path) -> PathBuf {
    let pointer = text_of(&top.join(".git")).unwrap_or_default();
    top.join(pointer.strip_prefix("gitdir:").map_or(".git", str::trim))
}

/// The git folder that all worktrees of the repository share.
fn common_git_folder(top: &Path) -> PathBuf {
    let own = git_folder(top);
    text_of(&own.join("commondir")).map_or(own.clone(), |common| own.join(common.trim()))
}
