//! Small questions about paths, and reading a file within the size limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use crate::limits;

/// `path` from the root, with `.` and `..` resolved. Links keep their names, as loaders see them.
pub fn absolute(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        if part == Component::ParentDir {
            // The parent of a link's target is not the folder that holds the link.
            if resolved.is_symlink() {
                resolved = resolved.canonicalize().unwrap_or(resolved);
            }
            resolved.pop();
        } else {
            resolved.push(part);
        }
    }
    resolved
}

/// `path` and the folders above it, ending with the repository's root if there is one.
pub fn up_to_repository(path: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(path), |folder| {
        folder.parent().filter(|_| !folder.join(".git").exists())
    })
}

pub fn is_skill_file(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("SKILL.md"))
}

pub fn home() -> Option<PathBuf> {
    std::env::home_dir().map(|home| absolute(&home))
}

/// Reads a regular file. It is opened without blocking, since a named pipe would wait for ever.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut buffer = Vec::new();
    let end = read_at(path, &mut buffer, 0)?;
    buffer.truncate(end);
    Ok(buffer)
}

/// The same into a buffer that serves many files.
pub fn read_into<'a>(path: &Path, buffer: &'a mut Vec<u8>) -> io::Result<&'a [u8]> {
    read_at(path, buffer, 0).map(|end| &buffer[..end])
}

/// The same from offset `start` of the buffer on. Gives the offset at which the file ends.
pub fn read_at(path: &Path, buffer: &mut Vec<u8>, start: usize) -> io::Result<usize> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NONBLOCK | libc::O_NOCTTY,
    );
    let mut file = options.read(true).open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        return Err(io::Error::other(format!("it is {kind}, not a file")));
    }
    let size = usize::try_from(metadata.len())
        .ok()
        .filter(|&size| size <= limits::FILE_BYTES)
        .ok_or_else(too_large)?;
    // Asking for a byte more shows at once whether the size was right, which saves a second read.
    buffer.resize(buffer.len().max(start + size + 1), 0);
    let mut length = file.read(&mut buffer[start..=start + size])?;
    if length != size {
        buffer.truncate(start + length);
        length += file.take(limits::FILE_BYTES as u64 + 1).read_to_end(buffer)?;
    }
    if length > limits::FILE_BYTES { Err(too_large()) } else { Ok(start + length) }
}

pub fn too_large() -> io::Error {
    io::Error::new(
        io::ErrorKind::FileTooLarge,
        format!("it is over the limit of {} MiB", limits::FILE_BYTES >> 20),
    )
}

/// An I/O error in words, without its number.
pub fn describe(error: &io::Error) -> String {
    let text = error.to_string();
    crate::finding::uncapitalized(text.split(" (os error").next().unwrap_or_default())
}

/// `path` from the working folder, if it lies inside it.
pub fn shown(path: &Path) -> &Path {
    static WORKING: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::current_dir().ok());
    // By bytes, since comparing components shows in a large run.
    let relative = WORKING.as_deref().and_then(|folder| {
        let quick = path
            .to_str()
            .zip(folder.to_str())
            .and_then(|(path, folder)| path.strip_prefix(folder)?.strip_prefix('/'));
        quick.map(Path::new).or_else(|| path.strip_prefix(folder).ok())
    });
    match relative {
        Some(relative) if relative.as_os_str().is_empty() => Path::new("."),
        Some(relative) => relative,
        None => path,
    }
}
