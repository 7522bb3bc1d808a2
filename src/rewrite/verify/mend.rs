//! Verifies that a value keeps its content when it is converted to another type.

use crate::syntax::Value;

/// Collects every key and scalar in order, except nulls.
fn scalars<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
    match value.bare() {
        Value::List(items) => items.iter().for_each(|item| scalars(item, found)),
        Value::Map(entries) => {
            entries.iter().flat_map(|(key, value)| [key, value]).for_each(|one| scalars(one, found))
        }
        scalar if scalar.is_null() => {}
        scalar => found.extend(scalar.scalar()),
    }
}

/// Splits every key and scalar of `value` at the separators.
fn pieces(value: &Value, is_separator: fn(char) -> bool) -> Vec<&str> {
    let mut found = Vec::new();
    scalars(value, &mut found);
    found.iter().flat_map(|text| text.split(is_separator)).filter(|one| !one.is_empty()).collect()
}

pub fn is_as_text(old: &Value, new: &Value) -> bool {
    if !old.is_collection() {
        return new.text().is_some() && old.scalar() == new.text();
    }
    let is_separator = |c: char| c.is_whitespace() || ",;:()".contains(c);
    new.text().is_some()
        && !old.has_anchors()
        && pieces(old, is_separator) == pieces(new, is_separator)
}

/// Splits `text` into tools at commas and spaces, except inside parentheses or braces.
fn tools(text: &str) -> Vec<String> {
    let (mut tools, mut depth) = (vec![String::new()], 0_usize);
    for c in text.chars() {
        depth =
            (depth + usize::from("({".contains(c))).saturating_sub(usize::from(")}".contains(c)));
        match tools.last_mut() {
            Some(tool) if depth > 0 || !(c == ',' || c.is_whitespace()) => tool.push(c),
            _ => tools.push(String::new()),
        }
    }
    tools.retain(|tool| !tool.is_empty());
    tools
}

pub fn each_tool(value: &Value) -> Vec<String> {
    let mut items = Vec::new();
    scalars(value, &mut items);
    items.into_iter().flat_map(tools).collect()
}

pub fn is_joined(old: &Value, new: &Value) -> bool {
    let each = each_tool(old);
    new.text().is_some_and(|text| tools(text) == each && text == each.join(" "))
}

pub fn is_split(old: &Value, new: &Value) -> bool {
    let (Some(text), Value::List(items)) = (old.text(), new) else { return false };
    let phrases = text.split([',', '\n']).map(str::trim).filter(|phrase| !phrase.is_empty());
    phrases.map(Some).eq(items.iter().map(Value::text))
}

pub fn is_same_boolean(old: &Value, new: &Value) -> bool {
    let spellings = match new {
        Value::Typed(word) if word == "true" => ["yes", "on", "1"],
        Value::Typed(word) if word == "false" => ["no", "off", "0"],
        _ => return false,
    };
    old.scalar().is_some_and(|old| spellings.contains(&old.to_lowercase().as_str()))
}

pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().all(is_empty),
        Value::Map(entries) => entries.iter().all(|(_, value)| is_empty(value)),
        value => value.is_null(),
    }
}
