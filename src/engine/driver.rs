//! Runs the formatter's steps on one text, phase by phase. Each step finds problems, edits the
//! text, parses it again and verifies the result. An edit that fails verification is undone.
//!
//! The driver only logs what happens. `account.rs` then decides what the user is told.

use std::sync::Arc;

use super::registry::{Grade, Phase, Step};
use super::typing::Typing;
use super::{Depth, Job, loading};
use crate::catalog::{FORMAT_GROUP, Frontmatter, Rewrites, RuleId, Severity};
use crate::rewrite::{Draft, Revision, Safety, Violation};
use crate::rules::repair::grammar;
use crate::rules::repair::readability::{Readability, readability, untouchable};
use crate::rules::{Context, Diagnostic, readers};
use crate::syntax::{Frame, Outline, Span, Value};

/// The most problems to report for one file. Later ones are often caused by the first.
const MOST_PROBLEMS: usize = 5;

/// The result of running the phases. All of its spans refer to the input text.
pub struct Run<'a> {
    pub revision: Revision<'a>,
    /// The verified fixes, and the problems that a step reported without a fix.
    pub log: Vec<(Phase, Diagnostic)>,
    pub ending: Ending,
}

pub enum Ending {
    /// The file was skipped, because its kind is never rewritten, the program that it is meant for
    /// ignores it, it defines several agents, or it has no frontmatter and needs none.
    Exempt,
    Done,
    /// The file is readable, but skillfmt cannot change it safely. The diagnostic says why.
    Untouchable(Box<Diagnostic>),
    /// The file is still unreadable because of these problems, so its fixes are discarded.
    Unreadable(Vec<Diagnostic>),
}

pub fn run<'a>(draft: Draft<'a>, job: &Job) -> Run<'a> {
    let draft = job.schedule.options.styling(draft);
    let typing = job.cursors.map(|cursors| Typing::at(&draft, cursors));
    let mut driver = Driver { job, typing, revision: Revision::new(draft), log: Vec::new() };
    let ending = driver.all_phases();
    Run { revision: driver.revision, log: driver.log, ending }
}

struct Driver<'a, 'j> {
    job: &'j Job<'j>,
    typing: Option<Typing>,
    revision: Revision<'a>,
    log: Vec<(Phase, Diagnostic)>,
}

impl<'j> Driver<'_, 'j> {
    fn all_phases(&mut self) -> Ending {
        if self.is_exempt() {
            return Ending::Exempt;
        }
        match self.repair() {
            Readability::Readable => self.phase(Phase::Restore),
            Readability::Untouchable(reason) => {
                return Ending::Untouchable(self.in_input(*reason).into());
            }
            Readability::Unreadable(problems) => {
                let first = problems.into_iter().take(MOST_PROBLEMS);
                return Ending::Unreadable(first.map(|problem| self.in_input(problem)).collect());
            }
        }
        self.revision.mark_as_repaired();
        if self.job.depth == Depth::Repairs {
            return Ending::Done;
        }
        self.phase(Phase::Migrate);
        if self.job.depth == Depth::WithoutStyle {
            self.steps(Phase::Style).for_each(|step| drop(self.find(step)));
            return Ending::Done;
        }
        self.style();
        self.phase(Phase::Mend);
        if self.log.iter().any(|(phase, found)| *phase == Phase::Mend && found.has_fix()) {
            self.style();
        }
        Ending::Done
    }

    fn is_exempt(&self) -> bool {
        let (outline, kind) = (&self.revision.draft.outline, self.job.kind);
        let may_be_plain =
            matches!(outline, Outline::Absent) || outline.frame().is_some_and(Frame::is_guessed);
        let is_list = || matches!(self.revision.draft.values(), Ok(Value::List(_)));
        kind.rewrites == Rewrites::None
            || self.job.is_skipped_by_host()
            || kind.host().is_some_and(|host| host.shape().may_be_a_list() && is_list())
            || (may_be_plain && kind.frontmatter == Frontmatter::Optional)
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
            // A partial repair can be valid YAML by accident. For example, adding a space to
            // `name:!x` turns `!x` into a tag.
            Readability::Untouchable(reason) => {
                let unclear =
                    Diagnostic::new(reason.span, "this value is ambiguous, so it was not repaired");
                Readability::Unreadable(vec![
                    unclear.help("Put the text in quotes, or in a `|-` block."),
                ])
            }
            Readability::Readable => match grammar::violations(&self.revision) {
                violations if violations.is_empty() => Readability::Readable,
                violations => Readability::Unreadable(violations),
            },
            unreadable => unreadable,
        }
    }

    fn steps(&self, phase: Phase) -> impl Iterator<Item = &'j Step> + use<'j> {
        let job = self.job;
        job.schedule.steps.iter().filter(move |step| {
            step.phase == phase
                && (step.is_on || (job.runs_disabled_passes && step.rule.group == FORMAT_GROUP))
                && (job.may_review() || step.grade != Grade::Review)
                && job.kind.has_rule(&step.rule)
        })
    }

    fn phase(&mut self, phase: Phase) {
        for step in self.steps(phase) {
            let fixes = self.find(step);
            let Some(span) = fixes.first().map(|first| first.span) else { continue };
            let logged = self.log.len();
            let edited = self.edit(step, fixes);
            if phase == Phase::Style
                && edited.is_ok()
                && loading::style_breaks_a_loader(&self.revision, self.job)
            {
                self.revision.undo();
                self.log.truncate(logged);
            } else if let Err(violation) = edited.and_then(|()| self.revision.verify()) {
                self.log.truncate(logged);
                self.report(step, left_out(span, violation).of(step.rule.id.clone()));
            }
        }
    }

    /// Runs all style steps and then verifies them once, because verification is slow. If that
    /// fails, or if some program could no longer load the skill correctly, the steps run again one
    /// by one. Then only the faulty step is dropped.
    fn style(&mut self) {
        let logged = self.log.len();
        if self.style_as_one_edit().is_err() {
            self.revision.undo();
            self.log.truncate(logged);
            self.phase(Phase::Style);
        }
    }

    fn style_as_one_edit(&mut self) -> Result<(), Violation> {
        for step in self.steps(Phase::Style) {
            let fixes = self.find(step);
            self.edit(step, fixes)?;
            if self.revision.draft.first_error.is_some() {
                return Err(Violation::Unreadable);
            }
        }
        if loading::style_breaks_a_loader(&self.revision, self.job) {
            return Err(Violation::Value);
        }
        self.revision.verify()
    }

    /// Runs a step. Logs the problems that have no fix, and returns the fixes that are allowed.
    fn find(&mut self, step: &Step) -> Vec<Diagnostic> {
        let (rule, mut found, mut fixes) = (&step.rule, Vec::new(), Vec::new());
        (step.find)(&context(&self.revision, self.job), rule, &mut found);
        if step.migrates_keys()
            && !found.is_empty()
            && readers::belongs_to_unknown_program(&context(&self.revision, self.job))
        {
            return fixes;
        }
        for mut one in found {
            if one.rule.is_none() {
                one = match &rule.reports {
                    Some(id) if one.has_fix() => one.of(id.clone()),
                    _ if one.has_fix() => one.of(rule.id.clone()).at_most(Severity::Note),
                    _ => one.of(rule.id.clone()),
                };
            }
            if one.has_fix() && self.is_allowed(step, &one) {
                fixes.extend(match &self.typing {
                    Some(typing) => typing.permitted(&self.revision, one),
                    None => Some(one),
                });
            } else if !one.has_fix() || step.grade == Grade::Warning {
                self.report(step, one.at_most(Severity::Warning));
            }
        }
        fixes
    }

    fn is_allowed(&self, step: &Step, fix: &Diagnostic) -> bool {
        let is_wanted = |at: Span| {
            step.phase <= Phase::Repair
                || self.revision.current().in_original(fix.span).start == at.start
        };
        fix.safety() == Safety::Safe
            || (self.job.may_review() && self.job.only_at.is_none_or(is_wanted))
    }

    fn edit(&mut self, step: &Step, fixes: Vec<Diagnostic>) -> Result<(), Violation> {
        let fixes: Vec<Diagnostic> = fixes.into_iter().map(|fix| self.in_input(fix)).collect();
        let changed = self.revision.edit(fixes.iter().map(|fix| &fix.operations[..]))?;
        for (fix, _) in fixes.into_iter().zip(changed).filter(|(_, changed)| *changed) {
            let fixed_by = if step.is_on { Some(Arc::clone(&step.rule)) } else { None };
            self.log.push((step.phase, Diagnostic { fixed_by, ..fix }));
        }
        Ok(())
    }

    fn report(&mut self, step: &Step, found: Diagnostic) {
        self.log.push((step.phase, self.in_input(found)));
    }

    /// Maps a diagnostic's span from the current draft to the input. A diagnostic without a rule
    /// gets the rule `invalid-yaml`.
    fn in_input(&self, found: Diagnostic) -> Diagnostic {
        let span = self.revision.current().in_original(found.span);
        Diagnostic { span, rule: found.rule.or(Some(RuleId::InvalidYaml)), ..found }
    }
}

pub fn context<'a>(revision: &'a Revision, job: &Job<'a>) -> Context<'a> {
    let Job { path, schedule, disk, .. } = *job;
    Context {
        draft: &revision.draft,
        original: revision.original(),
        path,
        options: &schedule.options,
        disk,
    }
}

fn left_out(span: Span, violation: Violation) -> Diagnostic {
    let help = match violation {
        Violation::Limit => "Make the file smaller.",
        _ => "The change was not applied. Please report this file as a bug in skillfmt.",
    };
    Diagnostic::new(span, format!("a change was left out, because {violation}"))
        .help(help)
        .at_most(Severity::Warning)
}

#[cfg(test)]
mod tests;
