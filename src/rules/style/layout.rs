//! `layout`: indentation, spacing and blank lines.

use crate::rewrite::{Draft, Operation, ValueOp};
use crate::rules::Diagnostic;
use crate::syntax::{Block, Content, Item, Leaf, Line, Marker, NodeKind, Span, Tail, lines};

pub fn plan(draft: &Draft, found: &mut Vec<Diagnostic>) {
    let mut layout = Layout { draft, operations: Vec::new(), first: None };
    // Keep the indentation if a key starts with `---` or `...`. In column 0 it would end the
    // document.
    let is_marker = |item: &&Item| {
        ["---", "..."].iter().any(|marker| draft.slice(item.label()).starts_with(marker))
    };
    let column = draft.root.items.iter().find(is_marker).map_or(0, |item| item.column);
    layout.block(&draft.root, column, Gap::Top);
    if let Some(span) = layout.first {
        let uneven = Diagnostic::new(span, "the spacing or indentation is inconsistent");
        found.push(Diagnostic { operations: layout.operations, ..uneven });
    }
}

/// The position of a run of blank lines and comment lines.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Gap {
    /// Above the first field.
    Top,
    /// Between a key and its value.
    Opening,
    BetweenItems,
}

struct Layout<'a> {
    draft: &'a Draft<'a>,
    operations: Vec<Operation>,
    first: Option<Span>,
}

impl Layout<'_> {
    fn push(&mut self, span: Span, op: ValueOp) {
        self.first.get_or_insert(span);
        self.operations.push(op.into());
    }

    fn respace(&mut self, span: Span, width: usize) {
        if span.len() != width {
            self.push(span, ValueOp::Respace { span, width });
        }
    }

    fn trim_end(&mut self, span: Span) {
        self.respace(Span::new(span.trim_end(&self.draft.text).end, span.end), 0);
    }

    fn block(&mut self, block: &Block, column: usize, first_gap: Gap) {
        for (index, item) in block.items.iter().enumerate() {
            self.trivia(
                &item.above,
                column,
                if index == 0 { first_gap } else { Gap::BetweenItems },
            );
            self.item(item, column);
        }
        self.trivia(
            &block.below,
            column,
            if block.items.is_empty() { Gap::Opening } else { Gap::BetweenItems },
        );
    }

    fn trivia(&mut self, run: &[Tail], column: usize, gap: Gap) {
        for (index, line) in run.iter().enumerate() {
            if line.has_comment() {
                self.respace(line.blanks, column);
                self.trim_end(line.comment);
            } else if keeps_blank_line(run, index, gap) {
                self.respace(line.blanks, 0);
            } else {
                self.push(line.span(), ValueOp::DropBlankLine(line.span()));
            }
        }
    }

    fn tail(&mut self, tail: &Tail) {
        self.respace(tail.blanks, usize::from(tail.has_comment()));
        self.trim_end(tail.comment);
    }

    fn item(&mut self, item: &Item, column: usize) {
        let shares_line = !self.draft.text[..item.indent.start].ends_with('\n');
        if !shares_line {
            self.respace(item.indent, column);
        }
        if let Marker::Key { colon, .. } = item.marker {
            self.respace(Span::new(colon.start, colon.end - 1), 0);
        }
        self.respace(item.gap, usize::from(!item.gap.is_empty()));
        let inner = column + self.draft.step_below(item);
        match &item.value {
            Content::Empty(tail) => self.tail(tail),
            Content::Nested { tail, block } => {
                tail.iter().for_each(|tail| self.tail(tail));
                self.block(block, inner, Gap::Opening);
            }
            Content::Leaf(leaf) => self.leaf(leaf, item.column, column, inner),
        }
    }

    fn leaf(&mut self, leaf: &Leaf, old_column: usize, column: usize, inner: usize) {
        let mut shift = (old_column, column);
        if let Some((descent, (first, rest))) =
            leaf.descent.as_ref().and_then(|descent| Some((descent, descent.tails.split_first()?)))
        {
            self.tail(first);
            self.trivia(rest, inner, Gap::Opening);
            self.respace(descent.indent, inner);
            shift = (descent.indent.len(), inner);
        }
        let draft = self.draft;
        let source = draft.slice(leaf.node.span);
        if source.contains('\n') {
            for (index, line) in lines(&draft.text, leaf.node.span).enumerate() {
                let width = match leaf.node.kind {
                    _ if line.is_empty() => 0,
                    NodeKind::Flow(_) => {
                        (line.spaces + shift.1).saturating_sub(shift.0).max(column + 1)
                    }
                    _ => inner,
                };
                self.value_line(line, (index > 0).then_some(width));
            }
        }
        self.tail(&leaf.tail);
        if let NodeKind::BlockScalar { indent } = leaf.node.kind {
            let has_indent_indicator = source.contains(|c: char| c.is_ascii_digit());
            self.block_scalar(
                leaf.lines,
                indent,
                if has_indent_indicator {
                    column + indent - old_column
                } else {
                    column + draft.indent_width
                },
            );
        }
    }

    /// Fixes the indentation and trailing spaces of one line of a plain, quoted or flow value. This
    /// is safe because YAML ignores the whitespace at both ends of such a line.
    fn value_line(&mut self, line: Line, indent: Option<usize>) {
        if line.is_empty() && indent.is_some() {
            // On a blank line, remove tabs as well as spaces. A tab left at the start of the line
            // would be read as indentation.
            let blanks = self
                .draft
                .slice(line.indent)
                .chars()
                .take_while(|c| matches!(c, ' ' | '\t'))
                .count();
            if blanks == line.indent.len() {
                self.respace(line.indent, 0);
            }
            return;
        }
        if let Some(width) = indent {
            self.respace(Span::new(line.start(), line.start() + line.spaces), width);
        }
        let ends_in_escape = line.text.trim_end().ends_with('\\');
        if !line.eol.is_empty() && !ends_in_escape {
            self.trim_end(line.content);
        }
    }

    fn block_scalar(&mut self, span: Span, old: usize, new: usize) {
        for line in lines(&self.draft.text, span) {
            let is_blank = line.content.end - line.start() <= old;
            let margin = Span::new(line.start(), line.start() + line.spaces.min(old));
            self.respace(margin, if is_blank { 0 } else { new });
        }
    }
}

/// Whether to keep this blank line. One is kept above a comment, and one below the comments at the
/// top of the frontmatter.
fn keeps_blank_line(run: &[Tail], index: usize, gap: Gap) -> bool {
    let follows_comment = || run[..index].iter().rev().any(Tail::has_comment);
    match run.get(index + 1) {
        Some(next) => next.has_comment() && (gap == Gap::BetweenItems || follows_comment()),
        None => gap == Gap::Top && follows_comment(),
    }
}
