//! `--statistics`: counts by rule.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::text;
use crate::engine::Finding;

/// A rule's id and its type: a group such as `style` for a change, or the severity for a finding.
pub type Key = (String, &'static str);

pub fn key(finding: &Finding) -> Key {
    (finding.rule.clone(), finding.severity.as_str())
}

/// For each key, how often it occurred and in how many files.
#[derive(Default)]
pub struct Statistics(BTreeMap<Key, (usize, usize)>);

impl Statistics {
    pub fn add_file(&mut self, keys: impl IntoIterator<Item = Key>) {
        let mut seen = BTreeSet::new();
        for key in keys {
            let is_first = seen.insert(key.clone());
            let (places, files) = self.0.entry(key).or_default();
            *places += 1;
            *files += usize::from(is_first);
        }
    }

    /// Renders the counts as a table, with the most frequent rule first.
    pub fn table(&self) -> String {
        if self.0.is_empty() {
            return String::new();
        }
        let mut rows: Vec<_> = self.0.iter().collect();
        rows.sort_by_key(|(_, (places, _))| Reverse(*places));
        let cells = rows.into_iter().map(|((rule, sort), (places, files))| {
            vec![format!("{places:>5}"), rule.clone(), (*sort).to_owned(), files.to_string()]
        });
        text::table(&["COUNT", "RULE", "TYPE", "FILES"], cells)
    }
}
