//! Converts a value to another type.

use crate::catalog::split_list;
use crate::syntax::Value;

/// The value as one string: `a, b` for a list and `key: a; other: b` for a map. `None` if it
/// contains an anchor or an alias.
pub fn as_text(value: &Value) -> Option<String> {
    let inner = |value: &Value| match value {
        Value::Map(_) => Some(format!("({})", as_text(value)?)),
        _ if value.is_null() => Some(String::new()),
        _ => Some(as_text(value)?.trim().to_owned()),
    };
    let pair = |(key, value): &(Value, Value)| {
        Some(format!("{}: {}", key.scalar()?, inner(value)?).trim_end().to_owned())
    };
    Some(match value {
        Value::Text(text) | Value::Typed(text) => text.clone(),
        Value::List(items) => items.iter().map(inner).collect::<Option<Vec<_>>>()?.join(", "),
        Value::Map(entries) => entries.iter().map(pair).collect::<Option<Vec<_>>>()?.join("; "),
        Value::Alias(_) | Value::Decorated { .. } => return None,
    })
}

/// Splits a string or a list into tool names. Returns `None` if the names, once joined with spaces,
/// could be read as different tools.
pub fn tools(value: &Value) -> Option<Vec<&str>> {
    let items = match value {
        Value::List(items) => items,
        Value::Text(text) if !text.contains(',') => return Some(split_list(text)),
        single => std::slice::from_ref(single),
    };
    let mut tools = Vec::new();
    for item in items {
        let Value::Text(text) = item else { return None };
        let is_closed = |open, close| text.matches(open).count() == text.matches(close).count();
        // `a)b(c` has one of each parenthesis, but its `(` stays open, so the next tool would
        // become part of it. Test for that by appending a word.
        let stays_apart = split_list(&format!("{text} next")).last() == Some(&"next");
        let pieces = split_list(text);
        // `Web Search, Read` probably means two tools and not three. So give up unless a comma
        // separates each pair of pieces.
        let ends = pieces.iter().map(|piece| offset_in(text, piece) + piece.len());
        let is_unclear = ends.rev().skip(1).any(|end| !text[end..].trim_start().starts_with(','));
        if is_unclear || !stays_apart || !is_closed('(', ')') || !is_closed('{', '}') {
            return None;
        }
        tools.extend(pieces);
    }
    Some(tools)
}

fn offset_in(text: &str, piece: &str) -> usize {
    piece.as_ptr().addr() - text.as_ptr().addr()
}

pub fn phrases(text: &str) -> impl Iterator<Item = &str> {
    text.split([',', '\n']).map(str::trim).filter(|phrase| !phrase.is_empty())
}
