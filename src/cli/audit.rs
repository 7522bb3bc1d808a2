//! `skillfmt audit`.

use std::fmt::Write;

use console::style;
use serde_json::{Value, json};

use super::args::{AuditArgs, TextOrJson};
use super::exit::{Exit, Fatal};
use super::report::json::Located;
use super::report::{json, linted, text};
use super::terminal;
use crate::rules::wording::count;
use crate::workspace::lint::audit::{Audit, Checked, Grade, Health};
use crate::workspace::lint::{LintOptions, audit};

/// How many findings of one check are shown. The rest are only counted.
const SHOWN: usize = 3;
const SCOPE: &str = "The audit checks a skill's form, not the quality of its instructions.\n";
const GRADES: [Grade; 5] = [Grade::Pass, Grade::Warn, Grade::Note, Grade::Fail, Grade::Skip];
const COLUMNS: [&str; 5] = ["PASS", "WARN", "NOTE", "FAIL", "SKIP"];

pub fn run(args: &AuditArgs) -> Result<Exit, Fatal> {
    let options = LintOptions {
        config: args.config.clone(),
        no_ignore: args.no_ignore,
        isolated: args.isolated,
        disable: args.disable.clone(),
        ..LintOptions::default()
    };
    let (audits, report) = audit::run(&args.paths, options)?;
    linted::print_troubles(&report, false);
    let failed = audits.iter().filter(|audit| audit.health() != Health::Healthy).count();
    match (args.output.output_format, audits.as_slice()) {
        (TextOrJson::Json, _) => {
            let (skills, summary) = (
                audits.iter().map(as_json).collect::<Value>(),
                json!({ "files": audits.len(), "with_failures": failed, "failed": linted::failures(&report) }),
            );
            terminal::json(
                &json!({ "version": json::VERSION, "skills": skills, "findings": linted::troubles(&report), "summary": summary }),
            );
        }
        (TextOrJson::Text, []) => terminal::err(
            "No skill was audited.\nSkills are left out if git ignores them, if they are excluded, or if they\nhave a `# skillfmt: skip` comment.\n",
        ),
        (TextOrJson::Text, [audit]) => terminal::out(format!("{}\n{SCOPE}", in_full(audit))),
        (TextOrJson::Text, _) => {
            terminal::out(one_row_each(&audits));
            terminal::err(&format!(
                "Audited {}: {failed} with failures.{}Run `skillfmt audit PATH` on one skill to see what to fix.\n{SCOPE}",
                count(audits.len(), "skill"),
                terminal::sentence_gap()
            ));
        }
    }
    Ok(linted::exit(&report, failed > 0))
}

fn verdict(audit: &Audit) -> &'static str {
    match audit.health() {
        Health::Healthy => "HEALTHY",
        Health::NeedsFixes => "NEEDS FIXES",
        Health::Unhealthy => "UNHEALTHY",
    }
}

fn counts(checks: &[Checked]) -> impl Iterator<Item = String> {
    GRADES.iter().map(|outcome| {
        checks.iter().filter(|checked| checked.outcome == *outcome).count().to_string()
    })
}

fn one_row_each(audits: &[Audit]) -> String {
    let row = |audit: &Audit| {
        [audit.name.clone(), verdict(audit).to_owned()]
            .into_iter()
            .chain(counts(&audit.checks))
            .chain([terminal::path(&audit.path)])
            .collect()
    };
    let header = [&["SKILL", "VERDICT"][..], &COLUMNS, &["PATH"]].concat();
    let whole = text::table(&header, audits.iter().map(row));
    if terminal::fits_output(&whole) {
        return whole;
    }
    // Wrapped rows are hard to read, so leave out the counts. The path is needed for the next step.
    let short_row = |audit: &Audit| vec![verdict(audit).to_owned(), terminal::path(&audit.path)];
    text::table(&["VERDICT", "PATH"], audits.iter().map(short_row))
}

fn in_full(audit: &Audit) -> String {
    let row = |checks: &[Checked]| {
        [checks[0].category.to_owned()].into_iter().chain(counts(checks)).collect()
    };
    let table = text::table(
        &[&["CATEGORY"][..], &COLUMNS].concat(),
        audit.checks.chunk_by(|a, b| a.category == b.category).map(row),
    );
    let word = if audit.health() == Health::Healthy {
        style(verdict(audit)).green()
    } else {
        style(verdict(audit)).red()
    };
    let mut out = format!(
        "{}  {}\nVerdict: {}\n\n{table}",
        style(terminal::clean(&audit.name)).bold(),
        terminal::path(&audit.path),
        word.bold()
    );
    for (title, outcome) in
        [("Fixes required", Grade::Fail), ("Warnings", Grade::Warn), ("Notes", Grade::Note)]
    {
        let entries: String =
            audit.checks.iter().filter(|checked| checked.outcome == outcome).map(entry).collect();
        if !entries.is_empty() {
            let _ = write!(out, "\n{}\n{entries}", style(title).bold());
        }
    }
    out
}

fn entry(checked: &Checked) -> String {
    let mut out = format!("  {} expects: {}\n", checked.check.id, checked.check.test);
    for (path, finding) in checked.findings.iter().take(SHOWN) {
        let (path, message) = (terminal::path(path), terminal::clean(&finding.message));
        let (line, rule) = (finding.location.line, &finding.rule);
        let _ = writeln!(out, "    {path}:{line}: {message} [{rule}]");
    }
    if checked.findings.len() > SHOWN {
        let _ = writeln!(out, "    and {} more", checked.findings.len() - SHOWN);
    }
    if let Some((_, first)) = checked.findings.first() {
        let _ = writeln!(out, "    Fix: {}", terminal::clean(&first.help));
    }
    out.lines().map(|line| terminal::output_line(line, "      ")).collect()
}

fn as_json(audit: &Audit) -> Value {
    let check = |checked: &Checked| {
        json!({
            "check": checked.check.id,
            "rules": checked.rules.iter().map(|rule| &rule.id).collect::<Vec<_>>(),
            "category": checked.category,
            "result": checked.outcome,
            "test": checked.check.test,
            "total": checked.findings.len(),
            "findings": checked.findings.iter().take(SHOWN).map(|(path, finding)| Located::new(path, finding)).collect::<Vec<_>>(),
        })
    };
    json!({
        "name": audit.name,
        "path": json::path(&audit.path),
        "verdict": audit.health(),
        "counts": COLUMNS.iter().zip(GRADES).map(|(name, outcome)| (name.to_lowercase(), audit.count(outcome))).collect::<Value>(),
        "checks": audit.checks.iter().map(check).collect::<Value>(),
    })
}
