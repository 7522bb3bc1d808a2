//! Nesting that depends on how wide the author's editor shows a tab.

use crate::rewrite::Draft;
use crate::rules::Diagnostic;
use crate::syntax::{Content, Item, Line, Span, is_blank, lines};

/// Whether a line is the child, the sibling or the uncle of the one above depends on the width of a tab.
pub fn mixed_indentation(
    draft: &Draft,
    previous: &Item,
    depth: usize,
    item: &Item,
) -> Option<Diagnostic> {
    let has_tab = |item: &Item| {
        let line_start = draft.text[..item.indent.end].rfind('\n').map_or(0, |at| at + 1);
        draft.text[line_start..item.indent.end].contains('\t')
    };
    let opens_block = !matches!(previous.value, Content::Leaf(_));
    let could_nest = (opens_block || depth > 2) && previous.column > 0;
    (could_nest && !item.indent.is_empty() && has_tab(previous) != has_tab(item))
        .then(|| unclear_nesting(item.indent))
}

/// The same for lines that only look like nested keys, which the tree takes for one text.
pub fn mixed_in_text(draft: &Draft) -> Option<Diagnostic> {
    let mut openers: Vec<Opener> = Vec::new();
    let mut is_unclear = false;
    for line in lines(&draft.text, draft.inner()).filter(|line| !line.is_trivia()) {
        let indent = Indent::of(draft, &line);
        while openers.last().is_some_and(|opener| indent.ends(opener.indent)) {
            openers.pop();
        }
        let parent = openers.last();
        is_unclear &= line.column > 0;
        is_unclear |= parent.is_some_and(|parent| !indent.is_inside(parent.indent));
        if is_unclear && line.text.contains([':', '：']) {
            return Some(unclear_nesting(line.indent));
        }
        if !parent.is_some_and(|parent| parent.holds_text) {
            openers.extend(Opener::of(&line, indent));
        }
    }
    None
}

/// A line's indentation where a tab is two columns, and where it is eight.
#[derive(Clone, Copy)]
struct Indent {
    narrow: usize,
    wide: usize,
}

impl Indent {
    fn of(draft: &Draft, line: &Line) -> Self {
        let tabs = draft.slice(line.indent).matches('\t').count();
        Self { narrow: line.column, wide: line.column + 6 * tabs }
    }

    fn is_inside(self, outer: Self) -> bool {
        self.narrow > outer.narrow && self.wide > outer.wide
    }

    fn ends(self, outer: Self) -> bool {
        self.narrow <= outer.narrow && self.wide <= outer.wide
    }
}

/// A line that looks as if the deeper lines below belonged to it.
struct Opener {
    indent: Indent,
    holds_text: bool,
}

impl Opener {
    fn of(line: &Line, indent: Indent) -> Option<Self> {
        let uncommented = line.text.split(" #").flat_map(|part| part.split("\t#")).next()?;
        let bare = uncommented.trim_end_matches(is_blank).trim_end();
        let holds_text = bare.trim_end_matches(['-', '+']).ends_with(['|', '>']);
        let opens = holds_text || bare.starts_with('-') || bare.ends_with([':', '：']);
        opens.then_some(Self { indent, holds_text })
    }
}

fn unclear_nesting(indent: Span) -> Diagnostic {
    let message = "tabs and spaces are mixed in the indentation, so the nesting is unclear";
    Diagnostic::new(indent, message).help("Indent these lines with spaces only.")
}
