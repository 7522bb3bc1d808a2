//! The `move` action, which moves a top-level field into a map.

use std::collections::HashSet;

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
    let twin = rename::misspelled_duplicate(draft, from).map(str::to_owned);
    found.push(match twin.or_else(|| Destination::of(draft, into).obstacle(key)) {
        Some(reason) => {
            Diagnostic::new(item.label(), format!("`{from}` is not moved to `{to}`: {reason}"))
                .help("Move it yourself, or remove it.")
        }
        None => Diagnostic::new(item.label(), format!("`{from}` moves to `{to}`"))
            .fix(ValueOp::Move { fields: vec![(field, key.to_owned())], into: into.to_owned() }),
    });
}

/// The map that fields are moved into.
pub struct Destination<'a> {
    /// The reason, if no field can be moved into this map.
    problem: Option<String>,
    keys: HashSet<&'a str>,
}

impl<'a> Destination<'a> {
    pub fn of(draft: &'a Draft, name: &str) -> Self {
        let entries = draft.value_of(name).map_or(&[][..], Value::entries);
        Self {
            problem: problem(draft, name),
            keys: entries.iter().filter_map(|(key, _)| key.scalar()).collect(),
        }
    }

    pub fn obstacle(&self, key: &str) -> Option<String> {
        if self.keys.contains(key) {
            Some("a key of that name already exists there".to_owned())
        } else {
            self.problem.clone()
        }
    }
}

fn problem(draft: &Draft, into: &str) -> Option<String> {
    if draft.has_anchors() {
        return Some("the frontmatter uses YAML anchors".to_owned());
    }
    let (index, target) = draft.field(into)?;
    match &target.value {
        Content::Empty(_) if target.properties.is_empty() => None,
        Content::Nested { block, .. } if block.kind == Collection::Map => None,
        _ if matches!(draft.value_at(&[index])?, Value::Map(_)) => Some(format!(
            "`{into}` is in flow style (`{{...}}`). Set `flow-maps = \"block\"` in skillfmt.toml"
        )),
        _ => Some(format!("`{into}` is not a map")),
    }
}
