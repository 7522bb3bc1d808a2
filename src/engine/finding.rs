//! The public form of a diagnostic, which users and library callers see.

use std::sync::Arc;

use serde::Serialize;

use crate::catalog::{Effect, Rule, RuleId, Severity, Target};
use crate::rewrite::Safety;
use crate::rules::wording::first_few;
use crate::rules::{Diagnostic, Extent, Graded};
use crate::syntax::{Location, Locator, Span};

/// A problem in a file, with its cause and how to fix it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The id of the rule, which can be passed to `skillfmt explain`.
    pub rule: String,
    /// How serious the problem is.
    pub severity: Severity,
    /// Where the problem is in the file.
    #[serde(flatten)]
    pub location: Location,
    /// What is wrong.
    pub message: String,
    /// How to fix the problem.
    pub help: String,
    /// Whether `skillfmt --write` fixes it.
    pub fixable: bool,
    /// The formatter rule that fixes the problem.
    #[serde(skip)]
    pub(crate) fixed_by: Option<Fix>,
    /// The same id as `rule`, as an enum.
    #[serde(skip)]
    pub(crate) id: RuleId,
    #[serde(skip)]
    pub(crate) also: Option<RuleId>,
    /// The rules to look up when deciding which programs can still load the skill. Empty if this
    /// finding does not affect loading.
    #[serde(skip)]
    pub(crate) broken_rules: Vec<RuleId>,
    /// What the problem does in specific programs, by their id in `rules/loaders.toml`. It is used
    /// when the rule's own table does not say.
    #[serde(skip)]
    pub(crate) effects: Vec<(&'static str, Effect)>,
    #[serde(skip)]
    pub(crate) extent: Extent,
    #[serde(skip)]
    pub(crate) about: Vec<String>,
    /// Whether the severity is at or above the file's `fail-on` setting.
    #[serde(skip)]
    pub(crate) fails_lint: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    pub pass: RuleId,
    pub safety: Safety,
    /// The `--target` that this fix needs, if the settings do not already include it.
    pub missing_target: Option<Target>,
}

impl Finding {
    pub(crate) fn new(graded: Graded, locator: &mut Locator) -> Self {
        let Graded { rule, severity, fails, diagnostic: found, missing_target, .. } = graded;
        let fix = |pass: &Arc<Rule>| Fix {
            pass: pass.id.clone(),
            safety: found.safety(),
            missing_target,
        };
        let (fixed_by, broken_rules) =
            (found.fixed_by.as_ref().map(fix), found.broken_rules().cloned().collect());
        let Diagnostic { also, span, message, help, extent, about, effects, .. } = found;
        Self {
            rule: rule.id.to_string(),
            severity,
            location: locator.locate(span),
            message,
            help,
            fixable: fixed_by.is_some(),
            fixed_by,
            id: rule.id.clone(),
            also,
            broken_rules,
            effects,
            extent,
            about,
            fails_lint: fails,
        }
    }

    /// Builds a finding for `lint`. Its help says what goes wrong, and then how to fix it.
    pub(crate) fn explained(graded: Graded, locator: &mut Locator) -> Self {
        let Graded { rule, diagnostic, consequence, missing_target, .. } = &graded;
        let remedy = match missing_target {
            Some(target) => format!("`skillfmt --write --target {}` fixes this.", target.as_str()),
            None if diagnostic.fixed_by.is_some() => "`skillfmt --write` fixes this.".to_owned(),
            None => diagnostic.help_or_default(rule).to_owned(),
        };
        // A formatter rule's `consequence` describes the effect of its fix, so leave it out if
        // there is no fix.
        let is_relevant = (rule.is_check() || diagnostic.has_fix()) && diagnostic.affects_loaders;
        let consequence = consequence.unwrap_or(if is_relevant { &rule.consequence } else { "" });
        // A fix can have a consequence of its own, such as tools that then run without asking.
        let side_effect = diagnostic.fixed_by.as_ref().map(|pass| pass.consequence.as_str());
        let side_effect = side_effect.filter(|it| *it != consequence).unwrap_or_default();
        let help = format!("{consequence} {remedy} {side_effect}").trim().to_owned()
            + &lines_of_places(&diagnostic.extent, locator);
        Self { help, ..Self::new(graded, locator) }
    }

    /// Builds a finding about a whole file or folder. Settings cannot change its severity.
    pub(crate) fn about_path(id: RuleId, severity: Severity, message: impl Into<String>) -> Self {
        Self {
            rule: id.to_string(),
            severity,
            location: Locator::new("").locate(Span::at(0)),
            message: message.into(),
            help: String::new(),
            fixable: false,
            fixed_by: None,
            id,
            also: None,
            broken_rules: Vec::new(),
            effects: Vec::new(),
            extent: Extent::Single,
            about: Vec::new(),
            fails_lint: false,
        }
    }
}

/// Lists the line numbers if one finding stands for problems on several lines. Otherwise it is empty.
fn lines_of_places(extent: &Extent, locator: &mut Locator) -> String {
    let Extent::Places(places) = extent else { return String::new() };
    let mut places = places.clone();
    places.sort_by_key(|span| span.start);
    let mut lines: Vec<String> =
        places.into_iter().map(|span| locator.locate(span).line.to_string()).collect();
    lines.dedup();
    if lines.len() > 1 { format!(" See lines {}.", first_few(&lines)) } else { String::new() }
}
