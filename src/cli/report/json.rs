//! The JSON report. Its keys are stable: add new ones, but never rename one.

use std::path::Path;

use serde::Serialize;

use super::{FileReport, Summary, fields};
use crate::catalog::{Kind, RuleId};
use crate::cli::terminal;
use crate::engine::{Change, Encoding, Finding, Formatted, Status};
use crate::rules::Trouble;
use crate::rules::compress::Cut;
use crate::workspace::decode::decode;
use crate::workspace::paths;

pub const VERSION: u32 = 1;

pub fn path(path: &Path) -> String {
    paths::with_slashes(paths::shown(path))
}

/// A finding with its file.
#[derive(Serialize)]
pub struct Located {
    path: String,
    #[serde(flatten)]
    finding: Finding,
}

impl Located {
    pub fn new(file: &Path, finding: &Finding) -> Self {
        Self { path: path(file), finding: finding.clone() }
    }

    pub fn trouble(trouble: &Trouble) -> Self {
        Self::new(
            &trouble.path,
            &Finding::about_path(RuleId::NotHandled, trouble.severity, &trouble.message),
        )
    }
}

#[derive(Serialize)]
pub struct File {
    path: String,
    status: Status,
    written: bool,
    changes: Vec<Change>,
    diff: String,
    cuts: Vec<Cut>,
    suggestion: Option<String>,
    #[serde(flatten)]
    pub(super) output: Option<Output>,
    #[serde(skip)]
    findings: Vec<Located>,
}

impl File {
    pub fn of(report: &FileReport) -> Self {
        let formatted = &report.formatted;
        Self {
            path: path(report.path),
            status: formatted.status,
            written: report.was_written(),
            changes: formatted.changes.clone(),
            diff: report.patch(),
            cuts: formatted.cuts.clone(),
            suggestion: formatted.suggestion.clone(),
            output: None,
            findings: formatted
                .findings
                .iter()
                .map(|finding| Located::new(report.path, finding))
                .collect(),
        }
    }
}

/// The formatted text and its fields. They are reported only for standard input, where the caller
/// has no file to read them from.
#[derive(Default, Serialize)]
pub struct Output {
    /// `None` if the input is not text.
    output: Option<String>,
    fields: Option<serde_json::Value>,
}

impl Output {
    pub fn of(input: &[u8], formatted: &Formatted, kind: &'static Kind) -> Self {
        if let Encoding::Invalid(_) = decode(input).encoding {
            return Self::default();
        }
        let fields = match formatted.status {
            Status::Readable | Status::Skipped => fields::of(&formatted.text, kind),
            Status::Unreadable | Status::OverLimit => None,
        };
        Self { output: Some(formatted.text.to_string()), fields }
    }
}

#[derive(Default, Serialize)]
pub struct Report {
    files: Vec<File>,
    findings: Vec<Located>,
}

impl Report {
    pub fn add(&mut self, mut file: File) {
        self.findings.append(&mut file.findings);
        self.files.push(file);
    }

    pub fn add_trouble(&mut self, trouble: &Trouble) {
        self.findings.push(Located::trouble(trouble));
    }

    pub fn print(&self, summary: &Summary) {
        terminal::json(
            &serde_json::json!({ "version": VERSION, "files": self.files, "findings": self.findings, "summary": summary }),
        );
    }
}
