//! Checks for problems that stop a skill from loading and that the repair passes do not report.

use super::{found, found_if, names};
use crate::catalog::{Loader, Rule, Severity, ends_with_folder};
use crate::rules::style::flow;
use crate::rules::{Diagnostic, Subject, is_install_folder};
use crate::syntax::Span;

/// Flow style, anchors and tags that the pass `flow-to-block` cannot rewrite.
pub fn flow_style(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let draft = skill.draft()?;
    let mut hits = Vec::new();
    draft.root.walk(&mut |path, item| {
        let is_flow = item.leaf().is_some_and(|leaf| leaf.node.flow().is_some());
        if is_flow && !flow::is_convertible(draft, path, item, skill.options.flow_maps) {
            let message = "this value is in flow style, with `[...]` or `{...}`";
            hits.push(Diagnostic::new(skill.in_file(item.label()), message));
        } else if !item.properties.is_empty() {
            let message = "this value has an anchor or a tag";
            hits.push(Diagnostic::new(skill.in_file(item.properties), message));
        }
    });
    Some(hits)
}

pub fn dashes(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let draft = skill.draft()?;
    let at = draft.slice(draft.inner()).find("---").map(|at| draft.inner().start + at);
    found(at.map(|at| {
        Diagnostic::new(skill.in_file(Span::new(at, at + 3)), "the frontmatter contains `---`")
    }))
}

pub fn file_name(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let name = skill.entry.path.file_name()?.to_string_lossy();
    found_if(name != "SKILL.md", || {
        Diagnostic::new(Span::at(0), format!("the file is called `{name}`, not `SKILL.md`"))
    })
}

pub fn misplaced(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    /// Folder names that Claude Code reserves for its own use.
    const RESERVED: [&str; 2] = ["synced", "anthropic-skills"];
    let (folder, name) = (skill.disk.as_usual(skill.folder()), skill.folder_name());
    if is_install_folder(&folder) {
        return found(Some(Diagnostic::new(Span::at(0), "this skill has no folder of its own")));
    }
    let claude_folder = Loader::claude_folder();
    let installed = folder.ancestors().position(|above| ends_with_folder(above, claude_folder));
    let Some(depth) = installed else { return found(beside_the_skills(skill)) };
    let is_refused = |c: char| matches!(c, '<' | '>') || names::is_invisible(c);
    if depth == 1 {
        return found_if(RESERVED.contains(&name.as_str()) || name.contains(is_refused), || {
            Diagnostic::new(
                Span::at(0),
                format!("Claude Code does not load skills from a folder called `{name}`"),
            )
            .help("Rename the folder.")
        });
    }
    // This skill is nested too deeply to load. That is intended if it is inside another skill, a
    // plugin or a reserved folder.
    let mut between = skill.folder().ancestors().take(depth).skip(1);
    let is_meant = between.any(|above| {
        RESERVED.iter().any(|name| above.ends_with(name))
            || ["SKILL.md", ".claude-plugin"]
                .iter()
                .any(|sign| skill.disk.exists(&above.join(sign)))
    });
    let right = skill.folder().ancestors().nth(depth)?.join(name).join("SKILL.md");
    found_if(!is_meant, || {
        Diagnostic::new(
            Span::at(0),
            "Claude Code looks only one folder deep, and this skill is nested deeper",
        )
        .help(format!("Move it to {}.", skill.disk.shown(&right)))
    })
}

/// A skill in `.claude/NAME` or `.claude/skill/NAME`, likely a mistake for `.claude/skills/NAME`.
fn beside_the_skills(skill: &Subject) -> Option<Diagnostic> {
    let holder = skill.folder().parent()?;
    let top = if holder.ends_with("skill") { holder.parent()? } else { holder };
    let skills = top.join("skills");
    // Do not report a skill that is installed through a symlink in a real skills folder.
    if !is_install_folder(&skill.disk.as_usual(&skills)) || skill.entry.skills_folder.is_installed()
    {
        return None;
    }
    let right = skill.disk.shown(&skills.join(skill.folder_name()).join("SKILL.md"));
    let found = Diagnostic::new(Span::at(0), "this skill is not in the folder called `skills`");
    Some(found.help(format!("Move it to {right}.")).at_most(Severity::Warning))
}
