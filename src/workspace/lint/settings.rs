//! The agents' own settings: which skills they turn off, and how much room descriptions get.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde_json::Value;
use toml_edit::DocumentMut;

use crate::rules::project::budget::{Agent, Budgets};
use crate::rules::project::{Access, Profile, Switch};
use crate::rules::wording::excerpt;
use crate::rules::{Disk, Plugin, Source, Trouble};
use crate::workspace::decode::decode;
use crate::workspace::{Home, RealDisk, paths, plugins};

/// The settings of the working folder, and of each other project that has a skill in the run.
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

    /// One warning for each file of settings that cannot be read.
    pub fn troubles(&self) -> Vec<Trouble> {
        let all = self.elsewhere.values().chain([&self.here]);
        let mut troubles: Vec<_> = all.flat_map(|settings| settings.troubles.clone()).collect();
        troubles.sort_by(|a, b| a.path.cmp(&b.path));
        troubles.dedup_by(|a, b| a.path == b.path);
        troubles
    }
}

/// Describes each agent setting that would stop matching the skill in `file` if its name changed
/// from `old` to its folder's name.
pub fn lost_with_name(file: &Path, old: &str) -> Vec<String> {
    let Some(folder) = file.parent() else { return Vec::new() };
    let new = folder.file_name().unwrap_or_default().to_string_lossy();
    let home = Home::current();
    // A personal skill belongs to no project, so use the settings of the working folder for it.
    let is_personal = home.is_some_and(|home| file.starts_with(home.path(".claude")));
    let here = paths::absolute(if is_personal { Path::new(".") } else { folder });
    let settings = AgentSettings::read(&here, home);
    let plugin = folder.parent().and_then(plugins::of_folder).map(|(_, plugin)| plugin.name);
    let names = |name: &str| match &plugin {
        Some(plugin) => vec![format!("{plugin}:{name}")],
        None => vec![name.to_owned(), new.to_string()],
    };
    let mut lost = settings.lost_rules(&names(old), &names(&new));
    if plugin.is_none() {
        lost.extend(settings.lost_override(old, &new));
    }
    let is_claudes = |file: &&PathBuf| file.extension().is_some_and(|end| end == "json");
    let unread = settings.troubles.iter().map(|trouble| &trouble.path).filter(is_claudes);
    lost.extend(unread.map(|file| {
        format!("{} cannot be read, so check it for the old name.", RealDisk.shown(file))
    }));
    lost
}

/// The settings in `file`. One that is missing or empty has no settings, which is not an error.
fn load<T: Default>(
    file: &Path,
    parse: fn(&str) -> Result<T, String>,
    troubles: &mut Vec<Trouble>,
) -> T {
    let is_missing = |kind| matches!(kind, ErrorKind::NotFound | ErrorKind::NotADirectory);
    let parsed = match paths::read(file) {
        Ok(bytes) => match decode(&bytes).text.trim_start_matches('\u{feff}') {
            text if text.trim().is_empty() => Ok(T::default()),
            text => parse(text),
        },
        Err(error) if is_missing(error.kind()) && !file.is_symlink() => Ok(T::default()),
        Err(error) => Err(paths::describe(&error)),
    };
    parsed.unwrap_or_else(|cause| {
        let message =
            format!("cannot be read, so its settings are not taken into account: {cause}");
        troubles.push(Trouble::warning(file, message));
        T::default()
    })
}

fn parse_json(text: &str) -> Result<Value, String> {
    match serde_json::from_str(text) {
        Ok(object @ Value::Object(_)) => Ok(object),
        Ok(_) => Err("it is not a JSON object".to_owned()),
        Err(error) => Err(format!("it is not valid JSON at line {}", error.line())),
    }
}

fn parse_toml(text: &str) -> Result<DocumentMut, String> {
    text.parse().map_err(|error: toml_edit::TomlError| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        format!("it is not valid TOML at line {}", before.split('\n').count())
    })
}

/// Whether a rule of `permissions` is about a skill with one of these names.
fn covers(rule: &str, names: &[String]) -> bool {
    let Some(pattern) = rule.strip_prefix("Skill(").and_then(|it| it.strip_suffix(')')) else {
        return rule == "Skill";
    };
    let pattern = pattern.trim_start_matches('/');
    let exact = pattern.strip_suffix(" *").or(pattern.strip_suffix(":*")).unwrap_or(pattern);
    let starts = |name: &String| pattern.strip_suffix('*').is_some_and(|it| name.starts_with(it));
    names.iter().any(|name| name == exact || starts(name))
}

pub struct AgentSettings {
    /// Claude Code's settings files that apply in one folder, highest precedence first.
    claude: Vec<(PathBuf, Value)>,
    /// The budgets that other agents' settings give, in tokens, by the agent's id.
    own_tokens: HashMap<&'static str, usize>,
    /// Whether the user's personal settings are included. Environment variables apply only then.
    is_personal: bool,
    /// The files that are there and cannot be read.
    troubles: Vec<Trouble>,
}

impl AgentSettings {
    fn read(here: &Path, home: Option<&Home>) -> Self {
        let own = |root: &Path| {
            ["settings.local.json", "settings.json"].map(|name| root.join(".claude").join(name))
        };
        let personal = home.map(|home| home.path(".claude/settings.json"));
        let files = paths::project_roots(here).flat_map(own).chain(personal);
        let mut troubles = Vec::new();
        let claude =
            files.map(|file| (file.clone(), load(&file, parse_json, &mut troubles))).collect();
        let tokens_of = |agent: Agent| {
            let setting = agent.budget().setting.as_ref()?;
            let settings = load(&home?.path(&setting.file), parse_toml, &mut troubles);
            let value =
                setting.key.split('.').try_fold(settings.as_item(), |it, key| it.get(key))?;
            Some((agent.id(), value.as_integer()?.try_into().ok()?))
        };
        let own_tokens = Agent::all().filter_map(tokens_of).collect();
        Self { claude, own_tokens, is_personal: home.is_some(), troubles }
    }

    fn number(&self, pointer: &str) -> Option<f64> {
        let value = self.claude.iter().find_map(|(_, settings)| settings.pointer(pointer))?;
        value.as_f64().or_else(|| value.as_str()?.parse().ok())
    }

    pub fn budgets(&self, context_tokens: Option<usize>) -> Budgets {
        const VARIABLE: &str = "SLASH_COMMAND_TOOL_CHAR_BUDGET";
        let variable = std::env::var(VARIABLE).ok().filter(|_| self.is_personal);
        let fixed = self.number(&format!("/env/{VARIABLE}")).or_else(|| variable?.parse().ok());
        Budgets {
            context_tokens,
            claude_fraction: self.number("/skillListingBudgetFraction"),
            claude_characters: fixed.map(|characters| characters as usize),
            claude_longest: self.number("/skillListingMaxDescChars").map(|most| most as usize),
            own_tokens: self.own_tokens.clone(),
        }
    }

    fn switch(&self, skill: &Profile) -> Option<Switch> {
        let folder = skill.skills_folder();
        if let Some(plugin) = folder.plugin.as_ref() {
            // `skillOverrides` does not apply to a plugin's skills.
            return self.disabled(plugin).or_else(|| self.denied(skill));
        }
        if !folder.is_claude {
            return None;
        }
        let overridden = self.overridden(skill);
        match overridden {
            Some(Switch { access: Access::Off, .. }) => overridden,
            _ => self.denied(skill).or(overridden),
        }
    }

    fn disabled(&self, plugin: &Plugin) -> Option<Switch> {
        let id = plugin.id.as_ref()?;
        let lists = self.claude.iter().map(|(file, settings)| (file, &settings["enabledPlugins"]));
        let lists: Vec<_> = lists.filter(|(_, list)| list.is_object()).collect();
        let reason = match lists.iter().find(|(_, list)| !list[id].is_null()) {
            Some((file, list)) if list[id] == false => {
                format!("`enabledPlugins` in {} turns off `{id}`", RealDisk.shown(file))
            }
            None if !plugin.is_on_by_default => {
                format!(
                    "`defaultEnabled` is false in the manifest of `{id}`, and `enabledPlugins` does not name it"
                )
            }
            _ => return None,
        };
        Some(Switch { access: Access::Off, reason })
    }

    /// The entry of `skillOverrides` that applies to a skill, and its file.
    fn override_of(&self, name: &str, folder: &str) -> Option<(&PathBuf, &str)> {
        self.claude.iter().find_map(|(file, settings)| {
            let overrides = &settings["skillOverrides"];
            Some((file, overrides[name].as_str().or(overrides[folder].as_str())?))
        })
    }

    fn lost_override(&self, old: &str, folder: &str) -> Option<String> {
        let (file, value) = self.override_of(old, folder)?;
        if self.override_of(folder, folder).is_some_and(|(_, kept)| kept == value) {
            return None;
        }
        let (file, value) = (RealDisk.shown(file), excerpt(value));
        Some(format!("`skillOverrides` in {file} says {value} for the old name only."))
    }

    fn overridden(&self, skill: &Profile) -> Option<Switch> {
        let (file, value) = self.override_of(&skill.name, &skill.folder)?;
        let access = match value {
            "off" => Access::Off,
            "user-invocable-only" => Access::UserOnly,
            "name-only" => Access::NameOnly,
            _ => return None,
        };
        Some(Switch {
            access,
            reason: format!("`skillOverrides` in {} says `{value}`", RealDisk.shown(file)),
        })
    }

    /// Finds a `permissions.deny` rule for this skill. It stops the model from starting the skill,
    /// but the user can still run the slash command.
    fn denied(&self, skill: &Profile) -> Option<Switch> {
        let names = [skill.full_name(), skill.folder.clone()];
        let names = &names[..if skill.namespace.is_some() || skill.is_command() { 1 } else { 2 }];
        let (file, rule) = self.rule_in("deny", names)?;
        let reason = format!("`permissions.deny` in {} has `{rule}`", RealDisk.shown(file));
        Some(Switch { access: Access::UserOnly, reason })
    }

    /// The first rule in this list of `permissions` that covers one of the names, and its file.
    fn rule_in(&self, list: &str, names: &[String]) -> Option<(&PathBuf, &str)> {
        self.claude.iter().find_map(|(file, settings)| {
            let rules = settings["permissions"][list].as_array()?;
            Some((file, rules.iter().filter_map(Value::as_str).find(|rule| covers(rule, names))?))
        })
    }

    /// Describes the `deny` and `ask` rules that match the `old` names and would be lost in a
    /// rename. A rule is not lost if an equally strict or stricter one matches the `new` names.
    fn lost_rules(&self, old: &[String], new: &[String]) -> Vec<String> {
        let lists =
            ["deny", "ask"].into_iter().take_while(|list| self.rule_in(list, new).is_none());
        let sentence = |list| {
            let (file, rule) = self.rule_in(list, old)?;
            let (file, rule) = (RealDisk.shown(file), excerpt(rule));
            Some(format!("{rule} in `permissions.{list}` of {file} does not match the new name."))
        };
        lists.filter_map(sentence).collect()
    }
}
