//! Answers about folders that each file of a run asks for again, such as where the repository starts.
//!
//! Only a command that runs once remembers them. The server and the library always ask the disk.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::FileType;
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};

static KNOWN: OnceLock<Mutex<HashMap<OsString, Option<FileType>>>> = OnceLock::new();

pub fn start_remembering() {
    KNOWN.get_or_init(Mutex::default);
}

/// What is at `path`, with links followed.
pub fn file_type(path: &Path) -> Option<FileType> {
    let ask = || path.metadata().ok().map(|about| about.file_type());
    let Some(known) = KNOWN.get() else { return ask() };
    let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
    *known.entry(path.into()).or_insert_with(ask)
}
