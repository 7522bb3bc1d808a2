//! Each diagnostic of the formatter is in `lint` and in the editor, under the same id and message.

mod common;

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

#[derive(Default)]
struct Comparison {
    compared: usize,
    missing: Vec<String>,
}

impl Comparison {
    /// `input` is a case of `testdata/cases` or an example of a pass. Their keys agree.
    fn add(&mut self, name: &str, input: &Value, path: &str) {
        let text = input["front"]
            .as_str()
            .map_or_else(|| input["file"].as_str().unwrap().to_owned(), skill);
        let bytes: Vec<u8> = match input["encoding"].as_str() {
            Some("utf-16") => {
                format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Some(_) => text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
            None => text.clone().into_bytes(),
        };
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
        self.compare(
            &format!("{name} as {path}, lint"),
            &expected,
            &findings(&run("lint --notes")),
        );

        // An editor sends decoded text, so the server cannot see a fault of the encoding.
        if input["encoding"].is_null() {
            let diagnostics = Client::start_in(sandbox, "utf-8", path, &text).diagnostics();
            let shown: Vec<Said> =
                diagnostics.iter().map(|one| said(&one["code"], &one["message"])).collect();
            self.compare(&format!("{name} as {path}, server"), &expected, &shown);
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
