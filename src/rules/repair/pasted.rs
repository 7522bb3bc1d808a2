//! Reports valid YAML that probably does not mean what the author intended. It could be
//! intentional, so it gets a warning and no fix.

use crate::catalog::{FieldType, RuleId};
use crate::rewrite::Draft;
use crate::rules::Diagnostic;
use crate::syntax::{Item, Line, Marker, Node, NodeKind, lines};

pub fn object(draft: &Draft, found: &mut Vec<Diagnostic>) {
    draft.root.walk(&mut |path, item| {
        let field_type =
            if path.len() == 1 { draft.kind.field_type(draft.key(item)) } else { None };
        let Some(node) =
            item.leaf().map(|leaf| &leaf.node).filter(|_| field_type != Some(FieldType::Prose))
        else {
            return;
        };
        if let Some((message, help)) = misreading(draft, item, node, field_type) {
            found.push(Diagnostic::new(node.span, message).help(help));
        }
        let top = draft.kind.find(draft.key(&draft.root.items[path[0]]));
        if let Some(tools) = top.filter(|field| field.lists_tools())
            && is_cut_inside_parentheses(draft, item, node)
        {
            let message =
                format!("YAML reads `#` as a comment and drops the rest of `{}`", tools.name);
            found.push(
                Diagnostic::new(node.span, message)
                    .of(RuleId::MisreadText)
                    .help("Put the value in quotes."),
            );
        }
    });
}

/// Whether a `#` inside parentheses starts a comment, as in `Bash(gh issue view #1)`. This is not
/// repaired, because restoring the text after the `#` would allow more tools than before.
fn is_cut_inside_parentheses(draft: &Draft, item: &Item, node: &Node) -> bool {
    let text = draft.slice(node.span);
    item.last_tail().is_some_and(|tail| draft.slice(tail.comment).contains(')'))
        && text.matches('(').count() > text.matches(')').count()
}

fn misreading(
    draft: &Draft,
    item: &Item,
    node: &Node,
    field_type: Option<FieldType>,
) -> Option<(&'static str, &'static str)> {
    let is_curly = |node: &Node| {
        matches!(node.kind, NodeKind::Plain)
            && draft.slice(node.span).starts_with('“')
            && draft.slice(node.span).ends_with('”')
    };
    if is_curly(node) || node.flow().is_some_and(|flow| flow.nodes().any(is_curly)) {
        return Some((
            "YAML does not treat curly quotes as quotes, so they become part of the value",
            "Remove them, or use straight quotes.",
        ));
    }
    let starts_below = item.leaf()?.descent.is_some();
    let is_wrapped = || memchr::memchr(b'\n', draft.slice(node.span).as_bytes()).is_some();
    let rows = || lines(&draft.text, node.span).filter(|line| !line.is_empty());
    let is_bulleted = |line: Line| line.text.starts_with(['–', '—', '•', '·', '-']);
    match (&node.kind, &item.marker) {
        (NodeKind::Plain, Marker::Dash(_)) if is_wrapped() && rows().any(|line| line.is_dash()) => {
            Some((
                "a list item is indented further, so YAML joins it to the one above",
                "Indent all the dashes equally.",
            ))
        }
        (NodeKind::Plain, _)
            if (starts_below && rows().all(is_bulleted))
                || (field_type.is_some_and(FieldType::is_list)
                    && is_wrapped()
                    && rows().skip(1).all(is_bulleted)) =>
        {
            Some((
                "YAML reads these lines as one string, not as a list",
                "Start each item with a hyphen and a space.",
            ))
        }
        (NodeKind::Plain, _)
            if field_type == Some(FieldType::Map)
                && draft.slice(node.span).contains([':', '：'])
                && !draft.slice(node.span).contains('(') =>
        {
            Some((
                "YAML reads these lines as one string, not as a map",
                "Put an ASCII colon and a space after each key.",
            ))
        }
        _ => None,
    }
}
