//! Helpers for paths, and for reading a file within the size limit.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use crate::rules::Trouble;
use crate::rules::wording::uncapitalized;
use crate::syntax::limits;

/// Makes `path` absolute and resolves `.` and `..`. Symlinks are kept, because loaders see their
/// names.
pub fn absolute(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        if part == Component::ParentDir {
            // `..` after a symlink means the parent of the link's target, so resolve the link
            // first.
            if resolved.is_symlink() {
                resolved = dunce::canonicalize(&resolved).unwrap_or(resolved);
            }
            resolved.pop();
        } else {
            resolved.push(part);
        }
    }
    resolved
}

fn is_repository(folder: &Path) -> bool {
    super::memory::file_type(&folder.join(".git")).is_some()
}

/// `path` and the folders above it, ending with the repository's root if there is one.
pub fn up_to_repository(path: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(path), |folder| folder.parent().filter(|_| !is_repository(folder)))
}

/// The root of the repository that contains `path`.
pub fn repository(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| is_repository(folder))
}

/// The folders whose `.claude` applies to `path` as project settings. The home folder is left out,
/// because its skills are personal ones.
pub fn project_roots(path: &Path) -> impl Iterator<Item = &Path> {
    let home = home();
    up_to_repository(path).filter(move |root| Some(*root) != home.as_deref())
}

pub fn home() -> Option<PathBuf> {
    std::env::home_dir().map(|home| absolute(&home))
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    read_up_to(path, limits::FILE_BYTES as u64)?.ok_or_else(too_large)
}

/// Opens a file without blocking, because opening a named pipe could wait forever.
fn open(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(
        &mut options,
        libc::O_NONBLOCK | libc::O_NOCTTY,
    );
    options.read(true).open(path)
}

pub fn read_start(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(length as usize);
    open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Reads a regular file, unless it has more than `most` bytes.
pub fn read_up_to(path: &Path, most: u64) -> io::Result<Option<Vec<u8>>> {
    let file = open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        let kind = if metadata.is_dir() { "a folder" } else { "a pipe or a device" };
        return Err(io::Error::other(format!("it is {kind}, not a file")));
    }
    if metadata.len() > most {
        return Ok(None);
    }
    // One call usually reads the whole file. The extra byte shows whether the file has grown.
    let length = metadata.len() as usize;
    let mut bytes = vec![0; length + 1];
    let read = (&file).read(&mut bytes).unwrap_or(0);
    bytes.truncate(read);
    if read != length || length == 0 {
        file.take(most + 1).read_to_end(&mut bytes)?;
    }
    Ok(if bytes.len() as u64 > most { None } else { Some(bytes) })
}

pub fn unreadable(path: &Path, error: &io::Error) -> Trouble {
    Trouble::error(path, format!("cannot be read: {}", describe(error)))
}

/// Checks only the owner's executable bit, as git does.
#[cfg(unix)]
pub fn is_executable(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path.metadata().is_ok_and(|metadata| metadata.mode() & 0o100 != 0)
}

#[cfg(not(unix))]
pub fn is_executable(_: &Path) -> bool {
    false
}

pub fn too_large() -> io::Error {
    io::Error::new(
        io::ErrorKind::FileTooLarge,
        format!("it is over the limit of {} MiB", limits::FILE_BYTES >> 20),
    )
}

/// Describes an I/O error without its OS error number.
pub fn describe(error: &io::Error) -> String {
    // This is the most common error, so give it the same wording on every system.
    if error.kind() == io::ErrorKind::NotFound {
        return "no such file or directory".to_owned();
    }
    let text = error.to_string();
    uncapitalized(text.split(" (os error").next().unwrap_or_default().trim_end_matches('.'))
}

static WORKING: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::current_dir().ok());
static TOP: LazyLock<Option<&Path>> = LazyLock::new(|| repository(WORKING.as_deref()?));

/// Makes `path` relative to the working directory, if it is inside it.
pub fn shown(path: &Path) -> &Path {
    WORKING.as_deref().and_then(|folder| inside(folder, path)).unwrap_or(path)
}

/// The name that reports use for standard input without `--stdin-filename`.
pub const STDIN: &str = "<stdin>";

/// Returns the last two components of `path`, such as `demo/SKILL.md`.
pub fn folder_and_name(path: &Path) -> PathBuf {
    path.parent().and_then(Path::file_name).into_iter().chain(path.file_name()).collect()
}

/// Makes `path` relative to a repository's root, as sites such as GitHub expect. It uses the
/// working directory's repository, or else the repository below it that contains `path`.
pub fn from_repository(path: &Path) -> &Path {
    let below = || repository(path).filter(|top| shown(top).is_relative());
    TOP.or_else(below).and_then(|top| inside(top, path)).unwrap_or_else(|| shown(path))
}

/// Makes `path` relative to the current repository's root, or else to the working directory.
pub fn for_patch(path: &Path) -> &Path {
    TOP.and_then(|top| inside(top, path)).unwrap_or_else(|| shown(path))
}

fn inside<'a>(folder: &Path, path: &'a Path) -> Option<&'a Path> {
    let relative = path.strip_prefix(folder).ok()?;
    Some(if relative.as_os_str().is_empty() { Path::new(".") } else { relative })
}

/// Returns `path` with `/` as the separator, which git, patches and reports use on every system.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Like `with_slashes`, but keeps the exact bytes of a name that is not valid Unicode.
pub fn slashed_bytes(path: &Path) -> Vec<u8> {
    let slashed = |&byte: &u8| if std::path::is_separator(byte.into()) { b'/' } else { byte };
    path.as_os_str().as_encoded_bytes().iter().map(slashed).collect()
}

/// Returns `file` with the letter case that its name has on disk. On a case-insensitive file
/// system, this can differ from what the user typed.
pub fn as_stored(file: PathBuf) -> PathBuf {
    let (Some(folder), Some(typed)) = (file.parent(), file.file_name()) else { return file };
    let names = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.file_name());
    let alike: Vec<_> = names.filter(|name| name.eq_ignore_ascii_case(typed)).collect();
    match alike.as_slice() {
        [stored] => folder.join(stored),
        _ => file,
    }
}
