//! The prompt for a long description: accept the recommended text, change the cuts, or edit it.

mod editor;
mod picker;
mod view;

use std::io;
use std::ops::ControlFlow;

use dialoguer::Select;

use super::report::FileReport;
use super::{files, signals, terminal};
use crate::catalog::RuleId;
use crate::engine::Passes;
use crate::rules::compress::{self, Cut};
use crate::rules::{Options, description};
use crate::syntax::{Document, limits};
use crate::workspace::{FoundFile, paths};

const NOTHING_FITS: &str = "Cutting text is not enough to fit the limit and keep whole sentences.";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Write,
    Pick,
    Edit,
    EditWhole,
    Keep,
    Quit,
}

/// The shortened description that the user is working on.
struct Proposal<'a> {
    old: &'a str,
    limit: usize,
    cuts: &'a [Cut],
    ticked: Vec<bool>,
    /// The text that the user saved in the editor. If set, it is used instead of the cuts.
    edited: Option<String>,
    /// The last problem. It is shown next to the question, so that it does not scroll out of view.
    warning: Option<String>,
    path: String,
    /// Whether more descriptions follow. The answer "Quit" is offered only then.
    has_more: bool,
    has_quit: bool,
}

/// Whether the file has a description to ask about.
pub fn is_needed(target: &FoundFile, report: &FileReport) -> bool {
    let is_too_long =
        report.formatted.findings.iter().any(|it| it.id == RuleId::DescriptionTooLong);
    !report.formatted.cuts.is_empty()
        || (is_too_long && target.config.schedule().options.suggests_cuts)
}

/// Returns `Break` if the user wants to see no more descriptions.
pub fn run(
    target: &FoundFile,
    report: &mut FileReport,
    has_more: bool,
) -> io::Result<ControlFlow<()>> {
    let (file, cuts) = (&report.formatted.text, &report.formatted.cuts);
    let doc = Document::parse(file.as_ref());
    let options = &target.config.schedule().options;
    let mut proposal = Proposal {
        old: description::text(&doc).unwrap_or_default(),
        limit: options.max_description,
        ticked: cuts.iter().map(|cut| cut.recommended).collect(),
        cuts,
        edited: None,
        warning: report.formatted.suggestion.is_none().then(|| NOTHING_FITS.to_owned()),
        path: terminal::path(report.path),
        has_more,
        has_quit: false,
    };
    let Some(new) = proposal.settle(file, options)? else {
        return Ok(if proposal.has_quit {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        });
    };
    // An earlier change may have renamed the file.
    let renamed = report.formatted.file_name.map(|name| target.renamed(name));
    let target = renamed.as_ref().unwrap_or(target);
    let shortened = target.format(&new, Passes::Safe).into_owned();
    let written = files::replace(target, file.as_bytes(), &shortened.text);
    if written.is_ok() {
        let formatted = &mut report.formatted;
        (formatted.findings, formatted.cuts) = (shortened.findings, shortened.cuts);
        formatted.suggestion = shortened.suggestion;
    }
    report.written = Some(written);
    Ok(ControlFlow::Continue(()))
}

impl Proposal<'_> {
    /// Prompts until the user accepts a description, and returns `file` with that description.
    /// Returns `None` if the user keeps the old one.
    fn settle(&mut self, file: &str, options: &Options) -> io::Result<Option<String>> {
        while !signals::terminated() {
            terminal::err(&self.shown());
            match self.ask()? {
                Answer::Keep => return Ok(None),
                Answer::Quit => {
                    self.has_quit = true;
                    return Ok(None);
                }
                Answer::Pick => self.pick()?,
                Answer::Edit => self.edit(&self.text()),
                Answer::EditWhole => self.edit(self.old),
                Answer::Write => {
                    let new = match &self.edited {
                        Some(text) => description::reworded(file, options, text),
                        None => description::with_cuts(file, options, self.chosen()),
                    };
                    if new.is_some() {
                        return Ok(new);
                    }
                    self.warning =
                        Some("That text cannot be written without changing something else.".into());
                }
            }
        }
        Ok(None)
    }

    fn chosen(&self) -> impl Iterator<Item = &Cut> {
        self.cuts.iter().zip(&self.ticked).filter(|(_, is_ticked)| **is_ticked).map(|(cut, _)| cut)
    }

    fn text(&self) -> String {
        self.edited.clone().unwrap_or_else(|| compress::without(self.old, self.chosen()))
    }

    fn shown(&self) -> String {
        let parts = match &self.edited {
            Some(text) => vec![(text.as_str(), false)],
            None => compress::parts(self.old, self.chosen()),
        };
        let lines = view::wrapped(&parts).join("\n");
        // List the cuts again below the text, because the top of a long text scrolls out of view.
        let cuts = self.chosen().filter(|cut| self.edited.is_none() && !cut.text.is_empty());
        let gone = view::left_out(&cuts.map(|cut| cut.text.as_str()).collect::<Vec<_>>());
        format!("\n{lines}\n\n{gone}{}\n", view::measure(self.old, &self.text(), self.limit))
    }

    fn ask(&mut self) -> io::Result<Answer> {
        let warning = self.warning.take();
        if let Some(warning) = &warning {
            terminal::err(&format!("{}\n", console::style(warning).yellow().for_stderr()));
        }
        let is_edited = self.edited.is_some();
        let fits = limits::length(&self.text()) <= self.limit;
        let write = if is_edited { "Write this text" } else { "Accept these cuts" };
        let write = format!("{write}{}", if fits { "" } else { ", although it is too long" });
        let mut answers = vec![
            (Answer::Write, write.as_str()),
            (
                Answer::Pick,
                if is_edited { "Discard this text and choose cuts" } else { "Choose other cuts" },
            ),
            (Answer::Edit, if is_edited { "Edit this text" } else { "Edit the shortened text" }),
            (Answer::EditWhole, "Edit the whole old text"),
            (
                Answer::Keep,
                if is_edited {
                    "Keep the old description"
                } else {
                    "Keep the old description (Esc)"
                },
            ),
        ];
        if self.has_more {
            answers.push((Answer::Quit, "Quit, and keep this and all remaining descriptions"));
        }
        let is_unchanged = !is_edited && self.chosen().next().is_none();
        answers.retain(|(answer, _)| match answer {
            Answer::Write | Answer::Edit => !is_unchanged,
            Answer::Pick => !self.cuts.is_empty(),
            _ => true,
        });
        // Choose the default answer. It is never "write" if the text is too long or the editor
        // failed.
        let preferred = match (is_edited, fits) {
            _ if is_unchanged => Answer::EditWhole,
            (true, _) if !fits || warning.is_some() => Answer::Edit,
            (_, true) => Answer::Write,
            (_, false) => Answer::Pick,
        };
        let default = answers.iter().position(|(answer, _)| *answer == preferred).unwrap_or(0);
        let prompt = format!("The description of {}", self.path);
        let menu = Select::new()
            .with_prompt(prompt)
            .default(default)
            .items(answers.iter().map(|(_, label)| label));
        // Esc must not throw away what the user typed.
        let chosen = if is_edited { Some(menu.interact()?) } else { menu.interact_opt()? };
        Ok(chosen.map_or(Answer::Keep, |index| answers[index].0))
    }

    fn pick(&mut self) -> io::Result<()> {
        if let Some(ticked) = picker::run(self.old, self.limit, self.cuts, &self.ticked)? {
            (self.ticked, self.edited) = (ticked, None);
        }
        Ok(())
    }

    /// Opens `start` in the editor. A changed text becomes the new proposal, which is shown before
    /// it is written. Otherwise the proposal stays the same, and a warning says why.
    fn edit(&mut self, start: &str) {
        let problem = match editor::edit(start.trim()) {
            Ok(saved) if saved.text.is_empty() => "The saved text was empty".to_owned(),
            Ok(saved) if saved.text == start.trim() && saved.has_failed => {
                "The editor failed".to_owned()
            }
            Ok(saved) if saved.text == start.trim() => {
                "Nothing was changed in the editor".to_owned()
            }
            Ok(saved) => {
                if saved.has_failed {
                    self.warning =
                        Some("The editor failed. This is the text that it saved.".into());
                }
                return self.edited = Some(saved.text);
            }
            Err(error) => {
                let command = terminal::clean(&editor::command()).into_owned();
                format!(
                    "Cannot run the editor `{command}` (set VISUAL or EDITOR): {}",
                    paths::describe(&error)
                )
            }
        };
        self.warning = Some(format!("{problem}. The text is unchanged."));
    }
}
