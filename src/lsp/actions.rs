//! Formatting, quick fixes and `source.fixAll`. Each is a verified run of the formatter.

use std::collections::HashMap;

use gen_lsp_types::{CodeAction, CodeActionKind, Range, TextEdit, WorkspaceEdit};

use super::diagnostics;
use super::open_file::OpenFile;
use crate::engine::{Finding, Formatted, Passes};
use crate::rewrite::Safety;
use crate::rules::description;
use crate::syntax::limits;
use crate::workspace;
use crate::workspace::FoundFile;
use crate::workspace::config::ConfigError;

pub fn formatting(file: &OpenFile) -> Result<Vec<TextEdit>, ConfigError> {
    Ok(file.edits_to(&file.with_settings()?.format(&file.text, Passes::Safe).text))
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
    let safe = settings.format(&file.text, Passes::Safe);
    if is_wanted(CodeActionKind::SourceFixAll) && !safe.changes.is_empty() {
        let title = "skillfmt: apply all safe changes";
        actions.push(action(file, CodeActionKind::SourceFixAll, title, &safe.text));
    }
    actions
}

fn action(file: &OpenFile, kind: CodeActionKind, title: &str, text: &str) -> CodeAction {
    let changes = Some([(file.uri.clone(), file.edits_to(text))].into());
    let edit = Some(WorkspaceEdit { changes, ..Default::default() });
    CodeAction { title: title.to_owned(), kind: Some(kind), edit, ..Default::default() }
}

fn quick_fixes(file: &OpenFile, settings: &FoundFile, range: Range) -> Vec<CodeAction> {
    let is_near = |finding: &&Finding| {
        let own = file.range(finding.location.span);
        own.start.line <= range.end.line && range.start.line <= own.end.line
    };
    let mut actions: Vec<CodeAction> = Vec::new();
    // A pass fixes all its findings at once, so they share one action.
    let mut of_pass: HashMap<String, usize> = HashMap::new();
    for finding in file.findings.iter().filter(is_near) {
        let diagnostic = diagnostics::to_protocol(finding, file);
        let mut offers = Vec::new();
        // An edit of the text cannot rename the file.
        if let Some((pass, _)) = &finding.fixed_by
            && finding.rule != "file-name-case"
        {
            if let Some(&index) = of_pass.get(pass) {
                actions[index].diagnostics.get_or_insert_default().push(diagnostic);
                continue;
            }
            of_pass.insert(pass.clone(), actions.len());
            offers.push(fix(file, settings, pass, &finding.message));
        } else if matches!(finding.rule.as_str(), "description-too-long" | "tag-in-description") {
            offers.extend(shortening(file, settings));
        }
        actions.extend(offers.into_iter().map(|(title, text)| CodeAction {
            diagnostics: Some(vec![diagnostic.clone()]),
            is_preferred: Some(matches!(finding.fixed_by, Some((_, Safety::Safe)))),
            ..action(file, CodeActionKind::QuickFix, &title, &text)
        }));
    }
    actions
}

/// Runs one pass, after the repairs without which no edit can be verified.
fn run_pass<'a>(file: &'a OpenFile, settings: &FoundFile, pass: &str) -> Formatted<'a> {
    let config = settings.config.repairs_and(pass);
    workspace::format(&file.text, Some(&file.path), settings.kind, &config, Passes::All)
}

fn fix(file: &OpenFile, settings: &FoundFile, pass: &str, message: &str) -> (String, String) {
    let result = run_pass(file, settings, pass);
    let needs_review = result.changes.iter().any(|made| made.safety == Safety::Review);
    let review = if needs_review { " (needs review)" } else { "" };
    (format!("Fix{review}: {message} [{pass}]"), result.text.into_owned())
}

/// The recommended cuts, as one fix.
fn shortening(file: &OpenFile, settings: &FoundFile) -> Option<(String, String)> {
    let base = run_pass(file, settings, "restore-text");
    let length = limits::length(base.suggestion.as_deref()?);
    let text = description::with_cuts(&base.text, base.cuts.iter().filter(|cut| cut.recommended))?;
    Some((format!("Shorten the description to {length} characters (needs review)"), text))
}
