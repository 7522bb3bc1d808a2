//! Holds docs/skillfmt.schema.json to what `skillfmt.toml` takes. The reader names every key or
//! value that it expects when it meets another, so each list can be compared with the schema's.

use std::collections::BTreeSet;

use serde_json::Value;
use skillfmt::Config;

const RULE: &str = "[[rule]]\nid = 'x'\n";

fn schema(pointer: &str) -> Value {
    let schema: Value = serde_json::from_str(include_str!("../docs/skillfmt.schema.json")).unwrap();
    schema.pointer(pointer).unwrap_or_else(|| panic!("no {pointer}")).clone()
}

fn expected_in_place_of(toml: &str) -> BTreeSet<String> {
    let error = Config::from_toml(toml).unwrap_err().to_string();
    let (_, list) = error.split_once(" must be ").or(error.split_once(" keys are ")).expect(&error);
    let list = list.split(", not ").next().unwrap();
    list.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

fn keys(table: &str) -> BTreeSet<String> {
    schema(&format!("{table}/properties")).as_object().unwrap().keys().cloned().collect()
}

#[test]
fn it_has_every_key_and_no_other() {
    let (top, in_override) = (keys(""), keys("/definitions/override"));
    assert_eq!(&top | &in_override, expected_in_place_of("bogus = 1"));
    assert_eq!(Vec::from_iter(&top ^ &in_override), ["files", "kind", "override"]);
    assert_eq!(keys("/definitions/lint"), expected_in_place_of("lint.bogus = 1"));
    assert_eq!(keys("/definitions/rule"), expected_in_place_of(&format!("{RULE}bogus = 1")));
}

#[test]
fn it_has_every_fixed_value_and_no_other() {
    let places = [
        ("/properties/description-style", "", "description-style"),
        ("/properties/trigger-style", "", "trigger-style"),
        ("/properties/flow-maps", "", "flow-maps"),
        ("/properties/target", "", "target"),
        ("/definitions/lint/properties/target", "", "lint.target"),
        ("/definitions/lint/properties/fail-on", "", "lint.fail-on"),
        ("/definitions/lint/properties/severity/additionalProperties", "", "lint.severity.x"),
        ("/definitions/rule/properties/severity", RULE, "severity"),
        ("/definitions/rule/properties/loaders/additionalProperties", RULE, "loaders.x"),
        ("/definitions/rule/properties/action/properties/kind", RULE, "action.kind"),
    ];
    for (pointer, table, key) in places {
        let values: BTreeSet<String> =
            serde_json::from_value(schema(pointer)["enum"].take()).unwrap();
        assert_eq!(values, expected_in_place_of(&format!("{table}{key} = 'bogus'")), "{pointer}");
    }
}

#[test]
fn a_mistake_is_told_in_plain_words() {
    let action = |keys: &str| format!("{RULE}action = {{ {keys} }}");
    let cases = [
        (
            "wrap-width = '80'".to_owned(),
            "`wrap-width` must be a whole number of 0 or more, not `'80'`",
        ),
        (
            "flow-maps = { a = 1 }".to_owned(),
            "`flow-maps` must be `keep` or `block`, not `{ a = 1 }`",
        ),
        ("indent-width = 0".to_owned(), "`indent-width` must be from 1 to 16"),
        (
            "indent-width = '4'".to_owned(),
            "`indent-width` must be a whole number from 1 to 16, not `'4'`",
        ),
        (
            "[[override]]\nfiles = 'a'\nindent-width = -1".to_owned(),
            "`override.indent-width` must be a whole number from 1 to 16, not `-1`",
        ),
        (
            "max-description = '80'".to_owned(),
            "`max-description` must be a whole number from 20 to 1024, not `'80'`",
        ),
        ("exclude = 'a'".to_owned(), "`exclude` must be a list in square brackets, not `'a'`"),
        ("exclude = ['a', 1]".to_owned(), "an item of `exclude` must be text in quotes, not `1`"),
        ("flow-maps = true".to_owned(), "`flow-maps` must be `keep` or `block`, not `true`"),
        ("[lint]\nnotes = 1".to_owned(), "`lint.notes` must be `true` or `false`, not `1`"),
        (
            "[override]\nfiles = 'a'".to_owned(),
            "`override` must be a list, not a table; write `[[override]]` for a list of tables",
        ),
        (
            "target = spec".to_owned(),
            "the line that sets `target` is not valid TOML: its value is missing, or is text without quotes",
        ),
        (RULE.to_owned(), "`rule` needs the key `action`"),
        (
            action("kind = 'max-length', field = 'a', limit = 'b'"),
            "`rule.action.limit` must be a whole number of 0 or more, not `'b'`",
        ),
        (
            action("kind = 'max-length', field = 'a', limit = 'a'"),
            "a value in `rule.action` must be a whole number of 0 or more",
        ),
    ];
    for (toml, message) in cases {
        let error = Config::from_toml(&toml).unwrap_err().to_string();
        assert_eq!(error.split_once(": ").unwrap().1, message);
    }
}

#[test]
fn every_key_with_a_value_of_every_type_is_named_without_jargon() {
    let jargon =
        regex::Regex::new(r"\b(expected|invalid|variant|usize|sequence|struct|wanted|f64|enum)\b")
            .unwrap();
    let tables = [
        ("", ""),
        ("/definitions/lint", "[lint]\n"),
        ("/definitions/rule", "[[rule]]\n"),
        ("/definitions/override", "[[override]]\n"),
    ];
    let wrong = [
        "-1",
        "1.5",
        "true",
        "2026-01-01",
        "[1]",
        "[[]]",
        "{ a = 1, b = 2 }",
        "{ a = 1 }",
        "{}",
        "'?'",
        "[]",
    ];
    for (pointer, header) in tables {
        for (key, value) in keys(pointer).iter().flat_map(|key| wrong.map(|value| (key, value))) {
            let toml = format!("{header}{key} = {value}");
            let Err(error) = Config::from_toml(&toml) else { continue };
            let error = error.to_string();
            assert!(!jargon.is_match(&error), "{toml}: {error}");
            assert!(!error.contains(" must be ") || error.contains(key), "{toml}: {error}");
        }
    }
}
