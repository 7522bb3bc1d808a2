//! What becomes of one skill in each loader, derived from the rules that it breaks.

use serde::Serialize;

use super::LintReport;
use crate::catalog::{Effect, Loader, Rule};
use crate::rules::project::Profile;

#[derive(Debug, Serialize)]
pub struct Verdict {
    pub loader: &'static str,
    pub verdict: Effect,
    /// The ids of the rules that decide it.
    pub rules: Vec<String>,
}

/// Whether someone can start the skill in Claude Code, and why not or with what catch.
#[derive(Debug, Serialize)]
pub struct Invocation {
    pub possible: bool,
    pub reason: Option<String>,
}

fn broken_rules<'a>(
    report: &'a LintReport,
    skill: &Profile,
) -> impl Iterator<Item = &'a Rule> + use<'a> {
    let ids = report
        .findings_in(skill.path())
        .iter()
        .flat_map(|finding| [Some(finding.rule.as_str()), finding.also]);
    ids.flatten().filter_map(|id| report.rule(id))
}

/// Stands in for a rule's id, since being in `.agents/skills` is no fault.
const OTHER_FOLDER: &str = "not-in-claude-skills";

fn is_for_other_agents(skill: &Profile) -> bool {
    skill.skills_folder().is_installed() && !skill.skills_folder().is_claude
}

pub fn of_loader(report: &LintReport, skill: &Profile, loader: &'static Loader) -> Verdict {
    let loader = loader.id.as_str();
    if loader == Loader::CLAUDE_CODE && is_for_other_agents(skill) {
        return Verdict { loader, verdict: Effect::Fails, rules: vec![OTHER_FOLDER.to_owned()] };
    }
    let effects: Vec<(Effect, &Rule)> = broken_rules(report, skill)
        .filter_map(|rule| Some((rule.loaders.on(loader)?, rule)))
        .collect();
    let verdict = effects.iter().map(|(effect, _)| *effect).max().unwrap_or(Effect::Works);
    let deciding =
        effects.iter().filter(|(effect, _)| *effect == verdict && verdict != Effect::Works);
    let mut rules: Vec<String> = deciding.map(|(_, rule)| rule.id.clone()).collect();
    rules.sort();
    rules.dedup();
    Verdict { loader, verdict, rules }
}

/// The fault that makes Claude Code load the body with no fields, or not at all.
fn load_failure<'a>(report: &'a LintReport, skill: &Profile) -> Option<&'a Rule> {
    broken_rules(report, skill).find(|rule| {
        rule.group == "load" && rule.loaders.on(Loader::CLAUDE_CODE) == Some(Effect::Fails)
    })
}

fn invocation(possible: bool, reason: impl Into<String>) -> Invocation {
    Invocation { possible, reason: Some(reason.into()).filter(|reason| !reason.is_empty()) }
}

/// What keeps anyone from starting it.
fn unreachable(report: &LintReport, skill: &Profile) -> Option<Invocation> {
    let is_misnamed = broken_rules(report, skill).any(|rule| rule.id == "file-name-case");
    let reason = match &skill.shadowed_by {
        Some(_) => "another of its name is used in its place",
        None if is_misnamed => "the file is not called SKILL.md",
        None if broken_rules(report, skill).any(|rule| rule.id == "misplaced-skill") => {
            "it has no folder of its own"
        }
        None => return None,
    };
    Some(invocation(false, reason))
}

pub fn by_model(report: &LintReport, skill: &Profile) -> Invocation {
    let breaks = |id: &str| broken_rules(report, skill).any(|rule| rule.id == id);
    unreachable(report, skill).unwrap_or_else(|| match load_failure(report, skill) {
        Some(rule) => invocation(false, format!("its description is not read ({})", rule.id)),
        None if !skill.model_may_invoke => invocation(false, "`disable-model-invocation` is true"),
        None if breaks("nothing-to-list") => invocation(false, "there is no text to choose it by"),
        None if breaks("triggers-truncated") => {
            invocation(true, "but it never sees when to: that part is cut")
        }
        None if breaks("dead-paths") => {
            invocation(true, "only for files that match `paths`, and a glob there matches none")
        }
        None if skill.has_paths => {
            invocation(true, "only while it works on a file that matches `paths`")
        }
        None if skill.listing.is_empty() => {
            invocation(true, "but only by the first line of the body")
        }
        None => invocation(true, ""),
    })
}

pub fn by_user(report: &LintReport, skill: &Profile) -> Invocation {
    unreachable(report, skill).unwrap_or_else(|| match load_failure(report, skill) {
        Some(_) => invocation(true, format!("as /{}, with none of its fields", skill.folder)),
        None if is_for_other_agents(skill) => {
            invocation(true, "but not in Claude Code, which does not read .agents/skills")
        }
        None if !skill.user_may_invoke => invocation(false, "`user-invocable` is false"),
        None => invocation(true, format!("as /{}", skill.full_name())),
    })
}

/// One word for `list`.
pub fn state(report: &LintReport, skill: &Profile) -> &'static str {
    match (by_model(report, skill).possible, by_user(report, skill).possible) {
        _ if skill.shadowed_by.is_some() => "shadowed",
        _ if broken_rules(report, skill)
            .any(|rule| rule.group == "load" && rule.severity == Some(crate::Severity::Error)) =>
        {
            "broken"
        }
        (true, true) => "ok",
        (false, true) => "user-only",
        (true, false) => "model-only",
        (false, false) => "unreachable",
    }
}
