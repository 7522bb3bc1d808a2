//! Which rules run on a file, and how much each matters.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Effect, Loader, LoaderRole, Rule};

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// An observation or an opinion.
    Note,
    /// Worth a look, or a failure in some loaders.
    Warning,
    /// The file needs a person, or fails to load.
    Error,
}

impl Severity {
    /// The word for it in messages and JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// Whose requirements count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Target {
    /// What breaks in most loaders is an error, and in some a warning
    #[default]
    Any,
    /// Claude Code alone
    ClaudeCode,
    /// The specification, as skills-ref and uploads enforce it
    Spec,
    /// Every known agent and framework
    Portable,
}

impl Target {
    /// Whether the formatter runs a pass that is meant for `wanted`.
    pub(crate) fn includes(self, wanted: Self) -> bool {
        wanted == Self::Any || wanted == self || (self, wanted) == (Self::Spec, Self::Portable)
    }

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::ClaudeCode => "claude-code",
            Self::Spec => "spec",
            Self::Portable => "portable",
        }
    }
}

/// The least severity that fails a run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum FailOn {
    /// Any finding
    Note,
    /// Warnings and errors
    Warning,
    /// Errors
    #[default]
    Error,
    /// Nothing
    Never,
}

impl FailOn {
    pub(crate) fn is_reached_by(self, severity: Severity) -> bool {
        match self {
            Self::Note => true,
            Self::Warning => severity >= Severity::Warning,
            Self::Error => severity == Severity::Error,
            Self::Never => false,
        }
    }
}

#[derive(Debug, Default)]
pub struct Policy {
    /// The checks to run, and the passes whose diagnostics are reported.
    pub rules: Vec<Arc<Rule>>,
    pub overlap: f64,
    pub context_tokens: Option<usize>,
    /// Whether to report what the user has silenced too, as a verdict needs.
    pub exhaustive: bool,
    /// Whether to show each note that the formatter fixes or reports, as an editor does.
    pub shows_fixes: bool,
    pub target: Target,
    pub fail_on: FailOn,
    pub severities: HashMap<String, Severity>,
    /// The rules whose notes are shown.
    pub asked_for: HashSet<String>,
}

impl Policy {
    pub fn rule(&self, id: &str) -> Option<&Arc<Rule>> {
        self.rules.iter().find(|rule| rule.id == id)
    }

    /// `at_most` is the check's doubt about one finding. The user's setting overrides it, and so
    /// does a target for what its loaders refuse.
    pub fn severity(&self, rule: &Rule, at_most: Severity) -> Severity {
        if let Some(severity) = self.severities.get(&rule.id) {
            return *severity;
        }
        let refuses = |loader| rule.loaders.on(loader) == Some(Effect::Fails);
        let is_certain = match self.target {
            Target::Spec => refuses(Loader::SKILLS_REF) || refuses(Loader::UPLOAD),
            Target::Portable => rule.stops_an_agent(),
            Target::Any | Target::ClaudeCode => false,
        };
        let graded = rule.severity_for(self.target);
        if is_certain { graded } else { graded.min(at_most) }
    }

    pub fn shows(&self, rule: &Rule, severity: Severity) -> bool {
        severity > Severity::Note || self.asked_for.contains(&rule.id)
    }

    /// A check that can only give hidden notes is not worth its time.
    pub fn could_show(&self, rule: &Rule, at_most: Severity) -> bool {
        self.shows(rule, self.severity(rule, at_most))
    }

    /// The rule of this id, if it is on and could show a finding.
    pub fn wanted(&self, id: &str, at_most: Severity) -> Option<&Arc<Rule>> {
        self.rule(id).filter(|rule| self.could_show(rule, at_most))
    }
}

impl Rule {
    pub fn stops_an_agent(&self) -> bool {
        self.loaders.stops(LoaderRole::Agent) || self.loaders.stops(LoaderRole::Framework)
    }

    pub fn severity_for(&self, target: Target) -> Severity {
        let own = self.severity.unwrap_or(Severity::Warning);
        let on = |loader| match self.loaders.on(loader) {
            None => own,
            Some(Effect::Fails) => Severity::Error,
            Some(Effect::Degraded) => Severity::Warning,
            Some(Effect::Unknown) => own.min(Severity::Warning),
            Some(Effect::Works) => Severity::Note,
        };
        match target {
            Target::Portable if self.stops_an_agent() => Severity::Error,
            Target::Any | Target::Portable => own,
            Target::ClaudeCode => on(Loader::CLAUDE_CODE),
            // skills-ref is the specification's own validator. What only an upload refuses is a warning.
            Target::Spec => on(Loader::SKILLS_REF).max(on(Loader::UPLOAD).min(Severity::Warning)),
        }
    }
}
