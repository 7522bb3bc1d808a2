//! Answers about folders that each file of a run asks for again, such as where the repository starts.
//!
//! Only a command that runs once remembers them. The server and the library always ask the disk.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::FileType;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, PoisonError, RwLock};

static IS_ON: AtomicBool = AtomicBool::new(false);

pub fn start_remembering() {
    IS_ON.store(true, Ordering::Relaxed);
}

/// The answers to one question, by path.
pub struct Memory<T>(LazyLock<RwLock<HashMap<OsString, T>>>);

impl<T: Clone> Memory<T> {
    pub const fn new() -> Self {
        Self(LazyLock::new(RwLock::default))
    }

    pub fn answer(&self, path: &Path, ask: impl FnOnce() -> T) -> T {
        if !IS_ON.load(Ordering::Relaxed) {
            return ask();
        }
        if let Some(answer) = self.0.read().ok().and_then(|all| all.get(path.as_os_str()).cloned())
        {
            return answer;
        }
        // No thread waits for another's question to the disk.
        let answer = ask();
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(path.into(), answer.clone());
        answer
    }
}

/// What is at `path`, with links followed.
pub fn file_type(path: &Path) -> Option<FileType> {
    static KNOWN: Memory<Option<FileType>> = Memory::new();
    KNOWN.answer(path, || path.metadata().ok().map(|about| about.file_type()))
}
