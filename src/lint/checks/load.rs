//! Whether loaders read the file at all. Most of this is the formatter's own diagnosis.

use super::{Family, Hit, found};
use crate::lint::subject::{Detected, Subject};
use crate::passes::Step;
use crate::rules::{Rule, fields};
use crate::syntax::Span;

pub const CHECKS: Family = &[
    ("not-utf8", detected),
    ("byte-order-mark", detected),
    ("text-above-fence", detected),
    ("broken-fence", detected),
    ("blank-after-fence", detected),
    ("unclosed-frontmatter", detected),
    ("no-frontmatter", detected),
    ("invalid-yaml", detected),
    ("unquoted-colon", detected),
    ("duplicate-key", detected),
    ("misread-text", detected),
    ("over-limit", detected),
    ("flow-style", flow_style),
    ("dashes-in-frontmatter", dashes),
    ("file-name-case", file_name),
    ("misplaced-skill", misplaced),
];

pub fn detected(skill: &Subject, rule: &Rule) -> Option<Vec<Hit>> {
    let own = skill.faults.iter().filter(|found| found.fault.id() == rule.id);
    let hit = |found: &Detected| Hit {
        at_most: found.at_most,
        ..Hit::from(found.remark.clone()).fixable(found.fixable)
    };
    Some(own.map(hit).collect())
}

fn flow_style(skill: &Subject, _: &Rule) -> Option<Vec<Hit>> {
    skill.draft()?;
    let plans = skill.plans(Step::FlowToBlock).filter(|(_, enabled)| *enabled);
    let convertible: Vec<Span> =
        plans.flat_map(|(plan, _)| plan.proposals).map(|proposal| proposal.span).collect();
    let doc = &skill.original;
    let mut hits = Vec::new();
    doc.root.walk(&mut |path, item| {
        if item.leaf().is_some_and(|leaf| leaf.node.flow().is_some()) {
            let is_restored = path.len() == 1
                && fields::is_text(doc.key(item))
                && skill.text_of(doc.key(item)).is_some();
            let fixable = is_restored || convertible.binary_search(&item.label()).is_ok();
            hits.push(
                Hit::new(item.label(), "this value is in flow style, with `[...]` or `{...}`")
                    .fixable(fixable),
            );
        } else if !item.properties.is_empty() {
            hits.push(Hit::new(item.properties, "this value has an anchor or a tag"));
        }
    });
    Some(hits)
}

fn dashes(skill: &Subject, _: &Rule) -> Option<Vec<Hit>> {
    let doc = &skill.draft()?.doc;
    let at = doc.slice(doc.inner()).find("---").map(|at| doc.inner().start + at);
    found(at.map(|at| {
        Hit::new(skill.in_file(Span::new(at, at + 3)), "`---` stands inside the frontmatter")
    }))
}

fn file_name(skill: &Subject, _: &Rule) -> Option<Vec<Hit>> {
    let name = skill.entry.path.file_name()?.to_string_lossy();
    found(
        (name != "SKILL.md")
            .then(|| Hit::new(Span::at(0), format!("the file is called `{name}`, not `SKILL.md`"))),
    )
}

fn misplaced(skill: &Subject, _: &Rule) -> Option<Vec<Hit>> {
    let is_misplaced = crate::workspace::sources::is_install_folder(skill.folder());
    found(is_misplaced.then(|| Hit::new(Span::at(0), "this skill has no folder of its own")))
}
