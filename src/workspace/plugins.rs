//! Reads Claude Code's installed plugins, and decides which of their files it loads.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{RealDisk, home};
use crate::catalog;
use crate::rules::plugin::{self, Component, Layout};
use crate::rules::{Disk, Plugin};

/// Reads a JSON file. An unreadable file gives `null`, because Claude Code ignores it too.
pub fn read_json(file: &Path) -> Value {
    let text = RealDisk.read(file).unwrap_or_default();
    serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default()
}

/// `PLUGIN@MARKET`, if `root` is `plugins/cache/MARKET/PLUGIN/VERSION`.
pub fn cached_id(root: &Path) -> Option<String> {
    if !root.to_string_lossy().contains("cache") {
        return None;
    }
    let plugin = root.parent()?;
    let market = plugin.parent()?;
    let cache = market.parent().filter(|cache| cache.ends_with("cache"))?;
    if !home::as_usual(cache).ends_with("plugins/cache") {
        return None;
    }
    Some(format!("{}@{}", plugin.file_name()?.display(), market.file_name()?.display()))
}

/// Returns the root and the details of the plugin that a skills folder belongs to. This is a plugin
/// that loads a skill from the folder, or else the plugin directly above it.
pub fn of_folder(folder: &Path) -> Option<(PathBuf, Plugin)> {
    let layouts = plugin::around(folder, &RealDisk);
    let leads_here = |place: &PathBuf| place == folder || place.parent() == Some(folder);
    let loads_from_here = |it: &&Layout| {
        it.root.parent() != Some(folder) && it.places(Component::Skills).iter().any(leads_here)
    };
    let is_above = |it: &&Layout| folder.parent() == Some(&it.root);
    let layout = layouts.iter().find(loads_from_here).or_else(|| layouts.iter().find(is_above));
    let is_root = |root: &&Path| cached_id(root).is_some() || RealDisk.manifests(root).is_some();
    let root = layout.map(|it| it.root.as_path()).or_else(|| folder.parent().filter(is_root))?;
    Some((root.to_owned(), at(root, layout)))
}

pub fn at(root: &Path, layout: Option<&Layout>) -> Plugin {
    let id = cached_id(root);
    // A cached plugin's folder is named after its version, so use the parent's name.
    let folder = if id.is_some() { root.parent() } else { Some(root) };
    let folder_name = folder.and_then(Path::file_name).and_then(|name| name.to_str());
    Plugin {
        name: layout.and_then(Layout::name).or(folder_name).unwrap_or_default().to_owned(),
        id,
        is_installed: false,
        is_on_by_default: layout.is_none_or(Layout::is_on_by_default),
    }
}

/// Finds the plugin that loads `file` as this kind of component.
pub fn loading(component: Component, file: &Path) -> Option<Layout> {
    plugin::around(file.parent()?, &RealDisk).into_iter().find(|it| it.loads(component, file))
}

/// Whether a skill is inside a downloaded plugin but is never loaded, such as a test fixture.
pub fn is_never_loaded(skill: &Path) -> bool {
    let root = skill.ancestors().find(|above| cached_id(above).is_some());
    let (Some(root), Some(own)) = (root, skill.parent()) else { return false };
    let is_usual = own == root || own.ancestors().take(2).any(|above| above == root.join("skills"));
    !is_usual && loading(Component::Skills, skill).is_none()
}

/// Whether `folder` is an agent's internal storage, which the user should not check or change.
pub fn is_storage(folder: &Path) -> bool {
    let Some(name) = folder.file_name().and_then(|name| name.to_str()) else { return false };
    let is_this = |own: &String| own.ends_with(name) && home::as_usual(folder).ends_with(own);
    let is_download = name.starts_with("temp_")
        && folder.parent().is_some_and(|it| home::as_usual(it).ends_with("plugins/cache"));
    catalog::loaders().iter().flat_map(|loader| &loader.storage).any(is_this)
        || is_download
        || cached_id(folder).is_some_and(|id| !is_in_use(folder, &id))
}

/// Whether this cached version of a plugin is the installed one. Old versions stay for two weeks.
fn is_in_use(version: &Path, id: &str) -> bool {
    let is_orphan = |folder: &Path| folder.join(".orphaned_at").exists();
    let (Some(plugin), Some(plugins)) = (version.parent(), version.ancestors().nth(4)) else {
        return true;
    };
    let registry = read_json(&plugins.join("installed_plugins.json"));
    let installs = match registry["plugins"].as_object().map(|all| all.get(id)) {
        Some(None) => return false,
        Some(Some(Value::Array(several))) => several.as_slice(),
        Some(Some(one)) => std::slice::from_ref(one),
        None => &[],
    };
    // The path may come from another system, so use only its last component.
    let named = |install: &Value| {
        let path = install["installPath"].as_str()?.trim_end_matches(['/', '\\']);
        Some(plugin.join(path.rsplit(['/', '\\']).next()?)).filter(|folder| folder.is_dir())
    };
    let installed: Vec<_> = installs.iter().filter_map(named).collect();
    if !installed.is_empty() {
        return installed.iter().any(|folder| folder == version);
    }
    let versions = RealDisk.entries(plugin).into_iter();
    let kept = versions.filter(|folder| folder.is_dir() && !is_orphan(folder));
    kept.max_by_key(|folder| recency(folder)).is_some_and(|newest| newest == version)
}

/// A sort key for versions: the version numbers, then the modification time for a commit hash.
fn recency(version: &Path) -> impl Ord + use<> {
    let name = version.file_name().unwrap_or_default().to_string_lossy();
    let parts = name.trim_start_matches('v').split(['.', '-']);
    let numbers: Vec<u64> = parts.map_while(|part| part.parse().ok()).collect();
    (numbers, version.metadata().and_then(|about| about.modified()).ok())
}
