//! The file format of `skillfmt-baseline.json`.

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

/// One known fault in a baseline. It has no line number and no message text, so it still matches
/// after lines move or a later release rewords the message.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BaselineEntry {
    /// The path of the file, relative to the baseline's folder.
    pub path: String,
    pub rule: String,
    /// The text of the line that has the fault, shortened if it is long.
    pub text: String,
    /// The names that identify the fault, as its rule gives them. If one finding covers several
    /// places, this is the source text at one place instead.
    pub about: Vec<String>,
    pub severity: Severity,
    /// For a finding that something is too long or too many, the measured length or count.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub amount: Option<usize>,
}

impl BaselineEntry {
    /// An entry that sorts before all real entries for `path`, to start a range query.
    pub fn first_of(path: &str) -> Self {
        Self {
            path: path.to_owned(),
            rule: String::new(),
            text: String::new(),
            about: Vec::new(),
            severity: Severity::Note,
            amount: None,
        }
    }
}

/// One occurrence of a fault. A finding can cover several.
pub struct Fault {
    /// The baseline entry that would record this fault.
    pub entry: BaselineEntry,
    /// Whether `about` is the source text at the fault. Only an entry with the same text then
    /// matches.
    pub is_marked_text: bool,
}

impl Fault {
    pub fn all_of(finding: &Finding, path: &str, lines: &Lines) -> Vec<Self> {
        let new = |span: Span, about, amount| Self {
            entry: BaselineEntry {
                path: path.to_owned(),
                rule: finding.rule.clone(),
                text: lines.start_of_line_at(span.start),
                about,
                severity: finding.severity,
                amount,
            },
            is_marked_text: matches!(finding.extent, Extent::Places(_)),
        };
        let marked = |span: &Span| {
            vec![shortened(lines.text.get(span.start..span.end).unwrap_or(""), LONGEST)]
        };
        let names = finding.about.iter().map(|name| shortened(name, LONGEST)).collect();
        let own = finding.location.span;
        match &finding.extent {
            Extent::Single => vec![new(own, names, None)],
            Extent::Places(places) => places.iter().map(|at| new(*at, marked(at), None)).collect(),
            Extent::Amount(amount) => vec![new(own, names, Some(*amount))],
        }
    }
}

const LONGEST: usize = 200;

/// A text with an index of its line ends, so that a long line is not scanned for each finding.
pub struct Lines<'a> {
    text: &'a str,
    ends: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text, ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect() }
    }

    fn start_of_line_at(&self, offset: usize) -> String {
        let (above, below) = self.ends.split_at(self.ends.partition_point(|end| *end < offset));
        let start = above.last().map_or(0, |end| end + 1);
        let end = below.first().copied().unwrap_or(self.text.len());
        shortened(self.text[start..end].trim_start_matches('\u{feff}'), LONGEST)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Content {
    version: u64,
    findings: Vec<BaselineEntry>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

/// Reads a baseline, and returns its raw bytes and its entries.
pub fn read(path: &Path) -> Result<(Vec<u8>, Vec<BaselineEntry>), Trouble> {
    let bytes = paths::read(path).map_err(|error| paths::unreadable(path, &error))?;
    let entries = parse(path, &bytes)?;
    Ok((bytes, entries))
}

fn parse(path: &Path, bytes: &[u8]) -> Result<Vec<BaselineEntry>, Trouble> {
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

/// Serialises the baseline for `path`. Fails if [`read`] could not read the result.
pub fn text(path: &Path, mut findings: Vec<BaselineEntry>) -> Result<String, Trouble> {
    let not_written = |why: String| Trouble::error(path, format!("not written: {why}"));
    findings.sort();
    let text = serde_json::to_string_pretty(&Content { version: VERSION, findings });
    let text = text.map_err(|error| not_written(error.to_string()))? + "\n";
    if text.len() > limits::FILE_BYTES {
        let remedy = "Disable the rules with the most findings, which `--statistics` shows";
        return Err(not_written(format!("{}. {remedy}", paths::too_large())));
    }
    parse(path, text.as_bytes())
        .map_err(|_| not_written("the new baseline would not be readable".into()))?;
    Ok(text)
}
