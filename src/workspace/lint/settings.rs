//! The agents' own settings: which skills they turn off, and how much room descriptions get.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;
use toml_edit::DocumentMut;

use crate::rules::project::budget::Budgets;
use crate::rules::project::{Left, Profile, Switch};
use crate::rules::{Disk, Plugin, Source};
use crate::workspace::{Home, RealDisk, paths, plugins};

/// Those of the working folder, and of each other project that has a skill in the run.
pub struct Switches {
    pub here: AgentSettings,
    working: PathBuf,
    elsewhere: HashMap<PathBuf, AgentSettings>,
}

impl Switches {
    pub fn read(home: Option<&Home>) -> Self {
        let working = paths::absolute(Path::new("."));
        Self { here: AgentSettings::read(&working, home), working, elsewhere: HashMap::new() }
    }

    pub fn of(&mut self, skill: &Profile, home: Option<&Home>) -> Option<Switch> {
        let folder = skill.skills_folder();
        let settings = match &folder.root {
            Some(root) if folder.source == Source::Project && !self.working.starts_with(root) => {
                self.elsewhere
                    .entry(root.clone())
                    .or_insert_with(|| AgentSettings::read(root, home))
            }
            _ => &self.here,
        };
        settings.switch(skill)
    }
}

pub struct AgentSettings {
    /// Claude Code's files that hold in one folder, strongest first.
    claude: Vec<(PathBuf, Value)>,
    /// Codex's `config.toml`.
    codex: DocumentMut,
    /// Whether the personal settings count, and with them this process's variables.
    is_personal: bool,
}

impl AgentSettings {
    fn read(here: &Path, home: Option<&Home>) -> Self {
        let own = |root: &Path| {
            ["settings.local.json", "settings.json"].map(|name| root.join(".claude").join(name))
        };
        let personal = home.map(|home| home.path(".claude/settings.json"));
        let files = paths::project_roots(here).flat_map(own).chain(personal);
        let codex = home.and_then(|home| RealDisk.read(&home.path(".codex/config.toml")).ok());
        Self {
            claude: files.map(|file| (file.clone(), plugins::read_json(&file))).collect(),
            codex: codex.and_then(|text| text.parse().ok()).unwrap_or_default(),
            is_personal: home.is_some(),
        }
    }

    fn number(&self, pointer: &str) -> Option<f64> {
        let value = self.claude.iter().find_map(|(_, settings)| settings.pointer(pointer))?;
        value.as_f64().or_else(|| value.as_str()?.parse().ok())
    }

    pub fn budgets(&self, context_tokens: Option<usize>) -> Budgets {
        const VARIABLE: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";
        let variable = std::env::var(VARIABLE).ok().filter(|_| self.is_personal);
        let fixed = self.number(&format!("/env/{VARIABLE}")).or_else(|| variable?.parse().ok());
        let codex = self.codex.get("skills").and_then(|skills| skills.get("max_context_tokens"));
        Budgets {
            context_tokens,
            claude_fraction: self.number("/skillListingBudgetFraction"),
            claude_characters: fixed.map(|characters| characters as usize),
            claude_longest: self.number("/skillListingMaxDescChars").map(|most| most as usize),
            codex_tokens: codex.and_then(|tokens| tokens.as_integer()?.try_into().ok()),
        }
    }

    fn switch(&self, skill: &Profile) -> Option<Switch> {
        let folder = skill.skills_folder();
        if let Some(plugin) = folder.plugin.as_ref() {
            // Overrides do not reach a plugin's skills.
            return self.disabled(plugin).or_else(|| self.denied(skill));
        }
        if !folder.is_claude {
            return None;
        }
        let overridden = self.overridden(skill);
        match overridden {
            Some(Switch { left: Left::Nothing, .. }) => overridden,
            _ => self.denied(skill).or(overridden),
        }
    }

    /// Where no file has `enabledPlugins` at all, nothing is known.
    fn disabled(&self, plugin: &Plugin) -> Option<Switch> {
        let id = plugin.id.as_ref()?;
        let lists = self.claude.iter().map(|(file, settings)| (file, &settings["enabledPlugins"]));
        let lists: Vec<_> = lists.filter(|(_, list)| list.is_object()).collect();
        let (file, verdict) = match lists.iter().find(|(_, list)| !list[id].is_null()) {
            Some((file, list)) if list[id] == false => (file, "turns off"),
            Some(_) => return None,
            None => (&lists.last()?.0, "does not name"),
        };
        let reason = format!("`enabledPlugins` in {} {verdict} `{id}`", RealDisk.shown(file));
        Some(Switch { left: Left::Nothing, reason })
    }

    fn overridden(&self, skill: &Profile) -> Option<Switch> {
        let (file, value) = self.claude.iter().find_map(|(file, settings)| {
            let overrides = &settings["skillOverrides"];
            Some((file, overrides[&skill.name].as_str().or(overrides[&skill.folder].as_str())?))
        })?;
        let left = match value {
            "off" => Left::Nothing,
            "user-invocable-only" => Left::Command,
            "name-only" => Left::Name,
            _ => return None,
        };
        Some(Switch {
            left,
            reason: format!("`skillOverrides` in {} says `{value}`", RealDisk.shown(file)),
        })
    }

    /// A rule that denies the `Skill` tool stops the model, and not the slash command.
    fn denied(&self, skill: &Profile) -> Option<Switch> {
        let names = [skill.full_name(), skill.folder.clone()];
        let names = &names[..if skill.namespace.is_some() || skill.is_command() { 1 } else { 2 }];
        let denies = |rule: &&str| {
            let Some(pattern) = rule.strip_prefix("Skill(").and_then(|it| it.strip_suffix(')'))
            else {
                return *rule == "Skill";
            };
            let pattern = pattern.trim_start_matches('/');
            let exact =
                pattern.strip_suffix(" *").or(pattern.strip_suffix(":*")).unwrap_or(pattern);
            let starts =
                |name: &String| pattern.strip_suffix('*').is_some_and(|it| name.starts_with(it));
            names.iter().any(|name| name == exact || starts(name))
        };
        self.claude.iter().find_map(|(file, settings)| {
            let mut denied =
                settings["permissions"]["deny"].as_array()?.iter().filter_map(Value::as_str);
            let rule = denied.find(denies)?;
            let reason = format!("`permissions.deny` in {} has `{rule}`", RealDisk.shown(file));
            Some(Switch { left: Left::Command, reason })
        })
    }
}
