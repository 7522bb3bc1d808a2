//! `drop-duplicate`: removes a key that is repeated with the same value.

use std::collections::HashMap;

use crate::catalog::RuleId;
use crate::rewrite::{Draft, ValueOp};
use crate::rules::Diagnostic;
use crate::rules::wording::excerpt;
use crate::syntax::{Path, Span, Value};

pub struct Duplicate<'a> {
    pub key: &'a str,
    pub path: Path,
    pub is_equal: bool,
}

impl Duplicate<'_> {
    /// The span of the repeated key. Inside a flow map, it is the span of the nearest enclosing
    /// key.
    pub fn span(&self, draft: &Draft) -> Span {
        let nearest =
            (1..=self.path.len()).rev().find_map(|depth| draft.root.item(&self.path[..depth]));
        nearest.map_or(Span::at(0), |item| item.label())
    }
}

/// Finds every repetition of a key within one map, in source order.
pub fn find(root: &Value) -> Vec<Duplicate<'_>> {
    let mut found = Vec::new();
    search(root, &mut Vec::new(), &mut found);
    found
}

fn search<'a>(value: &'a Value, path: &mut Path, found: &mut Vec<Duplicate<'a>>) {
    /// Up to this many keys, comparing each pair is faster than hashing.
    const FEW: usize = 16;
    if value.scalar().is_some() {
        return;
    }
    if let Value::List(items) = value.bare() {
        for (index, item) in items.iter().enumerate() {
            path.push(index);
            search(item, path, found);
            path.pop();
        }
    }
    let entries = value.entries();
    let mut first_use = HashMap::new();
    for (index, (key, value)) in entries.iter().enumerate() {
        let first = match key.scalar() {
            None => index,
            Some(key) if entries.len() > FEW => *first_use.entry(key).or_insert(index),
            Some(key) => {
                entries.iter().position(|(other, _)| other.scalar() == Some(key)).unwrap_or(index)
            }
        };
        path.push(index);
        if first == index {
            search(value, path, found);
        } else {
            let is_equal = entries[first] == entries[index];
            found.push(Duplicate {
                key: key.scalar().unwrap_or_default(),
                path: path.clone(),
                is_equal,
            });
        }
        path.pop();
    }
}

pub fn plan(draft: &Draft, found: &mut Vec<Diagnostic>) {
    let (None, Ok(values)) = (draft.first_error, draft.values()) else { return };
    for duplicate in find(values).into_iter().filter(|duplicate| duplicate.is_equal) {
        if let Some(item) = draft.root.item(&duplicate.path) {
            let message = format!("{} is repeated with the same value", excerpt(duplicate.key));
            found.push(
                Diagnostic::new(item.label(), message)
                    .of(RuleId::DuplicateKey)
                    .fix(ValueOp::DropDuplicate(duplicate.path)),
            );
        }
    }
}
