//! A save in the middle of typing never changes what the author ends up with.

mod common;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use common::client::Client;
use common::{Sandbox, skill};
use serde_json::json;
use yaml_rust2::{Yaml, YamlLoader};

const PATH: &str = "demo/SKILL.md";

/// For each field, ways in which people type it.
const FIELDS: &[&[&str]] = &[
    &["name: demo", "name:   \"demo\""],
    &[
        "description: Sorts seeds. Use when sowing.",
        "description: Use when: sowing. Or not: later. Fine.",
        "description: \"Sorts: seeds. And \\\"bulbs\\\".\"",
        "description: >\n    Sorts seeds.\n\n    Use when sowing.",
        "description: Sorts seeds.\n  Use when sowing.",
        "description: Fixes bed #12 at once. Säen 🌱.",
    ],
    &["allowed-tools: [Read, Grep]", "allowed-tools:\n- Read\n- Bash(git add:*)", ""],
    &["disable-model-invocation: true", "\n# Only by hand.\nuser-invocable: true", ""],
    &["metadata:\n    owner: bob\n    tags: [a, b]", "metadata: {owner: bob}", ""],
    &["argument-hint: [bed] [row]", "license: MIT  # for now", "model: opus\n", ""],
];

/// Each spelling turns up, and the fields stand in a different order each time.
fn generated(number: usize) -> String {
    let spellings = FIELDS.iter().enumerate();
    let mut fields: Vec<&str> =
        spellings.map(|(at, ways)| ways[(number + at * (number / 6)) % ways.len()]).collect();
    fields.rotate_left(number % FIELDS.len());
    fields.swap(0, number / 2 % FIELDS.len());
    fields.retain(|field| !field.is_empty());
    fields.join("\n")
}

fn values(text: &str) -> BTreeMap<Yaml, Yaml> {
    let sandbox = Sandbox::with(&[(PATH, text)]);
    sandbox.run(&format!("--write --yes --safe {PATH}"));
    let formatted = sandbox.read(PATH);
    let frontmatter = formatted.split("---\n").nth(1).unwrap();
    let fields = YamlLoader::load_from_str(frontmatter).unwrap_or_else(|_| panic!("{formatted}"));
    fields[0].as_hash().unwrap().clone().into_iter().collect()
}

/// `‸` marks the cursor.
fn typed_with_saves(start: &str, keys: &str, always_style: bool) -> String {
    let mut cursor = start.find('‸').unwrap();
    let mut client = Client::start("utf-16", PATH, &start.replace('‸', ""));
    for key in keys.chars() {
        cursor = client.type_at(cursor, &key.to_string());
        cursor = client.save(cursor, always_style);
    }
    client.text.clone()
}

#[test]
fn saving_after_every_key_gives_the_same_values() {
    let mut changed_by_saves = 0;
    for number in 0..18 {
        let fields = generated(number);
        let (start, keys) = match number % 3 {
            0 => ("‸", format!("---\n{fields}\n---\nBody.\n")),
            _ => ("---\n‸\n---\nBody.\n", fields),
        };
        let unsaved = start.replace('‸', &keys);
        let saved = typed_with_saves(start, &keys, number % 4 != 3);
        assert_eq!(values(&saved), values(&unsaved), "{unsaved}became\n{saved}");
        assert!(saved.ends_with("\n---\nBody.\n"), "{saved}");
        changed_by_saves += usize::from(saved != unsaved);
    }
    assert!(changed_by_saves >= 12, "saves changed only {changed_by_saves} texts");
}

fn saved(fields: &str, always_style: bool) -> String {
    let text = skill(fields);
    let mut client = Client::start("utf-16", PATH, &text.replace('‸', ""));
    let cursor = client.save(text.find('‸').unwrap(), always_style);
    format!("{}‸{}", &client.text[..cursor], &client.text[cursor..])
}

#[test]
fn a_save_formats_around_the_cursor() {
    for (before, after) in [
        ("name:   demo\ndescription: Use when ‸\n", "name: demo\ndescription: Use when ‸\n"),
        ("name:   demo\n\nlicense: MIT\n‸\n", "name: demo\nlicense: MIT\n‸\n"),
        ("name:   demo\nallowed-tools: [Read, ‸]\n", "name: demo\nallowed-tools: [Read, ‸]\n"),
        (
            "name: demo\nlicense: MIT\nmodel: opus\ndescription: Sorts seeds.‸\n",
            "name: demo\ndescription: Sorts seeds.‸\nlicense: MIT\nmodel: opus\n",
        ),
        (
            "name: demo\nlicense: MIT\ndescription: Use when: sowing.‸\n",
            "name: demo\ndescription: |-\n  Use when: sowing.‸\nlicense: MIT\n",
        ),
    ] {
        assert_eq!(saved(before, true), skill(after));
    }
}

#[test]
fn a_save_joins_no_unindented_line_but_a_quick_fix_does() {
    let fields = "name: demo‸\ndescription: Sorts seeds.\nUse it when you sow the beds.\n";
    assert_eq!(saved(fields, true), skill(fields));
    let mut client = Client::start("utf-16", PATH, &skill(&fields.replace('‸', "")));
    assert_eq!(client.actions(2, "source.fixAll").len(), 0);
    let actions = client.actions(2, "quickfix");
    client.apply_action(&actions[0]);
    assert!(client.text.contains("seeds. Use it"), "{}", client.text);
}

#[test]
fn a_body_above_a_rule_is_not_taken_for_new_frontmatter() {
    let start = "‸\n\n# Title\n\nNote:   text here.\n\n---\n\nMore\n";
    let keys = "---\nname: demo\ndescription: Sows.\n---";
    assert_eq!(typed_with_saves(start, keys, true), start.replace('‸', keys));
}

#[test]
fn without_settings_a_save_only_repairs() {
    let fields = "description: Use when: sowing.\nname:   demo‸\nallowed-tools: [Read]\n";
    let repaired = fields.replace("description: ", "description: |-\n  ");
    assert_eq!(saved(fields, false), skill(&repaired));

    let untidy = skill("name:   demo\ndescription: Sows.\n");
    let mut client = Client::start("utf-16", PATH, &untidy);
    client.sandbox.write("skillfmt.toml", "wrap-width = 'wide'");
    client.save(untidy.len(), false);
    assert_eq!(client.text, untidy);
    client.sandbox.write("skillfmt.toml", "");
    client.save(untidy.len(), false);
    assert_eq!(client.text, untidy.replace("   ", " "));
}

#[test]
fn formatting_leaves_the_text_that_was_typed_last_in_its_place() {
    let text = skill("name: demo\nlicense: MIT\ndescription: Sorts seeds\n");
    let mut client = Client::start("utf-16", PATH, &text);
    client.type_at(text.find("seeds").unwrap() + "seeds".len(), ".");
    let edits = client.ask("formatting", json!({}));
    let texts: Vec<_> = edits.as_array().unwrap().iter().map(|edit| &edit["newText"]).collect();
    assert_eq!(texts, ["", "license: MIT\n"]);
}

/// As after "Replace All": each file is changed, formatted and saved in turn.
fn time_of_40_saves(open: usize) -> Duration {
    let path = |number: usize| format!(".claude/skills/bed{number}/SKILL.md");
    let text = |number: usize| common::TIDY.replace("demo", &format!("bed{number}"));
    let sandbox = Sandbox::new();
    (0..40).for_each(|number| drop(sandbox.write(path(number), text(number))));
    let mut client = Client::start_in(sandbox, "utf-16", &path(0), &text(0));
    let first = client.uri.clone();
    let uri = |number: usize| first.replace("/bed0/", &format!("/bed{number}/"));
    for number in 1..open {
        let item = json!({ "uri": uri(number), "version": 1, "text": text(number) });
        client.notify("textDocument/didOpen", json!({ "textDocument": item }));
    }
    (0..open).for_each(|_| drop(client.diagnostics()));
    let start = Instant::now();
    for number in (0..open).cycle().take(40) {
        (client.uri, client.text) = (uri(number), text(number).replace("name: ", "name:  "));
        client.replace(&client.text.clone());
        client.save(0, true);
        assert_eq!(client.text, text(number));
        client.notify("textDocument/didSave", json!({ "textDocument": { "uri": client.uri } }));
    }
    start.elapsed()
}

#[test]
#[ignore = "a benchmark, which tests/benchmark.sh runs"]
fn many_open_skills_do_not_slow_a_save() {
    let [one, forty] = [1, 40].map(|open| (0..5).map(|_| time_of_40_saves(open)).min().unwrap());
    println!("40 saves: {one:.1?} with one open skill, {forty:.1?} with 40");
    assert!(forty < one * 5);
}
