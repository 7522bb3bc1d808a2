//! Finds every piece of a description that can be removed and still leave a readable text.

mod endings;
mod items;
mod keywords;
mod pasted;
mod prose;

use std::ops::Range;

use super::description::{Description, starting_in};
use super::sentence::{Sentence, is_pointer};
use super::vocabulary::VOCABULARY;
use super::weights::{Kind, Role};
use super::{Ranges, words};

pub use pasted::examples;

pub struct Piece {
    pub kind: Kind,
    pub role: Role,
    /// The byte ranges to cut from the description, in ascending order.
    pub ranges: Ranges,
    /// The list that this piece is an item of, if any.
    pub list: Option<ListGroup>,
}

/// A group of items from one list: either all its items in Latin script, or all its other items.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ListGroup {
    start: usize,
    is_latin: bool,
    pub size: usize,
}

impl Piece {
    fn new(kind: Kind, role: Role, range: Range<usize>) -> Self {
        Self { kind, role, ranges: vec![range], list: None }
    }

    pub fn contains(&self, offset: usize) -> bool {
        self.ranges.iter().any(|range| range.contains(&offset))
    }

    fn span(&self) -> Range<usize> {
        self.ranges[0].start..self.ranges[self.ranges.len() - 1].end
    }
}

/// Every piece that can be cut from the description, except for `<example>` blocks.
pub fn of(description: &Description) -> Vec<Piece> {
    let repeats = keywords::repeats(description);
    let mut pieces = pasted::pieces(description);
    pieces.extend(keywords::second_language(description));
    pieces.extend(prose::whole_sentences(description));
    for sentence in &description.sentences {
        let mut parts = prose::parts(description, sentence);
        parts.extend(endings::pieces(description, sentence));
        parts.extend(items::pieces(description, sentence, &repeats));
        pieces.extend(parts.into_iter().filter_map(|it| respect_limits(description, sentence, it)));
    }
    pieces.retain(|it| !it.span().is_empty() && it.span().len() < description.text.trim().len());
    pieces
}

/// Rejects a cut of an exception ("unless ..."). Makes a cut in "not for ..." text cost more.
fn respect_limits(description: &Description, sentence: &Sentence, piece: Piece) -> Option<Piece> {
    let span = piece.span();
    let reaches = |mark: Option<usize>| mark.is_some_and(|mark| mark < span.end);
    let is_prose = matches!(piece.kind, Kind::Parenthesis | Kind::Clause);
    let role = if piece.role == Role::Needless {
        piece.role
    } else if reaches(sentence.exception) {
        return None;
    } else if reaches(sentence.limit) && matches!(piece.kind, Kind::Means | Kind::Complement) {
        // "Not for files with ten lines" must not become "Not for files".
        return None;
    } else if is_prose && is_pointer(description.lowered(&span)) {
        Role::Pointer
    } else if reaches(sentence.limit) {
        Role::Limit
    } else {
        piece.role
    };
    Some(Piece { role, ..piece })
}
