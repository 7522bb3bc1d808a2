//! `spec-metadata`: moves the fields that no loader uses under `metadata`, as strings.

use serde::Deserialize;

use crate::catalog;
use crate::catalog::Rule;
use crate::rewrite::{Draft, ValueOp};
use crate::rules::migrate::nest;
use crate::rules::wording::{excerpt, listed};
use crate::rules::{Diagnostic, readers};
use crate::syntax::Value;

const INTO: &str = "metadata";

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    live: Vec<String>,
}

/// Whether some program uses this key, or would use it if it were spelled correctly.
fn is_used(draft: &Draft, settings: &Settings, key: &str) -> bool {
    let known =
        draft.kind.find_any_spelling(key).filter(|field| field.is_compound() || field.name == key);
    known.is_some_and(|field| draft.kind.find(&field.name).is_some())
        || settings.live.iter().any(|live| live == key)
        || readers::of_key(key).next().is_some()
}

/// Each field that no loader uses: its index, its key, and the reason if it cannot be moved.
fn unused_fields<'a>(draft: &'a Draft, rule: &Rule) -> Vec<(usize, &'a str, Option<String>)> {
    // Use the parsed keys and not the source text, so that escapes in a quoted key are resolved.
    let entries = draft.values().map_or(&[][..], Value::entries);
    let keys =
        entries.iter().enumerate().filter_map(|(index, (key, _))| Some((index, key.scalar()?)));
    let (settings, destination) =
        (catalog::pass_settings(rule), nest::Destination::of(draft, INTO));
    let unused_fields = keys.filter(|(_, key)| !is_used(draft, &settings, key));
    unused_fields.map(|(index, key)| (index, key, destination.obstacle(key))).collect()
}

/// Whether `value` converts to a string without loss: a number, a date, a boolean, or a list of
/// simple items that contain no commas.
fn converts_to_text(value: &Value) -> bool {
    let is_simple = |item: &Value| {
        !item.is_blank() && item.scalar().is_some_and(|text| !text.contains([',', '\n']))
    };
    match value {
        Value::Typed(_) => !value.is_null(),
        Value::List(items) => !items.is_empty() && items.iter().all(is_simple),
        _ => false,
    }
}

pub fn as_text(draft: &Draft, rule: &Rule, found: &mut Vec<Diagnostic>) {
    for (index, key, obstacle) in unused_fields(draft, rule) {
        if obstacle.is_none() && draft.value_at(&[index]).is_some_and(converts_to_text) {
            let message = format!("{} must be a string to go under `metadata`", excerpt(key));
            let span = draft.root.items[index].label();
            found.push(Diagnostic::new(span, message).fix(ValueOp::AsText(vec![index])));
        }
    }
}

pub fn nest(draft: &Draft, rule: &Rule, found: &mut Vec<Diagnostic>) {
    let mut fields = Vec::new();
    for (index, key, obstacle) in unused_fields(draft, rule) {
        let Some(reason) = obstacle else {
            fields.push((index, key.to_owned()));
            continue;
        };
        let message = format!("{} is not moved under `metadata`: {reason}", excerpt(key));
        let span = draft.root.items[index].label();
        found.push(Diagnostic::new(span, message).help("Move it yourself, or remove it."));
    }
    if let Some((first, _)) = fields.first() {
        let keys: Vec<&String> = fields.iter().map(|(_, key)| key).collect();
        let message =
            format!("the specification does not allow {} at the top level", listed(&keys));
        let fault = Diagnostic::new(draft.root.items[*first].label(), message).about(keys);
        found.push(fault.fix(ValueOp::Move { fields, into: INTO.to_owned() }));
    }
}
