//! The marks of `(1) dig, (2) sow`. A gap among them would show, so they go with the first that does.

use std::ops::Range;

use super::Piece;
use crate::rules::compress::Ranges;

/// Bounds the work, on a text that is nothing but such lists.
const MOST_LISTS: usize = 8;
const MOST_ITEMS: usize = 30;

pub fn take_along(text: &str, pieces: &mut [Piece]) {
    for marks in lists(text) {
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

fn lists(text: &str) -> Vec<Ranges> {
    let mut lists = Vec::new();
    let numbers = || (1..=MOST_ITEMS).map(|number| number.to_string());
    let spellings: [Vec<String>; 4] = [
        numbers().map(|it| format!("({it}) ")).collect(),
        numbers().map(|it| format!("{it}) ")).collect(),
        numbers().map(|it| format!("{it}. ")).collect(),
        ('a'..='z').map(|it| format!("({it}) ")).collect(),
    ];
    for spelled in spellings {
        let starts = text.match_indices(&spelled[0]).filter(|(at, _)| text[..*at].ends_with(' '));
        lists.extend(starts.take(MOST_LISTS).map(|(at, _)| list_at(text, at, &spelled)));
    }
    lists.retain(|marks| marks.len() > 1);
    lists
}

fn list_at(text: &str, mut at: usize, spelled: &[String]) -> Ranges {
    let mut marks = Vec::new();
    for mark in spelled {
        let Some(start) = text[at..].find(mark).map(|offset| at + offset) else { break };
        // Where a mark is all that parts two items, it must stay.
        let is_parted =
            [", ", "; ", ". ", " and ", " or "].iter().any(|it| text[..start].ends_with(it));
        if !marks.is_empty() && (!is_parted || text[at..start].contains(&spelled[0])) {
            break;
        }
        at = start + mark.len();
        marks.push(start..at);
    }
    marks
}
