//! Whether a skill's name survives beside the others that one agent sees.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use super::{Collector, Profile, Project};
use crate::rules::check::names;
use crate::rules::wording::{excerpt, listed};
use crate::rules::{Diagnostic, Disk, Role, Source};

/// The skills of each folder, with the personal ones that Claude Code sees beside a project's.
pub fn skills_folders(all: &[Profile]) -> Vec<Vec<&Profile>> {
    let skills =
        || all.iter().filter(|skill| skill.kind().is_skill() && skill.shadowed_by.is_none());
    let mut skills_folders: BTreeMap<&Path, Vec<&Profile>> = BTreeMap::new();
    skills().for_each(|skill| {
        skills_folders.entry(&skill.skills_folder().folder).or_default().push(skill)
    });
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

/// Finds the names that are taken twice, and notes which file loses.
pub fn mark_shadowed(project: &mut Project, collector: &mut Collector) {
    let (all, disk) = (&mut project.profiles, project.disk);
    let mut namesakes: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, file) in all.iter().enumerate() {
        // A command that was named is also there as its skills' neighbour.
        if file.kind().is_skill() || (file.is_command() && file.entry.role != Role::Named) {
            namesakes.entry(names::folded(&file.name)).or_default().push(index);
        }
    }
    let mut losers = Vec::new();
    for group in namesakes.values().filter(|group| group.len() > 1) {
        let rivals = Rivals::among(group.iter().map(|&index| &all[index]));
        losers.extend(group.iter().filter_map(|&index| {
            Some((index, rivals.judge(&all[index], disk, collector)?.path().to_owned()))
        }));
    }
    for (index, winner) in losers {
        all[index].shadowed_by = Some(winner);
    }
}

/// The skills that share one name.
struct Rivals<'a> {
    by_folder: HashMap<&'a Path, Vec<&'a Profile>>,
    personal: Option<&'a Profile>,
    project: Option<&'a Profile>,
}

impl<'a> Rivals<'a> {
    fn among(group: impl Iterator<Item = &'a Profile> + Clone) -> Self {
        let skills = group.filter(|skill| skill.kind().is_skill());
        let mut by_folder: HashMap<&Path, Vec<&Profile>> = HashMap::new();
        skills.clone().for_each(|skill| {
            by_folder.entry(&skill.skills_folder().folder).or_default().push(skill)
        });
        let from = |source| skills.clone().find(|skill| is_claude(skill, source));
        Self { by_folder, personal: from(Source::Personal), project: from(Source::Project) }
    }

    /// Reports on `skill`, and gives the one that is known to win over it.
    fn judge(
        &self,
        skill: &Profile,
        disk: &dyn Disk,
        collector: &mut Collector,
    ) -> Option<&'a Profile> {
        let is_other = |rival: &&Profile| rival.entry.real != skill.entry.real;
        let neighbour = self
            .by_folder
            .get(skill.skills_folder().folder.as_path())
            .and_then(|skills_folder| skills_folder.iter().copied().find(is_other));
        let personal = self.personal.filter(is_other).filter(|_| skill.skills_folder().is_claude);
        if skill.is_command() {
            let winner = personal
                .or(neighbour)
                .or(self.project.filter(|_| is_claude(skill, Source::Personal)))?;
            let message =
                format!("this skill is used in place of the command {}", disk.shown(skill.path()));
            collector
                .report(winner, Diagnostic::new(winner.name_span, message).of("shadowed-command"));
            return Some(winner);
        }
        let winner = personal.filter(|_| skill.skills_folder().source == Source::Project);
        let rival = winner.or(neighbour)?;
        let place = disk.shown(rival.path());
        let (id, message) = match winner {
            Some(_) if rival.name == skill.name => (
                "shadowed",
                format!("the personal skill {place} has this name, and is used in its place"),
            ),
            _ if rival.name == skill.name => {
                ("duplicate-name", format!("{place} has the same name, {}", excerpt(&skill.name)))
            }
            _ => (
                "duplicate-name",
                format!("the name {} of {place} likely counts as the same", excerpt(&rival.name)),
            ),
        };
        collector.report(skill, Diagnostic::new(skill.name_span, message).of(id));
        winner.filter(|winner| winner.name == skill.name)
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
        skill
            .name
            .split_once('-')
            .into_iter()
            .for_each(|(prefix, _)| families.entry(prefix).or_default().push(skill));
    }
    for (prefix, family) in families.iter().filter(|(_, family)| family.len() > 1) {
        if let Some(first) = family.iter().find(|skill| skill.is_checked) {
            let names: Vec<&str> = family.iter().map(|skill| skill.name.as_str()).collect();
            collector.report(
                first,
                Diagnostic::new(
                    first.name_span,
                    format!("{} all start with `{prefix}-`", listed(&names)),
                )
                .of("shared-prefix"),
            );
        }
    }
}
