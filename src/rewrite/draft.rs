//! One version of a file's text, before or after an edit.

use std::borrow::Cow;
use std::ops::Deref;

use super::TextStyle;
use crate::catalog::Kind;
use crate::syntax::{Document, Item, Marker};

/// A parsed document with its kind of file, which defines the types of its fields.
#[derive(Debug, Clone)]
pub struct Draft<'a> {
    pub doc: Document<'a>,
    pub kind: &'static Kind,
    /// The number of spaces by which an edit indents the lines below a key.
    pub indent_width: usize,
    /// How an edit writes a new string that cannot be a plain (unquoted) scalar.
    pub text_style: TextStyle,
    /// When trigger phrases are appended to the description, whether to skip a phrase that it
    /// already contains without quotes. A phrase that it contains in quotes is always skipped.
    pub omits_known_phrases: bool,
}

impl<'a> Draft<'a> {
    pub const DEFAULT_INDENT_WIDTH: usize = 2;

    pub fn new(text: impl Into<Cow<'a, str>>, kind: &'static Kind) -> Self {
        Self {
            doc: Document::parse(text),
            kind,
            indent_width: Self::DEFAULT_INDENT_WIDTH,
            text_style: TextStyle::Block,
            omits_known_phrases: false,
        }
    }

    /// How many columns to indent a value's lines, relative to its key or dash. After a dash it is
    /// 2, as in Prettier, so that the lines align with the text after `- `. Block scalars do not
    /// use this function.
    pub fn step(&self, after_dash: bool) -> usize {
        if after_dash { "- ".len() } else { self.indent_width }
    }

    pub fn step_below(&self, item: &Item) -> usize {
        self.step(matches!(item.marker, Marker::Dash(_)))
    }
}

impl<'a> Deref for Draft<'a> {
    type Target = Document<'a>;

    fn deref(&self) -> &Document<'a> {
        &self.doc
    }
}
