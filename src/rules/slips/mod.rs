//! Finds "slips": known fields that a typing mistake has put where no loader reads them.
//!
//! Every repair checks for slips before it treats something as text, so that it never turns a field
//! into part of another field's value.

mod dead;
mod fit;
mod mention;
mod restore;
mod weigh;

use crate::rewrite::Draft;
use crate::syntax::{Item, Line, Marker, Span, field_name, line_start, lines};
use fit::Fit;
use mention::Mention;
use weigh::{Certainty, weigh};

pub use dead::dead_fields;
pub use fit::ends_sentence;
pub use mention::{BULLETS, is_decoration, starts_comment};
pub use restore::{obstacles, restore};

/// A possibly misplaced field: a field's name that is not a top-level key, but is not clearly prose
/// either, like `model` in `description: Sows peas. model: opus`.
pub struct Slip<'a> {
    mention: Mention,
    certainty: Certainty,
    line: Line<'a>,
    /// The next line that is neither blank nor a comment.
    below: Option<Line<'a>>,
    /// The items that contain this field name, outermost first. Empty in a comment between fields.
    parents: Vec<&'a Item>,
}

/// Returns the possibly misplaced fields in the frontmatter, in source order.
pub fn find<'a>(draft: &'a Draft) -> Vec<Slip<'a>> {
    find_in(draft, draft.inner())
}

/// Whether the value of `item` may contain a misplaced field, which would be lost if the whole
/// value were treated as text.
pub fn found_in(draft: &Draft, item: &Item) -> bool {
    let start = line_start(&draft.text[..item.indent.end]);
    let slips = find_in(draft, Span::new(start, item.span().end));
    slips.iter().any(|slip| slip.mention.key.start >= item.label().end)
}

fn find_in<'a>(draft: &'a Draft, within: Span) -> Vec<Slip<'a>> {
    let mut slips: Vec<Slip> = Vec::new();
    let mut rest = lines(&draft.text, within).filter(|line| !line.is_empty());
    // While inside the indented value of a misplaced field: that field's name, and the indentation.
    let mut open: Option<(&str, usize)> = None;
    while let Some(line) = rest.next() {
        // Limit the lookahead, because it is repeated for each line of a long comment.
        let below = rest.clone().take(8).find(|next| !next.is_comment());
        let mut found = on_line(draft, line, below);
        open = open.filter(|(_, column)| line.column >= *column);
        if let Some((owner, _)) = open {
            found.retain(|slip| slip.mention.field.affects_permissions() && slip.name() != owner);
        }
        if let (Some(last), Some(below)) = (found.last(), below)
            && last.has_value_below()
            && below.column > 0
        {
            open = Some((last.name(), below.column));
        }
        slips.extend(found);
    }
    slips
}

/// Finds the misplaced fields on one line. It scans from right to left, because each value ends
/// where the next field starts.
fn on_line<'a>(draft: &'a Draft, line: Line<'a>, below: Option<Line<'a>>) -> Vec<Slip<'a>> {
    /// The most field names to examine on one line, to avoid quadratic time. Any further ones count
    /// as doubtful.
    const MOST: usize = 64;
    let (mut slips, mut limit, mut mentions) = (Vec::new(), line.text.len(), 0);
    // In a valid file, most lines start with a real key. Skip that key, since it is not misplaced.
    let is_sound = draft.first_error.is_none() && line.column == 0;
    let own_key = field_name(line.text)
        .filter(|key| is_sound && draft.field(key).is_some() && draft.kind.is_known_key(key));
    for end in mention::candidates(line.text) {
        if own_key.is_some_and(|key| key.len() == end && line.text[end..].starts_with(": ")) {
            continue;
        }
        let value_line = below.as_ref().filter(|_| slips.is_empty());
        let Some(mention) = mention::ending_at(draft.kind, &line, end, limit, value_line) else {
            continue;
        };
        let parents = draft.root.items_at(mention.key.start);
        if parents.first().is_some_and(|top| is_key_of(top, &mention)) {
            continue;
        }
        mentions += 1;
        let certainty = if mentions > MOST {
            Some(Certainty::Doubtful)
        } else {
            weigh(draft, &line, &mention, &parents)
        };
        if let Some(certainty) = certainty {
            limit = mention.typed.start.saturating_sub(line.content.start);
            slips.push(Slip { mention, certainty, line, below, parents });
        }
    }
    slips.reverse();
    slips
}

/// Whether YAML reads the mentioned field name as the key of `item`, even if it is misspelled or
/// has marks such as `**` around it.
fn is_key_of(item: &Item, mention: &Mention) -> bool {
    let Marker::Key { key, .. } = &item.marker else { return false };
    mention.starts_line
        && key.flaw().is_none()
        && key.span.contains(mention.key)
        && (key.span == mention.key || key.span.end <= mention.typed.end)
}

impl Slip<'_> {
    fn name(&self) -> &'static str {
        &self.mention.field.name
    }

    fn has_value_below(&self) -> bool {
        self.mention.value.is_empty() && self.mention.fit > Fit::None
    }

    /// Whether YAML reads this field name as a key in a nested map.
    fn is_nested_key(&self) -> bool {
        self.parents.last().is_some_and(|item| is_key_of(item, &self.mention))
    }

    /// Whether this field name is inside a flow collection (`[...]` or `{...}`).
    fn is_in_brackets(&self, draft: &Draft) -> bool {
        let Some(parent) = self.parents.last() else { return false };
        let before = draft.slice(Span::new(parent.value_start(), self.mention.key.start));
        /// Brackets are not counted in longer text, because that would take quadratic time.
        const LONGEST: usize = 4096;
        let is_open = || before.matches(['[', '{']).count() > before.matches([']', '}']).count();
        before.starts_with(['[', '{'])
            && !draft.kind.is_text(draft.key(parent))
            && (before.len() > LONGEST || is_open())
    }

    /// Whether this field name follows a non-YAML comment marker such as `//`, or has only symbols
    /// before it on its line.
    fn is_commented_out(&self, draft: &Draft) -> bool {
        let before = draft.slice(Span::new(self.line.content.start, self.mention.key.start));
        let is_only_symbols = !self.mention.starts_line && !before.contains(char::is_alphanumeric);
        let follows_space = |at: usize| at == 0 || before[..at].ends_with(char::is_whitespace);
        let opens = |(at, _): (usize, char)| {
            let rest = &before[at..];
            (starts_comment(rest) || rest == "--")
                && (follows_space(at) || !rest.contains(char::is_alphanumeric))
        };
        is_only_symbols || before.char_indices().any(opens)
    }

    fn is_in_comment(&self, draft: &Draft) -> bool {
        let Some(parent) = self.parents.last() else { return true };
        let at = self.mention.key.start;
        let is_text = parent.leaf().is_some_and(|leaf| {
            leaf.node.span.contains(Span::at(at)) || leaf.lines.contains(Span::at(at))
        });
        !is_text && draft.slice(Span::new(self.line.start(), at)).contains('#')
    }
}
