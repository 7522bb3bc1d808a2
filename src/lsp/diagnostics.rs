//! The findings of `lint` on an open file, with the formatter's pending changes among them.

use gen_lsp_types::DiagnosticSeverity;

use super::open_file::OpenFile;
use crate::catalog::Severity;
use crate::engine::Finding;
use crate::rules::Diagnostic;
use crate::syntax::{Locator, Span};
use crate::workspace::config::ConfigError;
use crate::workspace::lint::{Kept, LintOptions};
use crate::workspace::paths;

pub fn of(file: &OpenFile, neighbours: &Kept) -> Vec<Finding> {
    linted(file, neighbours.clone()).unwrap_or_else(|error| {
        let found =
            Diagnostic::new(Span::at(0), format!("skillfmt cannot check this file: {error}"));
        vec![Finding::new(found.of("not-handled"), Severity::Error, &mut Locator::new(""))]
    })
}

fn linted(file: &OpenFile, kept: Kept) -> Result<Vec<Finding>, ConfigError> {
    file.with_settings()?;
    let unsaved = Some((file.path.clone(), file.text.clone()));
    let options = LintOptions { unsaved, kept, home: paths::home(), ..LintOptions::default() };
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
