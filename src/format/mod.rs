//! Runs the passes on one text. No I/O.

pub mod description;
mod run;

use std::borrow::Cow;

use serde::Serialize;

use crate::compress::Cut;
use crate::config::Config;
use crate::draft::Draft;
use crate::finding::{Fault, Finding, Location, Locator, Remark, Severity};
use crate::operation::Safety;
use crate::passes::{self, Origin, Readability, Step, readability};
use crate::syntax::{Document, Outline, Span};

use run::Applied;
pub use run::Run;

/// After this many problems in one file, the rest are likely to be echoes of the first.
pub const MOST_PROBLEMS: usize = 5;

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
    /// The file is excluded, says `# skillfmt: skip`, or is no skill and has no frontmatter.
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
    #[serde(skip)]
    pub(crate) fault: Option<Fault>,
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
    /// Ways to shorten the description of `text`, least harmful first. None of them was applied.
    pub cuts: Vec<Cut>,
}

impl<'a> Formatted<'a> {
    pub(crate) fn unchanged(text: &'a str, status: Status, findings: Vec<Finding>) -> Self {
        Self { text: Cow::Borrowed(text), status, changes: Vec::new(), findings, cuts: Vec::new() }
    }

    /// The same result, no longer borrowing the input.
    pub fn into_owned(self) -> Formatted<'static> {
        let Self { text, status, changes, findings, cuts } = self;
        Formatted { text: Cow::Owned(text.into_owned()), status, changes, findings, cuts }
    }

    /// Whether something is wrong that only a person can fix.
    pub fn needs_person(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }
}

pub fn format<'a>(
    text: &'a str,
    origin: &Origin,
    config: &Config,
    passes: Passes,
) -> Formatted<'a> {
    let mut run = Run::new(text);
    if is_exempt(&run.draft.doc, origin) {
        return Formatted::unchanged(text, Status::Skipped, Vec::new());
    }
    let allowed =
        if passes == Passes::All && origin.is_skill { Safety::Review } else { Safety::Safe };
    let schedule = config
        .passes()
        .iter()
        .filter(|pass| allowed == Safety::Review || !pass.step.needs_review());
    let mut readability = readability(&run.draft);
    if !matches!(readability, Readability::Readable) {
        run.repair(schedule.clone().filter(|pass| pass.step.repairs()), origin, allowed);
        readability = passes::readability(&run.draft);
    }
    let mut remarks = Vec::new();
    match readability {
        Readability::Unreadable(fault, remarks) => {
            let fixable = passes == Passes::Safe
                && origin.is_skill
                && format(text, origin, config, Passes::All).status == Status::Readable;
            return unreadable(text, &run, fault, remarks, fixable);
        }
        Readability::Untouchable(fault, remark) => remarks.push(warning(&run, fault, remark)),
        Readability::Readable => {
            schedule
                .clone()
                .filter(|pass| !pass.step.repairs() && !pass.step.only_restyles())
                .for_each(|pass| run.pass(pass, origin, config.options(), allowed));
            let mut dead = passes::dead_fields(&run.draft);
            if allowed == Safety::Safe && origin.is_skill {
                dead.extend(misspelled(&run.draft, origin, config));
            }
            remarks.extend(dead.into_iter().map(|(fault, remark)| warning(&run, fault, remark)));
            run.restyle(schedule.filter(|pass| pass.step.only_restyles()), |pass, draft| {
                pass.plan(draft, origin, config.options())
            });
        }
    }
    if !origin.is_skill {
        return finish(text, run, remarks);
    }
    let cuts = description::cuts(&run.draft, config);
    if let Some((rule, severity, remark)) = description::remark(&run.draft, &cuts, config) {
        // The passes may have moved the field, and the finding is about the input.
        let span = Document::parse(text)
            .field("description")
            .map_or(Span::at(0), |(_, item)| item.label());
        remarks.push((rule, severity, Remark { span, ..remark }));
    }
    Formatted { cuts, ..finish(text, run, remarks) }
}

fn warning(run: &Run, fault: Fault, remark: Remark) -> (&'static str, Severity, Remark) {
    (fault.id(), Severity::Warning, Remark { span: run.original(remark.span), ..remark })
}

/// The keys that would be renamed, were that safe. Until then their fields have no effect.
fn misspelled(draft: &Draft, origin: &Origin, config: &Config) -> Vec<(Fault, Remark)> {
    let mut found = Vec::new();
    let is_respelling = |pass: &&passes::Pass| {
        pass.step == Step::Rename
            && matches!(pass.rule.action, crate::rules::Action::Respell { .. })
    };
    for pass in config.passes().iter().filter(is_respelling) {
        let plan = pass.plan(draft, origin, config.options());
        let help = "Rename the key, or run `skillfmt --write` without `--safe`.";
        let renames = plan.proposals.into_iter().map(|rename| {
            Remark::new(
                rename.span,
                rename.message.replacen(" becomes ", " is not read; the field is ", 1),
                help,
            )
        });
        found.extend(renames.chain(plan.objections).map(|remark| (Fault::MisspelledField, remark)));
    }
    found
}

fn is_exempt(doc: &Document, origin: &Origin) -> bool {
    let is_plain_markdown = doc
        .outline
        .frame()
        .map_or(matches!(doc.outline, Outline::Absent), |frame| frame.is_guessed());
    (is_plain_markdown && !origin.is_skill) || directives(doc).any(|directive| directive == "skip")
}

/// What follows `# skillfmt:` in each such comment of the frontmatter.
pub fn directives<'a>(doc: &'a Document) -> impl Iterator<Item = &'a str> {
    let comments =
        if doc.slice(doc.inner()).contains("skillfmt:") { doc.comments() } else { Vec::new() };
    let directive =
        |comment| Some(doc.slice(comment)[1..].trim().strip_prefix("skillfmt:")?.trim());
    comments.into_iter().filter_map(directive)
}

fn unreadable<'a>(
    text: &'a str,
    run: &Run,
    fault: Fault,
    remarks: Vec<Remark>,
    fixable: bool,
) -> Formatted<'a> {
    let mut locator = Locator::new(text);
    let finding = |remark: Remark| {
        let help = if fixable {
            format!("{} Or run `skillfmt --write` without `--safe`.", remark.help)
        } else {
            remark.help
        };
        let remark = Remark::new(run.original(remark.span), remark.message, help);
        Finding { fixable, ..remark.finding(fault.id(), Severity::Error, &mut locator) }
    };
    let status = if fault == Fault::Limit { Status::OverLimit } else { Status::Unreadable };
    Formatted::unchanged(
        text,
        status,
        remarks.into_iter().take(MOST_PROBLEMS).map(finding).collect(),
    )
}

fn finish<'a>(
    text: &'a str,
    run: Run<'a, '_>,
    remarks: Vec<(&str, Severity, Remark)>,
) -> Formatted<'a> {
    let mut locator = Locator::new(text);
    let mut changes: Vec<Change> =
        run.applied.into_iter().map(|applied| change(applied, &mut locator)).collect();
    note_woken_fields(&mut changes, &run.draft.doc);
    let objections = run
        .objections
        .into_iter()
        .map(|(rule, remark)| (rule.id.as_str(), Severity::Warning, remark));
    let findings = objections
        .chain(remarks)
        .map(|(rule, severity, remark)| remark.finding(rule, severity, &mut locator));
    Formatted {
        findings: findings.collect(),
        text: run.draft.doc.text,
        status: Status::Readable,
        changes,
        cuts: Vec::new(),
    }
}

fn change(applied: Applied, locator: &mut Locator) -> Change {
    let Applied { rule, safety, span, message, fault } = applied;
    let consequence = Some(&rule.consequence).filter(|text| !text.is_empty()).cloned();
    Change {
        rule: rule.id.clone(),
        safety,
        location: locator.locate(span),
        message,
        consequence,
        fault,
    }
}

/// Fields that grant powers were dead while the frontmatter was unreadable.
fn note_woken_fields(changes: &mut [Change], doc: &Document) {
    let Some(repair) =
        changes.iter_mut().find(|change| change.fault.is_some_and(Fault::hides_fields))
    else {
        return;
    };
    for (field, effect) in
        [("allowed-tools", "those tools run without asking"), ("hooks", "their commands run")]
    {
        if doc.field(field).is_some() {
            let note = format!(
                "Where the skill did not load before, `{field}` now takes effect: {effect}."
            );
            repair.consequence = Some(
                repair.consequence.take().map_or(note.clone(), |other| format!("{other} {note}")),
            );
        }
    }
}
