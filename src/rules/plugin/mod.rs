//! A plugin's `plugin.json` and `marketplace.json`: what they load, and what is wrong in them.

mod form;
mod layout;
mod manifest;
mod paths;

use std::path::Path;

use super::{Diagnostic, Disk};
use crate::catalog::Severity;
pub use layout::{Component, Layout, Manifests};
pub use manifest::{Definition, Manifest, json_fault};
pub use paths::as_typed;

/// The folder that contains both manifests.
pub const FOLDER: &str = ".claude-plugin";

pub fn is_manifest(path: &Path) -> bool {
    let is_called = |name: &&str| path.ends_with(Path::new(FOLDER).join(name));
    [manifest::OWN, manifest::MARKETPLACE].iter().any(is_called)
}

/// The plugins whose manifests are in or above `folder`, nearest first.
pub fn around(folder: &Path, disk: &dyn Disk) -> Vec<Layout> {
    /// How many parent folders are searched. Real manifests do not point deeper than this.
    const DEEPEST: usize = 8;
    let mut layouts: Vec<Layout> = Vec::new();
    for manifests in folder.ancestors().take(DEEPEST).filter_map(|above| disk.manifests(above)) {
        for layout in manifests.plugins.iter().filter(|it| it.is_near(folder)) {
            // If a plugin was found both with and without its marketplace entry, keep the version
            // with the entry, which includes the plugin's own manifest too.
            layouts.retain(|known| known.root != layout.root || known.entry.is_some());
            layouts.push(layout.clone());
        }
    }
    layouts
}

/// What is wrong in one definition of a plugin. An error means that the plugin certainly fails to load.
fn faults_of(definition: &Definition, root: Option<&Path>, disk: &dyn Disk) -> Vec<Diagnostic> {
    let mut found = form::of_plugin(definition);
    found.extend(paths::of_plugin(definition, root, disk));
    found
}

/// Every fault of the manifests in one folder.
pub fn faults(manifests: &Manifests, disk: &dyn Disk) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    if let Some(own) = &manifests.own {
        found.extend(faults_of(&Definition::whole(own), Some(&manifests.top), disk));
    }
    if let Some(marketplace) = &manifests.marketplace {
        found.extend(form::of_marketplace(marketplace));
        for entry in Definition::entries(marketplace) {
            found.extend(faults_of(&entry, entry.source().as_deref(), disk));
        }
    }
    for layout in &manifests.plugins {
        found.extend(form::between_manifests(layout));
        found.extend(paths::left_out(layout, disk));
    }
    found
}

/// Returns the first problem that stops Claude Code from loading the plugin at all.
pub fn fatal_fault(layout: &Layout, disk: &dyn Disk) -> Option<Diagnostic> {
    let marketplace = layout.entry.iter().flat_map(|entry| form::of_marketplace(&entry.manifest));
    let definitions = layout.own.iter().chain(&layout.entry);
    let own = definitions.flat_map(|definition| faults_of(definition, Some(&layout.root), disk));
    let mut all = marketplace.chain(own).chain(form::between_manifests(layout));
    all.find(|fault| fault.at_most == Severity::Error)
}
