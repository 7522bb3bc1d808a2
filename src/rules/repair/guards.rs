//! The reasons not to take a broken value as text. Each says what the author should do instead.

use super::{lists, subject};
use crate::catalog::{Field, Holds, boolean};
use crate::rewrite::Draft;
use crate::rules::Diagnostic;
use crate::rules::wording::excerpt;
use crate::syntax::{Item, Line, Span, field_name, is_speaker, lines, opens_example, real_comment};

type Guarded = Result<(), Diagnostic>;

/// The key of a line that YAML would read as a field.
fn key_of<'a>(line: &Line<'a>) -> Option<&'a str> {
    field_name(line.text).filter(|key| {
        line.text[key.len()..]
            .strip_prefix(':')
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
    })
}

fn is_bullet(line: &Line) -> bool {
    line.is_dash() || line.text.starts_with("* ")
}

/// The value's lines after the key's own.
fn later_lines<'a>(draft: &'a Draft, item: &Item) -> impl Iterator<Item = Line<'a>> + use<'a> {
    lines(&draft.text, item.span()).skip(1).filter(|line| !line.is_empty())
}

fn misindented(draft: &Draft, item: &Item, line: &Line, key: &str) -> Diagnostic {
    let message = format!("`{key}` is indented as if it were part of {}", subject(draft, item));
    Diagnostic::new(line.content, message).help("Line it up with the keys that it belongs with.")
}

fn runs_into_body(draft: &Draft, item: &Item, line: &Line) -> Diagnostic {
    let message = format!("{} seems to run on into the body", subject(draft, item));
    Diagnostic::new(line.content, message)
        .help("If the body starts here, put a closing `---` above it. Otherwise indent this text.")
}

/// Nor must a key of the author's own disappear into a text. `slips` finds the known ones.
fn swallowed_field(draft: &Draft, item: &Item, line: &Line) -> Option<Diagnostic> {
    // `owner: bob` is a field, where `keywords: soil, clay` is prose.
    let is_lost = |key: &&str| {
        let is_pair =
            key.starts_with(char::is_lowercase) && line.text.split_whitespace().count() == 2;
        is_pair
            && !draft.kind.find(key).is_some_and(|field| field.in_prose)
            && draft.field(key).is_none()
    };
    if let Some(key) = key_of(line).filter(is_lost) {
        return Some(misindented(draft, item, line, key));
    }
    if line.column > item.column {
        return None;
    }
    if let Some((key, _)) =
        line.text.split_once(": ").filter(|_| line.text.starts_with(['&', '!', '[']))
    {
        return Some(key_or_text(line.content, key));
    }
    let label = line.text.split_once([':', '：']).map(|(label, _)| label);
    let is_foreign_key = label.is_some_and(|label| {
        !label.is_ascii() && label.chars().all(char::is_alphabetic) && label.chars().count() <= 6
    });
    no_colon(draft, line)
        .or_else(|| is_foreign_key.then(|| key_or_text(line.content, label.unwrap_or_default())))
}

/// A line that starts with a known key, and is too short to be a sentence about it.
fn no_colon(draft: &Draft, line: &Line) -> Option<Diagnostic> {
    let key =
        line.text.split([' ', '\t', '=', ';']).next().filter(|key| draft.kind.is_familiar(key))?;
    let is_assigned = line.text[key.len()..].trim_start().starts_with(['=', ';']);
    let is_field = is_assigned
        || key.contains(['-', '_'])
        || draft.kind.is_prose(key)
        || line.text.split_whitespace().count() <= 3;
    is_field.then(|| {
        Diagnostic::new(line.content, format!("`{key}` has no colon after it"))
            .help(format!("Write it as `{key}: value`."))
    })
}

pub fn key_or_text(span: Span, key: &str) -> Diagnostic {
    let message = format!("{} may be a key, or the rest of the line above", excerpt(key));
    Diagnostic::new(span, message)
        .help("Put `: ` after it if it is a key. Otherwise join the two lines.")
}

/// Neither a field nor the body may disappear into a text.
fn swallows_nothing(draft: &Draft, item: &Item) -> Guarded {
    examples(draft, item)?;
    let mut follows_blank = false;
    for line in lines(&draft.text, item.span()).skip(1) {
        if line.next() <= item.value_start() || draft.dialogue.contains(line.start()) {
            continue;
        }
        swallowed_field(draft, item, &line).map_or(Ok(()), Err)?;
        if line.is_comment() && line.column <= item.column {
            return Err(if follows_blank {
                runs_into_body(draft, item, &line)
            } else {
                inner_comment(draft, item, line.content)
            });
        }
        follows_blank = line.is_empty();
    }
    // Text at the margin that a blank line sets off is a paragraph above a Markdown rule.
    let below = draft.slice(Span::new(item.span().end, draft.inner().end));
    let is_set_off = |above: &Line| {
        above.is_empty() || (!below.is_empty() && above.text.trim_end().ends_with(['.', '。']))
    };
    let mut pairs = lines(&draft.text, item.span()).zip(lines(&draft.text, item.span()).skip(1));
    let is_paragraph = |line: &Line| {
        let is_example = opens_example(line.text) || draft.dialogue.contains(line.start());
        !line.is_empty() && line.column == 0 && !is_example
    };
    match pairs.find(|(above, line)| is_set_off(above) && is_paragraph(line)) {
        Some((_, line)) if below.trim().is_empty() => Err(runs_into_body(draft, item, &line)),
        _ => Ok(()),
    }
}

/// An example at the margin belongs to a text, and ends before the next key.
fn examples(draft: &Draft, item: &Item) -> Guarded {
    let value = draft.slice(Span::new(item.value_start(), item.span().end));
    let first = value.lines().next().unwrap_or_default().trim_end();
    let is_text = match draft.kind.respelled(draft.key(item)) {
        Some(field) => field.holds == Holds::Prose,
        None => first.contains(' ') || opens_example(first) || first.starts_with('|'),
    };
    for line in later_lines(draft, item).filter(|line| line.column <= item.column) {
        let (message, help) = if opens_example(line.text) && !is_text {
            (
                format!("this example stands below {}, which cannot hold it", subject(draft, item)),
                "Move it directly below the description.",
            )
        } else if opens_example(line.text) && first.starts_with('>') {
            (
                "this example would lose its line breaks in a `>` block".to_owned(),
                "Change the `>` to `|`.",
            )
        } else if let Some(key) = key_of(&line).filter(|key| !is_speaker(key))
            && draft.dialogue.contains(line.start())
            && line.text.split_whitespace().count() <= 4
        {
            (
                format!("`{key}` may be a key, or part of the example above"),
                "Close the example above it, or indent the example.",
            )
        } else {
            continue;
        };
        return Err(Diagnostic::new(line.content, message).help(help));
    }
    Ok(())
}

fn inner_comment(draft: &Draft, item: &Item, span: Span) -> Diagnostic {
    let message = format!("a comment stands inside the value of {}", subject(draft, item));
    Diagnostic::new(span, message).help(
        "Move it above the key, starting with `# `. If it is text, put the value in a `|-` block.",
    )
}

/// A comment, in YAML's syntax or another, must not become text.
fn swallows_no_comment(draft: &Draft, item: &Item, span: Span) -> Guarded {
    let source = draft.slice(span);
    if ['"', '\''].iter().any(|&quote| source.starts_with(quote) && source.ends_with(quote)) {
        return Ok(());
    }
    let is_foreign = |line: &Line| {
        line.start() > span.start && (line.text.starts_with("<!--") || line.text.starts_with("// "))
    };
    let comment = lines(&draft.text, span)
        .filter(|line| !draft.dialogue.contains(line.start()))
        .find_map(|line| {
            let at = real_comment(line.text).or(is_foreign(&line).then_some(0))?;
            Some(Span::new(line.content.start + at, line.content.end))
        });
    comment.map_or(Ok(()), |comment| Err(inner_comment(draft, item, comment)))
}

pub fn shallow(draft: &Draft, item: &Item) -> Guarded {
    let first = draft.text[item.value_start()..].chars().next();
    if matches!(first, Some('[' | '{')) {
        return Ok(());
    }
    let outside = later_lines(draft, item)
        .filter(|line| !draft.dialogue.contains(line.start()))
        .find(|line| {
            line.column <= item.column
                && key_of(line).is_some_and(|key| draft.kind.is_familiar(key))
        });
    match outside {
        Some(_) if matches!(first, Some('"' | '\'')) => Err(unclosed_quote(item.value_start())),
        _ => swallows_nothing(draft, item),
    }
}

pub fn unclosed_quote(at: usize) -> Diagnostic {
    Diagnostic::new(Span::new(at, at + 1), "this quote is never closed")
        .help("Close it at the end of the value, or remove it.")
}

/// Whether the broken value of `item` can only have been meant as text.
pub fn text(draft: &Draft, item: &Item, path: &[usize], field: Option<&Field>) -> Guarded {
    let (span, _) = draft.typed_text(item);
    swallows_nothing(draft, item)?;
    swallows_no_comment(draft, item, span)?;
    field.map_or(Ok(()), |field| takes_text(draft, field, span))?;
    let field = field.map(|field| field.holds);
    if field != Some(Holds::Prose) {
        continuation(draft, item, span)?;
    }
    if !matches!(field, Some(Holds::Prose | Holds::Text | Holds::Phrase)) {
        second_pair(draft, item, path, span)?;
    }
    let source = draft.slice(span);
    let is_collection = match field {
        Some(Holds::Prose | Holds::Text) => {
            source.starts_with(['[', '{'])
                && source.lines().next().is_some_and(|first| first.len() == 1)
        }
        Some(Holds::Map) => true,
        Some(holds) if holds.is_list() && is_meant_as_list(source) => true,
        _ => {
            source.starts_with("- ")
                || (source.starts_with(['[', '{']) && !is_bracketed_text(source))
        }
    };
    if is_collection { Err(broken_collection(draft, item, span)) } else { Ok(()) }
}

/// A field with fixed values gains nothing from a text that is none of them.
fn takes_text(draft: &Draft, field: &Field, span: Span) -> Guarded {
    if draft.slice(span).starts_with(": ") {
        return Err(Diagnostic::new(span, format!("`{}` has a second colon", field.name))
            .help("Remove it."));
    }
    let bare = draft.slice(span).trim_matches(['"', '\'', ',']);
    let choices = match field.holds {
        Holds::Boolean if boolean(bare).is_none() => "true, false".to_owned(),
        _ if field.values.is_empty() || field.values.iter().any(|known| known == bare) => {
            return Ok(());
        }
        _ => field.values.join(", "),
    };
    let message = format!("`{}` does not take {}", field.name, excerpt(draft.slice(span)));
    Err(Diagnostic::new(span, message)
        .help(format!("Write one of these, and nothing else: {choices}.")))
}

/// `type: command command: ./check.sh` is two keys on one line.
fn second_pair(draft: &Draft, item: &Item, path: &[usize], span: Span) -> Guarded {
    let top = path.first().and_then(|&index| draft.root.items.get(index));
    let known =
        top.and_then(|top| draft.kind.find(draft.key(top))).map_or(&[][..], |field| &field.keys);
    let first_line = draft.slice(span).lines().next().unwrap_or_default();
    let mut at = span.start;
    let mut in_quotes = false;
    for (index, word) in first_line.split(' ').enumerate() {
        let key =
            field_name(word).filter(|key| word[key.len()..] == *":" && index > 0 && !in_quotes);
        if let Some(key) = key
            && (known.iter().any(|one| one == key)
                || (index == 1 && is_pair(draft, item, key, first_line)))
        {
            let message = format!("`{key}` may be a key, or part of {}", subject(draft, item));
            let help = "If it is a key, give it a line of its own. If it is text, put the whole value in quotes.";
            return Err(Diagnostic::new(Span::new(at, at + key.len()), message).help(help));
        }
        in_quotes ^= word.matches(['"', '\'']).count() % 2 == 1;
        at += word.len() + 1;
    }
    Ok(())
}

/// Whether `value` is one word, a key and one more word, as in `owner: Ann team: garden`.
fn is_pair(draft: &Draft, item: &Item, key: &str, value: &str) -> bool {
    key.starts_with(char::is_lowercase)
        && value.split(' ').count() == 3
        && !draft.key(item).is_empty()
        && !draft.kind.is_script(draft.key(item))
}

/// A sentence below a broken text is more of that text, although its colon makes it a key to YAML.
pub fn next_key(draft: &Draft, item: &Item, next: Option<&Item>) -> Guarded {
    let (Some(leaf), Some(next)) = (item.leaf(), next) else { return Ok(()) };
    let key = draft.slice(next.label());
    let words = key.split_whitespace().count();
    let runs_along_margin = later_lines(draft, item).any(|line| line.column <= item.column);
    let is_sentence = words > 2 || (words > 1 && runs_along_margin);
    let is_plain = !key.starts_with(['"', '\'']) && draft.kind.respelled(key).is_none();
    if leaf.node.flaw().is_none() || !is_sentence || !is_plain {
        return Ok(());
    }
    let message = format!("{} may be a key, or more of {}", excerpt(key), subject(draft, item));
    let help = "If it is text, indent it. If it is a key, put it in quotes.";
    Err(Diagnostic::new(next.label(), message).help(help))
}

/// Outside prose, later lines that look like keys or list items are meant as such.
fn continuation(draft: &Draft, item: &Item, span: Span) -> Guarded {
    let is_phrase =
        draft.slice(span).lines().next().is_some_and(|first| first.trim().contains(' '));
    for line in later_lines(draft, item).filter(|line| line.next() > span.start) {
        if draft.dialogue.contains(line.start()) || opens_example(line.text) {
            continue;
        }
        if let Some(key) = key_of(&line) {
            return Err(misindented(draft, item, &line, key));
        }
        if is_bullet(&line) {
            let message = format!("this list item does not fit under {}", subject(draft, item));
            return Err(Diagnostic::new(line.content, message).help("Write each item as `- item`, all equally indented below a key with no other value."));
        }
        if line.column <= item.column && !is_phrase {
            return Err(no_key(draft, &line));
        }
    }
    Ok(())
}

pub fn no_key(draft: &Draft, line: &Line) -> Diagnostic {
    if let Some(remark) = no_colon(draft, line) {
        return remark;
    }
    let message = format!("{} is not a `key: value` line", excerpt(line.text));
    Diagnostic::new(line.content, message).help("Give it a key, start it with `# ` to make it a comment, or move it below the closing `---`.")
}

/// Brackets, bullets or several quoted items, which `lists` could not tell apart.
fn is_meant_as_list(source: &str) -> bool {
    let is_quoted_row = source.starts_with(['"', '\''])
        && source.matches(&source[..1]).count() > 3
        && !source.contains('(');
    source.starts_with('[') || is_quoted_row || lists::after_bullet(source).is_some()
}

/// `[WIP] Title`, `{src,lib}/**` or `{{ name }}`, as opposed to a collection with a mistake in it.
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

pub fn broken_collection(draft: &Draft, item: &Item, span: Span) -> Diagnostic {
    let source = draft.slice(span);
    let (opened, closed) = (source.matches(['[', '{']).count(), source.matches([']', '}']).count());
    let (problem, help) = match source.chars().next() {
        Some('[' | '{') if opened > closed => {
            ("has a bracket that is never closed", "Add the missing `]` or `}`.")
        }
        Some('[' | '{') if opened < closed => (
            "closes more brackets than it opens",
            "Remove the extra `]` or `}`, or add the missing `[` or `{`.",
        ),
        Some('[' | '{') => (
            "has a misplaced comma, colon, quote or bracket",
            "Correct it, or write it as an indented map or list.",
        ),
        Some('-') => (
            "starts a list on the key's own line",
            "Move the first `- item` to the next line, and indent it.",
        ),
        _ if lists::holds_list(draft, item) => {
            ("is not a well-formed list", "Write each item as `- item` on a line of its own.")
        }
        _ => (
            "is not a well-formed map",
            "Write each `key: value` on a line of its own, indented with spaces.",
        ),
    };
    Diagnostic::new(span, format!("the value of {} {problem}", subject(draft, item))).help(help)
}
