//! Lints an open file. The findings include the changes that the formatter would make.

use std::collections::BTreeMap;

use gen_lsp_types::{Diagnostic, DiagnosticSeverity, PositionEncodingKind};
use url::Url;

use super::open_file::OpenFile;
use super::positions::LineIndex;
use crate::catalog::{Purpose, RuleId, Severity};
use crate::engine::{CONVERTED_TO_UTF8, Encoding, Finding};
use crate::syntax::{Locator, Span};
use crate::workspace::config::ConfigError;
use crate::workspace::decode::decode;
use crate::workspace::lint::{IndexCache, LintOptions};
use crate::workspace::paths;

pub fn of(file: &OpenFile, neighbours: &IndexCache) -> Result<Vec<Finding>, ConfigError> {
    file.with_settings()?;
    let mut findings = encoding_faults(file)?;
    findings.extend(linted(file, file.text.clone().into_bytes(), neighbours.clone())?);
    Ok(findings)
}

pub fn not_checked(error: &ConfigError) -> Finding {
    let message = format!("skillfmt cannot check this file: {error}");
    Finding::about_path(RuleId::NotHandled, Severity::Error, message)
}

fn linted(
    file: &OpenFile,
    bytes: Vec<u8>,
    index_cache: IndexCache,
) -> Result<Vec<Finding>, ConfigError> {
    let options = LintOptions {
        unsaved: Some((file.path.clone(), bytes)),
        index_cache,
        purpose: Purpose::Editor,
        home: paths::home(),
        ..LintOptions::default()
    };
    Ok(crate::lint(&[&file.path], &options)?.findings_in(&file.path).to_vec())
}

/// Finds problems with the file's encoding. It reads the file on disk, because the editor sends
/// decoded text without a byte order mark.
fn encoding_faults(file: &OpenFile) -> Result<Vec<Finding>, ConfigError> {
    const BOM: char = '\u{feff}';
    let Ok(bytes) = paths::read(&file.path) else { return Ok(Vec::new()) };
    let on_disk = decode(&bytes);
    let (id, help) = match &on_disk.encoding {
        Encoding::Utf8 if file.text.starts_with(BOM) || !on_disk.text.starts_with(BOM) => {
            return Ok(Vec::new());
        }
        Encoding::Utf8 => {
            (RuleId::ByteOrderMark, "Save it as \"UTF-8\", not as \"UTF-8 with BOM\".")
        }
        Encoding::Utf16 => (RuleId::NotUtf8, "Save it as \"UTF-8\"."),
        Encoding::Invalid(fault) => (RuleId::NotUtf8, fault.help.as_str()),
    };
    let help =
        format!("{help} In VS Code, the command \"Change File Encoding\" sets the encoding.");
    let first_line = Span::new(0, file.text.find('\n').unwrap_or(file.text.len()));
    let at_the_top = |finding: Finding| Finding {
        location: Locator::new(&file.text).locate(first_line),
        message: finding.message.replace(CONVERTED_TO_UTF8, ""),
        help: help.clone(),
        fixed_by: None,
        ..finding
    };
    let findings = linted(file, bytes, IndexCache::default())?;
    Ok(findings.into_iter().filter(|finding| finding.id == id).map(at_the_top).collect())
}

pub fn to_protocol(finding: &Finding, file: &OpenFile) -> Diagnostic {
    Diagnostic {
        range: file.range(finding.location.span),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Note => DiagnosticSeverity::Information,
        }),
        code: Some(finding.rule.clone().into()),
        source: Some("skillfmt".to_owned()),
        message: format!("{}\n{}", finding.message, help(finding)).trim_end().to_owned().into(),
        ..Default::default()
    }
}

/// The help text for an editor. Advice to run a command is replaced with the name of a quick fix,
/// because an editor extension bundles skillfmt and the command may not be installed.
fn help(finding: &Finding) -> String {
    let sentences = finding.help.split_inclusive(". ");
    let kept: String = sentences.filter(|sentence| !sentence.contains("`skillfmt ")).collect();
    let remedy = match &finding.fixed_by {
        Some(_) if finding.id == RuleId::FileNameCase => {
            "Rename the file to `SKILL.md`.".to_owned()
        }
        Some(fix) => format!("The quick fix `{}` corrects this.", fix.pass),
        None if asks_for_shortening(finding) && kept.len() < finding.help.len() => {
            "The quick fix \"Shorten the description\" suggests what to cut.".to_owned()
        }
        None => String::new(),
    };
    format!("{} {remedy}", kept.trim_end()).trim().to_owned()
}

pub fn asks_for_shortening(finding: &Finding) -> bool {
    matches!(finding.id, RuleId::DescriptionTooLong | RuleId::TagInDescription)
}

/// Turns configuration errors into diagnostics, keyed by the URI of their `skillfmt.toml`.
pub fn of_settings<'a>(
    errors: impl Iterator<Item = &'a ConfigError>,
    encoding: &PositionEncodingKind,
) -> BTreeMap<String, Diagnostic> {
    let mark = |error: &ConfigError| {
        let uri = Url::from_file_path(error.path.as_ref()?).ok()?;
        let range = error.place.as_deref().map(|(text, location)| {
            LineIndex::new(text, encoding.clone()).range(text, location.span)
        });
        let mark = Diagnostic {
            range: range.unwrap_or_default(),
            severity: Some(DiagnosticSeverity::Error),
            source: Some("skillfmt".to_owned()),
            message: format!(
                "{}\nskillfmt cannot check or format files with these settings until you fix this.",
                error.message
            )
            .into(),
            ..Default::default()
        };
        Some((uri.into(), mark))
    };
    errors.filter_map(mark).collect()
}
