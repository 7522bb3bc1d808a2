//! `block-scalar`: chooses the YAML style of `description` and `when_to_use`.

use crate::rewrite::{Draft, TextStyle, ValueOp};
use crate::rules::{DescriptionStyle, Diagnostic, Options, slips};
use crate::syntax::{Item, NodeKind};

pub fn plan(draft: &Draft, options: &Options, found: &mut Vec<Diagnostic>) {
    let respells = options.description_style != DescriptionStyle::Keep || options.wrap_width > 0;
    let could_change = |item: &Item| {
        draft.kind.is_prose(draft.key(item))
            && (respells || is_wrapped(draft, item))
            // If a field ended up inside this text by mistake, joining the lines would hide it.
            && !slips::found_in(draft, item)
    };
    for (field, item) in draft.root.items.iter().enumerate().filter(|(_, item)| could_change(item))
    {
        let text = draft
            .value_at(&[field])
            .and_then(|value| value.text())
            .filter(|text| !text.trim().is_empty());
        let Some(style) = text.and_then(|text| wanted(draft, item, text, options)) else {
            continue;
        };
        let chomp = options.description_style != DescriptionStyle::Keep;
        let how = match style {
            TextStyle::Joined => {
                "is wrapped over several lines, and some loaders read only the first"
            }
            TextStyle::Folded(_) => "is not wrapped at `wrap-width`",
            TextStyle::Block | TextStyle::Quoted => {
                "is not written in the style that `description-style` sets"
            }
        };
        found.push(
            Diagnostic::new(item.label(), format!("`{}` {how}", draft.key(item)))
                .fix(ValueOp::Restyle { field, style, chomp }),
        );
    }
}

/// The style that the text should have. If it already has that style, the edit changes nothing.
fn wanted(draft: &Draft, item: &Item, text: &str, options: &Options) -> Option<TextStyle> {
    let leaf = item.leaf().filter(|leaf| !matches!(leaf.node.kind, NodeKind::Alias))?;
    let source = draft.slice(leaf.node.span);
    let keeps = options.description_style == DescriptionStyle::Keep;
    let text = if keeps { text } else { text.trim_end_matches('\n') };
    let is_long = options.wrap_width > 0
        && draft.key(item).len() + 2 + text.chars().count() > options.wrap_width;
    if is_long && text.contains(' ') && !text.contains('\n') && !(keeps && source.starts_with('>'))
    {
        return Some(TextStyle::Folded(options.wrap_width));
    }
    match options.description_style {
        DescriptionStyle::Keep => is_wrapped(draft, item).then_some(TextStyle::Joined),
        DescriptionStyle::Block => Some(TextStyle::Block),
        DescriptionStyle::Quoted => Some(TextStyle::Quoted),
    }
}

fn is_wrapped(draft: &Draft, item: &Item) -> bool {
    item.leaf().is_some_and(|leaf| {
        !matches!(leaf.node.kind, NodeKind::BlockScalar { .. })
            && (leaf.descent.is_some() || draft.slice(leaf.node.span).contains('\n'))
    })
}
