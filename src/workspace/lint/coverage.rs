//! Records which files and rules a run checked. A baseline entry may be removed as fixed only if
//! the run checked its file and its rule.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::catalog;
use crate::catalog::{Policy, RuleId, Severity};

#[derive(Debug, Clone, Default)]
pub struct Coverage {
    /// The files and folders that were named, as absolute paths.
    pub named: Vec<PathBuf>,
    /// The real paths of the files that were not fully checked, because their kind was not
    /// requested or their fields could not be read.
    pub passed: HashSet<PathBuf>,
    /// The path of each `skillfmt.toml` that the run used.
    pub settings: Vec<PathBuf>,
    pub policies: Vec<Arc<Policy>>,
}

impl Coverage {
    /// Whether this run would have reported a finding with this path, rule and severity, if one
    /// existed.
    pub fn includes(&self, path: &Path, id: &RuleId, severity: Severity) -> bool {
        let shows =
            |policy: &Arc<Policy>| policy.rule(id).map(|rule| policy.could_show(rule, severity));
        let verdicts: Vec<bool> = self.policies.iter().filter_map(shows).collect();
        let mut shipped = catalog::checks().iter().chain(catalog::passes());
        let is_rule_gone = verdicts.is_empty() && !shipped.any(|rule| rule.id == *id);
        self.named.iter().any(|named| path.starts_with(named))
            && !self.passed.contains(path)
            && (verdicts.contains(&true) || is_rule_gone || !path.exists())
    }
}
