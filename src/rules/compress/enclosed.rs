//! Finds the parts of a description that belong together: quotes, brackets, numbered lists and
//! example blocks. No sentence ends inside one.

use std::ops::Range;

use super::Ranges;

const QUOTATION_MARKS: [(char, char); 7] =
    [('"', '"'), ('“', '”'), ('\'', '\''), ('‘', '’'), ('「', '」'), ('『', '』'), ('`', '`')];

/// The ranges of the quoted phrases in `text`, including their quotation marks.
pub fn quotes(text: &str) -> Ranges {
    /// A quotation mark that is not closed within this many bytes does not start a quote.
    const LONGEST: usize = 300;
    let is_letter = |c: char| c.is_ascii_alphanumeric();
    let mut found: Ranges = Vec::new();
    for (start, c) in text.char_indices().filter(|(_, c)| !is_letter(*c)) {
        let Some(&(_, closer)) = QUOTATION_MARKS.iter().find(|(opener, _)| *opener == c) else {
            continue;
        };
        if found.last().is_some_and(|last| start < last.end) || text[..start].ends_with(is_letter) {
            continue;
        }
        let from = start + c.len_utf8();
        let window = &text[from..text.floor_char_boundary(from + LONGEST)];
        let mut ends = window.match_indices(closer).map(|(at, mark)| from + at + mark.len());
        let is_apostrophe = |end| "'’".contains(closer) && text[end..].starts_with(is_letter);
        found.extend(ends.find(|&end| !is_apostrophe(end)).map(|end| start..end));
    }
    found
}

/// Every pair of brackets, in the order in which they close.
pub fn brackets(text: &str) -> Ranges {
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for (at, c) in text.char_indices() {
        match c {
            '(' | '[' | '（' | '【' => open.push(at),
            ')' | ']' | '）' | '】' => {
                pairs.extend(open.pop().map(|start| start..at + c.len_utf8()))
            }
            _ => {}
        }
    }
    pairs
}

/// For each numbered list, such as `(1) dig, (2) sow`, the ranges of its marks: `(1) `, `(2) `.
pub fn numbered_lists(text: &str) -> Vec<Ranges> {
    let mut lists: Vec<Ranges> = Vec::new();
    for (end, _) in text.match_indices([')', '.']).filter(|(at, _)| text[at + 1..].starts_with(' '))
    {
        let before = text[..end].trim_end_matches(|c: char| c.is_ascii_alphanumeric());
        let number = match &text.as_bytes()[before.len()..end] {
            [letter @ b'a'..=b'z'] if before.ends_with('(') => usize::from(letter - b'a') + 1,
            _ => text[before.len()..end].parse().unwrap_or_default(),
        };
        let before = before.strip_suffix('(').unwrap_or(before);
        let mark = before.len()..end + 2;
        match lists.last_mut() {
            _ if !before.ends_with([' ', '\n', '：', '；', '，', '。']) => {}
            Some(marks) if number == marks.len() + 1 => marks.push(mark),
            _ if number == 1 => lists.push(vec![mark]),
            _ => {}
        }
    }
    lists.retain(|marks| marks.len() > 1);
    lists
}

/// Each `<example>` or `<examples>` block. One that is not closed runs to the end of the text.
pub fn examples(text: &str) -> Ranges {
    let mut found: Ranges = Vec::new();
    for (start, opener) in text.match_indices("<example") {
        let rest = &text[start + opener.len()..];
        let closer = if rest.starts_with("s>") { "</examples>" } else { "</example>" };
        let is_tag = rest.trim_start_matches('s').starts_with(['>', ' ']);
        if is_tag && found.last().is_none_or(|last| last.end <= start) {
            let end = text[start..].find(closer).map(|at| start + at + closer.len());
            found.push(start..end.unwrap_or(text.trim_end().len()));
        }
    }
    found
}

/// For each byte, and for the end of the text, the number of these ranges that contain it.
pub fn depths(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> Vec<i32> {
    let mut depths = vec![0; text.len() + 1];
    for range in ranges {
        depths[range.start] += 1;
        depths[range.end] -= 1;
    }
    let mut depth = 0;
    for change in &mut depths {
        depth += *change;
        *change = depth;
    }
    depths
}
