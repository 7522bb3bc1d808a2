//! `--write` with a person: show, ask, write.

use std::io;

use console::Term;
use dialoguer::Select;

use super::args::FormatArgs;
use super::exit::Fatal;
use super::report::{FileReport, Reporter};
use super::{files, shorten, signals, terminal};
use crate::engine::Passes;
use crate::rewrite::Safety;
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
        let mut report = files::examine(bytes, target, self.args.passes(), true);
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
        let is_current = !has_changes || matches!(report.written, Some(Ok(())));
        if is_current && !self.args.safe && !report.formatted.cuts.is_empty() {
            shorten::run(target, report)?;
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
