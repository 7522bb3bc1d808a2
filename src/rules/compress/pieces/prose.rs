//! Finds cuts of whole sentences, parentheses, long explanations of list items, and filler words.

use std::ops::Range;

use super::{Description, Kind, Piece, Role, Sentence, VOCABULARY, starting_in, words};
use crate::rules::compress::list::Item;

/// One cut for each sentence, together with the later ones that depend on it. The first sentence is
/// never cut: even if it starts with "Use when", it usually says what the skill is for.
pub fn whole_sentences(description: &Description) -> Vec<Piece> {
    let sentences = &description.sentences;
    let (mut pieces, mut is_counted) = (Vec::new(), false);
    for (index, sentence) in sentences.iter().enumerate() {
        // After a count, as in `Knows three chores:`, cutting one bullet would make it wrong.
        if !sentence.is_bullet {
            let label = description.lowered(&sentence.range).split_once(':').unwrap_or_default().0;
            is_counted = super::items::numbers(label).any(|number| number > 1);
        }
        if index > 0 && !(sentence.is_bullet && is_counted) {
            pieces.push(with_dependents(description, &sentences[index..]));
        }
    }
    pieces
}

/// A cut of `sentences[0]`, together with its bullets or the next sentences that refer back to it.
fn with_dependents(description: &Description, sentences: &[Sentence]) -> Piece {
    /// The most later sentences to cut with it. More back references are just the author's style.
    const LONGEST_CHAIN: usize = 3;
    let refers_back = |it: &&Sentence| {
        VOCABULARY.back_references.start(description.lowered(&it.range))
            || (sentences[0].limit.is_some() && it.role == Role::Pointer)
    };
    let later = sentences[1..].iter();
    let bullets = later.clone().take_while(|it| it.is_bullet && !sentences[0].is_bullet).count();
    let chain =
        &sentences[..=bullets.max(later.take(LONGEST_CHAIN).take_while(refers_back).count())];
    let (start, end) = (chain[0].range.start, chain[chain.len() - 1].range.end);
    // If a space is missing on one side, as after `。`, cut the spaces after the text, not before.
    let (before, after) = description.text.split_at(end);
    let lacks_space = !before[..start].ends_with(char::is_whitespace)
        || after.starts_with(|c: char| !c.is_whitespace());
    let spaces = after.len() - after.trim_start_matches(' ').len();
    let range = if lacks_space { start..end + spaces } else { description.with_space(start..end) };
    let roles = chain.iter().map(|it| if it.limit.is_some() { Role::Limit } else { it.role });
    let role = roles.max_by(|a, b| a.weight().total_cmp(&b.weight())).unwrap_or(Role::Detail);
    Piece::new(if role == Role::Needless { Kind::Boast } else { Kind::Sentence }, role, range)
}

pub fn parts(description: &Description, sentence: &Sentence) -> Vec<Piece> {
    let pairs = starting_in(&description.parentheses, &sentence.range).iter();
    let mut pieces: Vec<_> =
        pairs.filter_map(|it| parenthesis(description, sentence, it)).collect();
    pieces.extend(sentence.list.items.iter().filter_map(|item| long_blurb(description, item)));
    let start = sentence.range.start;
    let lower = description.lowered(&sentence.range);
    let flourishes =
        VOCABULARY.flourishes.find_all(lower).map(|it| start + it.start..start + it.end);
    let flourishes = flourishes.filter(|word| is_spare_adjective(description, word));
    let self_reference = VOCABULARY.self_references.prefix(lower).map(|length| {
        start + words::first(lower).len()..start + length - words::last(&lower[..length]).len() - 1
    });
    let fillers = flourishes.map(|word| description.with_space(word)).chain(self_reference);
    pieces.extend(fillers.map(|range| Piece::new(Kind::Filler, Role::Needless, range)));
    pieces
}

fn parenthesis(
    description: &Description,
    sentence: &Sentence,
    pair: &Range<usize>,
) -> Option<Piece> {
    let (before, text) = (&description.lower[..pair.start], description.lowered(pair));
    // Keep parentheses that are part of a call, as in `alarm()`, or number an item, as in `(1)`.
    let is_attached =
        text.starts_with('(') && before.ends_with(|c: char| c != ' ' && !words::is_wide(c));
    // The word before may need the parentheses, as in `from (crop, date) pairs`.
    let last = words::last(before);
    let is_announced = VOCABULARY.directions.has(last)
        || VOCABULARY.conjunctions.has(last)
        || (sentence.cue.is_some() && VOCABULARY.placeholders.has(last));
    // In `peas (early) and beans (late)`, `(late)` would seem to cover both without `(early)`.
    let after = description.lowered(&(pair.end..sentence.range.end));
    let is_contrast = VOCABULARY.conjunctions.start(after.trim_start()) && after.contains('(');
    if is_attached
        || is_announced
        || is_contrast
        || text.len() < 4
        || pair.start == sentence.range.start
    {
        return None;
    }
    let piece = Piece::new(Kind::Parenthesis, sentence.role, description.with_space(pair.clone()));
    description.find(&VOCABULARY.negations, pair).is_none().then_some(piece)
}

/// Shortens a long explanation in an item like `dig - step 2: turn the soil, ...` at both ends.
fn long_blurb(description: &Description, item: &Item) -> Option<Piece> {
    let blurb = item.blurb(description)?;
    let text = description.lowered(&blurb);
    let (limit, _) = text.char_indices().nth(VOCABULARY.longest_blurb)?;
    let is_in_number = |c: char| c.is_ascii_digit() || ".:-".contains(c);
    let number = text.strip_prefix("step ").filter(|it| it.starts_with(is_in_number));
    let step =
        number.map_or(0, |it| text.len() - it.trim_start_matches(is_in_number).trim_start().len());
    let joints = [", ", "; ", " / ", " — ", " ("].iter().flat_map(|it| text.match_indices(it));
    let joints = joints.map(|(at, _)| at).filter(|&at| {
        at > step
            && text[step..at].contains(' ')
            && description.depth(blurb.start + at) == description.depth(blurb.start)
    });
    let end = joints.clone().filter(|&at| at <= limit + step).max().or(joints.min())?;
    let tail = blurb.start + end..blurb.end;
    if text.contains(": ") || description.find(&VOCABULARY.negations, &tail).is_some() {
        return None;
    }
    let ranges = [blurb.start..blurb.start + step, tail].into_iter().filter(|it| !it.is_empty());
    Some(Piece { kind: Kind::LongBlurb, role: Role::Detail, ranges: ranges.collect(), list: None })
}

/// Whether the adjective can be cut: it is before a noun, and not after a word that needs it.
fn is_spare_adjective(description: &Description, word: &Range<usize>) -> bool {
    let (before, after) = (&description.lower[..word.start], &description.lower[word.end..]);
    before.strip_suffix(' ').is_some_and(|it| it.ends_with(char::is_alphanumeric))
        && after.starts_with(' ')
        && description.depth(word.start) == 0
        && !VOCABULARY.stop_words.has(words::first(after))
        && !VOCABULARY.before_needed_adjective.has(words::last(before))
}
