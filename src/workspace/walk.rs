//! Finds the files for the paths on the command line. Each file is listed once, in a fixed order.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::configs::{Configs, Loaded};
use super::git::Ignores;
use super::hard_links::{HardLinks, entry_inode, inode};
use super::write::{RECOVERY_SUFFIX, recovery_path};
use super::{RealDisk, config, kinds, paths, plugins};
use crate::catalog::{Kind, Severity};
use crate::engine::{Formatted, Job, Passes};
use crate::rules::{Trouble, is_install_folder, is_skill_file};
use crate::workspace::config::{Config, ConfigError};

pub struct FoundFile {
    /// The absolute path at which the file was found. This is the path that a loader sees.
    pub path: PathBuf,
    /// `path` with symlinks resolved.
    pub real: PathBuf,
    /// The kind of the file at `real`, which is the one that a write changes.
    pub kind: &'static Kind,
    /// The configuration, including the overrides that match this file.
    pub config: Arc<Config>,
}

impl FoundFile {
    pub fn renamed(&self, name: &str) -> Self {
        let (path, real) = (self.path.with_file_name(name), self.real.with_file_name(name));
        Self { path, real, kind: self.kind, config: Arc::clone(&self.config) }
    }

    pub fn job(&self, passes: Passes) -> Job<'_> {
        // Standard input with no name has no absolute path.
        let path = Some(self.path.as_path()).filter(|path| path.is_absolute());
        Job {
            allowed: passes.allowed(),
            ..Job::new(path, self.kind, self.config.schedule(), &RealDisk)
        }
    }

    pub fn format<'a>(&self, text: &'a str, passes: Passes) -> Formatted<'a> {
        super::format(text, &self.config, &self.job(passes))
    }
}

impl From<&ConfigError> for Trouble {
    fn from(error: &ConfigError) -> Self {
        let line = error.line().map(|line| format!("line {line}: ")).unwrap_or_default();
        let path: PathBuf = error.path.clone().unwrap_or_else(|| config::FILE_NAME.into());
        Self::error(&path, format!("{line}{}", error.message))
    }
}

#[derive(Default)]
pub struct Found {
    pub files: Vec<FoundFile>,
    pub troubles: Vec<Trouble>,
    pub config_errors: Vec<ConfigError>,
    /// Each `team.json`, `.claude`, `.claude-plugin` and `skills` that was found. `lint` checks
    /// these.
    pub team_roots: Vec<(PathBuf, Arc<Config>)>,
    /// The files that were skipped because their kind was not requested.
    pub passed: Vec<FoundFile>,
    /// The number of files that match `exclude`.
    pub excluded: usize,
}

/// The ignore rules and the configuration that apply in one folder.
#[derive(Clone)]
struct Level {
    ignores: Ignores,
    config: Loaded,
}

/// Search options that apply to everything found below one command-line path.
#[derive(Clone, Copy)]
struct Route {
    /// Whether to follow symlinks that point outside the named folders.
    may_leave: bool,
    /// The kind of file that the named folder contains, if it is a folder such as `agents/`.
    kind: Option<&'static Kind>,
}

/// A symlink that the search found, with the configuration of its folder.
struct Link {
    path: PathBuf,
    config: Loaded,
    route: Route,
}

pub struct Search<'a> {
    configs: &'a mut Configs,
    use_ignores: bool,
    follows_installed: bool,
    /// Whether to skip a named file whose kind is unknown.
    ignores_unknown: bool,
    found: Found,
    hard_links: HardLinks,
    walked: HashSet<PathBuf>,
    followed: HashSet<PathBuf>,
    links: Vec<Link>,
    roots: Vec<PathBuf>,
}

impl<'a> Search<'a> {
    pub fn new(configs: &'a mut Configs, use_ignores: bool) -> Self {
        let (hard_links, walked, followed) = Default::default();
        let use_ignores = use_ignores && !configs.is_isolated();
        Self {
            configs,
            use_ignores,
            follows_installed: false,
            ignores_unknown: false,
            found: Found::default(),
            hard_links,
            walked,
            followed,
            links: Vec::new(),
            roots: Vec::new(),
        }
    }

    /// Also follows symlinks in `.claude/skills` and `.agents/skills` that point outside the named
    /// folders. Use this only for runs that do not write.
    pub fn following_installed_links(self) -> Self {
        Self { follows_installed: true, ..self }
    }

    pub fn ignoring_unknown(self, ignores_unknown: bool) -> Self {
        Self { ignores_unknown, ..self }
    }

    /// Adds a file or a folder. With `may_leave`, links that lead out of it are followed too.
    pub fn add(&mut self, named: &Path, may_leave: bool) {
        let path = paths::absolute(named);
        let real = match dunce::canonicalize(named) {
            Ok(real) => real,
            Err(error) => {
                return self.unreachable(&path, Severity::Error, &error);
            }
        };
        let path = if is_skill_file(&path) { paths::as_stored(path) } else { path };
        let config = self.configs.for_path(&path);
        if real.is_dir() && !is_skill_file(&path) {
            self.roots.push(real.clone());
            // Do not guess a kind from the name of `.` or of a personal folder.
            let is_named = named.file_name().is_some() && !may_leave;
            let kind = [&real, &path].into_iter().find_map(|folder| kinds::of_named_folder(folder));
            let kind = kind.filter(|_| is_named);
            return self.walk(&path, &real, config, Route { may_leave, kind });
        }
        if recovery_path(&real).exists() {
            self.recovery_copy(&recovery_path(&real));
        }
        let Some(config) = self.settings(&path, &real, &config) else { return };
        match config.kind_of(&path, &real, self.ignores_unknown) {
            Some(kind) => self.keep(inode(&real), FoundFile { path, real, kind, config }),
            None => self.found.excluded += 1,
        }
    }

    /// Follows the symlinks and returns the result. They come last, so that a file that is also
    /// found directly is listed under its real path.
    pub fn finish(mut self) -> Found {
        while !self.links.is_empty() {
            for link in std::mem::take(&mut self.links) {
                self.follow(link);
            }
        }
        self.hard_links.settle_kinds(&mut self.found.files);
        self.found
    }

    fn trouble(&mut self, path: &Path, severity: Severity, message: String) {
        self.found.troubles.push(Trouble { severity, ..Trouble::error(path, message) });
    }

    fn unreachable(&mut self, path: &Path, severity: Severity, error: &std::io::Error) {
        let cause = paths::describe(error);
        let Ok(target) = fs::read_link(path) else { return self.trouble(path, severity, cause) };
        let message = format!("this link to {} cannot be followed: {cause}", target.display());
        let trouble = Trouble { severity, is_dangling: true, ..Trouble::error(path, message) };
        self.found.troubles.push(trouble);
    }

    /// Returns the file's settings, or `None` if they exclude the file or cannot be read.
    fn settings(&mut self, path: &Path, real: &Path, config: &Loaded) -> Option<Arc<Config>> {
        match config
            .as_ref()
            .map(|config| config.for_file(path).unwrap_or_else(|| Arc::clone(config)))
        {
            Ok(config) if config.excludes(path) || config.excludes(real) => {
                self.found.excluded += 1
            }
            Ok(config) => return Some(config),
            Err(error) if self.found.config_errors.iter().any(|known| known.path == error.path) => {
            }
            Err(error) => self.found.config_errors.push(error.clone()),
        }
        None
    }

    /// Adds a file that the search found, if its kind was requested.
    fn add_found(
        &mut self,
        path: PathBuf,
        inode: u64,
        real: PathBuf,
        config: &Loaded,
        route: Route,
    ) {
        let own = config.as_ref().ok().and_then(|config| config.for_file(&path));
        let declared = own.and_then(|config| config.declared_kind(&real));
        let declared = declared.filter(|_| kinds::is_content(&path));
        let may_guess = route.kind.is_some() && !self.ignores_unknown;
        let in_named_folder = || if may_guess { kinds::guess(&path) } else { None };
        let seen_as = declared.or_else(|| kinds::of(&path)).or_else(in_named_folder);
        let Some(seen_as) = seen_as.filter(|kind| *kind != Kind::other()) else { return };
        if route.may_leave && seen_as.is_skill() && plugins::is_never_loaded(&path) {
            return;
        }
        let is_wanted = |config: &Arc<Config>| {
            config.searches(seen_as) || declared.is_some() || route.kind.is_some()
        };
        let is_wanted = config.as_ref().map_or(seen_as.is_skill(), is_wanted);
        if !is_wanted && !config.as_ref().is_ok_and(|config| !config.excludes(&path)) {
            return;
        }
        let Some(config) = self.settings(&path, &real, config) else { return };
        let is_link = path.as_os_str() != real.as_os_str() && path.is_symlink();
        let kind =
            if is_link { config.kind_of(&path, &real, false).unwrap_or(seen_as) } else { seen_as };
        let file = FoundFile { path, real, kind, config };
        if is_wanted {
            self.keep(inode, file);
        } else {
            self.hard_links.note(inode, &file);
            self.found.passed.push(file);
        }
    }

    fn keep(&mut self, inode: u64, file: FoundFile) {
        self.hard_links.keep(inode, file, &mut self.found.files);
    }

    fn walk(&mut self, root: &Path, real_root: &Path, config: Loaded, route: Route) {
        if !self.walked.insert(real_root.to_owned()) {
            return;
        }
        let ignores = if self.use_ignores { Ignores::above(root) } else { Ok(Ignores::default()) };
        let ignores = self.or_warn(ignores);
        let mut levels = vec![Level { ignores, config }];
        // Sort settings files first in each folder, so that they are read without an extra lookup.
        let order = |a: &DirEntry, b: &DirEntry| sort_key(a).cmp(&sort_key(b));
        let mut entries = WalkDir::new(root).min_depth(1).sort_by(order).into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    let cause = error.io_error().map_or_else(|| error.to_string(), paths::describe);
                    self.trouble(
                        error.path().unwrap_or(root),
                        Severity::Error,
                        format!("cannot be listed: {cause}"),
                    );
                    continue;
                }
            };
            levels.truncate(entry.depth());
            let Some(level) = levels.last_mut() else { continue };
            if !entry.file_type().is_dir() || name(&entry) == b".git" {
                self.read_settings(&entry, level);
            }
            let is_dir = entry.file_type().is_dir();
            let admitted =
                if matters(&entry) { level.ignores.admit(entry.path(), is_dir) } else { Ok(None) };
            let Some(ignores) = self.or_warn(admitted) else {
                if is_dir {
                    entries.skip_current_dir();
                }
                continue;
            };
            let level = Level { ignores, config: level.config.clone() };
            self.note_team_root(&entry, &level);
            self.visit(&entry, (root, real_root), &level, route);
            levels.push(level);
        }
    }

    /// Turns a failure to read git's ignore rules into a warning, so that the search continues.
    fn or_warn<T: Default>(&mut self, result: Result<T, Trouble>) -> T {
        result.unwrap_or_else(|trouble| {
            self.trouble(&trouble.path, Severity::Warning, trouble.message);
            T::default()
        })
    }

    fn read_settings(&mut self, entry: &DirEntry, level: &mut Level) {
        let folder = || entry.path().parent().unwrap_or(entry.path());
        match str::from_utf8(name(entry)).ok() {
            Some(".git") => {
                if entry.depth() > 1 {
                    level.config = self.configs.load(None);
                }
                if self.use_ignores {
                    self.or_warn(level.ignores.enter_repository(folder()));
                }
            }
            Some(".gitignore") if self.use_ignores && entry.file_type().is_file() => {
                self.or_warn(level.ignores.add(folder(), entry.path()))
            }
            Some(config::FILE_NAME) => {
                level.config = self.configs.load(Some(entry.path().to_owned()))
            }
            Some(name) if name.ends_with(RECOVERY_SUFFIX) => self.recovery_copy(entry.path()),
            _ => {}
        }
    }

    fn recovery_copy(&mut self, path: &Path) {
        let message = "this is a backup from an interrupted write. Restore it or delete it";
        self.trouble(path, Severity::Warning, message.to_owned());
    }

    fn note_team_root(&mut self, entry: &DirEntry, level: &Level) {
        let path = entry.path();
        if let (b"team.json" | b".claude" | b".claude-plugin" | b"skills", Ok(config)) =
            (name(entry), &level.config)
            && !config.excludes(path)
        {
            self.found.team_roots.push((path.to_owned(), Arc::clone(config)));
        }
    }

    fn visit(
        &mut self,
        entry: &DirEntry,
        (root, real_root): (&Path, &Path),
        level: &Level,
        route: Route,
    ) {
        let path = entry.path();
        if entry.path_is_symlink() {
            self.links.push(Link { path: path.to_owned(), config: level.config.clone(), route });
        } else if !entry.file_type().is_dir() || is_skill_file(path) {
            let real = if root == real_root {
                path.to_owned()
            } else {
                real_root.join(path.strip_prefix(root).unwrap_or(path))
            };
            self.add_found(path.to_owned(), entry_inode(entry), real, &level.config, route);
        }
    }

    fn follow(&mut self, Link { path, config, route }: Link) {
        let is_skill = is_skill_file(&path);
        let may_leave =
            route.may_leave || (self.follows_installed && path.ancestors().any(is_install_folder));
        let is_new = self.followed.insert(path.clone());
        if !is_new || config.as_ref().is_ok_and(|config| config.excludes(&path)) {
            return;
        }
        match dunce::canonicalize(&path) {
            Err(error) if is_skill => self.unreachable(&path, Severity::Error, &error),
            Err(error) if path.parent().is_some_and(|parent| parent.ends_with("skills")) => {
                self.unreachable(&path, Severity::Warning, &error);
            }
            Err(_) => {}
            Ok(real) if !real.is_dir() && !is_skill && !is_searched(&path, &config, route) => {}
            Ok(real) if !may_leave && !self.roots.iter().any(|root| real.starts_with(root)) => {
                let message = "skipped: this link leads out of the folder. Name it on the command line to include it";
                self.trouble(&path, Severity::Warning, message.to_owned());
            }
            Ok(real) if is_skill || !real.is_dir() => {
                self.add_found(path, inode(&real), real, &config, route)
            }
            Ok(real) => self.walk(&path, &real, config, Route { may_leave, ..route }),
        }
    }
}

/// Returns the entry's name. This is faster than `file_name`, which parses the whole path.
fn name(entry: &DirEntry) -> &[u8] {
    let path = entry.path().as_os_str().as_encoded_bytes();
    path.rsplit(|&byte| std::path::is_separator(char::from(byte))).next().unwrap_or(path)
}

/// Sorts `.git` first, then settings files, then by name. Entries of one folder share a prefix, so
/// comparing whole paths gives the same order as comparing names.
fn sort_key(entry: &DirEntry) -> (u8, &[u8]) {
    let path = entry.path().as_os_str().as_encoded_bytes();
    let is_called = |wanted: &[u8]| path.ends_with(wanted) && name(entry) == wanted;
    let rank = if is_called(b".git") {
        0
    } else if is_called(b".gitignore") || is_called(config::FILE_NAME.as_bytes()) {
        1
    } else {
        2
    };
    (rank, path)
}

fn is_searched(path: &Path, config: &Loaded, route: Route) -> bool {
    let is_asked_for = |kind| config.as_ref().is_ok_and(|config| config.searches(kind));
    kinds::of(path).is_some_and(|kind| route.kind.is_some() || is_asked_for(kind))
}

fn matters(entry: &DirEntry) -> bool {
    let name = name(entry);
    let may_count = !entry.file_type().is_file()
        || name.eq_ignore_ascii_case(b"SKILL.md")
        || name.ends_with(b".md")
        || name.ends_with(b".mdc")
        || name == b"team.json";
    let is_foreign = || {
        matches!(name, b".git" | b"node_modules")
            || name.ends_with(b".bak")
            || (entry.file_type().is_dir() && plugins::is_storage(entry.path()))
    };
    may_count && !is_foreign()
}
