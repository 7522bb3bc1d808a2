//! The definition of a frontmatter field: its name, its type and its allowed values.

use serde::Deserialize;

use crate::syntax::{Value, limits};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Field {
    pub name: String,
    #[serde(rename = "type")]
    pub field_type: FieldType,
    /// The allowed values. Empty if any value is allowed.
    #[serde(default)]
    pub values: Vec<String>,
    /// If the field is a map: the known keys inside it, at any depth.
    #[serde(default)]
    pub keys: Vec<String>,
    /// Known misspellings of the name, apart from those that differ only in case or separators.
    #[serde(default)]
    pub misspellings: Vec<String>,
    /// How the field affects permissions, if it does.
    pub permission: Option<Permission>,
    /// Whether the value is usually a full sentence.
    #[serde(default)]
    pub is_sentence: bool,
    /// Whether authors also write this key inside a description on purpose, as with `triggers:`.
    #[serde(default)]
    pub in_prose: bool,
    /// Whether the Agent Skills specification defines this field.
    #[serde(default)]
    pub spec: bool,
    #[serde(default)]
    pub required: bool,
    #[serde(default)]
    pub about: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FieldType {
    /// Text of one or more sentences, such as a description.
    Prose,
    /// One line that is meant as text, even if it looks like a list or a number.
    Text,
    /// A few words or a sentence.
    Phrase,
    /// One word.
    String,
    StringOrList,
    /// A list, but the loader also accepts a string.
    List,
    OnlyList,
    Boolean,
    Number,
    Map,
    /// The loader accepts values of several types.
    Any,
}

/// How a field affects what a skill or an agent is allowed to do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Permission {
    /// The listed tools run without asking the user.
    Grants,
    /// The listed tools cannot be used.
    Denies,
    /// Only the listed tools can be used.
    Restricts,
    /// The field contains commands that are run.
    Runs,
    /// If the field is true, the model cannot invoke the skill or command.
    BarsModel,
    /// If the field is false, the user cannot invoke the skill or command.
    AdmitsUser,
    /// Any other setting that affects permissions.
    Setting,
}

impl FieldType {
    /// Whether the value is meant as text, even if it looks like another type.
    pub fn is_text(self) -> bool {
        matches!(self, Self::Prose | Self::Text)
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::List | Self::OnlyList | Self::StringOrList)
    }

    /// If `value` has the wrong type, returns the expected type in words, such as "a string".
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

/// Parses a boolean in the way that Claude Code does.
pub fn boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

impl Field {
    pub fn affects_permissions(&self) -> bool {
        self.permission.is_some()
    }

    pub fn lists_tools(&self) -> bool {
        use Permission::*;
        matches!(self.permission, Some(Grants | Denies | Restricts))
    }

    /// Whether `typed` is this field's name, or that name with a typing mistake. Case and
    /// punctuation are ignored.
    pub fn is_near(&self, typed: &str) -> bool {
        fn letters(text: &str) -> impl Iterator<Item = u8> {
            text.bytes().filter(|it| it.is_ascii_alphanumeric()).map(|it| it.to_ascii_lowercase())
        }
        let tolerance = if self.is_compound() { 2 } else { 1 };
        // A quick test before the slow edit distance: compare which letters the two words use. One
        // typing mistake changes that set by at most two letters (one added, one removed).
        let alphabet = |text| letters(text).fold(0_u128, |set, letter| set | 1 << letter);
        if (alphabet(typed) ^ alphabet(&self.name)).count_ones() > 2 * tolerance {
            return false;
        }
        let [typed, name] =
            [typed, &self.name].map(|text| letters(text).map(char::from).collect::<String>());
        strsim::osa_distance(&typed, &name) <= tolerance as usize
    }

    /// Whether the name has several words, like `allowed-tools`. Such a name cannot be mistaken for
    /// an ordinary word in a sentence.
    pub fn is_compound(&self) -> bool {
        self.name.contains(|c: char| !c.is_ascii_lowercase())
    }

    /// The allowed values (`true` and `false` for a boolean). Empty if any value is allowed.
    pub fn choices(&self) -> Vec<&str> {
        match self.field_type {
            FieldType::Boolean => vec!["true", "false"],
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

/// Whether `name` consists of lower-case letters and digits, in words joined by single hyphens.
pub fn is_kebab_case(name: &str) -> bool {
    name.split('-').all(|word| {
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() && !c.is_uppercase())
    })
}

/// The items of a list of strings. A single string is split at commas and spaces outside brackets.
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
