//! Hover and completion for field names and their fixed values.

use gen_lsp_types::{
    CompletionItem, CompletionItemKind, Hover, MarkupContent, MarkupKind, Position, TextEdit,
};

use super::open_file::OpenFile;
use crate::catalog::{Field, Kind};
use crate::syntax::{Document, Line, Outline, Span, field_name, lines};

/// The line at the margin of the frontmatter that `offset` is on.
fn field_line<'a>(tree: &'a Document, offset: usize) -> Option<Line<'a>> {
    let within = match &tree.outline {
        Outline::Framed(frame) => frame.inner,
        Outline::Unclosed(open) => Span::new(open.end, tree.text.len()),
        Outline::Absent => return None,
    };
    lines(&tree.text, within)
        .find(|line| (line.start()..=line.content.end).contains(&offset))
        .filter(|line| line.column == 0)
}

fn about(kind: &Kind, field: &Field) -> String {
    let values = field.choices();
    let choices = if values.is_empty() {
        String::new()
    } else {
        format!("\n\nOne of: `{}`.", values.join("`, `"))
    };
    let origin = if !kind.is_skill() {
        ""
    } else if field.spec {
        "\n\nIn the Agent Skills specification."
    } else {
        "\n\nNot in the specification: skills-ref and uploads reject it."
    };
    format!("{}{choices}{origin}", field.about)
}

pub fn hover(file: &OpenFile, position: Position) -> Option<Hover> {
    let (tree, offset) = (Document::parse(&file.text), file.offset(position));
    let line = field_line(&tree, offset)?;
    let field = file.kind.find(field_name(line.text)?)?;
    let key = Span::new(line.start(), line.start() + field.name.len());
    if offset > key.end && field.choices().is_empty() {
        return None;
    }
    let span = if offset <= key.end { key } else { line.content };
    let text = format!("**{}**: {}", field.name, about(file.kind, field));
    Some(Hover::new(MarkupContent::new(MarkupKind::Markdown, text).into(), Some(file.range(span))))
}

pub fn completions(file: &OpenFile, position: Position) -> Vec<CompletionItem> {
    let (tree, offset) = (Document::parse(&file.text), file.offset(position));
    let Some(line) = field_line(&tree, offset) else { return Vec::new() };
    let item = |label: &str, kind, field: &Field, span: Span, text: String| CompletionItem {
        label: label.to_owned(),
        kind: Some(kind),
        documentation: Some(
            MarkupContent::new(MarkupKind::Markdown, about(file.kind, field)).into(),
        ),
        text_edit: Some(TextEdit::new(file.range(span), text).into()),
        ..Default::default()
    };
    let before = &file.text[line.start()..offset];
    if let Some((key, typed)) = before.split_once(':') {
        let Some(field) = file.kind.find(key) else { return Vec::new() };
        let rest = Span::new(offset, line.content.end).of(&file.text);
        let end = offset + rest.find(' ').unwrap_or(rest.len());
        let span = Span::new(offset - typed.trim_start().len(), end);
        let gap = if typed.starts_with(' ') { "" } else { " " };
        let value_item = |value| {
            item(value, CompletionItemKind::EnumMember, field, span, format!("{gap}{value}"))
        };
        return field.choices().into_iter().map(value_item).collect();
    }
    if before.contains([' ', '#']) {
        return Vec::new();
    }
    let (end, colon) =
        field_name(line.text).map_or((offset, ": "), |key| (line.start() + key.len(), ""));
    let span = Span::new(line.start(), end.max(offset));
    // The formatter would only move `triggers` into the description.
    let is_unused = |field: &&Field| field.name != "triggers" && tree.field(&field.name).is_none();
    let key_item = |field: &Field| {
        let text = format!("{}{colon}", field.name);
        item(&field.name, CompletionItemKind::Property, field, span, text)
    };
    file.kind.fields.iter().filter(is_unused).map(key_item).collect()
}
