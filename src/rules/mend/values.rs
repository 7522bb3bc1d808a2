//! Converts values to the type that every loader accepts.

use crate::catalog::{Action, Rule, RuleId, boolean};
use crate::rewrite::{Draft, ValueOp, mend};
use crate::rules::check::portability;
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, keywords};
use crate::syntax::{Item, Marker, Path, Value};

/// The top-level field `key`, unless it has an anchor or a tag.
fn plain_field<'a>(draft: &'a Draft, key: &str) -> Option<(usize, &'a Item, &'a Value)> {
    let (index, item) = draft.field(key).filter(|(_, item)| item.properties.is_empty())?;
    Some((index, item, draft.value_at(&[index])?))
}

pub fn tools(draft: &Draft, found: &mut Vec<Diagnostic>) {
    let Some((index, item, value)) = plain_field(draft, "allowed-tools") else { return };
    if mend::tools(value).is_none_or(|tools| tools.is_empty()) {
        return;
    }
    let fault = |message| Diagnostic::new(item.label(), message).fix(ValueOp::JoinTools(index));
    if value.is_collection() {
        found.push(fault("`allowed-tools` is a list, but some loaders need a string"));
    } else if value.text().is_some_and(portability::has_separating_comma) {
        found.push(fault("`allowed-tools` has commas between its tools").of(RuleId::CommaInTools));
    }
}

pub fn as_text(draft: &Draft, rule: &Rule, found: &mut Vec<Diagnostic>) {
    let Action::AsText { field } = &rule.action else { return };
    if let Some((index, item, value)) = plain_field(draft, field)
        && value.is_collection()
        && !is_empty_collection(value)
        && mend::as_text(value).is_some()
    {
        let message = format!("`{field}` is a list or a map, not text");
        found.push(Diagnostic::new(item.label(), message).fix(ValueOp::AsText(vec![index])));
    }
}

pub fn triggers(draft: &Draft, found: &mut Vec<Diagnostic>) {
    let Some((index, item, value)) = plain_field(draft, "triggers") else { return };
    let fault = Diagnostic::new(item.label(), "`triggers` is not a list of strings");
    match value {
        // Do not split quoted phrases, because the quotes would become part of the keywords.
        Value::Text(text) if mend::phrases(text).any(keywords::is_quoted) => {}
        Value::Text(text) if keywords::is_list(text) => {
            found.push(fault.fix(ValueOp::SplitPhrases(index)))
        }
        Value::List(items) if item.block().is_some() => {
            let is_typed =
                |at: &usize| matches!(&items[*at], Value::Typed(_) if !items[*at].is_null());
            let quote = |at| ValueOp::AsText(vec![index, at]).into();
            let operations: Vec<_> = (0..items.len()).filter(is_typed).map(quote).collect();
            if !operations.is_empty() {
                found.push(Diagnostic { operations, ..fault });
            }
        }
        _ => {}
    }
}

pub fn booleans(draft: &Draft, found: &mut Vec<Diagnostic>) {
    for key in portability::STRICT_BOOLEANS {
        if let Some((index, item, value)) = plain_field(draft, key)
            && portability::is_loose_boolean(value)
            && value.scalar().and_then(boolean).is_some()
        {
            let message = format!("`{key}` is neither `true` nor `false`");
            found.push(Diagnostic::new(item.label(), message).fix(ValueOp::SpellBoolean(index)));
        }
    }
}

pub fn quotes(draft: &Draft, found: &mut Vec<Diagnostic>) {
    for (path, typed) in portability::unbuildable(draft) {
        let Some(item) = draft.root.item(&path) else { continue };
        let message = format!("PyYAML fails on the unquoted value `{typed}`");
        found.push(Diagnostic::new(item.label(), message).fix(ValueOp::AsText(path)));
    }
    for path in portability::dates_in_metadata(draft) {
        let Some(item) = draft.root.item(&path) else { continue };
        let fault = Diagnostic::new(item.label(), portability::DATE_MESSAGE);
        found.push(fault.of(RuleId::DateInMetadata).fix(ValueOp::AsText(path)));
    }
}

/// Whether `value` is `[]` or `{}`, or contains only such empty collections.
fn is_empty_collection(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().all(is_empty_collection),
        Value::Map(entries) => entries.iter().all(|(_, value)| is_empty_collection(value)),
        _ => false,
    }
}

pub fn drop_empty(draft: &Draft, found: &mut Vec<Diagnostic>) {
    let mut dropped: Vec<Path> = Vec::new();
    draft.root.walk(&mut |path, item| {
        let Some(value) = draft.value_at(path) else { return };
        let key = draft.key(item);
        let null_fault = match (path, key) {
            ([_], "metadata") if value.is_null() => Some(RuleId::EmptyMetadata),
            ([_], "triggers") if value.is_null() => Some(RuleId::TriggersNotAList),
            _ => None,
        };
        let before = &draft.text[..item.label().start];
        // Keep the keys of a list item such as `- a: []`, or the item would become null.
        let is_in_empty_item = path.len() > 1
            && draft.value_at(&path[..path.len() - 1]).is_some_and(is_empty_collection);
        let starts_line = before.trim_end_matches(' ').ends_with('\n');
        if (is_empty_collection(value) || null_fault.is_some())
            && matches!(item.marker, Marker::Key { .. })
            && starts_line
            && !(path.len() == 1 && draft.kind.find(key).is_some_and(|field| field.required))
            && !is_in_empty_item
            && item.properties.is_empty()
            && !dropped.last().is_some_and(|outer| path.starts_with(outer))
        {
            dropped.push(path.to_vec());
            let fault = Diagnostic::new(item.label(), format!("{} is empty", excerpt(key)));
            let fault = fault.of(null_fault.unwrap_or(RuleId::FlowStyle));
            found.push(fault.fix(ValueOp::DropEmpty(path.to_vec())));
        }
    });
}
