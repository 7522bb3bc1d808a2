//! Helpers for reading a `LintReport`, shared by the commands that run the lint rules.

use std::path::Path;

use super::json::Located;
use super::text;
use crate::catalog::{Severity, Target};
use crate::cli::exit::Exit;
use crate::cli::terminal;
use crate::engine::Finding;
use crate::rules::is_skill_file;
use crate::workspace::lint::LintReport;
use crate::workspace::{Home, config, paths};

pub fn print_troubles(report: &LintReport, only_errors: bool) {
    let shown = report
        .troubles
        .iter()
        .filter(|trouble| !only_errors || trouble.severity == Severity::Error);
    terminal::err(&shown.map(text::trouble).collect::<String>());
}

pub fn exit(report: &LintReport, failed: bool) -> Exit {
    match (report.is_incomplete(), failed) {
        (true, _) => Exit::Failed,
        (false, true) => Exit::Pending,
        (false, false) => Exit::Done,
    }
}

pub fn findings(report: &LintReport) -> impl Iterator<Item = (&crate::FileFindings, &Finding)> {
    report.files.iter().flat_map(|file| file.findings.iter().map(move |finding| (file, finding)))
}

/// The paths that could not be handled, for any command's JSON.
pub fn troubles(report: &LintReport) -> Vec<Located> {
    report.troubles.iter().map(Located::trouble).collect()
}

pub fn failures(report: &LintReport) -> usize {
    report.troubles.iter().filter(|trouble| trouble.severity == Severity::Error).count()
}

/// The `--write` command that covers the fixable files, including those in the home folder or behind a link.
pub fn fix_command(report: &LintReport) -> String {
    const MOST_PATHS: usize = 3;
    let fixable =
        report.files.iter().filter(|file| file.findings.iter().any(|finding| finding.fixable));
    let files: Vec<&Path> = fixable.map(|file| file.path.as_path()).collect();
    let is_elsewhere = |file: &&Path| {
        dunce::canonicalize(file).is_ok_and(|real| paths::shown(&real).is_absolute())
    };
    let personal: Vec<_> = Home::current().map(Home::personal_folders).unwrap_or_default();
    let (at_home, others): (Vec<&Path>, Vec<&Path>) =
        files.iter().partition(|file| personal.iter().any(|folder| file.starts_with(folder)));
    let named = others
        .iter()
        .take(MOST_PATHS)
        .filter(|_| others.len() <= MOST_PATHS || others.iter().any(is_elsewhere));
    let named: String =
        named.map(|file| format!(" {}", terminal::shell_word(&terminal::path(file)))).collect();
    let personal = if at_home.is_empty() { "" } else { " --personal" };
    let needs_kinds = named.is_empty() && !files.iter().all(|file| is_skill_file(file));
    let fixes = findings(report).filter_map(|(_, finding)| finding.fixed_by.as_ref());
    let target = fixes.filter_map(|fix| fix.missing_target).max_by_key(|it| *it == Target::Spec);
    let target = target.map(|it| format!(" --target {}", it.as_str())).unwrap_or_default();
    format!(
        "skillfmt --write{target}{}{personal}{named}",
        if needs_kinds { " --kinds all" } else { "" }
    )
}

/// Whether a broken `skillfmt.toml` kept some files from being checked.
pub fn has_broken_settings(report: &LintReport) -> bool {
    let mut errors = report.troubles.iter().filter(|it| it.severity == Severity::Error);
    errors.any(|trouble| trouble.path.ends_with(config::FILE_NAME))
}
