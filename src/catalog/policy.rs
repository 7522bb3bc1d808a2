//! Which rules run on a file, and how severe their findings are.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Effect, Loader, LoaderRole, Rule, RuleId};

/// How serious a finding is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// An observation or an opinion.
    Note,
    /// A likely problem, or a failure in some loaders.
    Warning,
    /// The file needs a manual fix, or fails to load.
    Error,
}

impl Severity {
    /// The name of this severity in messages and JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// The programs that a skill must work in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Target {
    /// A fault is an error if it breaks most loaders, and a warning if it breaks some
    #[default]
    Any,
    /// Only Claude Code
    ClaudeCode,
    /// The specification, as skills-ref and uploads enforce it
    Spec,
    /// Every known agent and framework
    Portable,
}

impl Target {
    /// Whether a formatter rule that requires the target `wanted` runs under this target.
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

/// The lowest severity that makes a run fail.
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

/// The command that asks for the findings. docs/lint.md lists how findings differ between commands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Lint,
    /// The language server. It also shows the notes that the formatter fixes or reports.
    Editor,
    Hook,
    Format,
    /// The formatter with `--safe`, which skips the changes that need review.
    SafeFormat,
    /// The formatter, when it runs on the copy that `--pack` makes.
    Upload,
}

impl Purpose {
    pub fn is_formatter(self) -> bool {
        matches!(self, Self::Format | Self::SafeFormat | Self::Upload)
    }
}

#[derive(Debug, Default)]
pub struct Policy {
    /// The lint rules to run, and the formatter rules whose diagnostics are reported.
    pub rules: Vec<Arc<Rule>>,
    pub overlap: f64,
    pub context_tokens: Option<usize>,
    pub body_tokens: Option<usize>,
    /// Whether to also report findings that the user turned off, for `skillfmt why` and `audit`.
    pub exhaustive: bool,
    pub purpose: Purpose,
    pub target: Target,
    /// The target that `--write` uses when `--target` is not given.
    pub formatters_target: Target,
    pub fail_on: FailOn,
    pub severities: HashMap<RuleId, Severity>,
    /// The rules whose findings are shown even if their severity is only `Note`.
    pub asked_for: HashSet<RuleId>,
}

impl Policy {
    pub fn rule(&self, id: &RuleId) -> Option<&Arc<Rule>> {
        self.rules.iter().find(|rule| rule.id == *id)
    }

    /// Returns the severity of one finding, limited to `at_most`. The limit is ignored if the user
    /// set the rule's severity, or if a program that `--target` covers would reject the skill.
    pub fn severity(&self, rule: &Rule, at_most: Severity) -> Severity {
        if let Some(severity) = self.severities.get(&rule.id) {
            return *severity;
        }
        let rejects = |loader| rule.loaders.on(loader) == Some(Effect::Fails);
        // The formatter's `--target spec` includes `--target portable`, so it counts too.
        let is_portable = self.target == Target::Portable
            || (self.target == Target::Spec && self.purpose.is_formatter());
        if is_portable && rule.stops_an_agent() {
            Severity::Error
        } else if self.target == Target::Spec
            && (rejects(Loader::SKILLS_REF) || rejects(Loader::UPLOAD))
        {
            rule.severity_for(self.target)
        } else {
            rule.severity_for(self.target).min(at_most)
        }
    }

    pub fn shows(&self, rule: &Rule, severity: Severity) -> bool {
        severity > Severity::Note || self.asked_for.contains(&rule.id)
    }

    /// Whether a finding of this rule could be shown. If not, the check need not run.
    pub fn could_show(&self, rule: &Rule, at_most: Severity) -> bool {
        self.shows(rule, self.severity(rule, at_most))
    }

    /// The rule with this id, if it is enabled and its findings could be shown.
    pub fn wanted(&self, id: &RuleId, at_most: Severity) -> Option<&Arc<Rule>> {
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
            // skills-ref is the specification's own validator, so its result sets the severity. If
            // skills-ref accepts the skill but an upload rejects it, the severity is a warning.
            Target::Spec => on(Loader::SKILLS_REF).max(on(Loader::UPLOAD).min(Severity::Warning)),
        }
    }
}
