//! SARIF 2.1.0.

use std::path::{Component, Path};

use serde_json::{Value, json};
use url::Url;

use crate::catalog::{Rule, Severity};
use crate::cli::{reference, terminal};
use crate::engine::Finding;
use crate::syntax::{Location, Locator, Span};
use crate::workspace::lint::{FileFindings, LintReport};
use crate::workspace::paths;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub fn log(report: &LintReport) -> Value {
    let notification = |trouble: &crate::Trouble| json!({ "level": trouble.severity, "message": message(&trouble.message), "locations": [{ "physicalLocation": { "artifactLocation": artifact(&trouble.path) } }] });
    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "skillfmt",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": report.rules.iter().map(|rule| descriptor(rule)).collect::<Value>(),
            } },
            "invocations": [{
                "executionSuccessful": !report.is_incomplete(),
                "toolExecutionNotifications": report.troubles.iter().map(notification).collect::<Value>(),
            }],
            "columnKind": "unicodeCodePoints",
            "results": report.files.iter().flat_map(results).collect::<Value>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    let summary = if rule.message.is_empty() { rule.id.as_str() } else { &rule.message };
    json!({
        "id": rule.id,
        "shortDescription": { "text": summary },
        "fullDescription": { "text": format!("{summary} {} {}", rule.consequence, rule.explanation).trim() },
        "help": { "text": format!("{summary} {} {}", rule.consequence, rule.help).trim(), "markdown": reference::entry(rule) },
        "defaultConfiguration": { "level": rule.severity.unwrap_or(Severity::Warning) },
    })
}

fn results(file: &FileFindings) -> impl Iterator<Item = Value> {
    let mut locator = Locator::new(&file.text);
    file.findings.iter().map(move |finding| {
        let span = finding.location.span;
        // A field's span includes its line break, which would mark the next line too.
        let marked = file.text.get(span.start..span.end).unwrap_or_default().trim_end();
        result(&file.path, finding, locator.locate(Span::at(span.start + marked.len())))
    })
}

fn result(path: &Path, finding: &Finding, end: Location) -> Value {
    let start = finding.location;
    json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": message(format!("{}. {}", finding.message, finding.help).trim()),
        "locations": [{ "physicalLocation": {
            "artifactLocation": artifact(path),
            "region": { "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column },
        } }],
    })
}

/// In a SARIF message, brackets make links and braces make placeholders.
fn message(text: &str) -> Value {
    let escaped = terminal::clean(text)
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}");
    json!({ "text": escaped })
}

fn artifact(path: &Path) -> Value {
    let mut uri = uri(path).unwrap_or_default();
    // SARIF follows RFC 3986, which forbids these in a path. `Url` follows browsers, which do not.
    for (forbidden, escaped) in [('[', "%5B"), (']', "%5D"), ('^', "%5E"), ('|', "%7C")] {
        uri = uri.replace(forbidden, escaped);
    }
    json!({ "uri": uri })
}

/// Relative to the repository's root, if `path` lies inside it.
fn uri(path: &Path) -> Option<String> {
    let path = paths::absolute(path);
    let (file, relative) = (Url::from_file_path(&path).ok()?, paths::from_repository(&path));
    if relative.is_absolute() {
        return Some(file.into());
    }
    let segments: Vec<&str> = file.path_segments()?.collect();
    let kept = relative.components().filter(|part| *part != Component::CurDir).count();
    // Escape colons, because in a relative URI such as `a:b/c`, `a` would be read as the scheme.
    Some(segments[segments.len().saturating_sub(kept)..].join("/").replace(':', "%3A"))
}
