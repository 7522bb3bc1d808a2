//! Formatting, quick fixes and `source.fixAll`. Each is a verified run of the formatter.

use gen_lsp_types::{CodeAction, CodeActionKind, Range, TextEdit, WorkspaceEdit};

use super::diagnostics::{self, Diagnostic};
use super::open_file::OpenFile;
use crate::config::{Config, ConfigError};
use crate::finding::{Fault, shortened};
use crate::format::{Change, Formatted, Passes, description};
use crate::passes::Step;
use crate::{Cut, Safety, limits, workspace};

fn format<'a>(file: &'a OpenFile, config: &Config, passes: Passes) -> Formatted<'a> {
    workspace::format(&file.text, Some(&file.path), config, passes)
}

pub fn formatting(file: &OpenFile) -> Result<Vec<TextEdit>, ConfigError> {
    Ok(file.edits_to(&format(file, &file.config()?, Passes::Safe).text))
}

pub fn offered(file: &OpenFile, range: Range, only: Option<Vec<String>>) -> Vec<CodeAction> {
    let Ok(config) = file.config() else { return Vec::new() };
    let is_wanted = |kind: CodeActionKind| {
        let kind = kind.as_str();
        only.as_ref().is_none_or(|only| {
            only.iter().any(|wanted| kind.starts_with(wanted.trim_end_matches(".skillfmt")))
        })
    };
    let mut actions = Vec::new();
    if is_wanted(CodeActionKind::QuickFix) {
        let is_near = |one: &Diagnostic| {
            let own = file.range(one.span);
            own.start.line <= range.end.line && range.start.line <= own.end.line
        };
        for diagnostic in diagnostics::of(file).into_iter().filter(is_near) {
            let fixes = diagnostic.fix.iter().map(|change| fix(file, &config, change));
            let is_about_length = [Fault::DescriptionTooLong.id(), "compress-description"]
                .contains(&diagnostic.rule.as_str());
            for (title, text) in
                fixes.chain(if is_about_length { cuts(file, &config) } else { Vec::new() })
            {
                let is_safe = diagnostic.fix.as_ref().is_some_and(|fix| fix.safety == Safety::Safe);
                actions.push(CodeAction {
                    diagnostics: Some(vec![diagnostic.to_protocol(file)]),
                    is_preferred: Some(is_safe),
                    ..action(file, CodeActionKind::QuickFix, &title, &text)
                });
            }
        }
    }
    let safe = format(file, &config, Passes::Safe);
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

/// Runs one pass, after the repairs without which no edit can be verified.
fn fix(file: &OpenFile, config: &Config, change: &Change) -> (String, String) {
    let result = format(
        file,
        &config.keeping(|pass| pass.step.repairs() || pass.rule.id == change.rule),
        Passes::All,
    );
    let needs_review = result.changes.iter().any(|made| made.safety == Safety::Review);
    let title = format!(
        "Fix{}: {} [{}]",
        if needs_review { " (needs review)" } else { "" },
        change.message,
        change.rule
    );
    (title, result.text.into_owned())
}

/// Each cut alone, and then as many as reach the limit.
fn cuts(file: &OpenFile, config: &Config) -> Vec<(String, String)> {
    /// A menu is no use past this length.
    const MOST: usize = 30;
    let base = format(
        file,
        &config.keeping(|pass| pass.step.repairs() || pass.step == Step::RestoreText),
        Passes::All,
    );
    let take = |title: String, cuts: &[Cut]| {
        Some((title, description::with_cuts(&base.text, cuts, config)?))
    };
    let single = |cut: &Cut| {
        take(
            format!(
                "Cut {} characters ({}): {}",
                cut.saves,
                cut.strategy,
                shortened(&cut.text, 80)
            ),
            std::slice::from_ref(cut),
        )
    };
    let enough = base
        .cuts
        .iter()
        .position(|cut| cut.length_after <= limits::DESCRIPTION)
        .filter(|&last| last > 0);
    let together = enough.and_then(|last| {
        take(
            format!(
                "Cut to {} characters with the first {} cuts",
                base.cuts[last].length_after,
                last + 1
            ),
            &base.cuts[..=last],
        )
    });
    base.cuts.iter().take(MOST).filter_map(single).chain(together).collect()
}
