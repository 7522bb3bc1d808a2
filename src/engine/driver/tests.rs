use super::*;
use crate::catalog::{Kind, Rule};
use crate::rewrite::ValueOp;
use crate::workspace::RealDisk;
use crate::{Config, syntax::Span};

const UNEVEN: &str = "---\ndescription:   Digs holes.\nname: dig # why\ntags: [b, a]\n---\nBody\n";

/// A deliberately faulty formatter rule. It deletes the text in the rule's `help` from the file.
fn sabotage(file: &Context, rule: &Rule, found: &mut Vec<Diagnostic>) {
    let start = file.draft.text.find(&rule.help).unwrap();
    let span = Span::new(start, start + rule.help.len());
    found.push(Diagnostic::new(span, "").fix(ValueOp::Respace { span, width: 0 }));
}

/// Formats `UNEVEN`, with a faulty rule that deletes `victim` if one is given. Returns the new
/// text, each change (its rule and the input text at its span), and all other messages.
fn restyled(victim: Option<&str>) -> (String, Vec<String>, Vec<String>) {
    let mut schedule = Config::default().schedule().clone();
    if let Some(victim) = victim {
        let step =
            schedule.steps.iter_mut().find(|step| step.rule.id == RuleId::FlowToBlock).unwrap();
        step.rule = Arc::new(Rule { help: victim.to_owned(), ..Rule::clone(&step.rule) });
        step.find = sabotage;
    }
    let job = Job { allowed: Safety::Safe, ..Job::new(None, Kind::skill(), &schedule, &RealDisk) };
    let outcome = run(Draft::new(UNEVEN, job.kind), &job);
    let (mut changes, mut others) = (Vec::new(), Vec::new());
    for (_, found) in outcome.log {
        match found.fixed_by {
            Some(pass) => changes.push(format!("{} {}", pass.id, found.span.of(UNEVEN))),
            None => others.push(found.message),
        }
    }
    (outcome.revision.draft.text.to_string(), changes, others)
}

#[test]
fn each_style_pass_reports_its_place_in_the_input() {
    let (text, changes, others) = restyled(None);
    assert_eq!(
        text,
        "---\nname: dig # why\ndescription: Digs holes.\ntags:\n  - b\n  - a\n---\nBody\n"
    );
    assert_eq!(changes, ["layout    ", "flow-to-block tags", "field-order name"]);
    assert_eq!(others, [""; 0]);
}

#[test]
fn reorders_at_two_levels_are_verified_as_one() {
    let mut revision =
        Revision::new(Draft::new("---\ntags:\n- b\n- a\nname: dig\n---\n", Kind::skill()));
    for path in [vec![0], vec![]] {
        let fix = [ValueOp::Reorder { path, order: vec![1, 0] }.into()];
        revision.edit([&fix[..]].into_iter()).unwrap();
    }
    assert_eq!(revision.verify(), Ok(()));
    assert_eq!(revision.draft.text, "---\nname: dig\ntags:\n- a\n- b\n---\n");
}

#[test]
fn a_faulty_style_pass_is_dropped_and_the_others_stay() {
    for (victim, violation) in [
        (" holes", Violation::Value),
        (" # why", Violation::Comment),
        ("]", Violation::Unreadable),
        ("Body", Violation::Body),
    ] {
        let (text, changes, others) = restyled(Some(victim));
        assert_eq!(
            text, "---\nname: dig # why\ndescription: Digs holes.\ntags: [b, a]\n---\nBody\n",
            "{victim}"
        );
        assert_eq!(changes, ["layout    ", "field-order name"]);
        assert_eq!(others, [format!("a change was left out, because {violation}")]);
    }
}
