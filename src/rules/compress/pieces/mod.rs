//! Everything that could go from a description and leave a readable text, with how much it matters.

mod endings;
mod lists;
mod prose;

use std::ops::Range;

use super::description::{Description, Sentence};
use super::{Ranges, blurbs, matches, pasted, variants, words};

pub use prose::tail;

/// How much a word matters, by the job of the text that it stands in.
pub mod weight {
    /// A blank at the end, which goes first and is given back if it fits.
    pub const BLANK: f64 = 0.0;
    /// Repeats, file names and praise.
    pub const NEEDLESS: f64 = 0.02;
    pub const PITCH: f64 = 0.15;
    pub const ASIDE: f64 = 0.5;
    pub const PROSE: f64 = 0.35;
    pub const KEYWORD: f64 = 0.9;
    /// A situation to use the skill in.
    pub const OCCASION: f64 = 1.7;
    /// What the skill does.
    pub const PURPOSE: f64 = 2.5;
    /// Which other skill to use.
    pub const POINTER: f64 = 10.0;
    /// When not to use it, and whatever else goes only if nothing else reaches the limit.
    pub const LAST_RESORT: f64 = 100.0;
}

pub struct Piece {
    pub strategy: &'static str,
    /// In order.
    pub ranges: Ranges,
    pub weight: f64,
    /// Its list and its place there, if it is an item.
    pub seat: Option<Seat>,
}

#[derive(Clone, Copy)]
pub struct Seat {
    /// Its list's first separator, and whether the item is in another script than Latin.
    pub group: (usize, bool),
    pub index: usize,
    /// The number of items in the group.
    pub of: usize,
}

impl Piece {
    fn new(strategy: &'static str, range: Range<usize>, weight: f64) -> Self {
        Self::several(strategy, vec![range], weight)
    }

    fn several(strategy: &'static str, ranges: Ranges, weight: f64) -> Self {
        Self { strategy, ranges, weight, seat: None }
    }

    pub fn is_last_resort(&self) -> bool {
        self.weight >= weight::LAST_RESORT
    }
}

pub fn examples(text: &str) -> Vec<Piece> {
    let blocks = pasted::examples(text).into_iter();
    let blocks = blocks.filter(|block| text[block.clone()].trim() != text.trim());
    blocks.map(|block| Piece::new("example-block", block, weight::NEEDLESS)).collect()
}

pub fn of(description: &Description) -> Vec<Piece> {
    let text = description.text;
    let needless = |strategy| move |range| Piece::new(strategy, range, weight::NEEDLESS);
    let mut pieces: Vec<Piece> =
        pasted::file_references(text).into_iter().map(needless("file-reference")).collect();
    pieces.extend(pasted::fields(text).into_iter().map(needless("pasted-field")));
    let of_blurb = |strategy, ranges: Ranges, weight| {
        // What follows `with` narrows a blurb, where what follows `+` only adds to it.
        let narrows = ranges.iter().any(|range| blurbs::narrows(description.slice(range)));
        Piece::several(strategy, ranges, if narrows { weight::PURPOSE * 1.5 } else { weight })
    };
    for ranges in blurbs::shortened(description) {
        pieces.push(of_blurb("long-blurb", ranges, weight::ASIDE));
    }
    for range in blurbs::additions(description) {
        pieces.push(of_blurb("clause", vec![range], weight::KEYWORD));
    }
    // skillfmt cannot tell whether they are translations, so this is for a person to choose.
    pieces.push(Piece::several("second-language", variants::second_language(description), 50.0));
    pieces.extend(lists::items(description));
    pieces.extend(prose::pieces(description));
    if let Some(mark) = closing_mark(description) {
        let ranges = pieces.iter_mut().flat_map(|piece| &mut piece.ranges);
        ranges.filter(|range| range.contains(&mark)).for_each(|range| range.end = mark);
    }
    pieces.retain(|piece| {
        let is_everything = |range: &Range<usize>| description.slice(range).trim() == text.trim();
        piece.ranges.iter().any(|range| !range.is_empty())
            && !piece.ranges.iter().any(is_everything)
    });
    for piece in &mut pieces {
        if piece.ranges.iter().any(|range| description.holds_a_limit(range)) {
            let is_pointer =
                piece.ranges.iter().any(|range| points_to_another_skill(description, range));
            piece.weight = if is_pointer {
                weight::POINTER
            } else {
                piece.weight.max(weight::LAST_RESORT * 3.0)
            };
        }
    }
    take_numbers_along(description, &mut pieces);
    pieces
}

/// As `For pots, see potting.` does, and `Not for pots; see potting.` does not alone.
fn points_to_another_skill(description: &Description, range: &Range<usize>) -> bool {
    let text = description.slice(range).trim_start_matches(|c: char| !c.is_alphanumeric());
    matches(&description.settings.pointers, &text.to_lowercase()) && !words::restricts(text)
}

/// A gap among the numbers of a list would show, so all go with the first that does.
fn take_numbers_along(description: &Description, pieces: &mut [Piece]) {
    for marks in &description.numberings {
        for piece in &mut *pieces {
            let touches = |mark: &&Range<usize>| {
                piece.ranges.iter().any(|range| range.start < mark.end && mark.start < range.end)
            };
            let others: Ranges = marks.iter().filter(|mark| !touches(mark)).cloned().collect();
            if others.len() < marks.len() {
                piece.ranges.extend(others);
                piece.ranges.sort_by_key(|range| range.start);
            }
        }
    }
}

/// The last character of a text that stands in backticks or quotes as a whole.
fn closing_mark(description: &Description) -> Option<usize> {
    let text = description.text.trim_end();
    let is_wrapped = |mark: &char| {
        text.starts_with(*mark) && text.ends_with(*mark) && text.matches(*mark).count() == 2
    };
    ['`', '"'].iter().find(|mark| is_wrapped(mark)).map(|_| text.len() - 1)
}

/// The weight of the words of a sentence, by its job.
fn weight_in(sentence: &Sentence) -> f64 {
    if sentence.limits {
        weight::PURPOSE * 4.0
    } else if sentence.triggers {
        weight::OCCASION
    } else if sentence.is_purpose {
        weight::PURPOSE
    } else {
        weight::PROSE
    }
}
