//! The passes. Each reads the tree and proposes operations; none writes text.

mod duplicates;
mod fence;
mod flow;
mod fold;
mod foreign;
mod introduce;
mod layout;
mod order;
mod pasted;
mod prose;
mod rename;
mod repair;
mod restore;
mod slips;
mod unreadable;

use std::sync::Arc;

use serde::Deserialize;

use crate::draft::Draft;
use crate::finding::{Fault, Remark};
use crate::operation::{Operation, Safety};
use crate::rules::{Action, Builtin, Rule};
use crate::syntax::Span;

pub use introduce::first_paragraph;
pub use rename::{list_items, split_list};
pub use slips::dead_fields;
pub use unreadable::{Readability, readability, untouchable};

/// What the passes know about where a text lives.
pub struct Origin<'a> {
    /// The name of the file's folder.
    pub folder: Option<String>,
    /// Whether the file is called SKILL.md. Any other gets the safe passes only.
    pub is_skill: bool,
    /// Asked only of a skill that has triggers, since it costs a look at the disk.
    pub uses_openhands: Box<dyn Fn() -> bool + 'a>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Options {
    pub description_style: DescriptionStyle,
    /// 0 never wraps.
    pub wrap_width: usize,
    pub flow_maps: FlowMaps,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DescriptionStyle {
    #[default]
    Keep,
    Block,
    Quoted,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FlowMaps {
    #[default]
    Keep,
    Block,
}

/// The steps in the order in which they run. The text is parsed again after each that changes it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    StripPrefix,
    AddFences,
    MendFences,
    Unwrap,
    MoveTitle,
    MoveComments,
    Introduce,
    Unescape,
    SplitKeys,
    RestoreFields,
    MendBlanks,
    CloseBrackets,
    IndentValues,
    RespellValues,
    DropDuplicates,
    Rename,
    RestoreText,
    AddName,
    /// One step for a list in the text, and then one for each field that phrases come from.
    Fold(usize),
    /// Later steps rely on an even layout, and write one themselves.
    Layout,
    Restyle,
    FlowToBlock,
    SortList,
    Order,
}

impl Step {
    /// Whether it works on frontmatter that loaders cannot read yet.
    pub fn repairs(self) -> bool {
        self <= Self::DropDuplicates
    }

    /// Whether it is one of the last steps, which are verified together. None of them may take a
    /// value from the text, as `RestoreText` does: the text between two of them is not verified.
    pub fn only_restyles(self) -> bool {
        self >= Self::Layout
    }

    /// Whether its operations need review. A test holds this to [`Operation::safety`].
    pub fn needs_review(self) -> bool {
        use Step::*;
        matches!(
            self,
            AddFences
                | Unwrap
                | MoveTitle
                | Introduce
                | Unescape
                | SplitKeys
                | RestoreFields
                | CloseBrackets
                | Rename
                | AddName
                | Fold(_)
        )
    }
}

pub fn steps(action: &Action) -> Vec<Step> {
    use Step::*;
    match action {
        Action::Rename { .. } | Action::Respell { .. } => vec![Rename],
        Action::Fold { from, .. } => (0..=from.len()).map(Fold).collect(),
        Action::Order { .. } => vec![Order],
        Action::ListStyle {} => vec![FlowToBlock],
        Action::SortList { .. } => vec![SortList],
        Action::Require { .. }
        | Action::MaxLength { .. }
        | Action::OneOf { .. }
        | Action::Pattern { .. }
        | Action::Builtin { name: None } => Vec::new(),
        Action::Builtin { name: Some(name) } => match name {
            Builtin::StripPrefix => vec![StripPrefix],
            Builtin::GuessFence => vec![AddFences, Unwrap, MoveTitle],
            Builtin::RepairFence => vec![MendFences, MoveComments],
            Builtin::AddFrontmatter => vec![Introduce],
            Builtin::SplitKey => vec![SplitKeys],
            Builtin::RestoreField => vec![RestoreFields],
            Builtin::RichText => vec![Unescape],
            Builtin::CloseBracket => vec![CloseBrackets],
            Builtin::RepairValue => vec![MendBlanks, IndentValues, RespellValues],
            Builtin::DropDuplicate => vec![DropDuplicates],
            Builtin::RestoreText => vec![RestoreText],
            Builtin::AddName => vec![AddName],
            Builtin::Layout => vec![Layout],
            Builtin::BlockScalar => vec![Restyle],
            Builtin::CompressDescription => Vec::new(),
        },
    }
}

/// One step of one rule.
#[derive(Debug, Clone)]
pub struct Pass {
    pub step: Step,
    pub rule: Arc<Rule>,
}

/// The steps of these rules in running order. Within a step, rules keep their order.
pub fn schedule(rules: &[Arc<Rule>]) -> Vec<Pass> {
    let of_rule = |rule: &Arc<Rule>| -> Vec<Pass> {
        steps(&rule.action).into_iter().map(|step| Pass { step, rule: Arc::clone(rule) }).collect()
    };
    let mut passes: Vec<Pass> = rules.iter().flat_map(of_rule).collect();
    passes.sort_by_key(|pass| pass.step);
    passes
}

/// One change, as a person would count them.
pub struct Proposal {
    pub operations: Vec<Operation>,
    pub span: Span,
    pub message: String,
    /// The fault that it removes, if it is more than style.
    pub fault: Option<Fault>,
}

impl Proposal {
    pub fn safety(&self) -> Safety {
        let needs_review = self.operations.iter().any(|op| op.safety() == Safety::Review);
        if needs_review { Safety::Review } else { Safety::Safe }
    }
}

#[derive(Default)]
pub struct Plan {
    pub proposals: Vec<Proposal>,
    /// Where a guard stopped a change.
    pub objections: Vec<Remark>,
}

impl Plan {
    fn propose(&mut self, op: impl Into<Operation>, span: Span, message: impl Into<String>) {
        self.proposals.push(Proposal {
            operations: vec![op.into()],
            span,
            message: message.into(),
            fault: None,
        });
    }

    fn repair(
        &mut self,
        fault: Fault,
        op: impl Into<Operation>,
        span: Span,
        message: impl Into<String>,
    ) {
        self.proposals.push(Proposal {
            operations: vec![op.into()],
            span,
            message: message.into(),
            fault: Some(fault),
        });
    }

    fn object(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.objections.push(Remark::new(span, message, help));
    }
}

impl Pass {
    pub fn plan(&self, draft: &Draft, origin: &Origin, options: Options) -> Plan {
        let mut result = Plan::default();
        let (doc, plan) = (&draft.doc, &mut result);
        match (&self.rule.action, self.step) {
            (Action::Rename { from, to, items }, _) => rename::listed(draft, from, to, items, plan),
            (Action::Respell { also }, _) => rename::misspelled(draft, also, plan),
            (Action::Fold { from, into }, Step::Fold(step)) => {
                fold::plan(draft, origin, from, step, into, plan)
            }
            (Action::Order { first }, _) => order::fields(draft, first, plan),
            (Action::ListStyle {}, _) => flow::plan(doc, options.flow_maps, plan),
            (Action::SortList { field }, _) => order::list(draft, field, plan),
            (_, Step::StripPrefix) => fence::strip_prefix(doc, plan),
            (_, Step::AddFences) => fence::add(doc, plan),
            (_, Step::MendFences) => fence::mend(doc, plan),
            (_, Step::Unwrap) => fence::unwrap(doc, plan),
            (_, Step::MoveTitle) => fence::move_title(doc, plan),
            (_, Step::MoveComments) => fence::move_comments(doc, plan),
            (_, Step::Introduce) => introduce::frontmatter(doc, plan),
            (_, Step::MendBlanks) => repair::mend_blanks(doc, plan),
            (_, Step::SplitKeys) => slips::restore(doc, false, plan),
            (_, Step::RestoreFields) => slips::restore(doc, true, plan),
            (_, Step::Unescape) => repair::unescape(doc, plan),
            (_, Step::CloseBrackets) => repair::close_brackets(doc, plan),
            (_, Step::IndentValues) => repair::indent_values(doc, plan),
            (_, Step::RespellValues) => repair::respell_values(doc, plan),
            (_, Step::DropDuplicates) => duplicates::plan(draft, plan),
            (_, Step::RestoreText) => {
                restore::plan(draft, plan);
                pasted::object(doc, plan);
            }
            (_, Step::AddName) => introduce::name(draft, origin, plan),
            (_, Step::Layout) => layout::plan(doc, plan),
            (_, Step::Restyle) => prose::plan(draft, options, plan),
            // `steps` gives these only to the actions matched above.
            (
                _,
                Step::Rename | Step::Fold(_) | Step::FlowToBlock | Step::SortList | Step::Order,
            ) => {}
        }
        result
    }
}
