//! Determines the kind of a file from its path.

use std::path::Path;

use super::{RealDisk, home, plugins};
use crate::catalog;
use crate::catalog::{Kind, Rewrites};
use crate::rules::plugin::{self, Component};
use crate::rules::wording::excerpt;

/// Returns the file's kind, if its name, its folder or a plugin manifest makes that certain.
pub fn of(path: &Path) -> Option<&'static Kind> {
    by_name_or_place(path, kept_in).or_else(|| listed_in_manifest(path))
}

fn listed_in_manifest(path: &Path) -> Option<&'static Kind> {
    let layouts = plugin::around(path.parent().filter(|_| is_content(path))?, &RealDisk);
    let is_loaded = |it: &Component| layouts.iter().any(|layout| layout.loads(*it, path));
    let component = [Component::Agents, Component::Commands].into_iter().find(is_loaded)?;
    called(Path::new(component.key()))
}

/// Returns the kind of a path that a library caller gave, without using the disk or the
/// environment.
pub fn by_path_alone(path: &Path) -> Option<&'static Kind> {
    let kept_in = |folder: &Path| {
        catalog::kinds().find(|kind| kind.folders.iter().any(|own| folder.ends_with(own)))
    };
    let mut folders = path.ancestors().skip(1).take_while(|folder| !folder.ends_with("skills"));
    by_name_or_place(path, kept_in)
        .or_else(|| folders.find_map(called).filter(|_| is_content(path)))
}

/// Finds the kind from the file's name, or else from a folder above it. `kept_in` returns the kind
/// of file that a given folder is meant for.
fn by_name_or_place(
    path: &Path,
    kept_in: impl Fn(&Path) -> Option<&'static Kind>,
) -> Option<&'static Kind> {
    let name = path.file_name()?.to_string_lossy();
    let lower = name.to_lowercase();
    let is_named = |kind: &&Kind| {
        kind.file_name.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(&name))
            || kind.suffix.as_ref().is_some_and(|suffix| lower.ends_with(suffix))
    };
    match catalog::kinds().find(is_named) {
        // A `skill.md` in an agents or commands folder is an agent or a command.
        Some(kind) if kind.is_skill() => kept_in(path.parent()?).or(Some(kind)),
        Some(kind) => Some(kind),
        None if is_content(path) => path.ancestors().skip(1).find_map(kept_in),
        None => None,
    }
}

/// Returns the kind of a symlink at `path` that points to `real`. The kind of `real` usually wins,
/// because that is the file that a write changes.
pub fn of_link(path: &Path, real: &Path, declared: Option<&'static Kind>) -> Option<&'static Kind> {
    let (seen, own) = (of(path), of(real));
    if let Some(frozen) = [own, seen].into_iter().flatten().find(|k| k.rewrites == Rewrites::None) {
        return Some(frozen);
    }
    if path.file_name() == real.file_name() {
        return declared.or(own).or(seen);
    }
    // A link called SKILL.md may point to a file with another name and another use. Do not treat
    // that file as a skill, because formatting it as one could break it.
    own.or(declared).or(seen.filter(|kind| !kind.is_skill()))
}

/// Guesses the kind of a file that the user named. For example, a file in `agents/` is an agent.
pub fn guess(path: &Path) -> Option<&'static Kind> {
    if !is_content(path) {
        return None;
    }
    let mut folders = path.ancestors().skip(1).take_while(|folder| !is_project_or_skill(folder));
    folders.find_map(called)
}

/// Guesses the kind of the files in a folder that the user named.
pub fn of_named_folder(folder: &Path) -> Option<&'static Kind> {
    of_folder(folder).or(called(folder).filter(|_| !is_project_or_skill(folder)))
}

/// Whether `folder` is a repository, a plugin or a skill. Such a folder can be called `agents`
/// without containing agents.
fn is_project_or_skill(folder: &Path) -> bool {
    [".git", ".claude", ".claude-plugin", "skills", "SKILL.md"]
        .iter()
        .any(|sign| folder.join(sign).exists())
}

pub fn is_markdown(path: &Path) -> bool {
    let end = path.extension().unwrap_or_default();
    ["md", "markdown", "mdx"].iter().any(|known| end.eq_ignore_ascii_case(known))
}

/// Whether `path` is a Markdown file other than `README.md` and similar documentation.
pub fn is_content(path: &Path) -> bool {
    const NOTES: [&str; 7] =
        ["README", "CLAUDE", "AGENTS", "GEMINI", "CHANGELOG", "CONTRIBUTING", "LICENSE"];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some(stem) = name.strip_suffix(".md") else { return false };
    let first_word = stem.split(['.', '_']).next().unwrap_or(stem);
    !NOTES.contains(&first_word) && !stem.eq_ignore_ascii_case("readme")
}

/// Returns the kind of the files in `folder`, if it is in or below the folder of some kind.
fn of_folder(folder: &Path) -> Option<&'static Kind> {
    folder.ancestors().find_map(kept_in)
}

/// Returns the kind of file that this exact folder is meant for, such as agents in
/// `.claude/agents`.
fn kept_in(folder: &Path) -> Option<&'static Kind> {
    // Compare the names first, because comparing paths is slow and this runs for every file.
    let name = folder.file_name()?.to_str()?;
    let is_this = |own: &String| own.ends_with(name) && home::as_usual(folder).ends_with(own);
    let in_project = catalog::kinds().find(|kind| kind.folders.iter().any(is_this));
    in_project.or_else(|| called(folder).filter(|_| folder.parent().is_some_and(is_plugin)))
}

/// Returns the kind of file that plugins keep in a folder with this name, such as agents in
/// `agents`.
pub fn called(folder: &Path) -> Option<&'static Kind> {
    let name = folder.file_name()?.to_str()?;
    catalog::kinds().find(|kind| kind.plugin_folder.as_deref() == Some(name))
}

/// Whether `root` is a plugin. One that is installed, or is in a marketplace, needs no manifest.
fn is_plugin(root: &Path) -> bool {
    let has_manifest = |folder: &Path| folder.join(".claude-plugin").is_dir();
    let marketplace =
        root.parent().filter(|plugins| plugins.ends_with("plugins")).and_then(Path::parent);
    plugins::cached_id(root).is_some()
        || has_manifest(root)
        || marketplace.is_some_and(has_manifest)
}

/// Parses a list of kinds from `--kinds` or from the settings.
pub fn parse(names: &[String]) -> Result<Vec<&'static Kind>, String> {
    let mut kinds = Vec::new();
    for name in names.iter().flat_map(|names| names.split(',')).map(str::trim) {
        match name {
            "all" => kinds.extend(catalog::kinds()),
            _ => kinds.push(named(name)?),
        }
    }
    Ok(kinds)
}

pub fn named(name: &str) -> Result<&'static Kind, String> {
    let singular = || Kind::named(name.strip_suffix('s')?);
    Kind::named(name).or_else(singular).ok_or_else(|| {
        let ids: Vec<&str> = catalog::kinds().map(|kind| kind.id.as_str()).collect();
        format!("unknown kind of file {}; the kinds are: {}", excerpt(name), ids.join(", "))
    })
}
