//! The `move` action: a top-level field goes into a map.

use super::rename;
use crate::catalog::{Action, Rule};
use crate::rewrite::{Draft, ValueOp};
use crate::rules::Diagnostic;
use crate::syntax::{Collection, Content, Value};

pub fn plan(draft: &Draft, rule: &Rule, found: &mut Vec<Diagnostic>) {
    let Action::Move { from, to } = &rule.action else { return };
    let (Some((field, item)), Some((into, key))) = (draft.field(from), to.split_once('.')) else {
        return;
    };
    let twin = rename::twin_obstacle(draft, from).map(str::to_owned);
    found.push(match twin.or_else(|| obstacle(draft, into, key)) {
        Some(reason) => {
            Diagnostic::new(item.label(), format!("`{from}` is not moved to `{to}`: {reason}"))
                .help("Move it yourself, or remove it.")
        }
        None => Diagnostic::new(item.label(), format!("`{from}` moves to `{to}`"))
            .fix(ValueOp::Move { fields: vec![(field, key.to_owned())], into: into.to_owned() }),
    });
}

pub fn obstacle(draft: &Draft, into: &str, key: &str) -> Option<String> {
    if draft.has_anchors() {
        return Some("the frontmatter has anchors".to_owned());
    }
    let (index, target) = draft.field(into)?;
    let map = draft.value_at(&[index])?;
    if map.get(key).is_some() {
        return Some("that key is already there".to_owned());
    }
    match &target.value {
        Content::Empty(_) if target.properties.is_empty() => None,
        Content::Nested { block, .. } if block.kind == Collection::Map => None,
        _ if matches!(map, Value::Map(_)) => {
            Some(format!("`{into}` is in flow style. Set `flow-maps = \"block\"`"))
        }
        _ => Some(format!("`{into}` is not a map")),
    }
}
