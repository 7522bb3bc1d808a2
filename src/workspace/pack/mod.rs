//! Packs a skill as a zip for upload. The skill's own files are never changed.

mod archive;
mod omission;
mod secrets;
mod select;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::upload::Upload;
use super::{FoundFile, paths};
use crate::rules::Trouble;
use crate::rules::check::needs;
use crate::rules::wording::{excerpt, listed};
use crate::syntax::Document;
use archive::ZipEntry;
pub use omission::Omission;
use select::Selection;

/// An upload must be smaller than this when unpacked. "30 MB" could also mean 30 MiB, so we use the
/// smaller value.
const SIZE_LIMIT: u64 = 30_000_000;
/// claude.ai is reported to reject more files than this. No such limit is known for the Skills API.
const MOST_FILES: usize = 200;
const PLUGIN_MANIFEST: &str = ".claude-plugin/plugin.json";
const SKILL_FILE: &str = "SKILL.md";

/// Why a skill was not packed.
pub enum PackError {
    /// The skill cannot be uploaded until the author changes it.
    Refused(String),
    /// Something could not be read or written.
    Failed(Trouble),
}

impl From<Trouble> for PackError {
    fn from(trouble: Trouble) -> Self {
        Self::Failed(trouble)
    }
}

impl PackError {
    fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::Failed(paths::unreadable(path, error))
    }
}

pub struct Packed {
    pub zip: PathBuf,
    /// The packed paths inside the skill, in the order of the zip.
    pub files: Vec<String>,
    /// The total size of the files when unpacked.
    pub bytes: u64,
    /// The paths inside the skill that were not packed, in sorted order, each with the reason.
    pub left_out: Vec<(String, Omission)>,
    pub warnings: Vec<String>,
    /// Warnings about git's ignore rules, except those already given for an earlier skill in this
    /// run.
    pub git_warnings: Vec<Trouble>,
    /// An earlier skill in this run that produced an identical zip.
    pub same_as: Option<PathBuf>,
}

/// Writes the zips of one run.
pub struct Packer {
    folder: PathBuf,
    real_folder: PathBuf,
    /// For each name that was packed, the path of its skill.
    written: HashMap<String, PathBuf>,
    /// The git files, such as `.gitignore`, that already got a warning.
    warned: HashSet<PathBuf>,
}

impl Packer {
    /// Creates `folder` if it is missing.
    pub fn new(folder: &Path) -> io::Result<Self> {
        if folder.exists() && !folder.is_dir() {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        fs::create_dir_all(folder)?;
        let real_folder = dunce::canonicalize(folder)?;
        Ok(Self {
            folder: paths::absolute(folder),
            real_folder,
            written: HashMap::new(),
            warned: HashSet::new(),
        })
    }

    pub fn pack(&mut self, file: &FoundFile, upload: &Upload) -> Result<Packed, PackError> {
        let name = &upload.name;
        let Some(zip_name) = zip_name(name) else {
            return Err(PackError::Refused(format!(
                "the name {} is not valid for an upload. Use only a-z, 0-9 and hyphens",
                excerpt(name)
            )));
        };
        let selection = select::select(file, &self.real_folder.join(&zip_name))?;
        let entries = read(&selection, &upload.text)?;
        let zip = self.folder.join(zip_name);
        let content = archive::zip(name, &entries).map_err(|error| write_error(&zip, &error))?;
        let same_as = self.save(name, &file.path, &zip, &content)?;
        let mut git_warnings = selection.warnings;
        git_warnings.retain(|warning| self.warned.insert(warning.path.clone()));
        Ok(Packed {
            zip,
            files: entries.iter().map(|entry| entry.name.clone()).collect(),
            bytes: entries.iter().map(|entry| entry.content.len() as u64).sum(),
            left_out: selection.left_out.into_iter().collect(),
            warnings: warnings(&entries, &upload.text),
            git_warnings,
            same_as,
        })
    }

    /// Writes the zip. If this run already packed a skill of this name with identical content, it
    /// returns that skill's path instead. Different content is an error.
    fn save(
        &mut self,
        name: &str,
        skill: &Path,
        zip: &Path,
        content: &[u8],
    ) -> Result<Option<PathBuf>, PackError> {
        let Some(first) = self.written.get(name) else {
            archive::save(zip, content).map_err(|error| write_error(zip, &error))?;
            self.written.insert(name.to_owned(), skill.to_owned());
            return Ok(None);
        };
        let earlier = paths::read_up_to(zip, content.len() as u64)
            .map_err(|error| PackError::unreadable(zip, &error))?;
        if earlier.as_deref() == Some(content) {
            return Ok(Some(first.clone()));
        }
        Err(PackError::Refused(format!(
            "{} is another skill called `{name}`, and was packed first. Rename one, or pack them into different folders",
            paths::shown(first).display()
        )))
    }

    /// The zip with this name from an earlier run, if it exists and this run has not replaced it.
    pub fn older_zip(&self, name: &str) -> Option<PathBuf> {
        let zip = self.folder.join(zip_name(name)?);
        if zip.is_file() && !self.written.contains_key(name) { Some(zip) } else { None }
    }
}

/// The names under which an earlier run may have packed a skill that now fails: its `name` and its
/// folder's name.
pub fn likely_names(file: &FoundFile, text: &str) -> Vec<String> {
    let doc = Document::parse(text);
    let own = doc.value_of("name").and_then(|name| name.text());
    let folder = file.path.parent().and_then(|folder| folder.file_name()?.to_str());
    own.into_iter().chain(folder).map(str::to_owned).collect()
}

/// The file name of the zip. `name` comes from the skill's text, so only characters that cannot
/// form a path are allowed.
fn zip_name(name: &str) -> Option<String> {
    let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    if name.is_empty() || !name.bytes().all(is_allowed) {
        return None;
    }
    Some(format!("{name}.zip"))
}

fn write_error(zip: &Path, error: &io::Error) -> PackError {
    PackError::Failed(Trouble::error(zip, format!("not written: {}", paths::describe(error))))
}

/// Reads the files to pack: `SKILL.md` first, and then the others sorted by name.
fn read(selection: &Selection, text: &str) -> Result<Vec<ZipEntry>, PackError> {
    let mut room = (SIZE_LIMIT - 1).saturating_sub(text.len() as u64);
    let mut entries =
        vec![ZipEntry { name: SKILL_FILE.into(), content: text.into(), is_executable: false }];
    for (name, real) in &selection.files {
        let content = paths::read_up_to(real, room)
            .map_err(|error| PackError::unreadable(real, &error))?
            .ok_or_else(|| too_large(selection, text))?;
        room -= content.len() as u64;
        entries.push(ZipEntry {
            name: name.clone(),
            content,
            is_executable: paths::is_executable(real),
        });
    }
    Ok(entries)
}

fn too_large(selection: &Selection, text: &str) -> PackError {
    let size = |real: &PathBuf| fs::metadata(real).map_or(0, |metadata| metadata.len());
    let sizes = selection.files.iter().map(|(name, real)| (size(real), name.as_str()));
    let total = sizes.clone().fold(text.len() as u64, |sum, (size, _)| sum.saturating_add(size));
    let (largest, name) = sizes.max().unwrap_or_default();
    let megabytes = |bytes: u64| bytes as f64 / 1e6;
    PackError::Refused(format!(
        "it is {:.1} MB unpacked, and an upload must be under {} MB. The largest file is `{name}`, at {:.1} MB",
        megabytes(total),
        megabytes(SIZE_LIMIT),
        megabytes(largest)
    ))
}

fn warnings(entries: &[ZipEntry], text: &str) -> Vec<String> {
    let mut warnings = Vec::new();
    if entries.len() > MOST_FILES {
        let files = entries.len();
        warnings.push(format!(
            "it has {files} files, and claude.ai may reject a skill with more than {MOST_FILES}"
        ));
    }
    if entries.iter().any(|entry| entry.name == PLUGIN_MANIFEST) {
        warnings.push(format!("it contains `{PLUGIN_MANIFEST}`, which claude.ai may reject"));
    }
    let names: Vec<&str> = entries.iter().map(|entry| entry.name.as_str()).collect();
    let lacking = needs::lacking_in_copy(text, &names);
    if !lacking.is_empty() {
        warnings.push(format!(
            "its instructions refer to {}, which the zip does not contain",
            listed(&lacking)
        ));
    }
    warnings
}
