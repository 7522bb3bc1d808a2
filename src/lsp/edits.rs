//! Computes small edits between two texts, so that the editor keeps cursors and markers in place.

use similar::DiffTag;

use crate::line_diff::{self, lines};
use crate::syntax::{Line, Span, line_start};

/// A span of the old text, and what replaces it.
pub type Edit = (Span, String);

/// Returns the edits that turn `old` into `new`. When two fields swap places, a diff could move
/// either field. These edits never move the field at `cursor`.
pub fn between(old: &str, new: &str, cursor: Option<usize>) -> Vec<Edit> {
    let Some((in_old, in_new)) = cursor.and_then(|cursor| anchor(old, new, cursor)) else {
        return by_lines(old, new, 0);
    };
    let mut edits = by_lines(&old[..in_old.start], &new[..in_new.start], 0);
    edits.extend(by_lines(&old[in_old.end..], &new[in_new.end..], in_old.end));
    edits
}

/// Returns the spans of the cursor's line in `old` and in `new`. If `new` does not have that line,
/// it looks for just the text after `key: `.
fn anchor(old: &str, new: &str, cursor: usize) -> Option<(Span, Span)> {
    let start = line_start(old.get(..cursor)?);
    let line = Line::at(old, start, old.len()).filter(|line| !line.is_empty())?.span();
    let value = line.of(old).find(": ").map(|at| Span::new(start + at + 2, line.end));
    let find = |piece: Span| {
        let text = Some(piece.of(old)).filter(|text| !text.trim().is_empty())?;
        let is_like_piece = |within: &str, at: usize| {
            piece.start > start || at == 0 || within[..at].ends_with('\n')
        };
        let places = |within: &str| -> Vec<usize> {
            let all = within.match_indices(text).map(|(at, _)| at);
            all.filter(|&at| is_like_piece(within, at)).collect()
        };
        // If the text occurs several times, pair the occurrences in order. That is reliable only if
        // both texts have the same number of them.
        let (in_old, in_new) = (places(old), places(new));
        let index = in_old.iter().position(|&at| at == piece.start)?;
        let at = *in_new.get(index).filter(|_| in_old.len() == in_new.len())?;
        Some((piece, Span::new(at, at + text.len())))
    };
    find(line).or_else(|| find(value?))
}

/// The edits from a line diff. `at` is the offset of `old` in the file.
fn by_lines(old: &str, new: &str, mut at: usize) -> Vec<Edit> {
    let (old_lines, new_lines) = (lines(old), lines(new));
    let diff = line_diff::operations(&old_lines, &new_lines);
    let mut edits = Vec::new();
    for run in diff.chunk_by(|a, b| a.tag() != DiffTag::Equal && b.tag() != DiffTag::Equal) {
        let old: String =
            run.iter().flat_map(|op| old_lines[op.old_range()].iter().copied()).collect();
        if run[0].tag() != DiffTag::Equal {
            let new: String =
                run.iter().flat_map(|op| new_lines[op.new_range()].iter().copied()).collect();
            let (prefix, suffix) = common_ends(&old, &new);
            let span = Span::new(at + prefix, at + old.len() - suffix);
            edits.push((span, new[prefix..new.len() - suffix].to_owned()));
        }
        at += old.len();
    }
    edits
}

/// The lengths of the common prefix and suffix. Neither splits a CRLF, because an LSP position
/// cannot point between the two characters.
fn common_ends(old: &str, new: &str) -> (usize, usize) {
    fn shared(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
        one.zip(other).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
    }
    let prefix = old[..shared(old.chars(), new.chars())].trim_end_matches('\r').len();
    let suffix = shared(old[prefix..].chars().rev(), new[prefix..].chars().rev());
    let splits = |text: &str| text[..text.len() - suffix].ends_with('\r');
    let splits_crlf = old[old.len() - suffix..].starts_with('\n') && (splits(old) || splits(new));
    (prefix, suffix - usize::from(splits_crlf))
}
