//! Finds files that look like skills but are not loaded, because they are not called `SKILL.md`.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::{Collector, Project};
use crate::catalog::{InstallLocation, RuleId};
use crate::rules::{Diagnostic, Disk, SourceFile, is_install_folder, is_skill_file};
use crate::syntax::{Document, Span};

pub const RULE: RuleId = RuleId::NotASkillFile;

pub fn check(project: &mut Project, collector: &mut Collector) {
    let (disk, mut seen) = (project.disk, BTreeSet::new());
    let known: BTreeSet<_> =
        project.profiles.iter().filter_map(|it| it.path().parent()).map(Path::as_os_str).collect();
    for (searched, policy) in project.searched.iter().filter(|(path, _)| seen.insert(path)) {
        if policy.rule(&RULE).is_none() {
            continue;
        }
        for (file, found) in strays(searched, &known, disk) {
            collector.report_in(&file, policy, found.of(RULE));
        }
    }
}

/// Returns the folder, such as `.claude/skills`, that contains `file`, unless `file` belongs to a
/// skill.
pub fn folder_around<'a>(file: &'a Path, disk: &dyn Disk) -> Option<&'a Path> {
    let own = file.parent()?;
    let folder = own.ancestors().take(2).find(|it| is_install_folder(&disk.as_usual(it)))?;
    (folder == own || disk.skill_file_in(own).is_none()).then_some(folder)
}

/// Finds misnamed skill files. `searched` is a skills folder, or one file in it. `known` has the
/// folders of the real skills.
fn strays(
    searched: &Path,
    known: &BTreeSet<&OsStr>,
    disk: &dyn Disk,
) -> Vec<(SourceFile, Diagnostic)> {
    let around = if disk.is_file(searched) { folder_around(searched, disk) } else { None };
    let folder = around.unwrap_or(searched);
    let place = InstallLocation::of(&disk.as_usual(folder).join("any/SKILL.md"), None);
    // If this `skills` folder is inside a skill, its Markdown files are that skill's reference
    // pages.
    let is_topics = folder.ancestors().skip(1).take(2).any(|it| known.contains(it.as_os_str()));
    if is_topics || place.is_some_and(|it| it.is_flat()) {
        return Vec::new();
    }
    let is_loaded = place.is_some_and(|place| place.depth == 1)
        || disk.is_dir(&folder.with_file_name(".claude-plugin"));
    let entries = if around.is_some() { vec![searched.to_owned()] } else { disk.entries(folder) };
    let (skills, others): (Vec<_>, Vec<_>) =
        entries.into_iter().partition(|entry| known.contains(entry.as_os_str()));
    // A folder such as `docs/skills` that has no real skill may only be documentation about skills.
    let may_be_pages =
        !is_loaded && skills.is_empty() && folder.ancestors().any(|it| it.ends_with("docs"));
    let mut found = Vec::new();
    for file in others.into_iter().flat_map(|entry| loose_files(entry, disk)) {
        let Some((own, is_likely)) = meant_folder(&file, folder) else { continue };
        let Some(Ok(text)) = (is_likely || is_loaded).then(|| disk.read(&file)) else { continue };
        let doc = Document::parse(&*text);
        let is_described = ["name", "description"].iter().all(|key| doc.field(key).is_some());
        if is_described || (is_likely && is_loaded && doc.outline.frame().is_some()) {
            let stray =
                Diagnostic::new(Span::at(0), "this looks like a skill, but is not called SKILL.md")
                    .help(format!("Move it to {}.", disk.shown(&own.join("SKILL.md"))));
            found.push(((file, text.clone()), stray.note_if(may_be_pages)));
        }
    }
    found
}

/// The entry itself, or the files of a folder that is not a skill. Folders such as `_shared` are skipped.
fn loose_files(entry: PathBuf, disk: &dyn Disk) -> Vec<PathBuf> {
    if disk.is_file(&entry) {
        return vec![entry];
    }
    let name = entry.file_name().unwrap_or_default().to_string_lossy();
    let is_apart =
        name.starts_with(['.', '_']) || name.starts_with("shared") || name.ends_with(".bak");
    let files = disk.entries(&entry);
    if is_apart || files.iter().any(|file| is_skill_file(file)) { Vec::new() } else { files }
}

/// For a file that may be a misnamed skill, returns the folder in which it should be the
/// `SKILL.md`. The boolean is true if the file's path alone suggests that it is a skill.
fn meant_folder(file: &Path, skills: &Path) -> Option<(PathBuf, bool)> {
    let (own, name) = (file.parent()?, file.file_name()?.to_string_lossy().to_lowercase());
    let (stem, is_markdown) = (name.split('.').next()?, name.ends_with(".md"));
    // A file such as `SKILL.template.md` is the source for generating a skill, not a misnamed
    // skill.
    let is_template = name.split('.').skip(1).any(|part| matches!(part, "template" | "tmpl"));
    if is_skill_file(file) || is_template {
        None
    } else if own == skills {
        is_markdown.then(|| (file.with_extension(""), true))
    } else if ["skill", "skills"].contains(&stem) {
        let is_text = [".md", ".txt", ".markdown", ".mdx"].iter().any(|end| name.ends_with(end));
        is_text.then(|| (own.to_owned(), true))
    } else if own.file_name()?.eq_ignore_ascii_case(file.file_stem()?) {
        is_markdown.then(|| (own.to_owned(), true))
    } else if ["readme", "index"].contains(&stem) {
        is_markdown.then(|| (own.to_owned(), false))
    } else {
        is_markdown.then_some((skills.join(file.file_stem()?), false))
    }
}
