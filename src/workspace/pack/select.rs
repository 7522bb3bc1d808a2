//! Which files of a skill are packed.
//!
//! The folder is first scanned without following links. A link is then followed only if the scan
//! kept its target, so a link cannot bring in a file that would otherwise be left out.

use std::collections::BTreeMap;
use std::fs::{self, FileType};
use std::io;
use std::path::{Path, PathBuf};

use super::{Omission, PackError, SKILL_FILE};
use crate::rules::wording::{excerpt, listed};
use crate::rules::{Trouble, is_skill_file};
use crate::workspace::FoundFile;
use crate::workspace::git::Patterns;

/// The most paths to pack. This is the limit of a zip without Zip64. It also stops links to folders
/// from multiplying the paths endlessly.
const MOST_PATHS: usize = 65_535;
/// The longest path, in bytes, that common systems can unpack.
const LONGEST_PATH: usize = 4096;

#[derive(Default)]
pub struct Selection {
    /// Maps each path inside the skill to the real file with its content. `SKILL.md` is not
    /// included.
    pub files: BTreeMap<String, PathBuf>,
    pub left_out: BTreeMap<String, Omission>,
    /// Warnings about git's ignore rules that could not be applied.
    pub warnings: Vec<Trouble>,
}

/// Selects the files to pack. `zip` is the path of the output, with links resolved.
pub fn select(file: &FoundFile, zip: &Path) -> Result<Selection, PackError> {
    let folder = file.path.parent().unwrap_or(&file.path);
    let root =
        dunce::canonicalize(folder).map_err(|error| PackError::unreadable(folder, &error))?;
    let mut scan = Scan { root, zip, kept: BTreeMap::new(), selection: Selection::default() };
    scan.walk(!file.config.is_isolated())?;
    if file.path.is_symlink()
        && let Err(omission) = scan.target(&file.path, &[])
    {
        return Err(PackError::Refused(format!("this file is {}", omission.describe())));
    }
    scan.gather()?;
    let mut selection = scan.selection;
    let is_own = |name: &str| name.eq_ignore_ascii_case(SKILL_FILE);
    selection.files.retain(|name, real| !(is_own(name) && is_same(real, &file.real)));
    selection.left_out.retain(|name, _| !is_own(name));
    refuse_other_skills(&selection)?;
    Ok(selection)
}

/// Whether two paths are the same file. On a case-insensitive disk, they may differ in case.
fn is_same(one: &Path, other: &Path) -> bool {
    one == other || same_file::is_same_file(one, other).unwrap_or(false)
}

fn refuse_other_skills(selection: &Selection) -> Result<(), PackError> {
    let is_second = |name: &&String| match name.rsplit_once('/') {
        Some((_, last)) => last == SKILL_FILE,
        None => is_skill_file(Path::new(name)),
    };
    let others: Vec<&String> = selection.files.keys().filter(is_second).collect();
    if others.is_empty() {
        return Ok(());
    }
    Err(PackError::Refused(format!(
        "an upload must contain exactly one SKILL.md, and this skill also has {}. Move or rename the others",
        listed(&others)
    )))
}

struct Scan<'a> {
    root: PathBuf,
    zip: &'a Path,
    /// The files, folders and links that are not left out, by their real paths.
    kept: BTreeMap<PathBuf, FileType>,
    selection: Selection,
}

/// A real folder whose content is to be packed.
struct Visit {
    real: PathBuf,
    /// The folder's path inside the skill.
    place: PathBuf,
    /// The links that were followed to reach the folder.
    links: Vec<PathBuf>,
}

impl Scan<'_> {
    fn walk(&mut self, use_ignores: bool) -> Result<(), PackError> {
        let inherited = match use_ignores {
            true => Patterns::above(&self.root, &mut self.selection.warnings)?,
            false => Patterns::default(),
        };
        let mut pending = vec![(self.root.clone(), inherited)];
        while let Some((folder, mut patterns)) = pending.pop() {
            if use_ignores {
                patterns.enter(&folder, &mut self.selection.warnings)?;
            }
            let entries = list(&folder).map_err(|error| PackError::unreadable(&folder, &error))?;
            for (path, kind) in entries {
                if let Some(omission) = self.omission(&path, kind, &patterns) {
                    let place = path.strip_prefix(&self.root).unwrap_or(&path);
                    self.selection.left_out.insert(slashed(place), omission);
                    continue;
                }
                if kind.is_dir() {
                    pending.push((path.clone(), patterns.clone()));
                }
                self.kept.insert(path, kind);
            }
            refuse_too_many(self.kept.len())?;
        }
        Ok(())
    }

    fn omission(&self, path: &Path, kind: FileType, patterns: &Patterns) -> Option<Omission> {
        let place = slashed(path.strip_prefix(&self.root).unwrap_or(path));
        if let Some(omission) = Omission::by_name(&place.to_ascii_lowercase()) {
            Some(omission)
        } else if path == self.zip || Some(path) == self.zip.parent() {
            Some(Omission::Output)
        } else if patterns.hide(path, kind.is_dir()) {
            Some(Omission::Ignored)
        } else if kind.is_dir() && path.join("pyvenv.cfg").is_file() {
            Some(Omission::Cache)
        } else if kind.is_file() {
            Omission::by_content(path)
        } else if kind.is_dir() || kind.is_symlink() {
            None
        } else {
            Some(Omission::NotAFile)
        }
    }

    /// Adds each kept file under its own path, and again under the path of each link that leads to
    /// it.
    fn gather(&mut self) -> Result<(), PackError> {
        let top = Visit { real: self.root.clone(), place: PathBuf::new(), links: Vec::new() };
        let mut pending = vec![top];
        let mut paths = 0;
        while let Some(visit) = pending.pop() {
            for (path, kind) in self.kept_below(&visit.real) {
                paths += 1;
                refuse_too_many(paths)?;
                let place = visit.place.join(path.strip_prefix(&visit.real).unwrap_or(&path));
                if kind.is_file() {
                    self.selection.files.insert(entry_name(&place)?, path);
                } else if kind.is_symlink() {
                    pending.extend(self.follow(path, place, &visit.links)?);
                }
            }
        }
        Ok(())
    }

    fn kept_below(&self, folder: &Path) -> Vec<(PathBuf, FileType)> {
        let onward = self.kept.range(folder.to_owned()..);
        let below = onward.take_while(|(path, _)| path.starts_with(folder));
        below.map(|(path, kind)| (path.clone(), *kind)).collect()
    }

    /// Follows a link. A file is added to the selection, and a folder is returned to be visited
    /// later.
    fn follow(
        &mut self,
        link: PathBuf,
        place: PathBuf,
        earlier: &[PathBuf],
    ) -> Result<Option<Visit>, PackError> {
        let real = match self.target(&link, earlier) {
            Ok(real) => real,
            Err(omission) => {
                self.selection.left_out.insert(slashed(&place), omission);
                return Ok(None);
            }
        };
        let name = entry_name(&place)?;
        if real.is_dir() {
            return Ok(Some(Visit { real, place, links: [earlier, &[link]].concat() }));
        }
        self.selection.files.insert(name, real);
        Ok(None)
    }

    fn target(&self, link: &Path, earlier: &[PathBuf]) -> Result<PathBuf, Omission> {
        let real = dunce::canonicalize(link).map_err(|_| Omission::BrokenLink)?;
        if !real.starts_with(&self.root) {
            Err(Omission::LinkOut)
        } else if link.starts_with(&real) || earlier.iter().any(|link| link.starts_with(&real)) {
            Err(Omission::LinkLoop)
        } else if self.kept.contains_key(&real) {
            Ok(real)
        } else {
            Err(Omission::LinkToLeftOut)
        }
    }
}

fn list(folder: &Path) -> io::Result<Vec<(PathBuf, FileType)>> {
    let entries = fs::read_dir(folder)?;
    entries.map(|entry| entry.and_then(|entry| Ok((entry.path(), entry.file_type()?)))).collect()
}

fn refuse_too_many(paths: usize) -> Result<(), PackError> {
    if paths < MOST_PATHS {
        return Ok(());
    }
    Err(PackError::Refused(format!(
        "it has {MOST_PATHS} or more files and folders, including those reached through links. Remove some of them"
    )))
}

fn slashed(place: &Path) -> String {
    place.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn entry_name(place: &Path) -> Result<String, PackError> {
    let name = slashed(place);
    let fault = if place.to_str().is_none() {
        "is not UTF-8"
    } else if name.contains('\\') {
        "has a backslash, which some systems treat as a folder separator"
    } else if name.len() > LONGEST_PATH {
        "is too long to unpack"
    } else {
        return Ok(name);
    };
    Err(PackError::Refused(format!("the file name {} {fault}. Rename it", excerpt(&name))))
}
