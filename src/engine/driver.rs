//! Takes one text through the phases: find, fix, parse again, verify, and keep or drop.

use std::path::Path;
use std::sync::Arc;

use super::Status;
use super::registry::{Grade, Phase, Schedule, Step};
use crate::catalog::{FORMAT_GROUP, Frontmatter, Kind, Rewrites, Rule, Severity};
use crate::rewrite::{Draft, Revision, Safety, Violation};
use crate::rules::check::Check;
use crate::rules::project::Profile;
use crate::rules::repair::readability::{Readability, readability, untouchable};
use crate::rules::{Context, Diagnostic, Disk, Entry, Subject, description, directives, slips};
use crate::syntax::{Frame, Outline, Span};

/// After this many problems in one file, the rest are likely to be echoes of the first.
const MOST_PROBLEMS: usize = 5;

pub struct Job<'a> {
    /// `None` for standard input.
    pub path: Option<&'a Path>,
    pub kind: &'static Kind,
    pub schedule: &'a Schedule,
    pub allowed: Safety,
    pub disk: &'a dyn Disk,
    pub lint: Option<Linting<'a>>,
}

/// What `lint` adds to the formatter's work.
#[derive(Clone, Copy)]
pub struct Linting<'a> {
    pub entry: &'a Entry,
    pub checks: &'a [(Arc<Rule>, Check)],
}

pub struct Outcome<'a> {
    /// The input, unless the status is `Readable`.
    pub draft: Draft<'a>,
    pub status: Status,
    /// Their spans are in the input.
    pub diagnostics: Vec<Diagnostic>,
    /// There is one whenever the job has `lint`.
    pub profile: Option<Profile>,
}

pub fn run<'a>(text: &'a str, job: &Job) -> Outcome<'a> {
    let revision = Revision::new(Draft::new(text, job.kind));
    let may_review = job.allowed == Safety::Review && job.kind.rewrites == Rewrites::All;
    let mut driver = Driver { job, may_review, revision, diagnostics: Vec::new(), profile: None };
    let status = driver.all_phases();
    let Driver { revision, diagnostics, profile, .. } = driver;
    let draft = if status == Status::Readable { revision.draft } else { revision.into_original() };
    Outcome { draft, status, diagnostics, profile }
}

struct Driver<'a, 'j> {
    job: &'j Job<'j>,
    may_review: bool,
    revision: Revision<'a>,
    diagnostics: Vec<Diagnostic>,
    profile: Option<Profile>,
}

impl<'j> Driver<'_, 'j> {
    fn all_phases(&mut self) -> Status {
        if self.is_exempt() {
            self.check(false);
            return Status::Skipped;
        }
        let had_frontmatter = self.revision.draft.outline.frame().is_some();
        let is_touchable = match self.repair() {
            Readability::Unreadable(problems) => return self.give_up(problems),
            Readability::Untouchable(reason) => {
                self.report(reason.at_most(Severity::Warning));
                false
            }
            Readability::Readable => true,
        };
        if is_touchable {
            self.phase(Phase::Restore);
        }
        // Made-up frontmatter must not hide that there is none.
        self.check(had_frontmatter);
        if self.profile.as_ref().is_some_and(|profile| !profile.is_checked) {
            return Status::Readable;
        }
        let repairs = self.diagnostics.len();
        if is_touchable {
            self.phase(Phase::Migrate);
            for dead in slips::dead_fields(&self.revision.draft) {
                self.report(dead.at_most(Severity::Warning));
            }
            self.style();
        }
        if self.job.kind.names("description") {
            let faults = description::faults(&self.context());
            self.diagnostics.extend(faults);
        }
        if !had_frontmatter && self.job.lint.is_some() {
            self.diagnostics[repairs..].iter_mut().for_each(|later| later.at_most = Severity::Note);
        }
        Status::Readable
    }

    fn is_exempt(&self) -> bool {
        let (draft, kind) = (&self.revision.draft, self.job.kind);
        let is_absent = matches!(draft.outline, Outline::Absent);
        let may_be_plain = is_absent || draft.outline.frame().is_some_and(Frame::is_guessed);
        let is_linted = self.job.lint.is_some();
        kind.rewrites == Rewrites::None
            || (may_be_plain && kind.frontmatter == Frontmatter::Optional)
            || (is_absent && !is_linted && !kind.is_skill())
            || (!is_linted && directives(draft).any(|directive| directive == "skip"))
    }

    fn repair(&mut self) -> Readability {
        if let Readability::Readable = readability(&self.revision.draft) {
            return Readability::Readable;
        }
        self.phase(Phase::Fences);
        if untouchable(&self.revision.draft).is_none() {
            self.phase(Phase::Repair);
        }
        readability(&self.revision.draft)
    }

    /// The file stays as it is, so the repairs so far are faults that nothing fixes.
    fn give_up(&mut self, problems: Vec<Diagnostic>) -> Status {
        let is_over_limit = problems.iter().any(|problem| problem.rule == "over-limit");
        self.diagnostics.retain(|made| made.has_fix() && self.job.lint.is_some());
        self.diagnostics.iter_mut().for_each(|made| made.fixed_by = None);
        for problem in problems.into_iter().take(MOST_PROBLEMS) {
            let problem =
                if problem.rule.is_empty() { problem.of("invalid-yaml") } else { problem };
            self.report(problem);
        }
        self.check(false);
        if is_over_limit { Status::OverLimit } else { Status::Unreadable }
    }

    fn check(&mut self, has_fields: bool) {
        let Some(Linting { entry, checks }) = self.job.lint else { return };
        let subject = Subject::new(
            entry,
            &self.revision,
            has_fields,
            &self.job.schedule.options,
            self.job.disk,
        );
        let mut profile = Profile::of(&subject);
        for (rule, check) in
            checks.iter().filter(|(rule, _)| profile.is_checked && entry.kind.has_rule(rule))
        {
            match check(&subject, rule) {
                Some(found) => {
                    self.diagnostics.extend(found.into_iter().map(|one| one.of(&rule.id)))
                }
                None => profile.skipped_rules.push(Arc::clone(rule)),
            }
        }
        self.profile = Some(profile);
    }

    fn steps(&self, phase: Phase) -> impl Iterator<Item = &'j Step> + use<'j> {
        let (job, may_review) = (self.job, self.may_review);
        job.schedule.steps.iter().filter(move |step| {
            let is_wanted = step.is_on || (job.lint.is_some() && step.rule.group == FORMAT_GROUP);
            step.phase == phase
                && is_wanted
                && (may_review || step.grade != Grade::Review)
                && job.kind.has_rule(&step.rule)
        })
    }

    fn phase(&mut self, phase: Phase) {
        for step in self.steps(phase) {
            let fixes = self.find(step);
            let Some(span) = fixes.first().map(|first| first.span) else { continue };
            let objections = self.diagnostics.len();
            if let Err(violation) = self.edit(step, fixes).and_then(|()| self.revision.verify()) {
                self.diagnostics.truncate(objections);
                self.report(left_out(span, violation).of(&step.rule.id));
            }
        }
    }

    /// Verifies the style steps as one edit, since reading back costs most. If that fails they run
    /// again, each verified alone, so that only the faulty one is dropped.
    fn style(&mut self) {
        let earlier = self.diagnostics.len();
        let mut edit_all = || {
            for step in self.steps(Phase::Style) {
                let fixes = self.find(step);
                self.edit(step, fixes)?;
                if self.revision.draft.first_error.is_some() {
                    return Err(Violation::Unreadable);
                }
            }
            self.revision.verify()
        };
        if edit_all().is_err() {
            self.revision.undo();
            self.diagnostics.truncate(earlier);
            self.phase(Phase::Style);
        }
    }

    /// Runs a step, reports what it has no fix for, and gives the fixes that are allowed.
    fn find(&mut self, step: &Step) -> Vec<Diagnostic> {
        let (rule, mut found, mut fixes) = (&step.rule, Vec::new(), Vec::new());
        (step.find)(&self.context(), rule, &mut found);
        for mut one in found {
            if one.rule.is_empty() {
                one = match &rule.reports {
                    Some(id) if one.has_fix() => one.of(id),
                    _ if one.has_fix() => one.of(&rule.id).at_most(Severity::Note),
                    _ => one.of(&rule.id),
                };
            }
            if one.has_fix() && (self.may_review || one.safety() == Safety::Safe) {
                fixes.push(one);
            } else if !one.has_fix() || step.grade == Grade::Warning {
                self.report(one.at_most(Severity::Warning));
            }
        }
        fixes
    }

    fn edit(&mut self, step: &Step, fixes: Vec<Diagnostic>) -> Result<(), Violation> {
        let spans: Vec<Span> =
            fixes.iter().map(|fix| self.revision.in_original(fix.span)).collect();
        let changed = self.revision.edit(fixes.iter().map(|fix| &fix.operations[..]))?;
        let fixed_by = if step.is_on { Some(Arc::clone(&step.rule)) } else { None };
        for ((fix, span), changed) in fixes.into_iter().zip(spans).zip(changed) {
            if changed {
                self.diagnostics.push(Diagnostic { span, fixed_by: fixed_by.clone(), ..fix });
            }
        }
        Ok(())
    }

    /// Adds a diagnostic about the current draft.
    fn report(&mut self, found: Diagnostic) {
        self.diagnostics.push(Diagnostic { span: self.revision.in_original(found.span), ..found });
    }

    fn context(&self) -> Context<'_> {
        let Job { path, schedule, disk, .. } = *self.job;
        Context {
            draft: &self.revision.draft,
            original: self.revision.original(),
            path,
            options: &schedule.options,
            disk,
        }
    }
}

fn left_out(span: Span, violation: Violation) -> Diagnostic {
    let help = match violation {
        Violation::Limit => "Make the file smaller.",
        _ => "Nothing was harmed. Please report this file as a bug in skillfmt.",
    };
    Diagnostic::new(span, format!("a change was left out, because {violation}"))
        .help(help)
        .at_most(Severity::Warning)
}

#[cfg(test)]
mod tests;
