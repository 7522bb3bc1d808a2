//! Finds the cuts that can shorten a description, and recommends a set that reaches its limit.
//!
//! A cut only deletes text and the separator next to it, so any set of cuts leaves readable text.

mod choose;
mod description;
mod enclosed;
mod list;
mod pieces;
mod sentence;
mod vocabulary;
mod weights;
mod words;

use std::collections::HashSet;
use std::ops::Range;

use serde::Serialize;

use crate::syntax::limits;
use choose::Choice;
use description::Description;
use pieces::Piece;
use weights::Role;

pub use words::is_wide;

/// Text that could be removed from a description to shorten it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cut {
    /// The kind of text, such as `repeated-phrase`.
    pub strategy: &'static str,
    /// The text that the cut removes.
    pub text: String,
    /// The number of characters that this cut saves if no other cut is made.
    pub saves: usize,
    /// The description's length after this cut and all earlier cuts in the list are made.
    pub length_after: usize,
    /// Whether it is in the set of cuts that fits the limit with the least loss. These come first.
    pub recommended: bool,
    /// Byte ranges in the description.
    #[serde(skip)]
    pub(crate) ranges: Ranges,
}

type Ranges = Vec<Range<usize>>;

pub fn has_example(text: &str) -> bool {
    text.contains("<example") && !pieces::examples(&Description::of(text)).is_empty()
}

/// The possible cuts for a description that is over `limit` or has an `<example>` block. If no set
/// of cuts makes the text fit, none is recommended.
pub fn cuts(text: &str, limit: usize) -> Vec<Cut> {
    let description = Description::of(text);
    let words = words::of(&description);
    let mut progress = Choice::new(&description, &words, limit);
    let (examples, mut choice) = (pieces::examples(&description), progress.clone());
    examples.iter().for_each(|example| choice.take(example));
    let pieces = if choice.excess() > 0 { pieces::of(&description) } else { Vec::new() };
    let best = choice.best(&pieces);
    let recommended: Vec<&Piece> =
        best.iter().flat_map(|it| examples.iter().chain(it.clone())).collect();
    let taken: HashSet<*const Piece> =
        recommended.iter().map(|&it| std::ptr::from_ref(it)).collect();
    let is_recommended = |piece: &Piece| taken.contains(&std::ptr::from_ref(piece));
    let mut others: Vec<&Piece> = examples.iter().chain(&pieces).collect();
    others.retain(|piece| !is_recommended(piece) && piece.role != Role::Limit);
    others.sort_by_cached_key(|piece| progress.price(piece).to_bits());
    let cuts = recommended.iter().copied().chain(others).map(|piece| {
        progress.take(piece);
        cut(text, piece, progress.length, is_recommended(piece))
    });
    cuts.collect()
}

fn cut(text: &str, piece: &Piece, length_after: usize, recommended: bool) -> Cut {
    let parts = || piece.ranges.iter().map(|range| &text[range.clone()]);
    let shown = parts().map(|part| part.trim_matches(list::SEPARATORS).trim());
    Cut {
        strategy: piece.kind.strategy_and_factor().0,
        text: shown.collect::<Vec<_>>().join(", "),
        saves: parts().map(limits::length).sum(),
        length_after,
        recommended,
        ranges: piece.ranges.clone(),
    }
}

/// The trigger phrases that end after `limit` characters, so a loader with that limit cuts them.
pub fn phrases_past(text: &str, limit: usize) -> Vec<&str> {
    let mut seen = 0;
    let passes_limit = |(_, c): &(usize, char)| {
        seen += c.len_utf16();
        seen > limit
    };
    let Some((end, _)) = text.char_indices().find(passes_limit) else { return Vec::new() };
    let mut phrases = enclosed::quotes(text);
    phrases.retain(|phrase| phrase.end > end);
    if phrases.is_empty() {
        let mut sentences = Description::of(text).sentences;
        sentences.retain(|sentence| matches!(sentence.role, Role::When | Role::Keywords));
        let items = sentences.into_iter().flat_map(|sentence| sentence.list.items);
        phrases.extend(items.map(|item| item.phrase).filter(|phrase| phrase.end > end));
    }
    phrases.into_iter().map(|phrase| &text[phrase]).collect()
}

/// The ranges of `cuts`, sorted and with overlaps merged.
pub fn merged<'a>(cuts: impl IntoIterator<Item = &'a Cut>) -> Ranges {
    let mut ranges: Ranges = cuts.into_iter().flat_map(|cut| cut.ranges.clone()).collect();
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
    ranges
}

/// Splits `text` into parts, in order. A part comes with `true` if one of `cuts` removes it.
pub fn parts<'a, 'c>(
    text: &'a str,
    cuts: impl IntoIterator<Item = &'c Cut>,
) -> Vec<(&'a str, bool)> {
    let (mut parts, mut at) = (Vec::new(), 0);
    for range in merged(cuts) {
        parts.extend([(&text[at..range.start], false), (&text[range.clone()], true)]);
        at = range.end;
    }
    parts.push((&text[at..], false));
    parts
}

pub fn without<'c>(text: &str, cuts: impl IntoIterator<Item = &'c Cut>) -> String {
    parts(text, cuts).into_iter().filter(|(_, is_cut)| !is_cut).map(|(part, _)| part).collect()
}

#[cfg(test)]
mod tests;
