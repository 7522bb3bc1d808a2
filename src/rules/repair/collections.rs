//! Recognises broken values that were meant as a list or a map, which must not be repaired as text.

use super::{lists, subject};
use crate::catalog::FieldType;
use crate::rewrite::Draft;
use crate::rules::Diagnostic;
use crate::rules::wording::excerpt;
use crate::syntax::{Item, Span};

/// Whether `source` was meant as a list or a map. `field_type` is `None` for an unknown field.
pub fn is_meant(source: &str, field_type: Option<FieldType>) -> bool {
    match field_type {
        Some(FieldType::Prose | FieldType::Text) => {
            source.starts_with(['[', '{'])
                && source.lines().next().is_some_and(|first| first.len() == 1)
        }
        Some(FieldType::Map) => true,
        Some(field_type) if field_type.is_list() && is_meant_as_list(source) => true,
        _ => {
            source.starts_with("- ")
                || (source.starts_with(['[', '{']) && !is_bracketed_text(source))
        }
    }
}

/// Whether the value is a shell script that starts with a test such as `[[ -f x ]]`, which YAML
/// would read as a list.
pub fn is_shell_test(draft: &Draft, item: &Item) -> bool {
    if !draft.kind.is_script(draft.key(item)) {
        return false;
    }
    let source = draft.slice(draft.typed_text(item).0);
    let test = source.split(" ]").next().unwrap_or_default();
    let is_operator = |word: &str| match word.strip_prefix('-') {
        Some(flag) => matches!(flag.len(), 1 | 2) && flag.chars().all(char::is_alphabetic),
        None => matches!(word, "=" | "==" | "!=" | "=~" | "<" | ">") || word.contains('$'),
    };
    (test.starts_with("[[ ") || test.starts_with("[ "))
        && !test.contains([',', '\n'])
        && test.split(' ').any(is_operator)
}

/// Whether `source` looks like a list: it has brackets, bullets or several quoted items.
fn is_meant_as_list(source: &str) -> bool {
    let is_quoted_row = source.starts_with(['"', '\''])
        && source.matches(&source[..1]).count() > 3
        && !source.contains('(');
    source.starts_with('[') || is_quoted_row || lists::after_bullet(source).is_some()
}

/// Whether `source` is text that only starts with a bracket, such as `[WIP] Title`, `{src,lib}/**`
/// or `{{ name }}`, and not a broken list or map.
fn is_bracketed_text(source: &str) -> bool {
    let after = source.split_once([']', '}']).map_or("", |(_, after)| after);
    let has_structure = source.contains('\n')
        || source.contains(['"', '\''])
        || (source.starts_with('{') && source.contains(": "));
    let goes_on =
        after.contains(|c: char| c.is_alphanumeric() || c == '*') && !after.starts_with(',');
    let is_balanced = source.matches(['[', '{']).count() == source.matches([']', '}']).count();
    !has_structure && is_balanced && (goes_on || source.starts_with("{{"))
}

/// Says what is wrong with the list or map at `span`.
pub fn problem(draft: &Draft, item: &Item, span: Span) -> Diagnostic {
    let source = draft.slice(span);
    let (opened, closed) = (source.matches(['[', '{']).count(), source.matches([']', '}']).count());
    let inside = item.first_error().map(|(_, at)| at).filter(|at| at.start > span.start);
    let near = inside.map(|at| format!(", near {}", excerpt(draft.slice(at)))).unwrap_or_default();
    let misplaced = format!("has a misplaced comma, colon, quote or bracket{near}");
    let (problem, help) = match source.chars().next() {
        Some('[' | '{') if opened > closed => {
            ("has a bracket that is never closed", "Add the missing `]` or `}`.")
        }
        Some('[' | '{') if opened < closed => (
            "closes more brackets than it opens",
            "Remove the extra `]` or `}`, or add the missing `[` or `{`.",
        ),
        Some('[' | '{') => (&*misplaced, "Correct it, or write it as an indented map or list."),
        Some('-') => (
            "starts a list on the key's own line",
            "Move the first `- item` to the next line, and indent it.",
        ),
        _ if lists::is_list_field(draft, item) => {
            ("is not a valid list", "Write each item as `- item` on a line of its own.")
        }
        _ => (
            "is not a valid map",
            "Write each `key: value` on a line of its own, indented with spaces.",
        ),
    };
    Diagnostic::new(span, format!("the value of {} {problem}", subject(draft, item))).help(help)
}
