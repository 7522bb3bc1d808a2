//! `skillfmt-baseline.json` as it is written.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::catalog::Severity;
use crate::engine::Finding;
use crate::rules::wording::shortened;
use crate::rules::{Extent, Trouble};
use crate::syntax::{Span, limits};
use crate::workspace::decode::decode;
use crate::workspace::paths;

pub const FILE_NAME: &str = "skillfmt-baseline.json";
const VERSION: u64 = 1;

/// What a fault is known by. It has no line number, so that lines may move, and none of a
/// message's own words, so that a later release may change them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// From the baseline's folder.
    pub path: String,
    pub rule: String,
    /// The start of the line that it is in.
    text: String,
    /// The names that its message quotes, or the marked text for a rule that reports several places as one.
    about: Vec<String>,
    pub severity: Severity,
    /// The length or the count, if one is the fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amount: Option<usize>,
}

impl Entry {
    /// One for each place that the finding stands for.
    pub fn all_of(finding: &Finding, path: &Path, text: &str) -> Vec<Self> {
        let new = |span: Span, about, amount| Self {
            path: paths::with_slashes(path),
            rule: finding.rule.clone(),
            text: line_at(text, span.start),
            about,
            severity: finding.severity,
            amount,
        };
        let marked =
            |span: &Span| vec![shortened(text.get(span.start..span.end).unwrap_or(""), LONGEST)];
        let own = finding.location.span;
        match &finding.extent {
            Extent::Single => vec![new(own, quoted(&finding.message), None)],
            Extent::Places(places) => places.iter().map(|at| new(*at, marked(at), None)).collect(),
            Extent::Amount(amount) => vec![new(own, Vec::new(), Some(*amount))],
        }
    }

    /// The same fault at its mildest, which sorts before every other form of it.
    pub fn mildest(&self) -> Self {
        Self { severity: Severity::Note, amount: None, ..self.clone() }
    }
}

const LONGEST: usize = 200;

fn line_at(text: &str, offset: usize) -> String {
    let (bytes, offset) = (text.as_bytes(), offset.min(text.len()));
    let start = memchr::memrchr(b'\n', &bytes[..offset]).map_or(0, |at| at + 1);
    let end = memchr::memchr(b'\n', &bytes[start..]).map_or(text.len(), |at| start + at);
    shortened(text[start..end].trim_start_matches('\u{feff}'), LONGEST)
}

/// Without a suggestion, which depends on what else there is.
fn quoted(message: &str) -> Vec<String> {
    let cause = message.split("; did you mean").next().unwrap_or(message);
    cause.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Content {
    version: u64,
    findings: Vec<Entry>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

/// A file's bytes and its entries.
pub fn read(path: &Path) -> Result<(Vec<u8>, Vec<Entry>), Trouble> {
    let bytes = paths::read(path).map_err(|error| paths::unreadable(path, &error))?;
    let entries = parse(path, &bytes)?;
    Ok((bytes, entries))
}

fn parse(path: &Path, bytes: &[u8]) -> Result<Vec<Entry>, Trouble> {
    let damaged = |error: serde_json::Error| {
        let remedy = "Restore it, or delete it and run `skillfmt lint --update-baseline`";
        Trouble::error(path, format!("this baseline is damaged: {error}. {remedy}"))
    };
    let decoded = decode(bytes);
    let text = decoded.text.trim_start_matches('\u{feff}');
    let Versioned { version } = serde_json::from_str(text).map_err(damaged)?;
    if version != VERSION {
        let message = format!(
            "this baseline has version {version}, and this skillfmt reads only version {VERSION}"
        );
        return Err(Trouble::error(path, message));
    }
    let content: Content = serde_json::from_str(text).map_err(damaged)?;
    Ok(content.findings)
}

/// The text for the file at `path`, unless [`read`] would refuse it.
pub fn text(path: &Path, mut findings: Vec<Entry>) -> Result<String, Trouble> {
    let not_written = |why: String| Trouble::error(path, format!("not written: {why}"));
    findings.sort();
    let text = serde_json::to_string_pretty(&Content { version: VERSION, findings });
    let text = text.map_err(|error| not_written(error.to_string()))? + "\n";
    if text.len() > limits::FILE_BYTES {
        let remedy = "Disable the rules with the most findings, which `--statistics` shows";
        return Err(not_written(format!("{}. {remedy}", paths::too_large())));
    }
    parse(path, text.as_bytes()).map_err(|_| not_written("it could not be read again".into()))?;
    Ok(text)
}
