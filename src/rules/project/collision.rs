//! Name clashes between the skills and commands that one agent sees.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::{Collector, Profile, Project};
use crate::catalog;
use crate::catalog::{InstallLocation, RuleId};
use crate::rules::check::names;
use crate::rules::wording::{excerpt, listed};
use crate::rules::{Diagnostic, Disk, Role, SkillsFolder, Source};

pub const SHARED_PREFIX: RuleId = RuleId::SharedPrefix;

/// Groups the skills by the folder that contains them. The group for a project's Claude Code folder
/// also gets the personal skills, because Claude Code loads them together.
pub fn skills_folders(all: &[Profile]) -> Vec<Vec<&Profile>> {
    let skills =
        || all.iter().filter(|skill| skill.kind().is_skill() && skill.shadowed_by.is_none());
    let mut skills_folders: BTreeMap<&OsStr, Vec<&Profile>> = BTreeMap::new();
    for skill in skills() {
        skills_folders.entry(skill.skills_folder().folder.as_os_str()).or_default().push(skill);
    }
    let personal: Vec<&Profile> =
        skills().filter(|skill| is_claude(skill, Source::Personal)).collect();
    for skills_folder in skills_folders
        .values_mut()
        .filter(|skills_folder| is_claude(skills_folder[0], Source::Project))
    {
        skills_folder.extend(&personal);
    }
    skills_folders.into_values().collect()
}

fn is_claude(skill: &Profile, source: Source) -> bool {
    skill.skills_folder().is_claude && skill.skills_folder().source == source
}

/// Works out the slash command of each Claude Code skill whose name another skill already has.
pub fn mark_taken_names(project: &mut Project, _: &mut Collector) {
    let (all, here) = (&mut project.profiles, project.disk.absolute(Path::new(".")));
    let is_in_project =
        [".git", ".claude"].iter().any(|sign| project.disk.exists(&here.join(sign)));
    // Returns the subproject that a skill is in, such as `apps/web` for `apps/web/.claude/skills`.
    let below = |skill: &Profile| {
        let root =
            skill.skills_folder().root.as_deref().filter(|_| is_claude(skill, Source::Project))?;
        let part = root.strip_prefix(&here).ok().filter(|_| is_in_project && root != here)?;
        let is_same_project = project.disk.project_folders(skill.path()).contains(&here);
        if is_same_project { Some(part.to_string_lossy().replace('\\', "/")) } else { None }
    };
    let mut owners: HashMap<String, Vec<PathBuf>> = HashMap::new();
    let is_claudes = |skill: &Profile| skill.kind().is_skill() && skill.skills_folder().is_claude;
    for skill in all.iter().filter(|skill| is_claudes(skill) && below(skill).is_none()) {
        owners.entry(skill.folder.clone()).or_default().push(skill.entry.real.clone());
    }
    let mut nested: HashMap<String, HashSet<PathBuf>> = HashMap::new();
    for skill in all.iter().filter(|skill| is_claudes(skill) && below(skill).is_some()) {
        nested.entry(skill.folder.clone()).or_default().insert(skill.entry.real.clone());
    }
    for skill in all.iter_mut().filter(|skill| is_claudes(skill)) {
        let is_taken = |name: &String| {
            owners.get(name).is_some_and(|files| !files.contains(&skill.entry.real))
        };
        let has_twin = nested.get(&skill.folder).is_some_and(|files| files.len() > 1);
        let namespace = if has_twin || is_taken(&skill.folder) { below(skill) } else { None };
        skill.is_name_taken = namespace.is_some() || is_taken(&skill.name);
        skill.namespace = namespace;
    }
}

/// Finds each skill or command that Claude Code ignores because another has the same name, and
/// records which file is used instead.
pub fn mark_shadowed(project: &mut Project, collector: &mut Collector) {
    let (all, disk) = (&mut project.profiles, project.disk);
    let skills = || all.iter().filter(|file| file.kind().is_skill());
    let mut by_folder_name: HashMap<&str, Vec<&Profile>> = HashMap::new();
    skills().for_each(|skill| by_folder_name.entry(&skill.folder).or_default().push(skill));
    let mut losers = Vec::new();
    for (index, file) in all.iter().enumerate() {
        // Skip a command that the user asked to check. It is in the list a second time, as a file
        // found next to the skills, and that copy is handled.
        let key = match file.is_command() {
            true if file.entry.role != Role::Named => &file.name,
            false if file.kind().is_skill() && file.namespace.is_none() => &file.folder,
            _ => continue,
        };
        let rivals = by_folder_name.get(key.as_str()).map_or(&[][..], Vec::as_slice);
        let Some(winner) = winner_over(file, rivals) else { continue };
        losers.push((index, winner.path().to_owned()));
        if file.is_command() {
            let message = format!(
                "this skill has the same name as the command {}, and is used instead of it",
                disk.shown(file.path())
            );
            // A command that only sends the agent to the skill is no loss.
            let mentions =
                [format!("{}/SKILL.md", winner.folder), format!("`{}` skill", winner.name)];
            let is_wrapper = mentions.iter().any(|mention| file.text.contains(mention));
            let found = Diagnostic::new(winner.name_span, message).of(RuleId::ShadowedCommand);
            collector.report(winner, found.note_if(is_wrapper));
        } else {
            let place = disk.shown(winner.path());
            let message = format!(
                "the personal skill {place} has the same folder name, and is used instead of this skill"
            );
            collector.report(file, Diagnostic::new(file.name_span, message).of(RuleId::Shadowed));
        }
    }
    duplicate_names(skills(), disk, collector);
    for (index, winner) in losers {
        all[index].shadowed_by = Some(winner);
    }
}

/// Returns the skill that Claude Code uses instead of `file`, if any. A personal skill wins over a
/// project's, and a skill wins over a command. Folder names decide, not the `name` field.
fn winner_over<'a>(file: &Profile, rivals: &[&'a Profile]) -> Option<&'a Profile> {
    let mut others = rivals.iter().copied().filter(|rival| rival.entry.real != file.entry.real);
    let from = |source| others.clone().find(|rival| is_claude(rival, source));
    if !file.is_command() {
        return if is_claude(file, Source::Project) { from(Source::Personal) } else { None };
    }
    let personal = if file.skills_folder().is_claude { from(Source::Personal) } else { None };
    let project = if is_claude(file, Source::Personal) { from(Source::Project) } else { None };
    let beside = others.find(|rival| rival.skills_folder().folder == file.skills_folder().folder);
    personal.or(beside).or(project)
}

/// Returns the folder within which this skill's name must be unique. If the loader also searches
/// subfolders, that is the top-level skills folder and not the skill's parent.
fn loaded_together(skill: &Profile) -> &Path {
    let SkillsFolder { folder, place, .. } = skill.skills_folder();
    let is_seen_by = |place: &InstallLocation| {
        let mut loaders = catalog::loaders().iter().filter(|loader| loader.has_folders());
        loaders.any(|loader| loader.is_first_reader_of(place.folder) && loader.looks_in(place))
    };
    let above = place.filter(is_seen_by).map_or(0, |place| place.depth.saturating_sub(1));
    folder.ancestors().nth(above).unwrap_or(folder)
}

/// Reports skills that have the same `name` and are in the same skills folder.
fn duplicate_names<'a>(
    skills: impl Iterator<Item = &'a Profile>,
    disk: &dyn Disk,
    collector: &mut Collector,
) {
    let mut namesakes: HashMap<_, Vec<&Profile>> = HashMap::new();
    for skill in skills {
        // A marketplace can split one skills folder among several plugins. Names clash only within
        // one plugin, so the plugin is part of the key.
        let plugin = skill.namespace.as_deref().filter(|_| skill.is_published());
        let key = (loaded_together(skill), plugin, names::folded(&skill.name));
        namesakes.entry(key).or_default().push(skill);
    }
    for ((folder, plugin, _), group) in &namesakes {
        // The skills may be variants for different agents, such as `claude/` and `codex/`. A user
        // installs only one, so the shared name gets only a note.
        let are_variants = plugin.is_none()
            && group.iter().all(|skill| skill.is_published())
            && !folder.ends_with("skills");
        for skill in group {
            let Some(rival) = group.iter().find(|it| it.entry.real != skill.entry.real) else {
                continue;
            };
            let (place, name) = (disk.shown(rival.path()), excerpt(&rival.name));
            let message = if rival.name == skill.name {
                format!("{place} has the same name, {name}")
            } else {
                format!("{place} has the name {name}, which probably counts as the same name")
            };
            let found = Diagnostic::new(skill.name_span, message).of(RuleId::DuplicateName);
            collector.report(skill, found.about([&rival.name]).note_if(are_variants));
        }
    }
}

pub fn shared_prefixes(project: &mut Project, collector: &mut Collector) {
    for skills in skills_folders(&project.profiles) {
        prefixes_among(&skills, collector);
    }
}

fn prefixes_among(skills_folder: &[&Profile], collector: &mut Collector) {
    let mut families: BTreeMap<&str, Vec<&Profile>> = BTreeMap::new();
    for skill in skills_folder
        .iter()
        .filter(|skill| skill.skills_folder().folder == skills_folder[0].skills_folder().folder)
    {
        if let Some((prefix, _)) = skill.name.split_once('-') {
            families.entry(prefix).or_default().push(skill);
        }
    }
    for (prefix, family) in families.iter().filter(|(_, family)| family.len() > 1) {
        if let Some(first) = family.iter().find(|skill| skill.is_checked) {
            let names: Vec<&str> = family.iter().map(|skill| skill.name.as_str()).collect();
            let message = format!("{} all start with `{prefix}-`", listed(&names));
            let found = Diagnostic::new(first.name_span, message).of(SHARED_PREFIX);
            collector.report(first, found.about(names));
        }
    }
}
