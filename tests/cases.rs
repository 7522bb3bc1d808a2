//! Runs `testdata/cases/*.toml` through `--check`, `--write`, standard input and the library.

mod common;

use std::collections::BTreeMap;

use common::{Sandbox, promises};
use serde::Deserialize;
use serde_json::Value as Json;
use skillfmt::{Config, Passes};
use yaml_rust2::{Yaml, YamlLoader};

const BODY: &str = "\n# Steps  \n\n* Follow the   checklist.\n\n---\n\nkey: not frontmatter";

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields, default)]
struct Case {
    /// The input between the fences, tried with LF and with CRLF. Or else the whole `file`.
    front: Option<String>,
    file: String,
    encoding: Option<String>,
    path: Option<String>,
    args: Vec<String>,
    config: String,
    /// The result is one of: the exact text, the fields as JSON, no change, or a message at a line.
    expect: Option<String>,
    values: Option<String>,
    /// With `values`: any run of blanks equals any other.
    loose: bool,
    /// With `values`: exit 1 and no change is right too.
    or_refused: bool,
    unchanged: bool,
    problem: Option<usize>,
    /// Words that the messages hold.
    says: Vec<String>,
}

impl Case {
    fn whole(&self, text: &str, eol: &str) -> String {
        let text =
            if self.front.is_some() { format!("---\n{text}---\n{BODY}") } else { text.to_owned() };
        text.replace('\n', eol)
    }

    fn input(&self, eol: &str) -> Vec<u8> {
        let text = self.whole(self.front.as_ref().unwrap_or(&self.file), eol);
        match self.encoding.as_deref() {
            Some("utf-16") => {
                format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Some("latin-1") => text.chars().map(|c| u8::try_from(c).unwrap()).collect(),
            _ => text.into_bytes(),
        }
    }

    fn check_result(&self, before: &[u8], after: &[u8], eol: &str) {
        let text = String::from_utf8_lossy(after);
        if let Some(expect) = &self.expect {
            assert_eq!(text, self.whole(expect, eol));
        } else if let Some(values) = &self.values {
            let (front, body) = promises::split(&text).unwrap();
            let got = json(&YamlLoader::load_from_str(front).unwrap()[0]);
            let wanted: Json = values.parse().unwrap();
            if self.loose {
                assert_eq!(squeezed(got), squeezed(wanted));
            } else {
                assert_eq!(got, wanted);
            }
            assert!(self.front.is_none() || body == BODY.replace('\n', eol), "the body changed");
        } else {
            assert_eq!(after, before);
        }
    }

    fn run(&self, eol: &str) {
        let (path, args) = (self.path.as_deref().unwrap_or("demo/SKILL.md"), self.args.join(" "));
        let sandbox = Sandbox::with(&[("skillfmt.toml", &self.config)]);
        let before = self.input(eol);
        let file = sandbox.write(path, &before);

        let checked =
            sandbox.run(&format!("--check {path} {args}")).exits(i32::from(!self.unchanged));
        assert_eq!(std::fs::read(&file).unwrap(), before, "--check wrote");
        for words in
            self.says.iter().cloned().chain(self.problem.map(|line| format!("{path}:{line}:")))
        {
            assert!(
                checked.stderr.to_lowercase().contains(&words.to_lowercase()),
                "no {words} in {}",
                checked.stderr
            );
        }

        assert!(!checked.stderr.contains("as a bug"), "{}", checked.stderr);
        if self.or_refused && checked.stdout.is_empty() {
            return;
        }

        let code = i32::from(self.problem.is_some());
        sandbox.run(&format!("--write --yes {path} {args}")).exits(code);
        let after = std::fs::read(&file).unwrap();
        self.check_result(&before, &after, eol);
        assert_eq!(sandbox.pipe(&format!("--stdin-filename {path} {args}"), &before).bytes, after);
        assert_eq!(sandbox.run(&format!("--check {path} {args}")).exits(code).stdout, "");
        if let Ok(text) = str::from_utf8(&before) {
            let passes = if args.contains("--safe") { Passes::Safe } else { Passes::All };
            assert_eq!(
                skillfmt::format(text, &file, &Config::discover(&file).unwrap(), passes)
                    .text
                    .as_bytes(),
                after
            );
        }
    }
}

fn json(yaml: &Yaml) -> Json {
    match yaml {
        Yaml::String(text) => text.as_str().into(),
        Yaml::Boolean(value) => (*value).into(),
        Yaml::Array(items) => items.iter().map(json).collect(),
        Yaml::Hash(entries) => {
            entries.iter().map(|(key, value)| (key.as_str().unwrap(), json(value))).collect()
        }
        other => panic!("no case expects {other:?}"),
    }
}

fn squeezed(value: Json) -> Json {
    match value {
        Json::Object(map) => map.into_iter().map(|(key, inner)| (key, squeezed(inner))).collect(),
        Json::String(text) => text.split_whitespace().collect(),
        other => other,
    }
}

fn run_all(source: &str) {
    let cases: BTreeMap<String, Case> = toml_edit::de::from_str(source).unwrap();
    let fails = |case: &Case| {
        let eols: &[&str] = if case.front.is_some() { &["\n", "\r\n"] } else { &["\n"] };
        std::panic::catch_unwind(|| eols.iter().for_each(|eol| case.run(eol))).is_err()
    };
    let failed: Vec<&String> =
        cases.iter().filter(|(_, case)| fails(case)).map(|(name, _)| name).collect();
    assert!(!cases.is_empty() && failed.is_empty(), "failed: {failed:?}");
}

#[test]
fn style() {
    run_all(include_str!("../testdata/cases/style.toml"));
}

#[test]
fn repairs() {
    run_all(include_str!("../testdata/cases/repairs.toml"));
}

#[test]
fn edges() {
    run_all(include_str!("../testdata/cases/edges.toml"));
}

#[test]
fn safety() {
    run_all(include_str!("../testdata/cases/safety.toml"));
}

#[test]
fn slips() {
    run_all(include_str!("../testdata/cases/slips.toml"));
}
