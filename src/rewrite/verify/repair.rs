//! Verifies repairs of invalid YAML, which has no parsed values to compare with. The result must
//! parse, each repaired value must be the text that the author typed, and nothing else may change.

use std::collections::{HashMap, HashSet};

use super::{Checked, Retyped, Violation, keys, require, typed};
use crate::rewrite::{Draft, Recovery, RepairOp};
use crate::syntax::{Block, Content, Document, Item, Node, Path, Span, Value, yaml};

pub fn check(before: &Draft, ops: &[&RepairOp], after: &Draft) -> Checked<Vec<Retyped>> {
    let values = after.values().map_err(|_| Violation::Unreadable)?;
    require(after.doc.first_error.is_none(), Violation::Unreadable)?;
    let mut walk = Walk {
        draft: before,
        before: &before.doc,
        after: &after.doc,
        values,
        respelled: HashMap::new(),
        relisted: HashMap::new(),
        quoted: HashSet::new(),
        retyped: Vec::new(),
    };
    for op in ops {
        match op {
            RepairOp::Respell(path, recovery, _) => drop(walk.respelled.insert(path, *recovery)),
            RepairOp::Relist(field, items) => drop(walk.relisted.insert(vec![*field], items)),
            RepairOp::QuoteKey(path) => drop(walk.quoted.insert(path)),
            _ => return Err(Violation::Operation),
        }
    }
    walk.block(&before.doc.root, &after.doc.root, &[])?;
    Ok(walk.retyped)
}

/// Compares the syntax trees from before and after a repair, node by node.
struct Walk<'a> {
    before: &'a Document<'a>,
    after: &'a Document<'a>,
    draft: &'a Draft<'a>,
    values: &'a Value,
    respelled: HashMap<&'a Path, Recovery>,
    relisted: HashMap<Path, &'a [Span]>,
    quoted: HashSet<&'a Path>,
    retyped: Vec<Retyped>,
}

impl Walk<'_> {
    fn block(&mut self, old: &Block, new: &Block, path: &[usize]) -> Checked {
        require(old.kind == new.kind && old.items.len() == new.items.len(), Violation::Value)?;
        // Both trees come from our parser, so they could share a mistake. Check the number of items
        // against yaml-rust2 too.
        let read = match self.values.at(path).map(Value::bare) {
            Some(Value::List(items)) => items.len(),
            Some(Value::Map(entries)) => entries.len(),
            _ => 0,
        };
        require(read == old.items.len(), Violation::Depth)?;
        let mut pairs = old.items.iter().zip(&new.items).enumerate();
        pairs.try_for_each(|(index, (old, new))| self.item(old, new, [path, &[index]].concat()))
    }

    fn item(&mut self, old: &Item, new: &Item, path: Path) -> Checked {
        if self.quoted.contains(&path) {
            let key =
                yaml::read(self.after.slice(new.label())).map_err(|_| Violation::Unreadable)?;
            require(key.text() == Some(self.before.slice(old.label())), Violation::Value)?;
        } else {
            self.same(old.label(), new.label())?;
        }
        self.same(old.properties, new.properties)?;
        if let Some(recovery) = self.respelled.get(&path) {
            require(old.first_error().is_some(), Violation::Operation)?;
            return self.literal(typed::source(old), *recovery, &path);
        }
        if let Some(items) = self.relisted.get(&path) {
            let value =
                old.leaf().filter(|_| old.first_error().is_some()).ok_or(Violation::Operation)?;
            return self.list(value.node.span, items, &path);
        }
        match (&old.value, &new.value) {
            (Content::Empty(_), Content::Empty(_)) => Ok(()),
            (Content::Nested { block: old, .. }, Content::Nested { block: new, .. }) => {
                self.block(old, new, &path)
            }
            (Content::Leaf(old), Content::Leaf(new)) => {
                self.same(old.lines, new.lines)?;
                self.node(&old.node, &new.node, path)
            }
            _ => Err(Violation::Value),
        }
    }

    fn node(&mut self, old: &Node, new: &Node, path: Path) -> Checked {
        if let Some(recovery) = self.respelled.get(&path) {
            require(old.flaw().is_some(), Violation::Operation)?;
            return self.literal(old.span, *recovery, &path);
        }
        let (Some(old_flow), Some(new_flow)) = (old.flow(), new.flow()) else {
            return self.same(old.span, new.span);
        };
        require(old_flow.values().count() == new_flow.values().count(), Violation::Value)?;
        let (mut old_at, mut new_at) = (old.span.start, new.span.start);
        for ((steps, old), (_, new)) in old_flow.values().zip(new_flow.values()) {
            self.same(Span::new(old_at, old.span.start), Span::new(new_at, new.span.start))?;
            self.node(old, new, [path.as_slice(), &steps].concat())?;
            (old_at, new_at) = (old.span.end, new.span.end);
        }
        self.same(Span::new(old_at, old.span.end), Span::new(new_at, new.span.end))
    }

    fn same(&self, old: Span, new: Span) -> Checked {
        require(self.before.slice(old) == self.after.slice(new), Violation::Value)
    }

    /// Checks that the list's items are exactly `pieces`, and that only punctuation was dropped.
    fn list(&self, source: Span, pieces: &[Span], path: &[usize]) -> Checked {
        let Some(Value::List(items)) = self.values.at(path) else { return Err(Violation::Value) };
        require(items.len() == pieces.len(), Violation::Value)?;
        keys::no_field_inside(self.draft, source)?;
        let is_punctuation = |from, to| {
            let to = before_item_number(&self.before.text, to).max(from);
            !self.before.slice(Span::new(from, to)).contains(char::is_alphanumeric)
        };
        let mut at = source.start;
        for (item, piece) in items.iter().zip(pieces) {
            require(at <= piece.start && is_punctuation(at, piece.start), Violation::Value)?;
            let typed = self.before.slice(*piece);
            let is_same = if typed.starts_with(['"', '\'']) {
                yaml::read(typed).as_ref() == Ok(item)
            } else {
                item.text() == Some(typed)
            };
            require(is_same, Violation::Value)?;
            at = piece.end;
        }
        require(at <= source.end && is_punctuation(at, source.end), Violation::Value)
    }

    fn literal(&mut self, source: Span, recovery: Recovery, path: &[usize]) -> Checked {
        let value = self.values.at(path).and_then(Value::text).ok_or(Violation::Value)?;
        // A value may need a repair only because other parsers reject it. If yaml-rust2 could read
        // it, the new value must start with the text that yaml-rust2 read.
        if let Some(Value::Text(old)) = self.draft.value_at(path) {
            let letters = |text: &str| text.split_whitespace().collect::<String>();
            require(letters(value).starts_with(&letters(old)), Violation::Value)?;
        }
        let comment = typed::text(self.draft, source, recovery, value)?;
        self.retyped.push(Retyped { source, comment });
        Ok(())
    }
}

/// If only a list number such as `2. ` comes before `offset` on its line, returns the start of the
/// line. Otherwise returns `offset`.
fn before_item_number(text: &str, offset: usize) -> usize {
    let line_start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    let number = text[line_start..offset].trim_start().strip_suffix(". ");
    if number.is_some_and(|number| number.parse::<u8>().is_ok()) { line_start } else { offset }
}
