//! Writes files in such a way that a failure never loses their content.

use std::fs::{self, File, Metadata, OpenOptions, TryLockError};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tempfile::NamedTempFile;

use super::paths;

pub const RECOVERY_SUFFIX: &str = ".skillfmt-recovery";

#[derive(Debug, thiserror::Error)]
pub enum WriteError {
    #[error("not written: it changed after it was read. Run skillfmt again")]
    Changed,
    #[error("not written: it was moved or deleted after it was read")]
    Gone,
    #[error("not written: another process has locked it")]
    Locked,
    #[error("not written: it is read-only")]
    ReadOnly,
    #[error("not written: {} is a backup from an interrupted write. Restore it or delete it", .0.display())]
    Unrecovered(PathBuf),
    #[error("not written: {}. The file is unchanged", paths::describe(.0))]
    Io(io::Error),
    #[error("only partly written: {}. The old content is in {}", paths::describe(.0), .1.display())]
    Torn(io::Error, PathBuf),
}

impl From<io::Error> for WriteError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::Gone } else { Self::Io(error) }
    }
}

pub fn recovery_path(file: &Path) -> PathBuf {
    file.with_added_extension(&RECOVERY_SUFFIX[1..])
}

/// Replaces the content `old` with `new` in the file at `path`, which must not be a symlink. While
/// another process has the file locked, `keep_waiting` is called with the time so far, and returns
/// whether to wait longer.
pub fn replace(
    path: &Path,
    old: &[u8],
    new: &[u8],
    keep_waiting: impl FnMut(Duration) -> bool,
) -> Result<(), WriteError> {
    if fs::metadata(path)?.permissions().readonly() {
        return Err(WriteError::ReadOnly);
    }
    let mut file = OpenOptions::new().write(true).open(path)?;
    lock(&file, keep_waiting)?;
    let metadata = file.metadata()?;
    let staged = stage(path, new, &metadata)?;
    match paths::read(path)? {
        current if current == new => Ok(()),
        current if current != old || path.is_symlink() => Err(WriteError::Changed),
        _ if has_other_names(&file) || !give_owner(staged.as_file(), &metadata) => {
            drop(staged);
            in_place(&mut file, path, old, new)
        }
        #[cfg(unix)]
        _ => staged.persist(path).map(drop).map_err(|error| error.error.into()),
        // Windows cannot replace a file that is open, in this or any other program.
        #[cfg(windows)]
        _ => {
            drop(file);
            if staged.persist(path).is_ok() {
                return Ok(());
            }
            in_place(&mut OpenOptions::new().write(true).open(path)?, path, old, new)
        }
    }
}

/// Creates a new file. Fails if it exists, and removes it again if the write fails.
pub fn create(path: &Path, content: &[u8]) -> io::Result<()> {
    let written = File::create_new(path)?.write_all(content);
    written.inspect_err(|_| drop(fs::remove_file(path)))
}

/// Locks the file, so that two runs do not write it at once. There is no lock on Windows, where it
/// would block our own reads, or on file systems without locks. The caller's check that the content
/// is unchanged is then the only protection.
fn lock(file: &File, mut keep_waiting: impl FnMut(Duration) -> bool) -> Result<(), WriteError> {
    let start = Instant::now();
    while cfg!(unix) && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
        if !keep_waiting(start.elapsed()) {
            return Err(WriteError::Locked);
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    Ok(())
}

/// Renames a file to a `name` that differs only in letter case. It never replaces another file.
pub fn rename(path: &Path, name: &str) -> io::Result<()> {
    // Rename in two steps, because a case-insensitive file system may ignore a direct rename.
    let (between, new) = (recovery_path(path), path.with_file_name(name));
    let rename_new = |from: &Path, to: &Path| match to.symlink_metadata() {
        Ok(_) => Err(io::Error::from(io::ErrorKind::AlreadyExists)),
        Err(_) => fs::rename(from, to),
    };
    rename_new(path, &between)?;
    rename_new(&between, &new).or_else(|error| fs::rename(&between, path).and(Err(error)))
}

/// Saves `content` at `copy`, with the permissions of `original`. An earlier copy is replaced only
/// after the new one is fully written.
pub fn back_up(original: &Path, content: &[u8], copy: &Path) -> Result<(), WriteError> {
    stage(copy, content, &fs::metadata(original)?)?.persist(copy).map_err(|error| error.error)?;
    Ok(())
}

/// Writes `content` to a temporary file next to `path`, with the permissions in `like`.
fn stage(path: &Path, content: &[u8], like: &Metadata) -> io::Result<NamedTempFile> {
    let mut staged = tempfile::Builder::new()
        .prefix(".skillfmt-")
        .suffix(".tmp")
        .tempfile_in(path.parent().unwrap_or(path))?;
    staged.as_file_mut().write_all(content)?;
    staged.as_file().set_permissions(like.permissions())?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

/// Overwrites the file in place, after saving a recovery copy. This is for files where a rename
/// would break hard links or change the owner.
fn in_place(file: &mut File, path: &Path, old: &[u8], new: &[u8]) -> Result<(), WriteError> {
    let recovery = recovery_path(path);
    match stage(path, old, &file.metadata()?)?.persist_noclobber(&recovery) {
        Err(error) if error.error.kind() == io::ErrorKind::AlreadyExists => {
            return Err(WriteError::Unrecovered(recovery));
        }
        saved => saved.map_err(|error| error.error)?,
    };
    let outcome = match overwrite(file, new) {
        Err(error) if overwrite(file, old).is_err() => {
            return Err(WriteError::Torn(error, recovery));
        }
        outcome => outcome,
    };
    // If the copy cannot be removed, the next run warns about it.
    let _ = fs::remove_file(&recovery);
    Ok(outcome?)
}

/// Truncates only after writing, so that there is still disk space to restore the old content.
fn overwrite(file: &mut File, content: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(content)?;
    file.set_len(content.len() as u64)?;
    file.sync_all()
}

#[cfg(unix)]
fn has_other_names(file: &File) -> bool {
    !file.metadata().is_ok_and(|about| std::os::unix::fs::MetadataExt::nlink(&about) == 1)
}

#[cfg(windows)]
fn has_other_names(file: &File) -> bool {
    !winapi_util::file::information(file).is_ok_and(|about| about.number_of_links() == 1)
}

#[cfg(unix)]
fn give_owner(file: &File, like: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    fchown(file, Some(like.uid()), Some(like.gid())).is_ok()
}

#[cfg(not(unix))]
fn give_owner(_: &File, _: &Metadata) -> bool {
    true
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_left_or_became_a_link_is_not_written() {
        let folder = tempfile::tempdir().unwrap();
        let (path, moved) = (folder.path().join("SKILL.md"), folder.path().join("moved.md"));
        fs::write(&moved, "old").unwrap();
        assert!(matches!(replace(&path, b"old", b"new", |_| false), Err(WriteError::Gone)));
        std::os::unix::fs::symlink(&moved, &path).unwrap();
        assert!(matches!(replace(&path, b"old", b"new", |_| false), Err(WriteError::Changed)));
        assert!(path.is_symlink());
        assert_eq!(fs::read(moved).unwrap(), b"old");
    }
}
