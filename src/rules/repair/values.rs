//! Finds a repair for each value that is not valid YAML, or the reason why there is none.

use super::{collections, grammar, keys, lists, prose, quotes, subject};
use crate::catalog::{Field, FieldType, RuleId};
use crate::rewrite::{Draft, Reading, Recovery, RepairOp};
use crate::rules::style::flow;
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, slips};
use crate::syntax::{Block, Collection, Flaw, Item, Line, Marker, Node, Path, Span};

/// Returns the possible repairs, and the faults that need a manual fix.
pub fn examine(draft: &Draft) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
    let mut survey = Survey { draft, proposals: Vec::new(), obstacles: Vec::new() };
    if draft.first_error.is_some() {
        survey.block(&draft.root, &[]);
    }
    (survey.proposals, survey.obstacles)
}

struct Survey<'a> {
    draft: &'a Draft<'a>,
    proposals: Vec<Diagnostic>,
    obstacles: Vec<Diagnostic>,
}

impl Survey<'_> {
    fn block(&mut self, block: &Block, path: &[usize]) {
        for (index, item) in
            block.items.iter().enumerate().filter(|(_, item)| item.first_error().is_some())
        {
            let outcome = match item.marker {
                Marker::Missing => Err(stray(self.draft, item, block)),
                _ => keys::next_key(self.draft, item, block.items.get(index + 1))
                    .and_then(|()| self.item(item, [path, &[index]].concat())),
            };
            self.obstacles.extend(outcome.err());
        }
    }

    fn item(&mut self, item: &Item, path: Path) -> Result<(), Diagnostic> {
        let draft = self.draft;
        if let Some(key) = item.key_node().filter(|key| key.flaw().is_some()) {
            if draft.slice(key.span).starts_with(['"', '\'']) {
                return Err(Diagnostic::new(
                    key.span,
                    "this key has an invalid backslash escape or a control character",
                )
                .help("Retype the key."));
            }
            let message = format!("the key {} needs quotes", excerpt(draft.slice(key.span)));
            self.propose(RepairOp::QuoteKey(path.clone()), key.span, message, RuleId::InvalidYaml);
        }
        let field = draft.kind.find_any_spelling(draft.key(item)).filter(|_| path.len() == 1);
        let is_text = field.is_some_and(|field| field.field_type.is_text())
            || collections::is_shell_test(draft, item);
        if path.len() == 1
            && lists::is_list_field(draft, item)
            && let Some(items) = lists::items(draft, item)
        {
            let message =
                format!("{} looks like a list, but is not valid YAML", subject(draft, item));
            let span = draft.typed_text(item).0;
            self.propose(RepairOp::Relist(path[0], items), span, message, RuleId::InvalidYaml);
            return Ok(());
        }
        match (item.block(), item.leaf().map(|leaf| &leaf.node)) {
            (Some(block), _)
                if (is_text && starts_like_prose(draft, block))
                    || self.is_text_item(item, &path) =>
            {
                self.quote_whole_value(item, path, field, Flaw::Colon)
            }
            (Some(block), _) => {
                self.block(block, &path);
                Ok(())
            }
            (_, Some(node)) => match node.first_error() {
                Some((flaw, _)) if node.flaw().is_some() || is_text => {
                    self.quote_whole_value(item, path, field, flaw)
                }
                Some(_) => self.inside_flow(item, node, path),
                None => Ok(()),
            },
            (None, None) => Ok(()),
        }
    }

    /// Whether `item` is a list item like `- Bash(git add: *)`, which YAML splits at the colon.
    fn is_text_item(&self, item: &Item, path: &[usize]) -> bool {
        let draft = self.draft;
        let (&[field, _], Some(first)) = (path, item.block().and_then(|map| map.items.first()))
        else {
            return false;
        };
        lists::is_list_field(draft, &draft.root.items[field])
            && matches!(item.marker, Marker::Dash(_))
            && lists::is_split_item(
                draft.slice(first.label()),
                draft.slice(draft.typed_text(item).0),
            )
    }

    /// Proposes a repair that treats the item's whole value as one string.
    fn quote_whole_value(
        &mut self,
        item: &Item,
        path: Path,
        field: Option<&Field>,
        flaw: Flaw,
    ) -> Result<(), Diagnostic> {
        let draft = self.draft;
        let (span, _) = draft.typed_text(item);
        if flaw == Flaw::Shallow {
            shallow_reading(draft, item, &path)?;
            return Err(Diagnostic::new(span, "the later lines of this value are not indented")
                .help("Indent them further than the key."));
        }
        if matches!(flaw, Flaw::Unsupported | Flaw::TooBig) || !item.properties.is_empty() {
            let help = "Put the value in quotes if it is text.";
            return Err(Diagnostic::new(
                span,
                format!(
                    "{} has a YAML anchor (`&`), tag (`!`) or `?` that skillfmt cannot read here",
                    subject(draft, item)
                ),
            )
            .help(help));
        }
        let recovery = recovery(draft, span)?;
        let joining = prose::reading(draft, item, field)?;
        is_only_text(draft, item, &path, field)?;
        let (recovery, reading) = reading(draft, item, field, recovery);
        let (span, cause) = cause(draft, span, flaw);
        let fault = if flaw == Flaw::Colon { RuleId::UnquotedColon } else { RuleId::InvalidYaml };
        self.propose(
            RepairOp::Respell(path, recovery, reading.max(joining)),
            span,
            format!("{} {cause}", subject(draft, item)),
            fault,
        );
        Ok(())
    }

    /// Proposes quotes for the invalid scalars in a flow collection whose brackets and commas are
    /// valid.
    fn inside_flow(&mut self, item: &Item, node: &Node, path: Path) -> Result<(), Diagnostic> {
        let draft = self.draft;
        if let Some(flaw) = node.flaw() {
            let message =
                format!("an item of {} {}", subject(draft, item), cause(draft, node.span, flaw).1);
            self.propose(
                RepairOp::Respell(path, recovery(draft, node.span)?, Reading::Certain),
                node.span,
                message,
                RuleId::InvalidYaml,
            );
        } else if let Some(inner) = node.flow().filter(|_| node.first_error().is_some()) {
            let broken = |node: &&Node| node.first_error().is_some();
            if let Some(remark) = flow::split_in_parentheses(draft, item, inner) {
                return Err(remark);
            }
            if inner.nodes().filter(broken).count()
                > inner.values().map(|(_, node)| node).filter(broken).count()
            {
                return Err(collections::problem(draft, item, node.span));
            }
            for (steps, value) in inner.values() {
                self.inside_flow(item, value, [path.as_slice(), &steps].concat())?;
            }
        }
        Ok(())
    }

    fn propose(&mut self, op: RepairOp, span: Span, message: String, rule: RuleId) {
        self.proposals.push(Diagnostic::new(span, message).of(rule).fix(op));
    }
}

/// Fails if the value may also contain a comment or a second key, or may be a list or a map.
fn is_only_text(
    draft: &Draft,
    item: &Item,
    path: &[usize],
    field: Option<&Field>,
) -> Result<(), Diagnostic> {
    let (span, _) = draft.typed_text(item);
    let (source, field_type) = (draft.slice(span), field.map(|field| field.field_type));
    prose::has_no_comment(draft, item, span)?;
    keys::near_permission(draft, item, span, draft)?;
    if field.is_some() && source.starts_with(": ") {
        let message = format!("{} has a second colon", subject(draft, item));
        return Err(Diagnostic::new(span, message).help("Remove it."));
    }
    let is_words =
        matches!(field_type, Some(FieldType::Prose | FieldType::Text | FieldType::Phrase));
    if !is_words && !field.is_some_and(|field| grammar::applies_to(draft, field)) {
        keys::second_pair(draft, item, path, span)?;
    }
    if collections::is_meant(source, field_type) && !collections::is_shell_test(draft, item) {
        return Err(collections::problem(draft, item, span));
    }
    Ok(())
}

/// How certain it is that the lines with too little indentation belong to the value. Inside
/// brackets, they always do.
fn shallow_reading(draft: &Draft, item: &Item, path: &[usize]) -> Result<Reading, Diagnostic> {
    if draft.text[item.value_start()..].starts_with(['[', '{']) {
        return Ok(Reading::Certain);
    }
    prose::reading(
        draft,
        item,
        draft.kind.find_any_spelling(draft.key(item)).filter(|_| path.len() == 1),
    )
}

fn recovery(draft: &Draft, span: Span) -> Result<Recovery, Diagnostic> {
    match draft.slice(span) {
        quoted if quoted.starts_with(['"', '\'']) => {
            quotes::recovery(quoted).ok_or_else(|| quotes::unclosed(span.start))
        }
        // On one line, `> 5 beds` may be text. If more lines follow, `>` is a block scalar header.
        text if text.contains('\n') && text.split(' ').next().is_some_and(quotes::is_header) => {
            Ok(Recovery::TextOnHeader)
        }
        _ => Ok(Recovery::AsTyped),
    }
}

/// How to recover the text of this invalid value, and whether that is certain or a guess.
fn reading(
    draft: &Draft,
    item: &Item,
    field: Option<&Field>,
    recovery: Recovery,
) -> (Recovery, Reading) {
    let (span, _) = draft.typed_text(item);
    let field_type = field.map(|field| field.field_type);
    let is_words =
        matches!(field_type, Some(FieldType::Prose | FieldType::Text | FieldType::Phrase));
    // Outside a text field, several lines are ambiguous: they may be one sentence, the commands of
    // a script or the items of a list.
    let has_ambiguous_lines =
        recovery == Recovery::AsTyped && !is_words && draft.slice(span).contains('\n');
    let may_be_a_list = !is_words && lists::quoted_row(draft, span).is_some();
    // With doubled quotes, or more text after the closing quote, we can only guess the meaning.
    let has_odd_quotes = matches!(recovery, Recovery::DoubleQuoted | Recovery::FirstLineQuoted);
    if has_ambiguous_lines && draft.kind.is_script(draft.key(item)) {
        (Recovery::Script, Reading::Guessed)
    } else if has_ambiguous_lines || may_be_a_list || has_odd_quotes {
        (recovery, Reading::Guessed)
    } else {
        (recovery, Reading::Certain)
    }
}

/// Whether a map's first key is really the start of a sentence.
fn starts_like_prose(draft: &Draft, block: &Block) -> bool {
    let is_word =
        |key: &str| key.starts_with(|c: char| c.is_ascii_lowercase()) && !key.contains(' ');
    block.kind == Collection::Map
        && block.items.first().is_some_and(|first| !is_word(draft.key(first)))
}

/// The span to highlight in a broken value, and the words that say what is wrong with it.
fn cause(draft: &Draft, value: Span, flaw: Flaw) -> (Span, String) {
    let source = draft.slice(value);
    let first = source.chars().next().unwrap_or_default();
    let mark = |at: Option<usize>| {
        at.map_or(value, |at| Span::new(value.start + at, value.start + at + 1))
    };
    match flaw {
        Flaw::Colon => {
            let at = source.find(": ").or(source.find(":\n")).or(source.rfind(':'));
            (mark(at), "contains `: `, which YAML reads as the end of a key".into())
        }
        Flaw::Flow if first == '[' => {
            (mark(Some(0)), "starts with `[`, so YAML tries to read it as a list".into())
        }
        Flaw::Flow if first == '{' => {
            (mark(Some(0)), "starts with `{`, so YAML tries to read it as a map".into())
        }
        Flaw::Indicator | Flaw::Flow => {
            (mark(Some(0)), format!("starts with {first}, which is a special character in YAML"))
        }
        Flaw::Bracket => (value, "contains a bracket, which needs quotes in YAML here".into()),
        Flaw::Tab => (mark(source.find('\t')), "contains a tab".into()),
        Flaw::Unprintable => (value, "contains a control character".into()),
        Flaw::StrayQuote | Flaw::UnclosedQuote => {
            (value, "has unbalanced or misplaced quotes".into())
        }
        Flaw::Escape => (
            mark(source.find('\\')),
            "contains a backslash escape that is not valid in YAML".into(),
        ),
        _ => (value, "continues on lines that YAML does not read as part of it".into()),
    }
}

/// The diagnostic for a line that does not belong to any key.
fn stray(draft: &Draft, item: &Item, block: &Block) -> Diagnostic {
    let Some(line) = Line::at(&draft.text, item.indent.start, draft.inner().end) else {
        return Diagnostic::new(item.span(), "this line is not YAML").help("Remove it.");
    };
    let column = block.items.first().map_or(0, |first| first.column);
    let (message, help) = match block.kind {
        _ if line.text.starts_with("--- ") => (
            "this line has dashes where its key should be",
            "Put the key back, as in `license: MIT`, or remove the line.",
        ),
        _ if line.text.starts_with("---") || line.text.starts_with("...") => (
            "this line starts with `---` or `...`, but does not end the frontmatter",
            "Remove it, or put the closing `---` on a line of its own.",
        ),
        _ if line.column != column => (
            "this line is indented differently from the lines above it",
            "Indent it like the other keys or list items at its level.",
        ),
        Collection::List => (
            "this line is inside a list, but does not start with `- `",
            "Start it with `- `, or move it left if it is a key of the level above.",
        ),
        Collection::Map if line.is_dash() => (
            "this list item is at the same level as the keys around it",
            "Indent it under the key that it belongs to.",
        ),
        Collection::Map => return prose::no_key(draft, &line),
    };
    Diagnostic::new(line.content, message).help(help)
}

/// Indents the continuation lines of values where they have too little indentation.
pub fn indent_values(draft: &Draft, found: &mut Vec<Diagnostic>) {
    if !slips::obstacles(draft).is_empty() {
        return;
    }
    draft.root.walk(&mut |path, item| {
        let is_shallow = item.leaf().is_some_and(|leaf| leaf.node.flaw() == Some(Flaw::Shallow));
        if is_shallow && let Ok(reading) = shallow_reading(draft, item, path) {
            let message =
                format!("the later lines of {} are not indented under it", subject(draft, item));
            found.push(
                Diagnostic::new(item.label(), message)
                    .of(RuleId::InvalidYaml)
                    .fix(RepairOp::Indent(path.to_vec(), reading)),
            );
        }
    });
}

/// Repairs all broken values or none, so that a file is not changed if it would stay unreadable.
pub fn respell_values(draft: &Draft, found: &mut Vec<Diagnostic>) {
    let (proposals, obstacles) = examine(draft);
    if obstacles.is_empty()
        && slips::obstacles(draft).is_empty()
        && super::rich_text::first_entity(draft).is_none()
    {
        found.extend(proposals);
    }
}
