//! Messages for people.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet, Title};
use console::{Term, style};

use super::FileReport;
use crate::catalog::{Kind, Severity};
use crate::cli::exit::Fatal;
use crate::cli::terminal;
use crate::engine::Formatted;
use crate::engine::{Change, Finding};
use crate::rewrite::Safety;
use crate::rules::Trouble;
use crate::rules::wording::count;
use crate::rules::wording::{excerpt, first_few};
use crate::syntax::{Location, limits};
use crate::workspace::config::ConfigError;

/// Where a message goes, which decides whether it is coloured.
#[derive(Clone, Copy)]
pub enum Stream {
    Stdout,
    Stderr,
}

pub fn file(report: &FileReport) -> String {
    reasons(report) + &suggestion(&report.formatted)
}

pub fn reasons(report: &FileReport) -> String {
    changes(report.path, report.formatted.changes.iter()) + &findings(report, false)
}

pub fn changes<'a>(path: &Path, changes: impl Iterator<Item = &'a Change>) -> String {
    let path = terminal::path(path);
    let mut text = String::new();
    for Change { rule, safety, location, message, consequence, .. } in changes {
        let review = if *safety == Safety::Review {
            style("needs review: ").yellow().bold()
        } else {
            style("")
        };
        let rule = style(format_args!("[{rule}]")).dim().for_stderr().to_string();
        let (review, message) = (review.for_stderr(), terminal::clean(message));
        let Location { line, column, .. } = location;
        text += &wrapped_line(&format!("{path}:{line}:{column}: {review}{message} {rule}"));
        if let Some(consequence) = consequence {
            text += &wrapped_line(&format!("  {}", terminal::clean(consequence)));
        }
    }
    text
}

fn wrapped_line(text: &str) -> String {
    terminal::wrapped(text, "  ", *terminal::ERROR_COLUMNS) + "\n"
}

/// Returns a warning for each change of permissions. The short report formats need this, because
/// they do not explain changes, and a change of permissions must always be shown.
pub fn permission_changes(path: &Path, formatted: &Formatted) -> String {
    let changes = formatted.permission_changes();
    changes.map(|change| trouble(&Trouble::warning(path, &change.message))).collect()
}

pub fn findings(report: &FileReport, only_errors: bool) -> String {
    let shown = report
        .formatted
        .findings
        .iter()
        .filter(|finding| !only_errors || finding.severity == Severity::Error);
    shown.map(|found| finding(report.path, &report.source, found, Stream::Stderr)).collect()
}

pub fn finding(path: &Path, source: &str, finding: &Finding, stream: Stream) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let title = level.primary_title(terminal::clean(&finding.message)).id(&finding.rule);
    let group = placed(title, path, source, finding.location);
    let help = Some(&finding.help).filter(|help| !help.is_empty());
    render(group.elements(help.map(|help| Level::HELP.message(terminal::clean(help)))), stream)
}

fn placed<'a>(title: Title<'a>, path: &Path, source: &str, location: Location) -> Group<'a> {
    let path = terminal::path(path);
    match marked_line(source, location) {
        Some((line, mark)) => title.element(
            Snippet::source(line)
                .path(path)
                .line_start(location.line)
                .annotation(AnnotationKind::Primary.span(mark)),
        ),
        None => title.element(Origin::path(path).line(location.line).char_column(location.column)),
    }
}

fn render(group: Group, stream: Stream) -> String {
    static WIDTH: LazyLock<usize> = LazyLock::new(|| {
        Term::stderr().size_checked().map_or(120, |(_, columns)| usize::from(columns).max(40))
    });
    let (is_coloured, columns) = match stream {
        Stream::Stdout => (console::colors_enabled(), *terminal::OUTPUT_COLUMNS),
        Stream::Stderr => (console::colors_enabled_stderr(), *terminal::ERROR_COLUMNS),
    };
    let renderer = if is_coloured { Renderer::styled() } else { Renderer::plain() };
    // The renderer shortens the quoted source line, but leaves the message and the help as they are.
    let mut text = String::new();
    for (index, line) in renderer.term_width(*WIDTH).render(&[group]).lines().enumerate() {
        let is_help = || console::strip_ansi_codes(line).trim_start().starts_with('=');
        if line.len() > columns && (index == 0 || is_help()) {
            text += &terminal::wrapped(line, "    ", columns);
        } else {
            text += line;
        }
        text += "\n";
    }
    text + "\n"
}

/// Left-aligned columns under a header.
pub fn table(header: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let clean =
        |row: Vec<String>| row.iter().map(|cell| terminal::clean(cell).into_owned()).collect();
    let rows: Vec<Vec<String>> = [header.iter().map(|cell| (*cell).to_owned()).collect()]
        .into_iter()
        .chain(rows.map(clean))
        .collect();
    let width = |column: usize| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell| console::measure_text_width(cell))
            .max()
    };
    let widths: Vec<usize> = (0..header.len()).filter_map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, width)| console::pad_str(cell, *width, console::Alignment::Left, None));
        format!("{}\n", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

/// The line of `location` and the bytes to mark in it. `None` if the line is too long or binary.
fn marked_line(source: &str, location: Location) -> Option<(String, std::ops::Range<usize>)> {
    const LONGEST: usize = 16 * 1024;
    let span = location.span;
    let start = source.get(..span.start)?.rfind('\n').map_or(0, |at| at + 1);
    let line = source[start..]
        .lines()
        .next()
        .filter(|line| line.len() < LONGEST && !line.contains('\0'))?;
    let (from, to) = ((span.start - start).min(line.len()), (span.end - start).min(line.len()));
    // Each control character becomes one placeholder, so that the column stays right.
    let visible = |text: &str| text.replace(|c: char| c.is_control() && c != '\t', "\u{fffd}");
    let (before, marked) = (visible(&line[..from]), visible(&line[from..to]));
    let mark = before.len()..before.len() + marked.len();
    Some((before + &marked + &visible(&line[to..]), mark))
}

pub fn suggestion(formatted: &Formatted) -> String {
    let Some(text) = &formatted.suggestion else { return String::new() };
    let lines: String = text
        .lines()
        .map(|line| format!("  {}", terminal::clean(line)).trim_end().to_owned() + "\n")
        .collect();
    let cuts = formatted.cuts.iter().filter(|cut| cut.recommended && !cut.text.is_empty());
    let cuts: Vec<String> =
        cuts.map(|cut| terminal::clean(&excerpt(&cut.text)).into_owned()).collect();
    let left_out =
        if cuts.is_empty() { "the spaces at its end".to_owned() } else { first_few(&cuts) };
    format!(
        "Recommended description, of {} characters:\n{lines}It leaves out {left_out}.\n\n",
        limits::length(text)
    )
}

pub fn label(severity: Severity) -> String {
    let word = style(severity.as_str()).bold().for_stderr();
    match severity {
        Severity::Error => word.red(),
        Severity::Warning => word.yellow(),
        Severity::Note => word.green(),
    }
    .to_string()
}

pub fn trouble(trouble: &Trouble) -> String {
    let (path, message) = (terminal::path(&trouble.path), terminal::clean(&trouble.message));
    wrapped_line(&format!("{}: {path}: {message}", label(trouble.severity)))
}

/// A warning about broken files of kinds that were not searched for. Empty if there are none.
pub fn passed_broken(files: &[(PathBuf, &Kind)]) -> String {
    let Some((first, kind)) = files.first() else { return String::new() };
    let noun = if files.iter().all(|(_, other)| other.noun == kind.noun) {
        &kind.noun
    } else {
        "other file"
    };
    let which = if files.len() == 1 { ":" } else { ", such as" };
    wrapped_line(&format!(
        "{}: skipped {} with broken frontmatter{which} {}. To include such files, use `--kinds all`, or add `kinds = \"all\"` to skillfmt.toml.",
        label(Severity::Warning),
        count(files.len(), noun),
        terminal::path(first),
    ))
}

pub fn looks_like_agent(file: &Path) -> String {
    let shown = terminal::path(file);
    let folder = &shown[..shown.rfind('/').map_or(0, |slash| slash + 1)];
    format!(
        "{shown} looks like an agent, but is not in a folder of agents such as .claude/agents. To include such files, add this to skillfmt.toml:\n\n  \
         [[override]]\n  files = \"{folder}*.md\"\n  kind = \"agent\"\n\n"
    )
}

pub fn config_error(error: &ConfigError) -> String {
    match (&error.path, error.place.as_deref()) {
        (Some(path), Some((source, location))) => {
            let title = Level::ERROR.primary_title(terminal::clean(&error.message));
            render(placed(title, path, source, *location), Stream::Stderr)
        }
        _ => format!("{}: {}\n", label(Severity::Error), terminal::clean(&error.to_string())),
    }
}

pub fn fatal(fatal: &Fatal) -> String {
    match fatal {
        Fatal::Config(error) => config_error(error),
        Fatal::Other(message) => {
            format!("{}: {}\n", label(Severity::Error), terminal::clean(message))
        }
    }
}
