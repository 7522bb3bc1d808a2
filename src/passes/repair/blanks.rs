//! Tabs, look-alike blanks and mistyped colons between the tokens of a line.

use super::guards;
use crate::finding::{Fault, Remark, excerpt};
use crate::operation::{Operation, RepairOp};
use crate::passes::{Plan, Proposal, slips};
use crate::rules::fields;
use crate::syntax::{
    Content, Document, Flaw, Item, Line, Marker, Span, Token, closing_quote, is_blank,
};

pub fn mend_blanks(doc: &Document, plan: &mut Plan) {
    let (proposals, doubts) = examine_blanks(doc);
    if doubts.is_empty() && slips::obstacles(doc).is_empty() {
        plan.proposals = proposals;
    }
}

/// The repairs that are possible, and the places where they would rest on a guess.
pub fn examine_blanks(doc: &Document) -> (Vec<Proposal>, Vec<Remark>) {
    let mut plan = Plan::default();
    let mut odd = Vec::new();
    let inner = doc.slice(doc.inner());
    // Each odd blank is a tab, or starts with one of these bytes.
    if inner
        .bytes()
        .fold(false, |any, byte| any | matches!(byte, b'\t' | 0xc2 | 0xe2 | 0xe3 | 0xef))
    {
        doc.root.tokens(&mut |token, span| {
            if matches!(token, Token::Blank | Token::Syntax) {
                odd.extend(odd_blanks(doc, span));
            }
        });
    }
    if let Some(&first) = odd.first() {
        let kind = if doc.slice(first).contains('\t') {
            "a tab"
        } else {
            "a no-break, wide or invisible space"
        };
        let operations = odd.iter().map(|&span| respace(doc, span)).collect();
        let message = format!("{kind} stands where YAML needs plain spaces");
        plan.proposals.push(Proposal {
            operations,
            span: first,
            message,
            fault: Some(Fault::InvalidYaml),
        });
    }
    doc.root.walk(&mut |path, item| {
        if let Some((colon, problem)) = mistyped_colon(doc, item) {
            let message = format!("the colon after {} {problem}", excerpt(doc.key(item)));
            plan.repair(Fault::InvalidYaml, RepairOp::Colon(path.to_vec()), colon, message);
        }
        if let Some(at) = glued_comment(doc, item) {
            let op = RepairOp::Blanks { span: Span::at(at), width: 1 };
            plan.repair(
                Fault::InvalidYaml,
                op,
                Span::new(at, at + 1),
                "this comment has no blank before it",
            );
        }
    });
    let doubts = if plan.proposals.is_empty() { Vec::new() } else { doubts(doc) };
    (plan.proposals, doubts)
}

/// The runs of blanks in `span` that are not all spaces.
fn odd_blanks<'a>(doc: &'a Document, span: Span) -> impl Iterator<Item = Span> + 'a {
    let text = Some(doc.slice(span))
        .filter(|text| text.bytes().any(|byte| byte == b'\t' || !byte.is_ascii()));
    let pieces =
        text.unwrap_or_default().split_inclusive(|c| !is_blank(c)).scan(span.start, |at, piece| {
            let start = std::mem::replace(at, *at + piece.len());
            Some(Span::new(start, start + piece.trim_end_matches(|c| !is_blank(c)).len()))
        });
    pieces.filter(|run| doc.slice(*run).bytes().any(|byte| byte != b' '))
}

fn respace(doc: &Document, span: Span) -> Operation {
    let ends_line = doc.text[span.end..].starts_with(['\r', '\n']);
    let starts_line = doc.text[..span.start].ends_with('\n');
    let width = match Line::at(&doc.text, span.start, span.end) {
        _ if ends_line => 0,
        Some(line) if starts_line => line.column,
        // The parser counted one column a character here.
        _ => doc.slice(span).chars().count(),
    };
    RepairOp::Blanks { span, width }.into()
}

fn mistyped_colon(doc: &Document, item: &Item) -> Option<(Span, &'static str)> {
    let Marker::Key { colon, .. } = item.marker else { return None };
    if colon.len() == 1 && !item.gap.is_empty() {
        return None;
    }
    let text = doc.slice(colon);
    let is_glued = item.gap.is_empty() && item.leaf().is_some_and(|leaf| leaf.descent.is_none());
    let problem = match text.trim_start_matches(' ') {
        _ if text.ends_with('：') => "is a full-width one",
        ":" if is_glued || (item.gap.is_empty() && !item.properties.is_empty()) => {
            "has no blank after it"
        }
        ":" => return None,
        _ => "has a tab or a no-break space before it",
    };
    Some((colon, problem))
}

/// A `# ` directly behind the quote or bracket that ends a value.
fn glued_comment(doc: &Document, item: &Item) -> Option<usize> {
    let node = &item.leaf()?.node;
    if !matches!(node.flaw(), Some(Flaw::StrayQuote | Flaw::Flow)) {
        return None;
    }
    let source = doc.slice(node.span);
    let end = if source.starts_with(['"', '\'']) {
        closing_quote(source)? + 1
    } else {
        source.find("# ")?
    };
    let (value, rest) = source.split_at(end);
    let is_comment = rest.starts_with("# ") && !rest.contains('\n') && !rest.ends_with(&value[..1]);
    let is_closed = value.ends_with(['"', '\'', ']', '}']) && crate::yaml::read(value).is_ok();
    (is_comment && is_closed).then_some(node.span.start + end)
}

fn doubts(doc: &Document) -> Vec<Remark> {
    let mut doubts = Vec::new();
    let mut previous: Option<&Item> = None;
    let mut previous_depth = 0;
    doc.root.walk(&mut |path, item| {
        if let Some(previous) = previous {
            doubts.extend(
                mixed_indentation(doc, previous, previous_depth, item)
                    .or_else(|| key_or_text(doc, previous, item)),
            );
        }
        (previous, previous_depth) = (Some(item), path.len());
    });
    doubts
}

/// Whether a line is the child, the sibling or the uncle of the one above depends on the width of a tab.
fn mixed_indentation(doc: &Document, previous: &Item, depth: usize, item: &Item) -> Option<Remark> {
    let has_tab = |item: &Item| {
        let line_start = doc.text[..item.indent.end].rfind('\n').map_or(0, |at| at + 1);
        doc.text[line_start..item.indent.end].contains('\t')
    };
    let opens_block = !matches!(previous.value, Content::Leaf(_));
    let could_nest = (opens_block || depth > 2) && previous.column > 0;
    (could_nest && !item.indent.is_empty() && has_tab(previous) != has_tab(item)).then(|| {
        let message = "tabs and spaces are mixed in the indentation, so the nesting is unclear";
        Remark::new(item.indent, message, "Indent these lines with spaces only.")
    })
}

/// `node:18 images.` below an unfinished sentence may be the rest of it.
fn key_or_text(doc: &Document, previous: &Item, item: &Item) -> Option<Remark> {
    mistyped_colon(doc, item).filter(|_| item.gap.is_empty())?;
    let key = doc.key(item);
    let text = doc.slice(previous.leaf()?.node.span);
    let is_finished = text.ends_with(['.', '!', '?', '"', '\'', '。', '！', '？']);
    let is_known = fields::is_familiar(key) || fields::respelled(key).is_some();
    (fields::is_prose(doc.key(previous)) && !is_finished && !is_known)
        .then(|| guards::key_or_text(item.label(), key))
}
