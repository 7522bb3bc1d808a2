//! The parser for `[...]` and `{...}`.
//!
//! An invalid scalar becomes an error node inside the collection. An error in the brackets or
//! commas fails the whole collection, because its entries cannot be told apart.

use super::anchors::Anchors;
use super::line::is_blank;
use super::scalar::{closing_quote, plain_flaw, quoted_flaw, starts_with_indicator};
use super::{Collection, Flaw, Flow, FlowEntry, Node, NodeKind, Span, limits};

pub(super) fn parse(
    text: &str,
    within: Span,
    depth: usize,
    anchors: &Anchors,
) -> Result<Node, Flaw> {
    Cursor { text: &text[..within.end], at: within.start, anchors }.collection(depth + 1)
}

struct Cursor<'a> {
    text: &'a str,
    at: usize,
    anchors: &'a Anchors<'a>,
}

impl Cursor<'_> {
    fn byte(&self, at: usize) -> Option<u8> {
        self.text.as_bytes().get(at).copied()
    }

    fn eat(&mut self, wanted: u8) -> bool {
        let found = self.byte(self.at) == Some(wanted);
        self.at += usize::from(found);
        found
    }

    fn is_comment(&self, at: usize) -> bool {
        self.byte(at) == Some(b'#') && self.byte(at - 1).is_some_and(|b| b.is_ascii_whitespace())
    }

    fn is_separator(&self, at: usize) -> bool {
        let ends = |b: u8| b.is_ascii_whitespace() || b",[]{}".contains(&b);
        self.byte(at) == Some(b':') && self.byte(at + 1).is_none_or(ends)
    }

    fn skip_space(&mut self, flow: &mut Flow) {
        loop {
            let rest = &self.text[self.at..];
            self.at += rest.len()
                - rest.trim_start_matches(|c| is_blank(c) || matches!(c, '\r' | '\n')).len();
            if !self.is_comment(self.at) {
                return;
            }
            let length = self.text[self.at..].lines().next().unwrap_or_default().len();
            flow.comments.push(Span::new(self.at, self.at + length));
            self.at += length;
        }
    }

    fn collection(&mut self, depth: usize) -> Result<Node, Flaw> {
        if depth >= limits::DEPTH {
            return Err(Flaw::TooBig);
        }
        let start = self.at;
        let (kind, closer) = match self.byte(start) {
            Some(b'[') => (Collection::List, b']'),
            _ => (Collection::Map, b'}'),
        };
        self.at += 1;
        let mut flow = Flow { kind, entries: Vec::new(), comments: Vec::new(), decorated: false };
        self.skip_space(&mut flow);
        while !self.eat(closer) {
            let entry = self.entry(&mut flow, depth)?;
            flow.entries.push(entry);
            if !self.eat(b',') && self.byte(self.at) != Some(closer) {
                return Err(Flaw::Flow);
            }
            self.skip_space(&mut flow);
        }
        Ok(Node { span: Span::new(start, self.at), kind: NodeKind::Flow(flow) })
    }

    fn entry(&mut self, flow: &mut Flow, depth: usize) -> Result<FlowEntry, Flaw> {
        let first = self.node(flow, depth)?;
        let is_key = self.eat(b':');
        // PyYAML rejects a collection as a key, as in `{{ name }}`.
        if first.flow().is_some() && (is_key || flow.kind == Collection::Map) {
            return Err(Flaw::Flow);
        }
        if !is_key {
            return Ok(FlowEntry::Single(first));
        }
        if first.span.of(self.text).contains('\n') {
            return Err(Flaw::Flow);
        }
        self.skip_space(flow);
        let is_empty = matches!(self.byte(self.at), Some(b',' | b']' | b'}'));
        let value = if is_empty { None } else { Some(self.node(flow, depth)?) };
        Ok(FlowEntry::Pair(first, value))
    }

    /// Parses a node and skips the whitespace after it.
    fn node(&mut self, flow: &mut Flow, depth: usize) -> Result<Node, Flaw> {
        while self.text[self.at..].starts_with("!!") || self.byte(self.at) == Some(b'&') {
            let rest = &self.text[self.at..];
            self.at += rest.find([' ', '\t', '\r', '\n', ',', ']', '}']).unwrap_or(rest.len());
            flow.decorated = true;
            self.skip_space(flow);
        }
        let node = match self.byte(self.at) {
            Some(b'[' | b'{') => self.collection(depth + 1)?,
            Some(b'"' | b'\'') => self.quoted()?,
            _ => self.plain()?,
        };
        self.skip_space(flow);
        Ok(node)
    }

    fn quoted(&mut self) -> Result<Node, Flaw> {
        let start = self.at;
        self.at += closing_quote(&self.text[start..]).ok_or(Flaw::Flow)? + 1;
        let span = Span::new(start, self.at);
        Ok(Node {
            span,
            kind: quoted_flaw(span.of(self.text)).map_or(NodeKind::Quoted, NodeKind::Error),
        })
    }

    fn plain(&mut self) -> Result<Node, Flaw> {
        let start = self.at;
        let (mut open_brackets, mut had_brackets) = (0, false);
        while let Some(byte) = self.byte(self.at) {
            match byte {
                b':' if open_brackets == 0 && self.is_separator(self.at) => break,
                b',' | b']' | b'}' if open_brackets == 0 => break,
                b'#' if self.is_comment(self.at) => break,
                b'\n' if open_brackets > 0 => return Err(Flaw::Flow),
                b'[' | b'{' => (open_brackets, had_brackets) = (open_brackets + 1, true),
                b']' | b'}' => open_brackets -= 1,
                _ => {}
            }
            self.at += 1;
        }
        let text = self.text[start..self.at].trim_end_matches([' ', '\t', '\r', '\n']);
        let kind = match text {
            "" => return Err(Flaw::Flow),
            _ if open_brackets > 0 => return Err(Flaw::Flow),
            _ if text.starts_with("? ") => return Err(Flaw::Unsupported),
            // A value such as `a -` is valid YAML, but yaml-rust2 rejects it. Treat it as an error,
            // because edits are verified with yaml-rust2.
            _ if text.ends_with(" -") => NodeKind::Error(Flaw::Indicator),
            _ if had_brackets => NodeKind::Error(Flaw::Bracket),
            _ if self.anchors.is_alias(text, start) => NodeKind::Alias,
            _ if starts_with_indicator(text) => NodeKind::Error(Flaw::Indicator),
            _ => plain_flaw(text).map_or(NodeKind::Plain, NodeKind::Error),
        };
        Ok(Node { span: Span::new(start, start + text.len()), kind })
    }
}
