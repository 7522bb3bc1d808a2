//! Runs `lint` and `audit`, which find the problems that formatting cannot fix.
//!
//! Each file is checked alone and in parallel, and produces a [`Profile`]. The checks between skills
//! then run on the profiles.

pub mod audit;
mod coverage;
mod inventory;
mod neighbours;
mod policy;
mod referring;
pub(super) mod settings;
pub mod text;
pub mod verdict;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::decode::decode;
use super::{Configs, Home, RealDisk, kinds, parallel, paths};
use crate::catalog::{FailOn, Kind, Purpose, Rule, RuleId, Severity, Target};
use crate::engine::{Finding, Job};
use crate::rewrite::Safety;
use crate::rules::project::budget::Budgets;
use crate::rules::project::{Collector, Profile, Project};
use crate::rules::{
    Diagnostic, Graded, LintFile, Role, Trouble, is_skill_file, one_for_each_fault,
};
use crate::syntax::Locator;
use crate::workspace::config::{ConfigError, Flags};
use crate::{engine, workspace};
pub use coverage::Coverage;
use inventory::Inventory;
pub use neighbours::IndexCache;
use settings::Switches;

/// What to check. Each setting overrides or adds to the `[lint]` table of `skillfmt.toml`.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct LintOptions {
    /// Groups, ids or aliases to run in place of the default ones.
    pub select: Vec<String>,
    /// Groups, ids or aliases to leave out.
    pub disable: Vec<String>,
    /// The programs that the skills must work in.
    pub target: Option<Target>,
    /// The lowest severity that sets [`LintReport::failed`].
    pub fail_on: Option<FailOn>,
    /// How alike two descriptions may be, from 0 to 1.
    pub overlap: Option<f64>,
    /// Whether to report notes too.
    pub notes: bool,
    /// The home folder, whose skills and plugins are read too. `None` leaves them out.
    pub home: Option<PathBuf>,
    /// A `skillfmt.toml` to use in place of the nearest.
    pub config: Option<PathBuf>,
    /// Whether to search the files that git ignores.
    pub no_ignore: bool,
    /// Whether to ignore the `skillfmt.toml`, the ignore files and the `# skillfmt:` comments that
    /// came with the files. `config` still applies.
    pub isolated: bool,
    /// The kinds of file to search for, or `all`, in place of those in the settings.
    pub kinds: Vec<String>,
    /// Whether to leave out a named file of no known kind.
    pub ignore_unknown: bool,
    /// The size of the model's context in tokens, which sets the budgets for all descriptions.
    pub context_tokens: Option<usize>,
    pub(crate) purpose: Purpose,
    pub(crate) wanted: Wanted,
    /// A cache of the name indexes of nearby skills, shared between runs.
    pub(crate) index_cache: IndexCache,
    /// A path and the content to check instead of the file on disk, from an editor or standard
    /// input.
    pub(crate) unsaved: Option<(PathBuf, Vec<u8>)>,
    /// Runs the selected rules even if `skillfmt.toml` disables them, as `why` and `list` need.
    pub(crate) exhaustive: bool,
    /// Reads only the named skills, for runs with no rule that compares skills.
    pub(crate) alone: bool,
}

impl LintOptions {
    fn configs(&self) -> Configs {
        let flags =
            Flags { kinds: self.kinds.clone(), isolated: self.isolated, ..Flags::default() };
        Configs::new(self.config.clone(), flags)
    }
}

/// Which files are checked in addition to skills, such as agents and commands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Wanted {
    /// The files that the user named, and the files that the search finds.
    #[default]
    Named,
    /// Only files whose kind is listed in the `kinds` setting.
    Configured,
    Skills,
}

/// The findings in one file.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct FileFindings {
    /// An absolute path.
    pub path: PathBuf,
    /// In the order of the text.
    pub findings: Vec<Finding>,
    pub(crate) text: Arc<str>,
}

/// The result of [`lint`].
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct LintReport {
    /// The files with findings, in the order of their paths.
    pub files: Vec<FileFindings>,
    /// The paths that could not be read.
    pub troubles: Vec<Trouble>,
    /// The number of skills and manifests that were checked.
    pub checked: usize,
    /// The number of files that were found, but not checked.
    pub skipped: usize,
    /// Whether a finding reaches the `fail-on` severity.
    pub failed: bool,
    /// The files of kinds that were not asked for, whose frontmatter is broken.
    pub(crate) passed_broken: Vec<(PathBuf, &'static Kind)>,
    pub(crate) profiles: Vec<Profile>,
    pub(crate) home: Option<Home>,
    pub(crate) budgets: Budgets,
    /// Maps a skill's real path to the other paths at which it is installed through symlinks.
    pub(crate) links: HashMap<PathBuf, Vec<PathBuf>>,
    pub(crate) coverage: Coverage,
    /// The rules that ran.
    pub(crate) rules: Vec<Arc<Rule>>,
}

/// Checks the skills at these paths. With none, those below the working folder and in the home folder.
///
/// It reads more than those skills: their other files, the skills, commands and agents' settings
/// around them and in [`LintOptions::home`], each `skillfmt.toml`, git's ignore files and settings,
/// and the environment variables that move an agent's folder. It may run `git ls-files`. It uses no
/// baseline. [`lint_text`](crate::lint_text) reads nothing.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let skill = folder.path().join("SKILL.md");
/// std::fs::write(&skill, "\n---\nname: demo\ndescription: Sorts seeds.\n---\n")?;
///
/// let report = skillfmt::lint(&[skill], &skillfmt::LintOptions::default())?;
///
/// assert!(report.failed);
/// assert_eq!(report.files[0].findings[0].rule, "text-above-fence");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn lint(paths: &[impl AsRef<Path>], options: &LintOptions) -> Result<LintReport, ConfigError> {
    let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
    let mut inventory = Inventory::take(&paths, options)?;
    let mut switches = Switches::read(inventory.home.as_ref());
    let mut collector = Collector::default();
    for trouble in std::mem::take(&mut inventory.troubles) {
        collector.report_trouble(trouble, &inventory.policy);
    }
    let profiles = check_files(&mut inventory, options, &mut switches, &mut collector);
    collector.troubles.extend(switches.troubles());
    let referring_files = referring::files(&inventory, &mut collector.troubles);
    let budgets = switches.here.budgets(inventory.policy.context_tokens);
    let mut project = Project {
        profiles,
        team_roots: &inventory.team_roots,
        manifests: &inventory.manifests,
        searched: &inventory.searched,
        referring_files,
        budgets: if inventory.roots.is_empty() { None } else { Some(budgets.clone()) },
        disk: &RealDisk,
    };
    for check in engine::BETWEEN_FILES {
        check(&mut project, &mut collector);
    }
    let files = by_file(&mut collector);
    Ok(LintReport {
        failed: any_fails(&files),
        files,
        coverage: inventory.coverage(&paths, &project.profiles),
        troubles: collector.troubles,
        checked: collector.manifests
            + project.profiles.iter().filter(|profile| profile.is_checked).count(),
        skipped: project
            .profiles
            .iter()
            .filter(|it| it.entry.is_reported_on() && !it.is_checked)
            .count(),
        passed_broken: if options.wanted != Wanted::Named {
            Vec::new()
        } else {
            workspace::broken(&inventory.passed)
        },
        profiles: project.profiles,
        links: inventory.links(),
        rules: inventory.rules(),
        home: inventory.home,
        budgets,
    })
}

/// Checks the files in `inventory`. Nearby skills that they refer to are then added and read too.
fn check_files(
    inventory: &mut Inventory,
    options: &LintOptions,
    switches: &mut Switches,
    collector: &mut Collector,
) -> Vec<Profile> {
    let (mut profiles, mut checked) = (Vec::new(), 0);
    while checked < inventory.entries.len() {
        let (entries, earlier) = (&inventory.entries[checked..], profiles.len());
        for result in parallel::map(entries, |entry| check_file(entry, inventory, options)) {
            match result {
                Ok((mut profile, diagnostics)) => {
                    profile.switch = switches.of(&profile, inventory.home.as_ref());
                    diagnostics.into_iter().for_each(|found| collector.report(&profile, found));
                    profiles.push(profile);
                }
                Err(trouble) => collector.troubles.extend(trouble),
            }
        }
        checked = inventory.entries.len();
        inventory.add_called(profiles[earlier..].iter().flat_map(Profile::names_of_interest));
    }
    profiles
}

/// Lints one file. If it cannot be read, the error is `Some` only if the user asked for this file.
fn check_file(
    entry: &LintFile,
    inventory: &Inventory,
    options: &LintOptions,
) -> Result<(Profile, Vec<Diagnostic>), Option<Trouble>> {
    let bytes = match &options.unsaved {
        Some((path, bytes)) if *path == entry.path => bytes.clone(),
        _ => match paths::read(&entry.path) {
            Ok(bytes) => bytes,
            Err(error) if entry.role == Role::Named => {
                return Err(Some(paths::unreadable(&entry.path, &error)));
            }
            Err(_) => return Err(None),
        },
    };
    let (decoded, setup) = (decode(&bytes), inventory.setup(&entry.policy).ok_or(None)?);
    // If SKILL.md links to a file of another name, the formatter makes only the safe changes.
    let has_another_name = entry.kind.is_skill()
        && !is_skill_file(&entry.real)
        && setup.config.declared_kind(&entry.real).is_none();
    let job = Job {
        encoding: &decoded.encoding,
        allowed: if has_another_name { Safety::Safe } else { Safety::Review },
        depth: setup.depth,
        ..Job::new(Some(&entry.path), entry.kind, setup.targeted.schedule(), &RealDisk)
    };
    let (profile, mut found) = engine::lint(&decoded.text, &job, entry, &setup.checks);
    // If SKILL.md is a link to an agent file, do not report the agent's own keys, such as `tools`,
    // as misspelled skill fields.
    if let Some(own) = has_another_name.then(|| kinds::of(&entry.real)).flatten() {
        let is_its_key = |one: &Diagnostic| {
            let key = decoded.text.get(one.span.start..one.span.end);
            one.is(&RuleId::MisspelledField) && key.is_some_and(|key| own.find(key).is_some())
        };
        found.retain(|one| !is_its_key(one));
    }
    Ok((profile, found))
}

/// Takes the findings out of `collector`, in the order of their paths.
fn by_file(collector: &mut Collector) -> Vec<FileFindings> {
    let files = std::mem::take(&mut collector.files).into_iter();
    files.map(|(path, (text, found))| file_findings(path, text, found)).collect()
}

fn file_findings(path: PathBuf, text: Arc<str>, mut found: Vec<Graded>) -> FileFindings {
    found.sort_by_key(|one| (one.diagnostic.span.start, std::cmp::Reverse(one.severity)));
    let mut locator = Locator::new(&text);
    let findings =
        one_for_each_fault(found).into_iter().map(|one| Finding::explained(one, &mut locator));
    FileFindings { path, findings: findings.collect(), text }
}

pub fn any_fails(files: &[FileFindings]) -> bool {
    files.iter().flat_map(|file| &file.findings).any(|finding| finding.fails_lint)
}

impl LintReport {
    pub(crate) fn findings_in(&self, path: &Path) -> &[Finding] {
        self.files
            .binary_search_by(|file| file.path.as_path().cmp(path))
            .map_or(&[], |index| &self.files[index].findings)
    }

    pub(crate) fn rule(&self, id: &RuleId) -> Option<&Rule> {
        self.rules.iter().find(|rule| rule.id == *id).map(AsRef::as_ref)
    }

    /// Whether something kept the run from checking all that it was asked to.
    pub(crate) fn is_incomplete(&self) -> bool {
        let over_limit = self
            .files
            .iter()
            .flat_map(|file| &file.findings)
            .any(|finding| finding.id == RuleId::OverLimit);
        over_limit || self.troubles.iter().any(|trouble| trouble.severity == Severity::Error)
    }
}
