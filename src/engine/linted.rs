//! Runs the engine for `lint`, which reports the formatter's diagnostics and those of the checks.

use std::sync::Arc;

use super::{Depth, Encoding, Job, Status, driver};
use crate::catalog::{Rule, Severity};
use crate::rewrite::{Draft, Safety};
use crate::rules::check::Check;
use crate::rules::project::Profile;
use crate::rules::{Diagnostic, LintFile, Subject};

/// Lints one text. Every problem is reported, but it is marked as fixable only if `job.allowed`
/// permits its fix.
pub fn lint(
    text: &str,
    job: &Job,
    entry: &LintFile,
    checks: &[(Arc<Rule>, Check)],
) -> (Profile, Vec<Diagnostic>) {
    let depth = if entry.is_reported_on() { job.depth } else { Depth::Repairs };
    let every_pass = Job { allowed: Safety::Review, runs_disabled_passes: true, depth, ..*job };
    let run = driver::run(Draft::new(text, job.kind), &every_pass);
    let options = &job.schedule.options;
    let subject = Subject::new(entry, run.revision.repaired(), run.has_fields(), options, job.disk);
    let mut profile = Profile::of(&subject);
    profile.is_checked &= !job.is_skipped_by_host();
    if !profile.is_checked {
        return (profile, Vec::new());
    }
    let mut checked: Vec<Diagnostic> = run.unapplied_repairs().collect();
    let mut has_any_applied = run.status() != Status::Skipped;
    for (rule, check) in checks.iter().filter(|(rule, _)| entry.kind.has_rule(rule)) {
        match check(&subject, rule) {
            Some(found) => {
                has_any_applied = true;
                checked.extend(found.into_iter().map(|one| one.of(rule.id.clone())));
            }
            None => profile.skipped_rules.push(Arc::clone(rule)),
        }
    }
    // A slash command file counts as checked even without frontmatter, because its references to
    // other files are still checked.
    profile.is_checked = has_any_applied || profile.is_command();
    let tolerated = entry.kind.host().map_or(&[][..], |host| &host.tolerates);
    let is_text = !matches!(job.encoding, Encoding::Invalid(_));
    let as_written = |found: Diagnostic| {
        let is_made = is_text && (job.allowed == Safety::Review || found.safety() == Safety::Safe);
        let is_tolerated = tolerated.iter().any(|id| found.is(id));
        let found = if is_tolerated { found.at_most(Severity::Warning) } else { found };
        Diagnostic { fixed_by: found.fixed_by.filter(|_| is_made), ..found }
    };
    (profile, run.diagnostics(&every_pass, checked).into_iter().map(as_written).collect())
}
