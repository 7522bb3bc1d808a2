//! Finds text that does not belong in a description: examples, file names and other fields.

use std::ops::Range;

use super::{Description, Kind, Piece, Ranges, Role, VOCABULARY, words};
use crate::catalog;
use crate::rules::compress::enclosed;
use crate::syntax::field_name;

/// The `<example>` blocks with labels like `Examples:`, except one that is the whole description.
pub fn examples(description: &Description) -> Vec<Piece> {
    let with_label = |block: Range<usize>| {
        let before = description.lower[..block.start].trim_end();
        let label = Some(words::last(before)).filter(|it| VOCABULARY.example_labels.has(it));
        description.with_space(label.map_or(block.start, |it| before.len() - it.len())..block.end)
    };
    let blocks = enclosed::examples(description.text).into_iter().map(with_label);
    let blocks = blocks.filter(|block| description.slice(block).trim() != description.text.trim());
    blocks.map(|block| Piece::new(Kind::ExampleBlock, Role::Needless, block)).collect()
}

pub fn pieces(description: &Description) -> Vec<Piece> {
    let text = description.text;
    let needless =
        |kind| move |range| Piece::new(kind, Role::Needless, description.with_space(range));
    let files = file_references(text).map(needless(Kind::FileReference));
    let fields = fields(text).into_iter().map(needless(Kind::PastedField));
    files.chain(fields).chain([needless(Kind::FinalBlank)(text.len()..text.len())]).collect()
}

/// Finds `[topic.md]`, unless it is the text of a link.
fn file_references(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices(".md]").filter_map(|(dot, ending)| {
        let is_in_name = |c: char| c.is_alphanumeric() || "-_./".contains(c);
        let start = text[..dot].trim_end_matches(is_in_name).strip_suffix('[')?.len();
        let end = dot + ending.len();
        (!text[end..].starts_with('(')).then_some(start..end)
    })
}

/// Finds frontmatter fields that were pasted into the text. In the middle of a sentence, only a key
/// with `-` or `_` counts: `allowed-tools: ...` is a field, but `model: ...` is prose.
fn fields(text: &str) -> Ranges {
    let mut found: Ranges = Vec::new();
    for (colon, _) in text.match_indices(':') {
        let is_in_key = |c: char| c.is_ascii_lowercase() || "-_".contains(c);
        let before = text[..colon].trim_end_matches(is_in_key);
        let Some(key) = field_name(&text[before.len()..]) else { continue };
        let starts_statement = before.trim_end_matches(' ').ends_with(['.', '\n', ']', '。']);
        if found.last().is_none_or(|last| last.end <= before.len())
            && (starts_statement || key.contains(['-', '_']))
            && key != "triggers"
            && catalog::Kind::skill().is_known_key(key)
        {
            found.push(before.len()..colon + 1 + value_length(&text[colon + 1..]));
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
