//! Verifies that a repair does not lose a known field or change the nesting depth of a key.
//!
//! These checks look only at the lines of text. They share no code with the repairs, so that a bug
//! in a repair cannot also hide itself here.

use super::{Checked, Violation, require};
use crate::catalog::{Field, FieldType};
use crate::rewrite::Draft;
use crate::syntax::Span;

/// Fails if the text at `span` contains a known field, such as `model: opus`, that the file does
/// not set elsewhere. That text is about to become a string, so the field would be lost.
pub fn no_field_inside(before: &Draft, span: Span) -> Checked {
    let doc = &before.doc;
    let missing = before
        .kind
        .fields
        .iter()
        .filter(|field| !field.in_prose && doc.field(&field.name).is_none());
    for field in missing {
        let mut lines = doc.slice(span).lines().enumerate();
        let is_swallowed = lines.any(|(index, line)| {
            (index > 0 && starts_with_field(line, field)) || contains_permission_key(line, field)
        });
        require(!is_swallowed, Violation::Field)?;
    }
    Ok(())
}

/// Whether `line` sets `field`, as in `model: opus`. Indentation and bullets are ignored.
fn starts_with_field(line: &str, field: &Field) -> bool {
    let bare = line.trim_start_matches([' ', '\t', '-', '*', '•']);
    let value = bare.strip_prefix(&field.name).and_then(|rest| rest.strip_prefix(':'));
    let is_word =
        |value: &str| !value.is_empty() && value.chars().all(|c| c.is_ascii_alphanumeric());
    let takes_a_word = field.field_type == FieldType::String && field.values.is_empty();
    value.map(str::trim).is_some_and(|value| {
        field.values.iter().any(|known| known == value) || (takes_a_word && is_word(value))
    })
}

/// Whether `line` contains a permission key such as `allowed-tools:` at any position. A key that
/// comes after a backtick does not count, because the text is only quoting it.
fn contains_permission_key(line: &str, field: &Field) -> bool {
    field.affects_permissions()
        && field.is_compound()
        && line.match_indices(&field.name).any(|(at, name)| {
            let (before, after) = (&line[..at], &line[at + name.len()..]);
            let is_only_mentioned = before.contains('`') || before.ends_with(['-', '_']);
            (after.starts_with(": ") || after == ":") && !is_only_mentioned
        })
}

/// Checks that each key keeps its nesting depth, whether the author's tabs were 2 or 8 columns
/// wide.
pub fn same_depths(before: &str, after: &str) -> Checked {
    const NARROW: usize = 2;
    const WIDE: usize = 8;
    // A tab that is still in `after` is inside a string, so its width does not affect any key.
    let after = depths(after, NARROW);
    require([NARROW, WIDE].iter().all(|&tab| depths(before, tab) == after), Violation::Depth)
}

/// The nesting depth of each line that has a key.
fn depths(text: &str, tab: usize) -> Vec<usize> {
    let mut open: Vec<usize> = Vec::new();
    let mut depths = Vec::new();
    let mut block_scalar: Option<usize> = None;
    for line in text.lines() {
        let (column, content) = indentation(line, tab);
        if content.is_empty()
            || content.starts_with('#')
            || block_scalar.is_some_and(|owner| column > owner)
        {
            continue;
        }
        let comment = [" #", "\t#"].iter().filter_map(|mark| content.find(mark)).min();
        let content = content[..comment.unwrap_or(content.len())].trim_end_matches(is_space);
        block_scalar = content.trim_end_matches(['-', '+']).ends_with(['|', '>']).then_some(column);
        open.retain(|&outer| outer < column);
        if content.contains([':', '：']) {
            depths.push(open.len());
        }
        if content.ends_with([':', '：']) || content.starts_with('-') {
            open.push(column);
        }
    }
    depths
}

fn indentation(line: &str, tab: usize) -> (usize, &str) {
    let content = line.trim_start_matches(is_space);
    let width = |c: char| match c {
        '\t' => tab,
        '\u{3000}' => 2,
        '\u{200b}' | '\u{feff}' => 0,
        _ => 1,
    };
    (line[..line.len() - content.len()].chars().map(width).sum(), content)
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}')
}
