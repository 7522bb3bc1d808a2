//! Formatting, quick fixes and `source.fixAll`. All of them get their edits from the formatter, so
//! every edit is verified.

use std::collections::HashMap;
use std::sync::Arc;

use gen_lsp_types::{CodeAction, CodeActionKind, Position, Range, TextEdit, WorkspaceEdit};

use super::diagnostics;
use super::open_file::OpenFile;
use crate::catalog::RuleId;
use crate::engine::{Change, Depth, Finding, Fix, Formatted, Job, Passes};
use crate::rewrite::Safety;
use crate::rules::wording::first_few;
use crate::rules::{Disk, description};
use crate::syntax::{Document, Span, limits};
use crate::workspace::config::{Config, ConfigError};
use crate::workspace::{FoundFile, RealDisk};
use crate::{engine, workspace};

pub struct Formatting {
    pub edits: Vec<TextEdit>,
    /// A message for the user, if the edits change the file's permissions.
    pub notice: Option<String>,
}

impl Formatting {
    fn new(file: &OpenFile, result: &Formatted, cursor: Option<usize>) -> Self {
        let effects = side_effects(result, |_| true);
        let notice = format!("skillfmt repaired {}{effects}", RealDisk.shown(&file.path));
        let notice = if effects.is_empty() { None } else { Some(notice) };
        Self { edits: file.edits_to(&result.text, cursor), notice }
    }
}

pub fn formatting(file: &OpenFile) -> Result<Formatting, ConfigError> {
    let result = safe_changes(file, &file.with_settings()?, None, Depth::All);
    Ok(Formatting::new(file, &result, None))
}

/// The edits to make on save. Without a `skillfmt.toml`, the project has not opted in to our style,
/// so only repairs are made, unless `always_style` is set.
pub fn saving(
    file: &OpenFile,
    cursors: &[Position],
    always_style: bool,
) -> Result<Formatting, ConfigError> {
    let settings = file.with_settings()?;
    let is_styled = always_style || settings.config.path().is_some();
    let depth = if is_styled { Depth::All } else { Depth::Repairs };
    let cursors: Vec<usize> = cursors.iter().map(|&cursor| file.offset(cursor)).collect();
    let result = safe_changes(file, &settings, Some(&cursors), depth);
    Ok(Formatting::new(file, &result, cursors.first().copied()))
}

fn safe_changes<'a>(
    file: &'a OpenFile,
    settings: &FoundFile,
    cursors: Option<&[usize]>,
    depth: Depth,
) -> Formatted<'a> {
    let job = Job { suggests_cuts: false, cursors, depth, ..settings.job(Passes::Safe) };
    workspace::format(&file.text, &settings.config, &job)
}

pub fn offered(file: &OpenFile, range: Range, only: Option<Vec<String>>) -> Vec<CodeAction> {
    let Ok(settings) = file.with_settings() else { return Vec::new() };
    let is_wanted = |kind: CodeActionKind| {
        let kind = kind.as_str();
        only.as_ref().is_none_or(|only| {
            only.iter().any(|wanted| kind.starts_with(wanted.trim_end_matches(".skillfmt")))
        })
    };
    let mut actions = Vec::new();
    if is_wanted(CodeActionKind::QuickFix) {
        actions = quick_fixes(file, &settings, range);
    }
    // Editors run `source.fixAll` on save, so it must not disturb what the user is typing.
    let safe = safe_changes(file, &settings, Some(file.last_typed.as_slice()), Depth::All);
    if is_wanted(CodeActionKind::SourceFixAll) && !safe.changes.is_empty() {
        let title = format!("skillfmt: apply all safe changes{}", side_effects(&safe, |_| true));
        actions.push(action(file, CodeActionKind::SourceFixAll, &title, &safe.text));
    }
    actions
}

fn action(file: &OpenFile, kind: CodeActionKind, title: &str, text: &str) -> CodeAction {
    let changes = Some([(file.uri.clone(), file.edits_to(text, None))].into());
    let edit = Some(WorkspaceEdit { changes, ..Default::default() });
    CodeAction { title: title.to_owned(), kind: Some(kind), edit, ..Default::default() }
}

fn quick_fixes(file: &OpenFile, settings: &FoundFile, range: Range) -> Vec<CodeAction> {
    /// The limit on quick fixes that need review. Each one needs its own formatter run, and a
    /// longer menu would not be useful.
    const MOST_TO_REVIEW: usize = 20;
    let description = Document::parse(&file.text).field("description").map(|(_, item)| item.span());
    let description = description
        .map(|span| Span::new(span.start, span.start + span.of(&file.text).trim_end().len()));
    let is_near = |finding: &&Finding| {
        let whole = description.filter(|_| diagnostics::asks_for_shortening(finding));
        let own = file.range(whole.unwrap_or(finding.location.span));
        own.start.line <= range.end.line && range.start.line <= own.end.line
    };
    let mut actions: Vec<CodeAction> = Vec::new();
    // A formatter rule makes all its safe changes at once, so its findings share one action. This
    // maps the rule to the index of that action.
    let mut of_safe_pass: HashMap<&RuleId, usize> = HashMap::new();
    for finding in file.findings.iter().filter(is_near) {
        let diagnostic = diagnostics::to_protocol(finding, file);
        let offer = match &finding.fixed_by {
            // A text edit cannot rename the file.
            Some(_) if finding.id == RuleId::FileNameCase => None,
            Some(Fix { pass, safety: Safety::Safe, .. }) => {
                if let Some(&index) = of_safe_pass.get(pass) {
                    actions[index].diagnostics.get_or_insert_default().push(diagnostic);
                    continue;
                }
                let offer = fix(file, settings, pass, finding);
                of_safe_pass.extend(offer.as_ref().map(|_| (pass, actions.len())));
                offer
            }
            Some(Fix { pass, .. }) if actions.len() < MOST_TO_REVIEW => {
                fix(file, settings, pass, finding)
            }
            None if diagnostics::asks_for_shortening(finding) => shortening(file, settings),
            _ => None,
        };
        actions.extend(offer.map(|Offer { title, text, is_safe }| CodeAction {
            diagnostics: Some(vec![diagnostic]),
            is_preferred: Some(is_safe),
            ..action(file, CodeActionKind::QuickFix, &title, &text)
        }));
    }
    actions
}

struct Offer {
    title: String,
    text: String,
    is_safe: bool,
}

/// Runs the formatter rule `pass`. Syntax repairs run first, because an edit can be verified only
/// on valid YAML.
fn run_pass<'a>(text: &'a str, settings: &FoundFile, pass: &RuleId, at: Span) -> Formatted<'a> {
    run(text, settings, &lint_settings(settings).repairs_and(pass), Some(at))
}

fn run<'a>(
    text: &'a str,
    file: &FoundFile,
    config: &Config,
    only_at: Option<Span>,
) -> Formatted<'a> {
    engine::format(text, &Job { schedule: config.schedule(), only_at, ..file.job(Passes::All) })
}

/// The settings that were used to find the published diagnostics.
fn lint_settings(file: &FoundFile) -> Arc<Config> {
    file.config.for_lint(None).unwrap_or(Arc::clone(&file.config))
}

/// Finds the smallest set of changes that fixes `finding`. The rule `pass` can depend on earlier
/// rules, so this tries it alone, then with all safe changes, and then with all changes.
fn run_that_removes<'a>(
    file: &'a OpenFile,
    settings: &FoundFile,
    pass: &RuleId,
    finding: &Finding,
) -> Option<Formatted<'a>> {
    let (config, at) = (lint_settings(settings), finding.location.span);
    let is_mark = |made: &&Change| made.rule == pass.as_str() && made.message == finding.message;
    let count = |result: &Formatted| result.changes.iter().filter(is_mark).count();
    let whole = run(&file.text, settings, &config, None);
    let removes_it = |result: &Formatted| {
        let left = count(&run(&result.text, settings, &config, None));
        result.text != file.text && (left == 0 || left < count(&whole))
    };
    let alone = Some(run_pass(&file.text, settings, pass, at)).filter(removes_it);
    let with_safe = || Some(run(&file.text, settings, &config, Some(at))).filter(removes_it);
    alone.or_else(with_safe).or_else(|| Some(whole.clone()).filter(removes_it))
}

fn fix(file: &OpenFile, settings: &FoundFile, pass: &RuleId, finding: &Finding) -> Option<Offer> {
    let result = run_that_removes(file, settings, pass, finding)?;
    let is_safe = result.changes.iter().all(|made| made.safety == Safety::Safe);
    let review = if is_safe { "" } else { " (needs review)" };
    let is_other = |made: &&Change| made.rule != pass.as_str() || made.location != finding.location;
    let effects = side_effects(&result, is_other);
    let title = format!("Fix{review}: {} [{pass}]{effects}", finding.message);
    Some(Offer { title, text: result.text.into_owned(), is_safe })
}

/// Builds the text to append to a title or a notice. It lists the changes that need review and that
/// `is_other` selects, and each change in permissions.
fn side_effects(result: &Formatted, is_other: impl Fn(&&Change) -> bool) -> String {
    let others =
        result.changes.iter().filter(is_other).filter(|made| made.safety == Safety::Review);
    let others: Vec<String> = others.map(|made| made.message.clone()).collect();
    let mut sentences = Vec::new();
    if !others.is_empty() {
        sentences
            .push(format!("It also makes these fixes, which need review: {}.", first_few(&others)));
    }
    sentences.extend(result.permission_changes().map(|change| change.message.clone()));
    if sentences.is_empty() { String::new() } else { format!(". {}", sentences.join(" ")) }
}

/// Builds a quick fix that shortens the description by removing all the recommended parts.
fn shortening(file: &OpenFile, settings: &FoundFile) -> Option<Offer> {
    let base = run_pass(&file.text, settings, &RuleId::RestoreText, Span::at(0));
    let length = limits::length(base.suggestion.as_deref()?);
    let text = description::with_cuts(
        &base.text,
        &settings.config.schedule().options,
        base.cuts.iter().filter(|cut| cut.recommended),
    )?;
    let effects = side_effects(&base, |_| true);
    let title = format!("Shorten the description to {length} characters (needs review){effects}");
    Some(Offer { title, text, is_safe: false })
}
