//! Reports the formatter's results. Each output format has its own small module.

pub mod baselined;
pub mod concise;
mod diff;
mod fields;
pub mod github;
pub mod json;
pub mod linted;
pub mod priority;
pub mod repeats;
pub mod sarif;
pub mod statistics;
mod summary;
pub mod text;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::args::{FormatArgs, OutputFormat};
use super::exit::Exit;
use super::{signals, terminal};
use crate::catalog::Severity;
use crate::engine::{Finding, Formatted, PassGroup, Status};
use crate::rules::Trouble;
use crate::rules::wording::count;
use crate::workspace::{Found, paths};
use priority::{MOST_STYLE_DIFFS, Priority};
use repeats::Repeats;
use statistics::Statistics;
pub use summary::MANY_RESTYLED;
use summary::Summary;

/// Everything that is known about one file.
pub struct FileReport<'a> {
    pub path: &'a Path,
    pub source: Cow<'a, str>,
    pub formatted: Formatted<'a>,
    pub is_utf16: bool,
    /// How many findings were hidden because the baseline lists them as known.
    pub baselined: usize,
    /// `None` if no write was tried.
    pub written: Option<Result<(), Trouble>>,
}

impl FileReport<'_> {
    fn was_written(&self) -> bool {
        matches!(self.written, Some(Ok(())))
    }

    fn is_pending(&self) -> bool {
        !self.formatted.changes.is_empty() && self.written.is_none()
    }

    /// The diff for `git apply`. It is empty for a UTF-16 file, which git cannot patch as text.
    fn patch(&self) -> String {
        if self.is_utf16 { String::new() } else { self.decoded_diff() }
    }

    fn decoded_diff(&self) -> String {
        let (old, new) = (&self.source, &self.formatted.text);
        match self.formatted.file_name {
            Some(name) => diff::renaming(self.path, &self.path.with_file_name(name), old, new),
            None if self.formatted.changes.is_empty() => String::new(),
            None => diff::unified(self.path, old, new),
        }
    }
}

/// A file's report as text, ready to print. It needs much less memory than a `FileReport`.
#[derive(Default)]
pub struct Rendered {
    stdout: Vec<u8>,
    stderr: String,
    /// Each finding with its full message. The message is not printed if the same rule has already
    /// been reported many times.
    findings: Vec<(PathBuf, Finding, String)>,
    /// The suggested shorter description, which is printed after the findings.
    advice: String,
    counted: Vec<statistics::Key>,
    json: Option<json::File>,
    summary: Summary,
    trouble: Option<Trouble>,
    /// The file's path, if its frontmatter is unreadable before any repair.
    broken: Option<PathBuf>,
    priority: Priority,
    /// The ids of the formatter passes that change the file.
    passes: BTreeSet<String>,
}

impl Rendered {
    /// Adds the formatted text and the fields, which the JSON has only for standard input.
    pub fn with_output(mut self, output: impl FnOnce() -> json::Output) -> Self {
        if let Some(file) = &mut self.json {
            file.output = Some(output());
        }
        self
    }
}

/// The options for rendering a report. They are separate from [`Reporter`] so that threads can
/// share them.
#[derive(Clone, Copy)]
pub struct Emitter {
    form: Form,
    quiet: bool,
    /// Whether a person reads the diff, rather than a program.
    on_terminal: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Text,
    Concise,
    Statistics,
    Names,
    Json,
    Github,
}

impl Emitter {
    pub fn render(self, report: &FileReport) -> Rendered {
        let trouble = report.written.clone().and_then(Result::err);
        let mut rendered =
            Rendered { summary: Summary::of(report), trouble, ..Rendered::default() };
        let formatted = &report.formatted;
        rendered.priority = Priority::of(formatted);
        if rendered.summary.unreadable > 0 || formatted.status == Status::Unreadable {
            rendered.broken = Some(report.path.to_owned());
        }
        if formatted.changes.is_empty() && formatted.findings.is_empty() && self.form != Form::Json
        {
            return rendered;
        }
        match self.form {
            Form::Text if self.quiet => rendered.stderr = text::findings(report, true),
            Form::Text => {
                rendered.stdout = self.diff(report).into_bytes();
                rendered.stderr = text::changes(report.path, formatted.changes.iter());
                for found in &formatted.findings {
                    let full =
                        text::finding(report.path, &report.source, found, text::Stream::Stderr);
                    rendered.findings.push((report.path.to_owned(), found.clone(), full));
                }
                rendered.passes = priority::passes(formatted);
                rendered.advice = text::suggestion(formatted);
            }
            Form::Concise => rendered.stdout = concise::file(report).into_bytes(),
            Form::Statistics => {
                let changes = formatted.changes.iter().map(|it| (it.rule.clone(), it.group.name()));
                let findings = formatted.findings.iter().map(statistics::key);
                rendered.counted = changes.chain(findings).collect();
            }
            Form::Names if !formatted.changes.is_empty() || formatted.needs_person() => {
                rendered.stdout = self.name(report.path)
            }
            Form::Names => {}
            Form::Json => rendered.json = Some(json::File::of(report)),
            Form::Github => rendered.stdout = github::file(report).into_bytes(),
        }
        let has_consequences = matches!(self.form, Form::Json | Form::Github)
            || (self.form == Form::Text && !self.quiet);
        if report.was_written() && !has_consequences {
            rendered.stderr += &text::permission_changes(report.path, formatted);
        }
        rendered
    }

    /// Prints a report. Diffs and GitHub annotations are printed unchanged, because escaping a
    /// leading `::` would break them.
    fn print(self, stdout: &[u8]) {
        match self.form {
            Form::Text | Form::Github => terminal::verbatim(stdout),
            Form::Concise | Form::Statistics | Form::Names | Form::Json => terminal::out(stdout),
        }
    }

    fn diff(self, report: &FileReport) -> String {
        let diff = if self.on_terminal { report.decoded_diff() } else { report.patch() };
        if self.on_terminal || console::colors_enabled() { diff::for_people(&diff) } else { diff }
    }

    fn name(self, path: &Path) -> Vec<u8> {
        let mut name = match self.on_terminal {
            true => terminal::path(path).into_bytes(),
            false => paths::slashed_bytes(&terminal::shown_path(path)),
        };
        name.push(b'\n');
        name
    }
}

pub struct Reporter<'a> {
    args: &'a FormatArgs,
    emitter: Emitter,
    summary: Summary,
    json: json::Report,
    repeats: Repeats,
    statistics: Statistics,
    broken: Vec<PathBuf>,
    /// The reports that are held back, to be sorted by priority. `None` if each is printed at once.
    held: Option<Vec<Rendered>>,
}

impl<'a> Reporter<'a> {
    pub fn new(args: &'a FormatArgs) -> Self {
        let form = match args.output_format {
            _ if args.files_with_diff => Form::Names,
            _ if args.statistics => Form::Statistics,
            OutputFormat::Text => Form::Text,
            OutputFormat::Concise => Form::Concise,
            OutputFormat::Json => Form::Json,
            OutputFormat::Github => Form::Github,
        };
        let emitter =
            Emitter { form, quiet: args.quiet, on_terminal: std::io::stdout().is_terminal() };
        let (summary, json, repeats, statistics, broken) = Default::default();
        let is_overview = form == Form::Text
            && emitter.on_terminal
            && !(args.check || args.write || args.quiet || args.reads_stdin());
        let held = is_overview.then(Vec::new);
        Self { args, emitter, summary, json, repeats, statistics, broken, held }
    }

    pub fn emitter(&self) -> Emitter {
        self.emitter
    }

    /// Reports what went wrong in the search.
    pub fn begin(&mut self, found: &Found) {
        self.summary.skipped += found.excluded;
        found.troubles.iter().for_each(|trouble| self.trouble(trouble));
        for error in &found.config_errors {
            terminal::err(&text::config_error(error));
            self.record(&Trouble::from(error));
        }
    }

    pub fn add_all(&mut self, results: impl IntoIterator<Item = Result<Rendered, Trouble>>) {
        for result in results {
            match (result, &mut self.held) {
                (Ok(rendered), Some(held)) => held.push(rendered),
                (Ok(rendered), None) => self.print(rendered),
                (Err(trouble), _) => self.trouble(&trouble),
            }
        }
    }

    fn print(&mut self, mut rendered: Rendered) {
        for (path, finding, full) in rendered.findings.drain(..) {
            rendered.stderr += &self.repeats.show(&path, &finding, || full);
        }
        rendered.stderr += &rendered.advice;
        self.emitter.print(&rendered.stdout);
        terminal::err(&rendered.stderr);
        self.tally(rendered);
    }

    /// Prints the reports that were held back, repairs first. If many files have only style
    /// changes, it prints their number instead of their diffs.
    pub fn print_held(&mut self) {
        let mut files = self.held.take().unwrap_or_default();
        files.sort_by_key(|file| file.priority);
        let first_styled = files.partition_point(|file| file.priority < Priority::StyleOnly);
        let styled = &mut files[first_styled..];
        let mut left_out = String::new();
        // With `--select`, show every diff, because the user asked for exactly these changes.
        if styled.len() > MOST_STYLE_DIFFS && self.args.select.is_empty() {
            left_out = format!(
                "\nNot shown: {} with style changes only. By pass:\n{}Add `--check` to see every diff.\n\n",
                count(styled.len(), "file"),
                priority::files_by_pass(styled.iter().map(|file| &file.passes)),
            );
            for file in styled {
                (file.stdout, file.stderr) = Default::default();
            }
        }
        files.into_iter().for_each(|file| self.print(file));
        terminal::err(&left_out);
    }

    /// Shows a file's diff and the reasons for it before the prompt, whatever `--output-format` is.
    pub fn show(&self, report: &FileReport) {
        let diff = diff::for_people(&report.decoded_diff());
        if self.emitter.form == Form::Text && self.emitter.on_terminal {
            terminal::out(diff)
        } else {
            terminal::err(&diff)
        }
        // Leave out the suggested shorter description, because a later prompt shows it. With
        // `--safe` there is no such prompt.
        terminal::err(&if self.args.safe { text::file(report) } else { text::reasons(report) });
    }

    /// Counts a file in the summary, after [`Self::show`] has shown it to the user.
    pub fn count(&mut self, rendered: Rendered) {
        if self.emitter.form != Form::Text || !self.emitter.on_terminal {
            self.emitter.print(&rendered.stdout);
        }
        self.tally(rendered);
    }

    pub fn count_partial_write(&mut self) {
        self.summary.written += 1;
    }

    fn tally(&mut self, rendered: Rendered) {
        self.summary += rendered.summary;
        self.broken.extend(rendered.broken);
        self.statistics.add_file(rendered.counted);
        rendered.json.into_iter().for_each(|file| self.json.add(file));
        rendered.trouble.iter().for_each(|trouble| self.trouble(trouble));
    }

    fn trouble(&mut self, trouble: &Trouble) {
        if trouble.severity == Severity::Error || !self.emitter.quiet {
            terminal::err(&text::trouble(trouble));
        }
        self.record(trouble);
    }

    fn record(&mut self, trouble: &Trouble) {
        self.summary.failed += usize::from(trouble.severity == Severity::Error);
        match self.emitter.form {
            Form::Json => self.json.add_trouble(trouble),
            Form::Github => terminal::verbatim(github::trouble(trouble)),
            Form::Text | Form::Concise | Form::Statistics | Form::Names => {}
        }
    }

    pub fn finish(self) -> Exit {
        if self.emitter.form == Form::Json {
            self.json.print(&self.summary);
        }
        terminal::out(self.statistics.table());
        terminal::err(&self.repeats.folded());
        if signals::interrupted() {
            terminal::err(&format!(
                "Interrupted, with {} written.\n",
                count(self.summary.written, "file")
            ));
        } else if !self.emitter.quiet
            && (self.emitter.form != Form::Names || self.summary.files == 0)
        {
            terminal::err(&self.summary.sentence(self.args));
            terminal::err(&self.broken_files());
        }
        self.summary.exit()
    }

    /// Lists the files with unreadable frontmatter again, because in a long report they have
    /// scrolled out of view.
    fn broken_files(&self) -> String {
        /// Up to this many files, the whole report is still in view.
        const FEW: usize = 3;
        const MOST_NAMED: usize = 10;
        if self.broken.is_empty() || self.summary.pending + self.summary.need_person <= FEW {
            return String::new();
        }
        let named = self.broken.iter().take(MOST_NAMED);
        let named: String = named.map(|path| format!("  {}\n", terminal::path(path))).collect();
        let rest = match self.broken.len().saturating_sub(MOST_NAMED) {
            0 => String::new(),
            more => format!("  and {more} more\n"),
        };
        format!("The frontmatter is broken in:\n{named}{rest}")
    }
}

impl Summary {
    fn of(report: &FileReport) -> Self {
        let status = report.formatted.status;
        let pending = report.formatted.changes.iter().filter(|_| report.is_pending());
        let most_important = pending.clone().map(|change| change.group).min();
        let is_unreadable = pending.clone().any(|change| change.repairs_syntax);
        Self {
            unreadable: usize::from(is_unreadable && most_important == Some(PassGroup::Repair)),
            to_repair: usize::from(most_important == Some(PassGroup::Repair)),
            to_migrate: usize::from(most_important == Some(PassGroup::Migrate)),
            to_style: usize::from(most_important == Some(PassGroup::Style)),
            baselined: report.baselined,
            files: usize::from(status != Status::Skipped),
            pending: usize::from(report.is_pending()),
            written: usize::from(report.was_written()),
            need_person: usize::from(
                report.formatted.needs_person() && status != Status::OverLimit,
            ),
            skipped: usize::from(status == Status::Skipped),
            failed: usize::from(status == Status::OverLimit),
        }
    }
}
