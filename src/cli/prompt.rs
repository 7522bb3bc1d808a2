//! `--write` with a person: show, ask, write.

use std::io;

use console::Term;
use dialoguer::{MultiSelect, Select};

use super::args::FormatArgs;
use super::report::{FileReport, Reporter, text};
use super::{Fatal, files, signals, terminal};
use crate::engine::Passes;
use crate::rewrite::Safety;
use crate::rules::description;
use crate::syntax::{Document, limits};
use crate::workspace::FoundFile;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Apply,
    ApplySafe,
    Skip,
    ApplyAll,
    Quit,
}

struct Session<'a, 'r> {
    args: &'a FormatArgs,
    reporter: &'a mut Reporter<'r>,
    /// The answer to the last question, which for two of them also holds for every later file.
    last: Answer,
}

pub fn run(files: &[FoundFile], args: &FormatArgs, reporter: &mut Reporter) -> Result<(), Fatal> {
    let mut session = Session { args, reporter, last: Answer::Apply };
    for target in files.iter().take_while(|_| !signals::interrupted()) {
        let outcome = match files::read(target) {
            Ok(bytes) => session.file(target, &bytes),
            Err(trouble) => {
                session.reporter.add_all([Err(trouble)]);
                Ok(())
            }
        };
        if let Err(error) = outcome {
            // dialoguer leaves the cursor hidden when it is interrupted.
            let _ = Term::stderr().show_cursor();
            terminal::err("\n");
            if !signals::interrupted() {
                return Err(Fatal::Other(format!("cannot ask: {error}")));
            }
        }
    }
    Ok(())
}

impl Session<'_, '_> {
    fn file(&mut self, target: &FoundFile, bytes: &[u8]) -> io::Result<()> {
        let mut report = files::examine(bytes, target, self.args.passes());
        if self.last != Answer::Quit {
            self.reporter.show(&report);
            self.settle(target, bytes, &mut report)?;
        }
        self.reporter.count(self.reporter.emitter().render(&report));
        Ok(())
    }

    fn settle(
        &mut self,
        target: &FoundFile,
        bytes: &[u8],
        report: &mut FileReport,
    ) -> io::Result<()> {
        let has_changes = !report.formatted.changes.is_empty();
        if has_changes {
            let safe = files::examine(bytes, target, Passes::Safe).formatted;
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
        let is_current = !has_changes || matches!(report.written, Some(Ok(())));
        if is_current && !self.args.safe && !report.formatted.cuts.is_empty() {
            shorten(target, report)?;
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
    let labels = answers.iter().map(|(_, label)| label);
    let chosen = Select::new()
        .with_prompt(format!("Changes to {path}"))
        .items(labels)
        .default(0)
        .interact_opt()?;
    Ok(chosen.map_or(Answer::Quit, |index| answers[index].0))
}

/// Lets the person tick cuts, shows the result, and writes it once they confirm.
fn shorten(target: &FoundFile, report: &mut FileReport) -> io::Result<()> {
    let (old, cuts) = (&report.formatted.text, &report.formatted.cuts);
    let width = usize::from(Term::stderr().size().1).saturating_sub(8);
    let labels: Vec<String> = cuts
        .iter()
        .map(|cut| console::truncate_str(&text::cut(cut, width), width, "…").into_owned())
        .collect();
    let mut ticked = vec![false; cuts.len()];
    let shortened = loop {
        let question =
            "Tick cuts with Space, then press Enter (\"leaves\" counts the cuts above too)";
        let chosen = MultiSelect::new()
            .with_prompt(question)
            .items(&labels)
            .defaults(&ticked)
            .report(false)
            .interact_opt()?;
        let Some(chosen) = chosen.filter(|chosen| !chosen.is_empty()) else { return Ok(()) };
        ticked = (0..cuts.len()).map(|index| chosen.contains(&index)).collect();
        let Some(cut) = description::with_cuts(old, chosen.iter().map(|&index| &cuts[index]))
        else {
            terminal::err("These cuts cannot be combined. Choose others.\n");
            continue;
        };
        let result = target.format(&cut, Passes::Safe).into_owned();
        preview(&result.text);
        match Select::new()
            .with_prompt("This description")
            .items(["Write it", "Choose again", "Keep the old one"])
            .default(0)
            .interact_opt()?
        {
            Some(0) => break result,
            Some(1) => {}
            _ => return Ok(()),
        }
    };
    let written = files::replace(target, old.as_bytes(), &shortened.text);
    if written.is_ok() {
        (report.formatted.findings, report.formatted.cuts) = (shortened.findings, shortened.cuts);
    }
    report.written = Some(written);
    Ok(())
}

fn preview(file: &str) {
    let draft = Document::parse(file);
    let text = description::text(&draft).unwrap_or_default();
    let length = limits::length(text);
    let verdict = match length.saturating_sub(limits::DESCRIPTION) {
        0 => "within the limit".to_owned(),
        excess => format!("still {excess} over the limit"),
    };
    let lines: String = text.lines().map(|line| format!("  {}\n", terminal::clean(line))).collect();
    terminal::err(&format!("\n{lines}\n{length} characters, {verdict}.\n"));
}
