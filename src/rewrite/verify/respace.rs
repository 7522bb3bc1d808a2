//! Verifies repairs that change only whitespace and punctuation. Their result need not be valid
//! YAML yet, because more repairs may follow.

use super::{Checked, Violation, keys, require};
use crate::rewrite::{Draft, RepairOp};
use crate::syntax::{Span, Value, is_blank, yaml};

pub fn check(before: &Draft, ops: &[&RepairOp], after: &Draft) -> Checked {
    let doc = &before.doc;
    let mut expected = String::new();
    let mut at = doc.inner().start;
    let mut replacements = Vec::new();
    for op in ops {
        replacements.extend(replacement(before, op, after)?);
    }
    replacements.sort();
    for (span, text) in replacements {
        expected.extend([doc.slice(Span::new(at, span.start)), &text]);
        at = span.end;
    }
    expected.push_str(doc.slice(Span::new(at, doc.inner().end)));
    let result = after.doc.slice(after.doc.inner());
    let mends_colons = ops.iter().any(|op| matches!(op, RepairOp::Colon(..)));
    require(words(&expected, mends_colons) == words(result, mends_colons), Violation::Value)?;
    let indents = ops.iter().any(|op| matches!(op, RepairOp::Indent(..)));
    if indents {
        same_keys_outside(before, after)?;
    } else {
        keys::same_depths(&expected, result)?;
    }
    keeps_valid_values(before, ops, after)
}

/// Returns the span that `op` may replace and its new text, or an error if `op` is not allowed.
/// Returns `None` if `op` changes only spacing or a colon, which the caller compares separately.
fn replacement(before: &Draft, op: &RepairOp, after: &Draft) -> Checked<Option<(Span, String)>> {
    let doc = &before.doc;
    let node = |path| Some(doc.root.item(path)?.leaf()?.node.span);
    match op {
        RepairOp::Blanks { span, .. } => {
            require(doc.slice(*span).chars().all(is_blank), Violation::Operation)?;
            Ok(span.is_empty().then(|| (*span, " ".to_owned())))
        }
        RepairOp::Colon(..) => Ok(None),
        RepairOp::Indent(path, _) => {
            let item = doc.root.item(path).ok_or(Violation::Operation)?;
            let value = Span::new(item.value_start(), item.span().end);
            if !doc.slice(value).starts_with(['[', '{']) {
                keys::no_field_inside(before, value)?;
            }
            Ok(None)
        }
        RepairOp::Unescape(span) => match doc.slice(*span).as_bytes() {
            b"&nbsp;" => Ok(Some((*span, " ".to_owned()))),
            &[b'\\', mark] if mark.is_ascii_punctuation() => {
                Ok(Some((*span, char::from(mark).into())))
            }
            _ => Err(Violation::Operation),
        },
        RepairOp::RestoreField { typed, name } => {
            let letters: String = doc.slice(*typed).chars().filter(|c| c.is_alphabetic()).collect();
            require(
                before.kind.find_any_spelling(&letters).is_some_and(|field| field.name == *name),
                Violation::Operation,
            )?;
            require(after.doc.field(name).is_some(), Violation::Depth)?;
            let line_break = if doc.text[..typed.start].ends_with('\n') { "" } else { "\n" };
            let indent = " ".repeat(doc.root.items.first().map_or(0, |first| first.column));
            Ok(Some((*typed, format!("{line_break}{indent}{name}: "))))
        }
        RepairOp::CloseBrackets(path, closers) => {
            let span = node(path).ok_or(Violation::Operation)?;
            require(closers.chars().all(|c| matches!(c, ']' | '}')), Violation::Operation)?;
            let closed = yaml::read(&format!("{}{closers}", doc.slice(span)));
            require(matches!(closed, Ok(Value::List(_) | Value::Map(_))), Violation::Unreadable)?;
            Ok(Some((Span::at(span.end), closers.clone())))
        }
        RepairOp::QuoteKey(_) | RepairOp::Respell(..) | RepairOp::Relist(..) => {
            Err(Violation::Operation)
        }
    }
}

/// Each line of `text`, with single spaces between its words.
fn words(text: &str, splits_colons: bool) -> Vec<String> {
    let text = if splits_colons { text.replace([':', '：'], " : ") } else { text.to_owned() };
    let of_line = |line: &str| {
        line.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
    };
    text.lines().map(of_line).collect()
}

/// Checks that indenting a value's lines did not add or remove a key, or change its depth.
fn same_keys_outside(before: &Draft, after: &Draft) -> Checked {
    let keys = |draft: &Draft| {
        let mut keys = Vec::new();
        draft
            .doc
            .root
            .walk(&mut |path, item| keys.push((path.len(), draft.doc.key(item).to_owned())));
        keys
    };
    require(keys(before) == keys(after), Violation::Depth)
}

/// If yaml-rust2 could read the old text, checks that the values are unchanged. This applies only
/// to repairs of ASCII whitespace, because the other repairs are meant to change values.
fn keeps_valid_values(before: &Draft, ops: &[&RepairOp], after: &Draft) -> Checked {
    let only_moves_spaces = ops.iter().all(|op| match op {
        RepairOp::Blanks { span, .. } => before.doc.slice(*span).is_ascii(),
        RepairOp::Indent(..) => {
            !before.doc.slice(before.doc.inner()).contains(|c: char| is_blank(c) && !c.is_ascii())
        }
        _ => false,
    });
    match before.values() {
        Ok(old @ Value::Map(_)) if only_moves_spaces => {
            require(after.values() == Ok(old), Violation::Value)
        }
        _ => Ok(()),
    }
}
