//! Keeps a text report readable when one rule fires again and again.

use std::collections::BTreeMap;
use std::path::Path;

use super::concise;
use crate::catalog::Severity;
use crate::cli::terminal;
use crate::engine::Finding;
use crate::rules::wording::first_few;

/// How many findings of one rule are shown in full.
const IN_FULL: usize = 5;

#[derive(Default)]
pub struct Repeats(BTreeMap<(String, Severity), Seen>);

#[derive(Default)]
struct Seen {
    times: usize,
    folded_places: Vec<String>,
}

impl Repeats {
    /// Returns the text to print for a finding. After `IN_FULL` findings of the same rule, an error
    /// gets only one line, and a warning or a note gets nothing.
    pub fn show(
        &mut self,
        path: &Path,
        finding: &Finding,
        full: impl FnOnce() -> String,
    ) -> String {
        let seen = self.0.entry((finding.rule.clone(), finding.severity)).or_default();
        seen.times += 1;
        if seen.times <= IN_FULL {
            return full();
        }
        if finding.severity == Severity::Error {
            return concise::finding(path, finding);
        }
        seen.folded_places.push(format!("{}:{}", terminal::path(path), finding.location.line));
        String::new()
    }

    /// Returns one line per rule that says how many findings `show` left out, and where they are.
    pub fn folded(&self) -> String {
        let mut lines = String::new();
        for ((rule, severity), Seen { folded_places, .. }) in &self.0 {
            if !folded_places.is_empty() {
                let (label, more) = (severity.as_str(), folded_places.len());
                let places = first_few(folded_places);
                lines += &format!("{label}[{rule}]: {more} more like the above, at {places}\n\n");
            }
        }
        if !lines.is_empty() {
            lines += "`--output-format concise` lists every finding.\n";
        }
        lines
    }

    /// Suggests disabling the most repeated rule, since the project may break it on purpose.
    pub fn how_to_disable(&self) -> String {
        let most = self.0.iter().max_by_key(|(_, seen)| seen.folded_places.len());
        match most.filter(|(_, seen)| seen.folded_places.len() >= IN_FULL) {
            Some(((rule, _), _)) => format!(
                "If this is intended, add `lint.disable = [\"{rule}\"]` to skillfmt.toml.\n"
            ),
            None => String::new(),
        }
    }
}
