//! `skillfmt list`.

use std::cmp::Reverse;

use serde_json::{Value, json};

use super::{listed, row, source, survey};
use crate::catalog::RuleId;
use crate::cli::args::{Scope, Sort, TextOrJson};
use crate::cli::exit::{Exit, Fatal};
use crate::cli::report::json::Located;
use crate::cli::report::{json, linted, text};
use crate::cli::terminal;
use crate::rules::project::budget::{Agent, Usage};
use crate::rules::project::{Profile, strays};
use crate::rules::wording::{count, thousands};
use crate::syntax::limits;
use crate::workspace::lint::{LintReport, verdict};

pub fn run(scope: &Scope, sort: Sort, form: TextOrJson) -> Result<Exit, Fatal> {
    let report = survey(scope)?;
    let cost = |skill: &Profile| report.budgets.cost(Agent::ClaudeCode, skill);
    let mut skills = listed(&report);
    if sort == Sort::Cost {
        skills.sort_by_cached_key(|skill| Reverse(cost(skill)));
    }
    let usages = Agent::BOTH.map(|agent| usage(&report, agent, &skills));
    let is_unloaded = |rule: &RuleId| [strays::RULE, RuleId::DanglingLink].contains(rule);
    let unloaded = linted::findings(&report).filter(|(_, found)| is_unloaded(&found.id));
    if form == TextOrJson::Json {
        let with_cost = |skill: &&Profile| {
            let mut row = row(&report, skill);
            row["cost"] = json!(cost(skill));
            row["body_tokens"] = json!(skill.body_tokens());
            row
        };
        let mut findings = linted::troubles(&report);
        findings.extend(unloaded.map(|(file, found)| Located::new(&file.path, found)));
        terminal::json(&json!({
            "version": json::VERSION,
            "skills": skills.iter().map(with_cost).collect::<Value>(),
            "budgets": usages.iter().map(budget_json).collect::<Value>(),
            "findings": findings,
        }));
        return Ok(linted::exit(&report, false));
    }
    for (file, found) in unloaded {
        terminal::err(&text::finding(&file.path, &file.text, found, text::Stream::Stderr));
    }
    if skills.is_empty() {
        terminal::err("No SKILL.md was found.\n");
    } else {
        terminal::out(table(&report, &skills, sort) + "\n");
        terminal::out(usages.iter().map(budget_line).collect::<String>());
    }
    Ok(linted::exit(&report, false))
}

fn table(report: &LintReport, skills: &[&Profile], sort: Sort) -> String {
    let cells = |skill: &&Profile| {
        let length = match sort {
            Sort::Name => limits::length(&skill.listing),
            Sort::Cost => report.budgets.cost(Agent::ClaudeCode, skill),
        };
        let state = verdict::state(report, skill).to_owned();
        vec![
            skill.full_name(),
            source(skill),
            length.to_string(),
            state,
            terminal::path(skill.path()),
            format!("~{}", skill.body_tokens()),
        ]
    };
    let measure = if sort == Sort::Cost { "COST" } else { "LISTING" };
    text::table(&["NAME", "SOURCE", measure, "STATE", "PATH", "TOKENS"], skills.iter().map(cells))
}

fn is_published(skill: &Profile) -> bool {
    let folder = skill.skills_folder();
    folder.place.is_none() && !folder.plugin.as_ref().is_some_and(|plugin| plugin.is_installed)
}

/// What is installed, and what is listed and not installed, as if it were.
fn usage<'a>(report: &'a LintReport, agent: Agent, listed: &[&'a Profile]) -> Usage<'a> {
    let installed = report.budgets.installed(agent, &report.profiles).costs;
    let published = listed.iter().copied().filter(|skill| is_published(skill));
    report.budgets.usage(agent, installed.into_iter().map(|(_, skill)| skill).chain(published))
}

fn not_installed(usage: &Usage) -> usize {
    usage.costs.iter().filter(|(_, skill)| is_published(skill)).count()
}

fn budget_json(usage: &Usage) -> Value {
    json!({
        "loader": usage.agent.id(),
        "skills": usage.costs.len(),
        "not_installed": not_installed(usage),
        "total": usage.total(),
        "limit": usage.limit,
    })
}

fn budget_line(usage: &Usage) -> String {
    let (total, limit) = (thousands(usage.total()), thousands(usage.limit));
    let supposing = match not_installed(usage) {
        0 => String::new(),
        all if all == usage.costs.len() => ", if installed".to_owned(),
        some => format!(", if {some} of them were installed too"),
    };
    let verdict = match usage.excess() {
        0 => String::new(),
        excess => format!(" That is {} over, so {}.", thousands(excess), usage.agent.consequence()),
    };
    let (agent, skills) = (usage.agent.name(), count(usage.costs.len(), "skill"));
    format!("{agent}'s budget: {total} of {limit} characters, for {skills}{supposing}.{verdict}\n")
}
