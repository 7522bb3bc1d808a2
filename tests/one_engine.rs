//! Each diagnostic of the formatter is in `lint` and in the editor, under the same id and message,
//! and with the same severity but for the differences that docs/lint.md lists.

mod common;

use std::collections::BTreeMap;

use common::client::Client;
use common::{Sandbox, skill};
use serde_json::Value;

/// An id, and the first line of a message.
type Said = (String, String);

fn said(id: &Value, message: &Value) -> Said {
    let message = message.as_str().unwrap().lines().next().unwrap();
    (id.as_str().unwrap().to_owned(), message.to_owned())
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn findings(report: &Value) -> Vec<Said> {
    items(&report["findings"]).map(|one| said(&one["rule"], &one["message"])).collect()
}

fn table(path: &str) -> Value {
    let path = format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
    toml_edit::de::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// The text of a case or an example, and the bytes of its file.
fn content(input: &Value) -> (String, Vec<u8>) {
    let text =
        input["front"].as_str().map_or_else(|| input["file"].as_str().unwrap().to_owned(), skill);
    let bytes: Vec<u8> = match input["encoding"].as_str() {
        Some("utf-16") => {
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
        }
        Some(_) => text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
        None => text.clone().into_bytes(),
    };
    (text, bytes)
}

#[derive(Default)]
struct Comparison {
    compared: usize,
    missing: Vec<String>,
}

impl Comparison {
    /// `input` is a case of `testdata/cases` or an example of a pass. Their keys agree.
    fn add(&mut self, name: &str, input: &Value, path: &str) {
        let (text, bytes) = content(input);
        let sandbox = Sandbox::with(&[("skillfmt.toml", input["config"].as_str().unwrap_or(""))]);
        sandbox.write(path, bytes);
        let run = |command| {
            sandbox.run(&format!("{command} --ignore-unknown --output-format json {path}")).json()
        };

        let formatted = run("--check");
        let changes = items(&formatted["files"]).flat_map(|file| items(&file["changes"]));
        let mut expected = findings(&formatted);
        expected.extend(changes.map(|change| said(&change["finding"], &change["message"])));
        if expected.is_empty() {
            return;
        }
        let linted = run("lint --notes");
        self.compare(&format!("{name} as {path}, lint"), &expected, &findings(&linted));

        // An editor sends decoded text, so the server cannot see a fault of the encoding.
        if input["encoding"].is_null() {
            let diagnostics = Client::start_in(sandbox, "utf-8", path, &text).diagnostics();
            let shown: Vec<Said> =
                diagnostics.iter().map(|one| said(&one["code"], &one["message"])).collect();
            self.compare(&format!("{name} as {path}, server"), &expected, &shown);
            for (mark, said) in diagnostics.iter().zip(&shown) {
                let level =
                    ["", "error", "warning", "note"][mark["severity"].as_u64().unwrap() as usize];
                let is_same = |one: &Value| {
                    self::said(&one["rule"], &one["message"]) == *said && one["severity"] == level
                };
                assert!(
                    items(&linted["findings"]).any(is_same),
                    "{name}: lint has no {level} {said:?}"
                );
            }
        }
    }

    fn compare(&mut self, place: &str, expected: &[Said], shown: &[Said]) {
        self.compared += expected.len();
        for one in expected.iter().filter(|one| !shown.contains(one)) {
            self.missing.push(format!("{place}: no {one:?} in {shown:?}"));
        }
    }

    #[track_caller]
    fn holds_for_at_least(self, least: usize) {
        assert!(self.missing.is_empty(), "{}", self.missing.join("\n"));
        assert!(self.compared >= least, "only {} diagnostics were compared", self.compared);
    }
}

fn own_path(input: &Value) -> &str {
    input["path"].as_str().unwrap_or("demo/SKILL.md")
}

#[test]
fn in_the_cases() {
    let mut comparison = Comparison::default();
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/cases")).unwrap() {
        let file = format!("testdata/cases/{}", file.unwrap().file_name().display());
        for (name, case) in table(&file).as_object().unwrap() {
            comparison.add(name, case, own_path(case));
        }
    }
    comparison.holds_for_at_least(400);
}

#[test]
fn in_the_examples_of_the_passes_as_skills_agents_and_commands() {
    let mut comparison = Comparison::default();
    for pass in items(&table("rules/passes.toml")["rule"]) {
        for example in items(&pass["example"]) {
            for path in [own_path(example), ".claude/agents/demo.md", ".claude/commands/demo.md"] {
                comparison.add(pass["id"].as_str().unwrap(), example, path);
            }
        }
    }
    comparison.holds_for_at_least(200);
}

/// Every case and example that sets no target, each in a folder of its own.
fn all_inputs(target: &str) -> Sandbox {
    let mut inputs = Vec::new();
    for name in ["edges", "repairs", "safety", "slips", "style"] {
        inputs.extend(
            table(&format!("testdata/cases/{name}.toml")).as_object().unwrap().values().cloned(),
        );
    }
    for name in ["passes", "mends", "load", "field-checks", "portability", "invocation"] {
        let rules = table(&format!("rules/{name}.toml"));
        inputs.extend(items(&rules["rule"]).flat_map(|rule| items(&rule["example"])).cloned());
    }
    let sandbox = Sandbox::new();
    inputs.retain(|input| input["front"].is_string() || input["file"].is_string());
    for (index, input) in inputs.iter().enumerate() {
        let own = input["config"].as_str().filter(|own| !own.contains("target")).unwrap_or("");
        sandbox.write(format!("{index}/skillfmt.toml"), format!("{target}\n{own}"));
        sandbox.write(format!("{index}/{}", own_path(input)), content(input).1);
    }
    sandbox
}

/// Each finding's severity, from 0 for a note to 2 for an error, by its path, id and message.
fn severities(report: &Value) -> BTreeMap<(String, Said), usize> {
    let entry = |one: &Value| {
        let level = ["note", "warning", "error"].iter().position(|name| one["severity"] == *name);
        ((one["path"].to_string(), said(&one["rule"], &one["message"])), level.unwrap())
    };
    items(&report["findings"]).map(entry).collect()
}

#[test]
fn severities_agree_under_each_target_and_with_safe() {
    const WARNING: usize = 1;
    const ERROR: usize = 2;
    let plain = all_inputs("");
    let run = |sandbox: &Sandbox, args: &str| {
        sandbox.run(&format!("{args} . --output-format json")).json()
    };
    let lint = |target: &str| severities(&run(&plain, &format!("lint --notes --target {target}")));
    let (portable, mut compared) = (lint("portable"), 0);
    for target in ["any", "claude-code", "portable", "spec"] {
        let (linted, configured) = (lint(target), all_inputs(&format!("target = '{target}'")));
        assert!(
            linted == severities(&run(&configured, "lint --notes")),
            "{target}: the flag and the file differ"
        );
        for safe in ["", "--safe"] {
            let report = run(&configured, &format!("--check {safe}"));
            let unread = items(&report["files"]).filter(|file| file["status"] != "readable");
            let unread: Vec<String> = unread.map(|file| file["path"].to_string()).collect();
            for (key, level) in severities(&report) {
                let (path, (rule, _)) = &key;
                let is_description =
                    ["missing-description", "nothing-to-list", "description-too-long"]
                        .contains(&rule.as_str());
                let also_portable =
                    portable.get(&key).filter(|level| target == "spec" && **level == ERROR);
                let expected = match linted.get(&key).max(also_portable) {
                    _ if unread.contains(path) || is_description => ERROR,
                    _ if !safe.is_empty() => WARNING,
                    Some(level) => WARNING.max(*level),
                    // `lint` judges the input, and this is in the result of the changes.
                    None => continue,
                };
                assert_eq!(level, expected, "{key:?} with --target {target} {safe}");
                compared += 1;
            }
        }
    }
    assert!(compared > 1000, "only {compared} findings were compared");
}
