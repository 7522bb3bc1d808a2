//! Works out from a plugin's manifests which files Claude Code loads, and under which plugin name.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::FOLDER;
use super::manifest::{Definition, MARKETPLACE, Manifest, OWN, below};
use crate::rules::Disk;

/// The manifests in one `.claude-plugin`, and the plugins that they define.
#[derive(Debug)]
pub struct Manifests {
    pub top: PathBuf,
    pub own: Option<Arc<Manifest>>,
    pub marketplace: Option<Arc<Manifest>>,
    pub plugins: Vec<Layout>,
}

impl Manifests {
    /// `top` is the folder that contains `.claude-plugin`.
    pub fn read(top: &Path, disk: &dyn Disk) -> Self {
        let [own, marketplace] = [OWN, MARKETPLACE].map(|name| Manifest::read(top, name, disk));
        let mut plugins = Vec::new();
        for entry in marketplace.iter().flat_map(Definition::entries) {
            let Some(root) = entry.source().filter(|root| disk.is_dir(root)) else { continue };
            let own = if root == top { own.clone() } else { Manifest::read(&root, OWN, disk) };
            plugins.push(Layout::new(root, own.as_ref(), Some(entry), disk));
        }
        if own.is_some() && !plugins.iter().any(|plugin| plugin.root == top) {
            plugins.push(Layout::new(top.to_owned(), own.as_ref(), None, disk));
        }
        Self { top: top.to_owned(), own, marketplace, plugins }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Component {
    Skills,
    Agents,
    Commands,
}

impl Component {
    pub const ALL: [Self; 3] = [Self::Skills, Self::Agents, Self::Commands];

    /// The name of this component's field in a manifest, which is also the name of its default
    /// folder.
    pub fn key(self) -> &'static str {
        match self {
            Self::Skills => "skills",
            Self::Agents => "agents",
            Self::Commands => "commands",
        }
    }
}

/// One plugin: its folder, its manifests, and the places that its files are loaded from.
#[derive(Debug, Clone)]
pub struct Layout {
    pub root: PathBuf,
    pub own: Option<Definition>,
    /// Its entry in a marketplace.
    pub entry: Option<Definition>,
    /// The files and folders that skills, agents and commands are loaded from, with one list for
    /// each.
    places: Arc<[Vec<PathBuf>; 3]>,
}

impl Layout {
    fn new(
        root: PathBuf,
        own: Option<&Arc<Manifest>>,
        entry: Option<Definition>,
        disk: &dyn Disk,
    ) -> Self {
        let layout = Self { root, own: own.map(Definition::whole), entry, places: Arc::default() };
        let places = Component::ALL.map(|component| layout.find_places(component, disk));
        Self { places: Arc::new(places), ..layout }
    }

    fn find_places(&self, component: Component, disk: &dyn Disk) -> Vec<PathBuf> {
        let listed_in = |definition: &Option<Definition>| -> Vec<PathBuf> {
            let paths = definition.iter().flat_map(|it| it.paths(component.key()));
            paths.filter_map(|(_, typed)| below(&self.root, typed)).collect()
        };
        let (mut places, of_entry) = (listed_in(&self.own), listed_in(&self.entry));
        let shares_root = self.entry.as_ref().is_some_and(|entry| entry.manifest.top == self.root);
        let picks_skills =
            shares_root && of_entry.iter().any(|place| *place != self.root && disk.is_dir(place));
        places.extend(of_entry);
        let default = self.root.join(component.key());
        match component {
            Component::Skills if places.is_empty() && !disk.is_dir(&default) => {
                places.push(self.root.join("SKILL.md"));
            }
            Component::Skills if !picks_skills => places.push(default),
            Component::Agents | Component::Commands if places.is_empty() => places.push(default),
            _ => {}
        }
        places
    }

    pub fn places(&self, component: Component) -> &[PathBuf] {
        &self.places[component as usize]
    }

    /// Whether `folder` is in the plugin, or is the parent of the plugin's folder.
    pub fn is_near(&self, folder: &Path) -> bool {
        folder.starts_with(&self.root) || self.root.parent() == Some(folder)
    }

    pub fn loads(&self, component: Component, file: &Path) -> bool {
        let is_in = |place: &PathBuf| match component {
            // `place` may be the skills folder, the skill's folder, or its SKILL.md. The last is a
            // mistake, but another check already warns about it in the manifest.
            Component::Skills => file.ancestors().take(3).any(|above| above == place),
            _ => file.starts_with(place) && (*place != self.root || file.parent() == Some(place)),
        };
        self.places(component).iter().any(is_in)
    }

    /// The plugin's name, which is the prefix in `PLUGIN:SKILL`.
    pub fn name(&self) -> Option<&str> {
        let definitions = self.own.iter().chain(&self.entry);
        definitions.into_iter().find_map(|definition| definition.json()["name"].as_str())
    }

    /// Whether the plugin is enabled if `enabledPlugins` does not mention it.
    pub fn is_on_by_default(&self) -> bool {
        let mut definitions = self.entry.iter().chain(&self.own);
        definitions.find_map(|it| it.json()["defaultEnabled"].as_bool()).unwrap_or(true)
    }

    /// The `plugin.json` or marketplace entry in which the author should list a new skill, agent or
    /// command. One that already has the component's field is preferred.
    pub fn definition_of(&self, component: Component) -> Option<&Definition> {
        let all = || self.entry.iter().chain(&self.own);
        all().find(|definition| !definition.json()[component.key()].is_null()).or(all().last())
    }

    pub fn hidden_folder(&self) -> PathBuf {
        self.root.join(FOLDER)
    }
}
