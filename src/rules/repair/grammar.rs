//! Checks that a repaired value has the syntax that its field requires, such as a list of tools or
//! a boolean. This syntax is called the field's grammar.
//!
//! The check runs on the result, so it covers every kind of repair.

use super::keys;
use crate::catalog::{Field, FieldType, boolean, list_pieces};
use crate::rewrite::{Draft, Revision};
use crate::rules::Diagnostic;
use crate::rules::wording::excerpt;
use crate::syntax::{Item, Span, Value};

/// Reports the repaired fields whose new value is not valid for the field, or may now include a
/// mistyped permission field, such as `allowed-tools`, as text.
pub fn violations(revision: &Revision) -> Vec<Diagnostic> {
    let (before, after) = (revision.original(), &revision.draft);
    let mut found = Vec::new();
    for (index, item) in after.root.items.iter().enumerate() {
        let key = after.key(item);
        if let (Some(field), Some(value)) = (known_field(after, key), after.value_at(&[index]))
            && !is_as_typed(before, after, item, field)
            && let Err((culprit, help)) = parse(field, value)
        {
            let message = format!("`{key}` does not accept {}", excerpt(culprit));
            found.push(Diagnostic::new(item.label(), message).help(help));
        }
    }
    // Any repair, even of a tab, can turn a mistyped permission field into part of a string.
    for item in before.root.items.iter().filter(|item| item.first_error().is_some()) {
        let value = Span::new(item.label().end, item.span().end);
        if let Err(doubt) = keys::near_permission(before, item, value, after) {
            let span =
                after.field(before.key(item)).map_or(after.inner(), |(_, item)| item.label());
            found.push(Diagnostic { span, ..doubt });
        }
    }
    found
}

/// Whether the repairs left this value unchanged. For a field that affects permissions, such as
/// `allowed-tools`, the key and the whitespace must be unchanged too.
fn is_as_typed(before: &Draft, after: &Draft, item: &Item, field: &Field) -> bool {
    let source = |draft: &Draft, item: &Item| {
        if field.affects_permissions() { item.span() } else { draft.typed_text(item).0 }
    };
    before.field(after.key(item)).is_some_and(|(_, old)| {
        old.first_error().is_none()
            && before.slice(source(before, old)) == after.slice(source(after, item))
    })
}

/// The field that `key` refers to. A misspelled key counts, because a later pass may correct it.
fn known_field<'a>(draft: &'a Draft, key: &str) -> Option<&'a Field> {
    draft.kind.find(&draft.kind.find_any_spelling(key)?.name)
}

/// Whether the field's value has a fixed syntax, such as a list of tools, a boolean or one word.
pub fn applies_to(draft: &Draft, field: &Field) -> bool {
    let is_word =
        matches!(field.field_type, FieldType::String | FieldType::Boolean | FieldType::Number);
    field.lists_tools() || (is_word && draft.kind.find(&field.name).is_some())
}

/// Whether the field's value has a fixed syntax, and `text` follows it.
pub fn takes(draft: &Draft, field: &Field, text: &str) -> bool {
    applies_to(draft, field) && !text.is_empty() && first_invalid_part(field, text).is_none()
}

/// Checks that `value` has the syntax that the field requires. The error has the invalid part and a
/// help text.
fn parse<'a>(field: &Field, value: &'a Value) -> Result<(), (&'a str, String)> {
    let items = match value.bare() {
        Value::List(items) if field.lists_tools() => items.as_slice(),
        _ => std::slice::from_ref(value),
    };
    // Skip values of another type. The check `wrong-type` reports those.
    let mut texts = items.iter().filter(|item| !item.is_null()).filter_map(Value::scalar);
    let Some(culprit) = texts.find_map(|text| first_invalid_part(field, text.trim())) else {
        return Ok(());
    };
    let choices = field.choices().join(", ");
    let help = match field.field_type {
        _ if field.lists_tools() => {
            "List only tools, such as `Read, Bash(git add *)`. Start a comment with ` # `, and put each field on its own line.".to_owned()
        }
        _ if !choices.is_empty() => format!("Write one of these, and nothing else: {choices}."),
        FieldType::Number => "Write a number, and nothing else.".to_owned(),
        _ => "Write one word, and nothing else.".to_owned(),
    };
    Err((culprit, help))
}

fn first_invalid_part<'a>(field: &Field, text: &'a str) -> Option<&'a str> {
    let fits = match field.field_type {
        _ if field.lists_tools() => return first_invalid_tool(text),
        FieldType::Boolean => boolean(text).is_some(),
        FieldType::Number => text.parse::<f64>().is_ok(),
        _ if !field.values.is_empty() => field.values.iter().any(|known| known == text),
        FieldType::String => !text.contains(char::is_whitespace) && !text.ends_with(':'),
        _ => true,
    };
    if fits { None } else { Some(text) }
}

/// The first item of `text` that is not a tool. A tool is a name with an optional `(...)`, and
/// tools are separated by commas or spaces.
fn first_invalid_tool(text: &str) -> Option<&str> {
    // Two things suggest prose, as in `Read, not Bash`: a mix of commas and spaces as separators,
    // and a lower-case word among tool names.
    let (count, commas) = (
        list_pieces(text).count(),
        list_pieces(text).filter(|piece| is_before_comma(text, piece)).count(),
    );
    let is_word = |piece: &str| piece.chars().all(|c| c.is_lowercase() || c == '-');
    let is_mixed = !list_pieces(text).all(is_word);
    let mut pieces = list_pieces(text).enumerate();
    let invalid = pieces.find(|(index, piece)| {
        let is_before_space = index + 1 < count && !is_before_comma(text, piece);
        let is_odd_word = is_word(piece) && is_mixed && commas + 1 < count;
        tool_name(piece).is_none() || is_odd_word || (is_before_space && commas > 0)
    });
    Some(invalid?.1)
}

/// Whether a comma follows `piece`, which must be a slice of `text`.
fn is_before_comma(text: &str, piece: &str) -> bool {
    let end = piece.as_ptr().addr() - text.as_ptr().addr() + piece.len();
    text[end..].trim_start().starts_with(',')
}

fn tool_name(tool: &str) -> Option<&str> {
    let name = match tool.split_once('(') {
        Some((name, _)) if closes_at_its_end(tool) => name,
        Some(_) => return None,
        None => tool,
    };
    let is_edge = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '*';
    let is_name = name.starts_with(is_edge)
        && name.ends_with(is_edge)
        && name.chars().all(|c| is_edge(c) || "-./:".contains(c));
    if is_name { Some(name) } else { None }
}

/// Whether the `)` that matches the first `(` is the last character of `tool`.
fn closes_at_its_end(tool: &str) -> bool {
    let mut depth = 0_usize;
    for (at, c) in tool.char_indices() {
        match c {
            '(' => depth += 1,
            ')' if depth <= 1 => return at + 1 == tool.len(),
            ')' => depth -= 1,
            _ => {}
        }
    }
    false
}
