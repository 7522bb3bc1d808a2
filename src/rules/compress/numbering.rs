//! The marks of a numbered list, as in `(1) dig, (2) sow`.

use super::Ranges;

/// Bounds the work, on a text that is nothing but such lists.
const MOST_LISTS: usize = 8;
const MOST_ITEMS: usize = 30;

/// The marks of each list, with the blank after them.
pub fn lists(text: &str) -> Vec<Ranges> {
    let mut lists = Vec::new();
    let numbers = || (1..=MOST_ITEMS).map(|number| number.to_string());
    let spellings: [Vec<String>; 4] = [
        numbers().map(|it| format!("({it}) ")).collect(),
        numbers().map(|it| format!("{it}) ")).collect(),
        numbers().map(|it| format!("{it}. ")).collect(),
        ('a'..='z').map(|it| format!("({it}) ")).collect(),
    ];
    for spelled in spellings {
        let starts = text
            .match_indices(&spelled[0])
            .filter(|(at, _)| text[..*at].ends_with([' ', '\n', '：']));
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
        let is_parted = [", ", "; ", ". ", " and ", " or ", "\n", "，", "；", "。"]
            .iter()
            .any(|it| text[..start].ends_with(it));
        if !marks.is_empty() && (!is_parted || text[at..start].contains(&spelled[0])) {
            break;
        }
        at = start + mark.len();
        marks.push(start..at);
    }
    marks
}
