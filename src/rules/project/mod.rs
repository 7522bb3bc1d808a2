//! The checks between files. They work on the [`Profile`] of each file.

pub mod budget;
pub mod collision;
pub mod dependencies;
pub mod plan;
pub mod plugins;
mod profile;
pub(super) mod references;
pub mod similarity;
pub mod strays;
pub mod team;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Diagnostic, Directives, Disk, Graded, LintFile, Role, SourceFile, Trouble, grade};
use crate::catalog::{Policy, RuleId, Severity};
use crate::syntax::Span;

pub use profile::{Access, Profile, Switch};

pub struct Project<'a> {
    pub profiles: Vec<Profile>,
    /// Each `team.json` file and `.claude` folder that the user named or the search found.
    pub team_roots: &'a [(PathBuf, Arc<Policy>)],
    /// Each folder whose `.claude-plugin` is to be checked.
    pub manifests: &'a [(PathBuf, Arc<Policy>)],
    /// Where to look for misnamed skill files: each `skills` folder that was searched, and each
    /// file in one that the user named and that belongs to no skill.
    pub searched: &'a [(PathBuf, Arc<Policy>)],
    /// The limits on the total length of descriptions. `None` if the user named only single files,
    /// because the total is then unknown.
    pub budgets: Option<budget::Budgets>,
    /// The rule and prompt files that match the setting `lint.references`.
    pub referring_files: Vec<(SourceFile, Arc<Policy>)>,
    pub disk: &'a dyn Disk,
}

#[derive(Default)]
pub struct Collector {
    pub files: BTreeMap<PathBuf, (Arc<str>, Vec<Graded>)>,
    pub troubles: Vec<Trouble>,
    /// How many manifests of teams and plugins were checked.
    pub manifests: usize,
}

impl Collector {
    /// Records a diagnostic for a file, unless its settings or a `# skillfmt:` comment turn the
    /// rule off.
    pub fn report(&mut self, profile: &Profile, diagnostic: Diagnostic) {
        let LintFile { path, policy, role, kind, .. } = &profile.entry;
        let Some(mut graded) = grade(policy, &profile.directives, diagnostic) else { return };
        let is_minor = graded.severity < Severity::Error || profile.is_off();
        let is_foreign = *role == Role::Downloaded && !policy.exhaustive && is_minor;
        if *role == Role::Context || is_foreign {
            return;
        }
        if graded.rule.group == "load" && graded.rule.severity == Some(Severity::Error) {
            graded.consequence = kind.if_unreadable.as_deref();
        }
        self.add((path.clone(), Arc::clone(&profile.text)), graded);
    }

    /// Like `report`, for a file that has no `Profile`, such as a plugin's manifest.
    pub fn report_in(&mut self, file: &SourceFile, policy: &Policy, diagnostic: Diagnostic) {
        if let Some(graded) = grade(policy, &Directives::default(), diagnostic) {
            self.add(file.clone(), graded);
        }
    }

    /// Records a problem with reading a path. A broken symlink becomes a lint finding, because it
    /// is a mistake in the project. Any other problem is stored unchanged.
    pub fn report_trouble(&mut self, trouble: Trouble, policy: &Policy) {
        if !trouble.is_dangling {
            return self.troubles.push(trouble);
        }
        let found = Diagnostic::new(Span::at(0), trouble.message).at_most(trouble.severity);
        self.report_in(&(trouble.path, "".into()), policy, found.of(RuleId::DanglingLink));
    }

    fn add(&mut self, own: SourceFile, graded: Graded) {
        let (path, text) = graded.diagnostic.file.clone().unwrap_or(own);
        self.files.entry(path).or_insert((text, Vec::new())).1.push(graded);
    }
}
