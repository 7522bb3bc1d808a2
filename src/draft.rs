//! One state of a text on its way through the passes.

use std::borrow::Cow;
use std::cell::OnceCell;

use crate::syntax::Document;
use crate::yaml::{self, Value};

/// A tree, and a separate reading of the values in the same text, made when first asked for.
#[derive(Debug, Clone)]
pub struct Draft<'a> {
    pub doc: Document<'a>,
    values: OnceCell<Result<Value, yaml::Error>>,
}

impl<'a> Draft<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>) -> Self {
        Self { doc: Document::parse(text), values: OnceCell::new() }
    }

    pub fn values(&self) -> Result<&Value, &yaml::Error> {
        self.values.get_or_init(|| yaml::read(self.doc.slice(self.doc.inner()))).as_ref()
    }

    pub fn value_at(&self, path: &[usize]) -> Option<&Value> {
        self.values().ok()?.at(path)
    }

    /// The values are read only if the text has an `&` that could start an anchor.
    pub fn has_anchors(&self) -> bool {
        let mut after_ampersands = self.doc.slice(self.doc.inner()).split('&').skip(1);
        after_ampersands.any(|rest| !rest.starts_with(' '))
            && self.values().is_ok_and(Value::has_anchors)
    }

    /// The value of a top-level field.
    pub fn value_of(&self, field: &str) -> Option<&Value> {
        self.values().ok()?.get(field)
    }
}
