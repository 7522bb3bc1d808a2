//! The kind of a file, by its path.

use std::path::Path;

use super::{RealDisk, home, plugins};
use crate::catalog;
use crate::catalog::{Kind, Rewrites};
use crate::rules::plugin::{self, Component};
use crate::rules::wording::excerpt;

/// The kind that the file's name or place proves.
pub fn of(path: &Path) -> Option<&'static Kind> {
    by_name_or_place(path, kept_in).or_else(|| listed_in_manifest(path))
}

fn listed_in_manifest(path: &Path) -> Option<&'static Kind> {
    let layouts = plugin::around(path.parent().filter(|_| is_content(path))?, &RealDisk);
    let is_loaded = |it: &Component| layouts.iter().any(|layout| layout.loads(*it, path));
    let component = [Component::Agents, Component::Commands].into_iter().find(is_loaded)?;
    called(Path::new(component.key()))
}

/// The kind of a file that a program names, without asking the disk or the environment.
pub fn by_path_alone(path: &Path) -> Option<&'static Kind> {
    let kept_in = |folder: &Path| {
        catalog::kinds().find(|kind| kind.folders.iter().any(|own| folder.ends_with(own)))
    };
    let mut folders = path.ancestors().skip(1).take_while(|folder| !folder.ends_with("skills"));
    by_name_or_place(path, kept_in)
        .or_else(|| folders.find_map(called).filter(|_| is_content(path)))
}

/// `kept_in` gives the kind whose folder a path is.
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
        // An agent or a command may be called `skill`.
        Some(kind) if kind.is_skill() => kept_in(path.parent()?).or(Some(kind)),
        Some(kind) => Some(kind),
        None if is_content(path) => path.ancestors().skip(1).find_map(kept_in),
        None => None,
    }
}

/// The kind of the file `real`, seen as `path`. A write changes the real file, so that comes first.
pub fn of_link(path: &Path, real: &Path, declared: Option<&'static Kind>) -> Option<&'static Kind> {
    let (seen, own) = (of(path), of(real));
    if let Some(frozen) = [own, seen].into_iter().flatten().find(|k| k.rewrites == Rewrites::None) {
        return Some(frozen);
    }
    if path.file_name() == real.file_name() {
        return declared.or(own).or(seen);
    }
    // A skill's passes would go too far in a file that also serves under another name.
    own.or(declared).or(seen.filter(|kind| !kind.is_skill()))
}

/// For a file that a person named. To them, what lies in `agents/` is an agent.
pub fn guess(path: &Path) -> Option<&'static Kind> {
    if !is_content(path) {
        return None;
    }
    let mut folders = path.ancestors().skip(1).take_while(|folder| !holds_other_things(folder));
    folders.find_map(called)
}

/// The same for a folder that a person named.
pub fn of_named_folder(folder: &Path) -> Option<&'static Kind> {
    of_folder(folder).or(called(folder).filter(|_| !holds_other_things(folder)))
}

/// A repository, a plugin or a skill may be called `agents` too.
fn holds_other_things(folder: &Path) -> bool {
    [".git", ".claude", ".claude-plugin", "skills", "SKILL.md"]
        .iter()
        .any(|sign| folder.join(sign).exists())
}

pub fn is_markdown(path: &Path) -> bool {
    let end = path.extension().unwrap_or_default();
    ["md", "markdown", "mdx"].iter().any(|known| end.eq_ignore_ascii_case(known))
}

/// Whether it is a Markdown file, and no `README.md` or the like.
pub fn is_content(path: &Path) -> bool {
    const NOTES: [&str; 7] =
        ["README", "CLAUDE", "AGENTS", "GEMINI", "CHANGELOG", "CONTRIBUTING", "LICENSE"];
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some(stem) = name.strip_suffix(".md") else { return false };
    let first_word = stem.split(['.', '_']).next().unwrap_or(stem);
    !NOTES.contains(&first_word) && !stem.eq_ignore_ascii_case("readme")
}

/// The kind of the files in this folder, if it lies in one of that kind's.
fn of_folder(folder: &Path) -> Option<&'static Kind> {
    folder.ancestors().find_map(kept_in)
}

/// The kind whose folder this is.
fn kept_in(folder: &Path) -> Option<&'static Kind> {
    // Comparing paths is slow, and this is asked for each file.
    let name = folder.file_name()?.to_str()?;
    let is_this = |own: &String| own.ends_with(name) && home::as_usual(folder).ends_with(own);
    let in_project = catalog::kinds().find(|kind| kind.folders.iter().any(is_this));
    in_project.or_else(|| called(folder).filter(|_| folder.parent().is_some_and(is_plugin)))
}

/// The kind that a plugin keeps in a folder of this name.
pub fn called(folder: &Path) -> Option<&'static Kind> {
    let name = folder.file_name()?.to_str()?;
    catalog::kinds().find(|kind| kind.plugin_folder.as_deref() == Some(name))
}

/// A plugin of a marketplace needs no manifest of its own, nor does one that is installed.
fn is_plugin(root: &Path) -> bool {
    let has_manifest = |folder: &Path| folder.join(".claude-plugin").is_dir();
    let marketplace =
        root.parent().filter(|plugins| plugins.ends_with("plugins")).and_then(Path::parent);
    plugins::cached_id(root).is_some()
        || has_manifest(root)
        || marketplace.is_some_and(has_manifest)
}

/// The kinds that a list in `--kinds` or in the settings names.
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
        format!("no kind of file is called {}; there are: {}", excerpt(name), ids.join(", "))
    })
}
