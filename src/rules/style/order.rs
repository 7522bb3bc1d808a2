//! `field-order` and `sort-list`: sort the fields, and the items of a list.

use crate::catalog::{Action, Rule};
use crate::rewrite::{Draft, ValueOp};
use crate::rules::Diagnostic;
use crate::syntax::{Block, Collection, Value, swallows_a_field};

pub fn fields(draft: &Draft, rule: &Rule, found: &mut Vec<Diagnostic>) {
    let Action::Order { first } = &rule.action else { return };
    let rank = |index: usize| {
        first
            .iter()
            .position(|key| key == draft.key(&draft.root.items[index]))
            .unwrap_or(first.len())
    };
    // Do not sort if there are anchors, because an alias must stay below its anchor.
    let order = sorted(draft, &draft.root, rank).filter(|_| !draft.has_anchors());
    let Some((moved, order)) = order else { return };
    let items = &draft.root.items;
    let reordered: Vec<&str> = order.iter().map(|&at| draft.slice(items[at].span())).collect();
    if !swallows_a_field(&reordered) {
        found.push(
            Diagnostic::new(items[moved].label(), "the fields are out of order")
                .fix(ValueOp::Reorder { path: Vec::new(), order }),
        );
    }
}

pub fn list(draft: &Draft, rule: &Rule, found: &mut Vec<Diagnostic>) {
    let Action::SortList { field } = &rule.action else { return };
    let Some((index, item)) = draft.field(field) else { return };
    let (Some(block), Some(Value::List(values))) = (item.block(), draft.value_at(&[index])) else {
        return;
    };
    let names: Option<Vec<&str>> =
        values.iter().map(|value| value.scalar().filter(|_| !value.has_anchors())).collect();
    let Some(names) =
        names.filter(|names| block.kind == Collection::List && names.len() == block.items.len())
    else {
        return;
    };
    if let Some((_, order)) = sorted(draft, block, |at| (names[at].to_lowercase(), names[at])) {
        found.push(
            Diagnostic::new(item.label(), format!("`{field}` is not sorted"))
                .fix(ValueOp::Reorder { path: vec![index], order }),
        );
    }
}

/// Sorts each section of `block`. Returns the first item that moves and the new order, or `None` if
/// nothing moves or moving is not safe.
fn sorted<K: Ord>(
    draft: &Draft,
    block: &Block,
    key: impl Fn(usize) -> K,
) -> Option<(usize, Vec<usize>)> {
    let mut order: Vec<usize> = (0..block.items.len()).collect();
    for section in order.chunk_by_mut(|_, &next| !block.items[next].starts_section()) {
        section.sort_by_cached_key(|&index| key(index));
    }
    let moved = *order.iter().enumerate().find(|(to, from)| to != *from)?.1;
    (!moving_is_risky(draft, block)).then_some((moved, order))
}

/// Whether sorting could turn comments or blank lines into part of the value above them.
fn moving_is_risky(draft: &Draft, block: &Block) -> bool {
    let between = || block.items.iter().flat_map(|item| &item.above).chain(&block.below);
    let column = block.items.first().map_or(0, |item| item.column);
    // An indented comment would become part of a nested map or block scalar above it. Such comments
    // exist here only if the pass `layout` is disabled.
    let has_deep_comment = between().any(|line| line.has_comment() && line.blanks.len() > column);
    // A `|+` block includes the blank lines below it in its value.
    let mut keeps_blanks = false;
    block.walk(&mut |_, item| {
        keeps_blanks |= item.leaf().is_some_and(|leaf| {
            !leaf.lines.is_empty() && draft.slice(leaf.node.span).contains('+')
        });
    });
    has_deep_comment || (keeps_blanks && between().any(|line| !line.has_comment()))
}
