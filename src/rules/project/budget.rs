//! Whether all the descriptions that an agent lists fit its budget, a limit on their total length.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;

use super::{Access, Collector, Profile, Project};
use crate::catalog;
use crate::catalog::{Budget, Loader, RuleId};
use crate::rules::check::listing;
use crate::rules::wording::{count, excerpt, thousands};
use crate::rules::{Diagnostic, Extent, Role};
use crate::syntax::limits;

const RULE: RuleId = RuleId::ListingBudget;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Defaults {
    /// The default size of the model's context, in tokens. If an agent's budget has a fixed
    /// `fallback`, that is used instead.
    context_tokens: usize,
    characters_a_token: usize,
}

static DEFAULTS: LazyLock<Defaults> = LazyLock::new(|| catalog::settings(&RULE));

/// The user's settings that change how much space an agent gives to skill descriptions.
#[derive(Debug, Clone, Default)]
pub struct Budgets {
    pub context_tokens: Option<usize>,
    pub claude_fraction: Option<f64>,
    pub claude_characters: Option<usize>,
    pub claude_longest: Option<usize>,
    /// The budgets of the other agents, in tokens, by the agent's id.
    pub own_tokens: HashMap<&'static str, usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Agent {
    ClaudeCode,
    /// Another agent that has a budget in `rules/loaders.toml`, identified by its id.
    Other(&'static str),
}

/// How much of one agent's limit on the total length of descriptions a set of skills uses.
pub struct Usage<'a> {
    pub agent: Agent,
    pub limit: usize,
    /// Each skill with the number of characters that it uses, largest first.
    pub costs: Vec<(usize, &'a Profile)>,
}

impl Usage<'_> {
    pub fn total(&self) -> usize {
        self.costs.iter().map(|(cost, _)| cost).sum()
    }

    pub fn excess(&self) -> usize {
        self.total().saturating_sub(self.limit)
    }
}

impl Agent {
    pub fn all() -> impl Iterator<Item = Self> {
        let with_budget = catalog::loaders().iter().filter(|loader| loader.budget.is_some());
        with_budget.map(|loader| match loader.id.as_str() {
            Loader::CLAUDE_CODE => Self::ClaudeCode,
            id => Self::Other(id),
        })
    }

    pub fn id(self) -> &'static str {
        match self {
            Self::ClaudeCode => Loader::CLAUDE_CODE,
            Self::Other(id) => id,
        }
    }

    pub fn name(self) -> &'static str {
        Loader::named(self.id()).map_or("", |loader| &loader.name)
    }

    pub fn budget(self) -> &'static Budget {
        let budget = Loader::named(self.id()).and_then(|loader| loader.budget.as_ref());
        budget.expect("the examples of the rule read every budget")
    }

    pub fn consequence(self) -> &'static str {
        &self.budget().consequence
    }

    /// Whether the agent reads the folder that the file is in.
    pub fn finds(self, file: &Profile) -> bool {
        let folder = file.skills_folder();
        let is_in_plugin = folder.plugin.as_ref().is_some_and(|plugin| plugin.is_installed);
        let looks = |place| Loader::named(self.id()).is_some_and(|it| it.looks_in(&place));
        (self == Self::ClaudeCode && is_in_plugin) || folder.place.is_some_and(looks)
    }
}

impl Budgets {
    /// The size of the model's context in tokens.
    pub fn context(&self) -> usize {
        self.context_tokens.unwrap_or(DEFAULTS.context_tokens)
    }

    pub fn tokens(&self, characters: usize) -> usize {
        characters.div_ceil(DEFAULTS.characters_a_token)
    }

    fn limit(&self, agent: Agent) -> usize {
        let of_context = |share: f64| {
            (self.context() as f64 * share * DEFAULTS.characters_a_token as f64).round() as usize
        };
        let users_own = match agent {
            Agent::ClaudeCode => self.claude_characters.or(self.claude_fraction.map(of_context)),
            Agent::Other(id) => {
                self.own_tokens.get(id).map(|it| it.saturating_mul(DEFAULTS.characters_a_token))
            }
        };
        let fallback = agent.budget().fallback.filter(|_| self.context_tokens.is_none());
        users_own.or(fallback).unwrap_or(of_context(agent.budget().share))
    }

    /// How many characters of the agent's budget the file uses. It is 0 if the file is not listed.
    pub fn cost(&self, agent: Agent, file: &Profile) -> usize {
        self.cost_if_cut(agent, file, usize::MAX)
    }

    /// Like `cost`, but as if the description were shortened to at most `most` characters.
    pub fn cost_if_cut(&self, agent: Agent, file: &Profile, most: usize) -> usize {
        let longest = agent.budget().longest.unwrap_or_else(listing::longest);
        if let Some(line) = &agent.budget().line {
            let description: String = file.description.chars().take(longest.min(most)).collect();
            let path = file.path().to_string_lossy();
            let parts = [
                ("{name}", file.name.as_str()),
                ("{description}", &description),
                ("{path}", &path),
            ];
            let length = parts.iter().fold(line.len(), |length, (mark, text)| {
                if line.contains(mark) { length + text.len() - mark.len() } else { length }
            });
            let is_listed = file.kind().is_skill() && !file.is_switched_to_manual(agent.id());
            return if is_listed { length } else { 0 };
        }
        let is_listed = (file.kind().is_skill() || file.is_command())
            && file.model_may_invoke
            && !file.has_paths
            && file.shadowed_by.is_none();
        let name = limits::length(&file.full_name());
        let longest = self.claude_longest.unwrap_or(longest);
        let saved = limits::length(&file.description).saturating_sub(most);
        let listing = limits::length(&file.listing).saturating_sub(saved);
        match file.switch.as_ref().map(|switch| switch.access) {
            None if is_listed => name + listing.min(longest),
            Some(Access::NameOnly) if is_listed => name,
            _ => 0,
        }
    }

    /// The usage of these files, which the agent sees together.
    pub fn usage<'a>(&self, agent: Agent, files: impl Iterator<Item = &'a Profile>) -> Usage<'a> {
        let mut seen = HashSet::new();
        let files = files.filter(|file| seen.insert(file.entry.real.as_os_str()));
        let mut costs: Vec<_> = files.map(|file| (self.cost(agent, file), file)).collect();
        costs.retain(|(cost, _)| *cost > 0);
        costs.sort_by_key(|(cost, file)| (Reverse(*cost), file.path()));
        Usage { agent, limit: self.limit(agent), costs }
    }

    /// Adds up the budget that the installed skills use, as if the skills in `listed` were
    /// installed too.
    pub fn with_published<'a>(
        &self,
        agent: Agent,
        all: &'a [Profile],
        listed: impl Iterator<Item = &'a Profile>,
    ) -> Usage<'a> {
        let installed = self.installed(agent, all).costs.into_iter().map(|(_, skill)| skill);
        self.usage(agent, installed.chain(listed.filter(|skill| skill.is_published())))
    }

    /// Adds up the budget that each project uses, including personal and plugin skills, and returns
    /// the highest result.
    pub fn installed<'a>(&self, agent: Agent, all: &'a [Profile]) -> Usage<'a> {
        let found: Vec<_> = all
            .iter()
            .filter(|file| agent.finds(file))
            .map(|file| (project_of(file), file))
            .collect();
        let projects: BTreeSet<Option<&Path>> = found.iter().map(|(project, _)| *project).collect();
        let usage_in = |project: Option<&Path>| {
            let is_seen = |own: &Path| project.is_some_and(|project| project.starts_with(own));
            let seen = found.iter().filter(|(own, _)| own.is_none_or(is_seen));
            self.usage(agent, seen.map(|(_, file)| *file))
        };
        projects
            .into_iter()
            .map(usage_in)
            .max_by_key(Usage::total)
            .unwrap_or_else(|| usage_in(None))
    }
}

/// The project that the file is installed in. `None` if it is installed for every project.
fn project_of(file: &Profile) -> Option<&Path> {
    let folder = file.skills_folder();
    let place = folder.place.filter(|place| !place.is_personal)?;
    folder.folder.ancestors().find(|above| above.ends_with(place.folder))?.ancestors().nth(2)
}

pub fn check(project: &mut Project, collector: &mut Collector) {
    /// How many of the longest descriptions the message names.
    const NAMED: usize = 5;
    let Some(budgets) = &project.budgets else { return };
    let usages = Agent::all().map(|agent| budgets.installed(agent, &project.profiles));
    // Warn only about the agent that is furthest over its budget. Shortening descriptions for it
    // helps the other agents too.
    let Some(usage) = usages.filter(|it| it.excess() > 0).max_by_key(|it| it.excess()) else {
        return;
    };
    let checked = usage.costs.iter().map(|(_, file)| *file).filter(|file| file.is_checked);
    let Some(longest) = checked.min_by_key(|file| file.entry.role != Role::Named) else { return };
    let named = usage.costs.iter().take(NAMED);
    let named: Vec<String> = named
        .map(|(cost, file)| format!("{} ({})", excerpt(&file.full_name()), thousands(*cost)))
        .collect();
    let message = format!(
        "{} lists {} here with a total of {} characters, {} over its budget of {}, so {}. The longest: {}",
        usage.agent.name(),
        count(usage.costs.len(), "description"),
        thousands(usage.total()),
        thousands(usage.excess()),
        thousands(usage.limit),
        usage.agent.consequence(),
        named.join(", "),
    );
    // Give the baseline the number of skills and not the total length. Codex counts file paths in
    // that length, so it would differ between checkouts.
    let extent = Extent::Amount(usage.costs.len());
    let found = Diagnostic::new(longest.description_span, message).of(RULE).extent(extent);
    if longest.entry.role == Role::Named {
        return collector.report(longest, found);
    }
    // Warnings in a downloaded plugin are normally hidden, but this one affects the user's skills.
    let file = (longest.path().to_owned(), Arc::clone(&longest.text));
    collector.report_in(&file, &longest.entry.policy, found);
}
