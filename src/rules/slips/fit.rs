//! Rates how well the text after a field's name fits as a value of that field.

use crate::catalog::{Field, FieldType, boolean, split_list};
use crate::syntax::{Line, field_name};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// The text is not a valid value for the field.
    None,
    /// The text is a valid value, but it could also be the rest of a sentence.
    Possible,
    /// The text looks like a typical value of the field.
    Close,
    /// The text is one of the field's fixed values, such as `true`.
    Certain,
}

/// Rates `value` for `field`. If `value` is empty, it rates the next line, `below`, instead.
pub fn of(field: &Field, value: &str, below: Option<&Line>) -> Fit {
    if value.is_empty() {
        return below.map_or(Fit::None, |line| of_line_below(field, line));
    }
    let bare = unquoted(value);
    if bare.ends_with(['"', '\'', '`', '”'])
        && bare.matches(['"', '\'', '`', '“', '”']).count() == 1
    {
        // An unmatched closing quote means that the key was inside a quotation.
        return Fit::None;
    }
    match field.field_type {
        FieldType::Boolean if boolean(bare).is_some() => Fit::Certain,
        _ if field.values.iter().any(|known| known == bare) => Fit::Certain,
        FieldType::Map if value.starts_with('{') => Fit::Close,
        FieldType::Number if bare.parse::<f64>().is_ok() => Fit::Close,
        FieldType::Boolean | FieldType::Map | FieldType::Number => Fit::None,
        FieldType::Any if value.starts_with(['[', '{']) || is_word(bare) => Fit::Close,
        FieldType::Any => Fit::None,
        FieldType::List | FieldType::OnlyList | FieldType::StringOrList
            if value.starts_with('[') =>
        {
            Fit::Close
        }
        FieldType::List | FieldType::OnlyList | FieldType::StringOrList => of_list(bare),
        FieldType::Prose if field.name == "description" => Fit::Close,
        FieldType::Text if bare.starts_with(['[', '<']) => Fit::Close,
        FieldType::Text | FieldType::Phrase | FieldType::String
            if field.values.is_empty() && is_word(bare) =>
        {
            Fit::Close
        }
        FieldType::Phrase if is_short_name(bare) => Fit::Close,
        FieldType::String if bare.split_whitespace().count() > 2 || ends_sentence(bare) => {
            Fit::None
        }
        FieldType::Prose | FieldType::Text | FieldType::Phrase | FieldType::String => Fit::Possible,
    }
}

fn of_line_below(field: &Field, line: &Line) -> Fit {
    let key = field_name(line.text.trim_start_matches(['-', ' ']));
    match (field.field_type, key) {
        _ if line.column == 0 && !line.is_dash() => Fit::None,
        (FieldType::Map, Some(key)) if field.keys.iter().any(|known| known == key) => Fit::Certain,
        (FieldType::Map, Some(key)) if key.starts_with(char::is_lowercase) => Fit::Close,
        (FieldType::Map, Some(_)) => Fit::Possible,
        (FieldType::Map, None) if line.text.starts_with('{') => Fit::Close,
        (FieldType::List | FieldType::OnlyList | FieldType::StringOrList, _) if line.is_dash() => {
            of_list(unquoted(line.text[1..].trim())).max(Fit::Possible)
        }
        (FieldType::List | FieldType::OnlyList | FieldType::StringOrList, _)
            if line.text.starts_with('[') =>
        {
            Fit::Close
        }
        (FieldType::Prose | FieldType::Any, _) => Fit::Possible,
        _ => Fit::None,
    }
}

fn of_list(text: &str) -> Fit {
    // Tool names start with a capital or contain `_` (`mcp__x`), and globs contain `*` or `/`.
    let is_code =
        |item: &&str| item.starts_with(char::is_uppercase) || item.contains(['*', '/', '_', '(']);
    let items = split_list(text);
    if ends_sentence(text) {
        Fit::None
    } else if items.iter().all(is_code) {
        Fit::Close
    } else if items.len() <= text.matches(',').count() + 2 {
        Fit::Possible
    } else {
        Fit::None
    }
}

fn unquoted(value: &str) -> &str {
    let inside = |quote: char| value.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(value)
}

fn is_word(text: &str) -> bool {
    !text.contains(char::is_whitespace)
        && !ends_sentence(text)
        && !text.ends_with([',', ';', ':', ')'])
}

/// Whether `text` is a name with a version number, such as `Apache 2.0`.
fn is_short_name(text: &str) -> bool {
    text.split_once(' ').is_some_and(|(name, number)| {
        name.starts_with(char::is_uppercase)
            && number.starts_with(|c: char| c.is_ascii_digit())
            && is_word(number)
    })
}

pub fn ends_sentence(text: &str) -> bool {
    text.ends_with(['.', '!', '?', '…', '。', '！', '？'])
}
