//! Matches the faults of one file against the entries of a baseline.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet, VecDeque};

use super::file::{BaselineEntry, Fault};
use crate::catalog::Severity;
use crate::rules::wording::shortened;

/// Early releases took an entry's names from the message. A message listed at most `MOST_NAMES`
/// names, each cut to `LONGEST_NAME` characters.
const MOST_NAMES: usize = 6;
const LONGEST_NAME: usize = 60;

const MILDEST_FIRST: [Severity; 3] = [Severity::Note, Severity::Warning, Severity::Error];

/// How to look up entries by the names in their `about`.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Names<'a> {
    Exactly(&'a [String]),
    Including(String),
    Any,
}

/// The key for looking up entries: the rule id, the text of the line, the severity and the names.
type Key<'a> = (&'a str, &'a str, Severity, Names<'a>);

/// The stored entries of one file.
pub struct Matcher<'a> {
    entries: Vec<Stored<'a>>,
    /// For each key, the indices of its `entries`, with the best match first.
    candidates: HashMap<Key<'a>, VecDeque<usize>>,
    compares_severity: bool,
}

struct Stored<'a> {
    entry: &'a BaselineEntry,
    names: HashSet<String>,
    uses_left: &'a mut usize,
}

impl<'a> Matcher<'a> {
    /// Each entry comes with the number of faults that it can still match, which [`Self::cover`]
    /// decrements.
    pub fn new(
        stored: impl Iterator<Item = (&'a BaselineEntry, &'a mut usize)>,
        compares_severity: bool,
    ) -> Self {
        let (mut entries, mut listed) = (Vec::new(), Vec::new());
        for (index, (entry, uses_left)) in stored.enumerate() {
            let names = || entry.about.iter().map(|name| as_quoted(name));
            let whole = [(0, Names::Exactly(&entry.about)), (0, Names::Any)];
            for (position, names) in names().map(Names::Including).enumerate().chain(whole) {
                // Prefer entries in which the name comes early in `about`. Entries from early
                // releases list names in the order of the message, where the most important one
                // came first.
                listed.push(((position, entry.about.len(), entry.amount), names, index));
            }
            entries.push(Stored { entry, names: names().collect(), uses_left });
        }
        listed.sort_by_key(|(fit, ..)| *fit);
        let mut candidates: HashMap<Key, VecDeque<usize>> = HashMap::new();
        for (_, names, index) in listed {
            let BaselineEntry { rule, text, severity, .. } = entries[index].entry;
            candidates.entry((rule, text, *severity, names)).or_default().push_back(index);
        }
        Self { entries, candidates, compares_severity }
    }

    /// Returns whether each fault matches an entry. The order stops one fault from taking the entry
    /// that another needs: exact matches go first, and then the faults with the fewest candidates.
    pub fn cover(mut self, faults: &'a [Fault]) -> Vec<bool> {
        let mut is_covered = vec![false; faults.len()];
        let mut order: Vec<(usize, &Fault)> = faults.iter().enumerate().collect();
        order.sort_by_key(|(_, fault)| Reverse((fault.entry.severity, fault.entry.amount)));
        let mut others = Vec::new();
        for (index, Fault { entry, is_marked_text }) in order {
            is_covered[index] = self.take(entry, &Names::Exactly(&entry.about), &[]);
            if !is_covered[index] && !is_marked_text {
                let names = compared_names(entry);
                let (choices, rarest) = self.rarest(entry, &names);
                others.push((choices, index, rarest, names));
            }
        }
        others.sort_by_key(|(choices, _, _, names)| (*choices, Reverse(names.len())));
        for (_, index, rarest, names) in others {
            is_covered[index] = self.take(&faults[index].entry, &rarest, &names);
        }
        is_covered
    }

    /// Finds which of `names` is in the fewest entries. Returns that number and the lookup for it.
    fn rarest(&self, found: &'a BaselineEntry, names: &[String]) -> (usize, Names<'a>) {
        let counted = |names: Names<'a>| {
            let lists = self.keys(found, &names).filter_map(|key| self.candidates.get(&key));
            (lists.map(VecDeque::len).sum::<usize>(), names)
        };
        let each = names.iter().cloned().map(Names::Including).map(counted);
        each.min_by_key(|(count, _)| *count).unwrap_or_else(|| counted(Names::Any))
    }

    /// The keys to look up for a fault: one for each severity that an entry may have to match it.
    fn keys(
        &self,
        found: &'a BaselineEntry,
        names: &Names<'a>,
    ) -> impl Iterator<Item = Key<'a>> + use<'a> {
        let least = if self.compares_severity { found.severity } else { Severity::Note };
        let (names, severities) = (names.clone(), MILDEST_FIRST.into_iter());
        severities
            .filter(move |severity| *severity >= least)
            .map(move |severity| (&*found.rule, &*found.text, severity, names.clone()))
    }

    /// Uses up one entry that is listed under `among` and has all the `needed` names. Returns
    /// whether there was one.
    fn take(&mut self, found: &'a BaselineEntry, among: &Names<'a>, needed: &[String]) -> bool {
        for key in self.keys(found, among) {
            let Some(list) = self.candidates.get_mut(&key) else { continue };
            while list.pop_front_if(|index| *self.entries[*index].uses_left == 0).is_some() {}
            let covers = |index: &&usize| {
                let Stored { entry, names, uses_left } = &self.entries[**index];
                **uses_left > 0
                    && entry.amount >= found.amount
                    && needed.iter().all(|name| names.contains(name))
            };
            if let Some(&index) = list.iter().find(covers) {
                *self.entries[index].uses_left -= 1;
                return true;
            }
        }
        false
    }
}

/// Returns the names that an entry must contain to match this fault. Names after one with a
/// backtick are left out, because baselines from early releases stored those incorrectly.
fn compared_names(found: &BaselineEntry) -> Vec<String> {
    let with_backtick = found.about.iter().position(|name| name.contains('`'));
    let count = with_backtick.map_or(MOST_NAMES, |at| MOST_NAMES.min(at + 1));
    found.about.iter().take(count).map(|name| as_quoted(name)).collect()
}

fn as_quoted(name: &str) -> String {
    let short = shortened(name, LONGEST_NAME);
    short.split('`').next().unwrap_or_default().trim_end().to_owned()
}
