//! Warns about passes that the user selected, but that do not run without a certain `--target`.

use std::collections::BTreeMap;
use std::path::Path;

use serde_spanned::Spanned;

use super::Config;
use crate::catalog::Target;
use crate::rules::Trouble;

/// The target and the selected passes for one file.
pub struct Request<'a> {
    path: &'a Path,
    config: &'a Config,
    target: Target,
    flagged: &'a [String],
    /// The `select` list from `skillfmt.toml`. It is ignored if `--select` is given.
    configured: &'a [Spanned<String>],
}

impl Config {
    pub(crate) fn format_request<'a>(&'a self, path: &'a Path) -> Request<'a> {
        let (target, flagged) = (self.schedule.options.target, &self.flags.select);
        let configured = self.file.select.as_deref().unwrap_or_default();
        Request { path, config: self, target, flagged, configured }
    }

    pub(crate) fn lint_request<'a>(
        &'a self,
        path: &'a Path,
        target: Target,
        flagged: &'a [String],
    ) -> Request<'a> {
        Request { path, config: self, target, flagged, configured: &self.lint().select }
    }
}

/// Warns about each selected pass that never runs because it needs another target. There is no
/// warning if it runs on at least one file, since an override may set the target for some files.
pub fn passes_missing_target<'a>(requests: impl Iterator<Item = Request<'a>>) -> Vec<Trouble> {
    let mut idle = BTreeMap::new();
    for Request { path, config, target, flagged, configured } in requests {
        let configured = configured.iter().map(Spanned::get_ref).filter(|_| flagged.is_empty());
        let place = config.path().filter(|_| flagged.is_empty()).unwrap_or(path);
        for name in flagged.iter().chain(configured) {
            let Some(rule) = config.enabled_rules().find(|it| it.is_called(name)) else { continue };
            let found = idle.entry((config.path(), &rule.id)).or_insert(Some((place, rule)));
            if target.includes(rule.target) {
                *found = None;
            }
        }
    }
    let warnings = idle.into_values().flatten().map(|(place, rule)| {
        let (id, target) = (&rule.id, rule.target.as_str());
        let remedy =
            format!("Add `--target {target}`, or `target = \"{target}\"` to skillfmt.toml");
        Trouble::warning(
            place,
            format!("the selected pass `{id}` did not run, because it needs a target. {remedy}"),
        )
    });
    warnings.collect()
}
