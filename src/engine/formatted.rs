//! The engine's outcome as the formatter gives it.

use std::borrow::Cow;

use serde::Serialize;

use super::driver::{Job, Outcome, run};
use super::{Finding, PassGroup, PermissionChange, Permissions};
use crate::catalog::Severity;
use crate::rewrite::{Draft, Operation, Safety};
use crate::rules::compress::Cut;
use crate::rules::{Diagnostic, description, directives, silences};
use crate::syntax::{Location, Locator};

/// Which passes to run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Passes {
    /// Those that are safe and those that need review.
    All,
    /// Those that keep the author's text and its meaning, as `--safe` does.
    Safe,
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
    /// The description without the recommended cuts.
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
    let Outcome { draft, original, status, diagnostics, .. } = run(text, job);
    let is_fixable_with_review = status == Status::Unreadable
        && job.allowed == Safety::Safe
        && run(text, &Job { allowed: Safety::Review, ..*job }).status == Status::Readable;
    let is_silenced = |found: &Diagnostic| {
        found.at_most < Severity::Error
            && directives(&draft).any(|one| silences(one, |id| id == found.rule))
    };
    let mut locator = Locator::new(text);
    let (mut changes, mut findings) = (Vec::new(), Vec::new());
    let differences = original.map(|before| permission_changes(&before, &draft, &diagnostics));
    let renames = diagnostics.iter().any(|made| made.operations == [Operation::RenameFile]);
    let file_name = if renames { Some("SKILL.md") } else { None };
    for (index, mut found) in diagnostics.into_iter().enumerate() {
        if let Some(pass) = found.fixed_by.take() {
            let mut consequence = pass.consequence.clone();
            let own = differences.iter().flatten().filter(|(cause, _)| *cause == index);
            let permissions: Vec<_> = own.map(|(_, change)| change.clone()).collect();
            for change in &permissions {
                consequence += &format!(" {}", change.message);
            }
            consequence += &found.cost;
            changes.push(Change {
                rule: pass.id.clone(),
                repairs_syntax: found.hides_fields(),
                safety: found.safety(),
                location: locator.locate(found.span),
                message: found.message,
                consequence: if consequence.is_empty() {
                    None
                } else {
                    Some(consequence.trim().to_owned())
                },
                finding: found.rule,
                permissions,
                group: PassGroup::of(&pass).unwrap_or(PassGroup::Style),
            });
        } else if !is_silenced(&found) {
            if is_fixable_with_review {
                found.help += " Or run `skillfmt --write` without `--safe`.";
            }
            let severity = found.at_most;
            findings.push(Finding {
                fixable: is_fixable_with_review,
                ..Finding::new(found, severity, &mut locator)
            });
        }
    }
    let has_cuts = status == Status::Readable && job.kind.names("description");
    let cuts = if has_cuts { description::cuts(&draft, &job.schedule.options) } else { Vec::new() };
    let suggestion = description::suggestion(&draft, &cuts);
    Formatted { text: draft.doc.text, status, changes, findings, cuts, suggestion, file_name }
}

/// Each difference in permissions, with the index of the change that causes it.
fn permission_changes(
    before: &Draft,
    after: &Draft,
    diagnostics: &[Diagnostic],
) -> Vec<(usize, PermissionChange)> {
    let fixes = || diagnostics.iter().enumerate().filter(|(_, made)| made.fixed_by.is_some());
    let was_readable = !fixes().any(|(_, made)| made.hides_fields());
    let old = if was_readable { Permissions::of(before) } else { Permissions::default() };
    let with_cause = |change: PermissionChange| {
        let place = before.field(change.field).map(|(_, item)| item.span());
        let likeliest = fixes().min_by_key(|(_, made)| {
            let is_in_field = place.is_some_and(|place| place.contains(made.span));
            let is_style =
                made.fixed_by.as_deref().and_then(PassGroup::of) == Some(PassGroup::Style);
            (!made.creates(change.field), is_style, !is_in_field, !made.hides_fields())
        });
        Some((likeliest?.0, change))
    };
    old.changes_to(&Permissions::of(after)).into_iter().filter_map(with_cause).collect()
}
