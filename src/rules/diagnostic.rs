//! What a rule has to say about a place in a file.

use std::path::PathBuf;
use std::sync::Arc;

use crate::catalog::{Rule, Severity};
use crate::rewrite::{Operation, RepairOp, Safety, ValueOp};
use crate::syntax::Span;

/// A file's path and its text.
pub type SourceFile = (PathBuf, Arc<str>);

#[derive(Debug, Clone)]
pub struct Diagnostic {
    /// The id under which every command reports it. The engine fills in that of the rule that ran.
    pub rule: String,
    /// A second rule that the same fault breaks, and whose effects it therefore has too.
    pub also: Option<&'static str>,
    pub span: Span,
    /// Another file than the one that was checked.
    pub file: Option<SourceFile>,
    pub message: String,
    /// With none of its own, it gets the rule's.
    pub help: String,
    /// The rule's doubt about this one place.
    pub at_most: Severity,
    /// Whether it breaks only a limit of the user's own, which no loader minds.
    pub is_house_rule: bool,
    pub extent: Extent,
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
            rule: String::new(),
            also: None,
            span,
            file: None,
            message: message.into(),
            help: String::new(),
            at_most: Severity::Error,
            is_house_rule: false,
            extent: Extent::Single,
            operations: Vec::new(),
            cost: String::new(),
            fixed_by: None,
        }
    }

    pub fn of(self, rule: &str) -> Self {
        Self { rule: rule.to_owned(), ..self }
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

    pub fn in_file(self, file: SourceFile) -> Self {
        Self { file: Some(file), ..self }
    }

    pub fn has_fix(&self) -> bool {
        !self.operations.is_empty()
    }

    /// Whether it has a fix for a fault that keeps some loader from reading any field.
    pub fn hides_fields(&self) -> bool {
        let is_repair = |op: &Operation| matches!(op, Operation::Frame(_) | Operation::Repair(_));
        self.operations.iter().any(is_repair) || self.rule == "duplicate-key"
    }

    /// Whether its fix gives the file a top-level field of this name.
    pub fn creates(&self, field: &str) -> bool {
        self.operations.iter().any(|operation| match operation {
            Operation::Repair(RepairOp::RestoreField { name, .. })
            | Operation::Value(ValueOp::Rename { to: name, .. }) => name == field,
            _ => false,
        })
    }

    pub fn safety(&self) -> Safety {
        let needs_review = self.operations.iter().any(|op| op.safety() == Safety::Review);
        if needs_review { Safety::Review } else { Safety::Safe }
    }
}
