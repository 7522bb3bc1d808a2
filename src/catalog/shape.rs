//! The schemas that programs such as Gemini CLI use to validate an agent's frontmatter.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Regex;
use super::host::shape;
use crate::syntax::{Path, Value};

/// The schema of one value. It refers to other schemas by their names in `rules/agent-hosts.toml`.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", default)]
pub struct Shape {
    is: Type,
    /// The allowed strings. A string that matches `pattern` is also allowed. If neither is set, any
    /// string is allowed.
    values: Vec<String>,
    pattern: Option<Regex>,
    keys: BTreeMap<String, String>,
    required: Vec<String>,
    /// The schema for each item of a list, or for each map entry whose key is not in `keys`. If it
    /// is `None`, a map may have only the keys in `keys`.
    each: Option<String>,
    /// The names of alternative schemas. The value must match one of them.
    either: Vec<String>,
    /// If another schema lists this one in `either`, this one is tried only on a map with this key.
    chosen_by: Option<String>,
    /// The words after "must be" in an error message. The default names the type or the values.
    expected: Option<String>,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Type {
    #[default]
    Any,
    Text,
    /// A string that contains JSON.
    Json,
    Number,
    /// A whole number above zero.
    Count,
    Boolean,
    List,
    Map,
}

/// One way in which a value does not match its schema.
#[derive(Debug)]
pub struct Mismatch {
    pub path: Path,
    pub problem: Problem,
}

#[derive(Debug)]
pub enum Problem {
    /// The map does not have this required key.
    Missing(&'static str),
    UnknownKey,
    /// The value is wrong. The text says what it must be.
    Expected(String),
}

impl Shape {
    pub fn accepts(&'static self, value: &Value) -> bool {
        self.mismatches(value, &[]).is_empty()
    }

    /// Finds the schema for the value of `key`. It looks in `keys`, then in the `either` schemas.
    pub fn of_key(&self, key: &str) -> Option<&'static Shape> {
        let own = self.keys.get(key).map(|name| shape(name));
        own.or_else(|| self.alternatives().find_map(|one| one.of_key(key)))
    }

    pub fn may_be_a_list(&self) -> bool {
        self.is == Type::List || self.alternatives().any(Self::may_be_a_list)
    }

    /// Lists every way in which `value` does not match this schema. `path` is where `value` is.
    pub fn mismatches(&'static self, value: &Value, path: &[usize]) -> Vec<Mismatch> {
        let wrong =
            || vec![Mismatch { path: path.to_vec(), problem: Problem::Expected(self.expected()) }];
        match value.bare() {
            // Aliases are never expanded, so their values are not known.
            Value::Alias(_) => Vec::new(),
            _ if !self.either.is_empty() => self.nearest(value, path).unwrap_or_else(wrong),
            bare if !self.is.includes(bare) || !self.allows_text(bare) => wrong(),
            Value::Map(_) if self.is == Type::Map => self.in_map(value, path),
            Value::List(items) => {
                let Some(each) = self.each.as_deref().map(shape) else { return Vec::new() };
                let inside = |(index, item)| each.mismatches(item, &[path, &[index]].concat());
                items.iter().enumerate().flat_map(inside).collect()
            }
            _ => Vec::new(),
        }
    }

    fn alternatives(&self) -> impl Iterator<Item = &'static Shape> {
        self.either.iter().map(|name| shape(name))
    }

    /// Tries `value` against the schemas in `either`, and returns the shortest list of mismatches.
    fn nearest(&self, value: &Value, path: &[usize]) -> Option<Vec<Mismatch>> {
        let applies = |one: &&Shape| {
            one.is.includes(value.bare())
                && one.chosen_by.as_ref().is_none_or(|key| value.get(key).is_some())
        };
        let each = self.alternatives().filter(applies).map(|one| one.mismatches(value, path));
        each.min_by_key(Vec::len)
    }

    fn in_map(&'static self, map: &Value, path: &[usize]) -> Vec<Mismatch> {
        let mut found = Vec::new();
        for key in self.required.iter().filter(|key| map.get(key).is_none()) {
            found.push(Mismatch { path: path.to_vec(), problem: Problem::Missing(key) });
        }
        for (index, (key, value)) in map.entries().iter().enumerate() {
            let path = [path, &[index]].concat();
            match key.scalar().and_then(|key| self.keys.get(key)).or(self.each.as_ref()) {
                Some(name) => found.extend(shape(name).mismatches(value, &path)),
                None => found.push(Mismatch { path, problem: Problem::UnknownKey }),
            }
        }
        found
    }

    fn allows_text(&self, value: &Value) -> bool {
        let text = value.scalar().unwrap_or_default();
        (self.values.is_empty() && self.pattern.is_none())
            || self.values.iter().any(|known| known == text)
            || self.pattern.as_ref().is_some_and(|pattern| pattern.is_match(text))
    }

    fn expected(&self) -> String {
        let of_type = match self.is {
            Type::Any | Type::Text => "a string",
            Type::Json => "a string that contains JSON",
            Type::Number => "a number",
            Type::Count => "a whole number above zero",
            Type::Boolean => "true or false",
            Type::List => "a list",
            Type::Map => "a map",
        };
        match &self.expected {
            Some(words) => words.clone(),
            None if self.values.is_empty() => of_type.to_owned(),
            None => format!("`{}`", self.values.join("` or `")),
        }
    }

    #[cfg(test)]
    pub fn references(&self) -> impl Iterator<Item = &String> {
        self.keys.values().chain(&self.each).chain(&self.either)
    }
}

impl Type {
    /// Whether `value` has this type in the js-yaml parser, which reads `yes` as a string and
    /// `2026-03-01` as a date.
    fn includes(self, value: &Value) -> bool {
        let typed = if let Value::Typed(typed) = value { typed.as_str() } else { "" };
        let is_boolean = ["true", "True", "TRUE", "false", "False", "FALSE"].contains(&typed);
        let is_word = typed.starts_with(char::is_alphabetic) && !is_boolean && !value.is_null();
        let number = typed.replace('_', "").parse::<f64>().ok();
        match self {
            Self::Any => true,
            Self::Text => value.text().is_some() || is_word,
            Self::Json => value
                .text()
                .is_some_and(|text| serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()),
            Self::Number => number.is_some(),
            Self::Count => number.is_some_and(|number| number > 0.0 && number.fract() == 0.0),
            Self::Boolean => is_boolean,
            Self::List => matches!(value, Value::List(_)),
            Self::Map => matches!(value, Value::Map(_)),
        }
    }
}
