//! SARIF 2.1.0.

use std::path::Path;

use serde_json::{Value, json};
use url::Url;

use crate::catalog::{Rule, Severity};
use crate::cli::{lint, reference, terminal};
use crate::engine::Finding;
use crate::workspace::lint::LintReport;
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
            "results": lint::findings(report).map(|(file, finding)| result(&file.path, finding)).collect::<Value>(),
        }],
    })
}

fn descriptor(rule: &Rule) -> Value {
    let summary = if rule.message.is_empty() { &rule.id } else { &rule.message };
    json!({
        "id": rule.id,
        "shortDescription": { "text": summary },
        "help": { "text": format!("{summary} {} {}", rule.consequence, rule.help).trim(), "markdown": reference::entry(rule) },
        "defaultConfiguration": { "level": rule.severity.unwrap_or(Severity::Warning) },
    })
}

fn result(path: &Path, finding: &Finding) -> Value {
    json!({
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": message(format!("{}. {}", finding.message, finding.help).trim()),
        "locations": [{ "physicalLocation": {
            "artifactLocation": artifact(path),
            "region": { "startLine": finding.location.line, "startColumn": finding.location.column },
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

/// Relative to the working folder, if `path` lies inside it.
fn uri(path: &Path) -> Option<String> {
    let file = Url::from_file_path(paths::absolute(path)).ok()?;
    if let Ok(working) = Url::from_directory_path(paths::absolute(Path::new(".")))
        && let Some(relative) = file.as_str().strip_prefix(working.as_str())
    {
        // What comes before a colon would read as a scheme.
        return Some(relative.replace(':', "%3A"));
    }
    Some(file.into())
}
