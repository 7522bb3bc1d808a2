//! Finds the files that match the setting `lint.references`. Their references to skills are
//! checked.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobBuilder;

use super::inventory::Inventory;
use crate::catalog::Policy;
use crate::rules::wording::excerpt;
use crate::rules::{Disk, SourceFile, Trouble};
use crate::workspace::{RealDisk, paths};

/// Returns the files that match `lint.references`, for each configuration inside a folder that the
/// user named.
pub fn files(inventory: &Inventory, troubles: &mut Vec<Trouble>) -> Vec<(SourceFile, Arc<Policy>)> {
    let mut seen = BTreeSet::new();
    let mut files = Vec::new();
    for (root, policy) in &inventory.roots {
        let Some(config) = inventory.setup(policy).map(|setup| &setup.config) else { continue };
        if !config.folder().starts_with(root) {
            continue;
        }
        for pattern in config.lint().references.iter().map(|pattern| pattern.get_ref()) {
            let found = match (pattern.strip_prefix("~/"), &inventory.home) {
                (Some(glob), Some(home)) => matching(&home.folder, glob),
                (Some(_), None) => continue,
                (None, _) => matching(&config.folder(), pattern),
            };
            if found.is_empty() {
                let message =
                    format!("`references` names {}, which matches no file", excerpt(pattern));
                troubles.push(Trouble::warning(config.path().unwrap_or(root), message));
            }
            for path in found.into_iter().filter(|path| seen.insert(path.clone())) {
                if let Ok(text) = RealDisk.read(&path) {
                    files.push(((path, text), Arc::clone(policy)));
                }
            }
        }
    }
    files
}

/// Returns the files that match `glob`. For `docs/rules/*.md`, only `docs/rules` is searched.
fn matching(base: &Path, glob: &str) -> Vec<PathBuf> {
    let Some(wild) = glob.find(['*', '?', '[', '{']) else {
        return Some(paths::absolute(&base.join(glob)))
            .filter(|file| file.is_file())
            .into_iter()
            .collect();
    };
    let (fixed, rest) = glob.split_at(glob[..wild].rfind('/').map_or(0, |at| at + 1));
    let Ok(matcher) =
        GlobBuilder::new(rest).literal_separator(true).build().map(|glob| glob.compile_matcher())
    else {
        return Vec::new();
    };
    let folder = paths::absolute(&base.join(fixed));
    RealDisk
        .files_below(&folder)
        .filter(|file| file.strip_prefix(&folder).is_ok_and(|path| matcher.is_match(path)))
        .collect()
}
