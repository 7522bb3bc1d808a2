//! Repairs tabs, unusual spaces (such as no-break spaces) and mistyped colons between YAML tokens.

use super::keys;
use super::nesting::{mixed_in_text, mixed_indentation};
use crate::catalog::RuleId;
use crate::rewrite::{Draft, Operation, Reading, RepairOp};
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, slips};
use crate::syntax::{
    Flaw, Item, Line, Marker, Span, Token, closing_quote, has_unclear_line_end, is_blank, yaml,
};

pub fn fix_spaces(draft: &Draft, found: &mut Vec<Diagnostic>) {
    let (proposals, doubts) = examine_blanks(draft);
    if doubts.is_empty() && slips::obstacles(draft).is_empty() {
        found.extend(proposals);
    }
}

/// Returns the possible repairs, and the places where a repair would have to guess.
pub fn examine_blanks(draft: &Draft) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
    let mut found = Vec::new();
    if has_unclear_line_end(draft.slice(draft.inner())) {
        return (found, Vec::new());
    }
    let mut odd = Vec::new();
    draft.root.tokens(&mut |token, span| {
        if matches!(token, Token::Blank | Token::Syntax) {
            odd.extend(unusual_spaces(draft, span));
        }
    });
    if let Some(&first) = odd.first() {
        let kind = if draft.slice(first).contains('\t') {
            "a tab"
        } else {
            "a no-break, wide or invisible space"
        };
        let operations = odd.iter().map(|&span| respace(draft, span)).collect();
        let message = format!("{kind} is used where YAML needs normal spaces");
        found.push(Diagnostic {
            operations,
            ..Diagnostic::new(first, message).of(RuleId::InvalidYaml)
        });
    }
    draft.root.walk(&mut |path, item| {
        if let Some((colon, problem)) = mistyped_colon(draft, item) {
            let message = format!("the colon after {} {problem}", excerpt(draft.key(item)));
            // In a top-level `word:text` with no space, `word` is certainly a key only if it is a
            // known field name.
            let is_key =
                path.len() > 1 || !item.gap.is_empty() || draft.kind.is_known_key(draft.key(item));
            let reading = if is_key { Reading::Certain } else { Reading::Guessed };
            found.push(
                Diagnostic::new(colon, message)
                    .of(RuleId::InvalidYaml)
                    .fix(RepairOp::Colon(path.to_vec(), reading)),
            );
        }
        if let Some(at) = glued_comment(draft, item) {
            let op = RepairOp::Blanks { span: Span::at(at), width: 1 };
            found.push(
                Diagnostic::new(Span::new(at, at + 1), "this comment has no space before it")
                    .of(RuleId::InvalidYaml)
                    .fix(op),
            );
        }
    });
    let doubts = if found.is_empty() { Vec::new() } else { doubts(draft) };
    (found, doubts)
}

/// The runs of whitespace in `span` that contain anything other than normal spaces.
fn unusual_spaces<'a>(draft: &'a Draft, span: Span) -> impl Iterator<Item = Span> + 'a {
    let text = Some(draft.slice(span))
        .filter(|text| text.bytes().any(|byte| byte == b'\t' || !byte.is_ascii()));
    let pieces =
        text.unwrap_or_default().split_inclusive(|c| !is_blank(c)).scan(span.start, |at, piece| {
            let start = std::mem::replace(at, *at + piece.len());
            Some(Span::new(start, start + piece.trim_end_matches(|c| !is_blank(c)).len()))
        });
    pieces.filter(|run| draft.slice(*run).bytes().any(|byte| byte != b' '))
}

fn respace(draft: &Draft, span: Span) -> Operation {
    let ends_line = draft.text[span.end..].starts_with(['\r', '\n']);
    let starts_line = draft.text[..span.start].ends_with('\n');
    let width = match Line::at(&draft.text, span.start, span.end) {
        _ if ends_line => 0,
        Some(line) if starts_line => line.column,
        // Inside a line, the parser counts each character as one column.
        _ => draft.slice(span).chars().count(),
    };
    RepairOp::Blanks { span, width }.into()
}

fn mistyped_colon(draft: &Draft, item: &Item) -> Option<(Span, &'static str)> {
    let Marker::Key { colon, .. } = item.marker else { return None };
    if colon.len() == 1 && !item.gap.is_empty() {
        return None;
    }
    let text = draft.slice(colon);
    let is_glued = item.gap.is_empty() && item.leaf().is_some_and(|leaf| leaf.descent.is_none());
    let problem = match text.trim_start_matches(' ') {
        _ if text.ends_with('：') => "is a full-width `：`, not `:`",
        ":" if is_glued || (item.gap.is_empty() && !item.properties.is_empty()) => {
            "has no space after it"
        }
        ":" => return None,
        _ => "has a tab or a no-break space before it",
    };
    Some((colon, problem))
}

/// The offset of a `# ` comment that directly follows a value's closing quote or bracket.
fn glued_comment(draft: &Draft, item: &Item) -> Option<usize> {
    let node = &item.leaf()?.node;
    if !matches!(node.flaw(), Some(Flaw::StrayQuote | Flaw::Flow)) {
        return None;
    }
    let source = draft.slice(node.span);
    let end = if source.starts_with(['"', '\'']) {
        closing_quote(source)? + 1
    } else {
        source.find("# ")?
    };
    let (value, rest) = source.split_at(end);
    let is_comment = rest.starts_with("# ") && !rest.contains('\n') && !rest.ends_with(&value[..1]);
    let is_closed = value.ends_with(['"', '\'', ']', '}']) && yaml::read(value).is_ok();
    (is_comment && is_closed).then_some(node.span.start + end)
}

fn doubts(draft: &Draft) -> Vec<Diagnostic> {
    let mut doubts = Vec::new();
    let mut previous: Option<&Item> = None;
    let mut previous_depth = 0;
    draft.root.walk(&mut |path, item| {
        doubts.extend(comment_or_text(draft, item));
        if let Some(previous) = previous {
            doubts.extend(
                mixed_indentation(draft, previous, previous_depth, item)
                    .or_else(|| key_or_text(draft, previous, item)),
            );
        }
        (previous, previous_depth) = (Some(item), path.len());
    });
    if doubts.is_empty() {
        doubts.extend(mixed_in_text(draft));
    }
    doubts
}

/// Reports `key:#text` with more lines below it. Adding a space would turn `#text` into a comment,
/// and the lines below into the value.
fn comment_or_text(draft: &Draft, item: &Item) -> Option<Diagnostic> {
    let (colon, _) = mistyped_colon(draft, item)?;
    let value = draft.slice(Span::new(colon.end, item.span().end)).trim();
    if !value.starts_with('#') || !value.contains('\n') {
        return None;
    }
    let message = "it is unclear whether this `#` starts the value or a comment";
    Some(Diagnostic::new(colon, message).help(
        "Put a space after the colon. If the `#` is part of the value, put the value in quotes.",
    ))
}

/// Reports a line like `node:18 images.` below an unfinished sentence. It may be a key, or the rest
/// of the sentence.
fn key_or_text(draft: &Draft, previous: &Item, item: &Item) -> Option<Diagnostic> {
    mistyped_colon(draft, item).filter(|_| item.gap.is_empty())?;
    let key = draft.key(item);
    let text = draft.slice(previous.leaf()?.node.span);
    let is_finished = text.ends_with(['.', '!', '?', '"', '\'', '。', '！', '？']);
    let is_known = draft.kind.is_known_key(key) || draft.kind.find_any_spelling(key).is_some();
    (draft.kind.is_prose(draft.key(previous)) && !is_finished && !is_known)
        .then(|| keys::key_or_text(item.label(), key))
}
