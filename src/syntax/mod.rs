//! Parses text into a lossless syntax tree, and reads its values with yaml-rust2.
//!
//! Parsing never fails: text that cannot be parsed becomes an error node.

mod anchors;
mod block;
mod dialogue;
mod flow;
mod frame;
mod key;
mod leaf;
pub mod limits;
mod line;
mod location;
mod scalar;
mod span;
mod tokens;
mod tree;
pub mod yaml;

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::HashMap;

pub use dialogue::{
    Dialogue, example_balance, has_dialogue, is_speaker, opens_example, swallows_a_field,
};
pub use frame::{Fence, FenceState, Frame, Outline, Preface, is_code_fence};
pub use key::{field_name, is_mistyped_key, looks_mistyped};
pub use line::{Line, has_unclear_line_end, is_blank, line_start, lines};
pub use location::{Location, Locator};
pub use scalar::{Escape, closing_quote, escapes, has_unprintable, is_unprintable, real_comment};
pub use span::Span;
pub use tokens::Token;
pub use tree::*;
pub use yaml::Value;

/// A text together with its tree.
#[derive(Debug, Clone)]
pub struct Document<'a> {
    pub text: Cow<'a, str>,
    pub outline: Outline,
    /// The fields. Empty when there is no frontmatter.
    pub root: Block,
    pub dialogue: Dialogue,
    /// The first error node in `root`.
    pub first_error: Option<(Flaw, Span)>,
    values: OnceCell<Result<Value, yaml::Error>>,
    /// Maps each top-level key to its index. Built only if there are too many keys for a linear
    /// search.
    index: OnceCell<HashMap<String, usize>>,
}

impl<'a> Document<'a> {
    pub fn parse(text: impl Into<Cow<'a, str>>) -> Self {
        let text = text.into();
        let outline = frame::outline(&text);
        let inner = outline.frame().map_or(Span::at(0), |frame| frame.inner);
        // Oversized frontmatter is rejected later, so do not spend time parsing it.
        let (root, dialogue) = if inner.len() > limits::FRONTMATTER_BYTES {
            (block::unparsed(inner), Dialogue::default())
        } else {
            block::parse(&text, inner)
        };
        let doc = Self {
            text,
            outline,
            first_error: root.first_error(),
            root,
            dialogue,
            values: OnceCell::new(),
            index: OnceCell::new(),
        };
        debug_assert!(doc.reprint() == doc.text, "the tree is not lossless");
        doc
    }

    /// Rebuilds the text from the tree's spans, to check that the tree is lossless.
    fn reprint(&self) -> String {
        let Some(frame) = self.outline.frame() else { return self.slice(self.body()).to_owned() };
        let mut spans: Vec<Span> = frame.preface.iter().map(|(_, span)| *span).collect();
        spans.push(frame.open.span);
        self.root.tokens(&mut |_, span| spans.push(span));
        spans.extend([frame.close.span, frame.body]);
        spans.into_iter().map(|span| self.slice(span)).collect()
    }

    /// The values as yaml-rust2 reads them, independently of the tree. Parsed on first use.
    pub fn values(&self) -> Result<&Value, &yaml::Error> {
        self.values.get_or_init(|| yaml::read(self.slice(self.inner()))).as_ref()
    }

    pub fn value_at(&self, path: &[usize]) -> Option<&Value> {
        self.values().ok()?.at(path)
    }

    /// Whether the frontmatter uses anchors. A quick search for `&` usually avoids parsing the
    /// values.
    pub fn has_anchors(&self) -> bool {
        let mut after_ampersands = self.slice(self.inner()).split('&').skip(1);
        after_ampersands.any(|rest| !rest.starts_with(' '))
            && self.values().is_ok_and(Value::has_anchors)
    }

    /// The value of a top-level field.
    pub fn value_of(&self, field: &str) -> Option<&Value> {
        self.values().ok()?.get(field)
    }

    pub fn slice(&self, span: Span) -> &str {
        span.of(&self.text)
    }

    /// The text between the fences.
    pub fn inner(&self) -> Span {
        self.outline.frame().map_or(Span::at(0), |frame| frame.inner)
    }

    pub fn body(&self) -> Span {
        self.outline.frame().map_or(Span::new(0, self.text.len()), |frame| frame.body)
    }

    /// Returns the line ending of the line at `offset`. Edits use it so that new lines match their
    /// neighbours, even in a file that mixes LF and CRLF.
    pub fn eol_at(&self, offset: usize) -> &'static str {
        let bytes = self.text.as_bytes();
        let (before, after) = bytes.split_at(offset.min(bytes.len()));
        let newline = memchr::memchr(b'\n', after)
            .map(|at| before.len() + at)
            .or_else(|| memchr::memrchr(b'\n', before));
        match newline {
            Some(at) if at > 0 && bytes[at - 1] == b'\r' => "\r\n",
            _ => "\n",
        }
    }

    /// An item's key without its quotes. Empty for a list item.
    pub fn key(&self, item: &Item) -> &str {
        match &item.marker {
            Marker::Key { key, .. } if matches!(key.kind, NodeKind::Quoted) => {
                self.slice(Span::new(key.span.start + 1, key.span.end - 1))
            }
            Marker::Key { key, .. } => self.slice(key.span),
            Marker::Dash(_) | Marker::Missing => "",
        }
    }

    /// The first top-level field called `name`, with its index.
    pub fn field(&self, name: &str) -> Option<(usize, &Item)> {
        const FEW: usize = 64;
        let mut items = self.root.items.iter().enumerate();
        if items.len() <= FEW {
            return items.find(|(_, item)| self.key(item) == name);
        }
        let index = self.index.get_or_init(|| {
            items.rev().map(|(at, item)| (self.key(item).to_owned(), at)).collect()
        });
        index.get(name).map(|&at| (at, &self.root.items[at]))
    }

    /// If `path` leads to a pair in a flow list, such as `a: b` in `[a: b]`, returns its span.
    pub fn pair_at(&self, path: &[usize]) -> Option<Span> {
        let (index, list) = path.split_last()?;
        let flow = self.root.item(list)?.leaf()?.node.flow()?;
        match flow.entries.get(*index)? {
            FlowEntry::Pair(key, Some(value)) => Some(Span::new(key.span.start, value.span.end)),
            _ => None,
        }
    }

    /// Every comment of the frontmatter, in order.
    pub fn comments(&self) -> Vec<Span> {
        let mut found = Vec::new();
        self.root.tokens(&mut |token, span| {
            if token == Token::Comment {
                found.push(span);
            }
        });
        found
    }

    /// Returns the spans of an item's value as the author typed it, and of the comment after it.
    ///
    /// Unlike YAML, this treats `#12` as text. Only `# ` starts a comment.
    pub fn typed_text(&self, item: &Item) -> (Span, Span) {
        let start = item.value_start();
        let Some(tail) = item.last_tail() else {
            return (Span::at(start), Span::at(start));
        };
        if tail.comment.is_empty() {
            return (Span::new(start, tail.blanks.start.max(start)), tail.comment);
        }
        let comment_start = real_comment(self.slice(tail.comment))
            .map_or(tail.comment.end, |at| tail.comment.start + at);
        let text = Span::new(start.min(comment_start), comment_start).trim_end(&self.text);
        (text, Span::new(comment_start, tail.comment.end))
    }
}

#[cfg(test)]
mod tests;
