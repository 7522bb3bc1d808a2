//! `skillfmt why` and `skillfmt list`.

use std::fmt::Write;

use serde_json::{Value, json};

use super::args::{Scope, TextOrJson};
use super::report::json::Located;
use super::report::{json, text};
use super::{Exit, Fatal, lint, terminal};
use crate::catalog::{Basis, Effect, LoaderRole, Rule, Severity};
use crate::engine::Finding;
use crate::rules::project::Profile;
use crate::rules::wording::{and_list, did_you_mean};
use crate::syntax::limits;
use crate::workspace::lint::verdict::{Invocation, Verdict};
use crate::workspace::lint::{LintOptions, LintReport, Wanted, verdict};

/// Runs every rule that a verdict rests on, whatever the user has silenced.
fn survey(scope: &Scope) -> Result<LintReport, Fatal> {
    let select = ["load", "listing", "invocation", "collision", "fields", "portability"]
        .map(String::from)
        .to_vec();
    let options =
        LintOptions { select, exhaustive: true, wanted: Wanted::Skills, ..scope.options() };
    let report = crate::lint(&scope.paths, &options)?;
    lint::print_troubles(&report, false);
    Ok(report)
}

/// The skills that were checked, and the commands beside them.
fn listed(report: &LintReport) -> Vec<&Profile> {
    let mut skills: Vec<&Profile> =
        report.profiles.iter().filter(|one| one.is_checked || one.is_command()).collect();
    skills.sort_by_cached_key(|skill| {
        (skill.full_name(), skill.shadowed_by.is_some(), skill.path().to_owned())
    });
    skills
}

fn source(skill: &Profile) -> String {
    let kind = if skill.is_command() { " command" } else { "" };
    format!("{}{kind}", skill.skills_folder().source.as_str())
}

fn row(report: &LintReport, skill: &Profile) -> Value {
    let verdicts: Vec<Verdict> =
        verdict::of_loaders(report, skill).into_iter().map(|(_, verdict)| verdict).collect();
    json!({
        "name": skill.full_name(),
        "kind": skill.kind().id,
        "source": skill.skills_folder().source,
        "path": json::path(skill.path()),
        "listing_length": limits::length(&skill.listing),
        "state": verdict::state(report, skill),
        "loaders": verdicts,
    })
}

pub fn list(scope: &Scope, form: TextOrJson) -> Result<Exit, Fatal> {
    let report = survey(scope)?;
    let skills = listed(&report);
    if form == TextOrJson::Json {
        let rows: Vec<Value> = skills.iter().map(|skill| row(&report, skill)).collect();
        terminal::json(
            &json!({ "version": json::VERSION, "skills": rows, "findings": lint::troubles(&report) }),
        );
    } else if skills.is_empty() {
        terminal::err("No SKILL.md was found.\n");
    } else {
        let cells = |skill: &&Profile| {
            let (length, state) = (
                limits::length(&skill.listing).to_string(),
                verdict::state(&report, skill).to_owned(),
            );
            vec![skill.full_name(), source(skill), length, state, terminal::path(skill.path())]
        };
        terminal::out(text::table(
            &["NAME", "SOURCE", "LISTING", "STATE", "PATH"],
            skills.iter().map(cells),
        ));
    }
    Ok(lint::exit(&report, false))
}

pub fn why(name: &str, scope: &Scope, form: TextOrJson) -> Result<Exit, Fatal> {
    let report = survey(scope)?;
    let (all, name) = (listed(&report), name.trim_start_matches('/'));
    let is_called = |skill: &&Profile| {
        skill.name == name
            || skill.full_name() == name
            || (skill.kind().is_skill() && skill.folder == name)
    };
    let skills: Vec<&Profile> = all.iter().copied().filter(is_called).collect();
    if skills.is_empty() {
        let hint = did_you_mean(name, all.iter().map(|skill| skill.name.as_str()));
        let hint =
            if hint.is_empty() { ". `skillfmt list` shows those that were found" } else { &hint };
        return Err(Fatal::Other(format!("no readable skill is called `{name}`{hint}")));
    }
    if form == TextOrJson::Json {
        let skills: Vec<Value> = skills.iter().map(|skill| as_json(&report, skill)).collect();
        terminal::json(
            &json!({ "version": json::VERSION, "skills": skills, "findings": lint::troubles(&report) }),
        );
    } else {
        terminal::out(skills.iter().map(|skill| as_text(&report, skill)).collect::<String>());
    }
    let findings = || skills.iter().flat_map(|skill| report.findings_in(skill.path()));
    Ok(if findings().any(|finding| finding.rule == "over-limit") {
        Exit::Failed
    } else if findings().any(|finding| finding.severity == Severity::Error) {
        Exit::Pending
    } else {
        Exit::Done
    })
}

/// The findings that are more than an opinion, and the notes on a weak description.
fn relevant<'a>(
    report: &'a LintReport,
    skill: &Profile,
) -> impl Iterator<Item = &'a Finding> + use<'a> {
    let matters = |rule: &Rule| !rule.loaders.0.is_empty() || rule.group == "listing";
    report.findings_in(skill.path()).iter().filter(move |finding| {
        finding.severity > Severity::Note || report.rule(&finding.rule).is_some_and(matters)
    })
}

fn as_json(report: &LintReport, skill: &Profile) -> Value {
    let mut value = row(report, skill);
    value["shadowed_by"] = json!(skill.shadowed_by.as_deref().map(json::path));
    value["model"] = json!(verdict::by_model(report, skill));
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
    let _ = writeln!(out, "  Model can invoke:  {}", answer(verdict::by_model(report, skill)));
    let _ = writeln!(out, "  User can invoke:   {}\n", answer(verdict::by_user(report, skill)));
    out += &loader_rows(report, skill);
    let source =
        report.files.iter().find(|file| file.path == skill.path()).map_or("", |file| &file.text);
    out + "\n"
        + &relevant(report, skill)
            .map(|finding| text::finding(skill.path(), source, finding, text::Stream::Stdout))
            .collect::<String>()
}

/// A row for each agent and validator. Frameworks that load it, and agents that look elsewhere,
/// share one line.
fn loader_rows(report: &LintReport, skill: &Profile) -> String {
    let verdicts = verdict::of_loaders(report, skill);
    let (mut out, mut frameworks, mut elsewhere) = (String::new(), Vec::new(), Vec::new());
    for (loader, found) in &verdicts {
        let mark = if loader.basis == Basis::Read { " *" } else { "" };
        if found.is_elsewhere() {
            elsewhere.push(loader.name.as_str());
        } else if loader.role == LoaderRole::Framework && found.verdict == Effect::Works {
            frameworks.push(loader.name.as_str());
        } else {
            let _ = writeln!(out, "  {:<18} {}{mark}", loader.name, verdict_text(found));
        }
    }
    if !frameworks.is_empty() {
        let _ = writeln!(out, "  Also loads in {}.", and_list(&frameworks));
    }
    if let (Some(place), false) = (verdict::places(report, skill).first(), elsewhere.is_empty()) {
        let _ = writeln!(
            out,
            "  Not found at this place in {} by {}.",
            place.folder,
            and_list(&elsewhere)
        );
    }
    if !verdicts.is_empty() {
        out += "  * From its source or its documentation. The others were run.\n";
    }
    out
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
        rules => format!("{word} ({})", rules.join(", ")),
    }
}
