//! `skillfmt lint`.

use serde_json::json;

use super::args::{LintArgs, LintFormat};
use super::exit::{Exit, Fatal};
use super::report::baselined::Tally;
use super::report::json::Located;
use super::report::linted::{exit, failures, findings, fix_command, print_troubles, troubles};
use super::report::repeats::Repeats;
use super::report::statistics::Statistics;
use super::report::{concise, github, json, sarif, statistics, text};
use super::{baseline, files, stdin, terminal};
use crate::catalog::Severity;
use crate::engine::Finding;
use crate::rules::wording::count;
use crate::workspace::lint::text::lint_nameless;
use crate::workspace::lint::{LintOptions, LintReport, lint};
use crate::workspace::paths;

pub fn run(args: &LintArgs) -> Result<Exit, Fatal> {
    let LintArgs { target, fail_on, overlap, notes, ignore_unknown, isolated, .. } = *args;
    let (select, disable, kinds) = (args.select.clone(), args.disable.clone(), args.kinds.clone());
    let options = LintOptions {
        select,
        disable,
        target,
        fail_on,
        overlap,
        notes,
        kinds,
        ignore_unknown,
        isolated,
        ..args.scope.options()
    };
    let mut report =
        if args.reads_stdin() { check_stdin(args, options)? } else { check_files(args, options)? };
    print_troubles(&report, args.quiet);
    let tally = baseline::apply(&mut report, args)?;
    print_findings(&report, tally, args);
    if !args.quiet {
        terminal::err(&text::passed_broken(&report.passed_broken));
        terminal::err(&override_hint(&report, args).unwrap_or_default());
        terminal::err(&(summary(&report, tally, args) + &tally.sentence()));
    }
    Ok(exit(&report, report.failed))
}

/// If the run found no files to check, returns a hint about a skipped Markdown file that looks like
/// an agent.
fn override_hint(report: &LintReport, args: &LintArgs) -> Option<String> {
    let found_nothing = report.checked + report.skipped == 0
        && report.files.is_empty()
        && report.coverage.passed.is_empty();
    let folder = report.coverage.named.first().filter(|_| found_nothing && !args.reads_stdin())?;
    Some(text::looks_like_agent(&files::first_like_agent(folder)?))
}

fn check_files(args: &LintArgs, mut options: LintOptions) -> Result<LintReport, Fatal> {
    let mut paths = args.scope.paths.clone();
    // A baseline is shared, so it must not record personal skills or those that git ignores.
    if args.update_baseline {
        options.home = None;
        paths.extend(paths.is_empty().then(|| ".".into()));
    }
    Ok(lint(&paths, &options)?)
}

fn check_stdin(args: &LintArgs, options: LintOptions) -> Result<LintReport, Fatal> {
    let named = &args.scope.paths;
    let has_others = named.len() > 1 || named.iter().any(|path| path.as_os_str() != "-");
    if has_others || args.update_baseline || args.prune_baseline {
        let message = "standard input cannot be combined with other paths, --update-baseline or --prune-baseline";
        return Err(Fatal::Other(message.into()));
    }
    let input = stdin::read(false)?;
    let Some(path) = args.stdin_filename.as_deref().map(paths::absolute) else {
        return Ok(lint_nameless(&input, &options)?);
    };
    Ok(lint(&[&path], &LintOptions { unsaved: Some((path.clone(), input)), ..options })?)
}

fn print_findings(report: &LintReport, tally: Tally, args: &LintArgs) {
    let is_shown = |finding: &Finding| {
        !args.quiet || finding.severity == Severity::Error || finding.fails_lint
    };
    let shown = findings(report).filter(|(_, finding)| is_shown(finding));
    let text: String = match args.output_format {
        LintFormat::Text if args.statistics => {
            let mut counts = Statistics::default();
            for file in &report.files {
                counts
                    .add_file(file.findings.iter().filter(|it| is_shown(it)).map(statistics::key));
            }
            counts.table()
        }
        LintFormat::Text => {
            let (mut repeats, mut text) = (Repeats::default(), String::new());
            for (file, found) in shown {
                let full = || text::finding(&file.path, &file.text, found, text::Stream::Stdout);
                text += &repeats.show(&file.path, found, full);
            }
            text + &repeats.folded() + &repeats.how_to_disable()
        }
        LintFormat::Concise => {
            shown.map(|(file, found)| concise::finding(&file.path, found)).collect()
        }
        LintFormat::Github => {
            let troubles = report.troubles.iter().map(github::trouble);
            let findings = shown.map(|(file, found)| github::finding(&file.path, found));
            return terminal::verbatim(troubles.chain(findings).collect::<String>());
        }
        LintFormat::Json => return print_json(report, tally),
        LintFormat::Sarif => return terminal::json(&sarif::log(report)),
    };
    terminal::out(text);
}

fn tally(report: &LintReport, counts: impl Fn(&Finding) -> bool) -> usize {
    findings(report).filter(|(_, finding)| counts(finding)).count()
}

fn print_json(report: &LintReport, baseline: Tally) {
    let all: Vec<Located> = troubles(report)
        .into_iter()
        .chain(findings(report).map(|(file, finding)| Located::new(&file.path, finding)))
        .collect();
    let of = |severity| tally(report, |finding| finding.severity == severity);
    let summary = json!({
        "files": report.checked,
        "skipped": report.skipped,
        "errors": of(Severity::Error),
        "warnings": of(Severity::Warning),
        "notes": of(Severity::Note),
        "fixable": tally(report, |finding| finding.fixable),
        "failed": failures(report),
        "baselined": baseline.hidden,
        "stale": baseline.stale,
    });
    terminal::json(&json!({ "version": json::VERSION, "findings": all, "summary": summary }));
}

fn summary(report: &LintReport, baseline: Tally, args: &LintArgs) -> String {
    let skipped = match report.skipped {
        0 => String::new(),
        number => format!(" Skipped {}.", count(number, "file")),
    };
    if report.checked + failures(report) + baseline.hidden == 0 && report.files.is_empty() {
        return format!("No SKILL.md was checked.{skipped}\n");
    }
    let counts = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|severity| (tally(report, |finding| finding.severity == severity), severity));
    let mut parts: Vec<String> = counts
        .iter()
        .filter(|(number, _)| *number > 0)
        .map(|(number, severity)| count(*number, severity.as_str()))
        .collect();
    parts.extend(
        Some(failures(report))
            .filter(|failed| *failed > 0)
            .map(|failed| format!("{failed} failed")),
    );
    let gap = terminal::sentence_gap();
    let first_error = findings(report).find(|(_, finding)| finding.severity == Severity::Error);
    let next =
        match (tally(report, |finding| finding.fixable), first_error.or(findings(report).next())) {
            (0, None) => String::new(),
            (0, Some((_, first))) => {
                format!("{gap}Run `skillfmt explain {}` to read about that rule.", first.rule)
            }
            (fixable, _) if args.reads_stdin() => {
                format!(" The formatter can fix {fixable} of them.")
            }
            (fixable, _) => {
                let isolated = if args.isolated { " --isolated" } else { "" };
                format!("{gap}Run `{}{isolated}` to fix {fixable} of them.", fix_command(report))
            }
        };
    let none = if baseline.hidden > 0 { "no new findings" } else { "no findings" };
    let found = if parts.is_empty() { none.to_owned() } else { parts.join(", ") };
    format!("Checked {}: {found}.{skipped}{next}\n", count(report.checked, "file"))
}
