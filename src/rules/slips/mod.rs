//! Known fields that a slip of the hand has put where no loader reads them.
//!
//! Every repair asks here before it takes anything for text, so that none can swallow a field.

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
pub use mention::{BULLETS, is_ornament, starts_comment};
pub use restore::{obstacles, restore};

/// A mention that is not plainly prose, and not a top-level key.
pub struct Slip<'a> {
    mention: Mention,
    certainty: Certainty,
    line: Line<'a>,
    /// The next line that is neither blank nor a comment.
    below: Option<Line<'a>>,
    /// The items that it lies in, outermost first. None, for a comment between two fields.
    hosts: Vec<&'a Item>,
}

/// The slips of the frontmatter, in order.
pub fn find<'a>(draft: &'a Draft) -> Vec<Slip<'a>> {
    find_in(draft, draft.inner())
}

/// Whether taking `item` for text could swallow a field.
pub fn lies_in(draft: &Draft, item: &Item) -> bool {
    let start = line_start(&draft.text[..item.indent.end]);
    let slips = find_in(draft, Span::new(start, item.span().end));
    slips.iter().any(|slip| slip.mention.key.start >= item.label().end)
}

fn find_in<'a>(draft: &'a Draft, within: Span) -> Vec<Slip<'a>> {
    let mut slips: Vec<Slip> = Vec::new();
    let mut rest = lines(&draft.text, within).filter(|line| !line.is_empty());
    // The last slip whose value is on the lines below it, and how far those are indented.
    let mut open: Option<(&str, usize)> = None;
    while let Some(line) = rest.next() {
        // Comments can run long, and the line after them is asked for once each.
        let below = rest.clone().take(8).find(|next| !next.is_comment());
        let mut found = on_line(draft, line, below);
        open = open.filter(|(_, column)| line.column >= *column);
        if let Some((owner, _)) = open {
            found.retain(|slip| slip.mention.field.controls() && slip.name() != owner);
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

/// Read from the right, because a value ends where the next field starts.
fn on_line<'a>(draft: &'a Draft, line: Line<'a>, below: Option<Line<'a>>) -> Vec<Slip<'a>> {
    /// A line with more mentions is about fields, and looking at each would take quadratic time.
    const MOST: usize = 64;
    let (mut slips, mut limit, mut mentions) = (Vec::new(), line.text.len(), 0);
    // Most lines of a sound file start with a field's own key, which is no slip.
    let is_sound = draft.first_error.is_none() && line.column == 0;
    let own_key = field_name(line.text)
        .filter(|key| is_sound && draft.field(key).is_some() && draft.kind.is_familiar(key));
    for end in mention::candidates(line.text) {
        if own_key.is_some_and(|key| key.len() == end && line.text[end..].starts_with(": ")) {
            continue;
        }
        let value_line = below.as_ref().filter(|_| slips.is_empty());
        let Some(mention) = mention::ending_at(draft.kind, &line, end, limit, value_line) else {
            continue;
        };
        let hosts = draft.root.items_at(mention.key.start);
        if hosts.first().is_some_and(|top| is_key_of(top, &mention)) {
            continue;
        }
        mentions += 1;
        let certainty = if mentions > MOST {
            Some(Certainty::Doubtful)
        } else {
            weigh(draft, &line, &mention, &hosts)
        };
        if let Some(certainty) = certainty {
            limit = mention.typed.start.saturating_sub(line.content.start);
            slips.push(Slip { mention, certainty, line, below, hosts });
        }
    }
    slips.reverse();
    slips
}

/// Whether the mention is the sound key of `item`, however misspelled or dressed.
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

    /// Whether YAML reads it as a key, only not at the top level.
    fn is_nested_key(&self) -> bool {
        self.hosts.last().is_some_and(|item| is_key_of(item, &self.mention))
    }

    /// Whether it stands between the brackets of a flow collection.
    fn is_in_brackets(&self, draft: &Draft) -> bool {
        let Some(host) = self.hosts.last() else { return false };
        let before = draft.slice(Span::new(host.value_start(), self.mention.key.start));
        /// Past this, counting for each slip would take quadratic time.
        const LONGEST: usize = 4096;
        let is_open = || before.matches(['[', '{']).count() > before.matches([']', '}']).count();
        before.starts_with(['[', '{'])
            && !draft.kind.is_text(draft.key(host))
            && (before.len() > LONGEST || is_open())
    }

    /// Whether the text before it on its line starts a comment in another syntax, or is only symbols.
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
        let Some(host) = self.hosts.last() else { return true };
        let at = self.mention.key.start;
        let is_text = host.leaf().is_some_and(|leaf| {
            leaf.node.span.contains(Span::at(at)) || leaf.lines.contains(Span::at(at))
        });
        !is_text && draft.slice(Span::new(self.line.start(), at)).contains('#')
    }
}
