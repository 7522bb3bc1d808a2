//! Files in `.claude/skills` that are meant as skills, under a name that no loader looks for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Collector, Project};
use crate::rules::{Diagnostic, Disk, is_skill_file};
use crate::syntax::{Document, Span};

pub fn check(project: &mut Project, collector: &mut Collector) {
    let (disk, mut seen) = (project.disk, BTreeSet::new());
    let roots = project.team_roots.iter().filter(|(root, _)| root.ends_with(".claude"));
    for (root, policy) in roots.filter(|(root, _)| seen.insert(root)) {
        for entry in disk.entries(&root.join("skills")) {
            let Some(file) = stray(&entry, disk) else { continue };
            let Ok(text) = disk.read(&file) else { continue };
            if Document::parse(&*text).outline.frame().is_none() {
                continue;
            }
            let folder = if file == entry { entry.with_extension("") } else { entry };
            let found =
                Diagnostic::new(Span::at(0), "this looks like a skill, but is not called SKILL.md")
                    .help(format!("Move it to {}.", disk.shown(&folder.join("SKILL.md"))));
            collector.report_in(&(file, text), policy, found.of("not-a-skill-file"));
        }
    }
}

/// `NAME.md`, or `NAME/NAME.md` in a folder with no skill.
fn stray(entry: &Path, disk: &dyn Disk) -> Option<PathBuf> {
    if entry.extension().is_some_and(|end| end == "md") && disk.is_file(entry) {
        return if is_skill_file(entry) { None } else { Some(entry.to_owned()) };
    }
    let inner = entry.join(entry.file_name()?).with_added_extension("md");
    if disk.is_file(&inner) && disk.skill_file_in(entry).is_none() { Some(inner) } else { None }
}
