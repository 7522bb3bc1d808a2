//! Whether the skills that a skill needs are there.

use std::collections::{HashMap, HashSet, VecDeque};

use super::references::Reference;
use super::{Collector, Profile, Project, references};
use crate::catalog::{RuleId, is_kebab_case};
use crate::rules::check::names;
use crate::rules::wording::{did_you_mean, excerpt};
use crate::rules::{Diagnostic, Source};
use crate::syntax::Span;

/// Past this many names, searching for a similar one would be too slow.
pub const MOST_TO_SUGGEST: usize = 500;

/// An index of all skills and commands, by `name` and by folder name.
struct Names<'a> {
    skills: &'a [Profile],
    called: HashMap<&'a str, Vec<usize>>,
}

pub fn check(project: &mut Project, collector: &mut Collector) {
    let skills = &project.profiles;
    let names = Names::of(skills);
    for (index, skill) in skills.iter().enumerate().filter(|(_, skill)| skill.is_checked) {
        // If the skill is not installed here, the people who install it may have the dependency. A
        // missing one is then only a note, unless it looks like a typo.
        let is_published = !skill.skills_folder().is_installed();
        for (name, span) in
            skill.depends_on.iter().filter(|(name, _)| !names.exists(name, Some(skill)))
        {
            let found =
                Diagnostic::new(*span, format!("`depends-on` names {}", names.absent(name)))
                    .about([name]);
            let is_doubtful = is_published && names.nearest(name).is_empty();
            collector.report(skill, found.of(RuleId::MissingDependency).note_if(is_doubtful));
        }
        if let Some((cycle, (_, span))) = names.cycle(index).zip(skill.depends_on.first()) {
            let message = format!("the dependencies form a cycle: {}", cycle.join(" → "));
            let found = Diagnostic::new(*span, message).of(RuleId::DependencyCycle);
            collector.report(skill, found.note_if(is_published));
        }
        for (name, span) in &skill.preloads {
            if let Some(found) = path_as_preload(name, *span) {
                collector.report(skill, found);
            } else if let Some(problem) = names.preload_problem(name, skill) {
                let exists = names.exists(name, Some(skill));
                let is_doubtful = is_published && !exists && names.nearest(name).is_empty();
                let help = if exists {
                    "Remove `disable-model-invocation` from that skill, or remove the skill from this list."
                } else {
                    ""
                };
                let message = format!("`skills` names {problem}");
                let found = Diagnostic::new(*span, message).about([name]).help(help);
                collector.report(skill, found.of(RuleId::PreloadedSkill).note_if(is_doubtful));
            }
        }
        for found in names.unresolved(&skill.references, Some(skill)) {
            collector.report(skill, found);
        }
        for found in names.manual_calls(skill) {
            collector.report(skill, found);
        }
    }
    for (file, policy) in &project.referring_files {
        for found in names.unresolved(&references::in_file(policy, file.clone()), None) {
            collector.report_in(file, policy, found);
        }
    }
}

/// Reports an item of an agent's `skills` field that is a path instead of a name. Only the part
/// after a colon is tested, because `apps/web:deploy` is a valid name.
fn path_as_preload(typed: &str, span: Span) -> Option<Diagnostic> {
    let path = typed.rsplit(':').next().filter(|it| it.contains('/') || it.ends_with(".md"))?;
    let folder = path.trim_end_matches("SKILL.md").trim_end_matches(".md").trim_end_matches('/');
    let help = match folder.rsplit('/').next().filter(|name| is_kebab_case(name)) {
        Some(name) => format!("Write the skill's name, such as {}.", excerpt(name)),
        None => "Write the skill's name.".to_owned(),
    };
    let message = format!("`skills` takes names, and {} is a path", excerpt(typed));
    Some(Diagnostic::new(span, message).help(help).about([typed]).of(RuleId::PreloadedSkill))
}

impl<'a> Names<'a> {
    fn of(skills: &'a [Profile]) -> Self {
        let mut called: HashMap<&str, Vec<usize>> = HashMap::new();
        for (index, skill) in skills
            .iter()
            .enumerate()
            .filter(|(_, file)| (file.kind().is_skill() || file.is_command()) && !file.is_off())
        {
            let folder = Some(&skill.folder)
                .filter(|folder| **folder != skill.name && skill.kind().is_skill());
            folder
                .into_iter()
                .map(String::as_str)
                .chain(skill.name.rsplit(':').next())
                .for_each(|name| called.entry(name).or_default().push(index));
        }
        Self { skills, called }
    }

    /// Finds the skill that the skill `from` means by `name`. It prefers one in the same skills
    /// folder, and otherwise takes any that is available to `from`.
    fn find(&self, name: &str, from: Option<&Profile>) -> Option<usize> {
        let found = self.called.get(name.rsplit(':').next()?)?.iter().copied();
        let is_visible = |&index: &usize| {
            self.skills[index].skills_folder().source != Source::Folder
                || !from.is_some_and(|from| from.skills_folder().is_installed())
        };
        let is_beside = |&index: &usize| {
            let folder = &self.skills[index].skills_folder().folder;
            from.is_some_and(|from| from.skills_folder().folder == *folder)
        };
        found.clone().find(is_beside).or_else(|| found.clone().find(is_visible))
    }

    fn exists(&self, name: &str, from: Option<&Profile>) -> bool {
        names::is_bundled(name) || self.find(name, from).is_some()
    }

    /// `; did you mean ...?` for a name that is one or two typing errors from a known one.
    fn nearest(&self, name: &str) -> String {
        let known = self.called.keys().copied().filter(|_| self.called.len() <= MOST_TO_SUGGEST);
        did_you_mean(
            name,
            known.filter(|known| {
                (1..=name.len().min(8) / 4).contains(&strsim::osa_distance(known, name))
            }),
        )
    }

    fn preload_problem(&self, name: &str, agent: &Profile) -> Option<String> {
        match self.find(name, Some(agent)) {
            Some(skill) if self.skills[skill].model_may_invoke => None,
            Some(_) => Some(format!(
                "{}, which has `disable-model-invocation` and cannot be preloaded",
                excerpt(name)
            )),
            None if names::is_bundled(name) => None,
            None => Some(self.absent(name)),
        }
    }

    fn absent(&self, name: &str) -> String {
        format!("{}, but no skill with that name was found{}", excerpt(name), self.nearest(name))
    }

    /// Whether `name` refers only to skills that the model may not start. Only skills that are
    /// available together with `from` count, and there must be at least one.
    fn is_manual(&self, name: &str, from: &Profile) -> bool {
        let (prefix, own) = name.split_once(':').map_or((None, name), |(it, own)| (Some(it), own));
        let called = self.called.get(own).into_iter().flatten().map(|&index| &self.skills[index]);
        let is_meant = |skill: &&Profile| match prefix {
            Some(_) => skill.namespace.as_deref() == prefix,
            None => {
                let (theirs, ours) = (skill.skills_folder(), from.skills_folder());
                theirs.folder == ours.folder || (theirs.is_installed() && ours.is_installed())
            }
        };
        let mut meant = called.filter(is_meant).peekable();
        meant.peek().is_some() && meant.all(|it| !it.model_may_invoke && it.path() != from.path())
    }

    /// Reports calls of skills that only the user may start, once per skill and file.
    fn manual_calls(&self, from: &Profile) -> Vec<Diagnostic> {
        let mut seen = HashSet::new();
        let calls = from.references.iter().filter(|one| {
            one.rule == references::CALL_RULE
                && self.is_manual(&one.name, from)
                && !one.is_forbidden(&from.text)
                && seen.insert((&one.name, one.file.as_ref().map(|file| &file.0)))
        });
        let hit = |one: &Reference| {
            let message = format!(
                "this calls the skill {}, but its `disable-model-invocation` stops the model from doing so",
                excerpt(&one.name)
            );
            let found = Diagnostic::new(one.span, message).about([&one.name]).at_most(one.at_most);
            Diagnostic { file: one.file.clone(), ..found }.of(references::MANUAL_RULE)
        };
        calls.map(hit).collect()
    }

    /// Reports references to skills that do not exist, once per name and file.
    fn unresolved(&self, references: &[Reference], from: Option<&Profile>) -> Vec<Diagnostic> {
        let mut seen = HashSet::new();
        let missing = references.iter().filter(|one| {
            // Skip a name such as `plugin:skill`, because that plugin may be installed elsewhere.
            !one.name.contains(':')
                && !self.exists(&one.name, from)
                && seen.insert((&one.name, one.file.as_ref().map(|file| &file.0)))
        });
        let hit = |one: &Reference| Diagnostic {
            file: one.file.clone(),
            at_most: one.at_most,
            ..Diagnostic::new(one.span, format!("this calls {}", self.absent(&one.name)))
                .about([&one.name])
        };
        missing.map(|one| hit(one).of(one.rule.clone())).collect()
    }

    /// The shortest chain of dependencies from a skill back to itself.
    fn cycle(&self, start: usize) -> Option<Vec<&str>> {
        /// Bounds the search from each skill, so that long chains cost linear time.
        const MOST_VISITS: usize = 256;
        let mut reached_from = HashMap::new();
        let mut queue = VecDeque::from([start]);
        while let Some(current) = queue
            .pop_front()
            .filter(|_| reached_from.len() < MOST_VISITS && !reached_from.contains_key(&start))
        {
            let skill = &self.skills[current];
            for next in skill.depends_on.iter().filter_map(|(name, _)| self.find(name, Some(skill)))
            {
                reached_from.entry(next).or_insert_with(|| {
                    queue.push_back(next);
                    current
                });
            }
        }
        let back = std::iter::successors(Some(*reached_from.get(&start)?), |index| {
            reached_from.get(index).copied()
        });
        let mut chain: Vec<usize> = [start]
            .into_iter()
            .chain(back.take_while(|&index| index != start))
            .chain([start])
            .collect();
        chain.reverse();
        Some(chain.into_iter().map(|index| self.skills[index].name.as_str()).collect())
    }
}
