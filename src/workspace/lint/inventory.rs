//! The files of a run: those that were named, and those that an agent sees beside them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::policy::Setup;
use super::{LintOptions, Wanted};
use crate::catalog::{Kind, Policy, Rule};
use crate::rules::{Entry, Role, SkillsFolder, Source, Trouble, is_skill_file};
use crate::workspace;
use crate::workspace::config::{Config, ConfigError, Flags};
use crate::workspace::{Configs, Found, FoundFile, Search, kinds, paths, sources};

pub struct Inventory<'a> {
    pub entries: Vec<Entry>,
    /// Each `team.json` and `.claude` folder that was named or met.
    pub team_roots: Vec<(PathBuf, Arc<Policy>)>,
    /// Each folder that was named.
    pub roots: Vec<(PathBuf, Arc<Policy>)>,
    /// The files of the kinds that were not asked for.
    pub passed: Vec<FoundFile>,
    pub troubles: Vec<Trouble>,
    options: &'a LintOptions,
    setups: Vec<Setup>,
    skills_folders: BTreeMap<OsString, Arc<SkillsFolder>>,
}

impl<'a> Inventory<'a> {
    pub fn take(paths: &[&Path], options: &'a LintOptions) -> Result<Self, ConfigError> {
        let (entries, team_roots, roots, passed, troubles, setups, skills_folders) =
            Default::default();
        let mut inventory =
            Self { entries, team_roots, roots, passed, troubles, options, setups, skills_folders };
        let mut configs = Configs::new(
            options.config.clone(),
            Flags { kinds: options.kinds.clone(), ..Flags::default() },
        );
        let here = paths::absolute(paths.first().unwrap_or(&Path::new(".")));
        let policy = inventory.policy(configs.for_path(&here)?)?;
        let named = if paths.is_empty() { &[Path::new(".")] } else { paths };
        for folder in
            named.iter().filter(|path| path.is_dir()).map(|folder| paths::absolute(folder))
        {
            let policy = inventory.policy(configs.for_path(&folder)?)?;
            let claude = folder
                .ancestors()
                .take(if folder.ends_with("agents") { 2 } else { 1 })
                .find(|above| above.ends_with(".claude"));
            inventory
                .team_roots
                .extend(claude.map(|claude| (claude.to_owned(), Arc::clone(&policy))));
            inventory.roots.push((folder, policy));
        }
        let found = search(named, paths.is_empty(), options, &mut configs)?;
        inventory.add_named(found, paths.is_empty())?;
        if paths.is_empty() {
            let roots = paths::project_roots(&here).chain(options.home.as_deref());
            inventory
                .team_roots
                .extend(roots.map(|root| (root.join(".claude"), Arc::clone(&policy))));
        }
        if !options.alone {
            inventory.add_context(&here, &policy, &mut configs);
        }
        Ok(inventory)
    }

    pub fn home(&self) -> Option<&Path> {
        self.options.home.as_deref()
    }

    pub fn rules(&self) -> Vec<Arc<Rule>> {
        let mut seen = HashSet::new();
        let rules = self.setups.iter().flat_map(|setup| &setup.policy.rules);
        rules.filter(|rule| seen.insert(&rule.id)).cloned().collect()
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
        let home = self.options.home.as_deref();
        let new = || Arc::new(SkillsFolder::at(folder, home));
        Arc::clone(self.skills_folders.entry(folder.into()).or_insert_with(new))
    }

    /// For an agent or a command, the folder of the skills that are installed with it.
    fn folder_of(&mut self, skill: &Path) -> Arc<SkillsFolder> {
        let folder = if is_skill_file(skill) {
            sources::skills_folder_of(skill).map(Path::to_owned)
        } else {
            let own = skill.ancestors().find(|above| kinds::called(above).is_some());
            own.map(|own| own.with_file_name("skills"))
        };
        match folder {
            Some(folder) => self.skills_folder(&folder),
            None => Arc::new(SkillsFolder::of_its_own(skill)),
        }
    }

    fn add_named(&mut self, found: Found, whole_home: bool) -> Result<(), ConfigError> {
        self.troubles = found.troubles;
        let plugins = self.home().map(|home| home.join(".claude/plugins")).filter(|_| whole_home);
        let is_downloaded =
            |path: &Path| plugins.as_ref().is_some_and(|plugins| path.starts_with(plugins));
        self.passed = found.passed.into_iter().filter(|file| !is_downloaded(&file.path)).collect();
        for (path, config) in found.team_roots.into_iter().filter(|(path, _)| !is_downloaded(path))
        {
            let policy = self.policy(config)?;
            self.team_roots.push((path, policy));
        }
        for FoundFile { path, real, kind, config } in found.files {
            let is_wanted = match self.options.wanted {
                Wanted::Named => true,
                Wanted::Configured => config.searches(kind),
                Wanted::Skills => false,
            };
            let policy = self.policy(config)?;
            // Loaders take a link that is called SKILL.md for a skill, whatever it leads to.
            let is_skill = kind.is_skill()
                || (is_skill_file(&path) && (kind == Kind::other() || path.is_symlink()));
            let kind = if is_skill { Kind::skill() } else { kind };
            if path.ends_with("team.json") {
                self.team_roots.push((path, policy));
            } else if kind == Kind::other() {
                let message = "only a skill, an agent, a command, a rule, a team.json or a folder can be checked";
                self.troubles.push(Trouble::error(&path, message));
            } else if is_skill || is_wanted {
                let role = if is_downloaded(&path) { Role::Downloaded } else { Role::Named };
                let skills_folder = self.folder_of(&path);
                self.entries.push(Entry { path, real, kind, role, skills_folder, policy });
            }
        }
        Ok(())
    }

    /// Adds the skills and commands that share a folder, a project or the home folder with the named ones.
    fn add_context(&mut self, here: &Path, policy: &Arc<Policy>, configs: &mut Configs) {
        let projects = self
            .skills_folders
            .values()
            .filter(|skills_folder| skills_folder.source == Source::Project)
            .filter_map(|skills_folder| skills_folder.root.clone());
        let projects: Vec<PathBuf> = projects.chain([here.to_owned()]).collect();
        let above = projects.iter().flat_map(|project| paths::project_roots(project));
        for root in above.chain(self.options.home.as_deref()) {
            for agent in [root.join(".claude"), root.join(".agents")] {
                if agent.is_dir() {
                    self.skills_folder(&agent.join("skills"));
                }
            }
        }
        if let Some(plugins) =
            self.home().map(|home| home.join(".claude/plugins")).filter(|plugins| plugins.is_dir())
        {
            let mut search = Search::new(configs, false);
            search.add(&plugins, true);
            search.finish().files.iter().for_each(|target| drop(self.folder_of(&target.path)));
        }
        let named: HashSet<&Path> = self.entries.iter().map(|entry| entry.real.as_path()).collect();
        let folders: HashSet<&Path> =
            self.entries.iter().filter_map(|entry| entry.path.parent()).collect();
        let command = Kind::named("command").unwrap_or(Kind::other());
        let mut context = Vec::new();
        for skills_folder in self.skills_folders.values() {
            let skills = skills_folder
                .other_skills(|folder| folders.contains(folder))
                .into_iter()
                .map(|path| (path, Kind::skill()));
            for (path, kind) in
                skills.chain(skills_folder.commands().into_iter().map(|path| (path, command)))
            {
                let real = dunce::canonicalize(&path).unwrap_or_else(|_| path.clone());
                let role = if named.contains(real.as_path()) { Role::Alias } else { Role::Context };
                context.push(Entry {
                    path,
                    real,
                    kind,
                    role,
                    skills_folder: Arc::clone(skills_folder),
                    policy: Arc::clone(policy),
                });
            }
        }
        self.adopt_project_folders(&mut context);
        self.entries.append(&mut context);
    }

    /// A skill that is linked into the project is judged as installed there, under its own path.
    fn adopt_project_folders(&mut self, context: &mut [Entry]) {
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

fn search(
    named: &[&Path],
    whole_home: bool,
    options: &LintOptions,
    configs: &mut Configs,
) -> Result<Found, ConfigError> {
    if let Some((path, _)) = &options.unsaved {
        let file = configs.file(Some(path), false)?.filter(|file| !file.config.excludes(path));
        return Ok(Found { files: file.into_iter().collect(), ..Found::default() });
    }
    let mut search = Search::new(configs, !options.no_ignore).following_installed_links();
    if whole_home {
        let here = paths::absolute(Path::new("."));
        let above = paths::project_roots(&here);
        let installed = above
            .flat_map(|root| [root.join(".claude/skills"), root.join(".agents/skills")])
            .filter(|folder| folder.is_dir());
        let personal = options.home.iter().flat_map(|home| workspace::personal_folders(home));
        installed.chain(personal).for_each(|folder| search.add(&folder, true));
    }
    for path in named {
        // A team's manifest is of no kind, but `lint` knows it.
        search = search.ignoring_unknown(options.ignore_unknown && !path.ends_with("team.json"));
        search.add(path, false);
    }
    let mut found = search.finish();
    match found.config_errors.pop() {
        Some(error) => Err(error),
        None => Ok(found),
    }
}
