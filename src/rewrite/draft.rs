//! One state of a file on its way through the passes.

use std::borrow::Cow;
use std::ops::Deref;

use crate::catalog::Kind;
use crate::syntax::Document;

/// A document, and the kind of file that says what its fields hold.
#[derive(Debug, Clone)]
pub struct Draft<'a> {
    pub doc: Document<'a>,
    pub kind: &'static Kind,
}

impl<'a> Draft<'a> {
    pub fn new(text: impl Into<Cow<'a, str>>, kind: &'static Kind) -> Self {
        Self { doc: Document::parse(text), kind }
    }
}

impl<'a> Deref for Draft<'a> {
    type Target = Document<'a>;

    fn deref(&self) -> &Document<'a> {
        &self.doc
    }
}
