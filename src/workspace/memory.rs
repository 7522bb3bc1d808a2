//! Caches file system lookups that are repeated for many files, such as finding the repository
//! root.
//!
//! Only short-lived commands turn the cache on. The server and the library always read the disk.

use std::ffi::OsString;
use std::fs::FileType;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, PoisonError, RwLock};

use foldhash::HashMap;

static IS_ON: AtomicBool = AtomicBool::new(false);

pub fn start_remembering() {
    IS_ON.store(true, Ordering::Relaxed);
}

/// The cached results of one kind of lookup, by path.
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
        // Do the lookup without holding the lock, so that other threads do not wait for it.
        let answer = ask();
        self.0.write().unwrap_or_else(PoisonError::into_inner).insert(path.into(), answer.clone());
        answer
    }
}

/// Returns the type of the file at `path`, following symlinks.
pub fn file_type(path: &Path) -> Option<FileType> {
    static KNOWN: Memory<Option<FileType>> = Memory::new();
    KNOWN.answer(path, || path.metadata().ok().map(|about| about.file_type()))
}
