//! The `rename` and `respell` actions.

use crate::catalog;
use crate::catalog::{Action, FORMAT_GROUP, Loader, Rule, RuleId, list_items};
use crate::rewrite::{Draft, Operation, ValueOp};
use crate::rules::wording::excerpt;
use crate::rules::{Context, Diagnostic, readers, slips};
use crate::syntax::Value;

pub fn plan(file: &Context, rule: &Rule, found: &mut Vec<Diagnostic>) {
    let draft = file.draft;
    for (index, item) in draft.root.items.iter().enumerate() {
        if let Some(to) = new_name(draft, rule, index) {
            let key = draft.key(item);
            let reader = readers::of_key(key)
                .next()
                .filter(|_| rule.group == FORMAT_GROUP && draft.kind.is_skill());
            match reader {
                Some(_) if readers::is_read_here(file, key) => {}
                Some(reader) if readers::is_published(file) && takes(reader, draft, index) => {
                    found.extend(kept_for(reader, draft, index, to));
                }
                _ => found.push(rename(draft, rule, index, to, found)),
            }
        } else if let Action::Rename { from, to, .. } = &rule.action
            && draft.key(item) == from
        {
            let message =
                format!("`{from}` is not renamed to `{to}`: its value is not valid for `{to}`");
            let help = "Rename it yourself if you meant that field. Otherwise leave it, or move it under `metadata`.";
            found.push(Diagnostic::new(item.label(), message).help(help));
        }
    }
}

/// Whether the field's value is one that the loader accepts.
fn takes(loader: &Loader, draft: &Draft, field: usize) -> bool {
    let mut requirements =
        loader.requirements.iter().filter(|it| it.field == draft.key(&draft.root.items[field]));
    draft
        .value_at(&[field])
        .is_some_and(|value| requirements.all(|requirement| requirement.shape.fits(value.bare())))
}

/// Explains that a key is not renamed to `to`, because the skill may be installed for `loader`,
/// which reads that key. Returns `None` unless the value seems to list Claude Code's tools.
fn kept_for(loader: &Loader, draft: &Draft, field: usize, to: &str) -> Option<Diagnostic> {
    let (item, tools) = (&draft.root.items[field], list_items(draft.value_at(&[field])?)?);
    if draft.field(to).is_some() || !tools.iter().any(|tool| tool.starts_with(char::is_uppercase)) {
        return None;
    }
    let (key, name) = (excerpt(draft.key(item)), &loader.name);
    let message = format!("{key} is not renamed: {name} reads it, and Claude Code reads `{to}`");
    Some(
        Diagnostic::new(item.label(), message)
            .help(format!("For Claude Code, rename it or add `{to}`.")),
    )
}

/// Whether a built-in pass would rename this field.
pub fn is_misspelled(draft: &Draft, field: usize) -> bool {
    catalog::passes().iter().any(|rule| new_name(draft, rule, field).is_some())
}

/// The reason not to move the field `name`, if another key is a misspelling of it. After the move,
/// a second run would rename that key to `name`, so the result would not be stable.
pub fn misspelled_duplicate(draft: &Draft, name: &str) -> Option<&'static str> {
    let is_misspelling =
        |field| catalog::passes().iter().any(|rule| new_name(draft, rule, field) == Some(name));
    (0..draft.root.items.len())
        .any(is_misspelling)
        .then_some("the file also has the same key in another spelling")
}

fn new_name<'a>(draft: &Draft, rule: &'a Rule, field: usize) -> Option<&'a str> {
    let key = draft.key(draft.root.items.get(field)?);
    match &rule.action {
        Action::Rename { from, to, items } if key == from => {
            let fits = items.is_empty()
                || draft.value_at(&[field]).is_some_and(|value| lists_only(value, items));
            if fits { Some(to) } else { None }
        }
        Action::Respell { also } if !draft.kind.is_known_key(key) => {
            // Strip punctuation around the key, as in `• model`. A doubled colon counts too: YAML
            // reads `model:: opus` as the key `model:`.
            let bare = key.trim_matches(|c: char| !c.is_alphanumeric());
            let prefix = &key[..key.find(char::is_alphanumeric).unwrap_or(0)];
            if !slips::is_decoration(prefix) {
                return None;
            }
            let has_punctuation = bare != key && !key.starts_with('_');
            let bare = if has_punctuation { bare } else { key };
            // A one-word key such as `Context` or `Model` may be the author's own, and not a
            // misspelling. So it is renamed only if the rule's `also` table lists it.
            let respelled = draft
                .kind
                .find_any_spelling(bare)
                .filter(|field| field.is_compound() || (has_punctuation && field.name == bare));
            also.get(bare).or(respelled.map(|field| &field.name)).map(String::as_str)
        }
        _ => None,
    }
}

/// The type that the field `to` expects, if this value has another type. Text that YAML misreads,
/// such as `[file]` in a text field, is accepted, because the pass `restore-text` fixes it later.
fn wrong_type(draft: &Draft, field: usize, to: &str) -> Option<&'static str> {
    let field_type = draft.kind.field_type(to)?;
    let is_one_line = !draft.slice(draft.root.items[field].span()).trim_end().contains('\n');
    let value = draft.value_at(&[field])?;
    let has_split_items =
        field_type.is_list() && draft.slice(draft.root.items[field].span()).contains('(');
    if (field_type.is_text() && is_one_line) || (has_split_items && matches!(value, Value::List(_)))
    {
        return None;
    }
    field_type.mismatch(value)
}

fn rename(
    draft: &Draft,
    rule: &Rule,
    field: usize,
    to: &str,
    earlier: &[Diagnostic],
) -> Diagnostic {
    let item = &draft.root.items[field];
    let from = excerpt(draft.key(item));
    let claims = |op: &Operation| matches!(op, Operation::Value(ValueOp::Rename { to: other, .. }) if other == to);
    if earlier.iter().flat_map(|other| &other.operations).any(claims) || draft.field(to).is_some() {
        let message = format!("{from} is not renamed: `{to}` already exists");
        return Diagnostic::new(item.label(), message)
            .help(format!("Merge it into `{to}`, or remove it."));
    }
    if let Some(wanted) = wrong_type(draft, field, to) {
        let help = format!("If you meant `{to}`, correct the value and then the key.");
        return Diagnostic::new(
            item.label(),
            format!("{from} is not renamed: `{to}` must be {wanted}"),
        )
        .help(help);
    }
    let message = match rule.reports {
        Some(_) => format!("{from} is ignored; the correct field name is `{to}`"),
        None => format!("{from} becomes `{to}`"),
    };
    let also = match to {
        "name" => Some(RuleId::MissingName),
        "description" => Some(RuleId::MissingDescription),
        _ => None,
    };
    let found = Diagnostic::new(item.label(), message).help("Rename the key.");
    Diagnostic { also, ..found.fix(ValueOp::Rename { field, to: to.to_owned() }) }
}

/// Whether `value` has at least one item, and all its items match a pattern in `allowed`.
fn lists_only(value: &Value, allowed: &[String]) -> bool {
    let is_allowed = |item: &&str| {
        let name =
            item.split_once('(').filter(|_| item.ends_with(')')).map_or(*item, |(name, _)| name);
        allowed.iter().any(|pattern| match pattern.strip_suffix('*') {
            Some(prefix) => name.len() > prefix.len() && name.starts_with(prefix),
            None => pattern == name,
        })
    };
    list_items(value).is_some_and(|items| !items.is_empty() && items.iter().all(is_allowed))
}
