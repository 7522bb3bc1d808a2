//! Detects valid YAML that our parser reads differently from yaml-rust2. No pass may change it.

use crate::rewrite::Draft;
use crate::rules::Diagnostic;
use crate::rules::wording::excerpt;
use crate::syntax::{
    Block, Content, Flaw, Item, Line, NodeKind, Span, Value, example_balance, field_name, is_blank,
    is_speaker, lines,
};

pub fn syntax(draft: &Draft) -> Option<Diagnostic> {
    let Ok(values @ Value::Map(_)) = draft.values() else { return None };
    let Some(span) = disagreement(draft, &draft.root, values) else { return split_example(draft) };
    if lines(&draft.text, draft.inner()).any(|line| is_mistyped(draft, line)) {
        return None;
    }
    let spoken = lines(&draft.text, draft.inner())
        .find(|line| line.column == 0 && draft.dialogue.contains(line.start()));
    Some(match spoken {
        Some(line) => Diagnostic::new(
            line.content,
            "YAML reads this line as a key, although it seems to be part of an example",
        )
        .help("If it is text, put the whole value in a `|-` block."),
        None if let Some(unfilled) = placeholder(&draft.text[span.start..]) => {
            Diagnostic::new(span, format!("{} is an unfilled placeholder", excerpt(unfilled))).help(
                "Fill it in. If the file is a template, add it to `exclude` in skillfmt.toml.",
            )
        }
        None => {
            Diagnostic::new(span, "this YAML is valid, but skillfmt does not reformat this syntax")
                .help("Rewrite it as plain `key: value` lines, which more loaders can read.")
        }
    })
}

/// The `{{NAME}}` placeholder that `text` starts with. YAML reads it as a map whose key is a map.
pub fn placeholder(text: &str) -> Option<&str> {
    let line = text.lines().next()?.trim_start_matches(['"', '\'']);
    Some(&line[..line.find("}}").filter(|_| line.starts_with("{{"))? + 2])
}

/// Reports a `/*` or `<!--` that YAML reads as the start of a key. The fields below it look
/// commented out, but are still active.
pub fn open_comment(draft: &Draft) -> Option<Diagnostic> {
    let opens = |item: &&Item| {
        let text = draft.slice(item.span());
        [("/*", "*/"), ("<!--", "-->")].iter().any(|(open, close)| {
            text.starts_with(open)
                && !text.contains(close)
                && draft.slice(draft.inner()).contains(close)
        })
    };
    let item = draft.root.items.iter().find(opens)?;
    let message = "this does not start a comment in YAML, so the fields below it are still active";
    Some(Diagnostic::new(item.label(), message).help("Start each line of the comment with `# `."))
}

/// Reports an `<example>` that opens in one field and seems to continue in another. Reordering the
/// fields could merge the two parts into one value.
fn split_example(draft: &Draft) -> Option<Diagnostic> {
    if !draft.slice(draft.inner()).contains('<') {
        return None;
    }
    let balance = |item: &Item| example_balance(draft.slice(item.span()));
    let items = &draft.root.items;
    let opening = items.iter().find(|item| balance(item).is_gt())?;
    let goes_on = |item: &&Item| {
        item.label() != opening.label() && (balance(item).is_lt() || is_speaker(draft.key(item)))
    };
    let rest = items.iter().find(goes_on)?;
    let (from, to) = (excerpt(draft.key(opening)), excerpt(draft.key(rest)));
    let message = format!("an example opens in {from} and seems to continue in {to}");
    Some(
        Diagnostic::new(rest.label(), message)
            .help("Put the whole example in one `|-` block, and end it with `</example>`."),
    )
}

/// Whether the line is valid YAML only by accident, because a typing mistake became part of a key:
/// an unusual space, an `&nbsp;`, or a value with no space after its colon.
fn is_mistyped(draft: &Draft, line: Line) -> bool {
    let has_odd_indent = !draft.slice(line.indent).is_ascii();
    let pair = line.text.trim_start_matches(['-', ' ']);
    let is_odd_colon = |key: &str| match pair[key.len()..].strip_prefix(':') {
        Some(value) if value.is_empty() || value.starts_with([' ', '\t']) => false,
        Some(value) => {
            value.starts_with(is_blank)
                || value.starts_with("&nbsp;")
                || draft.kind.is_known_key(key)
        }
        None => !pair[key.len()..].trim_start_matches([' ', '\t']).starts_with(':'),
    };
    let has_odd_dash = line.is_dash() && !line.text[1..].starts_with(|c: char| c.is_ascii());
    has_odd_indent
        || (has_odd_dash && line.text != "-")
        || line.text.starts_with("&nbsp;")
        || field_name(pair).is_some_and(is_odd_colon)
}

/// The first place where our tree and yaml-rust2's `value` differ in structure.
fn disagreement(draft: &Draft, block: &Block, value: &Value) -> Option<Span> {
    let length = match value.bare() {
        Value::List(items) => items.len(),
        Value::Map(entries) => entries.len(),
        _ => usize::MAX,
    };
    for (index, item) in block.items.iter().enumerate() {
        let key = value.entries().get(index).map(|(key, _)| key);
        let Some(inner) = value.at(&[index]).filter(|_| agrees(draft, item, key)) else {
            return Some(item.first_error().map_or(item.label(), |(_, span)| span));
        };
        let is_scalar = !inner.is_collection();
        match &item.value {
            Content::Nested { block, .. } => {
                if let Some(span) = disagreement(draft, block, inner) {
                    return Some(span);
                }
            }
            Content::Leaf(_) if draft.text[item.value_start()..].starts_with(['[', '{']) => {}
            Content::Empty(_) | Content::Leaf(_) if is_scalar => {}
            Content::Empty(_) | Content::Leaf(_) => return Some(item.label()),
        }
    }
    (length != block.items.len()).then(|| block.items.last().map_or(draft.inner(), Item::label))
}

fn agrees(draft: &Draft, item: &Item, key: Option<&Value>) -> bool {
    let same_key = match (item.key_node(), key) {
        (Some(node), Some(key)) if matches!(node.kind, NodeKind::Plain) => {
            key.scalar() == Some(draft.slice(node.span))
        }
        (node, key) => node.is_some() == key.is_some(),
    };
    // yaml-rust2 accepts these flaws, but stricter parsers do not. They can be repaired, because
    // the repair keeps the value that yaml-rust2 reads.
    let is_lenient =
        |flaw| matches!(flaw, Flaw::Tab | Flaw::Unprintable | Flaw::Escape | Flaw::Shallow);
    let nodes = item.key_node().into_iter().chain(item.leaf().map(|leaf| &leaf.node));
    same_key && nodes.filter_map(|node| node.flaw()).all(is_lenient)
}
