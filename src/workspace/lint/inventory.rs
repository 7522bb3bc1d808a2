//! Collects the files for a lint run: the ones that the user named, and the other skills and
//! commands that an agent loads together with them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::neighbours::{self, Index, Neighbour};
use super::policy::Setup;
use super::{Coverage, LintOptions, Wanted};
use crate::catalog::{Kind, Loader, Policy, Rule, Severity};
use crate::rules::plugin::{self, Component};
use crate::rules::project::{Profile, collision, similarity, strays};
use crate::rules::{LintFile, Role, SkillsFolder, Source, Trouble, is_skill_file};
use crate::workspace::config::{Config, ConfigError, passes_missing_target};
use crate::workspace::{
    Configs, Found, FoundFile, Home, RealDisk, Search, kinds, paths, plugins, sources,
};

pub struct Inventory<'a> {
    pub entries: Vec<LintFile>,
    /// Each `team.json` file and `.claude` folder that the user named or the search found.
    pub team_roots: Vec<(PathBuf, Arc<Policy>)>,
    /// Where to look for misnamed skill files: each `skills` folder of this run, and each file in
    /// one that the user named and that belongs to no skill.
    pub searched: Vec<(PathBuf, Arc<Policy>)>,
    /// Each folder with a `.claude-plugin` that was found, or that a named manifest depends on.
    pub manifests: Vec<(PathBuf, Arc<Policy>)>,
    /// Each folder that was named.
    pub roots: Vec<(PathBuf, Arc<Policy>)>,
    /// The files that were skipped because their kind was not requested.
    pub passed: Vec<FoundFile>,
    pub troubles: Vec<Trouble>,
    pub home: Option<Home>,
    /// The lint settings of the first named path whose configuration is valid. They also apply to
    /// files that have no settings of their own.
    pub policy: Arc<Policy>,
    /// An index of the nearby skills and commands, which are read only when needed, and the
    /// positions of those that have been added so far.
    index: Option<(Arc<Index>, HashSet<usize>)>,
    options: &'a LintOptions,
    setups: Vec<Setup>,
    skills_folders: BTreeMap<OsString, Arc<SkillsFolder>>,
}

impl<'a> Inventory<'a> {
    pub fn take(paths: &[&Path], options: &'a LintOptions) -> Result<Self, ConfigError> {
        let mut inventory = Self {
            entries: Vec::new(),
            team_roots: Vec::new(),
            searched: Vec::new(),
            manifests: Vec::new(),
            roots: Vec::new(),
            passed: Vec::new(),
            troubles: Vec::new(),
            home: options.home.as_deref().map(Home::at),
            policy: Arc::default(),
            index: None,
            options,
            setups: Vec::new(),
            skills_folders: BTreeMap::new(),
        };
        let mut configs = options.configs();
        let here = paths::absolute(paths.first().unwrap_or(&Path::new(".")));
        let named = if paths.is_empty() { &[Path::new(".")] } else { paths };
        let policy = inventory.first_policy(named, &mut configs)?;
        inventory.policy = Arc::clone(&policy);
        for folder in
            named.iter().filter(|path| path.is_dir()).map(|folder| paths::absolute(folder))
        {
            let Some(policy) = inventory.usable_policy(configs.for_path(&folder))? else {
                continue;
            };
            let claude = folder
                .ancestors()
                .take(if folder.ends_with("agents") { 2 } else { 1 })
                .find(|above| above.ends_with(".claude"));
            inventory
                .team_roots
                .extend(claude.map(|claude| (claude.to_owned(), Arc::clone(&policy))));
            if folder.ends_with("skills") {
                inventory.searched.push((folder.clone(), Arc::clone(&policy)));
            }
            if let Some(top) = folder.parent().filter(|_| folder.ends_with(plugin::FOLDER)) {
                inventory.manifests.push((top.to_owned(), Arc::clone(&policy)));
            }
            inventory.roots.push((folder, policy));
        }
        let installed = if paths.is_empty() { inventory.installed(&here) } else { Vec::new() };
        let found = search(named, &installed, options, &mut configs)?;
        inventory.add_named(found, paths.is_empty())?;
        inventory.troubles.extend(inventory.passes_missing_target());
        if paths.is_empty() {
            let projects = paths::project_roots(&here).map(|root| root.join(".claude"));
            let claude = projects.chain(inventory.home.iter().map(|home| home.path(".claude")));
            inventory.team_roots.extend(claude.map(|folder| (folder, Arc::clone(&policy))));
            let skills = installed.into_iter().filter(|folder| folder.ends_with("skills"));
            inventory.searched.extend(skills.map(|folder| (folder, Arc::clone(&policy))));
        }
        if !options.alone {
            inventory.add_context(&here, &mut configs);
        }
        Ok(inventory)
    }

    /// Returns the project and personal folders that an agent reads if it is started in `here`.
    fn installed(&self, here: &Path) -> Vec<PathBuf> {
        let projects =
            paths::project_roots(here).flat_map(main_folders_in).filter(|it| it.is_dir());
        projects.chain(self.home.iter().flat_map(Home::personal_folders)).collect()
    }

    fn passes_missing_target(&self) -> Vec<Trouble> {
        // Only `lint` warns: the other commands make their own selection of rules.
        let entries = self.entries.iter().filter(|_| self.options.wanted == Wanted::Named);
        passes_missing_target(entries.filter_map(|LintFile { path, policy, .. }| {
            Some(self.setup(policy)?.config.lint_request(path, policy.target, &self.options.select))
        }))
    }

    pub fn rules(&self) -> Vec<Arc<Rule>> {
        let mut seen = HashSet::new();
        let rules = self.setups.iter().flat_map(|setup| &setup.policy.rules);
        rules.filter(|rule| seen.insert(&rule.id)).cloned().collect()
    }

    pub fn coverage(&self, paths: &[&Path], profiles: &[Profile]) -> Coverage {
        let unread = profiles.iter().filter(|it| !it.has_fields).map(|it| &it.entry.real);
        let named = if paths.is_empty() { &[Path::new(".")] } else { paths };
        let settings = self.setups.iter().filter_map(|setup| setup.config.path());
        Coverage {
            named: named.iter().map(|path| paths::absolute(path)).collect(),
            passed: self.passed.iter().map(|file| &file.real).chain(unread).cloned().collect(),
            settings: settings.map(Path::to_owned).collect(),
            policies: self.setups.iter().map(|setup| Arc::clone(&setup.policy)).collect(),
        }
    }

    pub fn links(&self) -> HashMap<PathBuf, Vec<PathBuf>> {
        let mut links: HashMap<PathBuf, Vec<PathBuf>> = HashMap::new();
        for alias in self.entries.iter().filter(|entry| entry.role == Role::Alias) {
            links.entry(alias.real.clone()).or_default().push(alias.path.clone());
        }
        links
    }

    pub fn setup(&self, policy: &Arc<Policy>) -> Option<&Setup> {
        self.setups.iter().find(|setup| Arc::ptr_eq(&setup.policy, policy))
    }

    /// Returns the lint settings of the first path in `named` whose configuration is valid. Fails
    /// only if none is.
    fn first_policy(
        &mut self,
        named: &[&Path],
        configs: &mut Configs,
    ) -> Result<Arc<Policy>, ConfigError> {
        let mut first_error = None;
        for path in named {
            match configs.for_path(path).and_then(|config| self.policy(config)) {
                Ok(policy) => return Ok(policy),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.map_or(Ok(Arc::default()), Err)
    }

    /// Returns the lint settings for `config`. If its `skillfmt.toml` is broken, reports that and
    /// returns `None`, so that its files are skipped.
    fn usable_policy(
        &mut self,
        config: Result<Arc<Config>, ConfigError>,
    ) -> Result<Option<Arc<Policy>>, ConfigError> {
        match config.and_then(|config| self.policy(config)) {
            Ok(policy) => Ok(Some(policy)),
            Err(error) => self.note_broken(error).map(|()| None),
        }
    }

    /// Records a broken `skillfmt.toml` once, so that the run can go on with other files. An error
    /// without a path comes from a command-line flag and affects every file, so it is returned.
    fn note_broken(&mut self, error: ConfigError) -> Result<(), ConfigError> {
        let Some(path) = &error.path else { return Err(error) };
        if !self.troubles.iter().any(|known| known.path == *path) {
            self.troubles.push(Trouble::from(&error));
        }
        Ok(())
    }

    fn policy(&mut self, config: Arc<Config>) -> Result<Arc<Policy>, ConfigError> {
        if let Some(known) =
            self.setups.iter().rev().find(|setup| Arc::ptr_eq(&setup.config, &config))
        {
            return Ok(Arc::clone(&known.policy));
        }
        let setup = Setup::new(config, self.options)?;
        let policy = Arc::clone(&setup.policy);
        self.setups.push(setup);
        Ok(policy)
    }

    fn skills_folder(&mut self, folder: &Path) -> Arc<SkillsFolder> {
        let home = self.home.as_ref();
        let new = || Arc::new(SkillsFolder::at(folder, home));
        Arc::clone(self.skills_folders.entry(folder.into()).or_insert_with(new))
    }

    /// Returns the skills folder that a file belongs to. For an agent or a command, this is the
    /// skills folder that is installed together with it.
    fn folder_of(&mut self, skill: &Path) -> Arc<SkillsFolder> {
        let with_plugins_skills =
            |component| Some(plugins::loading(component, skill)?.root.join("skills"));
        let folder = if is_skill_file(skill) {
            let is_installed = || sources::place(skill, self.home.as_ref()).is_some();
            let at_root = with_plugins_skills(Component::Skills)
                .filter(|folder| folder.parent() == skill.parent() && !is_installed());
            at_root.or_else(|| sources::skills_folder_of(skill).map(Path::to_owned))
        } else {
            let own = skill.ancestors().find(|above| kinds::called(above).is_some());
            let listed =
                [Component::Agents, Component::Commands].into_iter().find_map(with_plugins_skills);
            listed.or(own.map(|own| own.with_file_name("skills")))
        };
        match folder {
            Some(folder) => self.skills_folder(&folder),
            None => Arc::new(SkillsFolder::of_its_own(skill)),
        }
    }

    fn add_named(&mut self, found: Found, whole_home: bool) -> Result<(), ConfigError> {
        found.config_errors.into_iter().try_for_each(|error| self.note_broken(error))?;
        self.troubles.extend(found.troubles);
        let plugins = self.home.as_ref().map(Home::plugins).filter(|_| whole_home);
        let is_downloaded =
            |path: &Path| plugins.as_ref().is_some_and(|plugins| path.starts_with(plugins));
        self.passed = found.passed.into_iter().filter(|file| !is_downloaded(&file.path)).collect();
        for (path, config) in found.team_roots.into_iter().filter(|(path, _)| !is_downloaded(path))
        {
            let Some(policy) = self.usable_policy(Ok(config))? else { continue };
            if let Some(top) = path.parent().filter(|_| path.ends_with(plugin::FOLDER)) {
                self.manifests.push((top.to_owned(), policy));
                continue;
            }
            let list =
                if path.ends_with("skills") { &mut self.searched } else { &mut self.team_roots };
            list.push((path, policy));
        }
        for FoundFile { path, real, kind, config } in found.files {
            let is_wanted = match self.options.wanted {
                Wanted::Named => true,
                Wanted::Configured => config.searches(kind),
                Wanted::Skills => false,
            };
            let Some(policy) = self.usable_policy(Ok(config))? else { continue };
            // Loaders treat any symlink named SKILL.md as a skill, whatever it points to.
            let is_skill = kind.is_skill()
                || (is_skill_file(&path) && (kind == Kind::other() || path.is_symlink()));
            let kind = if is_skill { Kind::skill() } else { kind };
            if kind == Kind::other() && self.options.unsaved.is_some() {
                let message = "only a skill, an agent, a command or a rule can be checked from standard input or an unsaved buffer";
                self.troubles.push(Trouble::error(&path, message));
            } else if plugin::is_manifest(&path) {
                // Also check the folders above, because a `marketplace.json` there may list this
                // plugin with a different name or version.
                let tops = paths::up_to_repository(&path).skip(2);
                self.manifests.extend(tops.map(|top| (top.to_owned(), Arc::clone(&policy))));
            } else if path.ends_with("team.json") {
                self.team_roots.push((path, policy));
            } else if kind == Kind::other() && strays::folder_around(&path, &RealDisk).is_some() {
                self.searched.push((path, policy));
            } else if kind == Kind::other() {
                let message = "only a skill, an agent, a command, a rule, a plugin's manifest, a team.json or a folder can be checked";
                self.troubles.push(Trouble::error(&path, message));
            } else if is_skill || is_wanted {
                let role = if is_downloaded(&path) { Role::Downloaded } else { Role::Named };
                let skills_folder = self.folder_of(&path);
                self.entries.push(LintFile { path, real, kind, role, skills_folder, policy });
            }
        }
        Ok(())
    }

    /// Adds the other skills and commands that an agent loads together with the named files. If no
    /// rule needs all of them, it adds only the ones with matching names.
    fn add_context(&mut self, here: &Path, configs: &mut Configs) {
        self.note_folders_around(here);
        if self.needs_all() {
            self.note_plugins(configs);
            let all: Vec<_> = self.skills_folders.values().flat_map(Neighbour::all_in).collect();
            return self.add_neighbours(all.iter());
        }
        let (key, cache) =
            (self.skills_folders.keys().cloned().collect(), &self.options.index_cache);
        let index = cache.get_or_make(key, || {
            self.note_plugins(configs);
            Index::of(self.skills_folders.values())
        });
        self.index = Some((index, HashSet::new()));
        // First add the skills with the same names as the named files. They may be symlinks to
        // those files, which shows where the files are installed.
        let mut names = Vec::new();
        for LintFile { path, real, .. } in &self.entries {
            let folders = [path, real].into_iter().filter_map(|file| file.parent()?.file_name());
            names.extend(folders.map(|name| name.to_string_lossy().into_owned()));
            names.extend(neighbours::keys_in(real).unwrap_or_default());
        }
        self.add_called(names.iter().map(String::as_str));
    }

    fn needs_all(&self) -> bool {
        let compares_all = |setup: &Setup| {
            let is_wanted = |id: &_| setup.policy.wanted(id, Severity::Error).is_some();
            is_wanted(&similarity::RULE) || is_wanted(&collision::SHARED_PREFIX)
        };
        self.options.exhaustive || !self.roots.is_empty() || self.setups.iter().any(compares_all)
    }

    fn note_folders_around(&mut self, here: &Path) {
        let projects = self.skills_folders.values().filter(|it| it.source == Source::Project);
        let projects: Vec<&Path> = projects.filter_map(|it| it.root.as_deref()).collect();
        let roots = projects.into_iter().chain([here]).flat_map(paths::project_roots);
        let at_home = self.home.iter().map(|home| home.path(Loader::claude_folder()));
        // Require only the parent, such as `.claude`, to exist. It may have `commands` but no
        // `skills`.
        let has_parent = |folder: &PathBuf| folder.parent().is_some_and(Path::is_dir);
        let folders = roots.flat_map(main_folders_in).chain(at_home).filter(has_parent);
        let personal = self.home.iter().flat_map(Home::skills_folders);
        for folder in folders.chain(personal).collect::<Vec<_>>() {
            self.skills_folder(&folder);
        }
    }

    fn note_plugins(&mut self, configs: &mut Configs) {
        let Some(plugins) = self.home.as_ref().map(Home::plugins).filter(|it| it.is_dir()) else {
            return;
        };
        let mut search = Search::new(configs, false);
        search.add(&plugins, true);
        let found = search.finish();
        for file in found.files.iter().chain(&found.passed) {
            self.folder_of(&file.path);
        }
    }

    /// Adds the nearby skills and commands that may have one of these names, if they are not added
    /// yet.
    pub fn add_called<'n>(&mut self, names: impl Iterator<Item = &'n str>) {
        let Some((index, added)) = &mut self.index else { return };
        let index = Arc::clone(index);
        let names: BTreeSet<&str> = names.collect();
        let mut called: BTreeSet<usize> =
            names.iter().flat_map(|name| index.called(name)).collect();
        called.retain(|at| added.insert(*at));
        self.add_neighbours(called.into_iter().map(|at| &index.all[at]));
    }

    fn add_neighbours<'n>(&mut self, neighbours: impl Iterator<Item = &'n Neighbour>) {
        let own =
            || self.entries.iter().filter(|it| matches!(it.role, Role::Named | Role::Downloaded));
        let named: HashSet<&OsStr> = own().map(|entry| entry.real.as_os_str()).collect();
        let folders: HashSet<&OsStr> =
            own().filter_map(|entry| Some(entry.path.parent()?.as_os_str())).collect();
        let mut context = Vec::new();
        for neighbour in neighbours.filter(|one| !folders.contains(one.path.as_os_str())) {
            let Some(path) = neighbour.file() else { continue };
            let real = dunce::canonicalize(&path).unwrap_or_else(|_| path.clone());
            let role = if named.contains(real.as_os_str()) { Role::Alias } else { Role::Context };
            let (kind, skills_folder) = (neighbour.kind, Arc::clone(&neighbour.skills_folder));
            let policy = Arc::clone(&self.policy);
            context.push(LintFile { path, real, kind, role, skills_folder, policy });
        }
        self.adopt_project_folders(&mut context);
        self.entries.append(&mut context);
    }

    /// If a skills folder of the project has a symlink to a named skill, treats the skill as
    /// installed in that folder. Findings still use the skill's own path.
    fn adopt_project_folders(&mut self, context: &mut [LintFile]) {
        let rank =
            |skills_folder: &SkillsFolder| (skills_folder.is_installed(), skills_folder.is_claude);
        let index: HashMap<PathBuf, usize> =
            self.entries.iter().map(|entry| entry.real.clone()).zip(0..).collect();
        for alias in context.iter_mut().filter(|entry| entry.role == Role::Alias) {
            let Some(named) = index.get(&alias.real).map(|&at| &mut self.entries[at]) else {
                continue;
            };
            let is_own = alias.skills_folder.source == Source::Project
                || named.skills_folder.source == Source::Personal;
            if is_own && rank(&alias.skills_folder) > rank(&named.skills_folder) {
                std::mem::swap(&mut named.skills_folder, &mut alias.skills_folder);
            }
        }
    }
}

fn main_folders_in(root: &Path) -> impl Iterator<Item = PathBuf> {
    Loader::main_folders().map(|folder| root.join(folder))
}

fn search(
    named: &[&Path],
    installed: &[PathBuf],
    options: &LintOptions,
    configs: &mut Configs,
) -> Result<Found, ConfigError> {
    if let Some((path, _)) = &options.unsaved {
        let file = configs.file(Some(path), options.ignore_unknown)?;
        let file = file.filter(|file| !file.config.excludes(path));
        return Ok(Found { files: file.into_iter().collect(), ..Found::default() });
    }
    let mut search = Search::new(configs, !options.no_ignore).following_installed_links();
    installed.iter().for_each(|folder| search.add(folder, true));
    for path in named {
        // A manifest has no kind, but `lint` checks it, so `--ignore-unknown` must not skip it.
        let is_manifest =
            path.ends_with("team.json") || plugin::is_manifest(&paths::absolute(path));
        search = search.ignoring_unknown(options.ignore_unknown && !is_manifest);
        search.add(path, false);
    }
    Ok(search.finish())
}
