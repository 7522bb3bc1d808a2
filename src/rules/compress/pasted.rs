//! Text that has a better home than the description: examples, file names, other fields.

use std::ops::Range;

use super::Ranges;
use crate::catalog::Kind;
use crate::syntax::field_name;

/// `range` with the blanks before it, or after it at the start of the text.
pub fn with_blanks(text: &str, range: Range<usize>, floor: usize) -> Range<usize> {
    match text[..range.start].trim_end().len() {
        0 => 0..text.len() - text[range.end..].trim_start().len(),
        start => start.max(floor)..range.end,
    }
}

pub fn examples(text: &str) -> Ranges {
    const LABELS: [&str; 2] = ["Examples:", "Example:"];
    let mut found: Ranges = Vec::new();
    let tags = text.match_indices('<').map(|(start, _)| start);
    for start in tags.filter(|&start| text[start..].starts_with("<example")) {
        let floor = found.last().map_or(0, |last| last.end);
        let closer =
            if text[start..].starts_with("<examples>") { "</examples>" } else { "</example>" };
        if start >= floor
            && text[start..]
                .trim_start_matches("<example")
                .trim_start_matches('s')
                .starts_with(['>', ' '])
        {
            let end = text[start..]
                .find(closer)
                .map_or(text.trim_end().len(), |at| start + at + closer.len());
            let before = text[floor..start].trim_end();
            let label = LABELS.iter().find_map(|label| before.strip_suffix(label));
            found.push(with_blanks(
                text,
                label.map_or(start, |rest| floor + rest.len())..end,
                floor,
            ));
        }
    }
    found
}

/// `[topic.md]`, but not the text of a link.
pub fn file_references(text: &str) -> Ranges {
    let reference = |(end, _): (usize, &str)| {
        let name =
            text[..end].trim_end_matches(|c: char| c.is_alphanumeric() || "-_./".contains(c));
        let start = name.strip_suffix('[')?.len();
        (!text[end + 4..].starts_with('(')).then(|| with_blanks(text, start..end + 4, 0))
    };
    text.match_indices(".md]").filter_map(reference).collect()
}

/// A known key with its value. `model: ...` inside a sentence is prose; `allowed-tools: ...` is not.
pub fn fields(text: &str) -> Ranges {
    let mut found: Ranges = Vec::new();
    for (colon, _) in text.match_indices(':') {
        let floor = found.last().map_or(0, |last| last.end);
        let start = text[..colon]
            .trim_end_matches(|c: char| c.is_ascii_lowercase() || "-_".contains(c))
            .len();
        let Some(key) = field_name(&text[start..])
            .filter(|key| start >= floor && Kind::skill().is_familiar(key))
        else {
            continue;
        };
        let starts_statement =
            text[..start].trim_end_matches(' ').ends_with(['.', '\n', ']', '。']);
        if key != "triggers" && (starts_statement || key.contains(['-', '_'])) {
            found.push(with_blanks(
                text,
                start..colon + 1 + value_length(&text[colon + 1..]),
                floor,
            ));
        }
    }
    found
}

fn value_length(rest: &str) -> usize {
    let is_list = rest.trim_start().starts_with('[');
    let ends = |&(at, c): &(usize, char)| match c {
        ']' => is_list,
        '\n' => !rest[at + 1..].starts_with([' ', '-']),
        '.' => !is_list && rest[at + 1..].starts_with(' '),
        _ => false,
    };
    rest.char_indices().find(ends).map_or(rest.len(), |(at, c)| at + usize::from(c != '\n'))
}
