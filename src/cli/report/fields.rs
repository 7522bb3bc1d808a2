//! Converts frontmatter to JSON. Known boolean and number fields get those JSON types.

use std::collections::HashMap;

use serde_json::{Map, Number, Value as Json};

use crate::catalog::{FieldType, Kind, boolean};
use crate::rewrite::Draft;
use crate::rules::repair::readability::{Readability, readability};
use crate::syntax::{Outline, Value, limits};

/// A limit on what aliases may expand to. Frontmatter without aliases stays far below it.
const MOST_BYTES: usize = 4 * limits::FRONTMATTER_BYTES;

/// `None` if the fields cannot be read, a key is a list or a map, or aliases make them too large.
pub fn of(text: &str, kind: &'static Kind) -> Option<Json> {
    let draft = Draft::new(text, kind);
    if matches!(draft.outline, Outline::Absent) {
        return Some(Map::new().into());
    }
    if let Readability::Unreadable(_) = readability(&draft) {
        return None;
    }
    let mut converter = Converter { anchors: HashMap::new(), bytes_left: MOST_BYTES };
    let mut fields = converter.convert(draft.values().ok()?, 0)?;
    for (name, value) in fields.as_object_mut()? {
        if let Some(typed) = value.as_str().and_then(|text| as_type(text, kind.field_type(name)?)) {
            *value = typed;
        }
    }
    Some(fields)
}

/// Converts `text` to a JSON boolean or number, as `field_type` asks. `None` if it stays a string.
fn as_type(text: &str, field_type: FieldType) -> Option<Json> {
    match field_type {
        FieldType::Boolean => boolean(text).map(Json::Bool),
        FieldType::Number => {
            let whole = text.parse::<i64>().ok().map(Number::from);
            whole.or_else(|| Number::from_f64(text.parse().ok()?)).map(Json::Number)
        }
        _ => None,
    }
}

/// Expands aliases, and gives every scalar as a string.
struct Converter<'a> {
    anchors: HashMap<usize, &'a Value>,
    bytes_left: usize,
}

impl<'a> Converter<'a> {
    fn convert(&mut self, value: &'a Value, depth: usize) -> Option<Json> {
        self.bytes_left = self.bytes_left.checked_sub(1)?;
        match value {
            _ if depth > limits::DEPTH => None,
            Value::Text(text) | Value::Typed(text) => {
                self.bytes_left = self.bytes_left.checked_sub(text.len())?;
                Some(text.as_str().into())
            }
            Value::List(items) => items.iter().map(|item| self.convert(item, depth + 1)).collect(),
            Value::Map(entries) => self.map(entries, depth + 1).map(Json::Object),
            Value::Alias(anchor) => self.convert(self.anchors.get(anchor)?, depth),
            Value::Decorated { anchor, value, .. } => {
                self.anchors.insert(*anchor, value);
                self.convert(value, depth)
            }
        }
    }

    fn map(&mut self, entries: &'a [(Value, Value)], depth: usize) -> Option<Map<String, Json>> {
        let mut map = Map::new();
        for (key, value) in entries {
            let (name, value) = (self.convert(key, depth)?, self.convert(value, depth)?);
            if matches!(key, Value::Typed(text) if text == "<<") {
                merge(&mut map, value)?;
            } else {
                map.insert(name.as_str()?.to_owned(), value);
            }
        }
        Some(map)
    }
}

/// Applies YAML's merge key `<<`. `merged` is a map or a list of maps, and each of its keys is
/// added to `map` unless `map` already has it.
fn merge(map: &mut Map<String, Json>, merged: Json) -> Option<()> {
    let sources = match merged {
        Json::Array(several) => several,
        one => vec![one],
    };
    for source in sources {
        let Json::Object(source) = source else { return None };
        for (key, value) in source {
            map.entry(key).or_insert(value);
        }
    }
    Some(())
}
