//! Edits that turn broken frontmatter into valid YAML.

use super::spell::{double_quoted, inline, quoted};
use super::{Splice, literal, spaces, value};
use crate::rewrite::{Draft, Recovery, RepairOp};
use crate::syntax::{Content, Document, Item, Line, Marker, PathTarget, Span, lines};

pub fn splices(doc: &Draft, op: &RepairOp) -> Option<Vec<Splice>> {
    Some(match op {
        RepairOp::Blanks { span, width } => vec![Splice::replace(*span, spaces(*width))],
        RepairOp::Colon(path, _) => {
            let item = doc.root.item(path)?;
            let Marker::Key { colon, .. } = item.marker else { return None };
            let rest = &doc.text[colon.end..];
            let needs_space =
                item.gap.is_empty() && !rest.is_empty() && !rest.starts_with(char::is_whitespace);
            vec![Splice::replace(colon, if needs_space { ": " } else { ":" })]
        }
        RepairOp::Indent(path, _) => indent(doc, doc.root.item(path)?)?,
        RepairOp::Unescape(span) => {
            vec![Splice::replace(*span, doc.slice(*span).strip_prefix('\\').unwrap_or(" "))]
        }
        RepairOp::RestoreField { typed, name } => vec![restore_field(doc, *typed, name)?],
        RepairOp::CloseBrackets(path, closers) => {
            vec![Splice::insert(doc.root.item(path)?.leaf()?.node.span.end, closers)]
        }
        RepairOp::Relist(field, items) => vec![relist(doc, doc.root.items.get(*field)?, items)?],
        RepairOp::QuoteKey(path) => {
            let key = doc.root.item(path)?.key_node()?.span;
            vec![Splice::replace(key, quoted(doc.slice(key)))]
        }
        RepairOp::Respell(path, recovery, _) => respell(doc, path, *recovery)?,
    })
}

fn restore_field(doc: &Document, typed: Span, name: &str) -> Option<Splice> {
    let starts_line = doc.text[..typed.start].ends_with('\n');
    let line_break = if starts_line { "" } else { doc.eol_at(typed.start) };
    let indent = spaces(doc.root.items.first()?.column);
    let gap = if doc.text[typed.end..].starts_with(['\r', '\n']) { "" } else { " " };
    Some(Splice::replace(typed, format!("{line_break}{indent}{name}:{gap}")))
}

/// Rewrites a value as a list of `items`. A one-line list stays on one line, because some programs
/// that read agents accept no other form.
fn relist(doc: &Draft, item: &Item, items: &[Span]) -> Option<Splice> {
    let value = Span::new(item.gap.start, item.leaf()?.node.span.end);
    let is_flow = !doc.slice(value).contains('\n');
    let spell = |span: &Span| match doc.slice(*span) {
        quoted if quoted.starts_with(['"', '\'']) => quoted.to_owned(),
        text if is_flow && text.contains([',', ':', '?', '[', ']', '{', '}']) => quoted(text),
        text => inline(text),
    };
    let spelled: Vec<String> = items.iter().map(spell).collect();
    let dash =
        format!("{}{}- ", doc.eol_at(value.start), spaces(item.column + doc.step_below(item)));
    let list = if is_flow {
        format!(" [{}]", spelled.join(", "))
    } else {
        format!("{dash}{}", spelled.join(&dash))
    };
    Some(Splice::replace(value, list))
}

fn respell(doc: &Draft, path: &[usize], recovery: Recovery) -> Option<Vec<Splice>> {
    Some(match doc.root.locate(path)? {
        PathTarget::InFlow(node) => {
            vec![Splice::replace(
                node.span,
                double_quoted(&literal::text(doc.slice(node.span), recovery)?),
            )]
        }
        PathTarget::Item(item) => {
            let (source, comment) = doc.typed_text(item);
            value::retype(
                doc,
                item,
                path.len(),
                &literal::text(doc.slice(source), recovery)?,
                comment,
            )
        }
    })
}

pub fn typed_text(source: &str) -> Option<String> {
    literal::text(source, Recovery::AsTyped)
}

fn indent(doc: &Draft, item: &Item) -> Option<Vec<Splice>> {
    let Content::Leaf(leaf) = &item.value else { return None };
    let is_block_scalar = !leaf.lines.is_empty();
    let later: Vec<Line> = if is_block_scalar {
        lines(&doc.text, leaf.lines).collect()
    } else {
        lines(&doc.text, Span::new(leaf.node.span.start, leaf.tail.eol.end)).skip(1).collect()
    };
    let mut columns = later.iter().filter(|line| !line.is_empty()).map(|line| line.column);
    // `margin` is the old indentation, which is replaced. A block scalar takes it from its first
    // line. Other values use the least indented line, so that deeper lines stay deeper.
    let margin = if is_block_scalar { columns.next() } else { columns.min() }?;
    // A header such as `|2` states the indentation. Indenting the lines further than that would add
    // spaces to the value.
    let has_indent_indicator =
        is_block_scalar && doc.slice(leaf.node.span).contains(|c: char| c.is_ascii_digit());
    let step = match (has_indent_indicator, is_block_scalar) {
        (true, _) => Draft::DEFAULT_INDENT_WIDTH,
        (false, true) => doc.indent_width,
        (false, false) => doc.step_below(item),
    };
    let width = |line: &Line| {
        if line.is_empty() { 0 } else { item.column + step + line.column.saturating_sub(margin) }
    };
    Some(later.iter().map(|line| Splice::replace(line.indent, spaces(width(line)))).collect())
}
