//! The `rename` and `respell` actions.

use std::collections::BTreeMap;

use super::Plan;
use crate::draft::Draft;
use crate::finding::{Fault, excerpt};
use crate::operation::{Operation, ValueOp};
use crate::rules::fields;
use crate::yaml::Value;

pub fn listed(draft: &Draft, from: &str, to: &str, items: &[String], plan: &mut Plan) {
    let Some((index, item)) = draft.doc.field(from) else { return };
    if items.is_empty() || draft.value_at(&[index]).is_some_and(|value| only_holds(value, items)) {
        rename(draft, index, to, plan);
    } else {
        let message = format!(
            "`{from}` is not renamed to `{to}`: it holds something that `{to}` does not take"
        );
        plan.object(item.label(), message, "Rename it yourself if you meant that field. Otherwise leave it, or move it under `metadata`.");
    }
}

pub fn misspelled(draft: &Draft, also: &BTreeMap<String, String>, plan: &mut Plan) {
    for (index, item) in draft.doc.root.items.iter().enumerate() {
        let key = draft.doc.key(item);
        if fields::is_familiar(key) {
            continue;
        }
        // As in `• model` or `model:`, which is the key of `model:: opus`.
        let bare = key.trim_matches(|c: char| !c.is_alphanumeric());
        let is_dressed = bare != key && !key.starts_with(['_', '$', '.', '/', '@', '#']);
        let bare = if is_dressed { bare } else { key };
        // `Context` or `Model` alone may be the author's own word, so one word must be listed.
        let respelled = fields::respelled(bare)
            .filter(|field| field.is_compound() || (is_dressed && field.name == bare))
            .map(|field| &field.name);
        if let Some(right) = also.get(bare).or(respelled) {
            rename(draft, index, right, plan);
        }
    }
}

/// What the field `to` takes, if the value is of another type. `restore-text` mends a text later.
fn wrong_type(draft: &Draft, field: usize, to: &str) -> Option<&'static str> {
    let holds = fields::holds(to)?;
    let is_one_line =
        !draft.doc.slice(draft.doc.root.items[field].span()).trim_end().contains('\n');
    let value = draft.value_at(&[field])?;
    let has_split_items =
        holds.is_list() && draft.doc.slice(draft.doc.root.items[field].span()).contains('(');
    if (holds.is_text() && is_one_line) || (has_split_items && matches!(value, Value::List(_))) {
        return None;
    }
    holds.mismatch(value)
}

fn rename(draft: &Draft, field: usize, to: &str, plan: &mut Plan) {
    let doc = &draft.doc;
    let item = &doc.root.items[field];
    let from = excerpt(doc.key(item));
    let is_claimed =
        plan.proposals.iter().flat_map(|proposal| &proposal.operations).any(
            |op| matches!(op, Operation::Value(ValueOp::Rename { to: other, .. }) if other == to),
        );
    if is_claimed || doc.field(to).is_some() {
        let help = format!("Merge it into `{to}`, or remove it.");
        plan.object(item.label(), format!("{from} is not renamed: `{to}` is already there"), help);
    } else if let Some(wanted) = wrong_type(draft, field, to) {
        let help = format!("If you meant `{to}`, correct the value and then the key.");
        plan.object(item.label(), format!("{from} is not renamed: `{to}` takes {wanted}"), help);
    } else {
        plan.repair(
            Fault::MisspelledField,
            ValueOp::Rename { field, to: to.to_owned() },
            item.label(),
            format!("{from} becomes `{to}`"),
        );
    }
}

/// Whether `value` lists something, and only things that `allowed` names.
fn only_holds(value: &Value, allowed: &[String]) -> bool {
    let is_allowed = |item: &&str| {
        let name =
            item.split_once('(').filter(|_| item.ends_with(')')).map_or(*item, |(name, _)| name);
        allowed.iter().any(|pattern| match pattern.strip_suffix('*') {
            Some(prefix) => name.len() > prefix.len() && name.starts_with(prefix),
            None => pattern == name,
        })
    };
    list_items(value).is_some_and(|items| !items.is_empty() && items.iter().all(is_allowed))
}

/// The items of a list of strings, or of a string split at commas and blanks outside brackets.
pub fn list_items(value: &Value) -> Option<Vec<&str>> {
    if let Value::List(items) = value.bare() {
        return items.iter().map(Value::scalar).collect();
    }
    value.text().map(split_list)
}

pub fn split_list(text: &str) -> Vec<&str> {
    let mut depth = 0_usize;
    let is_separator = |c: char| {
        depth = match c {
            '(' | '{' => depth + 1,
            ')' | '}' => depth.saturating_sub(1),
            _ => depth,
        };
        depth == 0 && (c == ',' || c.is_whitespace())
    };
    text.split(is_separator).filter(|item| !item.is_empty()).collect()
}
