//! A text under the passes: propose, edit, parse again, verify, and keep or drop.

use crate::draft::Draft;
use crate::edit::{self, Splice};
use crate::finding::{Fault, Remark};
use crate::operation::{Operation, Safety};
use crate::passes::{self, Options, Origin, Pass, Plan, Proposal, Step};
use crate::rules::Rule;
use crate::syntax::Span;
use crate::verify::{self, Violation};

/// A change that was made. Its span is in the original text.
pub struct Applied<'r> {
    pub rule: &'r Rule,
    pub safety: Safety,
    pub span: Span,
    pub message: String,
    pub fault: Option<Fault>,
}

/// One splice, by its place before and after.
struct Shift {
    old: Span,
    new: Span,
}

/// What some proposals make of the draft. It is not verified yet.
struct Edit<'a, 'r> {
    after: Draft<'a>,
    operations: Vec<Operation>,
    applied: Vec<Applied<'r>>,
    shifts: Vec<Shift>,
}

pub struct Run<'a, 'r> {
    pub draft: Draft<'a>,
    pub applied: Vec<Applied<'r>>,
    /// The guards that stopped a change, with spans in the original text.
    pub objections: Vec<(&'r Rule, Remark)>,
    history: Vec<Vec<Shift>>,
}

impl<'a, 'r> Run<'a, 'r> {
    pub fn new(text: &'a str) -> Self {
        Self {
            draft: Draft::new(text),
            applied: Vec::new(),
            objections: Vec::new(),
            history: Vec::new(),
        }
    }

    /// Where a span of the current text was in the original.
    pub fn original(&self, span: Span) -> Span {
        self.history.iter().rev().fold(span, |span, shifts| {
            let start = unshift(shifts, span.start, |old| old.start);
            Span::new(start, unshift(shifts, span.end, |old| old.end).max(start))
        })
    }

    pub fn pass(&mut self, pass: &'r Pass, origin: &Origin, options: Options, allowed: Safety) {
        self.follow(&pass.rule, pass.plan(&self.draft, origin, options), allowed);
    }

    /// Mends the fences, and then what is between them unless that must stay as it is.
    pub fn repair(
        &mut self,
        repairs: impl Iterator<Item = &'r Pass>,
        origin: &Origin,
        allowed: Safety,
    ) {
        let (fences, fields): (Vec<_>, Vec<_>) =
            repairs.partition(|pass| pass.step <= Step::Introduce);
        for pass in fences {
            self.pass(pass, origin, Options::default(), allowed);
        }
        if passes::untouchable(&self.draft).is_none() {
            for pass in fields {
                self.pass(pass, origin, Options::default(), allowed);
            }
        }
    }

    /// Runs the passes that only restyle, and verifies them as one edit: reading back costs most.
    /// If that fails they run again, each verified alone, so that only the faulty one is dropped.
    pub fn restyle(
        &mut self,
        passes: impl Iterator<Item = &'r Pass> + Clone,
        plan: impl Fn(&Pass, &Draft) -> Plan,
    ) {
        let lengths = (self.applied.len(), self.objections.len(), self.history.len());
        let mut verified = None;
        if self.restyle_as_one(passes.clone(), &plan, &mut verified).is_ok() {
            return;
        }
        if let Some(draft) = verified {
            self.draft = draft;
        }
        self.applied.truncate(lengths.0);
        self.objections.truncate(lengths.1);
        self.history.truncate(lengths.2);
        passes.for_each(|pass| self.follow(&pass.rule, plan(pass, &self.draft), Safety::Safe));
    }

    /// The first edit moves the draft into `verified`, to go back to.
    fn restyle_as_one(
        &mut self,
        passes: impl Iterator<Item = &'r Pass>,
        plan: impl Fn(&Pass, &Draft) -> Plan,
        verified: &mut Option<Draft<'a>>,
    ) -> Result<(), Violation> {
        let mut operations = Vec::new();
        for pass in passes {
            let proposals = self.sift(&pass.rule, plan(pass, &self.draft), Safety::Safe);
            let Some(mut edit) = self.edit(&pass.rule, proposals)? else { continue };
            if edit.after.doc.first_error.is_some() {
                return Err(Violation::Unreadable);
            }
            // The verifier takes operations from last to first.
            operations.splice(..0, edit.operations.drain(..));
            let before = self.keep(edit);
            verified.get_or_insert(before);
        }
        verified.as_ref().map_or(Ok(()), |before| verify::check(before, &operations, &self.draft))
    }

    fn follow(&mut self, rule: &'r Rule, plan: Plan, allowed: Safety) {
        let proposals = self.sift(rule, plan, allowed);
        let Some(span) = proposals.first().map(|first| first.span) else { return };
        if let Err(violation) = self.apply(rule, proposals) {
            let help = match violation {
                Violation::Limit => "Make the file smaller.",
                _ => "Nothing was harmed. Please report this file as a bug in skillfmt.",
            };
            self.object(
                rule,
                Remark::new(span, format!("a change was left out, because {violation}"), help),
            );
        }
    }

    /// Notes a plan's objections, and gives its proposals as far as they are allowed.
    fn sift(&mut self, rule: &'r Rule, mut plan: Plan, allowed: Safety) -> Vec<Proposal> {
        for remark in plan.objections {
            self.object(rule, remark);
        }
        plan.proposals.retain(|one| allowed == Safety::Review || one.safety() == Safety::Safe);
        plan.proposals
    }

    fn object(&mut self, rule: &'r Rule, remark: Remark) {
        self.objections.push((rule, Remark { span: self.original(remark.span), ..remark }));
    }

    /// Applies all the proposals, or none.
    pub fn apply(&mut self, rule: &'r Rule, proposals: Vec<Proposal>) -> Result<(), Violation> {
        if let Some(edit) = self.edit(rule, proposals)? {
            verify::check(&self.draft, &edit.operations, &edit.after)?;
            self.keep(edit);
        }
        Ok(())
    }

    /// `None` if the proposals change nothing.
    fn edit(
        &self,
        rule: &'r Rule,
        proposals: Vec<Proposal>,
    ) -> Result<Option<Edit<'a, 'r>>, Violation> {
        let (mut splices, mut operations, mut applied) = (Vec::new(), Vec::new(), Vec::new());
        for proposal in proposals {
            let before = splices.len();
            for operation in &proposal.operations {
                splices.extend(edit::splices(&self.draft, operation).ok_or(Violation::Operation)?);
            }
            if splices.len() > before {
                let (safety, span) = (proposal.safety(), self.original(proposal.span));
                applied.push(Applied {
                    rule,
                    safety,
                    span,
                    message: proposal.message,
                    fault: proposal.fault,
                });
                operations.extend(proposal.operations);
            }
        }
        if splices.is_empty() {
            return Ok(None);
        }
        let text = edit::apply(&self.draft.doc.text, &mut splices).ok_or(Violation::Operation)?;
        Ok(Some(Edit { after: Draft::new(text), operations, applied, shifts: shifts(&splices) }))
    }

    /// Goes on from the result of `edit`, and gives back the draft before it.
    fn keep(&mut self, edit: Edit<'a, 'r>) -> Draft<'a> {
        self.history.push(edit.shifts);
        self.applied.extend(edit.applied);
        std::mem::replace(&mut self.draft, edit.after)
    }
}

fn shifts(splices: &[Splice]) -> Vec<Shift> {
    let (mut old_end, mut new_end) = (0, 0);
    let shift = |splice: &Splice| {
        let start = new_end + splice.span.start - old_end;
        (old_end, new_end) = (splice.span.end, start + splice.text.len());
        Shift { old: splice.span, new: Span::new(start, new_end) }
    };
    splices.iter().map(shift).collect()
}

/// An offset inside new text goes to the `edge` of the text that it replaced.
fn unshift(shifts: &[Shift], offset: usize, edge: fn(Span) -> usize) -> usize {
    match shifts[..shifts.partition_point(|shift| shift.new.start <= offset)].last() {
        None => offset,
        Some(shift) if offset >= shift.new.end => shift.old.end + offset - shift.new.end,
        Some(shift) if offset == shift.new.start => shift.old.start,
        Some(shift) => edge(shift.old),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Config;
    use crate::operation::ValueOp;
    use crate::passes::Step;

    const UNEVEN: &str =
        "---\ndescription:   Digs holes.\nname: dig # why\ntags: [b, a]\n---\nBody\n";

    /// Restyles `UNEVEN`, with a `flow-to-block` that deletes `victim` in place of its own work.
    fn restyled(victim: Option<&str>) -> (String, Vec<String>, Vec<String>) {
        let (config, origin) = (Config::default(), crate::workspace::origin(None));
        let plan = |pass: &Pass, draft: &Draft| {
            let mut plan = pass.plan(draft, &origin, config.options());
            if let (Step::FlowToBlock, Some(victim)) = (pass.step, victim) {
                let start = draft.doc.text.find(victim).unwrap();
                let span = Span::new(start, start + victim.len());
                plan.proposals[0].operations = vec![ValueOp::Respace { span, width: 0 }.into()];
            }
            plan
        };
        let mut run = Run::new(UNEVEN);
        run.restyle(config.passes().iter().filter(|pass| pass.step.only_restyles()), plan);
        let place = |span: Span| span.of(UNEVEN).to_owned();
        let applied = run.applied.iter().map(|one| format!("{} {}", one.rule.id, place(one.span)));
        let objections = run.objections.iter().map(|(_, remark)| remark.message.clone());
        (run.draft.doc.text.to_string(), applied.collect(), objections.collect())
    }

    #[test]
    fn each_style_pass_reports_its_place_in_the_input() {
        let (text, applied, objections) = restyled(None);
        let styled =
            "---\nname: dig # why\ndescription: Digs holes.\ntags:\n  - b\n  - a\n---\nBody\n";
        assert_eq!(text, styled);
        assert_eq!(applied, ["layout    ", "flow-to-block tags", "field-order name"]);
        assert_eq!(objections, [""; 0]);
    }

    #[test]
    fn reorders_at_two_levels_need_no_second_try() {
        let source = "[[rule]]\nid = 'sorted-tags'\nmessage = 'Sorts.'\naction = { kind = 'sort-list', field = 'tags' }";
        let (config, origin) = (Config::from_toml(source).unwrap(), crate::workspace::origin(None));
        let passes = config.passes().iter().filter(|pass| pass.step.only_restyles());
        let plan = |pass: &Pass, draft: &Draft| pass.plan(draft, &origin, config.options());
        let mut run = Run::new("---\ntags: [b, a]\nname: dig\n---\n");
        assert_eq!(run.restyle_as_one(passes, plan, &mut None), Ok(()));
        assert_eq!(run.draft.doc.text, "---\nname: dig\ntags:\n  - a\n  - b\n---\n");
    }

    #[test]
    fn a_faulty_style_pass_is_dropped_and_the_others_stay() {
        for (victim, violation) in [
            (" holes", Violation::Value),
            (" # why", Violation::Comment),
            ("]", Violation::Unreadable),
            ("Body", Violation::Body),
        ] {
            let (text, applied, objections) = restyled(Some(victim));
            let styled =
                "---\nname: dig # why\ndescription: Digs holes.\ntags: [b, a]\n---\nBody\n";
            assert_eq!(text, styled, "{victim}");
            assert_eq!(applied, ["layout    ", "field-order name"]);
            assert_eq!(objections, [format!("a change was left out, because {violation}")]);
        }
    }
}
