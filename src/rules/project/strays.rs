//! Files in a folder of skills that are meant as skills, under a name that loaders do not look for.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Collector, Project};
use crate::catalog::Place;
use crate::rules::{Diagnostic, Disk, is_skill_file};
use crate::syntax::{Document, Span};

pub const RULE: &str = "not-a-skill-file";
/// The loaders of these folders take any Markdown file in them.
const FLAT: [&str; 3] = [".pi/skills", ".pi/agent/skills", ".openhands/skills"];

pub fn check(project: &mut Project, collector: &mut Collector) {
    let (disk, mut seen) = (project.disk, BTreeSet::new());
    let known: BTreeSet<_> =
        project.profiles.iter().filter_map(|it| it.path().parent()).map(Path::as_os_str).collect();
    for (folder, policy) in project.searched.iter().filter(|(folder, _)| seen.insert(folder)) {
        let place = Place::of(&disk.as_usual(folder).join("any/SKILL.md"), None);
        // Inside a skill, such files are its topics.
        let is_topics = folder.ancestors().skip(1).take(2).any(|it| known.contains(it.as_os_str()));
        if policy.rule(RULE).is_none()
            || is_topics
            || place.is_some_and(|it| FLAT.contains(&it.folder))
        {
            continue;
        }
        let is_loaded = place.is_some_and(|place| place.depth == 1)
            || disk.is_dir(&folder.with_file_name(".claude-plugin"));
        let entries = disk.entries(folder);
        // Elsewhere, a folder with no skill in it may as well hold pages about skills.
        let has_skill = entries.iter().any(|entry| known.contains(entry.as_os_str()));
        for entry in entries.into_iter().filter(|entry| !known.contains(entry.as_os_str())) {
            let Some(file) = stray(&entry, disk) else { continue };
            let Ok(text) = disk.read(&file) else { continue };
            let doc = Document::parse(&*text);
            let is_described = ["name", "description"].iter().all(|key| doc.field(key).is_some());
            if doc.outline.frame().is_none() || !(is_loaded || is_described) {
                continue;
            }
            let own = if file == entry { entry.with_extension("") } else { entry };
            let found =
                Diagnostic::new(Span::at(0), "this looks like a skill, but is not called SKILL.md")
                    .help(format!("Move it to {}.", disk.shown(&own.join("SKILL.md"))))
                    .doubtful(
                        !is_loaded
                            && !has_skill
                            && folder.ancestors().any(|it| it.ends_with("docs")),
                    );
            collector.report_in(&(file, Arc::clone(&text)), policy, found.of(RULE));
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
