//! The fields that loaders know, from `rules/fields.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::yaml::Value;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Field {
    pub name: String,
    pub holds: Holds,
    /// Its fixed values, if it has any.
    #[serde(default)]
    pub values: Vec<String>,
    /// The keys that its map is known to hold, at any depth.
    #[serde(default)]
    pub keys: Vec<String>,
    /// Those that differ in more than case and separators.
    #[serde(default)]
    pub misspellings: Vec<String>,
    /// Whether it grants or limits what may run.
    #[serde(default)]
    pub controls: bool,
    /// Whether authors also write it inside a description, on purpose.
    #[serde(default)]
    pub in_prose: bool,
    /// Whether the Agent Skills specification has it.
    #[serde(default)]
    pub spec: bool,
    #[serde(default)]
    pub about: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Holds {
    /// Sentences.
    Prose,
    /// A line that is text even where it looks like a list or a number.
    Text,
    /// A few words or a sentence.
    Phrase,
    /// One word.
    String,
    StringOrList,
    List,
    Boolean,
    Map,
}

impl Holds {
    /// Whether the field is text whatever it looks like.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Prose | Self::Text)
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::List | Self::StringOrList)
    }

    /// What the value would have to be, if it is of another type.
    pub fn mismatch(self, value: &Value) -> Option<&'static str> {
        let is_string = value.scalar().is_some();
        let is_list = matches!(value.bare(), Value::List(items) if items.iter().all(|item| item.scalar().is_some()));
        match self {
            _ if value.is_null() || matches!(value, Value::Alias(_)) => None,
            Self::Prose | Self::Text | Self::Phrase | Self::String if !is_string => {
                Some("a string")
            }
            Self::StringOrList | Self::List if !is_string && !is_list => {
                Some("a string or a list of strings")
            }
            Self::Boolean if value.scalar().and_then(boolean).is_none() => Some("true or false"),
            Self::Map if !matches!(value.bare(), Value::Map(_)) => Some("a map"),
            _ => None,
        }
    }
}

/// A boolean as Claude Code reads it.
pub fn boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

impl Field {
    /// Whether its name has several words, as no word of a sentence has.
    pub fn is_compound(&self) -> bool {
        self.name.contains(|c: char| !c.is_ascii_lowercase())
    }

    pub fn spellings(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.misspellings)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    customary: Vec<Field>,
    scripts: Vec<String>,
    field: Vec<Field>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| super::embedded(table!("fields")));

pub fn all() -> &'static [Field] {
    &TABLE.field
}

pub fn find(name: &str) -> Option<&'static Field> {
    all().iter().find(|field| field.name == name)
}

pub fn holds(name: &str) -> Option<Holds> {
    find(name).map(|field| field.holds)
}

pub fn is_prose(name: &str) -> bool {
    holds(name) == Some(Holds::Prose)
}

/// Whether the field is text whatever it looks like.
pub fn is_text(name: &str) -> bool {
    holds(name).is_some_and(Holds::is_text)
}

/// The fields, and the keys that authors use although no loader reads them.
pub fn familiar() -> impl Iterator<Item = &'static Field> {
    all().iter().chain(&TABLE.customary)
}

pub fn is_familiar(name: &str) -> bool {
    familiar().any(|field| field.name == name)
}

pub fn is_script(key: &str) -> bool {
    TABLE.scripts.iter().any(|script| script == key)
}

/// The familiar field that `key` spells in another case or with other separators.
pub fn respelled(key: &str) -> Option<&'static Field> {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(|b| !b"-_\\ ".contains(b)).map(|b| b.to_ascii_lowercase())
    }
    familiar().find(|field| field.spellings().any(|name| letters(name).eq(letters(key))))
}

/// Whether the specification allows this as a skill's name.
pub fn is_valid_name(name: &str) -> bool {
    is_kebab_case(name) && name.chars().count() <= crate::limits::NAME
}

/// Lower-case letters and digits, in words joined by single hyphens.
pub fn is_kebab_case(name: &str) -> bool {
    name.split('-').all(|word| {
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() && !c.is_uppercase())
    })
}
