//! Whether one skill works in each loader, derived from the rules that it breaks.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Serialize;

use super::LintReport;
use crate::catalog;
use crate::catalog::{Basis, Effect, InstallLocation, Loader, LoaderRole, Rule, RuleId};
use crate::engine::Finding;
use crate::rules::Source;
use crate::rules::project::budget::Agent;
use crate::rules::project::{Access, Profile, Switch};
use crate::rules::wording::{and_list, thousands};
use crate::syntax::field_name;
use crate::workspace::{Home, sources};

#[derive(Debug, Serialize)]
pub struct Verdict {
    pub loader: &'static str,
    pub verdict: Effect,
    /// The ids of the rules that led to this verdict.
    pub rules: Vec<RuleId>,
    pub basis: Basis,
    /// Whether the agent's model can start the skill by itself. `None` if that is not known.
    pub model_can_invoke: Option<bool>,
}

/// Whether someone can start the skill in Claude Code, with the reason or any limitation.
#[derive(Debug, Serialize)]
pub struct Invocation {
    pub possible: bool,
    pub reason: Option<String>,
}

fn broken_rules<'a>(
    report: &'a LintReport,
    skill: &Profile,
) -> impl Iterator<Item = &'a Rule> + use<'a> {
    let ids = report.findings_in(skill.path()).iter().flat_map(|finding| &finding.broken_rules);
    ids.filter_map(|id| report.rule(id))
}

impl Verdict {
    pub fn is_elsewhere(&self) -> bool {
        self.rules == [RuleId::NotInItsFolders]
    }
}

/// Returns where the skill is installed. `None` for a plugin's skill, which is in no loader's
/// folder.
fn place(skill: &Profile, home: Option<&Home>) -> Option<InstallLocation> {
    let folder = skill.skills_folder();
    let seen_as = match folder.source {
        Source::Plugin => return None,
        // The skill may be installed through a symlink, so use its path inside the skills folder.
        Source::Personal | Source::Project => folder.folder.join(&skill.folder).join("SKILL.md"),
        Source::Folder => skill.path().to_owned(),
    };
    sources::place(&seen_as, home)
}

/// Returns where the skill is installed, but only if Claude Code reads none of its install
/// locations.
fn hidden_from_claude(report: &LintReport, skill: &Profile) -> Option<InstallLocation> {
    let claude = Loader::named(Loader::CLAUDE_CODE)?;
    let places = if skill.kind().is_skill() { places(report, skill) } else { Vec::new() };
    places.first().copied().filter(|_| !places.iter().any(|place| claude.looks_in(place)))
}

/// Returns each place where the skill, or a link to it, is installed. If the list is empty, the
/// skill may later be installed for any loader.
pub fn places(report: &LintReport, skill: &Profile) -> Vec<InstallLocation> {
    let home = report.home.as_ref();
    let Some(own) = place(skill, home) else { return Vec::new() };
    let links = report.links.get(&skill.entry.real).into_iter().flatten();
    let paths = links.map(PathBuf::as_path).chain([skill.path()]);
    [own].into_iter().chain(paths.filter_map(|path| sources::place(path, home))).collect()
}

pub fn of_loaders(report: &LintReport, skill: &Profile) -> Vec<(&'static Loader, Verdict)> {
    // Only Claude Code reads command files, so there are no loaders to compare.
    if !skill.kind().is_skill() {
        return Vec::new();
    }
    let places = places(report, skill);
    let is_downloaded = skill.skills_folder().plugin.as_ref().is_some_and(|it| it.id.is_some());
    let judge = |loader: &'static Loader| {
        let id = loader.id.as_str();
        let has_other_folders = id != Loader::CLAUDE_CODE && loader.has_folders();
        let is_placed = !places.is_empty() || (is_downloaded && has_other_folders);
        if is_placed && !places.iter().any(|place| loader.looks_in(place)) {
            let is_in_folder =
                |place: &InstallLocation| loader.looks_in(&InstallLocation { depth: 1, ..*place });
            let reason = match id {
                _ if places.iter().any(is_in_folder) => RuleId::TooDeep,
                Loader::CLAUDE_CODE => RuleId::NotInClaudeSkills,
                _ => RuleId::NotInItsFolders,
            };
            return (Effect::Fails, vec![reason]);
        }
        if id == Loader::CLAUDE_CODE && skill.is_off() {
            return (Effect::Fails, vec![RuleId::TurnedOff]);
        }
        if let Some((rule, _)) = skill.not_loaded.as_ref().filter(|_| id == Loader::CLAUDE_CODE) {
            return (Effect::Fails, vec![rule.clone()]);
        }
        by_findings(loader, report, skill)
    };
    let verdict_of = |loader: &'static Loader| {
        let (verdict, rules) = judge(loader);
        let model_can_invoke = match loader.id.as_str() {
            _ if loader.role != LoaderRole::Agent || verdict == Effect::Unknown => None,
            _ if verdict == Effect::Fails || skill.is_switched_to_manual(&loader.id) => Some(false),
            Loader::CLAUDE_CODE => Some(by_model(report, skill).possible),
            _ if skill.model_may_invoke => Some(true),
            _ => loader.obeys_manual_only.map(|obeys| !obeys),
        };
        Verdict { loader: &loader.id, verdict, rules, basis: loader.basis, model_can_invoke }
    };
    catalog::loaders().iter().map(|loader| (loader, verdict_of(loader))).collect()
}

/// Decides whether the skill works in `loader`, and returns the rules that decide it. It combines
/// the loader's entry in `rules/loaders.toml` with findings that affect only this loader.
fn by_findings(loader: &Loader, report: &LintReport, skill: &Profile) -> (Effect, Vec<RuleId>) {
    let (mut broken, mut own) = (Vec::new(), Vec::new());
    for finding in report.findings_in(skill.path()) {
        if is_requoted(loader, finding, &skill.text) {
            own.push((Effect::Degraded, &finding.id));
        } else {
            broken.extend(finding.broken_rules.iter().filter_map(|id| report.rule(id)));
        }
        let effects = finding.effects.iter().filter(|(id, _)| *id == loader.id);
        own.extend(effects.map(|(_, effect)| (*effect, &finding.id)));
    }
    let (by_table, deciding) = loader.judge(&broken);
    own.extend(deciding.iter().map(|rule| (by_table, &rule.id)));
    let worst = own.iter().map(|(effect, _)| *effect).max().unwrap_or(Effect::Works);
    let ids: BTreeSet<&RuleId> = own.iter().filter(|it| it.0 == worst).map(|it| it.1).collect();
    (worst, ids.into_iter().cloned().collect())
}

/// Whether the loader works around this YAML error itself, by putting the one-line value in quotes.
fn is_requoted(loader: &Loader, finding: &Finding, text: &str) -> bool {
    if loader.requotes.is_empty()
        || !matches!(finding.id, RuleId::InvalidYaml | RuleId::UnquotedColon)
    {
        return false;
    }
    let mut lines = text.lines().skip(finding.location.line.saturating_sub(1));
    let is_field = lines
        .next()
        .and_then(field_name)
        .is_some_and(|key| loader.requotes.iter().any(|it| it == key));
    let next = lines.find(|line| !line.trim().is_empty() && !line.starts_with('#'));
    is_field && next.is_some_and(|line| line.starts_with("---") || field_name(line).is_some())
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

/// If neither the model nor the user can start the skill, returns that result with its reason.
fn unreachable(report: &LintReport, skill: &Profile) -> Option<Invocation> {
    if let Some(Switch { access: Access::Off, reason }) = &skill.switch {
        return Some(invocation(false, reason));
    }
    if let Some((_, reason)) = &skill.not_loaded {
        return Some(invocation(false, reason));
    }
    let is_misnamed = broken_rules(report, skill).any(|rule| rule.id == RuleId::FileNameCase);
    let hidden = hidden_from_claude(report, skill);
    let reason = match &skill.shadowed_by {
        Some(_) => "another skill with the same name is used instead",
        None if is_misnamed => "the file is not called SKILL.md",
        None if hidden.is_some_and(|at| at.folder == Loader::claude_folder() && at.depth != 1) => {
            "Claude Code looks only one folder deep, for .claude/skills/NAME/SKILL.md"
        }
        None if broken_rules(report, skill).any(|rule| rule.id == RuleId::MisplacedSkill) => {
            "Claude Code does not load skills from this folder"
        }
        None => return None,
    };
    Some(invocation(false, reason))
}

/// If only agents other than Claude Code find the skill, returns "possible" with that limitation.
fn elsewhere(report: &LintReport, skill: &Profile) -> Option<Invocation> {
    let why = match hidden_from_claude(report, skill)?.folder {
        folder if folder == Loader::claude_folder() => {
            "which reads another folder because `CLAUDE_CONFIG_DIR` is set".to_owned()
        }
        folder => format!("which does not read {folder}"),
    };
    Some(invocation(true, format!("but not in Claude Code, {why}")))
}

fn by_model(report: &LintReport, skill: &Profile) -> Invocation {
    let breaks = |id: RuleId| broken_rules(report, skill).any(|rule| rule.id == id);
    unreachable(report, skill).unwrap_or_else(|| match load_failure(report, skill) {
        Some(rule) => invocation(false, format!("its description is not read ({})", rule.id)),
        None if !skill.model_may_invoke => invocation(false, "`disable-model-invocation` is true"),
        None if let Some(Switch { access, reason }) = &skill.switch => match access {
            Access::NameOnly => invocation(true, format!("but only by its name: {reason}")),
            Access::UserOnly | Access::Off => invocation(false, reason),
        },
        None if breaks(RuleId::NothingToList) => {
            invocation(false, "it has no description or body for the model to choose it by")
        }
        None if let Some(answer) = elsewhere(report, skill) => answer,
        None if breaks(RuleId::TriggersTruncated) => {
            invocation(true, "but the part of the description that says when to use it is cut off")
        }
        None if breaks(RuleId::DeadPaths) => {
            invocation(true, "only for files that match `paths`, and a glob there matches none")
        }
        None if skill.has_paths => {
            invocation(true, "only while it works on a file that matches `paths`")
        }
        None if skill.listing.is_empty() => {
            invocation(true, "but with no description it sees only the first line of the body")
        }
        None => invocation(true, ""),
    })
}

/// Returns "not possible" if Claude Code does not find the skill and no other agent loads it
/// either.
fn loaded_by_none(report: &LintReport, skill: &Profile) -> Option<Invocation> {
    hidden_from_claude(report, skill).filter(|_| unreachable(report, skill).is_none())?;
    let verdicts = of_loaders(report, skill);
    let mut agents = verdicts.iter().filter(|(loader, _)| loader.role == LoaderRole::Agent);
    agents
        .all(|(_, found)| found.verdict == Effect::Fails)
        .then(|| invocation(false, "no agent loads it"))
}

/// Whether a model can start the skill in Claude Code or, if Claude Code does not find the skill,
/// in another agent.
fn by_any_model(report: &LintReport, skill: &Profile) -> Invocation {
    let despite_manual = || {
        hidden_from_claude(report, skill).filter(|_| !skill.model_may_invoke)?;
        let verdicts = of_loaders(report, skill);
        let starting = verdicts.iter().filter(|(_, found)| found.model_can_invoke == Some(true));
        let names: Vec<&str> = starting.map(|(loader, _)| loader.name.as_str()).collect();
        names.first()?;
        let names = and_list(&names);
        Some(invocation(
            true,
            format!("in {names}, where `disable-model-invocation` has no effect"),
        ))
    };
    loaded_by_none(report, skill).or_else(despite_manual).unwrap_or_else(|| by_model(report, skill))
}

/// Whether a model can start it, with a caveat if all the descriptions together exceed the budget.
pub fn by_model_among_all(report: &LintReport, skill: &Profile) -> Invocation {
    let own = by_any_model(report, skill);
    let agent = Agent::ClaudeCode;
    let usage = report.budgets.installed(agent, &report.profiles);
    let is_listed = usage.costs.iter().any(|(_, other)| other.entry.real == skill.entry.real);
    if own.reason.is_some() || !is_listed || usage.excess() == 0 {
        return own;
    }
    let (excess, consequence) = (thousands(usage.excess()), agent.consequence());
    invocation(
        true,
        format!("but all descriptions are {excess} characters over their budget, so {consequence}"),
    )
}

pub fn by_user(report: &LintReport, skill: &Profile) -> Invocation {
    let none = unreachable(report, skill).or_else(|| loaded_by_none(report, skill));
    none.unwrap_or_else(|| match load_failure(report, skill) {
        Some(_) => invocation(true, format!("as /{}, with none of its fields", skill.folder)),
        None if !skill.user_may_invoke => invocation(false, "`user-invocable` is false"),
        None if let Some(answer) = elsewhere(report, skill) => answer,
        None => invocation(true, format!("as /{}", skill.full_name())),
    })
}

/// Returns the skill's state as one word, such as `ok` or `broken`, for `skillfmt list`.
pub fn state(report: &LintReport, skill: &Profile) -> &'static str {
    match (by_any_model(report, skill).possible, by_user(report, skill).possible) {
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
