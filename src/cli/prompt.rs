//! Interactive `--write`: show a diff, ask, and write.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;

use console::Term;
use dialoguer::Select;

use super::args::FormatArgs;
use super::exit::Fatal;
use super::report::priority::{self, MOST_STYLE_DIFFS, Priority};
use super::report::{FileReport, Reporter, text};
use super::{files, shorten, signals, terminal};
use crate::engine::Passes;
use crate::rewrite::Safety;
use crate::rules::description;
use crate::rules::project::budget::Agent;
use crate::rules::wording::{count, thousands};
use crate::syntax::{Document, limits};
use crate::workspace::lint::LintOptions;
use crate::workspace::{FoundFile, parallel, paths};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Apply,
    ApplySafe,
    Skip,
    ApplyAll,
    Quit,
}

/// The user's answer when asked once about all the files that have only style changes.
#[derive(Clone, Copy, PartialEq, Eq)]
enum StyleAnswer {
    ApplyAll,
    ReviewEach,
    SkipAll,
}

/// A file to ask about, with the results of a trial run of the formatter on it.
struct Planned<'f> {
    file: &'f FoundFile,
    priority: Priority,
    passes: BTreeSet<String>,
}

struct Session<'a, 'r, 'f> {
    args: &'a FormatArgs,
    reporter: &'a mut Reporter<'r>,
    /// The latest answer. `ApplyAll` and `Quit` also apply to every later file.
    last: Answer,
    style: StyleAnswer,
    /// The files with a long description, which the user is asked about after all the changes.
    to_shorten: Vec<(&'f FoundFile, FileReport<'f>)>,
}

pub fn run(files: &[FoundFile], args: &FormatArgs, reporter: &mut Reporter) -> Result<(), Fatal> {
    let contents: Vec<OnceCell<Vec<u8>>> = vec![OnceCell::new(); files.len()];
    let (last, style) = (Answer::Apply, StyleAnswer::ReviewEach);
    let mut session = Session { args, reporter, last, style, to_shorten: Vec::new() };
    let planned = by_priority(files, args.passes());
    let first_styled = planned.partition_point(|one| one.priority < Priority::StyleOnly);
    for (index, (Planned { file, .. }, content)) in planned.iter().zip(&contents).enumerate() {
        if index == first_styled && !signals::interrupted() {
            after_prompt(session.ask_about_style(&planned[index..]))?;
        }
        if signals::interrupted() {
            break;
        }
        // Read again, since the user may have edited the file during an earlier question.
        match files::read(file) {
            Ok(bytes) => after_prompt(session.file(file, content.get_or_init(|| bytes)))?,
            Err(trouble) => session.reporter.add_all([Err(trouble)]),
        }
    }
    session.descriptions()
}

fn by_priority(files: &[FoundFile], passes: Passes) -> Vec<Planned<'_>> {
    let found = parallel::map(files, |file| {
        let Ok(bytes) = files::read(file) else { return Default::default() };
        let formatted = files::examine(&bytes, file, passes, false).formatted;
        (Priority::of(&formatted), priority::passes(&formatted))
    });
    let plan = |(file, (priority, passes))| Planned { file, priority, passes };
    let mut planned: Vec<Planned> = files.iter().zip(found).map(plan).collect();
    planned.sort_by_key(|one| one.priority);
    planned
}

fn after_prompt(outcome: io::Result<()>) -> Result<(), Fatal> {
    let Err(error) = outcome else { return Ok(()) };
    // dialoguer leaves the cursor hidden when it is interrupted.
    let _ = Term::stderr().show_cursor();
    terminal::err("\n");
    if signals::interrupted() { Ok(()) } else { Err(Fatal::Other(format!("cannot ask: {error}"))) }
}

/// Returns a sentence that compares the total length of the descriptions with Claude Code's limit.
/// It counts the skills at `paths` and the installed skills.
fn budget_used(paths: &[PathBuf]) -> Option<String> {
    let here = [PathBuf::from(".")];
    let options = LintOptions { home: paths::home(), ..LintOptions::default() };
    let report = crate::lint(if paths.is_empty() { &here } else { paths }, &options).ok()?;
    let checked = report.profiles.iter().filter(|skill| skill.is_checked);
    let usage = report.budgets.with_published(Agent::ClaudeCode, &report.profiles, checked);
    let (total, limit) = (thousands(usage.total()), thousands(usage.limit));
    Some(format!(
        " All together have {total} characters; {}'s budget is {limit}.",
        usage.agent.name()
    ))
}

impl<'f> Session<'_, '_, 'f> {
    fn file(&mut self, target: &'f FoundFile, bytes: &'f [u8]) -> io::Result<()> {
        let mut report = files::examine(bytes, target, self.args.passes(), true);
        let is_style_only = Priority::of(&report.formatted) == Priority::StyleOnly;
        if is_style_only && self.style != StyleAnswer::ReviewEach {
            terminal::err(&text::findings(&report, false));
            if self.style == StyleAnswer::ApplyAll {
                files::write(target, bytes, &mut report);
            }
        } else if self.last != Answer::Quit {
            self.reporter.show(&report);
            self.ask_and_write(target, bytes, &mut report)?;
        }
        let is_current =
            report.formatted.changes.is_empty() || matches!(report.written, Some(Ok(())));
        if is_current && !self.args.safe && shorten::is_needed(target, &report) {
            self.to_shorten.push((target, report));
        } else {
            self.reporter.count(self.reporter.emitter().render(&report));
        }
        Ok(())
    }

    /// If many files have only style changes, asks one question for all of them.
    fn ask_about_style(&mut self, files: &[Planned]) -> io::Result<()> {
        if files.len() <= MOST_STYLE_DIFFS || self.last == Answer::Quit {
            return Ok(());
        }
        terminal::err(&format!(
            "\n{} have style changes only, which keep every value. By pass:\n{}",
            count(files.len(), "file"),
            priority::files_by_pass(files.iter().map(|file| &file.passes)),
        ));
        if self.last == Answer::ApplyAll {
            self.style = StyleAnswer::ApplyAll;
            return Ok(());
        }
        let answers = [
            (StyleAnswer::ApplyAll, "Apply them all"),
            (StyleAnswer::ReviewEach, "Review each file"),
            (StyleAnswer::SkipAll, "Skip them all"),
        ];
        match choose("Style changes", &answers)? {
            Some(answer) => self.style = answer,
            None => self.last = Answer::Quit,
        }
        Ok(())
    }

    /// Offers to shorten each long description. The longest comes first, so that a user who quits
    /// early has still saved the most space.
    fn descriptions(mut self) -> Result<(), Fatal> {
        let mut waiting = std::mem::take(&mut self.to_shorten);
        waiting.sort_by_cached_key(|(_, report)| {
            let doc = Document::parse(report.formatted.text.as_ref());
            Reverse(description::text(&doc).map_or(0, limits::length))
        });
        let count = waiting.len();
        for (index, (target, mut report)) in waiting.into_iter().enumerate() {
            if self.last != Answer::Quit && !signals::interrupted() {
                if count > 1 {
                    let used = budget_used(&self.args.paths).unwrap_or_default();
                    terminal::err(&format!("\nDescription {} of {count}.{used}\n", index + 1));
                }
                let outcome = shorten::run(target, &mut report, index + 1 < count);
                if matches!(outcome, Ok(ControlFlow::Break(()))) {
                    self.last = Answer::Quit;
                }
                after_prompt(outcome.map(drop))?;
            }
            self.reporter.count(self.reporter.emitter().render(&report));
        }
        Ok(())
    }

    fn ask_and_write(
        &mut self,
        target: &FoundFile,
        bytes: &[u8],
        report: &mut FileReport,
    ) -> io::Result<()> {
        if !report.formatted.changes.is_empty() {
            let safe = files::examine(bytes, target, Passes::Safe, false).formatted;
            let is_mixed = !safe.changes.is_empty()
                && report.formatted.changes.iter().any(|change| change.safety == Safety::Review);
            if self.last != Answer::ApplyAll {
                self.last = ask(&terminal::path(report.path), is_mixed)?;
            }
            match self.last {
                Answer::Apply | Answer::ApplyAll => files::write(target, bytes, report),
                Answer::ApplySafe => match files::replace(target, bytes, &safe.text) {
                    Ok(()) => self.reporter.count_partial_write(),
                    Err(trouble) => report.written = Some(Err(trouble)),
                },
                Answer::Skip | Answer::Quit => {}
            }
        }
        Ok(())
    }
}

fn ask(path: &str, offer_safe: bool) -> io::Result<Answer> {
    let mut answers = vec![
        (Answer::Apply, "Apply"),
        (Answer::ApplySafe, "Apply only the safe changes"),
        (Answer::Skip, "Skip this file"),
        (Answer::ApplyAll, "Apply this and all the rest"),
        (Answer::Quit, "Quit"),
    ];
    answers.retain(|(answer, _)| offer_safe || *answer != Answer::ApplySafe);
    Ok(choose(&format!("Changes to {path}"), &answers)?.unwrap_or(Answer::Quit))
}

/// `None` if the user presses Escape or `q`.
fn choose<T: Copy>(question: &str, answers: &[(T, &str)]) -> io::Result<Option<T>> {
    let labels = answers.iter().map(|(_, label)| label);
    let chosen = Select::new().with_prompt(question).items(labels).default(0).interact_opt()?;
    Ok(chosen.map(|index| answers[index].0))
}
