//! `close-bracket`: adds the missing brackets of a flow collection, if they can only go at its end.

use super::{collections, subject};
use crate::catalog::RuleId;
use crate::rewrite::{Draft, RepairOp};
use crate::rules::{Diagnostic, slips};
use crate::syntax::{Flaw, Span, closing_quote, yaml};

/// The longest value to repair, in bytes. The value is parsed again for each comma, which is slow.
const LONGEST: usize = 2048;

pub fn close_brackets(draft: &Draft, found: &mut Vec<Diagnostic>) {
    if !slips::obstacles(draft).is_empty() {
        return;
    }
    draft.root.walk(&mut |path, item| {
        let Some(node) = item.leaf().map(|leaf| &leaf.node) else { return };
        let is_text = (path.len() == 1 && draft.kind.is_text(draft.key(item)))
            || collections::is_shell_test(draft, item);
        if node.flaw() != Some(Flaw::Flow) || is_text || node.span.len() > LONGEST {
            return;
        }
        let source = draft.slice(node.span);
        let field_type =
            if path.len() == 1 { draft.kind.field_type(draft.key(item)) } else { None };
        let is_wrong_type = |closers: &String| {
            let value = yaml::read(&format!("{source}{closers}"));
            field_type
                .zip(value.ok())
                .is_some_and(|(field_type, value)| field_type.mismatch(&value).is_some())
        };
        // If the text below has an extra closing bracket, the list may really end there, with a
        // stray line pasted into it. Do not close it here.
        let rest = draft.slice(Span::new(node.span.end, draft.inner().end));
        let closes_later = rest.matches([']', '}']).count() > rest.matches(['[', '{']).count();
        if let Some(closers) = missing_brackets(source)
            && !closes_later
            && !is_wrong_type(&closers)
        {
            let message =
                format!("the value of {} is missing its closing `{closers}`", subject(draft, item));
            let op = RepairOp::CloseBrackets(path.to_vec(), closers);
            found.push(Diagnostic::new(node.span, message).of(RuleId::InvalidYaml).fix(op));
        }
    });
}

/// The closing brackets to append to `source`. `None` if their place is ambiguous, as in `[[a, b`,
/// which could also mean `[[a], b]`.
fn missing_brackets(source: &str) -> Option<String> {
    let (closers, commas) = scan(source)?;
    let reads = |text: String| yaml::read(&text).is_ok();
    let fits_before = |&comma: &usize| {
        closers.char_indices().any(|(at, closer)| {
            let (head, tail) = source.split_at(comma);
            reads(format!("{head}{closer}{tail}{}{}", &closers[..at], &closers[at + 1..]))
        })
    };
    let is_cut_off = source.ends_with(['[', '{', ':']);
    if closers.is_empty()
        || is_cut_off
        || !reads(format!("{source}{closers}"))
        || commas.iter().any(fits_before)
    {
        return None;
    }
    Some(closers)
}

/// Returns the missing closing brackets, innermost first, and the offsets of the commas in nested
/// collections.
fn scan(source: &str) -> Option<(String, Vec<usize>)> {
    /// More missing brackets than this are unlikely to be a typing mistake.
    const MOST: usize = 4;
    let (mut open, mut commas, mut at) = (Vec::new(), Vec::new(), 0);
    while let Some(&byte) = source.as_bytes().get(at) {
        match byte {
            b'[' => open.push(']'),
            b'{' => open.push('}'),
            b']' | b'}' if open.pop() != Some(char::from(byte)) || open.is_empty() => return None,
            b',' if open.len() > 1 => commas.push(at),
            b'#' => return None,
            b'"' | b'\'' if !source[..at].ends_with(char::is_alphanumeric) => {
                at += closing_quote(&source[at..])?;
            }
            _ => {}
        }
        at += 1;
    }
    (open.len() <= MOST).then(|| (open.into_iter().rev().collect(), commas))
}
