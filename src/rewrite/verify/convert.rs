//! Verifies an agent that was converted for another program, such as Gemini CLI. The result must
//! follow the tables in `rules/agent-hosts.toml`, and must not gain permissions.

use std::collections::BTreeSet;

use super::{Checked, Violation, mend, require};
use crate::catalog::{Host, SourceFormat, Tools};
use crate::rewrite::Draft;
use crate::syntax::{Span, Value};

/// Verifies one conversion. `replaced` has the indices of the fields that were commented out.
pub fn check(before: &Draft, replaced: &[usize], after: &Draft) -> Checked {
    let host = before.kind.host().ok_or(Violation::Operation)?;
    let old = before.values().map_err(|_| Violation::Operation)?;
    let new = after.values().ok().filter(|_| after.first_error.is_none());
    let new = new.ok_or(Violation::Unreadable)?;
    let source_format = SourceFormat::get();
    let (mut predicted, mut has_converted_tools) = (Vec::new(), false);
    for (index, (key, value)) in old.entries().iter().enumerate() {
        let name = key.scalar().unwrap_or_default();
        require(!host.ignores_restriction(name, value), Violation::Operation)?;
        if !replaced.contains(&index) {
            require(name != source_format.denied, Violation::Operation)?;
            predicted.push((key.clone(), value.clone()));
        } else if !source_format.lists_tools(name) {
            predicted.extend(other_field(host, old, name, value)?);
        } else if name == source_format.allowed || old.get(&source_format.allowed).is_none() {
            let field = Value::Text(host.tools.field.clone());
            predicted.extend(new.get(&host.tools.field).map(|value| (field, value.clone())));
            has_converted_tools = true;
        }
    }
    require(predicted == new.entries(), Violation::Value)?;
    if has_converted_tools || old.get(&source_format.denied).is_some() {
        require(
            restricts_the_same_tools(&host.tools, old, new.get(&host.tools.field)),
            Violation::Value,
        )?;
    }
    require(keeps_old_lines(before, replaced, after), Violation::Comment)
}

fn other_field(
    host: &Host,
    old: &Value,
    key: &str,
    value: &Value,
) -> Checked<Option<(Value, Value)>> {
    match host.translated(key, value) {
        Some((name, value)) if name == key || old.get(name).is_none() => {
            Ok(Some((Value::Text(name.into()), value)))
        }
        _ if !host.knows(key) || host.optional.iter().any(|name| name == key) => Ok(None),
        _ => Err(Violation::Operation),
    }
}

fn restricts_the_same_tools(tools: &Tools, old: &Value, new: Option<&Value>) -> bool {
    let source_format = SourceFormat::get();
    let named = old.get(&source_format.allowed).map(mend::each_tool);
    let named = named.filter(|names| !names.iter().any(|name| name == "*"));
    let denied = old.get(&source_format.denied).map(mend::each_tool).unwrap_or_default();
    let whole = |entry: &String| tools.counterpart(entry.split('(').next()?);
    let denied: BTreeSet<String> = denied.iter().filter_map(whole).collect();
    let Some(new) = new else { return named.is_none() && denied.is_empty() };
    let mut kept: BTreeSet<String> = match &named {
        Some(names) => names.iter().filter_map(|name| tools.counterpart(name)).collect(),
        None => tools.names.values().cloned().collect(),
    };
    kept.retain(|name| !denied.iter().any(|other| overlap(name, other)));
    match (&tools.actions, new) {
        (None, Value::List(items)) => are_exactly(items.iter(), &kept),
        (Some(actions), Value::Map(rules)) if named.is_none() => {
            are_rules(rules, &denied, &actions.denied)
        }
        (Some(actions), Value::Map(rules)) => {
            rules.split_at_checked(1).is_some_and(|(first, rest)| {
                are_rules(first, &BTreeSet::from(["*".to_owned()]), &actions.denied)
                    && are_rules(rest, &kept, &actions.allowed)
            })
        }
        _ => false,
    }
}

/// Whether two tool names can match the same tool. Either may end in the wildcard `*`.
fn overlap(one: &str, other: &str) -> bool {
    let difference = one.chars().zip(other.chars()).find(|(a, b)| a != b);
    match difference {
        Some((a, b)) => a == '*' || b == '*',
        None => one.trim_end_matches('*') == other.trim_end_matches('*'),
    }
}

fn are_rules(rules: &[(Value, Value)], tools: &BTreeSet<String>, action: &str) -> bool {
    rules.iter().all(|(_, value)| value.text() == Some(action))
        && are_exactly(rules.iter().map(|(tool, _)| tool), tools)
}

fn are_exactly<'a>(values: impl Iterator<Item = &'a Value>, names: &BTreeSet<String>) -> bool {
    let mut texts: Vec<Option<&str>> = values.map(Value::text).collect();
    texts.sort_unstable();
    texts.into_iter().eq(names.iter().map(|name| Some(name.as_str())))
}

/// Whether every line of the replaced fields is now a comment, and the other comments are
/// unchanged.
fn keeps_old_lines(before: &Draft, replaced: &[usize], after: &Draft) -> bool {
    let items = replaced.iter().filter_map(|index| before.root.items.get(*index));
    let spans: Vec<Span> = items.map(|item| item.span()).collect();
    let old_lines = spans.iter().flat_map(|span| before.slice(*span).lines());
    let old_lines = old_lines.map(str::trim_end).filter(|line| !line.is_empty());
    let others = before.comments().into_iter();
    let others = others.filter(|comment| !spans.iter().any(|span| span.contains(*comment)));
    let mut expected: Vec<String> = old_lines.map(|line| format!("# {line}")).collect();
    expected.extend(others.map(|comment| before.slice(comment).trim_end().to_owned()));
    expected.sort_unstable();
    expected == super::sorted_texts(after, after.comments().into_iter())
}
