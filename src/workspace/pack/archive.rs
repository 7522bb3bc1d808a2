//! The bytes of a zip, which depend only on its entries, and writing them whole or not at all.

use std::io::{self, Cursor, Write};
use std::path::Path;

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

pub struct Entry {
    /// Its path in the skill, with `/` between folders.
    pub name: String,
    pub content: Vec<u8>,
    pub is_executable: bool,
}

/// A zip with `entries` below `folder`.
pub fn zip(folder: &str, entries: &[Entry]) -> io::Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(DateTime::DEFAULT)
        .system(System::Unix);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for Entry { name, content, is_executable } in entries {
        let mode = if *is_executable { 0o755 } else { 0o644 };
        zip.start_file(format!("{folder}/{name}"), options.unix_permissions(mode))?;
        zip.write_all(content)?;
    }
    Ok(zip.finish()?.into_inner())
}

pub fn save(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut builder = tempfile::Builder::new();
    // Less the umask, as for any new file. A temporary file would be private.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let folder = path.parent().unwrap_or(path);
    let mut staged = builder.prefix(".skillfmt-").suffix(".tmp").tempfile_in(folder)?;
    staged.as_file_mut().write_all(content)?;
    staged.as_file().sync_all()?;
    staged.persist(path)?;
    Ok(())
}
