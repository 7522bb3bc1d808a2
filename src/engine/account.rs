//! Chooses which diagnostics of a run are reported. Both the formatter and `lint` use this.

use std::collections::BTreeSet;

use super::driver::{Ending, Run, context};
use super::{Depth, Encoding, Job, Phase, Status};
use crate::catalog::{RuleId, Severity};
use crate::rules::{Diagnostic, description, slips};
use crate::syntax::Span;

/// The end of the message about a UTF-16 file. The language server removes it, because only the
/// editor can change the encoding of an open file.
pub const CONVERTED_TO_UTF8: &str = "; formatting converts it to UTF-8";

impl Run<'_> {
    pub fn status(&self) -> Status {
        match &self.ending {
            Ending::Exempt => Status::Skipped,
            Ending::Done | Ending::Untouchable(_) => Status::Readable,
            Ending::Unreadable(problems) if problems.iter().any(|it| it.is(&RuleId::OverLimit)) => {
                Status::OverLimit
            }
            Ending::Unreadable(_) => Status::Unreadable,
        }
    }

    /// Whether the input had frontmatter, and it is readable now. Frontmatter that the formatter
    /// added does not count.
    pub fn has_fields(&self) -> bool {
        self.status() == Status::Readable && self.revision.original().outline.frame().is_some()
    }

    /// Returns the fixes and the remaining problems, in the order in which they were found.
    /// `checked` is what the checks of `lint` found.
    pub fn diagnostics(&self, job: &Job, checked: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut all: Vec<Diagnostic> = self.encoding_fault(job).into_iter().collect();
        if let Ending::Unreadable(problems) = &self.ending {
            all.extend(problems.iter().cloned().map(Diagnostic::needing_manual_fix));
            all.extend(checked);
            return all;
        }
        let (fixed_for_target, renamed) = (self.faults_fixed_for_target(), self.renamed_keys());
        // Drop a finding if a fix for `--target` resolved it, because that fix is reported instead.
        let is_unresolved = |found: &Diagnostic| {
            found.has_fix() || !fixed_for_target.contains(&(&found.rule, found.span))
        };
        all.extend(checked.into_iter().filter(is_unresolved));
        for (phase, found) in
            self.log.iter().filter(|(phase, found)| *phase == Phase::Mend || is_unresolved(found))
        {
            let is_in_added_frontmatter = *phase >= Phase::Migrate && !self.has_fields();
            let is_in_renamed_field = *phase == Phase::Mend && renamed.contains(&found.span);
            let found = found.clone();
            all.push(if is_in_added_frontmatter || is_in_renamed_field {
                found.into_follow_up()
            } else {
                found
            });
        }
        all.extend(self.remaining_faults(job));
        all
    }

    /// If the file is still unreadable, none of its repairs are applied. This returns the problems
    /// that those repairs would have fixed, so that `lint` can still report them.
    pub fn unapplied_repairs(&self) -> impl Iterator<Item = Diagnostic> {
        let problems = match &self.ending {
            Ending::Unreadable(problems) => Some(problems),
            _ => None,
        };
        let fields = &self.revision.original().root;
        let field_at = |at: Span| fields.items_at(at.start).first().map(|item| item.span());
        // Skip an `unquoted-colon` repair if the same field still has an error, because both have
        // the same cause.
        let is_separate_problem = move |fix: &&Diagnostic| {
            let own = field_at(fix.span);
            let is_same = |problem: &Diagnostic| {
                fix.is(&RuleId::UnquotedColon) && own.is_some() && field_at(problem.span) == own
            };
            problems.is_some_and(|problems| !problems.iter().any(is_same))
        };
        self.fixes()
            .filter(is_separate_problem)
            .map(|fix| Diagnostic { fixed_by: None, ..fix.clone() })
    }

    pub fn fixes(&self) -> impl Iterator<Item = &Diagnostic> {
        self.log.iter().map(|(_, found)| found).filter(|found| found.has_fix())
    }

    fn encoding_fault(&self, job: &Job) -> Option<Diagnostic> {
        match job.encoding {
            Encoding::Utf8 => None,
            Encoding::Invalid(fault) => Some(fault.as_ref().clone().needing_manual_fix()),
            Encoding::Utf16 => {
                let message =
                    format!("the file is UTF-16, which loaders cannot read{CONVERTED_TO_UTF8}");
                let found = Diagnostic::new(Span::at(0), message).of(RuleId::NotUtf8);
                // Any write converts the file to UTF-8, so the first fix also fixes the encoding.
                Some(match self.fixes().next().filter(|_| self.status() == Status::Readable) {
                    Some(first) => Diagnostic {
                        fixed_by: first.fixed_by.clone(),
                        operations: first.operations.clone(),
                        ..found
                    },
                    None => found,
                })
            }
        }
    }

    fn faults_fixed_for_target(&self) -> BTreeSet<(&Option<RuleId>, Span)> {
        let fixes =
            self.log.iter().filter(|(phase, found)| *phase == Phase::Mend && found.has_fix());
        fixes.map(|(_, fix)| (&fix.rule, fix.span)).collect()
    }

    fn renamed_keys(&self) -> BTreeSet<Span> {
        self.fixes().filter(|fix| fix.created_field().is_some()).map(|fix| fix.span).collect()
    }

    /// Returns the problems that the formatter cannot fix.
    fn remaining_faults(&self, job: &Job) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        match &self.ending {
            _ if job.depth == Depth::Repairs => return faults,
            Ending::Exempt | Ending::Unreadable(_) => return faults,
            Ending::Untouchable(reason) => {
                faults.push(reason.as_ref().clone().at_most(Severity::Warning))
            }
            Ending::Done => {
                let repaired = self.revision.repaired();
                for dead in slips::dead_fields(repaired.draft) {
                    let span = repaired.in_original(dead.span);
                    faults.push(Diagnostic { span, ..dead.at_most(Severity::Warning) });
                }
            }
        }
        if job.kind.names("description") {
            faults.extend(description::faults(&context(&self.revision, job)));
        }
        if self.has_fields() {
            faults
        } else {
            faults.into_iter().map(Diagnostic::into_follow_up).collect()
        }
    }
}
