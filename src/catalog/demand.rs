//! What one loader requires of a field, beyond what the rules of all loaders say.

use serde::Deserialize;

use super::list_items;
use crate::syntax::Value;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Demand {
    pub field: String,
    /// The end of the sentence "`field` must ...".
    pub must: String,
    pub shape: Shape,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    List,
    /// Anything but a list, a map or a number.
    Text,
    /// Anything but a number.
    NoNumber,
    /// Letters, digits and these other characters.
    LettersAnd(String),
    /// None of these characters.
    Without(String),
    /// Paths that stay inside the project.
    InnerPaths,
    /// At least one item that is one of these words, unless it is empty.
    Names(Vec<String>),
}

impl Shape {
    /// A field with no value counts as absent.
    pub fn fits(&self, value: &Value) -> bool {
        let text = value.scalar().unwrap_or_default().trim();
        let is_number = matches!(value, Value::Typed(typed) if typed.parse::<f64>().is_ok());
        let items = || list_items(value).unwrap_or_default();
        match self {
            _ if value.is_blank() => true,
            Self::List => matches!(value, Value::List(_) | Value::Alias(_)),
            Self::Text => !value.is_collection() && !is_number,
            Self::NoNumber => !is_number,
            Self::LettersAnd(marks) => {
                text.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
            }
            Self::Without(marks) => !text.contains(|c| marks.contains(c)),
            Self::InnerPaths => items()
                .iter()
                .all(|path| !path.starts_with('/') && !path.split('/').any(|part| part == "..")),
            Self::Names(words) => {
                let is_named = |item: &Value| {
                    let item = item.scalar().unwrap_or_default().trim().to_lowercase();
                    words.iter().any(|word| item == *word)
                };
                match value {
                    Value::List(items) => items.is_empty() || items.iter().any(is_named),
                    single => is_named(single),
                }
            }
        }
    }
}
