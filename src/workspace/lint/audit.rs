//! Runs `skillfmt audit`, a fixed list of checks. Each check consists of the lint rules that list
//! the check's id among their aliases.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{LintOptions, LintReport, lint};
use crate::catalog;
use crate::catalog::{Rule, RuleId, Severity, audit};
use crate::engine::Finding;
use crate::rules::project::Profile;
use crate::rules::{Disk, is_skill_file};
use crate::workspace::config::ConfigError;
use crate::workspace::{RealDisk, paths};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Pass,
    Warn,
    Note,
    Fail,
    /// The check does not apply to this skill, or is turned off.
    Skip,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Health {
    Healthy,
    NeedsFixes,
    Unhealthy,
}

pub struct Checked {
    pub check: &'static audit::Check,
    pub category: &'static str,
    /// The lint rules that the check is made of.
    pub rules: Vec<&'static Rule>,
    pub outcome: Grade,
    pub findings: Vec<(PathBuf, Finding)>,
}

pub struct Audit {
    pub name: String,
    pub path: PathBuf,
    pub checks: Vec<Checked>,
}

impl Audit {
    pub fn count(&self, outcome: Grade) -> usize {
        self.checks.iter().filter(|checked| checked.outcome == outcome).count()
    }

    /// The verdict depends only on the number of failed checks.
    pub fn health(&self) -> Health {
        match self.count(Grade::Fail) {
            0 => Health::Healthy,
            1..=3 => Health::NeedsFixes,
            _ => Health::Unhealthy,
        }
    }
}

fn checks() -> impl Iterator<Item = (&'static str, &'static audit::Check)> {
    audit::categories()
        .iter()
        .flat_map(|category| category.checks.iter().map(|check| (category.name.as_str(), check)))
}

fn rules_of(check: &audit::Check) -> Vec<&'static Rule> {
    catalog::checks().iter().map(AsRef::as_ref).filter(|rule| rule.is_called(&check.id)).collect()
}

pub fn run(
    named: &[PathBuf],
    options: LintOptions,
) -> Result<(Vec<Audit>, LintReport), ConfigError> {
    let select = checks().map(|(_, check)| check.id.clone()).collect();
    let (target, wanted) = (Some(crate::Target::Any), super::Wanted::Skills);
    let report = lint(named, &LintOptions { select, target, alone: true, wanted, ..options })?;
    let mut audits: Vec<Audit> = report
        .profiles
        .iter()
        .filter(|skill| skill.is_checked)
        .map(|skill| of_skill(&report, skill))
        .collect();
    let has_skill = |folder: &Path| {
        RealDisk.files_below(folder).any(|path| is_skill_file(&path) || path.is_dir())
    };
    for folder in named.iter().filter(|path| path.is_dir() && !has_skill(path)) {
        audits.push(of_empty_folder(&paths::absolute(folder)));
    }
    Ok((audits, report))
}

fn of_skill(report: &LintReport, skill: &Profile) -> Audit {
    let folder = skill.path().parent().unwrap_or(skill.path());
    let from = report.files.partition_point(|file| file.path.as_path() < folder);
    let is_own = |path: &Path| path == skill.path() || path.starts_with(folder.join("references"));
    let files: Vec<_> = report.files[from..]
        .iter()
        .take_while(|file| file.path.starts_with(folder))
        .filter(|file| is_own(&file.path))
        .collect();
    let checked = |(category, check): (&'static str, &'static audit::Check)| {
        let rules = rules_of(check);
        let all =
            files.iter().flat_map(|file| file.findings.iter().map(|finding| (&file.path, finding)));
        let own = all.filter(|(_, finding)| {
            rules
                .iter()
                .any(|rule| rule.id == finding.id || finding.also.as_ref() == Some(&rule.id))
        });
        let findings: Vec<_> = own
            .map(|(path, finding)| {
                (path.clone(), Finding { severity: check.grade, ..finding.clone() })
            })
            .collect();
        let outcome = match check.grade {
            _ if findings.is_empty() && rules.iter().any(|rule| skill.was_judged_by(rule)) => {
                Grade::Pass
            }
            _ if findings.is_empty() => Grade::Skip,
            Severity::Error => Grade::Fail,
            Severity::Warning => Grade::Warn,
            Severity::Note => Grade::Note,
        };
        Checked { check, category, rules, outcome, findings }
    };
    Audit {
        name: skill.name.clone(),
        path: skill.path().to_owned(),
        checks: checks().map(checked).collect(),
    }
}

/// Returns the audit for a folder without a SKILL.md: the first check fails, and the rest are
/// skipped.
fn of_empty_folder(folder: &Path) -> Audit {
    let path = folder.join("SKILL.md");
    let skipped = |(category, check)| Checked {
        check,
        category,
        rules: rules_of(check),
        outcome: Grade::Skip,
        findings: Vec::new(),
    };
    let mut checks: Vec<Checked> = checks().map(skipped).collect();
    if let Some(first) = checks.first_mut() {
        let finding = Finding::about_path(
            RuleId::FileNameCase,
            Severity::Error,
            "the folder has no SKILL.md",
        );
        let help = "Create it, with a `name` and a `description`.".to_owned();
        first.findings.push((path.clone(), Finding { help, ..finding }));
        first.outcome = Grade::Fail;
    }
    let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
    Audit { name, path, checks }
}
