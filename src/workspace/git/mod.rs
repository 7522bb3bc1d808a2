//! What git ignores, and what it tracks all the same.

mod ignores;
mod patterns;

use std::path::{Path, PathBuf};
use std::process::Command;

use super::paths;
pub use ignores::Ignores;
pub use patterns::Patterns;

/// What git prints in the repository at `top`, if it runs and succeeds.
fn ask(top: &Path, arguments: &[&str]) -> Option<Vec<u8>> {
    let mut git = Command::new("git");
    // A repository's own settings could name a program to run as its monitor.
    git.args(["-c", "core.fsmonitor=false"]).args(arguments).current_dir(top);
    // Inside a git hook, these would lead from any repository to the one being committed to.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        git.env_remove(variable);
    }
    git.output().ok().filter(|answer| answer.status.success()).map(|answer| answer.stdout)
}

fn text_of(file: &Path) -> Option<String> {
    String::from_utf8(paths::read(file).ok()?).ok()
}

/// In a worktree or a submodule, `.git` is a file that says where the folder is.
fn own_folder(top: &Path) -> PathBuf {
    let pointer = text_of(&top.join(".git")).unwrap_or_default();
    top.join(pointer.strip_prefix("gitdir:").map_or(".git", str::trim))
}

/// The folder that all worktrees share.
fn common_folder(top: &Path) -> PathBuf {
    let own = own_folder(top);
    text_of(&own.join("commondir")).map_or(own.clone(), |common| own.join(common.trim()))
}
