//! Answers about folders that each file of a run asks for again, such as where the repository starts.
//!
//! Only a command that runs once remembers them. The server and the library always ask the disk.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::FileType;
use std::path::Path;
use std::sync::{OnceLock, PoisonError, RwLock};

static KNOWN: OnceLock<RwLock<HashMap<OsString, Option<FileType>>>> = OnceLock::new();

pub fn start_remembering() {
    KNOWN.get_or_init(RwLock::default);
}

/// What is at `path`, with links followed.
pub fn file_type(path: &Path) -> Option<FileType> {
    let ask = || path.metadata().ok().map(|about| about.file_type());
    let Some(known) = KNOWN.get() else { return ask() };
    if let Some(answer) = known.read().ok().and_then(|all| all.get(path.as_os_str()).copied()) {
        return answer;
    }
    // No thread waits for another's question to the disk.
    let answer = ask();
    known.write().unwrap_or_else(PoisonError::into_inner).insert(path.into(), answer);
    answer
}
