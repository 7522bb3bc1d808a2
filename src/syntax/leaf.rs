//! The parser for the value of one item. It finds where the value ends and whether it is valid.

use super::block::{Parser, Scope};
use super::line::Line;
use super::scalar::*;
use super::{Collection, Flaw, Leaf, Node, NodeKind, Span, flow};

impl<'a> Parser<'a> {
    /// Reads the value that starts at `first.content`.
    pub fn leaf(&mut self, first: Line<'a>, scope: Scope) -> Leaf {
        let valid = match first.text.bytes().next() {
            Some(b'"' | b'\'') => self.quoted(first, scope),
            Some(b'[' | b'{') => flow::parse(
                self.text,
                Span::new(first.content.start, self.end),
                scope.depth,
                &self.anchors,
            )
            .and_then(|node| self.delimited(node, first, scope, Flaw::Flow)),
            Some(b'|' | b'>') => self.block_scalar(first, scope),
            Some(b'*') => self.alias(first, scope),
            _ => self.plain(first, scope),
        };
        valid.unwrap_or_else(|flaw| self.broken(first, scope, flaw))
    }

    /// Makes an error node from `first.content` to the last line before the next key.
    pub fn broken(&mut self, first: Line<'a>, scope: Scope, flaw: Flaw) -> Leaf {
        let last = self.last_line(first.next(), scope).unwrap_or(first);
        let quote = first.text.chars().next().filter(|c| matches!(c, '"' | '\''));
        let closes = |text: &str| quote.is_some_and(|quote| text.trim_end().ends_with(quote));
        let comment =
            real_comment(last.text).filter(|&at| closes(&last.text[..at]) || !closes(last.text));
        let end = comment.map_or(last.content.end, |at| last.content.start + at);
        let span = Span::new(first.content.start, end).trim_end(self.text);
        self.finish(Node { span, kind: NodeKind::Error(flaw) }, last)
    }

    pub fn finish(&mut self, node: Node, last: Line) -> Leaf {
        let tail = self.take_tail(node.span.end, last);
        Leaf { descent: None, node, tail, lines: Span::at(self.at) }
    }

    /// Returns the last line that belongs to the current value, searching from the offset `start`.
    fn last_line(&self, start: usize, scope: Scope) -> Option<Line<'a>> {
        self.lines_from(start)
            .filter(|line| !line.is_trivia())
            .take_while(|line| self.continues_value(*line, scope))
            .last()
    }

    fn is_shallow(&self, line: Line, scope: Scope) -> bool {
        line.spaces <= scope.column || line.indent.of(self.text).contains('\t')
    }

    fn plain(&mut self, first: Line<'a>, scope: Scope) -> Result<Leaf, Flaw> {
        if starts_with_indicator(first.text) {
            let is_property = first.text.starts_with('&') && !first.indent.is_empty();
            let is_key = first.text.starts_with("? ") && scope.kind == Collection::List;
            return Err(if is_property || is_key { Flaw::Unsupported } else { Flaw::Indicator });
        }
        let last = self.last_line(first.next(), scope).unwrap_or(first);
        if last.next() == first.next() && is_ordinary(first.text) {
            return Ok(self.finish(Node { span: first.content, kind: NodeKind::Plain }, first));
        }
        let rest = self.lines_from(first.next()).take_while(|line| line.start() < last.next());
        let mut end = first.content.start;
        for (index, line) in std::iter::once(first).chain(rest).enumerate() {
            let comment = yaml_comment(line.text);
            end = comment.map_or(line.content.end, |at| line.content.start + at);
            if let Some(flaw) =
                plain_flaw(Span::new(line.content.start, end).trim_end(self.text).of(self.text))
            {
                return Err(flaw);
            }
            let odd_blank_line = line.is_empty() && line.indent.len() > line.spaces;
            let shallow = index > 0 && !line.is_empty() && self.is_shallow(line, scope);
            if odd_blank_line || shallow || (comment.is_some() && line.next() < last.next()) {
                return Err(Flaw::Continuation);
            }
        }
        let span = Span::new(first.content.start, end).trim_end(self.text);
        Ok(self.finish(Node { span, kind: NodeKind::Plain }, last))
    }

    fn quoted(&mut self, first: Line<'a>, scope: Scope) -> Result<Leaf, Flaw> {
        let start = first.content.start;
        let close = closing_quote(&self.text[start..self.end]).ok_or(Flaw::UnclosedQuote)?;
        let span = Span::new(start, start + close + 1);
        let kind = quoted_flaw(span.of(self.text)).map_or(NodeKind::Quoted, NodeKind::Error);
        let own_end = self.last_line(first.next(), scope).unwrap_or(first).next();
        let junk = if span.end > own_end { Flaw::UnclosedQuote } else { Flaw::StrayQuote };
        self.delimited(Node { span, kind }, first, scope, junk)
    }

    /// Finishes a value that ends with a quote, a bracket or an alias name. Returns the error
    /// `junk` if more text follows on the same line.
    fn delimited(
        &mut self,
        mut node: Node,
        first: Line<'a>,
        scope: Scope,
        junk: Flaw,
    ) -> Result<Leaf, Flaw> {
        let (mut last, mut shallow) = (first, false);
        for line in self.lines_from(first.next()).take_while(|line| line.start() < node.span.end) {
            let is_comment = line.is_comment() && node.flow().is_some();
            shallow |= !line.is_empty() && !is_comment && self.is_shallow(line, scope);
            last = line;
        }
        if !self.ends_line(node.span.end, last) {
            return Err(junk);
        }
        if self.last_line(last.next(), scope).is_some() {
            return Err(if node.flow().is_some() { Flaw::Flow } else { Flaw::Continuation });
        }
        if shallow {
            node.kind = NodeKind::Error(Flaw::Shallow);
        }
        Ok(self.finish(node, last))
    }

    fn alias(&mut self, first: Line<'a>, scope: Scope) -> Result<Leaf, Flaw> {
        let word = first.text.split([' ', '\t']).next().unwrap_or_default();
        if !self.anchors.is_alias(word, first.content.start) {
            return Err(Flaw::Indicator);
        }
        let span = Span::new(first.content.start, first.content.start + word.len());
        self.delimited(Node { span, kind: NodeKind::Alias }, first, scope, Flaw::Indicator)
    }

    fn block_scalar(&mut self, first: Line<'a>, scope: Scope) -> Result<Leaf, Flaw> {
        let options: String = first.text[1..]
            .chars()
            .take(2)
            .take_while(|c| matches!(c, '+' | '-' | '1'..='9'))
            .collect();
        let header = Span::new(first.content.start, first.content.start + 1 + options.len());
        if !self.ends_line(header.end, first) {
            return Err(Flaw::Indicator);
        }
        let stated =
            options.chars().find_map(|c| c.to_digit(10)).map(|n| scope.column + n as usize);
        let indent = stated.unwrap_or_else(|| self.detected_indent(first.next(), scope));
        let mut end = self.block_scalar_end(first.next(), indent, options.contains('+'));
        let mut kind = NodeKind::BlockScalar { indent };
        if let Some(last) = self.last_line(end, scope) {
            (end, kind) = (last.next(), NodeKind::Error(Flaw::Shallow));
        }
        let leaf = self.finish(Node { span: header, kind }, first);
        self.at = end;
        Ok(Leaf { lines: Span::new(first.next(), end), ..leaf })
    }

    /// Returns a block scalar's indentation, which is that of its first line with text. If there is
    /// no such line, the result is wide enough for every line to count as blank.
    fn detected_indent(&self, start: usize, scope: Scope) -> usize {
        let mut widest = scope.column + 1;
        for line in self.lines_from(start) {
            if line.content.end > line.start() + line.spaces {
                return if line.spaces > scope.column { line.spaces } else { widest };
            }
            widest = widest.max(line.spaces);
        }
        widest
    }

    /// Finds the end of a block scalar. Trailing blank lines belong to it only with `keep` (`+`).
    fn block_scalar_end(&self, start: usize, indent: usize, keep: bool) -> usize {
        let width = |line: &Line| line.content.end - line.start();
        self.lines_from(start)
            .take_while(|line| line.spaces >= indent || line.spaces == width(line))
            .filter(|line| keep || width(line) > indent)
            .last()
            .map_or(start, |line| line.next())
    }
}
