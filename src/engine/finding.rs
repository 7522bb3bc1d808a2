//! A diagnostic as users and the library get it.

use std::sync::Arc;

use serde::Serialize;

use crate::catalog::{Effect, Rule, RuleId, Severity, Target};
use crate::rewrite::Safety;
use crate::rules::{Diagnostic, Extent, Graded};
use crate::syntax::{Location, Locator, Span};

/// A problem, with its cause and its remedy.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The id of the rule or pass, for `skillfmt explain`.
    pub rule: String,
    /// How much it matters.
    pub severity: Severity,
    /// Where it is.
    #[serde(flatten)]
    pub location: Location,
    /// The cause.
    pub message: String,
    /// What to do.
    pub help: String,
    /// Whether `skillfmt --write` fixes it.
    pub fixable: bool,
    /// The pass that does.
    #[serde(skip)]
    pub(crate) fixed_by: Option<Fix>,
    /// `rule` as a type.
    #[serde(skip)]
    pub(crate) id: RuleId,
    #[serde(skip)]
    pub(crate) also: Option<RuleId>,
    /// The rules that loaders will find broken.
    #[serde(skip)]
    pub(crate) broken_rules: Vec<RuleId>,
    /// What it does in single loaders, by their ids, if its rule does not say.
    #[serde(skip)]
    pub(crate) effects: Vec<(&'static str, Effect)>,
    #[serde(skip)]
    pub(crate) extent: Extent,
    #[serde(skip)]
    pub(crate) about: Vec<String>,
    /// Whether it reaches the `fail-on` of its file.
    #[serde(skip)]
    pub(crate) fails_lint: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    pub pass: RuleId,
    pub safety: Safety,
    /// The target that `--write` needs for it, if the settings do not have that.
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

    /// As `lint` has it: the help gives the consequence and then the remedy.
    pub(crate) fn explained(graded: Graded, locator: &mut Locator) -> Self {
        let Graded { rule, diagnostic, consequence, missing_target, .. } = &graded;
        let remedy = match missing_target {
            Some(target) => format!("`skillfmt --write --target {}` fixes this.", target.as_str()),
            None if diagnostic.fixed_by.is_some() => "`skillfmt --write` fixes this.".to_owned(),
            None if diagnostic.help.is_empty() => rule.help.clone(),
            None => diagnostic.help.clone(),
        };
        // That of a pass follows from its change, so it does not hold where it objects.
        let is_relevant = (rule.is_check() || diagnostic.has_fix()) && diagnostic.affects_loaders;
        let consequence = consequence.unwrap_or(if is_relevant { &rule.consequence } else { "" });
        let help = format!("{consequence} {remedy}").trim().to_owned();
        Self { help, ..Self::new(graded, locator) }
    }

    /// A finding about a path as a whole, which no setting grades.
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
