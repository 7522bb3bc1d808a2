//! A diagnostic as users and the library get it.

use serde::Serialize;

use crate::catalog::Severity;
use crate::rewrite::Safety;
use crate::rules::project::Graded;
use crate::rules::{Diagnostic, Extent};
use crate::syntax::{Location, Locator};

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
    pub(crate) fixed_by: Option<(String, Safety)>,
    #[serde(skip)]
    pub(crate) also: Option<&'static str>,
    #[serde(skip)]
    pub(crate) is_house_rule: bool,
    #[serde(skip)]
    pub(crate) extent: Extent,
    /// Whether it reaches the `fail-on` of its file.
    #[serde(skip)]
    pub(crate) fails_lint: bool,
}

impl Finding {
    pub(crate) fn new(found: Diagnostic, severity: Severity, locator: &mut Locator) -> Self {
        let fixed_by = found.fixed_by.as_ref().map(|pass| (pass.id.clone(), found.safety()));
        let Diagnostic { rule, also, span, message, help, is_house_rule, extent, .. } = found;
        Self {
            rule,
            severity,
            location: locator.locate(span),
            message,
            help,
            fixable: fixed_by.is_some(),
            fixed_by,
            also,
            is_house_rule,
            extent,
            fails_lint: false,
        }
    }

    /// As `lint` has it: the help gives the consequence and then the remedy.
    pub(crate) fn graded(graded: Graded, locator: &mut Locator) -> Self {
        let Graded { rule, severity, fails, diagnostic, consequence } = graded;
        let remedy = match diagnostic.help.as_str() {
            _ if diagnostic.fixed_by.is_some() => "`skillfmt --write` fixes this.",
            "" => &rule.help,
            own => own,
        };
        // That of a pass follows from its change, so it does not hold where it objects.
        let is_relevant = (rule.is_check() || diagnostic.has_fix()) && !diagnostic.is_house_rule;
        let consequence = consequence.unwrap_or(if is_relevant { &rule.consequence } else { "" });
        let help = format!("{consequence} {remedy}").trim().to_owned();
        Self {
            fails_lint: fails,
            ..Self::new(diagnostic.of(&rule.id).help(help), severity, locator)
        }
    }
}
