//! What a rule has to say about a place in a file.

use std::path::PathBuf;
use std::sync::Arc;

use crate::catalog::{Effect, Loader, Rule, RuleId, Severity};
use crate::rewrite::{Operation, RepairOp, Safety, ValueOp};
use crate::syntax::Span;

/// A file's path and its text.
pub type SourceFile = (PathBuf, Arc<str>);

#[derive(Debug, Clone)]
pub struct Diagnostic {
    /// The id under which every command reports it. With none, it gets that of the rule that ran.
    pub rule: Option<RuleId>,
    /// A second rule that the same fault breaks, and whose effects it therefore has too.
    pub also: Option<RuleId>,
    pub span: Span,
    /// Another file than the one that was checked.
    pub file: Option<SourceFile>,
    pub message: String,
    /// With none of its own, it gets the rule's.
    pub help: String,
    /// The highest severity that this diagnostic may get.
    pub at_most: Severity,
    /// False if loaders do not see this fault, as with a limit of the user's own.
    pub affects_loaders: bool,
    /// For a rule whose loaders differ from file to file: their ids, and what the fault does there.
    pub effects: Vec<(&'static str, Effect)>,
    /// Whether the formatter cannot finish the file until a person has fixed this.
    pub needs_manual_fix: bool,
    pub extent: Extent,
    /// The names that tell it from other faults of its rule on its line, for a baseline. To match
    /// the entries of the first releases, a released rule gives only names that it quoted there.
    pub about: Vec<String>,
    /// The fix, if there is one.
    pub operations: Vec<Operation>,
    /// What its fix leaves worse off, and how to avoid that. Each sentence starts with a space.
    pub cost: String,
    /// The pass whose fix was made and verified.
    pub fixed_by: Option<Arc<Rule>>,
}

/// How much one diagnostic stands for, by which a baseline tells that a fault has grown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Extent {
    Single,
    /// Every place of a fault that is reported at one of them.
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

    /// Marks a fault that is not in the file, and would only appear after one of its fixes.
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

    /// The rules that loaders will find broken.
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

    /// Makes it a note if the author may well have meant it.
    pub fn doubtful(self, is_doubtful: bool) -> Self {
        if is_doubtful { self.at_most(Severity::Note) } else { self }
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

    pub fn has_fix(&self) -> bool {
        !self.operations.is_empty()
    }

    /// Whether it has a fix for a fault that keeps some loader from reading any field.
    pub fn hides_fields(&self) -> bool {
        let is_repair = |op: &Operation| matches!(op, Operation::Frame(_) | Operation::Repair(_));
        self.operations.iter().any(is_repair) || self.is(&RuleId::DuplicateKey)
    }

    /// The top-level field that its fix gives the file, if any.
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
