//! Loaders are the programs that read skills, such as Claude Code or Codex. This module describes
//! where each one looks for skills, and how it treats a skill that breaks a rule.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Requirement, Rule, RuleId};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Loader {
    pub id: String,
    pub name: String,
    pub role: LoaderRole,
    pub basis: Basis,
    /// The folders of a project in which the loader looks for skills. If both `project` and
    /// `personal` are empty, the loader reads whichever folder it is given.
    #[serde(default)]
    pub project: Vec<String>,
    /// The folders in which the loader looks for skills, relative to the home folder.
    #[serde(default)]
    pub personal: Vec<String>,
    /// The loader's main folder for skills, such as `.claude/skills`. A project's skill counts as
    /// installed if it is in any loader's main folder. No two loaders have the same main folder.
    main_folder: Option<String>,
    /// The folders in which the loader treats every Markdown file as a skill.
    #[serde(default)]
    pub flat: Vec<String>,
    /// The loader's folders for plugins and other kinds of file, relative to the home folder.
    #[serde(default)]
    pub other_personal: Vec<String>,
    /// The loader's internal folders. skillfmt never searches them.
    #[serde(default)]
    pub storage: Vec<String>,
    pub budget: Option<Budget>,
    /// The folders in the home folder that the user can move with an environment variable. A
    /// subfolder is listed before its parent: `.claude/plugins`, then `.claude`.
    #[serde(default)]
    pub moves: Vec<Movable>,
    /// How many levels deep the loader looks for skills. `None` if there is no known limit.
    pub depth: Option<usize>,
    /// The frontmatter keys that this loader uses and Claude Code does not.
    #[serde(default)]
    pub reads: Vec<String>,
    /// Requirements on field values that this loader has and other loaders do not.
    #[serde(default)]
    pub requirements: Vec<Requirement>,
    /// The size in bytes of the largest file that the loader accepts, if it has a limit.
    pub largest_file: Option<usize>,
    /// The fields that the loader repairs by itself: if the field's line is not valid YAML, the
    /// loader puts the value in quotes.
    #[serde(default)]
    pub requotes: Vec<String>,
    /// Whether the loader obeys `disable-model-invocation`. `None` if that is not known.
    pub obeys_manual_only: Option<bool>,
    /// The loader's own equivalent of `disable-model-invocation`: a setting in a YAML file in the
    /// skill's folder, which must be set to false.
    pub manual_switch: Option<Setting>,
    /// If true, `skillfmt why` gives this loader no row of its own when the skill works in it and
    /// is not installed in any loader's folder.
    #[serde(default)]
    pub brief: bool,
    /// The loader rejects a skill that breaks one of these rules.
    #[serde(default)]
    fails: Vec<RuleId>,
    /// The loader loads a skill that breaks one of these rules, but part of the skill is lost.
    #[serde(default)]
    degraded: Vec<RuleId>,
    /// If a skill breaks one of these rules, the loader reads only its body. It then sees no
    /// fields, so faults in the fields do not matter.
    #[serde(default)]
    blind: Vec<RuleId>,
    /// The loader is known to work normally with a skill that breaks these rules. If `basis` is
    /// [`Basis::Run`], the same is assumed for rules that none of the four lists contains.
    #[serde(default)]
    works: Vec<RuleId>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setting {
    pub file: String,
    /// The path of the key, with dots between the levels.
    pub key: String,
}

/// The space that an agent allows for the descriptions of all skills together.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    /// The budget as a fraction of the model's context window.
    pub share: f64,
    /// The budget in characters, used if the size of the context window is not known.
    pub fallback: Option<usize>,
    /// The most characters that the agent shows of one description. `None` means the limit of the
    /// rule `listing-truncated`.
    pub longest: Option<usize>,
    /// The template for one skill in the agent's list, with `{name}`, `{description}` and `{path}`.
    /// Claude Code has no template, because Rust code builds its lines.
    pub line: Option<String>,
    /// The setting that lets the user change the budget. Its value is a number of tokens, and it is
    /// in a TOML file in the home folder.
    pub setting: Option<Setting>,
    /// What happens when the budget is exceeded. Messages use it as the end of a sentence.
    pub consequence: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Movable {
    pub folder: String,
    /// The environment variable that sets another location for the folder.
    pub variable: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LoaderRole {
    Agent,
    /// A library or an installer.
    Framework,
    /// A program that only checks skills, and does not run them.
    Validator,
}

/// How we know the loader's behaviour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// We ran the loader's own loading code.
    Run,
    /// We read its source code or its documentation.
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
    /// In a rule's `loaders` table, this key stands for every loader that is not listed.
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

    /// The parents of the loader's skill folders, such as `.claude` or `.config/opencode`.
    pub fn homes(&self) -> impl Iterator<Item = &str> {
        self.folders().filter_map(|folder| Some(folder.rsplit_once('/')?.0))
    }

    /// The [`Self::homes`] folders that no other loader uses. If one of them exists on disk, the
    /// user probably uses this loader.
    pub fn own_homes(&self) -> impl Iterator<Item = &str> {
        let others = || loaders().iter().filter(|other| other.id != self.id);
        self.homes().filter(move |home| !others().flat_map(Self::homes).any(|it| it == *home))
    }

    /// Whether a skill in `folder` was probably installed for this loader. That is false if
    /// `folder` is the main folder of another loader.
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

    /// Returns the worst effect that the `broken` rules have on a skill in this loader, and the
    /// rules that cause that effect.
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

    /// Whether this loader finds a skill that is installed at `place`.
    pub fn looks_in(&self, place: &InstallLocation) -> bool {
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

/// Where a skill is installed, within the folders that loaders read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct InstallLocation {
    /// Such as `.agents/skills`.
    pub folder: &'static str,
    pub is_personal: bool,
    /// How deep the skill is in that folder. It is 1 for `NAME/SKILL.md`.
    pub depth: usize,
    pub readers: Readers,
}

/// Which loaders read a skills folder. Usually all do, but a variable such as `CODEX_HOME` moves
/// the folder for one loader only.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Readers {
    All,
    /// Only this loader, because its environment variable moved the folder here.
    Only(&'static str),
    /// All except this loader, because its environment variable moved the folder elsewhere.
    AllBut(&'static str),
}

/// The skill folders of all loaders, without duplicates.
static FOLDERS: LazyLock<BTreeSet<&String>> = LazyLock::new(|| {
    loaders().iter().flat_map(|loader| loader.project.iter().chain(&loader.personal)).collect()
});

/// A faster `Path::ends_with`. It first searches the path's text for the first component of
/// `folder`, which rules out most paths.
pub fn ends_with_folder(path: &Path, folder: &str) -> bool {
    let first = folder.split_once('/').map_or(folder, |(first, _)| first);
    path.to_str().is_none_or(|text| text.contains(first)) && path.ends_with(folder)
}

impl InstallLocation {
    /// Whether some loader treats every Markdown file in this folder as a skill.
    pub fn is_flat(&self) -> bool {
        loaders().iter().flat_map(|loader| &loader.flat).any(|flat| flat == self.folder)
    }

    /// Finds where `skill` is installed. Returns `None` if it is not in any loader's folder.
    /// Callers then assume that the skill is meant for publishing, so that any loader may read it.
    pub fn of(skill: &Path, home: Option<&Path>) -> Option<Self> {
        let is_for_skills =
            |above: &Path| above.file_name().is_some_and(|it| it == "skills" || it == "skill");
        for (depth, above) in
            skill.ancestors().skip(1).enumerate().filter(|(_, above)| is_for_skills(above))
        {
            if let Some(folder) = FOLDERS.iter().find(|folder| ends_with_folder(above, folder)) {
                let is_personal = home.is_some_and(|home| home.join(folder) == above);
                return Some(Self { folder, is_personal, depth, readers: Readers::All });
            }
        }
        None
    }
}

/// What happens in one loader when a skill breaks a rule, ordered from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Works,
    /// The skill loads, but part of it is lost.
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
    /// Adds the effects that `rules/loaders.toml` lists for this built-in rule.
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

    /// Whether some loader is known to reject a skill that breaks the rule, or to lose part of it.
    pub fn affect_any(&self) -> bool {
        self.0.values().any(|effect| matches!(effect, Effect::Degraded | Effect::Fails))
    }

    /// Whether some loader with this role rejects a skill that breaks the rule.
    pub fn stops(&self, role: LoaderRole) -> bool {
        let mut loaders = loaders().iter().filter(|loader| loader.role == role);
        loaders.any(|loader| self.on(&loader.id) == Some(Effect::Fails))
    }

    /// The effect on the loader with this id. `None` if the rule has nothing to do with loaders.
    pub fn on(&self, loader: &str) -> Option<Effect> {
        if self.0.is_empty() {
            return None;
        }
        Some(self.0.get(loader).or(self.0.get(Loader::OTHERS)).copied().unwrap_or(Effect::Unknown))
    }
}
