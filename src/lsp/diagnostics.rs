//! What the formatter and the linter have to say about an open skill, each thing once.

use gen_lsp_types::DiagnosticSeverity;

use super::open_file::OpenFile;
use crate::config::ConfigError;
use crate::finding::{Finding, Severity};
use crate::format::{Change, Formatted, Passes, Status};
use crate::lint::{LintOptions, lint};
use crate::syntax::Span;
use crate::{paths, workspace};

pub struct Diagnostic {
    pub rule: String,
    pub span: Span,
    pub severity: Severity,
    pub message: String,
    /// The formatter's change that removes it.
    pub fix: Option<Change>,
}

pub fn of(file: &OpenFile) -> Vec<Diagnostic> {
    let diagnose = || -> Result<Vec<Diagnostic>, ConfigError> {
        let formatted =
            workspace::format(&file.text, Some(&file.path), &file.config()?, Passes::All);
        Ok(if formatted.status == Status::Skipped {
            Vec::new()
        } else {
            merged(linted(file)?, formatted)
        })
    };
    diagnose().unwrap_or_else(|error| {
        let message = format!("skillfmt cannot check this file: {error}");
        vec![Diagnostic {
            rule: "not-handled".to_owned(),
            span: Span::at(0),
            severity: Severity::Error,
            message,
            fix: None,
        }]
    })
}

fn linted(file: &OpenFile) -> Result<Vec<Finding>, ConfigError> {
    let unsaved = Some((file.path.clone(), file.text.clone()));
    let options = LintOptions { unsaved, home: paths::home(), ..LintOptions::default() };
    Ok(lint(&[&file.path], &options)?.findings_in(&file.path).to_vec())
}

/// Where both report one place, the linter's finding stands and the formatter's change is its fix.
fn merged(mut findings: Vec<Finding>, formatted: Formatted) -> Vec<Diagnostic> {
    let is_known = |own: &Finding, linted: &[Finding]| {
        linted.iter().any(|other| {
            other.location == own.location
                && (other.rule == own.rule || other.message.starts_with(&own.message))
        })
    };
    let further: Vec<Finding> =
        formatted.findings.into_iter().filter(|own| !is_known(own, &findings)).collect();
    findings.extend(further);
    let mut changes = formatted.changes;
    let mut diagnostics = Vec::new();
    for finding in findings {
        let removes = |change: &Change| {
            change.location == finding.location
                && change.fault.is_none_or(|fault| fault.id() == finding.rule)
        };
        let fix = changes
            .iter()
            .position(removes)
            .filter(|_| finding.fixable)
            .map(|index| changes.remove(index));
        let message = format!("{}\n{}", finding.message, finding.help).trim_end().to_owned();
        diagnostics.push(Diagnostic {
            rule: finding.rule,
            span: finding.location.span,
            severity: finding.severity,
            message,
            fix,
        });
    }
    diagnostics.extend(changes.into_iter().map(|change| {
        Diagnostic {
            rule: change.rule.clone(),
            span: change.location.span,
            severity: Severity::Note,
            message: [Some(&change.message), change.consequence.as_ref()]
                .into_iter()
                .flatten()
                .cloned()
                .collect::<Vec<_>>()
                .join("\n"),
            fix: Some(change),
        }
    }));
    diagnostics
}

impl Diagnostic {
    pub fn to_protocol(&self, file: &OpenFile) -> gen_lsp_types::Diagnostic {
        gen_lsp_types::Diagnostic {
            range: file.range(self.span),
            severity: Some(match self.severity {
                Severity::Error => DiagnosticSeverity::Error,
                Severity::Warning => DiagnosticSeverity::Warning,
                Severity::Note => DiagnosticSeverity::Information,
            }),
            code: Some(self.rule.clone().into()),
            source: Some("skillfmt".to_owned()),
            message: self.message.clone().into(),
            ..Default::default()
        }
    }
}
