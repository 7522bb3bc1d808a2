//! One version of a file, before or after a pass has changed it.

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
    /// Whether a fold skips a trigger phrase that the description already contains without quotes.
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

    /// How far a value's lines are indented relative to its key or dash. As in Prettier, the lines
    /// after a dash align with the text after `- `. A block scalar always uses `indent_width`
    /// instead.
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
