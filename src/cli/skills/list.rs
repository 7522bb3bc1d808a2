//! `skillfmt list`.

use std::cmp::Reverse;

use serde_json::{Map, Value, json};

use super::{listed, row, source, survey};
use crate::catalog::RuleId;
use crate::cli::args::{Scope, Sort, TextOrJson};
use crate::cli::exit::{Exit, Fatal};
use crate::cli::report::json::Located;
use crate::cli::report::{json, linted, text};
use crate::cli::terminal;
use crate::rules::project::budget::{Agent, Usage};
use crate::rules::project::plan::Plan;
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
    let usages: Vec<_> = Agent::all()
        .map(|agent| report.budgets.with_published(agent, &report.profiles, skills.iter().copied()))
        .collect();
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
        for usage in usages.iter().filter(|usage| !usage.costs.is_empty()) {
            terminal::out(terminal::output_line(&budget_line(usage), ""));
        }
        for usage in usages.iter().filter(|usage| usage.excess() > 0) {
            terminal::out(ways_to_fit(usage, &Plan::new(&report.budgets, usage)));
        }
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
    let header = ["NAME", "SOURCE", measure, "STATE", "PATH", "TOKENS"];
    let whole = text::table(&header, skills.iter().map(cells));
    if terminal::fits_output(&whole) {
        return whole;
    }
    // Wrapped rows are hard to read, so drop the path column. `why` shows a skill's path.
    const PATH: usize = 4;
    /// The greatest width of all the other columns together.
    const OTHERS: usize = 48;
    let name_width = terminal::OUTPUT_COLUMNS.saturating_sub(OTHERS).max(20);
    let narrow = |mut row: Vec<String>| {
        row.remove(PATH);
        row[0] = console::truncate_str(&row[0], name_width, "…").into();
        row
    };
    let rows = skills.iter().map(cells).map(narrow);
    text::table(&[&header[..PATH], &header[PATH + 1..]].concat(), rows)
}

fn ways_to_fit(usage: &Usage, plan: &Plan) -> String {
    let way = |text: String| terminal::output_line(&format!("- {text}"), "  ");
    let ((setting, value), tokens) = (&plan.setting, thousands(plan.tokens));
    let mut out = format!(
        "\nTo fit {}'s budget, do any one of these. No setting was changed.\n",
        usage.agent.name()
    );
    out += &way(format!(
        "Set `{setting}` to {value}. The descriptions then take about {tokens} tokens of every conversation."
    ));
    if let Some((skills, value)) = &plan.overrides {
        let longest = count(skills.len(), "longest description");
        out += &way(format!("Use `{value}` for the {longest}, with this in settings.json:"));
        let overrides: Map<String, Value> =
            skills.iter().map(|it| (it.name.clone(), json!(value))).collect();
        out += &format!(
            "  {}\n",
            terminal::clean(&json!({ "skillOverrides": overrides }).to_string())
        );
    }
    out + &way(match plan.max_description {
        Some(limit) => format!(
            "Shorten the descriptions: run `skillfmt --write --max-description {limit}` on their folders."
        ),
        None => {
            "Shortening alone is not enough: the descriptions would become too short to be useful."
                .to_owned()
        }
    })
}

fn not_installed(usage: &Usage) -> usize {
    usage.costs.iter().filter(|(_, skill)| skill.is_published()).count()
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
    format!("{agent}'s budget: {total} of {limit} characters, for {skills}{supposing}.{verdict}")
}
