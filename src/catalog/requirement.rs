//! Requirements on a field's value that only one loader (a program that reads skills) has.

use serde::Deserialize;

use super::list_items;
use crate::syntax::Value;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Requirement {
    pub field: String,
    /// The requirement in words. It completes the sentence "`field` must ...".
    pub must: String,
    pub shape: Shape,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    List,
    /// A string.
    Text,
    /// Anything but a number, a date or a boolean.
    Untyped,
    /// Only letters, digits and the given characters.
    LettersAnd(String),
    /// A text that contains none of the given characters.
    Without(String),
    /// Paths that stay inside the project.
    InnerPaths,
    /// The value must be empty, or include at least one of the given words.
    Names(Vec<String>),
}

impl Shape {
    /// Whether `value` meets the requirement. A null always does, because it counts as a missing
    /// field.
    pub fn fits(&self, value: &Value) -> bool {
        let text = value.scalar().unwrap_or_default().trim();
        let is_typed = matches!(value, Value::Typed(_));
        let items = || list_items(value).unwrap_or_default();
        match self {
            _ if value.is_null() => true,
            Self::List => matches!(value, Value::List(_) | Value::Alias(_)),
            Self::Text => !value.is_collection() && !is_typed,
            Self::Untyped => !is_typed,
            Self::LettersAnd(marks) => {
                text.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
            }
            Self::Without(marks) => !text.contains(|c| marks.contains(c)),
            Self::InnerPaths => items().iter().all(|path| {
                let is_absolute = path.starts_with(['/', '\\']) || path.get(1..2) == Some(":");
                !is_absolute && !path.split(['/', '\\']).any(|part| part == "..")
            }),
            Self::Names(words) => {
                let is_named = |item: &Value| {
                    let item = item.scalar().unwrap_or_default().trim().to_lowercase();
                    words.contains(&item)
                };
                match value {
                    Value::List(items) => items.is_empty() || items.iter().any(is_named),
                    single => single.is_blank() || is_named(single),
                }
            }
        }
    }
}
