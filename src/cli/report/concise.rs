//! One line for each change and finding, in the form that editors jump to.

use std::path::Path;

use super::FileReport;
use crate::cli::terminal;
use crate::engine::Finding;
use crate::syntax::Location;

pub fn file(report: &FileReport) -> String {
    let changes = report.formatted.changes.iter().map(|change| {
        line(report.path, change.location, change.group.name(), &change.message, &change.rule)
    });
    let findings = report.formatted.findings.iter().map(|found| finding(report.path, found));
    changes.chain(findings).collect()
}

pub fn finding(path: &Path, finding: &Finding) -> String {
    line(path, finding.location, finding.severity.as_str(), &finding.message, &finding.rule)
}

fn line(path: &Path, at: Location, sort: &str, message: &str, rule: &str) -> String {
    let (path, message) = (terminal::path(path), terminal::clean(message));
    format!("{path}:{}:{}: {sort}: {message} [{rule}]\n", at.line, at.column)
}
