//! Installing and removing the hooks leaves the rest of the settings file as it was typed.

mod common;

use common::{BINARY, Outcome, Sandbox};
use serde_json::{Value, json};

const SETTINGS: &str = ".claude/settings.json";

fn after(action: &str, settings: &str) -> String {
    let sandbox = Sandbox::with(&[(SETTINGS, settings)]);
    let mut command = sandbox.command(BINARY);
    command.args(["hook", action]).env("PATH", common::binary_folder());
    Outcome::of(command, b"").exits(0);
    sandbox.read(SETTINGS)
}

#[test]
fn uninstall_gives_back_every_byte() {
    for source in [
        "{\r\n\t\"n\": 1.10, \"n\": [1e40]\r\n}",
        "\u{feff}{}\n",
        "\u{feff} {\n\n  \"a\" : \"\\u00e9\",\n\n  \"b\": { }\n\n}\n\n",
        r#"{"a":1}"#,
        r#"{ "a": 1, "b": 2 }"#,
        "{\n  \"hooks\": {\n    \"Stop\": [{\"hooks\": [], \"timeout\": 1.50}]\n  }\n}\n",
    ] {
        let installed = after("install", source);
        assert!(installed.contains("SessionStart"), "{installed}");
        assert_eq!(after("uninstall", &installed), source);
    }
}

#[test]
fn new_lines_follow_the_indentation_and_line_ends() {
    let installed = after("install", "{\r\n\t\"n\": 1.10\r\n}");
    let start = "{\r\n\t\"n\": 1.10,\r\n\t\"hooks\": {\r\n\t\t\"PostToolUse\": [\r\n\t\t\t{\r\n";
    assert!(installed.starts_with(start), "{installed:?}");
    assert!(!installed.replace("\r\n", "").contains('\n'));
}

#[test]
fn a_repeated_key_keeps_its_earlier_value_hidden() {
    let hidden = r#"{"hooks": {"Stop": []}, "#;
    let installed = after("install", &format!(r#"{hidden}"hooks": {{}}}}"#));
    assert!(installed.starts_with(hidden), "{installed}");
    let removed: Value = after("uninstall", &installed).parse().unwrap();
    assert_eq!(removed, json!({ "hooks": {} }));
}
