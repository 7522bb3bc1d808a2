//! `skillfmt-baseline.json` as it is written.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::catalog::Severity;
use crate::engine::Finding;
use crate::rules::Trouble;
use crate::rules::wording::shortened;
use crate::workspace::decode::decode;
use crate::workspace::paths;

pub const FILE_NAME: &str = "skillfmt-baseline.json";
const VERSION: u64 = 1;

/// What a finding is known by. It has no line number, so that lines may move, and none of a
/// message's own words, so that a later release may change them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// From the baseline's folder.
    pub path: String,
    pub rule: String,
    /// The start of the line that it points at.
    text: String,
    /// What its message quotes in backticks.
    about: Vec<String>,
    pub severity: Severity,
}

impl Entry {
    pub fn new(path: &Path, line: &str, finding: &Finding) -> Self {
        Self {
            path: paths::with_slashes(path),
            rule: finding.rule.clone(),
            text: shortened(line.trim_start_matches('\u{feff}'), 200),
            about: finding.message.split('`').skip(1).step_by(2).map(str::to_owned).collect(),
            severity: finding.severity,
        }
    }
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
    let damaged = |error: serde_json::Error| {
        let remedy = "Restore it, or delete it and run `skillfmt lint --update-baseline`";
        Trouble::error(path, format!("this baseline is damaged: {error}. {remedy}"))
    };
    let decoded = decode(&bytes);
    let text = decoded.text.trim_start_matches('\u{feff}');
    let Versioned { version } = serde_json::from_str(text).map_err(damaged)?;
    if version != VERSION {
        let message = format!(
            "this baseline has version {version}, and this skillfmt reads version {VERSION}. Upgrade skillfmt"
        );
        return Err(Trouble::error(path, message));
    }
    let content: Content = serde_json::from_str(text).map_err(damaged)?;
    Ok((bytes, content.findings))
}

pub fn text(mut findings: Vec<Entry>) -> serde_json::Result<String> {
    findings.sort();
    Ok(serde_json::to_string_pretty(&Content { version: VERSION, findings })? + "\n")
}
