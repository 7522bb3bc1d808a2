//! Checks the manifests' paths against the disk.

use std::path::{Path, PathBuf};

use super::manifest::below;
use super::{Component, Definition, Layout};
use crate::catalog::RuleId;
use crate::catalog::Severity::{self, Error, Warning};
use crate::rules::wording::{excerpt, listed, nearest, shortened};
use crate::rules::{Diagnostic, Disk, is_skill_file};

/// A message shows this much of a path, because its end is the part that matters.
const LONGEST_PATH: usize = 200;

/// What is wrong with a path, as the end of a sentence about it.
struct Problem {
    severity: Severity,
    what: String,
    help: String,
}

fn problem(severity: Severity, what: &str, help: impl Into<String>) -> Option<Problem> {
    Some(Problem { severity, what: what.to_owned(), help: help.into() })
}

/// Checks the paths in one plugin's definition. `root` is the plugin's folder, or `None` if the
/// plugin is downloaded from elsewhere.
pub fn of_plugin(definition: &Definition, root: Option<&Path>, disk: &dyn Disk) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut report = |key: &str, (index, typed): (usize, &str), problem: Option<Problem>| {
        let Some(Problem { severity, what, help }) = problem else { return };
        let message = format!("`{}` in `{key}` {what}", shortened(typed, LONGEST_PATH));
        let fault =
            definition.fault(RuleId::ManifestPath, &[key, &index.to_string()], message, severity);
        found.push(fault.help(help).about([typed]));
    };
    if let Some(typed) = definition.json()["source"].as_str().filter(|_| definition.index.is_some())
    {
        report("source", (0, typed), of_source(definition, typed, disk));
    }
    let root = root.filter(|root| disk.is_dir(root));
    for component in Component::ALL {
        for (index, typed) in definition.paths(component.key()) {
            let is_root = component == Component::Skills && typed == ".";
            let on_disk = || of_component(component, typed, root?, &definition.manifest.top, disk);
            let problem = if is_root { None } else { of_form(typed) };
            report(component.key(), (index, typed), problem.or_else(on_disk));
        }
    }
    found
}

fn of_form(typed: &str) -> Option<Problem> {
    if typed.split('/').any(|part| part == "..") {
        problem(
            Error,
            "has `..`, which a manifest may not use",
            "Move the target into the plugin's or marketplace's folder, or put a symbolic link to it there.",
        )
    } else if typed.starts_with("./") {
        None
    } else if typed == "." {
        problem(Warning, "is rejected by older versions of Claude Code", "Write `./`.")
    } else if below(Path::new(""), typed).is_some() {
        problem(
            Error,
            "does not start with `./`",
            format!("Write {}.", excerpt(&format!("./{typed}"))),
        )
    } else {
        problem(
            Error,
            "is not a relative path",
            "Start it with `./`, and separate its parts with `/`.",
        )
    }
}

fn of_source(entry: &Definition, typed: &str, disk: &dyn Disk) -> Option<Problem> {
    let top = &entry.manifest.top;
    let is_bare_name =
        entry.plugin_root().is_some() && !typed.contains('/') && !typed.starts_with('.');
    let wrong_form = if is_bare_name { None } else { of_form(typed) };
    wrong_form.or_else(|| match entry.source()? {
        root if disk.is_dir(&root) => None,
        root if disk.is_file(&root) => {
            problem(Error, "is a file", "Give the plugin's folder instead.")
        }
        root => problem(Error, "does not exist", suggestion(&root, top, top, disk)),
    })
}

fn of_component(
    component: Component,
    typed: &str,
    root: &Path,
    top: &Path,
    disk: &dyn Disk,
) -> Option<Problem> {
    let path = below(root, typed)?;
    let has_skill = |folder: &PathBuf| disk.skill_file_in(folder).is_some();
    match component {
        _ if !disk.exists(&path) => {
            problem(Warning, "does not exist", suggestion(&path, root, top, disk))
        }
        Component::Skills if disk.is_file(&path) => {
            let folder = excerpt(&as_typed(path.parent()?, root)?);
            problem(
                Warning,
                "is a file, so no skill loads from it",
                format!("Give its folder instead: {folder}."),
            )
        }
        Component::Skills if !has_skill(&path) && !disk.entries(&path).iter().any(has_skill) => {
            let is_deeper = disk.files_below(&path).any(|file| is_skill_file(&file));
            let help = if is_deeper {
                "List the folders below it that contain the skills."
            } else {
                "Remove it."
            };
            problem(Warning, "has no SKILL.md, in it or one folder down", help)
        }
        Component::Agents if disk.is_dir(&path) => problem(
            Warning,
            "is a folder; users report that the plugin then fails to install",
            "List each agent's file. For the default folder, `agents/`, remove the field.",
        ),
        Component::Commands
            if disk.is_dir(&path) && markdown_below(&path, disk).next().is_none() =>
        {
            problem(Warning, "has no Markdown file, so no command loads from it", "Remove it.")
        }
        _ => None,
    }
}

fn markdown_below(folder: &Path, disk: &dyn Disk) -> impl Iterator<Item = PathBuf> + use<> {
    disk.files_below(folder).filter(|file| file.extension().is_some_and(|end| end == "md"))
}

/// `path` as a manifest would write it: relative to `base`, and starting with `./`.
pub fn as_typed(path: &Path, base: &Path) -> Option<String> {
    let parts: Vec<_> =
        path.strip_prefix(base).ok()?.iter().map(|it| it.to_string_lossy()).collect();
    Some(format!("./{}", parts.join("/")))
}

fn suggestion(dead: &Path, base: &Path, top: &Path, disk: &dyn Disk) -> String {
    let from_top = dead.strip_prefix(base).map(|typed| top.join(typed));
    let meant =
        from_top.ok().filter(|path| disk.exists(path)).or_else(|| likely_meant(dead, base, disk));
    match meant.and_then(|meant| as_typed(&meant, base)) {
        Some(typed) => format!("Did you mean `{}`?", shortened(&typed, LONGEST_PATH)),
        None => "Correct the path, or remove it.".to_owned(),
    }
}

/// Guesses what the missing path `dead` should be: a file or folder with the same name elsewhere
/// below `base`, or else one with a similar name in the same folder.
fn likely_meant(dead: &Path, base: &Path, disk: &dyn Disk) -> Option<PathBuf> {
    /// The result is only used for a hint, so the search stops after this many files.
    const MOST_FILES: usize = 5000;
    let name = dead.file_name()?;
    let moved = disk.files_below(base).take(MOST_FILES).find_map(|file| {
        let mut above = file.ancestors().take_while(|above| *above != base);
        above.find(|above| above.file_name() == Some(name)).map(Path::to_owned)
    });
    moved.or_else(|| {
        let (beside, stem) = (disk.entries(dead.parent()?), dead.file_stem()?.to_str()?);
        let stems = || beside.iter().filter_map(|path| path.file_stem()?.to_str());
        let mut alike = stems().filter(|other| other.contains(stem) || stem.contains(other));
        let only_one = alike.next().filter(|_| alike.next().is_none());
        let meant = nearest(stem, stems()).first().copied().or(only_one)?;
        beside.iter().find(|path| path.file_stem().is_some_and(|it| it == meant)).cloned()
    })
}

/// Reports files that are in the plugin but that its manifests do not load. A single skill that is
/// not loaded is reported elsewhere, in its own SKILL.md.
pub fn left_out(layout: &Layout, disk: &dyn Disk) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for component in Component::ALL {
        let (Some(definition), key) = (layout.definition_of(component), component.key()) else {
            continue;
        };
        let report = |message| definition.fault(RuleId::NotInPlugin, &[key], message, Warning);
        let (hidden, default) = (layout.hidden_folder().join(key), layout.root.join(key));
        if disk.is_dir(&hidden)
            && !layout.places(component).iter().any(|it| it.starts_with(&hidden))
        {
            let message =
                format!("`{key}/` is inside `.claude-plugin`, so Claude Code does not load it");
            found.push(report(message).help("Move it up, beside `.claude-plugin`."));
        }
        // A plugin at the marketplace's root may share its folder with other entries. A file that
        // this entry does not list may then belong to one of them.
        let is_shared = layout
            .entry
            .as_ref()
            .is_some_and(|it| !it.json()[key].is_null() && it.manifest.top == layout.root);
        if component == Component::Skills
            || is_shared
            || layout.places(component) == [default.as_path()]
        {
            continue;
        }
        let is_unlisted = |file: &PathBuf| {
            !layout.loads(component, file)
                && disk.read(file).is_ok_and(|text| text.starts_with("---"))
        };
        let unlisted = markdown_below(&default, disk).filter(is_unlisted);
        let names: Vec<String> =
            unlisted.filter_map(|file| as_typed(&file, &layout.root)).collect();
        if !names.is_empty() {
            let message = format!(
                "only the files in `{key}` are loaded from `{key}/`, and that list leaves out {}",
                listed(&names)
            );
            found.push(report(message).help("Add each file to the list, or remove the field."));
        }
    }
    found
}
