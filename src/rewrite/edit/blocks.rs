//! Edits that rearrange whole lists and maps.

use super::spell::inline;
use super::{Splice, spaces};
use crate::rewrite::Draft;
use crate::syntax::{Collection, Document, Flow, FlowEntry, Item, Marker, Node, Span, lines};

/// The span to move when `item` moves: the item and the comments above it. The comments stay behind
/// if a blank line comes before them, as with a section heading. Above the first field (`is_top`),
/// they stay behind if there is any blank line.
pub fn movable(item: &Item, is_top: bool) -> Span {
    let own = item.span();
    let stays =
        item.starts_section() || (is_top && item.above.iter().any(|line| !line.has_comment()));
    match item.above.first() {
        Some(first) if !stays => Span::new(first.blanks.start, own.end),
        _ => own,
    }
}

pub fn reorder(doc: &Document, path: &[usize], order: &[usize]) -> Option<Vec<Splice>> {
    let items = &doc.root.block(path)?.items;
    let slot = |index: usize| Some(movable(items.get(index)?, path.is_empty() && index == 0));
    let mut splices = Vec::new();
    for (to, &from) in order.iter().enumerate() {
        let moved = slot(from)?;
        splices.push(Splice {
            origin: Some(moved.start),
            ..Splice::replace(slot(to)?, doc.slice(moved))
        });
    }
    Some(splices)
}

/// Moves top-level fields and their comments to the end of the map `into`, under the given keys.
pub fn nest(doc: &Draft, fields: &[(usize, String)], into: &str) -> Option<Vec<Splice>> {
    let first = doc.root.items.get(fields.first()?.0)?;
    let target = doc.field(into).map(|(_, target)| target);
    let sibling = target.and_then(Item::block).and_then(|map| map.items.first());
    let shift =
        sibling.map_or(doc.indent_width, |sibling| sibling.column.saturating_sub(first.column));
    let (mut nested, mut splices) = (String::new(), Vec::new());
    for (field, key) in fields {
        let item = doc.root.items.get(*field)?;
        let moved = movable(item, *field == 0);
        let (before, after) =
            (Span::new(moved.start, item.label().start), Span::new(item.label().end, moved.end));
        let renamed = [doc.slice(before), &inline(key), doc.slice(after)].concat();
        for line in renamed.split_inclusive('\n') {
            let is_empty = line.starts_with(['\r', '\n']);
            nested.extend([&spaces(if is_empty { 0 } else { shift }), line]);
        }
        splices.push(Splice::delete(moved));
    }
    match target {
        Some(target) => splices.insert(0, Splice::insert(target.span().end, nested)),
        None => {
            let (indent, eol) = (spaces(first.column), doc.eol_at(first.indent.start));
            splices.first_mut()?.text = format!("{indent}{}:{eol}{nested}", inline(into));
        }
    }
    Some(splices)
}

pub fn from_flow(doc: &Draft, item: &Item, maps: bool) -> Option<Splice> {
    let leaf = item.leaf()?;
    let column = item.column + doc.step_below(item);
    let mut writer = Writer { doc, maps, rows: vec![Row::default()] };
    for (index, tail) in leaf.descent.iter().flat_map(|descent| &descent.tails).enumerate() {
        writer.comment(tail.comment, column, index == 0);
    }
    let is_one_line = !doc.slice(leaf.node.span).contains('\n');
    if is_one_line {
        // A comment after a one-line list is about the whole list, so put it on the key's line.
        writer.comment(leaf.tail.comment, column, true);
    }
    let shares_line = matches!(item.marker, Marker::Dash(_)) && item.properties.is_empty();
    writer.collection(leaf.node.flow()?, column, shares_line);
    if !is_one_line {
        writer.comment(leaf.tail.comment, column, false);
    }
    let start = if item.properties.is_empty() {
        item.gap.start
    } else {
        item.properties.trim_end(&doc.text).end
    };
    Some(Splice::replace(Span::new(start, leaf.lines.end), writer.finish(doc.eol_at(start))))
}

#[derive(Default)]
struct Row<'a> {
    text: String,
    comment: Option<&'a str>,
}

/// Writes a flow collection in block style, row by row. The first row continues the key's line.
struct Writer<'a> {
    doc: &'a Draft<'a>,
    maps: bool,
    rows: Vec<Row<'a>>,
}

impl<'a> Writer<'a> {
    fn finish(self, eol: &str) -> String {
        let mut text = String::new();
        for (index, row) in self.rows.iter().enumerate() {
            let is_only_comment = index > 0 && row.text.trim().is_empty();
            let gap = if row.comment.is_none() || is_only_comment { "" } else { " " };
            text.extend([&row.text, gap, row.comment.unwrap_or_default(), eol]);
        }
        text
    }

    fn write(&mut self, pieces: &[&str]) {
        if let Some(row) = self.rows.last_mut() {
            row.text.extend(pieces.iter().copied());
        }
    }

    fn comment(&mut self, comment: Span, column: usize, trails: bool) {
        if comment.is_empty() {
            return;
        }
        let text = Some(self.doc.slice(comment).trim_end());
        match self.rows.last_mut() {
            Some(row) if trails && row.comment.is_none() => row.comment = text,
            _ => self.rows.push(Row { text: spaces(column), comment: text }),
        }
    }

    fn flow_comment(&mut self, comment: Span, column: usize) {
        let line = self.doc.text[..comment.start].rsplit('\n').next().unwrap_or_default();
        self.comment(comment, column, !line.trim().is_empty());
    }

    fn collection(&mut self, flow: &Flow, column: usize, mut shares_line: bool) {
        let mut comments = flow.comments.iter().peekable();
        for entry in &flow.entries {
            let (FlowEntry::Single(first) | FlowEntry::Pair(first, _)) = entry;
            while let Some(comment) = comments.next_if(|comment| comment.start < first.span.start) {
                self.flow_comment(*comment, column);
            }
            if std::mem::take(&mut shares_line)
                && self.rows.last().is_some_and(|row| row.comment.is_none())
            {
                self.write(&[" "]);
            } else {
                self.rows.push(Row { text: spaces(column), comment: None });
            }
            self.entry(entry, flow.kind, column);
        }
        comments.for_each(|comment| self.flow_comment(*comment, column));
    }

    fn entry(&mut self, entry: &FlowEntry, kind: Collection, column: usize) {
        let (key, value) = match (entry, kind) {
            (FlowEntry::Single(node), Collection::List) => {
                self.write(&["-"]);
                return self.value(node, column, true);
            }
            (FlowEntry::Single(key), Collection::Map) => (key, None),
            (FlowEntry::Pair(key, value), _) => (key, value.as_ref()),
        };
        let dash = if kind == Collection::List { "- " } else { "" };
        self.write(&[dash, self.doc.slice(key.span), ":"]);
        if let Some(value) = value {
            self.value(value, column + dash.len(), false);
        }
    }

    fn value(&mut self, node: &Node, column: usize, after_dash: bool) {
        let inner = column + self.doc.step(after_dash);
        match node.flow() {
            Some(flow)
                if !flow.entries.is_empty() && (self.maps || flow.kind == Collection::List) =>
            {
                self.collection(flow, inner, after_dash);
            }
            _ => self.as_typed(node, inner),
        }
    }

    /// Copies a node's source text unchanged, but indents its later lines to `column`.
    fn as_typed(&mut self, node: &Node, column: usize) {
        let doc = self.doc;
        if !doc.slice(node.span).contains('\n') {
            return self.write(&[" ", doc.slice(node.span)]);
        }
        let later = lines(&doc.text, node.span).skip(1).filter(|line| !line.is_empty());
        let margin = later.map(|line| line.spaces).min().unwrap_or(0);
        for (index, line) in lines(&doc.text, node.span).enumerate() {
            let indent = match index {
                0 => 1,
                _ if line.is_empty() => 0,
                _ if node.flow().is_some() => column + line.spaces - margin,
                _ => column,
            };
            let text = doc.slice(Span::new(line.start() + line.spaces, line.content.end));
            self.write(&[&spaces(indent), text, doc.slice(line.eol)]);
        }
    }
}
