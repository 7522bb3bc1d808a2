//! The settings of Claude Code that turn a skill off.

use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::rules::project::Profile;
use crate::rules::{Disk, Source};
use crate::workspace::{RealDisk, paths};

/// How much of a skill a setting leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Left {
    Nothing,
    /// Only a person can invoke it.
    Command,
    /// The model sees its name, and not its description.
    Name,
}

pub struct Switch {
    pub left: Left,
    /// The setting and its file.
    pub reason: String,
}

/// The settings files that hold in the working folder, strongest first.
#[derive(Debug, Clone, Default)]
pub struct Switches(Vec<(PathBuf, Value)>);

impl Switches {
    pub fn read(here: &Path, home: Option<&Path>) -> Self {
        let own = |root: &Path| {
            ["settings.local.json", "settings.json"].map(|name| root.join(".claude").join(name))
        };
        let personal = home.map(|home| home.join(".claude/settings.json"));
        let files = paths::project_roots(here).flat_map(own).chain(personal);
        let parse = |file: PathBuf| {
            let text = RealDisk.read(&file).ok()?;
            Some((file, serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?))
        };
        Self(files.filter_map(parse).collect())
    }

    pub fn of(&self, skill: &Profile) -> Option<Switch> {
        let is_plugin = skill.skills_folder().source == Source::Plugin;
        if !skill.skills_folder().is_claude && !is_plugin {
            return None;
        }
        let overridden = if is_plugin { None } else { self.overridden(skill) };
        match overridden {
            Some(Switch { left: Left::Nothing, .. }) => overridden,
            _ => self.denied(skill).or(overridden),
        }
    }

    fn overridden(&self, skill: &Profile) -> Option<Switch> {
        let (file, value) = self.0.iter().find_map(|(file, settings)| {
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
        let name = skill.full_name();
        let rules = [
            "Skill".to_owned(),
            format!("Skill({name})"),
            format!("Skill({name} *)"),
            format!("Skill({name}:*)"),
        ];
        self.0.iter().find_map(|(file, settings)| {
            let mut denied =
                settings["permissions"]["deny"].as_array()?.iter().filter_map(Value::as_str);
            let rule = denied.find(|rule| rules.iter().any(|own| own == rule))?;
            let reason = format!("`permissions.deny` in {} has `{rule}`", RealDisk.shown(file));
            Some(Switch { left: Left::Command, reason })
        })
    }
}
