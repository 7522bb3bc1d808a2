//! Hover and completion for field names and their allowed values.

use gen_lsp_types::{
    Command, CompletionItem, CompletionItemKind, Hover, InsertTextFormat, MarkupContent,
    MarkupKind, Position, TextEdit,
};

use super::open_file::OpenFile;
use crate::catalog::{Field, Kind};
use crate::rewrite::spell;
use crate::syntax::{Document, FenceState, Frame, Line, Outline, Span, field_name, lines};

/// Whether the editor supports snippets, which let a completion say where the cursor goes.
#[derive(Clone, Copy, Default)]
pub enum Snippets {
    Supported,
    #[default]
    Unsupported,
}

/// The line that contains `offset`, if it is in the frontmatter and is not indented.
fn field_line<'a>(tree: &'a Document, offset: usize) -> Option<Line<'a>> {
    let within = match &tree.outline {
        Outline::Framed(frame) if !is_unclosed(tree) => frame.inner,
        Outline::Framed(Frame { open, .. }) => Span::new(open.span.end, tree.text.len()),
        Outline::Unclosed(open) => Span::new(open.end, tree.text.len()),
        Outline::Absent => return None,
    };
    let is_on_new_last_line = offset == within.end && is_unclosed(tree);
    let at = Span::at(offset);
    let empty = Line { indent: at, content: at, eol: at, text: "", column: 0, spaces: 0 };
    lines(&tree.text, within)
        .find(|line| (line.start()..=line.content.end).contains(&offset))
        .or_else(|| is_on_new_last_line.then_some(empty))
        .filter(|line| line.column == 0)
}

fn is_unclosed(tree: &Document) -> bool {
    tree.outline.frame().is_none_or(|frame| frame.close.state == FenceState::Missing)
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
    let kind = file.kind()?;
    let field = kind.find(field_name(line.text)?)?;
    let key = Span::new(line.start(), line.start() + field.name.len());
    if offset > key.end && field.choices().is_empty() {
        return None;
    }
    let span = if offset <= key.end { key } else { line.content };
    let text = format!("**{}**: {}", field.name, about(kind, field));
    Some(Hover::new(MarkupContent::new(MarkupKind::Markdown, text).into(), Some(file.range(span))))
}

pub fn completions(file: &OpenFile, position: Position, client: Snippets) -> Vec<CompletionItem> {
    let (tree, offset) = (Document::parse(&file.text), file.offset(position));
    let Some(kind) = file.kind() else { return Vec::new() };
    if kind.is_skill() && position.line == 0 && file.text.trim().trim_start_matches('-').is_empty()
    {
        return frontmatter(file, client).into_iter().collect();
    }
    let Some(line) = field_line(&tree, offset) else { return Vec::new() };
    let item = |label: &str, icon, field: &Field, span: Span, text: String| CompletionItem {
        label: label.to_owned(),
        kind: Some(icon),
        documentation: Some(MarkupContent::new(MarkupKind::Markdown, about(kind, field)).into()),
        text_edit: Some(TextEdit::new(file.range(span), text).into()),
        ..Default::default()
    };
    let before = &file.text[line.start()..offset];
    if let Some((key, typed)) = before.split_once(':') {
        let Some(field) = kind.find(key) else { return Vec::new() };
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
    let unclosed = if is_unclosed(&tree) { file.text.as_str() } else { "" };
    let typed: Vec<&str> = unclosed.lines().filter_map(field_name).collect();
    let is_used = |name: &str| tree.field(name).is_some() || typed.contains(&name);
    // Do not offer `triggers`, because the formatter would move it into the description.
    let is_offered = |field: &&Field| field.name != "triggers" && !is_used(&field.name);
    let key_item = |field: &Field| {
        let text = format!("{}{colon}", field.name);
        let opens_values = !colon.is_empty() && !field.choices().is_empty();
        CompletionItem {
            command: opens_values.then(suggest_again),
            ..item(&field.name, CompletionItemKind::Property, field, span, text)
        }
    };
    kind.fields.iter().filter(is_offered).map(key_item).collect()
}

/// A VS Code command that opens the completion list again. Editors that lack it ignore it.
fn suggest_again() -> Command {
    let (title, command) =
        ("Show the values".to_owned(), "editor.action.triggerSuggest".to_owned());
    Command { title, command, ..Default::default() }
}

/// A completion that inserts the frontmatter of a new skill, with the cursor at the description.
fn frontmatter(file: &OpenFile, client: Snippets) -> Option<CompletionItem> {
    let folder = file.path.parent()?.file_name()?.to_str()?;
    let name = spell::inline(folder);
    let (name, cursor, format) = match client {
        Snippets::Supported => {
            let escaped = name.replace('\\', "\\\\").replace('$', "\\$");
            (escaped, "$0", InsertTextFormat::Snippet)
        }
        Snippets::Unsupported => (name, "", InsertTextFormat::PlainText),
    };
    let first_line = Span::new(0, file.text.find(['\r', '\n']).unwrap_or(file.text.len()));
    let text = format!("---\nname: {name}\ndescription: {cursor}\n---\n");
    Some(CompletionItem {
        label: "frontmatter".to_owned(),
        detail: Some(format!("The name and description of the skill {folder}")),
        kind: Some(CompletionItemKind::Snippet),
        preselect: Some(true),
        filter_text: Some("--- frontmatter".to_owned()),
        insert_text_format: Some(format),
        text_edit: Some(TextEdit::new(file.range(first_line), text).into()),
        ..Default::default()
    })
}
