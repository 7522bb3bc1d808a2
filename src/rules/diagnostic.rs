//! The internal form of a problem that a rule found in a file.

use std::path::PathBuf;
use std::sync::Arc;

use crate::catalog::{Effect, Loader, Rule, RuleId, Severity};
use crate::rewrite::{Operation, RepairOp, Safety, ValueOp};
use crate::syntax::Span;

/// A file's path and its text.
pub type SourceFile = (PathBuf, Arc<str>);

#[derive(Debug, Clone)]
pub struct Diagnostic {
    /// The rule id that all commands report. If `None`, the id of the rule that ran is used.
    pub rule: Option<RuleId>,
    /// A second rule that the same problem violates. That rule's effects on loaders apply too.
    pub also: Option<RuleId>,
    pub span: Span,
    /// The file that the problem is in, if it is not the one that was checked.
    pub file: Option<SourceFile>,
    pub message: String,
    /// How to fix the problem. If empty, the rule's help is used.
    pub help: String,
    /// The highest severity that this diagnostic may get.
    pub at_most: Severity,
    /// False if the problem does not affect loaders, for example a limit that the user configured.
    pub affects_loaders: bool,
    /// The effect on each loader, by loader id, for a rule whose effects differ from file to file.
    pub effects: Vec<(&'static str, Effect)>,
    /// Whether the formatter cannot finish the file without a manual fix.
    pub needs_manual_fix: bool,
    pub extent: Extent,
    /// Names, such as keys, that let a baseline (a saved list of known problems) tell this problem
    /// from others with the same rule and line. A released rule must list only the names that its
    /// released message quoted, or existing baselines would stop matching.
    pub about: Vec<String>,
    /// The fix, if there is one.
    pub operations: Vec<Operation>,
    /// Sentences about the drawbacks of the fix and how to avoid them. Each starts with a space.
    pub cost: String,
    /// The pass that fixed the problem, if its fix was applied and verified.
    pub fixed_by: Option<Arc<Rule>>,
}

/// The size of a problem. It is saved in the baseline of known problems, to detect when one grows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Extent {
    Single,
    /// All occurrences of a problem that is reported only once.
    Places(Vec<Span>),
    /// A length or a count that is too high.
    Amount(usize),
}

impl Diagnostic {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            rule: None,
            also: None,
            span,
            file: None,
            message: message.into(),
            help: String::new(),
            at_most: Severity::Error,
            affects_loaders: true,
            effects: Vec::new(),
            needs_manual_fix: false,
            extent: Extent::Single,
            about: Vec::new(),
            operations: Vec::new(),
            cost: String::new(),
            fixed_by: None,
        }
    }

    pub fn of(self, rule: RuleId) -> Self {
        Self { rule: Some(rule), ..self }
    }

    pub fn is(&self, rule: &RuleId) -> bool {
        self.rule.as_ref() == Some(rule)
    }

    pub fn needing_manual_fix(self) -> Self {
        Self { needs_manual_fix: true, ..self }
    }

    /// Turns this into a note, for a problem that would appear only after another fix is applied.
    pub fn into_follow_up(self) -> Self {
        Self { affects_loaders: false, ..self.at_most(Severity::Note) }
    }

    pub fn only_in(
        self,
        loaders: impl IntoIterator<Item = &'static Loader>,
        effect: Effect,
    ) -> Self {
        let effects = loaders.into_iter().map(|loader| (loader.id.as_str(), effect)).collect();
        Self { effects, ..self }
    }

    /// The rules that this problem violates, or none if the problem does not affect loaders.
    pub fn broken_rules(&self) -> impl Iterator<Item = &RuleId> {
        self.rule.iter().chain(&self.also).filter(|_| self.affects_loaders)
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: help.into(), ..self }
    }

    pub fn fix(mut self, operation: impl Into<Operation>) -> Self {
        self.operations.push(operation.into());
        self
    }

    pub fn at_most(self, severity: Severity) -> Self {
        Self { at_most: self.at_most.min(severity), ..self }
    }

    /// Lowers the severity to a note if `condition` is true. Use it where the author may have
    /// written the text on purpose.
    pub fn note_if(self, condition: bool) -> Self {
        if condition { self.at_most(Severity::Note) } else { self }
    }

    pub fn extent(self, extent: Extent) -> Self {
        Self { extent, ..self }
    }

    pub fn about(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { about: names.into_iter().map(|name| name.as_ref().to_owned()).collect(), ..self }
    }

    pub fn in_file(self, file: SourceFile) -> Self {
        Self { file: Some(file), ..self }
    }

    /// The diagnostic's own help, or the help of `rule` if it has none.
    pub fn help_or_default<'a>(&'a self, rule: &'a Rule) -> &'a str {
        if self.help.is_empty() { &rule.help } else { &self.help }
    }

    pub fn has_fix(&self) -> bool {
        !self.operations.is_empty()
    }

    /// Whether the fix repairs broken frontmatter, in which some loader could read no field.
    pub fn repairs_syntax(&self) -> bool {
        let is_repair = |op: &Operation| matches!(op, Operation::Frame(_) | Operation::Repair(_));
        self.operations.iter().any(is_repair) || self.is(&RuleId::DuplicateKey)
    }

    /// The top-level field that the fix adds to the file, if any.
    pub fn created_field(&self) -> Option<&str> {
        self.operations.iter().find_map(|operation| match operation {
            Operation::Repair(RepairOp::RestoreField { name, .. })
            | Operation::Value(ValueOp::Rename { to: name, .. }) => Some(name.as_str()),
            _ => None,
        })
    }

    pub fn safety(&self) -> Safety {
        let needs_review = self.operations.iter().any(|op| op.safety() == Safety::Review);
        if needs_review { Safety::Review } else { Safety::Safe }
    }
}
