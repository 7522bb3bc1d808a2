//! Detects mixed tabs and spaces, where the nesting depends on the tab width in the author's
//! editor.

use crate::rewrite::Draft;
use crate::rules::Diagnostic;
use crate::syntax::{Content, Item, Line, Span, is_blank, lines};

/// Reports `item` if the tab width decides how it is nested relative to `previous`.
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

/// Like [`mixed_indentation`], but for lines that look like nested keys and that our parser reads
/// as one string.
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
        if !parent.is_some_and(|parent| parent.starts_block_scalar) {
            openers.extend(Opener::of(&line, indent));
        }
    }
    None
}

/// The width of a line's indentation if a tab is 2 columns (`narrow`) or 8 columns (`wide`).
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

/// A line that seems to start a nested block, such as `key:` or `- item`.
struct Opener {
    indent: Indent,
    starts_block_scalar: bool,
}

impl Opener {
    fn of(line: &Line, indent: Indent) -> Option<Self> {
        let uncommented = line.text.split(" #").flat_map(|part| part.split("\t#")).next()?;
        let bare = uncommented.trim_end_matches(is_blank).trim_end();
        let starts_block_scalar = bare.trim_end_matches(['-', '+']).ends_with(['|', '>']);
        let opens = starts_block_scalar || bare.starts_with('-') || bare.ends_with([':', '：']);
        opens.then_some(Self { indent, starts_block_scalar })
    }
}

fn unclear_nesting(indent: Span) -> Diagnostic {
    let message = "tabs and spaces are mixed in the indentation, so the nesting is unclear";
    Diagnostic::new(indent, message).help("Indent these lines with spaces only.")
}
