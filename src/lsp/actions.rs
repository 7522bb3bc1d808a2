//! Formatting, quick fixes and `source.fixAll`. Each is a verified run of the formatter.

use std::collections::HashMap;
use std::sync::Arc;

use gen_lsp_types::{CodeAction, CodeActionKind, Range, TextEdit, WorkspaceEdit};

use super::diagnostics;
use super::open_file::OpenFile;
use crate::catalog::RuleId;
use crate::engine::{Change, Finding, Fix, Formatted, Job, Passes};
use crate::rewrite::Safety;
use crate::rules::wording::first_few;
use crate::rules::{Disk, description};
use crate::syntax::{Span, limits};
use crate::workspace::config::ConfigError;
use crate::workspace::{FoundFile, RealDisk};
use crate::{engine, workspace};

/// The edits, and what to tell the user if they alter what the file may do.
pub fn formatting(file: &OpenFile) -> Result<(Vec<TextEdit>, Option<String>), ConfigError> {
    let result = safe_changes(file, &file.with_settings()?);
    let effects = side_effects(&result, |_| true);
    let notice = format!("skillfmt repaired {}{effects}", RealDisk.shown(&file.path));
    Ok((file.edits_to(&result.text), Some(notice).filter(|_| !effects.is_empty())))
}

fn safe_changes<'a>(file: &'a OpenFile, settings: &FoundFile) -> Formatted<'a> {
    let job = Job { suggests_cuts: false, ..settings.job(Passes::Safe) };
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
    let safe = safe_changes(file, &settings);
    if is_wanted(CodeActionKind::SourceFixAll) && !safe.changes.is_empty() {
        let title = format!("skillfmt: apply all safe changes{}", side_effects(&safe, |_| true));
        actions.push(action(file, CodeActionKind::SourceFixAll, &title, &safe.text));
    }
    actions
}

fn action(file: &OpenFile, kind: CodeActionKind, title: &str, text: &str) -> CodeAction {
    let changes = Some([(file.uri.clone(), file.edits_to(text))].into());
    let edit = Some(WorkspaceEdit { changes, ..Default::default() });
    CodeAction { title: title.to_owned(), kind: Some(kind), edit, ..Default::default() }
}

fn quick_fixes(file: &OpenFile, settings: &FoundFile, range: Range) -> Vec<CodeAction> {
    /// Each of these takes a run of the formatter, and no menu has room for more.
    const MOST_TO_REVIEW: usize = 20;
    let is_near = |finding: &&Finding| {
        let own = file.range(finding.location.span);
        own.start.line <= range.end.line && range.start.line <= own.end.line
    };
    let mut actions: Vec<CodeAction> = Vec::new();
    // A pass makes all its safe changes at once, so those findings share one action.
    let mut of_safe_pass: HashMap<&RuleId, usize> = HashMap::new();
    for finding in file.findings.iter().filter(is_near) {
        let diagnostic = diagnostics::to_protocol(finding, file);
        let offer = match &finding.fixed_by {
            // An edit of the text cannot rename the file.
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
            None if matches!(finding.id, RuleId::DescriptionTooLong | RuleId::TagInDescription) => {
                shortening(file, settings)
            }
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

/// Runs one pass, after the repairs without which no edit can be verified.
fn run_pass<'a>(
    file: &'a OpenFile,
    settings: &FoundFile,
    pass: &RuleId,
    at: Span,
) -> Formatted<'a> {
    let config =
        settings.config.for_lint(None).unwrap_or(Arc::clone(&settings.config)).repairs_and(pass);
    let job = Job { schedule: config.schedule(), only_at: Some(at), ..settings.job(Passes::All) };
    engine::format(&file.text, &job)
}

fn fix(file: &OpenFile, settings: &FoundFile, pass: &RuleId, finding: &Finding) -> Option<Offer> {
    let result = run_pass(file, settings, pass, finding.location.span);
    result.changes.first()?;
    let is_safe = result.changes.iter().all(|made| made.safety == Safety::Safe);
    let review = if is_safe { "" } else { " (needs review)" };
    let is_other = |made: &&Change| made.rule != pass.as_str() || made.location != finding.location;
    let effects = side_effects(&result, is_other);
    let title = format!("Fix{review}: {} [{pass}]{effects}", finding.message);
    Some(Offer { title, text: result.text.into_owned(), is_safe })
}

/// For the end of a title: the other changes that need review, and each difference in permissions.
fn side_effects(result: &Formatted, is_other: impl Fn(&&Change) -> bool) -> String {
    let others =
        result.changes.iter().filter(is_other).filter(|made| made.safety == Safety::Review);
    let others: Vec<String> = others.map(|made| made.message.clone()).collect();
    let mut sentences = Vec::new();
    if !others.is_empty() {
        sentences.push(format!("It also has to fix this: {}.", first_few(&others)));
    }
    sentences.extend(result.permission_changes().map(|change| change.message.clone()));
    if sentences.is_empty() { String::new() } else { format!(". {}", sentences.join(" ")) }
}

/// The recommended cuts, as one fix.
fn shortening(file: &OpenFile, settings: &FoundFile) -> Option<Offer> {
    let base = run_pass(file, settings, &RuleId::RestoreText, Span::at(0));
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
