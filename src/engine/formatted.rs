//! Formats one text, and builds the public result from the driver's log.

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

/// Which of the formatter's rules ("passes") to run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passes {
    /// Both the safe passes and those that need review.
    All,
    /// Only the passes that keep the author's text and its meaning, as with `--safe`.
    Safe,
}

impl Passes {
    pub(crate) fn allowed(self) -> Safety {
        if self == Self::All { Safety::Review } else { Safety::Safe }
    }
}

/// Whether the file could be formatted, and if not, why.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// The frontmatter is readable, either from the start or after a repair.
    Readable,
    /// The file is excluded, contains `# skillfmt: skip`, has no frontmatter and needs none, or is
    /// of a kind that is never rewritten.
    Skipped,
    /// The frontmatter needs a manual fix. The text is unchanged.
    Unreadable,
    /// The file is too large or too deeply nested. The text is unchanged.
    OverLimit,
}

/// One change that the formatter made.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The id of the formatter rule that made the change.
    pub rule: String,
    /// Whether the change can be applied without review.
    pub safety: Safety,
    /// Where the change is in the input.
    #[serde(flatten)]
    pub location: Location,
    /// Why the change was made.
    pub message: String,
    /// What will be different for a program that loads the file, if anything.
    pub consequence: Option<String>,
    /// The rule id under which `lint` and the editor report the problem that this change fixes.
    pub finding: String,
    /// How the change affects the file's permissions. Their messages are also in `consequence`.
    pub permissions: Vec<PermissionChange>,
    #[serde(skip)]
    pub(crate) group: PassGroup,
    /// Whether this change repairs a syntax error that stopped programs from reading any field.
    #[serde(skip)]
    pub(crate) repairs_syntax: bool,
}

/// The result of [`format`](crate::format()).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Formatted<'a> {
    /// The formatted text. It is the input if `changes` is empty.
    pub text: Cow<'a, str>,
    /// Whether the file could be formatted, and if not, why.
    pub status: Status,
    /// What was changed, and why.
    pub changes: Vec<Change>,
    /// The problems that formatting could not fix. An error means that a manual fix is needed.
    pub findings: Vec<Finding>,
    /// Parts of the description that could be removed to shorten it, the recommended ones first.
    /// They are only suggestions, so `text` still contains them.
    pub cuts: Vec<Cut>,
    /// The description without the recommended `cuts`. `None` if it is short enough already, or if
    /// no cuts give a well-formed text within the length limit.
    pub suggestion: Option<String>,
    /// The file's new name, if one of the changes renames it.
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

    /// Converts the result into one that does not borrow the input.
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

    /// How the changes affect the file's permissions.
    pub fn permission_changes(&self) -> impl Iterator<Item = &PermissionChange> {
        self.changes.iter().flat_map(|change| &change.permissions)
    }

    /// Whether the file has an error that needs a manual fix.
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
    // Missing frontmatter is added only to skills.
    let has_no_frontmatter = matches!(draft.outline, Outline::Absent) && !job.kind.is_skill();
    if has_no_frontmatter || directives.skip_the_file() {
        return unchanged(Status::Skipped, Vec::new());
    }
    let run = driver::run(draft, job);
    match run.status() {
        Status::Readable => formatted(text, run, job, &directives),
        Status::Skipped => unchanged(Status::Skipped, Vec::new()),
        status => with_hint_about_safe(unchanged(status, run.diagnostics(job, Vec::new())), job),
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
    // A conversion to UTF-8 also covers the changes that the rule `not-utf8` supersedes, so they
    // are not listed. The rule is looked up only after a conversion, because that is slow.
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
            .extend(caused_by(index, &effects.regressions).chain([&made.cost]).map(String::as_str));
        changes.push(Change {
            rule: pass.id.to_string(),
            safety: made.safety(),
            location: locator.locate(made.span),
            message: made.message.clone(),
            consequence: Some(consequence.trim().to_owned()).filter(|text| !text.is_empty()),
            finding: id.to_string(),
            permissions,
            group: PassGroup::of(pass).unwrap_or(PassGroup::Style),
            repairs_syntax: made.repairs_syntax(),
        });
    }
    changes
}

fn caused_by<T>(index: usize, effects: &[(usize, T)]) -> impl Iterator<Item = &T> {
    effects.iter().filter(move |(cause, _)| *cause == index).map(|(_, effect)| effect)
}

/// Turns diagnostics into findings. The formatter ignores the `[lint]` settings, so each rule has
/// its default severity.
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

/// With `--safe`, adds a hint if running without that flag would make the file readable.
fn with_hint_about_safe<'a>(mut result: Formatted<'a>, job: &Job) -> Formatted<'a> {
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
