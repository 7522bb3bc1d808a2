//! The shape of `hooks`: events, each with a list of groups, each with a matcher and its handlers.

use std::sync::LazyLock;

use serde::Deserialize;

use super::near_miss::{known_tools, meant};
use crate::catalog;
use crate::catalog::{Rule, RuleId};
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, Subject};
use crate::syntax::Value;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Events {
    /// Those whose matcher names tools.
    tool_events: Vec<String>,
    other_events: Vec<String>,
}

static EVENTS: LazyLock<Events> = LazyLock::new(|| catalog::settings(&RuleId::HookShape));

pub fn shape(file: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let (field, _) = file.draft()?.field("hooks")?;
    let known = [&EVENTS.tool_events[..], &EVENTS.other_events].concat();
    let mut hits = Vec::new();
    for (index, (event, groups)) in file.draft()?.value_of("hooks")?.entries().iter().enumerate() {
        let (event, span) = (event.scalar().unwrap_or_default(), file.span_at(&[field, index]));
        if !known.iter().any(|own| own == event) {
            let near = meant(event, &known);
            let hint = near.map(|own| format!("; did you mean `{own}`?")).unwrap_or_default();
            let message = format!("{} is no event of Claude Code{hint}", excerpt(event));
            // Events are capitalised, so one that is not cannot be a new one.
            let may_be_new = near.is_none() && event.starts_with(char::is_uppercase);
            let is_foreign = near.is_none() && !file.entry.skills_folder.is_claude;
            hits.push(Diagnostic::new(span, message).doubtful(may_be_new || is_foreign));
        } else if let Value::List(groups) = groups.bare() {
            for (place, group) in groups.iter().enumerate() {
                let span = file.span_at(&[field, index, place]);
                hits.extend(fault(event, group).map(|message| Diagnostic::new(span, message)));
            }
        } else if !matches!(groups, Value::Alias(_)) {
            hits.push(Diagnostic::new(span, format!("`{event}` must hold a list of groups")));
        }
    }
    Some(hits)
}

fn fault(event: &str, group: &Value) -> Option<String> {
    if group.has_anchors() {
        return None;
    }
    let Some(Value::List(handlers)) = group.get("hooks").map(Value::bare) else {
        return Some(format!("this group of `{event}` has no list of `hooks`"));
    };
    let mut keys = group.entries().iter().filter_map(|(key, _)| key.scalar());
    if let Some(key) = keys.find(|key| meant(key, &["matcher".to_owned()]).is_some()) {
        return Some(format!(
            "this group has {} for `matcher`, so it matches everything",
            excerpt(key)
        ));
    }
    let of_matcher = group.get("matcher").and_then(|matcher| matcher_fault(event, matcher));
    of_matcher.or_else(|| handlers.iter().find_map(handler_fault))
}

fn matcher_fault(event: &str, matcher: &Value) -> Option<String> {
    let Some(text) = matcher.scalar() else {
        return Some("`matcher` must be one text, such as `Edit|Write`".to_owned());
    };
    if !EVENTS.tool_events.iter().any(|own| own == event) {
        return None;
    }
    if (text.starts_with('*') && text != "*")
        || text.matches('(').count() != text.matches(')').count()
    {
        return Some(format!(
            "the matcher {} is no regular expression for a tool's name",
            excerpt(text)
        ));
    }
    let is_tool = |word: &str| known_tools().iter().any(|own| own == word);
    if text.trim().contains(' ') && text.split_whitespace().all(is_tool) {
        return Some("the matcher has blanks between its tools, in place of `|`".to_owned());
    }
    text.split(['|', ',']).map(str::trim).find_map(|part| match part.split_once('(') {
        // `Task(Get|List)` is a regular expression, and was split at its bar.
        Some((tool, rest))
            if is_tool(tool) && (rest.contains([' ', ':', '*']) || rest.ends_with(')')) =>
        {
            Some(format!(
                "{} is a permission rule, and a matcher sees only the tool's name",
                excerpt(part)
            ))
        }
        _ if !part.chars().all(|c| c.is_alphanumeric() || c == '_') => None,
        _ => {
            Some(format!("the matcher has {} for `{}`", excerpt(part), meant(part, known_tools())?))
        }
    })
}

fn handler_fault(handler: &Value) -> Option<String> {
    let needed = match handler.get("type").and_then(Value::scalar) {
        None => "type",
        Some("command") => "command",
        Some("prompt" | "agent") => "prompt",
        Some("http") => "url",
        Some(other) => {
            let types = ["command", "prompt", "agent", "http"].map(String::from);
            return Some(format!(
                "a hook has the type {} for `{}`",
                excerpt(other),
                meant(other, &types)?
            ));
        }
    };
    let is_set = handler.get(needed).is_some_and(|value| !value.is_blank());
    if is_set { None } else { Some(format!("a hook of this group has no `{needed}`")) }
}
