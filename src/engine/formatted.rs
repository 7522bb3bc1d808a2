//! The engine's outcome as the formatter gives it.

use std::borrow::Cow;

use serde::Serialize;

use super::driver::{self, Run};
use super::effects::Effects;
use super::{Encoding, Finding, Job, PassGroup, PermissionChange};
use crate::catalog;
use crate::catalog::{Policy, Purpose, Rewrites, RuleId, Severity};
use crate::rewrite::{Draft, Operation, Safety};
use crate::rules::compress::Cut;
use crate::rules::{Diagnostic, Directives, description, grade, one_for_each_fault};
use crate::syntax::{Location, Locator, Outline};

/// Which passes to run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passes {
    /// Those that are safe and those that need review.
    All,
    /// Those that keep the author's text and its meaning, as `--safe` does.
    Safe,
}

impl Passes {
    pub(crate) fn allowed(self) -> Safety {
        if self == Self::All { Safety::Review } else { Safety::Safe }
    }
}

/// How far formatting got.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// The frontmatter is readable, as it was or after a repair.
    Readable,
    /// The file is excluded, says `# skillfmt: skip`, has no frontmatter and needs none, or is of a kind that is never rewritten.
    Skipped,
    /// It needs a person. The text is unchanged.
    Unreadable,
    /// It is too large or too deeply nested. The text is unchanged.
    OverLimit,
}

/// One change that a pass made.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The id of the pass.
    pub rule: String,
    /// Whether it can be applied unseen.
    pub safety: Safety,
    /// Its place in the input.
    #[serde(flatten)]
    pub location: Location,
    /// The reason for it.
    pub message: String,
    /// What will be different for a loader, if anything.
    pub consequence: Option<String>,
    /// The id under which `lint` and the editor report what it changes.
    pub finding: String,
    /// How it alters what the file may do. `consequence` has the same sentences.
    pub permissions: Vec<PermissionChange>,
    #[serde(skip)]
    pub(crate) group: PassGroup,
    /// Whether loaders could read no field without it.
    #[serde(skip)]
    pub(crate) repairs_syntax: bool,
}

/// The result of [`format`](crate::format()).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Formatted<'a> {
    /// The formatted text. It is the input if `changes` is empty.
    pub text: Cow<'a, str>,
    /// How far formatting got.
    pub status: Status,
    /// What was changed, and why.
    pub changes: Vec<Change>,
    /// What formatting could not fix. An error means that the file needs a person.
    pub findings: Vec<Finding>,
    /// Ways to shorten the description of `text`, the recommended ones first. None of them was applied.
    pub cuts: Vec<Cut>,
    /// The description without the recommended cuts. There is none if no sound text fits the limit.
    pub suggestion: Option<String>,
    /// The name that the file should get in its folder, if one of the changes is that.
    pub file_name: Option<&'static str>,
}

impl<'a> Formatted<'a> {
    pub(crate) fn unchanged(text: &'a str, status: Status, findings: Vec<Finding>) -> Self {
        Self {
            text: Cow::Borrowed(text),
            status,
            changes: Vec::new(),
            findings,
            cuts: Vec::new(),
            suggestion: None,
            file_name: None,
        }
    }

    /// The same result, no longer borrowing the input.
    pub fn into_owned(self) -> Formatted<'static> {
        let Self { text, status, changes, findings, cuts, suggestion, file_name } = self;
        Formatted {
            text: Cow::Owned(text.into_owned()),
            status,
            changes,
            findings,
            cuts,
            suggestion,
            file_name,
        }
    }

    /// How the changes alter what the file may do.
    pub fn permission_changes(&self) -> impl Iterator<Item = &PermissionChange> {
        self.changes.iter().flat_map(|change| &change.permissions)
    }

    /// Whether something is wrong that only a person can fix.
    pub fn needs_person(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }
}

pub fn format<'a>(text: &'a str, job: &Job) -> Formatted<'a> {
    let draft = Draft::new(text, job.kind);
    let directives = Directives::of(&draft, &job.schedule.options);
    let unchanged = |status, faults| {
        Formatted::unchanged(text, status, findings(text, job, &directives, faults))
    };
    if let Encoding::Invalid(fault) = job.encoding
        && job.kind.rewrites != Rewrites::None
    {
        return unchanged(Status::Unreadable, vec![fault.as_ref().clone().needing_manual_fix()]);
    }
    // Only a skill is given frontmatter.
    let has_no_frontmatter = matches!(draft.outline, Outline::Absent) && !job.kind.is_skill();
    if has_no_frontmatter || directives.skip_the_file() {
        return unchanged(Status::Skipped, Vec::new());
    }
    let run = driver::run(draft, job);
    match run.status() {
        Status::Readable => formatted(text, run, job, &directives),
        Status::Skipped => unchanged(Status::Skipped, Vec::new()),
        status => with_hint_at_review(unchanged(status, run.diagnostics(job, Vec::new())), job),
    }
}

fn formatted<'a>(text: &'a str, run: Run<'a>, job: &Job, directives: &Directives) -> Formatted<'a> {
    let diagnostics = run.diagnostics(job, Vec::new());
    let effects = Effects::of(&run, job, &diagnostics);
    let changes = changes(text, &diagnostics, &effects);
    let renames = run.fixes().any(|made| made.operations == [Operation::RenameFile]);
    let unfixed = diagnostics.into_iter().filter(|found| found.fixed_by.is_none());
    let mut findings =
        findings(text, job, directives, unfixed.chain(effects.target_faults).collect());
    let draft = run.revision.draft;
    let has_cuts = job.suggests_cuts && job.kind.names("description");
    let cuts = if has_cuts { description::cuts(&draft, &job.schedule.options) } else { Vec::new() };
    let suggestion = description::suggestion(&draft, &cuts);
    if has_cuts && job.schedule.options.suggests_cuts && suggestion.is_none() {
        for too_long in findings.iter_mut().filter(|found| found.id == RuleId::DescriptionTooLong) {
            too_long.help = description::REWRITE_BY_HAND.into();
        }
    }
    Formatted {
        status: Status::Readable,
        changes,
        findings,
        suggestion,
        cuts,
        file_name: if renames { Some("SKILL.md") } else { None },
        text: draft.doc.text,
    }
}

fn changes(text: &str, diagnostics: &[Diagnostic], effects: &Effects) -> Vec<Change> {
    let (mut changes, mut locator) = (Vec::new(), Locator::new(text));
    // Reading the checks takes time, so only a conversion looks up what it supersedes.
    let conversion = diagnostics.first().filter(|first| first.is(&RuleId::NotUtf8));
    let superseded =
        conversion.and_then(|_| catalog::check(&RuleId::NotUtf8)).map(|rule| &rule.supersedes);
    for (index, made) in diagnostics.iter().enumerate() {
        let (Some(pass), Some(id)) = (&made.fixed_by, &made.rule) else { continue };
        if superseded.is_some_and(|ids| ids.contains(id)) {
            continue;
        }
        let permissions: Vec<PermissionChange> =
            caused_by(index, &effects.permissions).cloned().collect();
        let mut consequence = pass.consequence.clone();
        consequence.extend(permissions.iter().map(|change| format!(" {}", change.message)));
        consequence
            .extend(caused_by(index, &effects.costs).chain([&made.cost]).map(String::as_str));
        changes.push(Change {
            rule: pass.id.to_string(),
            safety: made.safety(),
            location: locator.locate(made.span),
            message: made.message.clone(),
            consequence: Some(consequence.trim().to_owned()).filter(|text| !text.is_empty()),
            finding: id.to_string(),
            permissions,
            group: PassGroup::of(pass).unwrap_or(PassGroup::Style),
            repairs_syntax: made.hides_fields(),
        });
    }
    changes
}

fn caused_by<T>(index: usize, effects: &[(usize, T)]) -> impl Iterator<Item = &T> {
    effects.iter().filter(move |(cause, _)| *cause == index).map(|(_, effect)| effect)
}

/// `[lint]` has no say here, so the policy has every rule at its own severity.
fn findings(
    text: &str,
    job: &Job,
    directives: &Directives,
    faults: Vec<Diagnostic>,
) -> Vec<Finding> {
    if faults.is_empty() {
        return Vec::new();
    }
    let purpose = match job.may_review() {
        _ if job.is_upload => Purpose::Upload,
        true => Purpose::Format,
        false => Purpose::SafeFormat,
    };
    let passes = job.schedule.steps.iter().map(|step| &step.rule);
    let rules = passes.chain(catalog::checks()).cloned().collect();
    let policy =
        Policy { rules, purpose, target: job.schedule.options.target, ..Policy::default() };
    let graded = faults.into_iter().filter_map(|fault| grade(&policy, directives, fault)).collect();
    let mut locator = Locator::new(text);
    one_for_each_fault(graded).into_iter().map(|one| Finding::new(one, &mut locator)).collect()
}

/// Tells the user of `--safe` if the other repairs would make the file readable.
fn with_hint_at_review<'a>(mut result: Formatted<'a>, job: &Job) -> Formatted<'a> {
    let with_review = Job { allowed: Safety::Review, ..*job };
    if job.allowed == Safety::Safe
        && driver::run(Draft::new(&*result.text, job.kind), &with_review).status()
            == Status::Readable
    {
        for finding in &mut result.findings {
            finding.help += " Or run `skillfmt --write` without `--safe`.";
            finding.fixable = true;
        }
    }
    result
}
