//! The settings of git that decide what it ignores.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::process::{self, Failure};
use crate::workspace::paths;

const TIME_LIMIT: Duration = Duration::from_secs(3);
const KEYS: &str = r"^core\.(excludesfile|ignorecase|precomposeunicode|repositoryformatversion)$";
/// The exit code of `git config` when no key matches.
const NOT_SET: i32 = 1;

#[derive(Clone, Default)]
pub struct Settings {
    pub excludes_file: Option<PathBuf>,
    pub ignores_case: bool,
    /// Whether git converts file names to composed Unicode (NFC), as it can on macOS.
    pub composes_names: bool,
    /// The error, if git's settings could not be read. The other fields may then be only defaults.
    pub failure: Option<Failure>,
}

impl Settings {
    /// Reads the settings for the repository at `top`, including its own config and included files.
    pub fn read(top: &Path) -> Self {
        let mut settings = Self { excludes_file: default_excludes_file(), ..Self::default() };
        settings.failure = settings.ask_git(top).err();
        if settings.failure == Some(Failure::NotInstalled) {
            settings.excludes_file = ignore::gitignore::gitconfig_excludes_path();
        }
        settings
    }

    fn ask_git(&mut self, top: &Path) -> Result<(), Failure> {
        let answer = match process::ask(top, &["config", "-z", "--get-regexp", KEYS], TIME_LIMIT) {
            Err(Failure::Failed(Some(NOT_SET))) => Vec::new(),
            answer => answer?,
        };
        let mut has_read_repository = false;
        for item in String::from_utf8_lossy(&answer).split_terminator('\0') {
            match item.split_once('\n').unwrap_or((item, "true")) {
                ("core.excludesfile", value) => self.excludes_file = Some(expand(top, value)?),
                ("core.ignorecase", value) => self.ignores_case = is_true(value),
                ("core.precomposeunicode", value) => {
                    self.composes_names = cfg!(target_os = "macos") && is_true(value);
                }
                _ => has_read_repository = true,
            }
        }
        // Git silently skips the settings of a repository that belongs to another user.
        if !has_read_repository && super::common_git_folder(top).join("config").exists() {
            return Err(Failure::Failed(None));
        }
        Ok(())
    }
}

fn default_excludes_file() -> Option<PathBuf> {
    let moved = env::var_os("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty());
    let folder = moved.map(PathBuf::from).or_else(|| Some(paths::home()?.join(".config")))?;
    Some(folder.join("git/ignore"))
}

/// Resolves the value of `core.excludesFile` to a path. Only rare forms need another call to git.
fn expand(top: &Path, value: &str) -> Result<PathBuf, Failure> {
    if let (Some(rest), Some(home)) = (value.strip_prefix("~/"), env::var_os("HOME")) {
        return Ok(Path::new(&home).join(rest));
    }
    if !value.starts_with(['~', '%', ':']) {
        return Ok(top.join(value));
    }
    let answer = process::ask(top, &["config", "-z", "--path", "core.excludesFile"], TIME_LIMIT)?;
    Ok(top.join(String::from_utf8_lossy(&answer).trim_end_matches('\0')))
}

fn is_true(value: &str) -> bool {
    !matches!(value.to_ascii_lowercase().as_str(), "" | "0" | "false" | "no" | "off")
}
