//! `flow-to-block`: rewrites `[a, b]` and `{a: b}` in block style, with one item on each line.

use crate::catalog::RuleId;
use crate::rewrite::{Draft, ValueOp};
use crate::rules::repair::collections;
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, FlowMaps};
use crate::syntax::{
    Collection, Flow, FlowEntry, Item, Node, NodeKind, is_mistyped_key, looks_mistyped,
};

pub fn plan(draft: &Draft, flow_maps: FlowMaps, found: &mut Vec<Diagnostic>) {
    let maps = flow_maps == FlowMaps::Block;
    draft.root.walk(&mut |path, item| {
        let Some(flow) = item.leaf().and_then(|leaf| leaf.node.flow()) else { return };
        if !is_convertible(draft, path, item, flow_maps) {
            return;
        }
        if let Some(split) = split_in_parentheses(draft, item, flow) {
            return found.push(Diagnostic {
                also: Some(RuleId::FlowStyle),
                ..split.of(RuleId::SplitListItem)
            });
        }
        let message = format!(
            "{} uses `[...]` or `{{...}}` (flow style), which skills-ref rejects",
            subject(draft, item)
        );
        found.push(
            Diagnostic::new(item.label(), message)
                .of(RuleId::FlowStyle)
                .fix(ValueOp::ToBlock { path: path.to_vec(), maps }),
        );
    });
}

/// Whether the item's value is a `[...]` or `{...}` that should be rewritten in block style.
pub fn is_convertible(draft: &Draft, path: &[usize], item: &Item, flow_maps: FlowMaps) -> bool {
    let Some(flow) = item.leaf().and_then(|leaf| leaf.node.flow()) else { return false };
    let is_text = (path.len() == 1 && draft.kind.is_text(draft.key(item)))
        || collections::is_shell_test(draft, item);
    let is_kept = flow.kind == Collection::Map && flow_maps == FlowMaps::Keep;
    !(is_text || is_kept || flow.entries.is_empty() || needs_flow(draft, flow))
}

fn subject(draft: &Draft, item: &Item) -> String {
    if draft.key(item).is_empty() { "a list".to_owned() } else { excerpt(draft.key(item)) }
}

/// Whether the collection must stay in flow style. It must if it has anchors or tags, a key that is
/// too long or has several lines, or text that would look like a typing mistake in block style.
fn needs_flow(draft: &Draft, flow: &Flow) -> bool {
    let has_odd_key = flow.entries.iter().any(|entry| {
        let (FlowEntry::Single(first) | FlowEntry::Pair(first, _)) = entry;
        let is_key = flow.kind == Collection::Map || matches!(entry, FlowEntry::Pair(..));
        let key = draft.slice(first.span);
        is_key && (key.contains('\n') || key.len() > 1000 || is_mistyped_key(key))
    });
    let would_be_repaired = flow.nodes().any(|node| looks_mistyped(draft.slice(node.span)));
    let mut inner = flow.nodes().filter_map(Node::flow);
    flow.decorated || has_odd_key || would_be_repaired || inner.any(|flow| needs_flow(draft, flow))
}

/// Reports a list like `[Bash(a, b)]`, in which the author meant one item but YAML reads two.
pub fn split_in_parentheses(draft: &Draft, item: &Item, flow: &Flow) -> Option<Diagnostic> {
    let balance = |node: &Node| match node.kind {
        NodeKind::Quoted | NodeKind::Flow(_) => std::cmp::Ordering::Equal,
        _ => draft
            .slice(node.span)
            .matches('(')
            .count()
            .cmp(&draft.slice(node.span).matches(')').count()),
    };
    let mut nodes = flow.nodes();
    let opener = nodes
        .find(|node| balance(node).is_gt())
        .filter(|_| nodes.any(|node| balance(node).is_lt()));
    let is_split = |_: &&Node| flow.entries.len() > 1;
    let Some(opener) = opener.filter(is_split) else {
        return flow
            .nodes()
            .filter_map(Node::flow)
            .find_map(|inner| split_in_parentheses(draft, item, inner));
    };
    let message = format!("YAML splits an item of {} inside its parentheses", subject(draft, item));
    Some(
        Diagnostic::new(opener.span, message)
            .help("Put that item in quotes, or write one `- item` on each line."),
    )
}
