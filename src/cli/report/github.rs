//! GitHub Actions annotations.

use std::path::Path;

use super::FileReport;
use crate::catalog::{RuleId, Severity};
use crate::cli::terminal;
use crate::engine::Finding;
use crate::rules::Trouble;
use crate::syntax::Location;
use crate::workspace::paths;

pub fn file(report: &FileReport) -> String {
    let severity = if report.was_written() { Severity::Note } else { Severity::Error };
    let changes = report.formatted.changes.iter().map(|change| {
        let detail = change.consequence.as_deref().unwrap_or("`skillfmt --write` fixes this.");
        let lines = [change.message.as_str(), detail];
        annotation(severity, report.path, Some(change.location), &change.rule, &lines)
    });
    changes
        .chain(report.formatted.findings.iter().map(|found| finding(report.path, found)))
        .collect()
}

pub fn finding(path: &Path, finding: &Finding) -> String {
    let Finding { severity, location, rule, message, help, .. } = finding;
    annotation(*severity, path, Some(*location), rule, &[message, help])
}

pub fn trouble(trouble: &Trouble) -> String {
    let Trouble { severity, path, message, .. } = trouble;
    annotation(*severity, path, None, &RuleId::NotHandled, &[message])
}

fn annotation(
    severity: Severity,
    path: &Path,
    location: Option<Location>,
    rule: &str,
    lines: &[&str],
) -> String {
    let command = if severity == Severity::Note { "notice" } else { severity.as_str() };
    // `clean` escapes line breaks, so text from a skill cannot start a new `::` workflow command.
    let data = |text: &str| terminal::clean(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let place =
        location.map(|at| format!(",line={},col={}", at.line, at.column)).unwrap_or_default();
    let message = lines.iter().map(|line| data(line)).collect::<Vec<_>>().join("%0A");
    format!(
        "::{command} file={}{place},title={}::{message}\n",
        property(&paths::with_slashes(paths::from_repository(path))),
        property(rule)
    )
}
