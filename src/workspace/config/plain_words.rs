//! Rewords the TOML parser's errors, which mention Rust types and not the user's keys.

use std::ops::Range;

use toml_edit::de::Error;
use toml_edit::{Document, Item, Value};

use super::file::{DESCRIPTION_LIMITS, File, INDENT_WIDTHS, SpannedError};
use crate::rules::wording::{did_you_mean, excerpt};

/// Each pair is the start of serde's name for an expected type, and the wording that replaces it.
const TYPES: [(&str, &str); 10] = [
    ("usize", "a whole number of 0 or more"),
    ("a nonzero usize", "a whole number of 1 or more"),
    ("f64", "a number"),
    ("a boolean", "`true` or `false`"),
    ("a string", "text in quotes"),
    ("names", "text in quotes, or a list of quoted texts"),
    ("a sequence", "a list in square brackets"),
    ("a map", "a table"),
    ("struct ", "a table"),
    ("internally tagged enum", "a table"),
];

/// One value in the file.
struct Setting {
    /// The full dotted key, such as `lint.notes`.
    key: String,
    key_span: Range<usize>,
    is_list_item: bool,
    item: Item,
    span: Range<usize>,
}

pub fn explain(source: &str, error: &Error) -> SpannedError {
    let (span, message) = (error.span().unwrap_or_default(), error.message());
    let Ok(document) = Document::parse(source) else {
        return (span.clone(), syntax_error(source, span.start, message));
    };
    let mut settings = Vec::new();
    collect(document.as_item(), "", &(0..0), &mut settings);
    let mut found = settings.iter().rfind(|one| one.span == span || one.key_span == span);
    // For `target.a = 1`, the parser reports the key `a` as an invalid value of `target`.
    if let Some(inner) =
        found.filter(|one| one.span != span && message.starts_with("unknown variant"))
    {
        let outer = inner.key.rsplit_once('.').map(|(outer, _)| outer);
        found = settings
            .iter()
            .rfind(|one| Some(&*one.key) == outer && one.span.start <= span.start)
            .or(found);
    }
    let Some(setting) = found else { return (span, message.to_owned()) };
    if let Some(key) = message.strip_prefix("missing field ") {
        return (span, format!("{} needs the key {key}", excerpt(&setting.key)));
    }
    if let Some(rest) = message.strip_prefix("unknown field `") {
        return (span, unknown_key(setting, rest));
    }
    let wanted = allowed_range(&setting.key).or_else(|| wanted(message));
    let wanted = wanted.or_else(|| wanted_in_place_of(source, &setting.span));
    let wanted = wanted.unwrap_or_else(|| "a value of another type".to_owned());
    match wrong_setting(setting, &settings, message) {
        Some(setting) => (setting.span.clone(), wrong_value(source, setting, &wanted)),
        None => (span, format!("a value in {} must be {wanted}", excerpt(&setting.key))),
    }
}

/// Collects every value inside `item`, parents before their children.
fn collect(item: &Item, path: &str, key_span: &Range<usize>, all: &mut Vec<Setting>) {
    let mut add = |key: String, key_span: Range<usize>, is_list_item, item: &Item| {
        let span = item.span().unwrap_or(key_span.clone());
        let own_span = if is_list_item { span.clone() } else { key_span.clone() };
        all.push(Setting {
            key: key.clone(),
            key_span: own_span,
            is_list_item,
            item: item.clone(),
            span,
        });
        collect(item, &key, &key_span, all);
    };
    if let Some(table) = item.as_table_like() {
        for (name, inner) in table.iter() {
            let key = if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
            add(key, table.key(name).and_then(|key| key.span()).unwrap_or_default(), false, inner);
        }
    }
    for inner in (0..).map_while(|index: usize| item.get(index)) {
        add(path.to_owned(), key_span.clone(), true, inner);
    }
}

fn syntax_error(source: &str, at: usize, message: &str) -> String {
    let line = source.get(..at).unwrap_or_default().rsplit('\n').next().unwrap_or_default();
    let reason = match message {
        _ if message.starts_with("string values must be quoted") => {
            "its value is missing, or is text without quotes"
        }
        _ => message,
    };
    match line.split_once('=') {
        Some((key, _)) => {
            format!("the line that sets {} is not valid TOML: {reason}", excerpt(key))
        }
        None if message == "duplicate key" => {
            let key = source.get(at..).and_then(|rest| rest.split(['=', ']', '\n']).next());
            format!("{} is set twice", excerpt(key.unwrap_or_default()))
        }
        None => format!("this line is not valid TOML: {reason}"),
    }
}

/// The message for an unknown key. `rest` is the end of serde's message: the key, a backtick, and
/// the expected keys.
fn unknown_key(setting: &Setting, rest: &str) -> String {
    let (name, known) =
        rest.rsplit_once("`, expected ").or(rest.rsplit_once("`, ")).unwrap_or((rest, ""));
    // Inside a rule's `action`, the parser's error points to the table and not to the key.
    let table = setting.key.strip_suffix(name).unwrap_or(&setting.key).trim_end_matches('.');
    let place = if table.is_empty() { String::new() } else { format!(" in {}", excerpt(table)) };
    let known = in_backticks(known);
    let hint = match did_you_mean(name, known.iter().copied()) {
        none if none.is_empty() && !known.is_empty() => {
            format!("; the keys are `{}`", known.join("`, `"))
        }
        hint => hint,
    };
    format!("unknown key {}{place}{hint}", excerpt(name))
}

fn in_backticks(text: &str) -> Vec<&str> {
    text.split('`').skip(1).step_by(2).collect()
}

/// The allowed numbers in words, for a key that does not accept every number of its type.
fn allowed_range(key: &str) -> Option<String> {
    let range = match key.trim_start_matches("override.") {
        "indent-width" => INDENT_WIDTHS,
        "max-description" => DESCRIPTION_LIMITS,
        _ => return None,
    };
    Some(format!("a whole number from {} to {}", range.start(), range.end()))
}

/// What the parser expected, in plain words.
fn wanted(message: &str) -> Option<String> {
    let (_, expected) = message.rsplit_once(", expected ")?;
    if let [others @ .., last] = in_backticks(expected).as_slice() {
        return Some(format!("`{}` or `{last}`", others.join("`, `")));
    }
    TYPES
        .iter()
        .find(|(start, _)| expected.starts_with(start))
        .map(|(_, words)| (*words).to_owned())
}

/// Finds the allowed values of the key at `span`. The parser lists them only for an invalid string,
/// so this parses the file again with an empty string there.
fn wanted_in_place_of(source: &str, span: &Range<usize>) -> Option<String> {
    let probe = format!("{}''{}", source.get(..span.start)?, source.get(span.end..)?);
    let error = toml_edit::de::from_str::<File>(&probe).err()?;
    wanted(error.message()).filter(|_| error.span().is_some_and(|at| at.start == span.start))
}

/// The setting that has the wrong value. An error in a rule's `action` points to the whole table,
/// so this looks inside it for the value that serde's message describes.
fn wrong_setting<'a>(at: &'a Setting, all: &'a [Setting], message: &str) -> Option<&'a Setting> {
    if !at.key.ends_with("rule.action") || !at.item.is_table_like() {
        return Some(at);
    }
    let mut inside = Vec::new();
    collect(&at.item, &at.key, &at.key_span, &mut inside);
    inside.retain(|one| is_described(&one.item, message));
    let [only] = inside.as_slice() else { return None };
    all.iter().rfind(|one| one.span == only.span)
}

fn is_described(item: &Item, message: &str) -> bool {
    let description = match item.as_value() {
        Some(Value::String(text)) if message.starts_with("unknown variant") => {
            format!("variant `{}`", text.value())
        }
        Some(Value::String(text)) => format!("string {:?}", text.value()),
        Some(Value::Integer(number)) => format!("integer `{}`", number.value()),
        Some(Value::Float(_)) => "floating point".to_owned(),
        Some(Value::Boolean(truth)) => format!("boolean `{}`", truth.value()),
        _ if item.is_array() || item.is_array_of_tables() => ": sequence".to_owned(),
        _ => ": map".to_owned(),
    };
    message.contains(&description)
}

fn wrong_value(source: &str, setting: &Setting, wanted: &str) -> String {
    let key = excerpt(&setting.key);
    if setting.item.is_table() && wanted.starts_with("a list") {
        let header = excerpt(&format!("[[{}]]", setting.key));
        return format!("{key} must be a list, not a table; write {header} for a list of tables");
    }
    let found = match &setting.item {
        Item::Table(_) => "a table".to_owned(),
        Item::ArrayOfTables(_) => "a list of tables".to_owned(),
        _ => excerpt(source.get(setting.span.clone()).unwrap_or_default()),
    };
    let part = if setting.is_list_item { "an item of " } else { "" };
    format!("{part}{key} must be {wanted}, not {found}")
}
