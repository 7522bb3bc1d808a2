//! Finds the items of a list that is not written as valid YAML.

use crate::catalog::{list_pieces, split_list};
use crate::rewrite::Draft;
use crate::rules::slips;
use crate::syntax::{
    FlowEntry, Item, Span, closing_quote, field_name, is_blank, lines, real_comment, yaml,
};

/// Whether this top-level item is a field whose type is a list of strings.
pub fn is_list_field(draft: &Draft, item: &Item) -> bool {
    draft.kind.find_any_spelling(draft.key(item)).is_some_and(|field| field.field_type.is_list())
}

/// Whether YAML splits one list item into a key and a value at a colon inside parentheses, as in
/// `Bash(git add: *)`.
pub fn is_split_item(key: &str, whole: &str) -> bool {
    let open = |text: &str| text.matches('(').count() as isize - text.matches(')').count() as isize;
    open(key) > 0 && open(whole) == 0 && !whole.contains('\n') && !key.starts_with(['"', '\''])
}

/// The items of a broken value, if it can only have been meant as a list.
pub fn items(draft: &Draft, item: &Item) -> Option<Vec<Span>> {
    let leaf = item.leaf()?;
    let mut above = leaf.descent.iter().flat_map(|descent| &descent.tails);
    if above.any(|tail| tail.has_comment()) || !leaf.lines.is_empty() {
        return None;
    }
    let value = leaf.node.span;
    if let Some(flow) = leaf.node.flow() {
        let has_pair = flow.entries.iter().any(|entry| matches!(entry, FlowEntry::Pair(..)));
        let is_simple = flow.comments.is_empty() && !flow.decorated;
        if !has_pair || !is_simple || !draft.slice(value).starts_with('[') {
            return None;
        }
        return flow.entries.iter().map(|entry| flow_item(draft, entry)).collect();
    }
    let items = bulleted(draft, value).or_else(|| quoted_row(draft, value))?;
    items.iter().all(|item| is_one_text(draft.slice(*item))).then_some(items)
}

fn flow_item(draft: &Draft, entry: &FlowEntry) -> Option<Span> {
    let span = match entry {
        FlowEntry::Single(node) if node.flow().is_none() => node.span,
        FlowEntry::Pair(key, Some(value)) => {
            let pair = Span::new(key.span.start, value.span.end);
            is_split_item(draft.slice(key.span), draft.slice(pair)).then_some(pair)?
        }
        _ => return None,
    };
    is_one_text(draft.slice(span)).then_some(span)
}

/// Whether `item` is a single string on one line. If it is quoted, it must be valid YAML. If not,
/// it must contain no comment and no key.
fn is_one_text(item: &str) -> bool {
    if item.is_empty() || item.contains('\n') {
        return false;
    }
    if item.starts_with(['"', '\'']) {
        return closing_quote(item) == Some(item.len() - 1) && yaml::read(item).is_ok();
    }
    let is_pair = field_name(item).is_some_and(|key| item[key.len()..].starts_with(": "));
    let is_balanced = item.matches('(').count() == item.matches(')').count();
    is_balanced
        && !is_pair
        && real_comment(item).is_none()
        && !item.starts_with(['[', '{', '#', '`'])
}

/// The items of a list with one bullet on each line. An item on the key's line needs no bullet.
fn bulleted(draft: &Draft, value: Span) -> Option<Vec<Span>> {
    let on_key_line = !draft.text[..value.start].trim_end_matches(is_blank).ends_with('\n');
    let (mut items, mut has_bullet) = (Vec::new(), false);
    for line in lines(&draft.text, value).filter(|line| !line.is_empty()) {
        let text = match after_bullet(line.text) {
            Some(text) => {
                has_bullet = true;
                text
            }
            None if items.is_empty() && on_key_line && split_list(line.text).len() == 1 => {
                line.text
            }
            None => return None,
        };
        items
            .push(Span::new(line.content.end - text.len(), line.content.end).trim_end(&draft.text));
    }
    let is_bullet = |word: &str| word.chars().count() == 1 && slips::BULLETS.contains(word);
    // `- Read - Grep` may be one item or two.
    let is_flattened =
        items.iter().any(|item| split_list(draft.slice(*item)).into_iter().skip(1).any(is_bullet));
    (has_bullet && !is_flattened).then_some(items)
}

/// The text after the bullet or list number that starts `line`. An ASCII bullet needs a space after
/// it, so `•Read` has a bullet, but `*.md` and `-v` do not.
pub fn after_bullet(line: &str) -> Option<&str> {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    if unnumbered.len() < line.len() {
        return unnumbered.strip_prefix(". ").map(str::trim_start);
    }
    let bullet = line.chars().next().filter(|&c| slips::BULLETS.contains(c) && c != '>')?;
    let rest = &line[bullet.len_utf8()..];
    (rest.starts_with(is_blank) || !bullet.is_ascii()).then(|| rest.trim_start_matches(is_blank))
}

/// The items of a value like `"a", "b"`. Commas or spaces separate them, and the first one is
/// quoted.
pub fn quoted_row(draft: &Draft, value: Span) -> Option<Vec<Span>> {
    let mut rest = draft.slice(value);
    rest.strip_prefix(['"', '\''])?;
    let mut items = Vec::new();
    let mut follows_comma = false;
    while !rest.is_empty() {
        let length = if rest.starts_with(['"', '\'']) {
            closing_quote(rest)? + 1
        } else if follows_comma {
            list_pieces(rest).next()?.len()
        } else {
            return None;
        };
        let start = value.end - rest.len();
        items.push(Span::new(start, start + length));
        let after = rest.get(length..)?.trim_start();
        follows_comma = after.starts_with(',');
        if !follows_comma && !after.is_empty() && after.len() == rest.len() - length {
            return None;
        }
        rest = after.strip_prefix(',').unwrap_or(after).trim_start();
        if rest.starts_with(',') {
            return None;
        }
    }
    (items.len() > 1).then_some(items)
}
