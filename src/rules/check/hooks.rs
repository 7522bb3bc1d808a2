//! Checks the structure of the `hooks` field. It maps each event to a list of groups, and each
//! group has a matcher and its handlers.

use std::sync::LazyLock;

use serde::Deserialize;

use super::near_miss::{known_tools, meant};
use crate::catalog;
use crate::catalog::{Rule, RuleId};
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, Subject};
use crate::syntax::{Span, Value};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Events {
    /// The hook events, such as `PreToolUse`, whose `matcher` is compared with a tool's name.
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
            let message = format!("{} is not a hook event of Claude Code{hint}", excerpt(event));
            // An unknown event may come from a newer Claude Code, but only if it is capitalised
            // like all the known events.
            let may_be_new = near.is_none() && event.starts_with(char::is_uppercase);
            let is_foreign = near.is_none() && !file.entry.skills_folder.is_claude;
            hits.push(Diagnostic::new(span, message).note_if(may_be_new || is_foreign));
        } else if let Value::List(groups) = groups.bare() {
            for (place, group) in groups.iter().enumerate() {
                let span = file.span_at(&[field, index, place]);
                hits.extend(fault(span, event, group));
            }
        } else if !matches!(groups, Value::Alias(_)) {
            hits.push(Diagnostic::new(
                span,
                format!("`{event}` must be a list of entries, each with `hooks`"),
            ));
        }
    }
    Some(hits)
}

fn fault(span: Span, event: &str, group: &Value) -> Option<Diagnostic> {
    if group.has_anchors() {
        return None;
    }
    let Some(Value::List(handlers)) = group.get("hooks").map(Value::bare) else {
        let message = format!("this entry under `{event}` has no `hooks` list");
        return Some(Diagnostic::new(span, message).about(["hooks"]));
    };
    let mut keys = group.entries().iter().filter_map(|(key, _)| key.scalar());
    if let Some(key) = keys.find(|key| meant(key, &["matcher".to_owned()]).is_some()) {
        let message = format!(
            "the key {} should be `matcher`; without it, the hook matches everything",
            excerpt(key)
        );
        return Some(Diagnostic::new(span, message).about([key]));
    }
    let of_matcher = group.get("matcher").and_then(|matcher| matcher_fault(span, event, matcher));
    of_matcher.or_else(|| handlers.iter().find_map(|handler| handler_fault(span, handler)))
}

fn matcher_fault(span: Span, event: &str, matcher: &Value) -> Option<Diagnostic> {
    let Some(text) = matcher.scalar() else {
        let message = "`matcher` must be a single string, such as `Edit|Write`";
        return Some(Diagnostic::new(span, message).about(["matcher"]));
    };
    if !EVENTS.tool_events.iter().any(|own| own == event) {
        return None;
    }
    if (text.starts_with('*') && text != "*")
        || text.matches('(').count() != text.matches(')').count()
    {
        let message = format!("the matcher {} is not a valid regular expression", excerpt(text));
        return Some(Diagnostic::new(span, message).about([text]));
    }
    let is_tool = |word: &str| known_tools().iter().any(|own| own == word);
    if text.trim().contains(' ') && text.split_whitespace().all(is_tool) {
        let message = "the matcher separates its tools with spaces; use `|` instead";
        return Some(Diagnostic::new(span, message).about(["|"]));
    }
    text.split(['|', ',']).map(str::trim).find_map(|part| {
        let shown = excerpt(part);
        let message = match part.split_once('(') {
            // Match a permission rule such as `Bash(git *)`, but not `Task(Get`, which is the first
            // part of the valid regular expression `Task(Get|List)`.
            Some((tool, rest))
                if is_tool(tool) && (rest.contains([' ', ':', '*']) || rest.ends_with(')')) =>
            {
                format!("{shown} is a permission rule, but a matcher sees only the tool's name")
            }
            _ if !part.chars().all(|c| c.is_alphanumeric() || c == '_') => return None,
            _ => format!(
                "unknown tool {shown} in the matcher; did you mean `{}`?",
                meant(part, known_tools())?
            ),
        };
        Some(Diagnostic::new(span, message).about([part]))
    })
}

fn handler_fault(span: Span, handler: &Value) -> Option<Diagnostic> {
    let needed = match handler.get("type").and_then(Value::scalar) {
        None => "type",
        Some("command") => "command",
        Some("prompt" | "agent") => "prompt",
        Some("http") => "url",
        Some(other) => {
            let types = ["command", "prompt", "agent", "http"].map(String::from);
            let message = format!(
                "unknown hook type {}; did you mean `{}`?",
                excerpt(other),
                meant(other, &types)?
            );
            return Some(Diagnostic::new(span, message).about([other]));
        }
    };
    if handler.get(needed).is_some_and(|value| !value.is_blank()) {
        return None;
    }
    Some(Diagnostic::new(span, format!("a hook in this entry has no `{needed}`")).about([needed]))
}
