//! Decides whether a mention of a field's name is meant as that field, or is just prose.

use super::fit::{self, Fit};
use super::mention::{BULLETS, Mention, Spelling};
use crate::catalog::{Field, FieldType};
use crate::rewrite::Draft;
use crate::syntax::{Item, Line, Span};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    /// It is certainly a field, because no sentence would look like this.
    Field,
    /// It may be a field or prose.
    Doubtful,
}

/// The kind of text that comes directly before a field's name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Lead {
    /// A complete sentence or a complete value.
    Finished,
    /// Several words of a value that is not a sentence.
    Words,
    /// A sentence that could continue.
    Unfinished,
    /// A letter with no space after it, so the mention may be the end of a longer word.
    Glued,
    /// An open bracket or quote.
    Enclosing,
    /// An open backtick, which means that the text only talks about the field.
    Code,
}

/// How certain it is that a field's name is meant as that field. Returns `None` if it is prose.
/// `parents` are the items that contain the name, outermost first.
pub fn weigh(
    draft: &Draft,
    line: &Line,
    mention: &Mention,
    parents: &[&Item],
) -> Option<Certainty> {
    let top = parents.first().and_then(|top| draft.kind.find_any_spelling(draft.key(top)));
    let lead = lead(draft, line, mention, parents, top);
    if lead == Lead::Code || is_ordinary_word(draft, line, mention, top) {
        return None;
    }
    let certainty = if !mention.has_colon {
        without_colon(line, mention, lead)
    } else if mention.starts_line {
        at_line_start(line, mention)
    } else {
        inside_line(mention, lead)
    }?;
    let is_set = draft.field(&mention.field.name).is_some();
    match mention.spelling {
        Spelling::NearMiss => Some(Certainty::Doubtful),
        Spelling::Word | Spelling::Loose
            if is_set && (certainty == Certainty::Doubtful || mention.fit < Fit::Close) =>
        {
            None
        }
        _ if is_set => Some(Certainty::Doubtful),
        _ => Some(certainty),
    }
}

/// Whether the field's name is used as an ordinary word here, regardless of the text before it.
fn is_ordinary_word(draft: &Draft, line: &Line, mention: &Mention, top: Option<&Field>) -> bool {
    let in_prose = top.is_some_and(|top| top.field_type == FieldType::Prose);
    let is_spoken = draft.dialogue.contains(line.start());
    match mention.spelling {
        Spelling::Compound => false,
        Spelling::NearMiss => mention.fit < Fit::Close,
        _ if mention.field.in_prose && in_prose => !draft.slice(mention.value).starts_with('['),
        Spelling::Word => is_spoken && mention.fit < Fit::Close,
        Spelling::Loose => is_spoken && mention.fit < Fit::Certain,
    }
}

fn without_colon(line: &Line, mention: &Mention, lead: Lead) -> Option<Certainty> {
    let is_unindented = mention.starts_line && line.column == 0;
    let (fits, is_certain) = (mention.fit >= Fit::Close, mention.fit == Fit::Certain);
    let follows_finished_text = lead == Lead::Finished;
    let is_doubtful = match mention.spelling {
        Spelling::Compound if is_unindented && fits => return Some(Certainty::Field),
        Spelling::Word if is_unindented && fits && follows_finished_text => {
            return Some(Certainty::Field);
        }
        Spelling::Compound | Spelling::NearMiss => {
            is_unindented || is_certain || (fits && (follows_finished_text || mention.starts_line))
        }
        Spelling::Word => mention.starts_line && is_certain,
        Spelling::Loose => mention.starts_line && fits && mention.field.affects_permissions(),
    };
    if is_doubtful { Some(Certainty::Doubtful) } else { None }
}

fn at_line_start(line: &Line, mention: &Mention) -> Option<Certainty> {
    let fits = mention.fit >= Fit::Close;
    let is_listed = line.column > 0 && line.text.starts_with(|c| BULLETS.contains(c));
    match mention.spelling {
        Spelling::Loose if !fits || mention.has_no_effect => None,
        Spelling::Loose if line.column == 0 => Some(Certainty::Field),
        Spelling::Loose => Some(Certainty::Doubtful),
        // A bullet such as `- model: ...` in a description may just list the skill's inputs.
        Spelling::Word if is_listed && !fits => None,
        Spelling::Word if is_listed && mention.fit < Fit::Certain => Some(Certainty::Doubtful),
        _ if mention.fit == Fit::None => Some(Certainty::Doubtful),
        _ => Some(Certainty::Field),
    }
}

fn inside_line(mention: &Mention, lead: Lead) -> Option<Certainty> {
    use {Lead::*, Spelling::*};
    let (fits, affects_permissions) =
        (mention.fit >= Fit::Close, mention.field.affects_permissions());
    let is_doubtful = match (mention.spelling, lead) {
        (Compound | NearMiss, Finished | Words | Glued) if mention.fit > Fit::None => {
            return Some(Certainty::Field);
        }
        (Compound | NearMiss, _) => affects_permissions || fits || lead == Finished,
        _ if mention.fit == Fit::None => false,
        (Word, Finished) => return Some(Certainty::Field),
        (Word, Glued) if mention.fit == Fit::Certain => return Some(Certainty::Field),
        (Word, Words) => true,
        (_, Enclosing | Code) => false,
        _ if mention.has_no_effect => false,
        (Word, _) | (Loose, Finished) => fits,
        (Loose, _) => mention.fit == Fit::Certain || (fits && affects_permissions),
    };
    if is_doubtful { Some(Certainty::Doubtful) } else { None }
}

fn lead(
    draft: &Draft,
    line: &Line,
    mention: &Mention,
    parents: &[&Item],
    top: Option<&Field>,
) -> Lead {
    let Some(parent) = parents.last() else { return Lead::Unfinished };
    let on_line = Span::new(line.content.start.max(parent.label().start), mention.typed.start);
    // Count an open quote or bracket only if a closing one follows. If not, assume a typo.
    let rest = draft.slice(Span::new(mention.key.end, parent.span().end));
    if let Some(enclosing) = enclosing(draft.slice(on_line))
        && rest.contains(['`', '"', '”', ')', ']'])
    {
        return enclosing;
    }
    let value = draft.slice(Span::new(parent.value_start(), mention.typed.start)).trim_end();
    let is_sentence = top.is_some_and(|top| top.field_type == FieldType::Prose || top.is_sentence);
    let is_glued = mention.typed.start == mention.key.start && !mention.starts_line;
    let last = draft.text[..mention.typed.start].chars().next_back().unwrap_or_default();
    if is_glued && last.is_ascii_alphabetic() {
        // `MITmodel` is a value followed by a key, but `submodel` is one word.
        let ends_value =
            last.is_uppercase() || (!is_sentence && parents.len() == 1 && top.is_some());
        return if ends_value && mention.fit >= Fit::Close { Lead::Finished } else { Lead::Glued };
    }
    let key_before = value.rsplit(' ').nth(1).and_then(|word| word.strip_suffix(':'));
    let follows_field = key_before.is_some_and(|key| draft.kind.is_known_key(key));
    if is_closed(value) || follows_field || (is_glued && last.is_alphanumeric()) {
        Lead::Finished
    } else if is_sentence || value.is_empty() || value.ends_with([',', '=', '-', '/']) {
        Lead::Unfinished
    } else if top.is_some_and(|top| top.field_type.is_list())
        || !value.contains(char::is_whitespace)
    {
        Lead::Finished
    } else {
        Lead::Words
    }
}

fn enclosing(before: &str) -> Option<Lead> {
    let count = |marks: &[char]| before.matches(marks).count();
    // Do not count the opening quote of a fully quoted value.
    let is_quoted_value = before.split_once(": ").is_some_and(|(_, value)| value.starts_with('"'));
    let has_open_quote = !is_quoted_value && count(&['"']) % 2 == 1;
    if count(&['`']) % 2 == 1 {
        Some(Lead::Code)
    } else if count(&['(', '[', '“']) > count(&[')', ']', '”'])
        || (has_open_quote && !before.ends_with(".\""))
    {
        Some(Lead::Enclosing)
    } else {
        None
    }
}

/// Whether `value` is complete: it ends a sentence, or closes the quote or bracket that it starts
/// with.
fn is_closed(value: &str) -> bool {
    const ABBREVIATIONS: [&str; 5] = ["e.g.", "i.e.", "vs.", "incl.", "cf."];
    let pairs = [('"', '"'), ('\'', '\''), ('[', ']'), ('{', '}'), ('<', '>')];
    let is_whole = pairs
        .iter()
        .any(|&(open, close)| value.len() > 1 && value.starts_with(open) && value.ends_with(close));
    let has_stop = fit::ends_sentence(value.trim_end_matches(['"', '\'', ')', '”']));
    is_whole
        || value.ends_with("</example>")
        || (has_stop && !ABBREVIATIONS.iter().any(|short| value.ends_with(short)))
}
