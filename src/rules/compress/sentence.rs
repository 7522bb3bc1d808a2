//! Splits a description into sentences, and decides what each one is for.

use std::ops::Range;

use super::description::Description;
use super::list::List;
use super::vocabulary::VOCABULARY;
use super::weights::Role;
use super::words;

/// A full stop inside closing quotation marks, which is how American English ends a sentence.
pub const QUOTED_STOPS: [&str; 4] = [".\"", ".”", ".'", ".’"];
const BULLETS: [&str; 3] = ["- ", "* ", "• "];

pub struct Sentence {
    pub range: Range<usize>,
    pub role: Role,
    pub list: List,
    /// The offset of a phrase that says when to use the skill, such as `use when`.
    pub cue: Option<usize>,
    /// The offset of a phrase that says when not to use the skill, such as `not for`.
    pub limit: Option<usize>,
    /// The offset of a phrase that starts an exception, such as `unless`.
    pub exception: Option<usize>,
    /// Whether it starts with a bullet. A first bullet after `Label:` is in the label's sentence.
    pub is_bullet: bool,
}

pub fn split(description: &Description) -> Vec<Sentence> {
    let (mut sentences, mut start) = (Vec::new(), 0);
    for end in ends(description) {
        let range = description.trimmed(start..end);
        if !range.is_empty() {
            start = range.end;
            sentences.push(Sentence::new(description, range, &sentences));
        }
    }
    sentences
}

impl Sentence {
    fn new(description: &Description, range: Range<usize>, earlier: &[Self]) -> Self {
        let lower = description.lowered(&range);
        let list = List::of_sentence(description, range.clone());
        // Look for words like `trigger` only up to the first item. Later, they are just list items.
        let label_end = if list.is_labelled { list.items[0].phrase.end } else { range.end };
        let opens_with_limit = VOCABULARY.limit_openings.start(lower).then_some(range.start);
        let limit = opens_with_limit.or_else(|| description.find(&VOCABULARY.limits, &range));
        let before_limit = range.start..label_end.min(limit.unwrap_or(range.end));
        let mut sentence = Self {
            role: Role::Detail,
            cue: description.find(&VOCABULARY.cues, &before_limit),
            exception: description.find(&VOCABULARY.exceptions, &range),
            is_bullet: !earlier.is_empty() && BULLETS.iter().any(|it| lower.starts_with(it)),
            limit,
            list,
            range,
        };
        sentence.role = sentence.find_role(description, earlier);
        sentence
    }

    fn find_role(&self, description: &Description, earlier: &[Self]) -> Role {
        let (lower, items) = (description.lowered(&self.range), &self.list.items);
        let is_phrases = items.len() > 1
            && items.iter().all(|item| item.is_quoted)
            && words::count(&description.text[self.range.start..items[0].phrase.start]) <= 4;
        let is_topics =
            self.list.is_labelled && items[1..].iter().all(|it| it.blurb(description).is_some());
        // If only a short title came before, this sentence may still say what the skill does.
        let follows_title =
            matches!(earlier, [it] if words::count(description.slice(&it.range)) < 8);
        let has_purpose = earlier.iter().any(|it| it.role == Role::Purpose) && !follows_title;
        match earlier.last() {
            Some(above) if self.is_bullet && above.role != Role::Purpose => above.role,
            _ if VOCABULARY.keyword_labels.start(lower) => Role::Keywords,
            _ if self.limit.is_some() && self.cue.is_none() => Role::Limit,
            _ if is_phrases => Role::Phrases,
            _ if self.cue.is_some() => Role::When,
            None => Role::Purpose,
            _ if is_pointer(lower) => Role::Pointer,
            _ if is_topics => Role::Topics,
            _ if words::count(lower) <= 16 && VOCABULARY.boasts.occur_in(lower) => Role::Needless,
            _ if VOCABULARY.pitches.start(lower) => Role::Pitch,
            _ if !has_purpose && !self.is_bullet && !VOCABULARY.contents.start(lower) => {
                Role::Purpose
            }
            _ if VOCABULARY.negations.occur_in(lower) => Role::Caveat,
            _ => Role::Detail,
        }
    }
}

/// Whether the lower-case text refers the reader to another skill, as `use x instead` does.
pub fn is_pointer(lower: &str) -> bool {
    let lower = lower.trim_start_matches(|c: char| !c.is_alphanumeric());
    VOCABULARY.pointer_openings.start(lower) || VOCABULARY.pointers.occur_in(lower)
}

/// The offsets at which sentences end, in order.
fn ends(description: &Description) -> Vec<usize> {
    let text = description.text;
    let (mut ends, mut has_inline_bullets) = (Vec::new(), false);
    for (at, mark) in text.char_indices().filter(|(at, _)| description.depth(*at) == 0) {
        let (before, after) = (&text[..at], &text[at + mark.len_utf8()..]);
        let is_end = match mark {
            '。' | '！' | '？' => true,
            // A mark after a space, as in `type ? for help`, does not end a sentence.
            '.' | '!' | '?' => !before.ends_with(' ') && ends_at_full_stop(before, after),
            '\n' => starts_a_new_block(after) && !before.ends_with([':', '：', ',']),
            ',' => starts_with_label(after.trim_start()),
            // YAML may have joined the lines of a bullet list into one, as in `For: - Dig - Sow`.
            ' ' if after.starts_with("- ") || after.starts_with("• ") => {
                has_inline_bullets |= before.ends_with(':');
                has_inline_bullets && !before.ends_with(':')
            }
            ' ' => {
                QUOTED_STOPS.iter().any(|stop| before.ends_with(stop))
                    && after.starts_with(char::is_uppercase)
            }
            _ => false,
        };
        // Do not split before a word like `Except`: it belongs to the statement before it.
        if is_end
            && !VOCABULARY.exceptions.start(description.lower[at + mark.len_utf8()..].trim_start())
        {
            ends.push(at + mark.len_utf8());
        }
    }
    ends.push(text.len());
    ends
}

/// Whether `text` starts with a known label, such as `Use when:` or `Keywords:`.
fn starts_with_label(text: &str) -> bool {
    let label = text[..text.floor_char_boundary(25)].split_inclusive([':', '：', ',', '.']).next();
    let label = label.filter(|it| it.ends_with([':', '：']) && !it.starts_with(char::is_lowercase));
    let known = [&VOCABULARY.cues, &VOCABULARY.keyword_labels, &VOCABULARY.limits];
    label.is_some_and(|it| known.iter().any(|phrases| phrases.occur_in(&it.to_lowercase())))
}

/// Whether the line is empty, or starts with a bullet or a label. Other lines continue a sentence.
fn starts_a_new_block(line: &str) -> bool {
    line.starts_with('\n')
        || BULLETS.iter().any(|it| line.starts_with(it))
        || starts_with_label(line)
}

fn ends_at_full_stop(before: &str, after: &str) -> bool {
    if !after.starts_with(|c: char| c.is_whitespace() || words::is_wide(c)) {
        return false;
    }
    let word = words::last(&before[before.floor_char_boundary(before.len().saturating_sub(9))..]);
    let word = word.trim_start_matches('(').to_lowercase();
    let is_initials = word.len() == 3 && word.as_bytes()[1] == b'.';
    let next = after.strip_prefix([' ', '\n']).unwrap_or_default();
    !is_initials
        && !VOCABULARY.abbreviations.has(&word)
        && (!next.starts_with(char::is_lowercase) || next.split(' ').nth(1) == Some("-"))
}
