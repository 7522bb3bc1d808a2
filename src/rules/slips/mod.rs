//! Known fields that a slip of the hand has put where no loader reads them.
//!
//! Every repair asks here before it takes anything for text, so that none can swallow a field.

mod dead;
mod fit;
mod mention;
mod restore;

use crate::catalog::Holds;
use crate::rewrite::Draft;
use crate::syntax::{Item, Line, Marker, Span, lines};
use fit::Fit;
use mention::{Mention, Spelling};

pub use dead::dead_fields;
pub use fit::ends_sentence;
pub use mention::BULLETS;
pub use restore::{obstacles, restore};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Certainty {
    /// No sentence would read like this.
    Field,
    /// It may be a field or prose.
    Doubtful,
}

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
    let start = draft.text[..item.indent.end].rfind('\n').map_or(0, |at| at + 1);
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
            found.retain(|slip| slip.mention.field.controls && slip.name() != owner);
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
    for end in mention::candidates(line.text) {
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

/// `None` for prose.
fn weigh(draft: &Draft, line: &Line, mention: &Mention, hosts: &[&Item]) -> Option<Certainty> {
    let Mention { field, fit, spelling, .. } = *mention;
    let is_dialogue = draft.dialogue.contains(line.start()) && fit < Fit::Close;
    let may_be_a_word = field.in_prose || is_dialogue || draft.field(&field.name).is_some();
    let before = draft.slice(Span::new(line.content.start, mention.key.start));
    let is_quoted_code = !mention.starts_line && before.matches('`').count() % 2 == 1;
    if (spelling != Spelling::Compound && may_be_a_word) || (is_quoted_code && fit < Fit::Close) {
        None
    } else if !mention.has_colon {
        without_colon(draft, line, mention, hosts)
    } else if mention.starts_line {
        at_line_start(line, mention)
    } else {
        inside_line(mention, lead(draft, line, mention, hosts))
    }
}

fn without_colon(
    draft: &Draft,
    line: &Line,
    mention: &Mention,
    hosts: &[&Item],
) -> Option<Certainty> {
    let at_margin = mention.starts_line && line.column == 0;
    let fits = mention.fit >= Fit::Close;
    let is_set_off = lead(draft, line, mention, hosts) == Lead::Finished;
    match mention.spelling {
        Spelling::Compound if at_margin && fits => Some(Certainty::Field),
        Spelling::Compound if at_margin || (fits && (is_set_off || mention.starts_line)) => {
            Some(Certainty::Doubtful)
        }
        Spelling::Word if at_margin && fits && is_set_off => Some(Certainty::Field),
        Spelling::Word if mention.starts_line && mention.fit == Fit::Certain => {
            Some(Certainty::Doubtful)
        }
        _ => None,
    }
}

fn at_line_start(line: &Line, mention: &Mention) -> Option<Certainty> {
    let fits = mention.fit >= Fit::Close;
    let is_listed = line.column > 0 && line.text.starts_with(|c| BULLETS.contains(c));
    match mention.spelling {
        Spelling::Loose if !fits || mention.is_inert => None,
        Spelling::Loose if line.column == 0 => Some(Certainty::Field),
        Spelling::Loose => Some(Certainty::Doubtful),
        // A description may list what the skill takes.
        Spelling::Word if is_listed && !fits => None,
        Spelling::Word if is_listed && mention.fit < Fit::Certain => Some(Certainty::Doubtful),
        _ if mention.fit == Fit::None => Some(Certainty::Doubtful),
        _ => Some(Certainty::Field),
    }
}

fn inside_line(mention: &Mention, lead: Lead) -> Option<Certainty> {
    use {Lead::*, Spelling::*};
    match (mention.spelling, lead, mention.fit) {
        (Compound, Unfinished, _) | (Compound, _, Fit::None) => Some(Certainty::Doubtful),
        (Compound, ..) => Some(Certainty::Field),
        (_, _, Fit::None) => None,
        (Word, Finished, _) | (Word, Glued, Fit::Certain) => Some(Certainty::Field),
        _ if mention.is_inert => None,
        (Word, Glued, Fit::Close) if mention.field.name == "description" => Some(Certainty::Field),
        (Word, Unfinished, Fit::Close) | (Loose, Finished, Fit::Close) => Some(Certainty::Doubtful),
        (Word, Unfinished, Fit::Certain) | (Loose, _, Fit::Certain) => Some(Certainty::Doubtful),
        _ => None,
    }
}

/// What stands before a mention.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lead {
    /// A whole sentence or a whole value.
    Finished,
    /// A sentence that could go on.
    Unfinished,
    /// A letter, so that it may be the end of a longer word.
    Glued,
}

fn lead(draft: &Draft, line: &Line, mention: &Mention, hosts: &[&Item]) -> Lead {
    let Some(host) = hosts.last() else { return Lead::Unfinished };
    let value = Span::new(host.value_start(), mention.typed.start);
    let value = draft.slice(value).trim_end();
    let holds =
        hosts.first().and_then(|top| draft.kind.respelled(draft.key(top))).map(|field| field.holds);
    let is_prose = matches!(holds, Some(Holds::Prose));
    let is_glued = mention.typed.start == mention.key.start && !mention.starts_line;
    let letter_before = draft.slice(Span::new(line.start(), mention.key.start)).chars().next_back();
    if is_glued && letter_before.is_some_and(|c| c.is_ascii_alphabetic()) {
        // `MITmodel` is no word, where `submodel` is one.
        let is_seam = letter_before.is_some_and(char::is_uppercase) && mention.fit >= Fit::Close;
        let is_whole =
            !is_prose && hosts.len() == 1 && holds.is_some() && mention.fit >= Fit::Close;
        return if is_seam || is_whole { Lead::Finished } else { Lead::Glued };
    }
    let is_closed = fit::ends_sentence(value) || value.ends_with(['"', '\'', ')', ']', '}', '>']);
    let is_one_value = holds.is_some_and(Holds::is_list) || !value.contains(char::is_whitespace);
    let is_whole = !is_prose && is_one_value && !value.is_empty() && !value.ends_with(',');
    let key_before = value.rsplit(' ').nth(1).and_then(|word| word.strip_suffix(':'));
    if is_closed
        || is_whole
        || is_glued
        || key_before.is_some_and(|key| draft.kind.is_familiar(key))
    {
        Lead::Finished
    } else {
        Lead::Unfinished
    }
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
        before.starts_with(['[', '{'])
            && !draft.kind.is_text(draft.key(host))
            && before.matches(['[', '{']).count() > before.matches([']', '}']).count()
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
