//! What Claude Code keeps of plugins, and which of it loads.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{RealDisk, home, paths};
use crate::catalog;
use crate::rules::Disk;

/// A JSON file. One that cannot be read says nothing, as to the program that owns it.
pub fn read_json(file: &Path) -> Value {
    let text = RealDisk.read(file).unwrap_or_default();
    serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default()
}

/// `PLUGIN@MARKET`, if `root` is `plugins/cache/MARKET/PLUGIN/VERSION`.
pub fn cached_id(root: &Path) -> Option<String> {
    let plugin = root.parent()?;
    let market = plugin.parent()?;
    let cache = market.parent().filter(|cache| cache.ends_with("cache"))?;
    if !home::as_usual(cache).ends_with("plugins/cache") {
        return None;
    }
    Some(format!("{}@{}", plugin.file_name()?.display(), market.file_name()?.display()))
}

/// The name in a plugin's manifest, or else its folder's. A cached one lies in a folder named for its version.
pub fn name(root: &Path) -> Option<String> {
    let manifest = read_json(&root.join(".claude-plugin/plugin.json"));
    let folder =
        || if cached_id(root).is_some() { root.parent()? } else { root }.file_name()?.to_str();
    manifest["name"].as_str().or_else(folder).map(str::to_owned)
}

/// The plugin that a folder of skills belongs to: the one just above it, or one that declares it.
pub fn root_of(folder: &Path) -> Option<&Path> {
    /// No manifest points deeper.
    const DEEPEST: usize = 4;
    let is_root = |root: &&Path| cached_id(root).is_some() || root.join(".claude-plugin").is_dir();
    let root = folder.ancestors().skip(1).take(DEEPEST).find(is_root)?;
    let leads_here = |place: &PathBuf| place == folder || place.parent() == Some(folder);
    (folder.parent() == Some(root) || declared(root).iter().any(leads_here)).then_some(root)
}

/// The skills, and the folders of skills, that a plugin's manifests name.
fn declared(root: &Path) -> Vec<PathBuf> {
    let [own, market] = ["plugin.json", "marketplace.json"]
        .map(|name| read_json(&root.join(".claude-plugin").join(name)));
    let mut places = Vec::new();
    for manifest in market["plugins"].as_array().into_iter().flatten().chain([&own]) {
        let skills = &manifest["skills"];
        let list = skills.as_array().map_or(std::slice::from_ref(skills), Vec::as_slice);
        let names = list.iter().filter_map(Value::as_str);
        places.extend(names.map(|name| paths::absolute(&root.join(name))));
    }
    places
}

/// Whether a skill came along with a downloaded plugin, as a fixture does, and is never loaded.
pub fn is_ballast(skill: &Path) -> bool {
    let root = skill.ancestors().find(|above| cached_id(above).is_some());
    let (Some(root), Some(own)) = (root, skill.parent()) else { return false };
    let is_in = |place: &PathBuf| own == place || own.parent() == Some(place);
    own != root && !is_in(&root.join("skills")) && !declared(root).iter().any(is_in)
}

/// Whether it is an agent's own storage: nothing in it is the user's to check or to change.
pub fn is_storage(folder: &Path) -> bool {
    let Some(name) = folder.file_name().and_then(|name| name.to_str()) else { return false };
    let is_this = |own: &String| own.ends_with(name) && home::as_usual(folder).ends_with(own);
    let is_download = name.starts_with("temp_")
        && folder.parent().is_some_and(|it| home::as_usual(it).ends_with("plugins/cache"));
    catalog::loaders().iter().flat_map(|loader| &loader.storage).any(is_this)
        || is_download
        || cached_id(folder).is_some_and(|id| !is_in_use(folder, &id))
}

/// Old versions stay in the cache for two weeks.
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
    // The path may have been written on another system, so only its end counts.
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

/// By its numbers, or else, as for a commit's hash, by its time.
fn recency(version: &Path) -> impl Ord + use<> {
    let name = version.file_name().unwrap_or_default().to_string_lossy();
    let parts = name.trim_start_matches('v').split(['.', '-']);
    let numbers: Vec<u64> = parts.map_while(|part| part.parse().ok()).collect();
    (numbers, version.metadata().and_then(|about| about.modified()).ok())
}
