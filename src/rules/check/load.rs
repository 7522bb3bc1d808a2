//! What keeps a loader from reading the file, beyond what the repairs find.

use super::{found, found_if};
use crate::catalog::Rule;
use crate::rules::style::flow;
use crate::rules::{Diagnostic, Subject, is_install_folder};
use crate::syntax::Span;

/// What `flow-to-block` leaves as it is.
pub fn flow_style(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let draft = skill.draft()?;
    let mut hits = Vec::new();
    draft.root.walk(&mut |path, item| {
        let is_flow = item.leaf().is_some_and(|leaf| leaf.node.flow().is_some());
        if is_flow && !flow::is_convertible(draft, path, item, skill.options.flow_maps) {
            let message = "this value is in flow style, with `[...]` or `{...}`";
            hits.push(Diagnostic::new(skill.in_file(item.label()), message));
        } else if !item.properties.is_empty() {
            hits.push(Diagnostic::new(
                skill.in_file(item.properties),
                "this value has an anchor or a tag",
            ));
        }
    });
    Some(hits)
}

pub fn dashes(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let draft = skill.draft()?;
    let at = draft.slice(draft.inner()).find("---").map(|at| draft.inner().start + at);
    found(at.map(|at| {
        Diagnostic::new(skill.in_file(Span::new(at, at + 3)), "`---` stands inside the frontmatter")
    }))
}

pub fn file_name(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let name = skill.entry.path.file_name()?.to_string_lossy();
    found_if(name != "SKILL.md", || {
        Diagnostic::new(Span::at(0), format!("the file is called `{name}`, not `SKILL.md`"))
    })
}

pub fn misplaced(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let is_misplaced = is_install_folder(skill.folder());
    found_if(is_misplaced, || Diagnostic::new(Span::at(0), "this skill has no folder of its own"))
}
