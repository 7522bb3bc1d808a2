//! One state of a file on its way through the passes.

use std::borrow::Cow;
use std::ops::Deref;

use super::TextStyle;
use crate::catalog::Kind;
use crate::syntax::{Document, Item, Marker};

/// A document, and the kind of file that says what its fields hold.
#[derive(Debug, Clone)]
pub struct Draft<'a> {
    pub doc: Document<'a>,
    pub kind: &'static Kind,
    /// The columns that an edit indents by, below a key.
    pub indent_width: usize,
    /// How an edit writes a new text that cannot be plain.
    pub text_style: TextStyle,
    /// Whether a fold leaves out a phrase that the text has without quotes.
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

    /// How much deeper than a key or a dash the lines of its value are. As in Prettier, what follows
    /// a dash lines up behind `- `. Only the text of a block scalar always takes the full width.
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
