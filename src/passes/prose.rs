//! `block-scalar`: the spelling of `description` and `when_to_use`.

use super::{DescriptionStyle, Options, Plan, slips};
use crate::draft::Draft;
use crate::operation::{Style, ValueOp};
use crate::rules::fields;
use crate::syntax::{Document, Item, NodeKind};

pub fn plan(draft: &Draft, options: Options, plan: &mut Plan) {
    let doc = &draft.doc;
    let respells = options.description_style != DescriptionStyle::Keep || options.wrap_width > 0;
    let could_change = |item: &Item| {
        fields::is_prose(doc.key(item))
            && (respells || is_wrapped(doc, item))
            // Joining the lines would bury a field that lies dead among them.
            && !slips::lies_in(doc, item)
    };
    for (field, item) in doc.root.items.iter().enumerate().filter(|(_, item)| could_change(item)) {
        let text = draft
            .value_at(&[field])
            .and_then(|value| value.text())
            .filter(|text| !text.trim().is_empty());
        let Some(style) = text.and_then(|text| wanted(doc, item, text, options)) else { continue };
        let chomp = options.description_style != DescriptionStyle::Keep;
        let how = match style {
            Style::Joined => "is wrapped over lines, which some loaders cut",
            Style::Folded(_) => "is folded to `wrap-width`",
            Style::Block | Style::Quoted => "is respelled for `description-style`",
        };
        plan.propose(
            ValueOp::Restyle { field, style, chomp },
            item.label(),
            format!("`{}` {how}", doc.key(item)),
        );
    }
}

/// The style to write. Where the text already has it, the edit turns out empty.
fn wanted(doc: &Document, item: &Item, text: &str, options: Options) -> Option<Style> {
    let leaf = item.leaf().filter(|leaf| !matches!(leaf.node.kind, NodeKind::Alias))?;
    let source = doc.slice(leaf.node.span);
    let keeps = options.description_style == DescriptionStyle::Keep;
    let text = if keeps { text } else { text.trim_end_matches('\n') };
    let is_long = options.wrap_width > 0
        && doc.key(item).len() + 2 + text.chars().count() > options.wrap_width;
    if is_long && text.contains(' ') && !text.contains('\n') && !(keeps && source.starts_with('>'))
    {
        return Some(Style::Folded(options.wrap_width));
    }
    match options.description_style {
        DescriptionStyle::Keep => is_wrapped(doc, item).then_some(Style::Joined),
        DescriptionStyle::Block => Some(Style::Block),
        DescriptionStyle::Quoted => Some(Style::Quoted),
    }
}

fn is_wrapped(doc: &Document, item: &Item) -> bool {
    item.leaf().is_some_and(|leaf| {
        !matches!(leaf.node.kind, NodeKind::BlockScalar { .. })
            && (leaf.descent.is_some() || doc.slice(leaf.node.span).contains('\n'))
    })
}
