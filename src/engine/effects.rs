//! Works out how the formatter's changes affect the file's permissions, and which programs can load
//! the file.

use super::driver::Run;
use super::{Job, PassGroup, PermissionChange, Permissions, Phase, loading};
use crate::catalog::{RuleId, Target};
use crate::rewrite::{Operation, Safety};
use crate::rules::Diagnostic;

/// The side effects of the fixes. Each `usize` is the index of the diagnostic that has the fix.
#[derive(Default)]
pub struct Effects {
    pub permissions: Vec<(usize, PermissionChange)>,
    /// Sentences that name the programs in which the skill works less well after a fix.
    pub regressions: Vec<(usize, String)>,
    /// The unfixed problems that break the skill in a program that `--target` covers.
    pub target_faults: Vec<Diagnostic>,
}

impl Effects {
    pub fn of(run: &Run, job: &Job, diagnostics: &[Diagnostic]) -> Self {
        let mut effects =
            Self { permissions: permission_changes(run, diagnostics), ..Self::default() };
        if job.kind.is_skill() {
            effects.ask_loaders(run, job, diagnostics);
        }
        effects
    }

    fn ask_loaders(&mut self, run: &Run, job: &Job, diagnostics: &[Diagnostic]) {
        let target = job.schedule.options.target;
        let has_target = target.includes(Target::Portable);
        // Style changes matter here only in a CRLF file. If reordering puts a quoted value last
        // there, Deep Agents for JavaScript rejects the skill.
        let is_crlf = run.revision.draft.eol_at(0) == "\r\n";
        let is_rewritten = run.log.iter().any(|(phase, made)| {
            made.has_fix() && *phase >= Phase::Migrate && (*phase != Phase::Style || is_crlf)
        });
        if !(has_target || is_rewritten || run.fixes().any(Diagnostic::repairs_syntax)) {
            return;
        }
        let mut remaining = loading::faults(run.revision.current(), job);
        let before = if is_rewritten {
            loading::faults(run.revision.repaired(), job)
        } else {
            remaining.clone()
        };
        if run.fixes().any(|made| made.operations == [Operation::RenameFile]) {
            remaining.retain(|fault| !fault.is(&RuleId::FileNameCase));
        }
        let after = remaining.iter().chain(diagnostics.iter().filter(|found| !found.has_fix()));
        for regression in loading::regressions(before.iter().chain(diagnostics), after.clone()) {
            if let Some(fault) = after.clone().find(|fault| fault.is(&regression.rule.id))
                && let Some(cause) = cause_of_fault(fault, diagnostics)
            {
                self.regressions.push((cause, regression.sentence(fault, target)));
            }
        }
        if has_target {
            self.target_faults = remaining
                .into_iter()
                .filter_map(|fault| loading::for_target(fault, target))
                .collect();
        }
    }
}

fn changes(diagnostics: &[Diagnostic]) -> impl Iterator<Item = (usize, &Diagnostic)> {
    diagnostics.iter().enumerate().filter(|(_, made)| made.fixed_by.is_some())
}

/// Returns the index of the change that most likely caused `fault`. It prefers a change at the same
/// position. Next it prefers a syntax repair, because that can expose a field with a problem.
fn cause_of_fault(fault: &Diagnostic, diagnostics: &[Diagnostic]) -> Option<usize> {
    let likeliest = changes(diagnostics).max_by_key(|(_, made)| {
        let is_style = !made.repairs_syntax() && made.safety() == Safety::Safe;
        (!is_style, made.span == fault.span, made.repairs_syntax())
    });
    Some(likeliest?.0)
}

fn permission_changes(run: &Run, diagnostics: &[Diagnostic]) -> Vec<(usize, PermissionChange)> {
    if changes(diagnostics).next().is_none() {
        return Vec::new();
    }
    let input = run.revision.original();
    let was_readable = !changes(diagnostics).any(|(_, made)| made.repairs_syntax());
    let before = if was_readable { Permissions::of(input) } else { Permissions::default() };
    let with_cause = |change: PermissionChange| {
        let place = input.field(change.field).map(|(_, item)| item.span());
        let likeliest = changes(diagnostics).min_by_key(|(_, made)| {
            let is_in_field = place.is_some_and(|place| place.contains(made.span));
            let is_style =
                made.fixed_by.as_deref().and_then(PassGroup::of) == Some(PassGroup::Style);
            (
                made.created_field() != Some(change.field),
                is_style,
                !is_in_field,
                !made.repairs_syntax(),
            )
        });
        Some((likeliest?.0, change))
    };
    let after = Permissions::of(&run.revision.draft);
    let mut differences = before.changes_to(&after);
    // Input that needed a repair may still have been valid YAML, so its restrictions were already
    // in effect. Report each restriction that the repair removes.
    if !was_readable && input.values().is_ok() {
        let lifted = Permissions::of(input).changes_to(&after).into_iter().filter(|it| it.widens);
        let unseen: Vec<_> = lifted.filter(|it| !differences.contains(it)).collect();
        differences.extend(unseen);
    }
    differences.into_iter().filter_map(with_cause).collect()
}
