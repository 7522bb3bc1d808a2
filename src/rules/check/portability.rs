//! Ways of writing a field that Claude Code accepts and some other loader does not.

use super::{found, found_if};
use crate::catalog::{Rule, RuleId, split_list};
use crate::rewrite::Draft;
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, Subject};
use crate::syntax::{FlowEntry, Node, NodeKind, Path, Value, yaml};

const TOOLS: &str = "allowed-tools";
/// The boolean fields that Pydantic AI reads.
pub const STRICT_BOOLEANS: [&str; 2] = ["disable-model-invocation", "user-invocable"];

/// A finding at the top-level field `key`, if it is there and its value is wrong.
fn field_if(
    skill: &Subject,
    key: &str,
    is_wrong: impl Fn(&Value) -> bool,
    problem: &str,
) -> Option<Vec<Diagnostic>> {
    found_if(is_wrong(skill.draft()?.value_of(key)?.bare()), || {
        Diagnostic::new(skill.span_of(key), format!("`{key}` {problem}"))
    })
}

pub fn tools_not_text(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    field_if(skill, TOOLS, Value::is_collection, "is a list, not a single string")
}

pub fn has_separating_comma(tools: &str) -> bool {
    let inside_items: usize = split_list(tools).iter().map(|item| item.matches(',').count()).sum();
    tools.matches(',').count() > inside_items
}

pub fn comma_in_tools(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let is_wrong = |value: &Value| value.text().is_some_and(has_separating_comma);
    field_if(skill, TOOLS, is_wrong, "has commas between its tools")
}

pub fn blank_in_tool(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let tools = split_list(skill.text_of(TOOLS)?);
    found(tools.into_iter().find(|tool| tool.contains(' ')).map(|tool| {
        Diagnostic::new(
            skill.span_of(TOOLS),
            format!("the tool {} contains a space", excerpt(tool)),
        )
        .about([tool])
    }))
}

pub fn license_not_text(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    field_if(skill, "license", Value::is_collection, "is a list or a map, not text")
}

fn is_list_of(value: &Value, fits: impl Fn(&Value) -> bool) -> bool {
    matches!(value, Value::List(items) if items.iter().all(fits))
}

pub fn triggers(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let is_wrong = |value: &Value| !is_list_of(value, |item| item.text().is_some());
    field_if(skill, "triggers", is_wrong, "is not a list of strings")
}

pub fn inputs(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let is_input = |item: &Value| ["name", "description"].iter().all(|key| item.get(key).is_some());
    let problem = "is not a list of maps with a `name` and a `description`";
    field_if(skill, "inputs", |value| !is_list_of(value, is_input), problem)
}

pub fn empty_metadata(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    field_if(skill, "metadata", Value::is_null, "has no value")
}

pub fn is_loose_boolean(value: &Value) -> bool {
    let text = value.scalar().unwrap_or_default();
    !text.eq_ignore_ascii_case("true") && !text.eq_ignore_ascii_case("false")
}

pub fn loose_boolean(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    skill.draft()?;
    let check = |key| field_if(skill, key, is_loose_boolean, "is neither `true` nor `false`");
    Some(STRICT_BOOLEANS.into_iter().filter_map(check).flatten().collect())
}

/// A date, or a date and a time, that cannot exist, such as 2025-02-30.
fn is_impossible_date(typed: &str) -> bool {
    let numbers = |text: &str, mark| -> Option<Vec<i16>> {
        text.split(mark).map(|part| part.parse().ok()).collect()
    };
    let (date, time) = typed.split_once(['T', 't', ' ']).unwrap_or((typed, "0:0:0"));
    let time = time.split(['.', 'Z', '+', '-', ' ']).next().unwrap_or(time);
    match (numbers(date, '-').as_deref(), numbers(time, ':').as_deref()) {
        (Some(&[year, month, day]), Some(&[hour, minute, second])) if date.len() == 10 => {
            let is_day = year > 0 && jiff::civil::Date::new(year, month as i8, day as i8).is_ok();
            !is_day || hour > 23 || minute > 59 || second > 59
        }
        _ => false,
    }
}

/// Finds unquoted values that make PyYAML fail: `=`, `<<`, and impossible dates such as
/// `2025-02-30`.
pub fn unbuildable<'a>(draft: &'a Draft) -> Vec<(Path, &'a str)> {
    let mut values = Vec::new();
    draft.root.walk(&mut |path, _| {
        if let Some(Value::Typed(typed)) = draft.value_at(path)
            && (typed == "=" || typed == "<<" || is_impossible_date(typed))
        {
            values.push((path.to_vec(), typed.as_str()));
        }
    });
    values
}

/// The real dates without quotes under `metadata`, at any depth.
pub fn dates_in_metadata(draft: &Draft) -> Vec<Path> {
    let mut paths = Vec::new();
    let Some((field, block)) =
        draft.field("metadata").and_then(|(at, item)| Some((at, item.block()?)))
    else {
        return paths;
    };
    block.walk(&mut |below, _| {
        let path = [&[field], below].concat();
        if matches!(draft.value_at(&path), Some(Value::Typed(typed)) if yaml::is_date(typed) && !is_impossible_date(typed)) {
            paths.push(path);
        }
    });
    paths
}

pub const DATE_MESSAGE: &str = "this date under `metadata` has no quotes";

pub fn date_in_metadata(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let paths = dates_in_metadata(skill.draft()?);
    Some(paths.iter().map(|path| Diagnostic::new(skill.span_at(path), DATE_MESSAGE)).collect())
}

/// An unquoted value with a `?` inside brackets. PyYAML ends the value there, and fails.
fn value_with_question_mark<'a>(draft: &'a Draft, node: &Node) -> Option<&'a str> {
    let mut inner = node.flow()?.entries.iter().flat_map(|entry| match entry {
        FlowEntry::Single(one) => [Some(one), None],
        FlowEntry::Pair(key, value) => [Some(key), value.as_ref()],
    });
    inner.find_map(|node| match node?.kind {
        NodeKind::Plain => Some(draft.slice(node?.span)).filter(|typed| typed.contains('?')),
        _ => value_with_question_mark(draft, node?),
    })
}

pub fn python_raises(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let draft = skill.draft()?;
    let mut values = unbuildable(draft);
    draft.root.walk(&mut |path, item| {
        let typed = item.leaf().and_then(|leaf| value_with_question_mark(draft, &leaf.node));
        values.extend(typed.map(|typed| (path.to_vec(), typed)));
    });
    let report = |(path, typed): (Path, &str)| {
        let message =
            format!("Python's YAML parser, PyYAML, fails on the value {}", excerpt(typed));
        Diagnostic::new(skill.span_at(&path), message).about([typed])
    };
    Some(values.into_iter().map(report).collect())
}

pub fn non_ascii_name(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let is_wrong = |name: &Value| name.text().is_some_and(|name| !name.is_ascii());
    field_if(skill, "name", is_wrong, "has letters outside ASCII")
}

pub fn reserved_word(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    // If the rule `reserved-name` is enabled, it already reports this problem.
    if skill.entry.policy.rule(&RuleId::ReservedName).is_some() {
        return None;
    }
    let name = skill.text_of("name")?.to_lowercase();
    found(["claude", "anthropic"].into_iter().find(|word| name.contains(word)).map(|word| {
        Diagnostic::new(
            skill.span_of("name"),
            format!("the name contains the reserved word `{word}`"),
        )
    }))
}

pub fn quoted_last_value(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let draft = skill.draft()?;
    if !draft.slice(draft.inner()).ends_with("\r\n") {
        return None;
    }
    let mut last = draft.root.items.last()?;
    while let Some(inner) = last.block().and_then(|block| block.items.last()) {
        last = inner;
    }
    let node = &last.leaf()?.node;
    let is_at_end = node.span.end + "\r\n".len() == draft.inner().end;
    found_if(matches!(node.kind, NodeKind::Quoted) && is_at_end, || {
        let message = "the frontmatter has CRLF line endings and ends with a quoted value";
        Diagnostic::new(skill.in_file(last.label()), message)
    })
}
