//! Suggests ways to fit all skill descriptions into an agent's length limit. Each way is enough by
//! itself.

use super::Profile;
use super::budget::{Agent, Budgets, Usage};
use crate::syntax::limits;

/// A shorter description has no room to say what a skill does and when to use it.
const SHORTEST_USEFUL: usize = 80;

pub struct Plan<'a> {
    /// The setting that gives the descriptions enough room, and its value.
    pub setting: (&'static str, String),
    /// How many tokens of the model's context the descriptions use with that setting.
    pub tokens: usize,
    /// The skills with the longest descriptions, and the `skillOverrides` value to give them so
    /// that the rest fit.
    pub overrides: Option<(Vec<&'a Profile>, &'static str)>,
    /// The highest `max-description` setting with which all the descriptions fit the budget.
    pub max_description: Option<usize>,
}

impl<'a> Plan<'a> {
    pub fn new(budgets: &Budgets, usage: &Usage<'a>) -> Self {
        let (total, tokens) = (usage.total(), budgets.tokens(usage.total()));
        let setting = match usage.agent {
            Agent::Other(_) => {
                let setting = usage.agent.budget().setting.as_ref();
                (setting.map_or("its budget", |it| it.key.as_str()), tokens.to_string())
            }
            Agent::ClaudeCode if budgets.claude_characters.is_some() => {
                ("SLASH_COMMAND_TOOL_CHAR_BUDGET", total.to_string())
            }
            Agent::ClaudeCode => {
                let thousandths = (tokens * 1000).div_ceil(budgets.context().max(1));
                ("skillListingBudgetFraction", (thousandths as f64 / 1000.0).to_string())
            }
        };
        let name_only =
            || overridden(usage, "name-only", |skill| limits::length(&skill.full_name()));
        let overrides = match usage.agent {
            Agent::ClaudeCode => {
                name_only().or_else(|| overridden(usage, "user-invocable-only", |_| 0))
            }
            Agent::Other(_) => None,
        };
        Self { setting, tokens, overrides, max_description: max_description(budgets, usage) }
    }
}

/// Chooses the skills to set to `value` in `skillOverrides`, longest first, until the rest fit.
/// `remaining` gives a skill's cost after that. Plugin skills cannot be overridden.
fn overridden<'a>(
    usage: &Usage<'a>,
    value: &'static str,
    remaining: fn(&Profile) -> usize,
) -> Option<(Vec<&'a Profile>, &'static str)> {
    let (mut excess, mut skills) = (usage.excess(), Vec::new());
    for &(cost, skill) in &usage.costs {
        if excess > 0 && cost > remaining(skill) && skill.skills_folder().plugin.is_none() {
            excess = excess.saturating_sub(cost - remaining(skill));
            skills.push(skill);
        }
    }
    if excess == 0 { Some((skills, value)) } else { None }
}

/// Finds the highest length limit per description with which the total fits the budget. Commands
/// and downloaded skills are counted at their full length.
fn max_description(budgets: &Budgets, usage: &Usage) -> Option<usize> {
    let cost_under = |limit: usize, &(cost, skill): &(usize, &Profile)| {
        let is_downloaded = skill.skills_folder().plugin.as_ref().is_some_and(|it| it.id.is_some());
        if is_downloaded || !skill.kind().is_skill() {
            return cost;
        }
        budgets.cost_if_cut(usage.agent, skill, limit)
    };
    let fits = |limit: &usize| {
        usage.costs.iter().map(|it| cost_under(*limit, it)).sum::<usize>() <= usage.limit
    };
    let candidates: Vec<usize> = (SHORTEST_USEFUL..=limits::DESCRIPTION).collect();
    candidates[..candidates.partition_point(fits)].last().copied()
}
