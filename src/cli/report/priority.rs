//! Decides the order in which changed files are shown, and summarises style-only changes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::engine::{Change, Formatted, PassGroup, Status};
use crate::rewrite::Safety;

/// If more files than this have only style changes, their diffs are summarised, so that they do not
/// push the repairs off the screen.
pub const MOST_STYLE_DIFFS: usize = 5;

/// How important a file's changes are, from most to least important.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Priority {
    Repair,
    /// There is no repair, but some change is more than a safe change of style, such as moving a
    /// field.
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
