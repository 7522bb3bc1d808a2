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
    let (_, list) = error.split_once("expected").unwrap_or_else(|| panic!("{error}"));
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
