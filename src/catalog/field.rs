//! A field of some kind of file, and the values that it takes.

use serde::Deserialize;

use crate::syntax::{Value, limits};

#[derive(Debug, Clone, Deserialize)]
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
    /// What it has to do with permissions, if anything.
    pub permission: Option<Permission>,
    /// Whether its phrase is usually a sentence.
    #[serde(default)]
    pub is_sentence: bool,
    /// Whether authors also write it inside a description, on purpose.
    #[serde(default)]
    pub in_prose: bool,
    /// Whether the Agent Skills specification has it.
    #[serde(default)]
    pub spec: bool,
    #[serde(default)]
    pub required: bool,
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
    /// Its reader also takes a string.
    List,
    OnlyList,
    Boolean,
    Number,
    Map,
    /// Its reader takes several types.
    Any,
}

/// The part that a field plays in what a file may do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Permission {
    /// Its tools run without asking.
    Grants,
    /// Its tools are taken away.
    Denies,
    /// Its tools are the only ones available.
    Restricts,
    /// It contains commands that run.
    Runs,
    /// If it is true, the model cannot start the file.
    BarsModel,
    /// If it is false, a person cannot start the file.
    AdmitsUser,
    /// Any other setting of how freely the file acts.
    Setting,
}

impl Holds {
    /// Whether the field is text whatever it looks like.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Prose | Self::Text)
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::List | Self::OnlyList | Self::StringOrList)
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
            Self::OnlyList if !is_list => Some("a list of strings"),
            Self::Number if value.scalar().is_none_or(|text| text.parse::<f64>().is_err()) => {
                Some("a number")
            }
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
    pub fn controls(&self) -> bool {
        self.permission.is_some()
    }

    pub fn lists_tools(&self) -> bool {
        use Permission::*;
        matches!(self.permission, Some(Grants | Denies | Restricts))
    }

    /// Whether `typed` is this name or a typing mistake away from it, in any case and punctuation.
    pub fn is_near(&self, typed: &str) -> bool {
        fn letters(text: &str) -> impl Iterator<Item = u8> {
            text.bytes().filter(|it| it.is_ascii_alphanumeric()).map(|it| it.to_ascii_lowercase())
        }
        let tolerance = if self.is_compound() { 2 } else { 1 };
        // One mistake adds at most one letter to the alphabet of a word, and removes at most one.
        // This rules out most words without the slow comparison.
        let alphabet = |text| letters(text).fold(0_u128, |set, letter| set | 1 << letter);
        if (alphabet(typed) ^ alphabet(&self.name)).count_ones() > 2 * tolerance {
            return false;
        }
        let [typed, name] =
            [typed, &self.name].map(|text| letters(text).map(char::from).collect::<String>());
        strsim::osa_distance(&typed, &name) <= tolerance as usize
    }

    /// Whether its name has several words, as no word of a sentence has.
    pub fn is_compound(&self) -> bool {
        self.name.contains(|c: char| !c.is_ascii_lowercase())
    }

    /// The words that its value may be, if there are only some.
    pub fn choices(&self) -> Vec<&str> {
        match self.holds {
            Holds::Boolean => vec!["true", "false"],
            _ => self.values.iter().map(String::as_str).collect(),
        }
    }

    pub fn spellings(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.misspellings)
    }
}

/// Whether the specification allows this as a skill's name.
pub fn is_valid_name(name: &str) -> bool {
    is_kebab_case(name) && name.chars().count() <= limits::NAME
}

/// Lower-case letters and digits, in words joined by single hyphens.
pub fn is_kebab_case(name: &str) -> bool {
    name.split('-').all(|word| {
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() && !c.is_uppercase())
    })
}

/// The items of a list of strings, or of a string split at commas and blanks outside brackets.
pub fn list_items(value: &Value) -> Option<Vec<&str>> {
    if let Value::List(items) = value.bare() {
        return items.iter().map(Value::scalar).collect();
    }
    value.text().map(split_list)
}

pub fn split_list(text: &str) -> Vec<&str> {
    list_pieces(text).collect()
}

pub fn list_pieces(text: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let is_separator = move |c: char| {
        depth = match c {
            '(' | '{' => depth + 1,
            ')' | '}' => depth.saturating_sub(1),
            _ => depth,
        };
        depth == 0 && (c == ',' || c.is_whitespace())
    };
    text.split(is_separator).filter(|item| !item.is_empty())
}
