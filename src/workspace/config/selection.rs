//! Which passes run, from `select` and `disable` in the file and in the flags.

use std::sync::Arc;

use serde_spanned::Spanned;

use super::file::{File, SpannedError};
use super::{ConfigError, Flags};
use crate::catalog::{Rule, RuleId};
use crate::engine::PassGroup;
use crate::rules::wording::did_you_mean;

#[derive(Debug, Clone)]
pub struct Selection {
    /// The ids of the selected passes. If this is empty, all passes are selected.
    pub selected: Vec<RuleId>,
    pub disabled: Vec<RuleId>,
}

impl Selection {
    pub fn new(
        rules: &[Arc<Rule>],
        file: &File,
        flags: &Flags,
        located: impl Fn(SpannedError) -> ConfigError,
    ) -> Result<Self, ConfigError> {
        let in_file = |names: &Option<Vec<Spanned<String>>>| {
            let mut all = Vec::new();
            for name in names.iter().flatten() {
                let found = ids(rules, name.get_ref());
                all.extend(found.map_err(|message| located((name.span(), message)))?);
            }
            Ok::<_, ConfigError>(all)
        };
        let in_flag = |names: &[String]| {
            let found: Result<Vec<_>, _> = names.iter().map(|name| ids(rules, name)).collect();
            found.map(|ids| ids.concat()).map_err(ConfigError::new)
        };
        let (configured, flagged) = (in_file(&file.select)?, in_flag(&flags.select)?);
        let mut disabled = in_file(&file.disable)?;
        // A pass that `--select` names by its id runs even if the file disables it.
        disabled.retain(|id| !flags.select.iter().any(|name| name == id.as_str()));
        disabled.extend(in_flag(&flags.disable)?);
        Ok(Self { selected: if flagged.is_empty() { configured } else { flagged }, disabled })
    }

    /// Whether `rule` is enabled. `select` does not limit the rules that change nothing, which are
    /// the checks and the advice on a long description.
    pub fn has(&self, rule: &Rule) -> bool {
        let is_selected = self.selected.is_empty()
            || self.selected.contains(&rule.id)
            || PassGroup::of(rule).is_none();
        is_selected && !self.disabled.contains(&rule.id)
    }
}

/// The passes that `name` stands for. An id takes priority over a group name, so a user's rule may
/// be called `style`.
fn ids(rules: &[Arc<Rule>], name: &str) -> Result<Vec<RuleId>, String> {
    if let Some(rule) = rules.iter().find(|rule| rule.is_called(name)) {
        return Ok(vec![rule.id.clone()]);
    }
    let is_member = |rule: &&Arc<Rule>| {
        PassGroup::of(rule).is_some_and(|group| name == "all" || group.name() == name)
    };
    let members: Vec<RuleId> = rules.iter().filter(is_member).map(|rule| rule.id.clone()).collect();
    if !members.is_empty() {
        return Ok(members);
    }
    let known = rules.iter().map(|rule| rule.id.as_str());
    let hint = did_you_mean(name, known.chain(PassGroup::ALL.map(PassGroup::name)));
    Err(format!(
        "unknown pass `{name}`{hint} (`skillfmt rules` lists the passes under `format`; you can also use the groups `repair`, `migrate` and `style`)"
    ))
}
