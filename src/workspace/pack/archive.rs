//! Builds a reproducible zip, and writes it atomically.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipArchive, ZipWriter};

use crate::rules::is_skill_file;

pub struct ZipEntry {
    /// The path inside the skill, with `/` between folders.
    pub name: String,
    pub content: Vec<u8>,
    pub is_executable: bool,
}

/// Builds a zip that has `entries` inside `folder`.
pub fn zip(folder: &str, entries: &[ZipEntry]) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for ZipEntry { name, content, is_executable } in entries {
        let mode = if *is_executable { 0o755 } else { 0o644 };
        zip.start_file(format!("{folder}/{name}"), options.unix_permissions(mode))?;
        zip.write_all(content)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// Whether `file` is a zip with a `SKILL.md` at its top or one folder down.
pub fn is_skill(file: &Path) -> bool {
    let Ok(file) = File::open(file) else { return false };
    let is_main = |name: &str| name.matches('/').count() <= 1 && is_skill_file(Path::new(name));
    ZipArchive::new(BufReader::new(file)).is_ok_and(|zip| zip.file_names().any(is_main))
}

pub fn save(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    // Use the permissions of a normal new file (0666 minus the umask). By default, only its owner
    // could read a temporary file.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let folder = path.parent().unwrap_or(path);
    let mut staged = builder.prefix(".skillfmt-").suffix(".tmp").tempfile_in(folder)?;
    staged.as_file_mut().write_all(content)?;
    staged.as_file().sync_all()?;
    staged.persist(path)?;
    Ok(())
}
