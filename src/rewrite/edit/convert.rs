//! Converts an agent file that was written for Claude Code to the format of the program that will
//! read it (the "host"), such as Gemini CLI or OpenCode.

use super::spell::inline;
use super::{Splice, spaces};
use crate::catalog::{Host, Problem, SourceFormat, Tools, list_items, list_pieces};
use crate::rewrite::Draft;
use crate::syntax::{Value, lines};

/// A field that the conversion turns into a comment.
pub struct Replacement {
    pub field: usize,
    /// The new field to write below the comment, if any.
    pub new: Option<(String, Value)>,
}

#[derive(Default)]
pub struct Conversion {
    pub replacements: Vec<Replacement>,
    /// The agent's tools that have no equivalent in the program that it is converted for.
    pub lost_tools: Vec<String>,
    /// Whether "all tools except these" became an explicit list of the remaining known tools.
    pub lists_the_rest: bool,
}

/// Plans the conversion. It fails if a field restricts the agent in a way that the new format
/// cannot express. The error is the index of that field.
pub fn conversion(draft: &Draft) -> Result<Conversion, usize> {
    let (Some(host), Ok(root)) = (draft.kind.host(), draft.values()) else {
        return Ok(Conversion::default());
    };
    let fields = || root.entries().iter().map(|(key, value)| (key.scalar().unwrap_or(""), value));
    let mut conversion = converted_tools(draft, host)?;
    let mismatches = host.shape().mismatches(root, &[]);
    for (field, (key, value)) in fields().enumerate() {
        let is_refused = || {
            let mut unknown =
                mismatches.iter().filter(|it| matches!(it.problem, Problem::UnknownKey));
            unknown.any(|it| it.path == [field])
        };
        let is_foreign = !host.knows(key) && (SourceFormat::get().has_field(key) || is_refused());
        let is_unusable = host.rejects(key, value)
            || (key == "model" && value.text().is_some_and(|it| host.foreign_model.is_match(it)));
        if SourceFormat::get().lists_tools(key) || !(is_foreign || is_unusable) {
            continue;
        }
        let new = host.translated(key, value);
        let new = new.filter(|(name, _)| *name == key || root.get(name).is_none());
        if new.is_some() || is_foreign || host.optional.iter().any(|name| name == key) {
            let new = new.map(|(name, value)| (name.to_owned(), value));
            conversion.replacements.push(Replacement { field, new });
        }
    }
    conversion.replacements.sort_by_key(|one| one.field);
    let guard = fields()
        .position(|(key, value)| host.ignores_restriction(key, value) || value.has_anchors());
    match guard {
        Some(field) if !conversion.replacements.is_empty() => Err(field),
        _ => Ok(conversion),
    }
}

fn converted_tools(draft: &Draft, host: &Host) -> Result<Conversion, usize> {
    let (source_format, tools) = (SourceFormat::get(), &host.tools);
    let [allowed, denied] =
        [&source_format.allowed, &source_format.denied].map(|key| Some(draft.field(key)?.0));
    let is_rejected = |value: &Value| host.rejects(&source_format.allowed, value);
    let Some(first) = allowed.or(denied) else { return Ok(Conversion::default()) };
    if denied.is_none() && !draft.value_at(&[first]).is_some_and(is_rejected) {
        return Ok(Conversion::default());
    }
    if tools.field != source_format.allowed && draft.field(&tools.field).is_some() {
        return Err(first);
    }
    let named = allowed.map_or(Ok(vec!["*"]), |field| tool_names(draft, field))?;
    let taken = denied.map_or(Ok(Vec::new()), |field| denied_tools(draft, tools, field))?;
    let has_all = named.contains(&"*");
    let lists_the_rest = has_all && !taken.is_empty() && tools.actions.is_none();
    let lost = named.iter().filter(|name| !has_all && tools.counterpart(name).is_none());
    let given = match has_all {
        false => Some(named.iter().filter_map(|name| tools.counterpart(name)).collect()),
        true if lists_the_rest => Some(tools.names.values().cloned().collect()),
        true => None,
    };
    let new = restriction(tools, given, taken).map(|value| (tools.field.clone(), value));
    let mut replacements = vec![Replacement { field: first, new }];
    replacements.extend(allowed.and(denied).map(|field| Replacement { field, new: None }));
    let lost_tools = lost.map(|name| (*name).to_owned()).collect();
    Ok(Conversion { replacements, lost_tools, lists_the_rest })
}

/// The tool names in a field. An empty value is an error, because it may mean all tools or none.
fn tool_names<'a>(draft: &'a Draft, field: usize) -> Result<Vec<&'a str>, usize> {
    let value = draft.value_at(&[field]).filter(|value| !value.is_blank());
    Ok(value.and_then(list_items).ok_or(field)?.into_iter().flat_map(list_pieces).collect())
}

/// Translates the names of the denied tools to the new format. If a tool is denied only for some
/// arguments, as in `Bash(rm *)`, the result denies the whole tool.
fn denied_tools(draft: &Draft, tools: &Tools, field: usize) -> Result<Vec<String>, usize> {
    let mut denied = Vec::new();
    for entry in tool_names(draft, field)? {
        let name = entry.split('(').next().unwrap_or(entry);
        match tools.counterpart(name) {
            Some(own) => denied.push(own),
            None if SourceFormat::get().own_tools.iter().any(|own| own == name) => {}
            None => return Err(field),
        }
    }
    Ok(denied)
}

/// Builds the new value of the tools field, or returns `None` if nothing is restricted. `given` has
/// the allowed tools (`None` means all), and `taken` has the denied ones.
fn restriction(tools: &Tools, given: Option<Vec<String>>, taken: Vec<String>) -> Option<Value> {
    let covers = |wide: &str, name: &str| {
        wide == name || wide.strip_suffix('*').is_some_and(|start| name.starts_with(start))
    };
    let is_kept = |name: &String| !taken.iter().any(|it| covers(it, name) || covers(name, it));
    let text = |text: &str| Value::Text(text.into());
    let kept = distinct(given.iter().flatten().filter(|name| is_kept(name)));
    let Some(actions) = &tools.actions else {
        return given.is_some().then(|| Value::List(kept.into_iter().map(text).collect()));
    };
    let denied = if given.is_some() { vec!["*"] } else { distinct(taken.iter()) };
    let denied = denied.into_iter().map(|name| (text(name), text(&actions.denied)));
    let kept = kept.into_iter().map(|name| (text(name), text(&actions.allowed)));
    let rules: Vec<_> = denied.chain(kept).collect();
    if rules.is_empty() { None } else { Some(Value::Map(rules)) }
}

fn distinct<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a str> {
    let mut seen = std::collections::HashSet::new();
    names.map(String::as_str).filter(|name| seen.insert(*name)).collect()
}

pub fn splices(draft: &Draft) -> Option<Vec<Splice>> {
    let mut splices = Vec::new();
    for Replacement { field, new } in conversion(draft).ok()?.replacements {
        let item = draft.root.items.get(field)?;
        let old = lines(&draft.text, item.span()).filter(|line| !line.is_empty());
        let old = old.map(|line| draft.slice(line.indent).to_owned() + line.text.trim_end());
        let comments = old.map(|line| format!("# {line}"));
        let new = new.iter().flat_map(|(key, value)| field_lines(key, value, draft.indent_width));
        let (indent, eol) = (spaces(item.column), draft.eol_at(item.indent.start));
        let text: String = comments.chain(new).map(|line| format!("{indent}{line}{eol}")).collect();
        splices.push(Splice::replace(item.span(), text));
    }
    Some(splices)
}

fn field_lines(key: &str, value: &Value, indent_width: usize) -> Vec<String> {
    let spelled = |value: &Value| match value {
        Value::Typed(typed) => typed.clone(),
        value => inline(value.text().unwrap_or_default()),
    };
    let below: Vec<String> = match value {
        Value::List(items) if items.is_empty() => return vec![format!("{key}: []")],
        Value::List(items) => items.iter().map(|item| format!("- {}", spelled(item))).collect(),
        Value::Map(rules) => {
            rules.iter().map(|(tool, it)| format!("{}: {}", spelled(tool), spelled(it))).collect()
        }
        scalar => return vec![format!("{key}: {}", spelled(scalar))],
    };
    let below = below.into_iter().map(|line| spaces(indent_width) + &line);
    [format!("{key}:")].into_iter().chain(below).collect()
}
