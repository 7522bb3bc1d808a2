//! `skillfmt why` for an agent's file.

use std::path::Path;

use serde_json::{Value, json};

use crate::catalog::Severity;
use crate::cli::args::Scope;
use crate::cli::exit::Fatal;
use crate::cli::report::json::{self, Located};
use crate::cli::report::text::{self, Stream};
use crate::cli::terminal;
use crate::rules::project::Profile;
use crate::workspace::lint::{LintOptions, LintReport};

/// Lints every kind of file, including with the rules that the user has turned off.
pub fn survey(scope: &Scope) -> Result<LintReport, Fatal> {
    let kinds = vec!["all".to_owned()];
    Ok(crate::lint(&scope.paths, &LintOptions { kinds, exhaustive: true, ..scope.options() })?)
}

pub fn agents(report: &LintReport) -> impl Iterator<Item = &Profile> {
    report.profiles.iter().filter(|file| file.is_checked && file.is_agent())
}

pub fn is_called(agent: &Profile, name: &str, path: Option<&Path>) -> bool {
    let file_name = agent.path().file_name().unwrap_or_default().to_string_lossy();
    path == Some(agent.path())
        || agent.name == name
        || agent.full_name() == name
        || file_name.split('.').next() == Some(name)
}

/// Why the agent does not load as it is written. `None` if no such fault was found.
pub fn obstacle(report: &LintReport, agent: &Profile) -> Option<String> {
    let switch = agent.switch.as_ref().filter(|_| agent.is_off());
    let first_error = || {
        let findings = report.findings_in(agent.path());
        let error = findings.iter().find(|found| found.severity == Severity::Error)?;
        Some(format!("line {} has an error ({})", error.location.line, error.rule))
    };
    let of_plugin = agent.not_loaded.as_ref().map(|(_, reason)| reason.clone());
    switch.map(|switch| switch.reason.clone()).or(of_plugin).or_else(first_error)
}

pub fn as_json(report: &LintReport, agent: &Profile) -> Value {
    let findings = report.findings_in(agent.path()).iter();
    json!({
        "name": agent.full_name(),
        "kind": agent.kind().id,
        "path": json::path(agent.path()),
        "obstacle": obstacle(report, agent),
        "findings": findings.map(|found| Located::new(agent.path(), found)).collect::<Vec<_>>(),
    })
}

pub fn as_text(report: &LintReport, agent: &Profile) -> String {
    let findings = report.findings_in(agent.path());
    let answer = match obstacle(report, agent) {
        Some(reason) => format!("no, {}", terminal::clean(&reason)),
        None if findings.is_empty() => "yes, no fault was found".to_owned(),
        None => "no error was found, but see the warnings below".to_owned(),
    };
    let name = console::style(terminal::clean(&agent.full_name()).into_owned()).bold();
    let (path, kind) = (terminal::path(agent.path()), &agent.kind().id);
    // `skillfmt --write` alone skips agents.
    let command =
        format!("To apply the fixes, run `skillfmt --write {}`.\n", terminal::shell_word(&path));
    let command = if findings.iter().any(|found| found.fixable) { command.as_str() } else { "" };
    let findings: String = findings
        .iter()
        .map(|found| text::finding(agent.path(), &agent.text, found, Stream::Stdout))
        .collect();
    format!(
        "{name}  {path}\n  Kind:              {kind}\n  Loads as written:  {answer}\n\n{findings}{command}"
    )
}
