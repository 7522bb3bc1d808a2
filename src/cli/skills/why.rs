//! `skillfmt why`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{listed, row, source, survey, why_agent};
use crate::catalog::{Basis, Effect, Loader, LoaderRole, Rule, RuleId, Severity};
use crate::cli::args::{Scope, TextOrJson};
use crate::cli::exit::{Exit, Fatal};
use crate::cli::report::json::Located;
use crate::cli::report::{json, linted, text};
use crate::cli::terminal;
use crate::engine::Finding;
use crate::rules::project::{Profile, strays};
use crate::rules::wording::{and_list, did_you_mean};
use crate::rules::{Disk, is_skill_file};
use crate::syntax::{Document, Value as Yaml};
use crate::workspace::lint::verdict::{Invocation, Verdict};
use crate::workspace::lint::{FileFindings, LintReport, verdict};
use crate::workspace::{RealDisk, paths};

pub fn run(name: &str, scope: &Scope, form: TextOrJson) -> Result<Exit, Fatal> {
    let is_skill = |path: &Path| path.is_file() || RealDisk.skill_file_in(path).is_some();
    // An argument without `/`, `\` or `.` is a skill's name, even if a folder here has that name.
    let path =
        Some(Path::new(name)).filter(|path| name.contains(['/', '\\', '.']) && is_skill(path));
    let path = path.map(paths::absolute);
    let scope = match &path {
        Some(path) if scope.paths.is_empty() => {
            &Scope { paths: vec![path.clone()], ..scope.clone() }
        }
        _ => scope,
    };
    let report = survey(scope)?;
    let (all, name) = (listed(&report), name.trim_start_matches('/'));
    let is_its_folder = |link: &PathBuf| link.parent().is_some_and(|it| it.ends_with(name));
    let is_called = |skill: &&Profile| {
        path.as_ref().is_some_and(|path| skill.path().ancestors().take(2).any(|it| it == path))
            || skill.name == name
            || skill.full_name() == name
            || (skill.kind().is_skill() && skill.folder == name)
            || report.links.get(&skill.entry.real).into_iter().flatten().any(is_its_folder)
    };
    let skills: Vec<&Profile> = all.iter().copied().filter(is_called).collect();
    let strays = strays_called(&report, name);
    if skills.is_empty() && strays.is_empty() {
        return explain_agents((name, path.as_deref()), scope, form, &all);
    }
    if form == TextOrJson::Json {
        let mut findings = linted::troubles(&report);
        findings.extend(strays.iter().map(|(file, found)| Located::new(&file.path, found)));
        let skills: Vec<Value> = skills.iter().map(|skill| as_json(&report, skill)).collect();
        terminal::json(
            &json!({ "version": json::VERSION, "skills": skills, "findings": findings }),
        );
    } else {
        terminal::out(skills.iter().map(|skill| as_text(&report, skill)).collect::<String>());
        terminal::out(
            strays.iter().map(|(file, found)| stray_text(file, found)).collect::<String>(),
        );
    }
    let findings = || skills.iter().flat_map(|skill| report.findings_in(skill.path()));
    let is_over_limit = findings().any(|finding| finding.id == RuleId::OverLimit);
    let is_stopped =
        |skill: &&Profile| matches!(skill.not_loaded, Some((RuleId::InvalidManifest, _)));
    let has_error =
        skills.iter().any(is_stopped) || findings().any(|it| it.severity == Severity::Error);
    Ok(if is_over_limit || linted::has_broken_settings(&report) {
        Exit::Failed
    } else if skills.is_empty() || has_error {
        Exit::Pending
    } else {
        Exit::Done
    })
}

/// Explains the agents called `name`, after no skill matched. If no agent matches either, the error
/// suggests names from `skills`.
fn explain_agents(
    (name, path): (&str, Option<&Path>),
    scope: &Scope,
    form: TextOrJson,
    skills: &[&Profile],
) -> Result<Exit, Fatal> {
    let report = why_agent::survey(scope)?;
    let agents: Vec<&Profile> =
        why_agent::agents(&report).filter(|it| why_agent::is_called(it, name, path)).collect();
    if agents.is_empty() {
        let known = skills.iter().copied().chain(why_agent::agents(&report));
        let hint = did_you_mean(name, known.map(|file| file.name.as_str()));
        let hint = if hint.is_empty() { ". `skillfmt list` shows the skills" } else { &hint };
        return Err(Fatal::Other(format!("no skill or agent called `{name}` was found{hint}")));
    }
    if form == TextOrJson::Json {
        let agents: Value = agents.iter().map(|it| why_agent::as_json(&report, it)).collect();
        let findings = linted::troubles(&report);
        terminal::json(
            &json!({ "version": json::VERSION, "skills": [], "agents": agents, "findings": findings }),
        );
    } else {
        terminal::out(agents.iter().map(|it| why_agent::as_text(&report, it)).collect::<String>());
    }
    let has_obstacle = agents.iter().any(|it| why_agent::obstacle(&report, it).is_some());
    Ok(match (linted::has_broken_settings(&report), has_obstacle) {
        (true, _) => Exit::Failed,
        (false, true) => Exit::Pending,
        (false, false) => Exit::Done,
    })
}

/// Finds files that look like the skill `name` but are not loaded, such as `skills/NAME.md` or a
/// broken symlink.
fn strays_called<'a>(report: &'a LintReport, name: &str) -> Vec<(&'a FileFindings, &'a Finding)> {
    let is_called = |file: &FileFindings| {
        let own = if is_skill_file(&file.path) { file.path.parent() } else { Some(&*file.path) };
        own.and_then(Path::file_stem).is_some_and(|stem| stem == name)
            || Document::parse(&*file.text).value_of("name").and_then(Yaml::scalar) == Some(name)
    };
    let is_stray = |found: &Finding| [strays::RULE, RuleId::DanglingLink].contains(&found.id);
    linted::findings(report).filter(|(file, found)| is_stray(found) && is_called(file)).collect()
}

fn stray_text(file: &FileFindings, found: &Finding) -> String {
    let finding = text::finding(&file.path, &file.text, found, text::Stream::Stdout);
    let (path, answer) = (terminal::path(&file.path), "no, it is not loaded");
    format!("{path}\n  Model can invoke:  {answer}\n  User can invoke:   {answer}\n\n{finding}")
}

/// The warnings and errors, and the notes that affect a loader or are about the description.
fn relevant<'a>(
    report: &'a LintReport,
    skill: &Profile,
) -> impl Iterator<Item = &'a Finding> + use<'a> {
    report.findings_in(skill.path()).iter().filter(move |finding| {
        let affects_loaders = !finding.broken_rules.is_empty();
        let matters = |rule: &Rule| {
            (affects_loaders && !rule.loaders.0.is_empty()) || rule.group == "listing"
        };
        let stops_a_loader = finding.effects.iter().any(|(_, effect)| *effect == Effect::Fails);
        finding.severity > Severity::Note
            || stops_a_loader
            || report.rule(&finding.id).is_some_and(matters)
    })
}

fn as_json(report: &LintReport, skill: &Profile) -> Value {
    let mut value = row(report, skill);
    value["shadowed_by"] = json!(skill.shadowed_by.as_deref().map(json::path));
    value["model"] = json!(verdict::by_model_among_all(report, skill));
    value["user"] = json!(verdict::by_user(report, skill));
    value["findings"] =
        relevant(report, skill).map(|finding| json!(Located::new(skill.path(), finding))).collect();
    value
}

fn as_text(report: &LintReport, skill: &Profile) -> String {
    let answer = |Invocation { possible, reason }| {
        let reason = reason.map(|reason| format!(", {}", terminal::clean(&reason)));
        format!("{}{}", if possible { "yes" } else { "no" }, reason.unwrap_or_default())
    };
    let mut out = format!(
        "{}  {}\n",
        console::style(terminal::clean(&skill.full_name())).bold(),
        terminal::path(skill.path())
    );
    let _ = writeln!(out, "  Source:            {}", source(skill));
    let winner = skill.shadowed_by.as_deref().map_or("nothing".to_owned(), terminal::path);
    let _ = writeln!(out, "  Shadowed by:       {winner}");
    let _ = writeln!(
        out,
        "  Model can invoke:  {}",
        answer(verdict::by_model_among_all(report, skill))
    );
    let _ = writeln!(out, "  User can invoke:   {}\n", answer(verdict::by_user(report, skill)));
    out += &loader_rows(report, skill);
    let source =
        report.files.iter().find(|file| file.path == skill.path()).map_or("", |file| &file.text);
    out + "\n"
        + &relevant(report, skill)
            .map(|finding| text::finding(skill.path(), source, finding, text::Stream::Stdout))
            .collect::<String>()
}

/// Renders the skill's status in each loader. Agents and validators usually get a row each. Less
/// important loaders, such as frameworks, share one "Also loads in" line if the skill works in
/// them.
fn loader_rows(report: &LintReport, skill: &Profile) -> String {
    let verdicts = verdict::of_loaders(report, skill);
    let is_published = verdict::places(report, skill).is_empty();
    let (mut out, mut others, mut elsewhere) = (String::new(), Vec::new(), Vec::new());
    for (loader, found) in &verdicts {
        let mark = if loader.basis == Basis::Read { " *" } else { "" };
        let is_brief = loader.role == LoaderRole::Framework || (loader.brief && is_published);
        if found.is_elsewhere() {
            elsewhere.push(loader.name.as_str());
        } else if is_brief && found.verdict == Effect::Works {
            others.push(loader.name.as_str());
        } else {
            let (verdict, starter) = (verdict_text(found), who_starts_it(loader, found, skill));
            let _ = writeln!(out, "  {:<18} {verdict}{starter}{mark}", loader.name);
        }
    }
    if !others.is_empty() {
        let _ = writeln!(out, "  Also loads in {}.", and_list(&others));
    }
    if !elsewhere.is_empty() {
        let place = match verdict::places(report, skill).first() {
            Some(place) if place.is_personal => format!("your personal {}", place.folder),
            Some(place) => format!("a project's {}", place.folder),
            None => "the folder of Claude Code's plugins".to_owned(),
        };
        let verb = if elsewhere.len() == 1 { "does" } else { "do" };
        let _ = writeln!(out, "  {} {verb} not read {place}.", and_list(&elsewhere));
    }
    if !verdicts.is_empty() {
        out +=
            "  * Based on its source or documentation. The others were tested by running them.\n";
    }
    out
}

/// Says whether the model or only the user can start the skill in this loader. Empty for the usual
/// case, a skill that lets the model start it.
fn who_starts_it(loader: &Loader, found: &Verdict, skill: &Profile) -> String {
    let switch = loader.manual_switch.as_ref().filter(|_| skill.is_switched_to_manual(&loader.id));
    match (found.model_can_invoke, switch) {
        _ if found.verdict == Effect::Fails => String::new(),
        (_, Some(switch)) => format!(", only you can start it, as {} says", switch.file),
        _ if skill.model_may_invoke => String::new(),
        (Some(true), _) => ", the model can start it".to_owned(),
        (Some(false), _) => ", only you can start it".to_owned(),
        (None, _) => String::new(),
    }
}

fn verdict_text(found: &Verdict) -> String {
    let word = console::style(found.verdict.as_str());
    let word = match found.verdict {
        Effect::Works => word.green(),
        Effect::Fails => word.red(),
        Effect::Degraded | Effect::Unknown => word.yellow(),
    };
    match found.rules.as_slice() {
        [] => word.to_string(),
        rules => {
            format!("{word} ({})", rules.iter().map(RuleId::as_str).collect::<Vec<_>>().join(", "))
        }
    }
}
