//! Edits to frontmatter that is already valid YAML.

use super::spell::{Spelling, inline, quoted, spell};
use super::{Splice, blocks, convert, fold, mend, repair, spaces};
use crate::catalog::{FieldType, boolean};
use crate::rewrite::{Draft, Phrases, TextStyle, ValueOp};
use crate::syntax::{Document, Item, Marker, NodeKind, Span, Token, lines, real_comment};

pub fn splices(doc: &Draft, op: &ValueOp) -> Option<Vec<Splice>> {
    let field = |index: &usize| doc.root.items.get(*index);
    let text_of = |index: &usize| doc.value_at(&[*index])?.text();
    Some(match op {
        ValueOp::Respace { span, width } => vec![Splice::replace(*span, spaces(*width))],
        ValueOp::DropBlankLine(span) => vec![Splice::delete(*span)],
        ValueOp::RestoreText(path, _) => match doc.pair_at(path) {
            Some(pair) => vec![Splice::replace(pair, quoted(doc.slice(pair)))],
            None => {
                let item = doc.root.item(path)?;
                let (source, comment) = doc.typed_text(item);
                retype(doc, item, path.len(), &repair::typed_text(doc.slice(source))?, comment)
            }
        },
        ValueOp::DropDuplicate(path) | ValueOp::DropEmpty(path) => {
            remove(doc, doc.root.item(path)?)
        }
        ValueOp::ConvertAgent(_) => convert::splices(doc)?,
        ValueOp::Remove(index) => remove(doc, field(index)?),
        ValueOp::AsText(path) => {
            set(doc, doc.root.item(path)?, inline(&mend::as_text(doc.value_at(path)?)?))
        }
        ValueOp::JoinTools(index) => {
            set(doc, field(index)?, inline(&mend::tools(doc.value_at(&[*index])?)?.join(" ")))
        }
        ValueOp::SplitPhrases(index) => {
            let items: Vec<String> = mend::phrases(text_of(index)?).map(inline).collect();
            let item = field(index)?;
            replace_value(doc, item, &Spelling::List(items), own_comments(item))
        }
        ValueOp::SpellBoolean(index) => {
            set(doc, field(index)?, boolean(doc.value_at(&[*index])?.scalar()?)?.to_string())
        }
        ValueOp::Rename { field: index, to } => {
            vec![Splice::replace(field(index)?.label(), inline(to))]
        }
        ValueOp::AddName { folder } | ValueOp::SetName { folder } => add_name(doc, folder),
        ValueOp::Fold { from, into, template } => fold_into(doc, from, *into, template)?,
        ValueOp::Move { fields, into } => blocks::nest(doc, fields, into)?,
        ValueOp::Restyle { field: index, style, chomp } => {
            let text = text_of(index)?;
            restyle(
                doc,
                field(index)?,
                if *chomp { text.trim_end_matches('\n') } else { text },
                *style,
            )?
        }
        ValueOp::ToBlock { path, maps } => {
            vec![blocks::from_flow(doc, doc.root.item(path)?, *maps)?]
        }
        ValueOp::Reorder { path, order } => blocks::reorder(doc, path, order)?,
        ValueOp::Cut { field: index, ranges } => {
            let mut cuts: Vec<Splice> =
                ranges.iter().map(|range| Splice::delete(range.clone().into())).collect();
            let text = super::apply(text_of(index)?, &mut cuts)?;
            set_prose(doc, field(index)?, &text)
        }
        ValueOp::Reword { field: index, text } => set_prose(doc, field(index)?, text),
    })
}

/// Removes an item, but keeps its comments.
fn remove(doc: &Document, item: &Item) -> Vec<Splice> {
    vec![Splice::replace(item.span(), comment_lines(doc, &own_comments(item), item))]
}

fn set_prose(doc: &Draft, item: &Item, text: &str) -> Vec<Splice> {
    replace_value(doc, item, &spell(text, doc.text_style, doc.indent_width), own_comments(item))
}

fn set(doc: &Draft, item: &Item, spelled: String) -> Vec<Splice> {
    replace_value(doc, item, &Spelling::Inline(spelled), own_comments(item))
}

/// The comments on the item's lines, without those above it.
fn own_comments(item: &Item) -> Vec<Span> {
    let mut comments = Vec::new();
    item.tokens(&mut |token, span| {
        if token == Token::Comment && span.start >= item.indent.start {
            comments.push(span);
        }
    });
    comments
}

/// Writes each comment on its own line, indented like `item`.
fn comment_lines(doc: &Document, comments: &[Span], item: &Item) -> String {
    let (indent, eol) = (spaces(item.column), doc.eol_at(item.indent.start));
    comments.iter().flat_map(|&comment| [&indent, doc.slice(comment).trim_end(), eol]).collect()
}

/// Replaces a wrongly written value with `text`. `comment` is the comment after the old value,
/// which is kept.
pub fn retype(doc: &Draft, item: &Item, depth: usize, text: &str, comment: Span) -> Vec<Splice> {
    let mut comments = own_comments(item);
    comments.retain(|earlier| earlier.end <= item.value_start());
    comments.extend(Some(comment).filter(|comment| !comment.is_empty()));
    let is_prose = depth == 1
        && doc
            .kind
            .find_any_spelling(doc.key(item))
            .is_some_and(|field| field.field_type == FieldType::Prose);
    let spelling = if is_prose || text.contains('\n') {
        spell(text, doc.text_style, doc.indent_width)
    } else {
        Spelling::Inline(inline(text))
    };
    replace_value(doc, item, &spelling, comments)
}

/// Builds the text that follows a key's colon or a list's dash: the value, its comment and the line
/// ending. The lines after the first are indented to `column`.
pub fn after_marker(spelling: &Spelling, comment: &str, column: usize, eol: &str) -> String {
    let indent = spaces(column);
    let gap = if comment.is_empty() { "" } else { " " };
    match spelling {
        Spelling::Inline(text) => format!(" {text}{gap}{comment}{eol}"),
        Spelling::List(items) => {
            let body = items.iter().flat_map(|item| [&indent, "- ", item, eol]);
            format!("{gap}{comment}{eol}") + &body.collect::<String>()
        }
        Spelling::Block { header, lines } => {
            let body = lines
                .iter()
                .flat_map(|line| [if line.is_empty() { "" } else { &indent }, line, eol]);
            format!(" {header}{gap}{comment}{eol}") + &body.collect::<String>()
        }
    }
}

/// Replaces an item's value. Only the last comment stays on the value's line, and the others move
/// above the key.
fn replace_value(
    doc: &Draft,
    item: &Item,
    spelling: &Spelling,
    mut comments: Vec<Span>,
) -> Vec<Splice> {
    // A comment like `#12` must not follow unquoted text, because the rule `restore-text` would
    // later treat it as part of the value.
    let is_plain = matches!(spelling, Spelling::Inline(text) if !text.starts_with(['"', '\'']));
    let can_trail = |comment: &mut Span| !is_plain || real_comment(doc.slice(*comment)) == Some(0);
    let comment = comments.pop_if(can_trail).map_or("", |comment| doc.slice(comment).trim_end());
    let start = if item.properties.is_empty() {
        item.gap.start
    } else {
        item.properties.trim_end(&doc.text).end
    };
    let line_start = doc.text[..item.indent.end].rfind('\n').map_or(0, |at| at + 1);
    let end = item.span().end;
    let mut splices = vec![
        Splice::insert(line_start, comment_lines(doc, &comments, item)),
        Splice::replace(
            Span::new(start, end),
            after_marker(spelling, comment, item.column + doc.indent_width, doc.eol_at(start)),
        ),
    ];
    if matches!(spelling, Spelling::Block { .. }) {
        // An indented comment or blank line below would become part of the block, so unindent it.
        let below =
            lines(&doc.text, Span::new(end, doc.inner().end)).take_while(|line| line.is_trivia());
        let deep = below.filter(|line| line.column > item.column);
        splices.extend(deep.map(|line| {
            Splice::replace(line.indent, spaces(if line.is_empty() { 0 } else { item.column }))
        }));
    }
    splices
}

fn restyle(doc: &Draft, item: &Item, text: &str, style: TextStyle) -> Option<Vec<Splice>> {
    let node = &item.leaf()?.node;
    let source = doc.slice(node.span);
    let is_quoted = matches!(node.kind, NodeKind::Quoted) && !text.contains('\n');
    let spelling = match (style, spell(text, style, doc.indent_width)) {
        (TextStyle::Joined, _) if is_quoted && source.starts_with('\'') => {
            Spelling::Inline(format!("'{}'", text.replace('\'', "''")))
        }
        (TextStyle::Joined, _) if is_quoted => Spelling::Inline(super::spell::double_quoted(text)),
        // If the value needs quotes, keep the kind of quotes that the author chose.
        (_, Spelling::Inline(new)) if is_quoted && new != text && !source.contains('\n') => {
            Spelling::Inline(source.to_owned())
        }
        (_, spelling) => spelling,
    };
    Some(replace_value(doc, item, &spelling, own_comments(item)))
}

fn add_name(doc: &Draft, folder: &str) -> Vec<Splice> {
    if let Some((_, item)) = doc.field("name") {
        return set(doc, item, inline(folder));
    }
    let first = doc.root.items.first();
    let at = first.map_or(doc.inner().end, |item| blocks::movable(item, true).start);
    let indent = spaces(
        first
            .filter(|item| matches!(item.marker, Marker::Key { .. }))
            .map_or(0, |item| item.column),
    );
    vec![Splice::insert(at, format!("{indent}name: {}{}", inline(folder), doc.eol_at(at)))]
}

fn fold_into(doc: &Draft, from: &Phrases, into: usize, template: &str) -> Option<Vec<Splice>> {
    let target = doc.root.items.get(into)?;
    let text = fold::folded(doc, from, into, template)?.text;
    let mut splices = Vec::new();
    if let Phrases::Field(index) = from {
        let source = doc.root.items.get(*index)?;
        let removed = blocks::movable(source, *index == 0);
        let comments: Vec<Span> =
            doc.comments().into_iter().filter(|&comment| removed.contains(comment)).collect();
        splices.push(Splice::insert(target.indent.start, comment_lines(doc, &comments, target)));
        splices.push(Splice::delete(removed));
    }
    if Some(text.as_str()) != doc.value_at(&[into])?.text() {
        let mut rewritten = replace_value(
            doc,
            target,
            &spell(&text, doc.text_style, doc.indent_width),
            own_comments(target),
        );
        rewritten.retain(|splice| !splices.iter().any(|other| other.span.overlaps(splice.span)));
        splices.extend(rewritten);
    }
    Some(splices)
}
