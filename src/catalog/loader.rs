//! The programs that read skills, and what each does about a fault.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Demand, Rule, RuleId};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Loader {
    pub id: String,
    pub name: String,
    pub role: LoaderRole,
    pub basis: Basis,
    /// Its folders in a project. With none here or in `personal`, it reads the folder that it is given.
    #[serde(default)]
    pub project: Vec<String>,
    /// Its folders in the home folder.
    #[serde(default)]
    pub personal: Vec<String>,
    /// The one of its folders that makes a project's skills count as installed. Several loaders may
    /// read it, but only one names it.
    main_folder: Option<String>,
    /// Those of its folders in which it takes any Markdown file for a skill.
    #[serde(default)]
    pub flat: Vec<String>,
    /// Its folders of plugins and of other kinds of file, in the home folder.
    #[serde(default)]
    pub other_personal: Vec<String>,
    /// The folders that it keeps for itself, which no search enters.
    #[serde(default)]
    pub storage: Vec<String>,
    pub budget: Option<Budget>,
    /// The folders in the home folder that it lets the user move, innermost first.
    #[serde(default)]
    pub moves: Vec<Movable>,
    /// How many folders deep a skill may lie in them, if that is known and limited.
    pub depth: Option<usize>,
    /// The keys that it acts on and Claude Code does not.
    #[serde(default)]
    pub reads: Vec<String>,
    /// What it alone requires of a field.
    #[serde(default)]
    pub demands: Vec<Demand>,
    /// In bytes, if it has a limit.
    pub largest_file: Option<usize>,
    /// The fields whose one line it puts in quotes, if that line is not valid YAML.
    #[serde(default)]
    pub requotes: Vec<String>,
    /// Whether `disable-model-invocation` keeps its model from starting a skill, if that is known.
    pub heeds_manual_only: Option<bool>,
    /// Its own way to do that: a setting in a YAML file in the skill's folder, set to false.
    pub manual_switch: Option<Setting>,
    /// Whether `why` leaves out its row for a skill that is being published and works in it.
    #[serde(default)]
    pub brief: bool,
    /// The rules for whose fault it rejects a skill.
    #[serde(default)]
    fails: Vec<RuleId>,
    /// Those with which it loads a skill, and loses something.
    #[serde(default)]
    degraded: Vec<RuleId>,
    /// Those with which it loads the body and sees no field, nor any fault of one.
    #[serde(default)]
    blind: Vec<RuleId>,
    /// Those that it is known not to mind. One that was run minds only what it lists.
    #[serde(default)]
    works: Vec<RuleId>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setting {
    pub file: String,
    /// With dots between the levels.
    pub key: String,
}

/// The room that an agent gives to all descriptions together.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    /// The part of the model's context.
    pub share: f64,
    /// The characters that it allows if the size of the context is not known.
    pub fallback: Option<usize>,
    /// The characters that it lists of one description, if not those of `listing-truncated`.
    pub longest: Option<usize>,
    /// How it lists a skill, with `{name}`, `{description}` and `{path}`. Claude Code's is in code.
    pub line: Option<String>,
    /// Where in a TOML file of the home folder the user sets the budget, in tokens.
    pub setting: Option<Setting>,
    /// What happens above the budget, as the end of a sentence.
    pub consequence: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Movable {
    pub folder: String,
    /// The environment variable that names another place for it.
    pub variable: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LoaderRole {
    Agent,
    /// A library or an installer.
    Framework,
    /// It judges a skill and runs none.
    Validator,
}

/// How its behaviour is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// Its loading function was called.
    Run,
    /// From its source or its documentation.
    Read,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    loader: Vec<Loader>,
}

pub fn loaders() -> &'static [Loader] {
    static TABLE: LazyLock<Table> = LazyLock::new(|| super::embedded(table!("loaders")));
    &TABLE.loader
}

impl Loader {
    pub const CLAUDE_CODE: &str = "claude-code";
    pub const SKILLS_REF: &str = "skills-ref";
    pub const UPLOAD: &str = "upload";
    /// In a rule's table, every loader that it does not name.
    pub const OTHERS: &str = "others";

    pub fn named(id: &str) -> Option<&'static Self> {
        loaders().iter().find(|loader| loader.id == id)
    }

    pub fn main_folders() -> impl Iterator<Item = &'static str> {
        loaders().iter().filter_map(|loader| loader.main_folder.as_deref())
    }

    pub fn claude_folder() -> &'static str {
        let folder = Self::named(Self::CLAUDE_CODE).and_then(|it| it.main_folder.as_deref());
        folder.expect("a test reads it")
    }

    pub fn has_folders(&self) -> bool {
        self.folders().next().is_some()
    }

    fn folders(&self) -> impl Iterator<Item = &str> {
        self.project.iter().chain(&self.personal).map(String::as_str)
    }

    /// The folders that hold its folders of skills, such as `.claude` or `.config/opencode`.
    pub fn homes(&self) -> impl Iterator<Item = &str> {
        self.folders().filter_map(|folder| Some(folder.rsplit_once('/')?.0))
    }

    /// Those that no other loader has. Where one exists, somebody uses this loader.
    pub fn own_homes(&self) -> impl Iterator<Item = &str> {
        let others = || loaders().iter().filter(|other| other.id != self.id);
        self.homes().filter(move |home| !others().flat_map(Self::homes).any(|it| it == *home))
    }

    /// Whether a skill in this folder, which it reads, was put there for it and not for another.
    pub fn is_first_reader_of(&self, folder: &str) -> bool {
        self.main_folder.as_deref() == Some(folder) || !Self::main_folders().any(|it| it == folder)
    }

    fn listed_effect(&self, rule: &RuleId) -> Option<Effect> {
        let lists = [
            (&self.fails, Effect::Fails),
            (&self.degraded, Effect::Degraded),
            (&self.blind, Effect::Degraded),
            (&self.works, Effect::Works),
        ];
        lists.iter().find(|(ids, _)| ids.contains(rule)).map(|(_, effect)| *effect)
    }

    #[cfg(test)]
    pub fn listed_rules(&self) -> impl Iterator<Item = &RuleId> {
        [&self.fails, &self.degraded, &self.blind, &self.works].into_iter().flatten()
    }

    /// What becomes of a skill that breaks these rules, and the ones that decide it.
    pub fn judge<'r>(&self, broken: &[&'r Rule]) -> (Effect, Vec<&'r Rule>) {
        let blinds = |rule: &Rule| self.blind.contains(&rule.id);
        let is_blind = broken.iter().any(|rule| blinds(rule));
        let mut deciding: Vec<&Rule> =
            broken.iter().copied().filter(|rule| !is_blind || blinds(rule)).collect();
        let effect_of = |rule: &Rule| rule.loaders.on(&self.id).unwrap_or(Effect::Works);
        let worst = deciding.iter().map(|rule| effect_of(rule)).max().unwrap_or(Effect::Works);
        deciding.retain(|rule| effect_of(rule) == worst && worst != Effect::Works);
        deciding.sort_by_key(|rule| &rule.id);
        deciding.dedup_by_key(|rule| &rule.id);
        (worst, deciding)
    }

    /// Whether it finds a skill that is installed at this place.
    pub fn looks_in(&self, place: &Place) -> bool {
        let folders = if place.is_personal { &self.personal } else { &self.project };
        let is_near = self.depth.is_none_or(|most| place.depth <= most);
        let is_read = match place.readers {
            Readers::All => true,
            Readers::Only(id) => id == self.id,
            Readers::AllBut(id) => id != self.id,
        };
        !self.has_folders() || (is_near && is_read && folders.iter().any(|own| own == place.folder))
    }
}

/// Where in some loader's folder a skill lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    /// Such as `.agents/skills`.
    pub folder: &'static str,
    pub is_personal: bool,
    /// 1 for `NAME/SKILL.md` in that folder.
    pub depth: usize,
    pub readers: Readers,
}

/// Which of the loaders that know a folder read it at this place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Readers {
    All,
    /// The loader's variable has moved the folder here.
    Only(&'static str),
    /// It has moved the folder away.
    AllBut(&'static str),
}

/// The folders of all loaders, each once.
static FOLDERS: LazyLock<BTreeSet<&String>> = LazyLock::new(|| {
    loaders().iter().flat_map(|loader| loader.project.iter().chain(&loader.personal)).collect()
});

impl Place {
    /// Whether a loader takes any Markdown file here for a skill.
    pub fn is_flat(&self) -> bool {
        loaders().iter().flat_map(|loader| &loader.flat).any(|flat| flat == self.folder)
    }

    /// `None` for a skill that is being published, and may meet any loader.
    pub fn of(skill: &Path, home: Option<&Path>) -> Option<Self> {
        let is_for_skills =
            |above: &Path| above.file_name().is_some_and(|it| it == "skills" || it == "skill");
        for (depth, above) in
            skill.ancestors().skip(1).enumerate().filter(|(_, above)| is_for_skills(above))
        {
            if let Some(folder) = FOLDERS.iter().find(|folder| above.ends_with(folder)) {
                let is_personal = home.is_some_and(|home| home.join(folder) == above);
                return Some(Self { folder, is_personal, depth, readers: Readers::All });
            }
        }
        None
    }
}

/// From best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Works,
    /// It loads, but something is lost.
    Degraded,
    Unknown,
    Fails,
}

impl Effect {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Works => "works",
            Self::Degraded => "degraded",
            Self::Unknown => "unknown",
            Self::Fails => "fails",
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct Effects(pub BTreeMap<String, Effect>);

impl Effects {
    /// Adds what the loaders' tables say of a shipped rule.
    pub(super) fn complete(&mut self, rule: &RuleId) {
        for loader in loaders() {
            self.0.extend(loader.listed_effect(rule).map(|effect| (loader.id.clone(), effect)));
        }
        if !self.0.is_empty() && !self.0.contains_key(Loader::OTHERS) {
            for loader in loaders().iter().filter(|loader| loader.basis == Basis::Run) {
                self.0.entry(loader.id.clone()).or_insert(Effect::Works);
            }
        }
    }

    /// Whether the fault is known to make a difference to some loader.
    pub fn affect_any(&self) -> bool {
        self.0.values().any(|effect| matches!(effect, Effect::Degraded | Effect::Fails))
    }

    /// Whether a loader of this role rejects a skill for the fault.
    pub fn stops(&self, role: LoaderRole) -> bool {
        let mut loaders = loaders().iter().filter(|loader| loader.role == role);
        loaders.any(|loader| self.on(&loader.id) == Some(Effect::Fails))
    }

    /// `None` for a rule that is not about loaders at all.
    pub fn on(&self, loader: &str) -> Option<Effect> {
        if self.0.is_empty() {
            return None;
        }
        Some(self.0.get(loader).or(self.0.get(Loader::OTHERS)).copied().unwrap_or(Effect::Unknown))
    }
}
