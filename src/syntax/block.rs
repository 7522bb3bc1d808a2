//! The parser for block-style maps and lists.

use std::cell::Cell;

use super::anchors::{Anchors, is_name_char};
use super::dialogue::Dialogue;
use super::key::Key;
use super::line::{Line, is_blank, lines, skip_blanks, starts_list_item};
use super::tree::*;
use super::{Span, key, limits};

pub(super) fn parse(text: &str, inner: Span) -> (Block, Dialogue) {
    let all = lines(text, inner).collect::<Vec<_>>();
    let mut parser = Parser {
        text,
        lines: &all,
        last_asked: Cell::new(0),
        at: inner.start,
        end: inner.end,
        anchors: Anchors::in_text(text, inner),
        dialogue: Dialogue::among(&all),
        has_mistyped_colon: false,
    };
    let column = parser.upcoming().map_or(0, |line| line.column);
    let scope = Scope { kind: Collection::Map, column, depth: 0 };
    let mut items = Vec::new();
    while let Some(line) = parser.upcoming() {
        items.push(parser.item_on(line, scope));
    }
    let below = parser.trivia_before(inner.end);
    (Block { kind: Collection::Map, items, below }, parser.dialogue)
}

/// Returns a root that covers all of `inner` with one error node.
pub(super) fn unparsed(inner: Span) -> Block {
    let (start, end) = (Span::at(inner.start), Span::at(inner.end));
    let node = Node { span: inner, kind: NodeKind::Error(Flaw::TooBig) };
    let tail = Tail { blanks: end, comment: end, eol: end };
    let item = Item {
        above: Vec::new(),
        indent: start,
        column: 0,
        marker: Marker::Missing,
        gap: start,
        properties: start,
        value: Content::Leaf(Leaf { descent: None, node, tail, lines: end }),
    };
    Block { kind: Collection::Map, items: vec![item], below: Vec::new() }
}

/// The collection whose items are being read.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub kind: Collection,
    pub column: usize,
    pub depth: usize,
}

impl Scope {
    fn nested(self, kind: Collection, column: usize) -> Self {
        Self { kind, column, depth: self.depth + 1 }
    }
}

pub(super) struct Parser<'a> {
    pub text: &'a str,
    /// The lines are split once in advance, because each is read several times.
    lines: &'a [Line<'a>],
    /// The index in `lines` of the last lookup. The next lookup is always close to it.
    last_asked: Cell<usize>,
    /// The start of the first line that has not been parsed yet.
    pub at: usize,
    pub end: usize,
    pub anchors: Anchors<'a>,
    dialogue: Dialogue,
    /// Whether an earlier key had a mistyped colon, as in `name:demo`. If so, later lines like that
    /// are read as keys even in a nested map.
    has_mistyped_colon: bool,
}

impl<'a> Parser<'a> {
    pub fn lines_from(&self, start: usize) -> impl Iterator<Item = Line<'a>> + use<'a> {
        let mut index = self.last_asked.get();
        while index > 0 && self.lines[index - 1].start() >= start {
            index -= 1;
        }
        while self.lines.get(index).is_some_and(|line| line.start() < start) {
            index += 1;
        }
        self.last_asked.set(index);
        self.lines[index..].iter().copied()
    }

    /// The next line that is neither blank nor a comment.
    fn upcoming(&self) -> Option<Line<'a>> {
        self.lines_from(self.at).find(|line| !line.is_trivia())
    }

    fn trivia_before(&mut self, end: usize) -> Vec<Tail> {
        if self.at == end {
            return Vec::new();
        }
        let trivia = self
            .lines_from(self.at)
            .take_while(|line| line.start() < end)
            .map(|line| Tail { blanks: line.indent, comment: line.content, eol: line.eol })
            .collect();
        self.at = end;
        trivia
    }

    /// Consumes the rest of `line` after `from`, which may contain only spaces and a comment.
    pub fn take_tail(&mut self, from: usize, line: Line) -> Tail {
        let comment = skip_blanks(self.text, from, line.content.end);
        self.at = line.next();
        Tail {
            blanks: Span::new(from, comment),
            comment: Span::new(comment, line.content.end),
            eol: line.eol,
        }
    }

    /// Whether only spaces and a comment follow `from` on `line`.
    pub fn ends_line(&self, from: usize, line: Line) -> bool {
        let next = skip_blanks(self.text, from, line.content.end);
        next == line.content.end || (next > from && self.text[next..].starts_with('#'))
    }

    fn item_on(&mut self, line: Line<'a>, scope: Scope) -> Item {
        let above = self.trivia_before(line.start());
        // A line of an example conversation, such as `user: ...`, is never a key.
        let is_dialogue = scope.depth == 0 && self.dialogue.contains(line.start());
        let marker = if line.column == scope.column && !is_divider(line) && !is_dialogue {
            self.marker(line, scope)
        } else {
            Marker::Missing
        };
        Item { above, ..self.item(line, marker, scope) }
    }

    fn marker(&mut self, line: Line, scope: Scope) -> Marker {
        let start = line.content.start;
        if scope.kind == Collection::List {
            let dash = Marker::Dash(Span::new(start, start + 1));
            return if line.is_dash() { dash } else { Marker::Missing };
        }
        if let Some(key) = key::word(line.text) {
            return key.marker(start);
        }
        // YAML would read `-`, a no-break space and `a: b` as a key and a value. The author meant a
        // list item, so do not treat the line as a key.
        if line.is_dash() {
            return Marker::Missing;
        }
        let mistyped = key::mistyped(line.text);
        let valid = || key::valid(line.text).or_else(|| key::reserved(line.text));
        // In a nested map, a key that looks mistyped may be intended. So if YAML accepts the key,
        // and no earlier colon was mistyped, read the line as YAML does.
        let key = match mistyped {
            Some(_) if scope.depth > 0 && !self.has_mistyped_colon && valid().is_some() => valid(),
            Some(key) => {
                self.has_mistyped_colon = true;
                Some(key)
            }
            None => valid(),
        };
        key.map_or(Marker::Missing, |key: Key| key.marker(start))
    }

    fn item(&mut self, line: Line<'a>, marker: Marker, scope: Scope) -> Item {
        let after = match &marker {
            Marker::Key { colon: span, .. } | Marker::Dash(span) => span.end,
            Marker::Missing => line.content.start,
        };
        let (gap, properties, value) = if matches!(marker, Marker::Missing) {
            (Span::at(after), Span::at(after), Content::Leaf(self.stray(line, scope)))
        } else if let Some(leaf) = self.blank_value(after, line, scope) {
            (
                Span::new(after, leaf.node.span.start),
                Span::at(leaf.node.span.start),
                Content::Leaf(leaf),
            )
        } else if self.ends_line(after, line) {
            (Span::at(after), Span::at(after), self.value_below(after, line, scope))
        } else {
            let start = skip_blanks(self.text, after, line.content.end);
            let properties = self.properties(start, line);
            (Span::new(after, start), properties, self.value_beside(properties, line, scope))
        };
        let (indent, column) = (line.indent, line.column);
        Item { above: Vec::new(), indent, column, marker, gap, properties, value }
    }

    /// Parses a value that consists only of Unicode spaces, as in `separator: \u{3000}`. Such a
    /// value is assumed to be intentional.
    fn blank_value(&mut self, from: usize, line: Line<'a>, scope: Scope) -> Option<Leaf> {
        let rest = Span::new(from, line.content.end)
            .of(self.text)
            .strip_prefix(' ')?
            .trim_start_matches(' ');
        rest.strip_prefix(is_blank)?;
        let value = Some(rest.trim_end_matches(' '))
            .filter(|value| !value.is_empty() && value.chars().all(|c| is_blank(c) && c != '\t'))?;
        let next = self.lines_from(line.next()).find(|next| !next.is_trivia());
        if next.is_some_and(|next| self.continues_value(next, scope)) {
            return None;
        }
        let start = line.content.end - rest.len();
        Some(self.finish(
            Node { span: Span::new(start, start + value.len()), kind: NodeKind::Plain },
            line,
        ))
    }

    /// Returns the span of a value's anchor (`&name`) and standard tag (such as `!!str`). Programs
    /// that load skills reject other tags, so those are left to be parsed as an invalid value.
    fn properties(&self, start: usize, line: Line<'a>) -> Span {
        let mut end = start;
        while self.text[end..].starts_with(['&', '!']) {
            let rest = Span::new(end, line.content.end).of(self.text);
            let word = rest.split([' ', '\t']).next().unwrap_or_default();
            let is_anchor = word
                .strip_prefix('&')
                .is_some_and(|name| !name.is_empty() && name.chars().all(is_name_char));
            if !is_anchor && !is_standard_tag(word) {
                break;
            }
            end += word.len();
            if self.ends_line(end, line) {
                return Span::new(start, end);
            }
            end = skip_blanks(self.text, end, line.content.end);
        }
        Span::new(start, end)
    }

    fn value_beside(&mut self, properties: Span, line: Line<'a>, scope: Scope) -> Content {
        let start = properties.end;
        if !properties.is_empty() && self.ends_line(start, line) {
            return self.value_below(start, line, scope);
        }
        let content = Span::new(start, line.content.end);
        let rest = Line {
            indent: Span::at(start),
            content,
            text: content.of(self.text),
            column: line.column
                + Span::new(line.content.start, start).of(self.text).chars().count(),
            ..line
        };
        match (scope.kind == Collection::List).then(|| self.collection_on(rest)).flatten() {
            Some(_) if !properties.is_empty() => {
                Content::Leaf(self.broken(rest, scope, Flaw::Unsupported))
            }
            Some(_) if scope.depth + 1 >= limits::DEPTH => {
                Content::Leaf(self.broken(rest, scope, Flaw::TooBig))
            }
            Some(kind) => {
                let inner = scope.nested(kind, rest.column);
                let marker = self.marker(rest, inner);
                let first = self.item(rest, marker, inner);
                Content::Nested { tail: None, block: self.block(vec![first], inner, scope) }
            }
            None => Content::Leaf(self.leaf(rest, scope)),
        }
    }

    fn value_below(&mut self, from: usize, line: Line<'a>, scope: Scope) -> Content {
        let tail = self.take_tail(from, line);
        let Some(next) = self.upcoming().filter(|next| self.continues_value(*next, scope)) else {
            return Content::Empty(tail);
        };
        let kind = self.collection_on(next);
        let fits = scope.depth + 1 < limits::DEPTH;
        if let (Some(kind), true) = (kind, fits) {
            let block = self.block(Vec::new(), scope.nested(kind, next.column), scope);
            return Content::Nested { tail: Some(tail), block };
        }
        let mut tails = vec![tail];
        tails.extend(self.trivia_before(next.start()));
        let leaf = match kind {
            Some(_) => self.broken(next, scope, Flaw::TooBig),
            None if next.column <= scope.column => self.broken(next, scope, Flaw::Continuation),
            None if next.text.starts_with("? ") => self.broken(next, scope, Flaw::Unsupported),
            None => self.leaf(next, scope),
        };
        Content::Leaf(Leaf { descent: Some(Descent { tails, indent: next.indent }), ..leaf })
    }

    /// Whether `line` starts a list or a map. Returns `None` if it starts neither.
    fn collection_on(&self, line: Line) -> Option<Collection> {
        if starts_list_item(line.text) {
            return Some(Collection::List);
        }
        memchr::memchr2(b':', "：".as_bytes()[0], line.text.as_bytes())?;
        let is_key = key::valid(line.text).is_some()
            || key::reserved(line.text).is_some()
            || (key::mistyped(line.text).is_some() && self.is_mistyped_map(line));
        is_key.then_some(Collection::Map)
    }

    /// Whether a line with a mistyped colon starts a map. `author:me` alone is a valid string, so
    /// this needs more evidence, such as a real key on the next line.
    fn is_mistyped_map(&self, line: Line) -> bool {
        let has_own_line = !line.indent.is_empty();
        let sibling = self.lines_from(line.next()).find(|next| !next.is_trivia());
        key::has_blank_after_colon(line.text)
            || (self.has_mistyped_colon && has_own_line)
            || sibling
                .is_some_and(|next| next.column == line.column && key::valid(next.text).is_some())
    }

    fn block(&mut self, mut items: Vec<Item>, scope: Scope, parent: Scope) -> Block {
        let flush_list = scope.column == parent.column;
        let belongs = |line: &Line| {
            line.column > parent.column
                || (flush_list && line.column == scope.column && line.is_dash())
        };
        while let Some(line) = self.upcoming().filter(belongs) {
            items.push(self.item_on(line, scope));
        }
        let own_comments = self
            .lines_from(self.at)
            .take_while(|line| {
                line.is_empty() || (line.is_comment() && line.column > parent.column)
            })
            .filter(Line::is_comment)
            .last();
        let below = self.trivia_before(own_comments.map_or(self.at, |line| line.next()));
        Block { kind: scope.kind, items, below }
    }

    /// Whether `line` belongs to the value of the item above it. This also decides where an error
    /// node ends.
    pub fn continues_value(&self, line: Line, scope: Scope) -> bool {
        if line.column > scope.column {
            return true;
        }
        if scope.depth == 0 && self.dialogue.contains(line.start()) {
            return !is_divider(line);
        }
        if line.is_dash() {
            return scope.kind == Collection::Map && line.column == scope.column;
        }
        let is_key =
            [key::valid, key::reserved, key::mistyped].iter().any(|find| find(line.text).is_some());
        !is_key && !is_divider(line) && !line.text.starts_with("? ")
    }

    fn stray(&mut self, line: Line<'a>, scope: Scope) -> Leaf {
        let exotic =
            line.text.trim_end() == "..." || line.text.starts_with(['?', '&', '{', '!', '*']);
        self.broken(line, scope, if exotic { Flaw::Unsupported } else { Flaw::Stray })
    }
}

fn is_standard_tag(word: &str) -> bool {
    const TAGS: &str = "str int float bool null map seq set omap pairs binary timestamp";
    word.strip_prefix("!!").is_some_and(|name| TAGS.split(' ').any(|tag| tag == name))
}

/// Whether `line` is a `---` or `...` line, or a merge conflict marker. These always end a value.
fn is_divider(line: Line) -> bool {
    let dashes =
        line.column == 0 && (line.text.starts_with("---") || line.text.trim_end() == "...");
    dashes || line.is_conflict_marker()
}
