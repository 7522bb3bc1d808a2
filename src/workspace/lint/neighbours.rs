//! The skills and commands beside the named files, indexed by their names.
//!
//! Checking one file then reads only the few that could clash with it or that it calls. The
//! index may return too many, which is harmless because each one is then parsed properly.

use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::SystemTime;

use crate::catalog::{Kind, Regex};
use crate::rules::check::names;
use crate::rules::project::dependencies::MOST_TO_SUGGEST;
use crate::rules::{Disk, SkillsFolder};
use crate::workspace::{RealDisk, parallel, paths};

pub struct Neighbour {
    /// A command's file, or a skill's folder.
    pub path: PathBuf,
    pub kind: &'static Kind,
    pub skills_folder: Arc<SkillsFolder>,
    is_link: bool,
}

impl Neighbour {
    pub fn all_in(skills_folder: &Arc<SkillsFolder>) -> Vec<Self> {
        let new = |path, kind, is_link| Self {
            path,
            kind,
            skills_folder: Arc::clone(skills_folder),
            is_link,
        };
        let mut all = Vec::new();
        for entry in fs::read_dir(&skills_folder.folder).into_iter().flatten().flatten() {
            let (path, Ok(sort)) = (entry.path(), entry.file_type()) else { continue };
            if !sort.is_file() && path.extension().is_none_or(|end| end != "bak") {
                all.push(new(path, Kind::skill(), sort.is_symlink()));
            }
        }
        all.sort_by(|a, b| a.path.as_os_str().cmp(b.path.as_os_str()));
        let command = Kind::named("command").unwrap_or(Kind::other());
        all.extend(skills_folder.commands().into_iter().map(|path| new(path, command, false)));
        all
    }

    /// `None` for a folder that contains no skill.
    pub fn file(&self) -> Option<PathBuf> {
        if self.kind.is_skill() {
            RealDisk.skill_file_in(&self.path)
        } else {
            Some(self.path.clone())
        }
    }

    fn keys(&self) -> Vec<String> {
        if !self.kind.is_skill() {
            return self
                .path
                .file_stem()
                .map(|stem| key(&stem.to_string_lossy()))
                .into_iter()
                .collect();
        }
        let typed = keys_in(&self.path.join("SKILL.md")).or_else(|| keys_in(&self.file()?));
        let target = if self.is_link { RealDisk.real_path(&self.path) } else { None };
        let folders = target.iter().chain([&self.path]).filter_map(|folder| folder.file_name());
        folders.map(|name| key(&name.to_string_lossy())).chain(typed.unwrap_or_default()).collect()
    }
}

/// Returns the index key for a name. It ignores case, punctuation and a `plugin:` prefix, so that
/// all spellings that might clash get the same key.
fn key(name: &str) -> String {
    let name = name.rsplit(':').next().unwrap_or(name);
    let mut key = if name.is_ascii() { name.to_ascii_lowercase() } else { names::folded(name) };
    key.retain(char::is_alphanumeric);
    key
}

/// Returns the index keys for the lines that look like a `name` field. It uses a regular
/// expression, because parsing every file would be too slow for a hook.
pub fn keys_in(file: &Path) -> Option<Vec<String>> {
    /// How many bytes to read on each try. The first try nearly always finds the name.
    const LENGTHS: [u64; 2] = [512, crate::syntax::limits::FRONTMATTER_BYTES as u64];
    static NAME: LazyLock<Regex> =
        LazyLock::new(|| r"(?mi)^[^\w\n]*name[^\w\n].*(\r?\n[ \t].*)*".to_owned().into());
    for length in LENGTHS {
        let head = paths::read_start(file, length).ok()?;
        let (is_whole, head) = ((head.len() as u64) < length, String::from_utf8_lossy(&head));
        let found: Vec<_> = NAME.find_iter(&head).collect();
        let is_complete = |at: &std::ops::Range<usize>| {
            at.end + 2 < head.len() && !head[at.start..].starts_with([' ', '\t'])
        };
        if is_whole || length != LENGTHS[0] || found.iter().any(is_complete) {
            let value = |at: std::ops::Range<usize>| {
                let typed = head[at].split(" #").next().unwrap_or_default();
                key(typed
                    .trim_start_matches(|c: char| !c.is_ascii_alphanumeric())
                    .get(4..)
                    .unwrap_or(""))
            };
            return Some(found.into_iter().map(value).collect());
        }
    }
    None
}

pub struct Index {
    pub all: Vec<Neighbour>,
    by_key: HashMap<String, Vec<usize>>,
    /// Each folder, with the time when an entry was last added or removed.
    folders: Vec<(PathBuf, Option<SystemTime>)>,
}

fn changed(folder: &Path) -> Option<SystemTime> {
    folder.metadata().and_then(|about| about.modified()).ok()
}

impl Index {
    pub fn of<'a>(skills_folders: impl Iterator<Item = &'a Arc<SkillsFolder>>) -> Self {
        let (mut all, mut folders) = (Vec::new(), Vec::new());
        for one in skills_folders {
            folders.push((one.folder.clone(), changed(&one.folder)));
            all.extend(Neighbour::all_in(one));
        }
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::with_capacity(2 * all.len());
        for (at, keys) in parallel::map(&all, Neighbour::keys).into_iter().enumerate() {
            keys.into_iter().for_each(|key| by_key.entry(key).or_default().push(at));
        }
        Self { all, by_key, folders }
    }

    /// The indices in `all` of the neighbours that may be called `name`, or else a similar name.
    pub fn called(&self, name: &str) -> BTreeSet<usize> {
        let wanted = key(name);
        if let Some(found) = self.by_key.get(&wanted) {
            return found.iter().copied().collect();
        }
        if self.by_key.len() > MOST_TO_SUGGEST {
            return BTreeSet::new();
        }
        let near = self.by_key.iter().filter(|(key, _)| strsim::osa_distance(key, &wanted) <= 2);
        near.flat_map(|(_, found)| found.iter().copied()).collect()
    }
}

/// Caches large indexes between keystrokes in an editor. The language server clears it when idle.
#[derive(Clone, Default)]
pub struct IndexCache(Arc<Mutex<HashMap<Vec<OsString>, Arc<Index>>>>);

impl IndexCache {
    /// A smaller index is fast enough to rebuild on every keystroke.
    const FEWEST: usize = 100;

    pub fn get_or_make(&self, key: Vec<OsString>, make: impl FnOnce() -> Index) -> Arc<Index> {
        let Ok(mut cache) = self.0.lock() else { return Arc::new(make()) };
        let is_current = |index: &&Arc<Index>| {
            index.folders.iter().all(|(folder, time)| changed(folder) == *time)
        };
        if let Some(index) = cache.get(&key).filter(is_current) {
            return Arc::clone(index);
        }
        let index = Arc::new(make());
        cache.remove(&key);
        if index.all.len() >= Self::FEWEST {
            cache.insert(key, Arc::clone(&index));
        }
        index
    }

    #[cfg(feature = "cli")]
    pub fn is_empty(&self) -> bool {
        self.0.lock().is_ok_and(|cache| cache.is_empty())
    }
}

impl std::fmt::Debug for IndexCache {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("IndexCache")
    }
}
