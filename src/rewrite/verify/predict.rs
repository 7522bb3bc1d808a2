//! Predicts the values that valid frontmatter must have after some operations.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use super::{Checked, Retyped, Violation, mend, require, typed};
use crate::rewrite::{Draft, Phrases, Recovery, ValueOp};
use crate::syntax::Value;

/// Returns the values that the frontmatter must have after `ops`, and the spans of the values that
/// became strings. Some new values are copied from `after`, but each is first checked against the
/// old value.
pub fn values<'a>(
    before: &'a Draft,
    ops: &[&ValueOp],
    after: &Draft,
) -> Checked<(Cow<'a, Value>, Vec<Retyped>)> {
    let mut root = Cow::Borrowed(before.values().map_err(|_| Violation::Operation)?);
    let mut retyped = Vec::new();
    // Apply the last operation first, so that a removal does not shift the indices of the others.
    for op in ops.iter().rev() {
        match op {
            ValueOp::RestoreText(path, _) => {
                retyped.push(restore_text(root.to_mut(), path, before, after)?)
            }
            _ => apply(&mut root, op, after)?,
        }
    }
    Ok((root, retyped))
}

fn restore_text(
    root: &mut Value,
    path: &[usize],
    before: &Draft,
    after: &Draft,
) -> Checked<Retyped> {
    let item = || before.doc.root.item(path).map(typed::source);
    let source = before.doc.pair_at(path).or_else(item).ok_or(Violation::Operation)?;
    let text = after.value_at(path).and_then(Value::text).ok_or(Violation::Value)?;
    let comment = typed::text(before, source, Recovery::AsTyped, text)?;
    *descend(root, path)? = Value::Text(text.into());
    Ok(Retyped { source, comment })
}

fn apply(root: &mut Cow<Value>, op: &ValueOp, after: &Draft) -> Checked {
    match op {
        ValueOp::Respace { .. } | ValueOp::DropBlankLine(_) | ValueOp::ToBlock { .. } => {}
        ValueOp::Restyle { chomp: false, .. } => {}
        ValueOp::Restyle { field, chomp: true, .. } => {
            let text = text_at(root.to_mut(), *field)?;
            text.truncate(text.trim_end_matches('\n').len());
        }
        ValueOp::RestoreText(..) | ValueOp::ConvertAgent(_) => return Err(Violation::Operation),
        ValueOp::DropDuplicate(path) => {
            let (index, parent) = path.split_last().ok_or(Violation::Operation)?;
            let entries = entries(descend(root.to_mut(), parent)?)?;
            require(
                entries.get(*index).is_some_and(|entry| entries[..*index].contains(entry)),
                Violation::Operation,
            )?;
            entries.remove(*index);
        }
        ValueOp::Rename { field, to } => {
            require(root.get(to).is_none(), Violation::Operation)?;
            entries(root.to_mut())?.get_mut(*field).ok_or(Violation::Operation)?.0 =
                Value::Text(to.into());
        }
        ValueOp::AddName { folder } => add_name(entries(root.to_mut())?, folder)?,
        ValueOp::Fold { from, into, template } => {
            fold(root.to_mut(), from, *into, template, after)?
        }
        ValueOp::SetName { folder } => {
            let name =
                entries(root.to_mut())?.iter_mut().find(|(key, _)| key.text() == Some("name"));
            name.ok_or(Violation::Operation)?.1 = Value::Text(folder.into());
        }
        ValueOp::Move { fields, into } => nest(entries(root.to_mut())?, fields, into)?,
        ValueOp::AsText(path) => respelled(root.to_mut(), path, after, mend::is_as_text)?,
        ValueOp::JoinTools(field) => respelled(root.to_mut(), &[*field], after, mend::is_joined)?,
        ValueOp::SplitPhrases(field) => respelled(root.to_mut(), &[*field], after, mend::is_split)?,
        ValueOp::SpellBoolean(field) => {
            respelled(root.to_mut(), &[*field], after, mend::is_same_boolean)?
        }
        ValueOp::DropEmpty(path) => {
            require(root.at(path).is_some_and(mend::is_empty), Violation::Operation)?;
            remove(root.to_mut(), path)?
        }
        ValueOp::Remove(field) => remove(root.to_mut(), &[*field])?,
        ValueOp::Reorder { path, order } => match descend(root.to_mut(), path)? {
            Value::Map(entries) => permute(entries, order)?,
            Value::List(items) => permute(items, order)?,
            _ => return Err(Violation::Operation),
        },
        ValueOp::Reword { field, text } => text.clone_into(text_at(root.to_mut(), *field)?),
        ValueOp::Cut { field, ranges } => cut(text_at(root.to_mut(), *field)?, ranges),
    }
    Ok(())
}

fn descend<'a>(value: &'a mut Value, path: &[usize]) -> Checked<&'a mut Value> {
    match (value, path.split_first()) {
        (Value::Decorated { value, .. }, _) => descend(value, path),
        (value, None) => Ok(value),
        (Value::List(items), Some((index, rest))) => {
            descend(items.get_mut(*index).ok_or(Violation::Operation)?, rest)
        }
        (Value::Map(entries), Some((index, rest))) => {
            descend(&mut entries.get_mut(*index).ok_or(Violation::Operation)?.1, rest)
        }
        _ => Err(Violation::Operation),
    }
}

fn entries(value: &mut Value) -> Checked<&mut Vec<(Value, Value)>> {
    match value {
        Value::Map(entries) => Ok(entries),
        _ => Err(Violation::Operation),
    }
}

fn text_at(root: &mut Value, field: usize) -> Checked<&mut String> {
    match descend(root, &[field])? {
        Value::Text(text) => Ok(text),
        _ => Err(Violation::Operation),
    }
}

fn permute<T>(items: &mut Vec<T>, order: &[usize]) -> Checked {
    require(order.len() == items.len(), Violation::Operation)?;
    let mut unused: Vec<Option<T>> = items.drain(..).map(Some).collect();
    let taken = order.iter().map(|&index| unused.get_mut(index).and_then(Option::take));
    *items = taken.collect::<Option<_>>().ok_or(Violation::Operation)?;
    Ok(())
}

fn cut(text: &mut String, ranges: &[Range<usize>]) {
    let mut is_cut = vec![false; text.len()];
    for range in ranges {
        is_cut.get_mut(range.clone()).unwrap_or_default().fill(true);
    }
    *text = text.char_indices().filter(|(at, _)| !is_cut[*at]).map(|(_, c)| c).collect();
}

fn add_name(entries: &mut Vec<(Value, Value)>, folder: &str) -> Checked {
    let name = Value::Text(folder.into());
    match entries.iter_mut().find(|(key, _)| key.text() == Some("name")) {
        Some((_, old)) if old.is_blank() => *old = name,
        Some(_) => return Err(Violation::Operation),
        None => entries.insert(0, (Value::Text("name".into()), name)),
    }
    Ok(())
}

/// Replaces the value at `path` in `root` with the one in `after`. Fails unless `is_faithful`
/// confirms that the new value means the same as the old one.
fn respelled(
    root: &mut Value,
    path: &[usize],
    after: &Draft,
    is_faithful: fn(&Value, &Value) -> bool,
) -> Checked {
    let (old, new) = (descend(root, path)?, after.value_at(path).ok_or(Violation::Value)?);
    require(is_faithful(old, new), Violation::Value)?;
    *old = new.clone();
    Ok(())
}

fn remove(root: &mut Value, path: &[usize]) -> Checked {
    let (index, parent) = path.split_last().ok_or(Violation::Operation)?;
    let entries = entries(descend(root, parent)?)?;
    require(*index < entries.len(), Violation::Operation)?;
    entries.remove(*index);
    Ok(())
}

fn nest(root: &mut Vec<(Value, Value)>, fields: &[(usize, String)], into: &str) -> Checked {
    let is_target = |(name, _): &(Value, Value)| name.text() == Some(into);
    let first = fields.first().ok_or(Violation::Operation)?.0;
    let mut moved = Vec::new();
    for (field, key) in fields.iter().rev() {
        require(*field < root.len(), Violation::Operation)?;
        moved.push((key, root.remove(*field).1));
    }
    if !root.iter().any(is_target) {
        root.insert(first.min(root.len()), (Value::Text(into.into()), Value::Map(Vec::new())));
    }
    let (_, map) = root.iter_mut().find(|entry| is_target(entry)).ok_or(Violation::Operation)?;
    if map.is_null() {
        *map = Value::Map(Vec::new());
    }
    let mut keys: HashSet<String> =
        map.entries().iter().filter_map(|(key, _)| Some(key.scalar()?.to_owned())).collect();
    for (key, value) in moved.into_iter().rev() {
        require(keys.insert(key.clone()), Violation::Operation)?;
        entries(map)?.push((Value::Text(key.into()), value));
    }
    Ok(())
}

fn fold(root: &mut Value, from: &Phrases, into: usize, template: &str, after: &Draft) -> Checked {
    let old = text_at(root, into)?.clone();
    let (kept, phrases, removed) = match from {
        Phrases::Field(index) => {
            let phrases = match root.at(&[*index]) {
                Some(Value::Text(text)) => text.split(',').map(str::to_owned).collect(),
                Some(Value::List(items)) => items
                    .iter()
                    .map(|item| item.text().map(str::to_owned))
                    .collect::<Option<_>>()
                    .ok_or(Violation::Operation)?,
                _ => return Err(Violation::Operation),
            };
            (old, phrases, Some(*index))
        }
        Phrases::Inline(key) => {
            let (kept, phrases) = split_inline_list(&old, key);
            (kept, phrases, None)
        }
    };
    let new_index = into - usize::from(removed.is_some_and(|index| index < into));
    let new = after.value_at(&[new_index]).and_then(Value::text).ok_or(Violation::Value)?;
    require(is_folded(&kept, &phrases, template, new), Violation::Value)?;
    *text_at(root, into)? = new.into();
    if let Some(index) = removed {
        entries(root)?.remove(index);
    }
    Ok(())
}

fn split_inline_list(text: &str, key: &str) -> (String, Vec<String>) {
    let header = format!("{key}:");
    let mut lines = text.split_inclusive('\n').peekable();
    let mut kept: String = lines.by_ref().take_while(|line| line.trim() != header).collect();
    let items = std::iter::from_fn(|| lines.next_if(|line| line.trim().starts_with("- ")));
    let phrases = items.map(|line| line.trim()[2..].to_owned()).collect();
    kept.extend(lines);
    (kept, phrases)
}

/// Whether `new` is the text `kept` plus one sentence from `template` that lists `phrases`. A
/// phrase that `kept` already contains may be left out.
fn is_folded(kept: &str, phrases: &[String], template: &str, new: &str) -> bool {
    let Some(added) = new.strip_prefix(kept.trim_end()) else { return false };
    let Some((lead, end)) = template.split_once("{phrases}") else { return false };
    let sentence = added.strip_prefix('.').unwrap_or(added).trim_start();
    let mut rest = sentence.strip_prefix(lead).unwrap_or(sentence);
    let has_lead = sentence.starts_with(lead);
    let mut present = kept.to_lowercase();
    for phrase in phrases.iter().map(|phrase| phrase.trim()) {
        let bare = phrase
            .strip_prefix(['"', '\''])
            .and_then(|inside| inside.strip_suffix(['"', '\'']))
            .unwrap_or(phrase);
        let follows = |phrase: &str| {
            rest.strip_prefix(", ").unwrap_or(rest).strip_prefix(&format!("\"{phrase}\""))
        };
        match follows(bare).or_else(|| follows(phrase)) {
            Some(after) => rest = after,
            None if present.contains(&bare.to_lowercase()) => {}
            None => return false,
        }
        present.push_str(&phrase.to_lowercase());
    }
    (has_lead && rest == end) || added.trim().is_empty()
}
