//! `restore-text`: fixes valid YAML that is not read as the text that the author typed.

use super::lists::{is_list_field, is_split_item};
use super::{collections, subject};
use crate::catalog::RuleId;
use crate::rewrite::{Draft, Reading, ValueOp};
use crate::rules::{Context, Diagnostic, slips};
use crate::syntax::{Collection, Content, FlowEntry, Item, Marker, NodeKind, Span, Value};

const CUT_AT_COMMENT: &str = "reads `#` as a comment and drops the rest of";

/// Runs `restore-text` again if an earlier pass added or renamed a key. A renamed field may need
/// the fix. So may a text that was skipped because it seemed to contain the field that now exists.
pub fn after_new_key(file: &Context, found: &mut Vec<Diagnostic>) {
    let is_new = |item: &Item| file.original.field(file.draft.key(item)).is_none();
    if file.draft.root.items.iter().any(is_new) {
        plan(file.draft, found);
    }
}

pub fn plan(draft: &Draft, found: &mut Vec<Diagnostic>) {
    let mut restore = |path: &[usize], reading, span, message: String| {
        let is_flow = draft.slice(span).starts_with(['[', '{']);
        let also = if is_flow { Some(RuleId::FlowStyle) } else { None };
        found.push(Diagnostic {
            also,
            ..Diagnostic::new(span, message)
                .of(RuleId::MisreadText)
                .fix(ValueOp::RestoreText(path.to_vec(), reading))
        });
    };
    draft.root.walk(&mut |path, item| {
        let (key, top) = (draft.key(item), &draft.root.items[path[0]]);
        if !item.properties.is_empty() {
            return;
        }
        if path.len() == 1 && draft.kind.is_text(key) {
            let misread = draft.value_at(path).and_then(|value| misreading(draft, item, value));
            if let Some((span, misreading)) = misread
                && !slips::found_in(draft, item)
            {
                restore(path, reading(draft, item), span, format!("YAML {misreading} `{key}`"));
            }
        } else if let Some(colour) = colour(draft, item)
            && !draft.kind.is_text(draft.key(top))
        {
            let is_known = path.len() == 1 && draft.kind.find(key).is_some();
            let reading = if is_known { Reading::Certain } else { Reading::Guessed };
            restore(
                path,
                reading,
                colour,
                format!("YAML {CUT_AT_COMMENT} {}", subject(draft, item)),
            );
        } else if collections::is_shell_test(draft, item) {
            let message =
                format!("YAML reads the shell command in {} as a list", subject(draft, item));
            restore(path, Reading::Guessed, draft.typed_text(item).0, message);
        } else if path.len() <= 2 && is_list_field(draft, top) {
            for (path, span) in split_items(draft, path, item) {
                let message = format!(
                    "an item of `{}` contains `: `, so YAML reads it as a map",
                    draft.key(top)
                );
                restore(&path, Reading::Certain, span, message);
            }
        }
    });
}

/// Whether the text after a `#` is certainly part of the value. `#12` inside a sentence is, but
/// `#todo` after the end of a sentence may be a comment.
fn reading(draft: &Draft, item: &Item) -> Reading {
    let Some(comment) = item.last_tail().map(|tail| tail.comment) else { return Reading::Certain };
    let before = draft.slice(Span::new(item.value_start(), comment.start)).trim_end();
    let is_complete =
        before.is_empty() || slips::ends_sentence(before) || before.ends_with([']', '>']);
    let is_word = draft
        .slice(comment)
        .strip_prefix('#')
        .is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    if is_complete && is_word { Reading::Guessed } else { Reading::Certain }
}

/// Finds a value that is only a hex colour, such as `#2E8B57`. A short one such as `#add` may be a
/// word, so it counts only if the key mentions a colour.
fn colour(draft: &Draft, item: &Item) -> Option<Span> {
    let (Content::Empty(_), Marker::Key { .. }) = (&item.value, &item.marker) else { return None };
    let (typed, _) = draft.typed_text(item);
    let digits = draft.slice(typed).strip_prefix('#')?;
    let is_named = draft.key(item).to_lowercase().contains("colo");
    let has_length = matches!(digits.len(), 6 | 8) || (is_named && matches!(digits.len(), 3 | 4));
    (has_length && digits.chars().all(|c| c.is_ascii_hexdigit())).then_some(typed)
}

/// Finds the list items that YAML reads as a map because of a colon, such as `Bash(git add: x)`.
fn split_items(draft: &Draft, path: &[usize], item: &Item) -> Vec<(Vec<usize>, Span)> {
    let mut found = Vec::new();
    if let (Marker::Dash(_), Some([pair])) = (&item.marker, item.block().map(|map| &map.items[..]))
    {
        let (typed, _) = draft.typed_text(item);
        let is_plain = pair.leaf().is_some_and(|leaf| matches!(leaf.node.kind, NodeKind::Plain));
        let is_alone = item.span().end == pair.span().end && pair.indent.is_empty();
        if is_plain && is_alone && is_split_item(draft.slice(pair.label()), draft.slice(typed)) {
            found.push((path.to_vec(), typed));
        }
    }
    let flow = item.leaf().and_then(|leaf| leaf.node.flow());
    if let Some(flow) =
        flow.filter(|flow| path.len() == 1 && flow.kind == Collection::List && !flow.decorated)
    {
        for (index, entry) in flow.entries.iter().enumerate() {
            let FlowEntry::Pair(key, Some(value)) = entry else { continue };
            let pair = Span::new(key.span.start, value.span.end);
            if matches!(value.kind, NodeKind::Plain)
                && is_split_item(draft.slice(key.span), draft.slice(pair))
            {
                found.push((vec![path[0], index], pair));
            }
        }
    }
    if !found.is_empty() && (draft.has_anchors() || slips::found_in(draft, item)) {
        found.clear();
    }
    found
}

fn misreading(draft: &Draft, item: &Item, value: &Value) -> Option<(Span, &'static str)> {
    let (typed, _) = draft.typed_text(item);
    let comment = item.last_tail()?.comment;
    // A name has no spaces, so a `#` after a one-word name really starts a comment.
    let is_one_word_name =
        draft.key(item) == "name" && value.text().is_some_and(|name| !name.contains(' '));
    let is_cut = !comment.is_empty() && typed.end > comment.start && !is_one_word_name;
    match &item.value {
        Content::Empty(_) => is_cut.then_some((comment, CUT_AT_COMMENT)),
        Content::Nested { block, .. } => {
            let is_sentence =
                block.kind == Collection::Map && draft.key(block.items.first()?).contains(' ');
            let is_bare = |item: &Item| {
                item.above.iter().all(|line| !line.has_comment()) && block.below.is_empty()
            };
            let has_inner_comment =
                draft.slice(typed).contains(" # ") || !block.items.iter().all(is_bare);
            let ends_in_block_scalar = item.span().end > item.last_tail()?.eol.end;
            (is_sentence && !has_inner_comment && !ends_in_block_scalar && !value.has_anchors())
                .then_some((typed, "sees `: ` and reads a map instead of text in"))
        }
        Content::Leaf(leaf) => match &leaf.node.kind {
            NodeKind::Plain if is_cut => Some((comment, CUT_AT_COMMENT)),
            NodeKind::Plain if matches!(value, Value::Typed(_)) && !value.is_null() => {
                Some((typed, "reads a number, date or boolean instead of text in"))
            }
            NodeKind::Flow(flow)
                if !flow.entries.is_empty()
                    && !draft.slice(typed).contains('\n')
                    && !value.has_anchors() =>
            {
                Some((typed, "reads a list or map instead of text in"))
            }
            _ => None,
        },
    }
}
