//! Takes one text through the phases: find, fix, parse again, verify, and keep or drop.

use std::path::Path;
use std::sync::Arc;

use super::loading::When;
use super::registry::{Grade, Phase, Schedule, Step};
use super::{Status, loading};
use crate::catalog::{FORMAT_GROUP, Frontmatter, Kind, Rewrites, Rule, Severity, Target};
use crate::rewrite::{Draft, Operation, Revision, Safety, Violation};
use crate::rules::check::Check;
use crate::rules::project::Profile;
use crate::rules::repair::grammar;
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
    /// For a quick fix: the place of the one change that needs review and is wanted. The repairs
    /// are exempt, since no edit can be verified without them.
    pub only_at: Option<Span>,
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
    /// The input, if `draft` differs from it.
    pub original: Option<Draft<'a>>,
    pub status: Status,
    /// Their spans are in the input.
    pub diagnostics: Vec<Diagnostic>,
    /// There is one whenever the job has `lint`.
    pub profile: Option<Profile>,
}

pub fn run<'a>(text: &'a str, job: &Job) -> Outcome<'a> {
    let revision = Revision::new(Draft::new(text, job.kind));
    let may_review = job.allowed == Safety::Review && job.kind.rewrites == Rewrites::All;
    let mut driver = Driver {
        job,
        may_review,
        revision,
        diagnostics: Vec::new(),
        profile: None,
        faults_as_typed: None,
    };
    let status = driver.all_phases();
    let Driver { revision, diagnostics, profile, .. } = driver;
    let (draft, original) = if status == Status::Readable {
        revision.into_drafts()
    } else {
        (revision.into_original(), None)
    };
    Outcome { draft, original, status, diagnostics, profile }
}

struct Driver<'a, 'j> {
    job: &'j Job<'j>,
    may_review: bool,
    revision: Revision<'a>,
    diagnostics: Vec<Diagnostic>,
    profile: Option<Profile>,
    /// What loaders minded once it was readable. It is looked for only before an edit that
    /// may cost one.
    faults_as_typed: Option<Vec<Diagnostic>>,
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
            self.mend();
        }
        if self.job.kind.names("description") {
            let faults = description::faults(&self.context());
            self.diagnostics.extend(faults);
        }
        if !had_frontmatter && self.job.lint.is_some() {
            self.diagnostics[repairs..].iter_mut().for_each(|later| later.at_most = Severity::Note);
        }
        self.ask_loaders();
        Status::Readable
    }

    fn mend(&mut self) {
        let earlier = self.diagnostics.len();
        self.phase(Phase::Mend);
        if !self.diagnostics[earlier..].iter().any(Diagnostic::has_fix) {
            return;
        }
        // A mend speaks for the checks that found its fault, and the style steps speak again.
        let mended: Vec<Span> = self.diagnostics[earlier..].iter().map(|fix| fix.span).collect();
        let mut later = self.diagnostics.split_off(earlier);
        let is_mended = |found: &Diagnostic| {
            mended.contains(&found.span)
                && later.iter().any(|fix| fix.has_fix() && fix.rule == found.rule)
        };
        self.diagnostics.retain(|found| found.has_fix() || !is_mended(found));
        self.diagnostics.append(&mut later);
        let earlier = self.diagnostics.len();
        self.style();
        let again = self.diagnostics.split_off(earlier);
        self.diagnostics.extend(again.into_iter().filter(Diagnostic::has_fix));
    }

    /// Tells each change what it costs, and reports what still stops a loader of the target.
    fn ask_loaders(&mut self) {
        let (job, target) = (self.job, self.job.schedule.options.target);
        let has_target = target.includes(Target::Portable);
        let is_repaired = self.diagnostics.iter().any(|made| made.has_fix() && made.hides_fields());
        let has_change = is_repaired || self.faults_as_typed.is_some();
        if job.lint.is_some() || !job.kind.is_skill() || !(has_change || has_target) {
            return;
        }
        let mut left = loading::faults(&self.revision, job, When::Now);
        let before = self.faults_as_typed.take().unwrap_or_else(|| left.clone());
        if self.diagnostics.iter().any(|made| made.operations == [Operation::RenameFile]) {
            left.retain(|fault| fault.rule != "file-name-case");
        }
        let unfixed = self.diagnostics.iter().filter(|found| !found.has_fix());
        let after: Vec<Diagnostic> = left.iter().chain(unfixed).cloned().collect();
        for cost in loading::costs(before.iter().chain(&self.diagnostics), after.iter()) {
            let Some(fault) = after.iter().find(|fault| fault.rule == cost.rule.id) else {
                continue;
            };
            // The last change to that field, or else a repair that lets it be seen.
            let changes = self.diagnostics.iter_mut().filter(|made| made.has_fix());
            let blame = |made: &&mut Diagnostic| {
                let is_style = !made.hides_fields() && made.safety() == Safety::Safe;
                (!is_style, made.span == fault.span, made.hides_fields())
            };
            if let Some(cause) = changes.max_by_key(blame) {
                cause.cost += &cost.sentence(fault, target);
            }
        }
        for fault in left.into_iter().filter(|_| has_target) {
            let Some(severity) = loading::severity(&fault, target) else { continue };
            // `--safe` has left out the mends, so it cannot tell what needs a person.
            let at_most = if self.may_review { severity } else { Severity::Warning };
            self.diagnostics.push(Diagnostic { at_most, ..loading::explained(fault) });
        }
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
        if untouchable(&self.revision.draft).is_some() {
            return readability(&self.revision.draft);
        }
        self.phase(Phase::Repair);
        match readability(&self.revision.draft) {
            // Half a repair can be valid by accident, as when `name:!x` gains a blank and so a tag.
            Readability::Untouchable(reason) => {
                let unclear =
                    Diagnostic::new(reason.span, "this cannot be repaired without a guess");
                let problem = unclear.help("Put the text in quotes, or in a `|-` block.");
                Readability::Unreadable(vec![problem])
            }
            Readability::Readable => match grammar::violations(&self.revision) {
                violations if violations.is_empty() => Readability::Readable,
                violations => Readability::Unreadable(violations),
            },
            unreadable => unreadable,
        }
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
            let edited = self.edit(step, fixes);
            if phase == Phase::Style && edited.is_ok() && self.style_costs() {
                self.revision.undo();
                self.diagnostics.truncate(objections);
            } else if let Err(violation) = edited.and_then(|()| self.revision.verify()) {
                self.diagnostics.truncate(objections);
                self.report(left_out(span, violation).of(&step.rule.id));
            }
        }
    }

    /// Verifies the style steps as one edit, since reading back costs most. If that fails they run
    /// again, each verified alone, so that only the faulty one is dropped. So is one that costs a loader.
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
            if self.style_costs() { Err(Violation::Value) } else { self.revision.verify() }
        };
        if edit_all().is_err() {
            self.revision.undo();
            self.diagnostics.truncate(earlier);
            self.phase(Phase::Style);
        }
    }

    fn style_costs(&self) -> bool {
        loading::style_costs(&self.revision, self.job)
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
            let is_wanted =
                |at| step.phase <= Phase::Repair || self.revision.in_original(one.span).start == at;
            let may_review =
                self.may_review && self.job.only_at.is_none_or(|at| is_wanted(at.start));
            if one.has_fix() && (may_review || one.safety() == Safety::Safe) {
                fixes.push(one);
            } else if !one.has_fix() || step.grade == Grade::Warning {
                self.report(one.at_most(Severity::Warning));
            }
        }
        fixes
    }

    fn edit(&mut self, step: &Step, fixes: Vec<Diagnostic>) -> Result<(), Violation> {
        let is_weighed = self.job.lint.is_none() && self.job.kind.is_skill();
        // Style can cost a loader only by putting a quoted value last, before a CRLF.
        let is_crlf = self.revision.draft.eol_at(0) == "\r\n";
        let may_cost = step.phase >= Phase::Migrate && (step.phase != Phase::Style || is_crlf);
        if is_weighed && may_cost && !fixes.is_empty() {
            let (revision, job) = (&self.revision, self.job);
            self.faults_as_typed.get_or_insert_with(|| loading::faults(revision, job, When::Now));
        }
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
