//! The findings of `lint` on an open file, with the formatter's pending changes among them.

use gen_lsp_types::DiagnosticSeverity;

use super::open_file::OpenFile;
use crate::catalog::{Purpose, RuleId, Severity};
use crate::engine::Finding;
use crate::workspace::config::ConfigError;
use crate::workspace::lint::{Kept, LintOptions};
use crate::workspace::paths;

pub fn of(file: &OpenFile, neighbours: &Kept) -> Vec<Finding> {
    linted(file, neighbours.clone()).unwrap_or_else(|error| {
        let message = format!("skillfmt cannot check this file: {error}");
        vec![Finding::about_path(RuleId::NotHandled, Severity::Error, message)]
    })
}

fn linted(file: &OpenFile, kept: Kept) -> Result<Vec<Finding>, ConfigError> {
    file.with_settings()?;
    let unsaved = Some((file.path.clone(), file.text.clone().into_bytes()));
    let options = LintOptions {
        unsaved,
        kept,
        purpose: Purpose::Editor,
        home: paths::home(),
        ..LintOptions::default()
    };
    Ok(crate::lint(&[&file.path], &options)?.findings_in(&file.path).to_vec())
}

pub fn to_protocol(finding: &Finding, file: &OpenFile) -> gen_lsp_types::Diagnostic {
    gen_lsp_types::Diagnostic {
        range: file.range(finding.location.span),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Note => DiagnosticSeverity::Information,
        }),
        code: Some(finding.rule.clone().into()),
        source: Some("skillfmt".to_owned()),
        message: format!("{}\n{}", finding.message, finding.help).trim_end().to_owned().into(),
        ..Default::default()
    }
}
