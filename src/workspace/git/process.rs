//! Runs git with a time limit, and without letting the repository's settings start other programs.
//!
//! We run git and not a library, because the crates that read git's index and settings hang if an
//! included file is a named pipe. A process can be killed, and a damaged index cannot crash
//! skillfmt.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};
use std::{env, fmt, thread};

use crate::workspace::paths;

/// Options that turn off every setting that could make git start a program. `core.fsmonitor` is
/// empty because git before 2.36 treats `false` as the name of a program.
const OPTIONS: [&str; 5] =
    ["--no-pager", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"];
/// Variables that stop git from fetching missing objects. Older versions ignore
/// `GIT_NO_LAZY_FETCH`, so the list of allowed protocols is empty too.
const VARIABLES: [(&str, &str); 3] =
    [("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", ""), ("GIT_OPTIONAL_LOCKS", "0")];
/// Git sets these inside a hook. They would make every command use the hook's repository.
const REMOVED_VARIABLES: [&str; 5] =
    ["GIT_DIR", "GIT_COMMON_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_CONFIG"];
const MOST_BYTES: u64 = 1 << 30;

/// The repositories in which git timed out, and when. This avoids waiting again for each skill.
static STALLED: Mutex<Vec<(PathBuf, Instant)>> = Mutex::new(Vec::new());
/// How long to skip git after a timeout. The language server runs for long, so it must try again.
const RETRY_AFTER: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    NotInstalled,
    TimedOut,
    /// Git failed, with this exit code if there is one.
    Failed(Option<i32>),
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::NotInstalled => "failed because git was not found",
            Self::TimedOut => "failed because git took too long",
            Self::Failed(_) => "failed",
        })
    }
}

/// Runs git in the repository at `top`, and returns its standard output.
pub fn ask(top: &Path, arguments: &[&str], limit: Duration) -> Result<Vec<u8>, Failure> {
    if has_stalled(top) {
        return Err(Failure::TimedOut);
    }
    let mut git = command(top).ok_or(Failure::NotInstalled)?;
    let mut child = git.args(arguments).spawn().map_err(|_| Failure::Failed(None))?;
    let output = read_output(&mut child, limit);
    if output.is_err() {
        let _ = child.kill();
    }
    if let (Err(Failure::TimedOut), Ok(mut stalled)) = (&output, STALLED.lock()) {
        stalled.push((top.to_owned(), Instant::now()));
    }
    let status = child.wait().map_err(|_| Failure::Failed(None))?;
    let output = output?;
    if status.success() { Ok(output) } else { Err(Failure::Failed(status.code())) }
}

fn has_stalled(top: &Path) -> bool {
    let is_recent = |(at, when): &(PathBuf, Instant)| at == top && when.elapsed() < RETRY_AFTER;
    STALLED.lock().is_ok_and(|stalled| stalled.iter().any(is_recent))
}

fn command(top: &Path) -> Option<Command> {
    let path = trusted_path(top)?;
    let mut git = Command::new(which::which_in("git", Some(&path), top).ok()?);
    git.args(OPTIONS).current_dir(top).env("PATH", path).envs(VARIABLES);
    git.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    for variable in REMOVED_VARIABLES {
        git.env_remove(variable);
    }
    Some(git)
}

/// `PATH` without the folders in which a project could put its own `git`. These are relative
/// folders and folders inside the project, such as the `node_modules/.bin` that `npx` adds.
fn trusted_path(top: &Path) -> Option<OsString> {
    let real = |folder: &Path| dunce::canonicalize(folder).ok();
    let repositories = top.ancestors().filter(|folder| folder.join(".git").exists());
    let mut projects: Vec<PathBuf> =
        repositories.chain([Path::new(".")]).filter_map(real).collect();
    // The home folder may be a repository too, but its programs are the user's own, so trust them.
    let home = paths::home().and_then(|home| real(&home)).unwrap_or_default();
    projects.retain(|project| project.parent().is_some() && !home.starts_with(project));
    let is_outside = |folder: PathBuf| !projects.iter().any(|project| folder.starts_with(project));
    let is_trusted =
        |folder: &PathBuf| folder.is_absolute() && real(folder).is_some_and(is_outside);
    let path = env::join_paths(env::split_paths(&env::var_os("PATH")?).filter(is_trusted)).ok()?;
    // An empty `PATH` means the working folder.
    if path.is_empty() { None } else { Some(path) }
}

fn read_output(child: &mut Child, limit: Duration) -> Result<Vec<u8>, Failure> {
    let stdout = child.stdout.take().ok_or(Failure::Failed(None))?;
    let (sender, receiver) = mpsc::channel();
    let read = move || {
        let mut bytes = Vec::new();
        let length = stdout.take(MOST_BYTES).read_to_end(&mut bytes);
        let is_whole = length.is_ok_and(|length| (length as u64) < MOST_BYTES);
        let _ = sender.send(if is_whole { Ok(bytes) } else { Err(Failure::Failed(None)) });
    };
    thread::Builder::new().spawn(read).map_err(|_| Failure::Failed(None))?;
    receiver.recv_timeout(limit).unwrap_or(Err(Failure::TimedOut))
}
