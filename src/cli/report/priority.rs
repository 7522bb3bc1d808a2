//! The order in which a person is shown the files, and the style changes that are only counted.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::engine::{Change, Formatted, PassGroup, Status};
use crate::rewrite::Safety;

/// With more restyled files than this, their diffs would push the repairs off the screen.
pub const MOST_STYLE_DIFFS: usize = 5;

/// The most important comes first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Repair,
    /// Fields move, or a change needs review or has a consequence.
    Review,
    #[default]
    Unchanged,
    StyleOnly,
}

impl Priority {
    pub fn of(formatted: &Formatted) -> Self {
        let changes = &formatted.changes;
        let is_repair = |change: &Change| change.group == PassGroup::Repair;
        let is_only_style = |change: &Change| {
            change.group == PassGroup::Style
                && change.safety == Safety::Safe
                && change.consequence.is_none()
        };
        if formatted.status == Status::Unreadable || changes.iter().any(is_repair) {
            Self::Repair
        } else if changes.is_empty() {
            Self::Unchanged
        } else if changes.iter().all(is_only_style) {
            Self::StyleOnly
        } else {
            Self::Review
        }
    }
}

/// The ids of the passes that change the file.
pub fn passes(formatted: &Formatted) -> BTreeSet<String> {
    formatted.changes.iter().map(|change| change.rule.clone()).collect()
}

/// A line for each pass, with the number of these files that it changes.
pub fn files_by_pass<'a>(files: impl Iterator<Item = &'a BTreeSet<String>>) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    files.flatten().for_each(|pass| *counts.entry(pass).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, files)| Reverse(*files));
    counts.iter().map(|(pass, files)| format!("{files:>5}  {pass}\n")).collect()
}
