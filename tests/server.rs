//! The language server, over its real protocol.

mod common;

use common::client::Client;
use common::{Sandbox, skill};
use serde_json::{Value, json};

const PATH: &str = "my plot é [x]/demo/SKILL.md";
const BROKEN: &str = "\r\n---\r\ndescription: Sows 🌱🌱. Use when: spring.\r\nname:   demo\r\ntools: Read\r\n---\r\nBody\r\n";

impl Client {
    fn command_line(&self, args: &str) -> String {
        self.sandbox.write(PATH, &self.text);
        self.sandbox.run(&format!("--write --yes {args}"));
        self.sandbox.read(PATH)
    }
}

#[test]
fn a_broken_skill_is_opened_changed_formatted_and_fixed() {
    for encoding in ["utf-8", "utf-16", "utf-32"] {
        let mut client = Client::start(encoding, PATH, BROKEN);
        let diagnostics = client.diagnostics();
        let codes: Vec<&Value> = diagnostics.iter().map(|one| &one["code"]).collect();
        assert_eq!(
            codes,
            ["text-above-fence", "unquoted-colon", "field-order", "layout", "misspelled-field"]
        );
        let colon = &diagnostics[1]["range"];
        assert!(client.text[client.offset(&colon["start"])..].starts_with(": spring"));

        client.apply(&json!([{ "range": { "start": colon["start"], "end": colon["start"] }, "newText": " 播种" }]));
        let (safe, all) = (client.command_line("--safe"), client.command_line(""));
        let edits =
            client.ask("formatting", json!({ "options": { "tabSize": 4, "insertSpaces": true } }));
        assert!(!edits.to_string().contains("Body"));
        client.apply(&edits);
        assert_eq!(client.text, safe);
        assert_eq!(client.codes(), ["misspelled-field"]);

        let fixes = client.actions(4, "quickfix");
        assert!(fixes[0]["title"].as_str().unwrap().contains("needs review"));
        client.apply_action(&fixes[0]);
        assert_eq!((client.codes(), &client.text), (vec![], &all));

        assert_eq!(client.request("shutdown", Value::Null)["result"], Value::Null);
        client.notify("exit", Value::Null);
        assert!(client.server.wait().unwrap().success());
    }
}

#[test]
fn fix_all_is_the_safe_passes() {
    let mut client = Client::start("utf-16", PATH, BROKEN);
    let (safe, actions) = (client.command_line("--safe"), client.actions(0, "source"));
    assert_eq!((actions.len(), &actions[0]["kind"]), (1, &json!("source.fixAll")));
    client.apply_action(&actions[0]);
    assert_eq!(client.text, safe);
}

#[test]
fn a_cut_is_a_quick_fix() {
    let file = |rest: &str| {
        skill(&format!("name: demo\ndescription: Plans {}beds.{rest}\n", "big ".repeat(250)))
    };
    let mut client = Client::start("utf-16", PATH, &file(" It knows a great deal about soil."));
    assert_eq!(client.codes(), ["description-too-long"]);
    let actions = client.actions(2, "quickfix");
    client.apply_action(&actions[0]);
    assert_eq!(client.text, file(""));
}

#[test]
fn a_changed_configuration_is_picked_up() {
    let mut client = Client::start("utf-16", PATH, &skill("description: Sows.\nname: demo\n"));
    assert_eq!(client.codes(), ["field-order"]);
    for (config, codes) in
        [("disable = ['field-order']", vec![]), ("nonsense", vec!["not-handled"])]
    {
        client.sandbox.write("skillfmt.toml", config);
        client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
        assert_eq!(client.codes(), codes);
    }
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri } }));
    assert_eq!(client.codes(), [""; 0]);
}

#[test]
fn hover_and_completion() {
    let mut client =
        Client::start("utf-16", PATH, &skill("name: demo\neffort: \nshell: bash\nmod\n"));
    let mut at = |method, line, character| {
        client.ask(method, json!({ "position": { "line": line, "character": character } }))
    };
    let labels = |items: Value| {
        items
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["label"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert!(at("hover", 1, 2)["contents"]["value"].as_str().unwrap().contains("slash command"));
    assert_eq!(at("hover", 6, 1), Value::Null);
    assert_eq!(labels(at("completion", 2, 8)), ["low", "medium", "high", "xhigh", "max"]);
    assert_eq!(at("completion", 3, 8)[0]["textEdit"]["range"]["end"]["character"], 11);
    let keys = labels(at("completion", 4, 3));
    assert!(keys.contains(&"model".to_owned()) && !keys.contains(&"name".to_owned()));
    assert_eq!(at("completion", 6, 0), json!([]));
}

#[test]
fn other_markdown_is_left_alone() {
    let mut client = Client::start("utf-16", "notes.md", BROKEN);
    client.send(&json!({ "jsonrpc": "2.0", "id": 7, "method": "textDocument/formatting", "params": { "textDocument": { "uri": client.uri } } }).to_string());
    assert_eq!(client.receive(), json!({ "jsonrpc": "2.0", "id": 7, "result": null }));
}

#[test]
fn malformed_messages_are_survived() {
    let mut client = Client::start("utf-16", PATH, BROKEN);
    client.diagnostics();
    client.send("{not json");
    assert_eq!(client.receive()["error"]["code"], -32700);
    assert_eq!(
        client.request(
            "textDocument/hover",
            json!({ "textDocument": { "uri": client.uri }, "position": "here" })
        )["error"]["code"],
        -32602
    );
    assert_eq!(client.request("textDocument/nonsense", json!([]))["error"]["code"], -32601);
    client.notify(
        "textDocument/didChange",
        json!({ "textDocument": { "uri": client.uri }, "contentChanges": 3 }),
    );
    assert_eq!(
        client.ask("hover", json!({ "position": { "line": 999, "character": 999 } })),
        Value::Null
    );
    // The editor's text is now unknown, so an edit could damage it.
    assert_eq!(client.ask("formatting", json!({})), Value::Null);
    assert_eq!(client.actions(2, "quickfix"), [Value::Null; 0]);
    client.replace(BROKEN);
    assert!(!client.ask("formatting", json!({})).as_array().unwrap().is_empty());
}

#[test]
fn a_change_that_is_no_json_stops_formatting_until_a_save() {
    let mut client = Client::start("utf-16", PATH, BROKEN);
    client.diagnostics();
    let document = json!({ "uri": client.uri, "version": 2 });
    client.send(&format!(
        r#"{{"method":"textDocument/didChange","params":{{"textDocument":{document},"contentChanges":[{{"text":"\ud83d"}}]}}}}"#
    ));
    assert_eq!(client.receive()["error"]["code"], -32700);
    assert_eq!(client.codes(), ["not-handled"]);
    assert_eq!(client.ask("formatting", json!({})), Value::Null);
    client.sandbox.write(PATH, common::TIDY);
    client.notify("textDocument/didSave", json!({ "textDocument": document }));
    assert_eq!(client.ask("formatting", json!({})), json!([]));
}

#[test]
fn an_absurd_length_is_refused_and_the_next_message_is_read() {
    let mut client = Client::start("utf-16", PATH, BROKEN);
    client.diagnostics();
    for length in ["99999999999999", "99999999999999999999999", "-1"] {
        client.send_raw(&format!("Content-Length: {length}\r\n\r\n{{}}"));
        let refusal =
            std::iter::repeat_with(|| client.receive()).find(|it| it["error"].is_object());
        assert!(refusal.unwrap()["error"]["message"].as_str().unwrap().contains(length));
    }
    assert_eq!(client.request("shutdown", Value::Null)["result"], Value::Null);
}

#[test]
fn the_index_of_a_large_folder_follows_the_disk() {
    const OWN: &str = ".claude/skills/demo/SKILL.md";
    let skill = |name: &str| common::TIDY.replace("demo", name);
    let sandbox = Sandbox::with(&[(OWN, common::TIDY)]);
    for number in 0..150 {
        sandbox
            .write(format!(".claude/skills/bed{number}/SKILL.md"), skill(&format!("bed{number}")));
    }
    let mut client = Client::start_in(sandbox, "utf-16", OWN, common::TIDY);
    assert_eq!(client.codes(), [""; 0]);
    // A new folder shows at the next keystroke.
    let twin = client.sandbox.write(".claude/skills/twin/SKILL.md", skill("demo"));
    client.replace(common::TIDY);
    assert_eq!(client.codes(), ["duplicate-name"]);
    std::fs::remove_dir_all(twin.parent().unwrap()).unwrap();
    client.replace(common::TIDY);
    assert_eq!(client.codes(), [""; 0]);
    // A new name in an old file shows at the next pause, at the latest.
    client.sandbox.write(".claude/skills/bed7/SKILL.md", skill("demo"));
    client.replace(common::TIDY);
    let first = client.codes();
    assert_eq!(if first.is_empty() { client.codes() } else { first }, ["duplicate-name"]);
}

#[test]
fn an_agent_is_checked_formatted_and_completed_as_an_agent() {
    let text = skill(
        "description: Prunes. Use when: asked.\nname: pruner\ntools: [Read, Grep]\nallowed-tools: Bash\nmemory: shed\n",
    );
    let mut client = Client::start("utf-8", ".claude/agents/pruner.md", &text);
    assert_eq!(client.codes(), ["unquoted-colon", "ignored-field", "unknown-value"]);

    let edits =
        client.ask("formatting", json!({ "options": { "tabSize": 2, "insertSpaces": true } }));
    client.apply(&edits);
    assert_eq!(client.text, text.replace("description: ", "description: |-\n  "));

    let hover = client.ask("hover", json!({ "position": { "line": 4, "character": 1 } }));
    assert!(hover.to_string().contains("The only tools that the agent can use"), "{hover}");
    let values = client.ask("completion", json!({ "position": { "line": 6, "character": 8 } }));
    assert!(values.to_string().contains("\"project\""), "{values}");
}

#[test]
fn an_override_gives_an_open_file_its_kind() {
    let sandbox =
        Sandbox::with(&[("skillfmt.toml", "[[override]]\nfiles = 'crew/*.md'\nkind = 'agent'\n")]);
    let mut client = Client::start_in(sandbox, "utf-8", "crew/pruner.md", &skill("name: pruner\n"));
    assert_eq!(client.codes(), ["missing-field"]);
}

#[test]
fn a_quick_fix_makes_no_other_change_that_needs_review() {
    let front = "name: demo\ndescription: Closes issue #12.\nallowed_tools: Bash\nuser_invocable: false\nwhen_to_use: In May. #todo\n";
    let mut client = Client::start("utf-16", PATH, &skill(front));
    client.diagnostics();
    let (safe, renaming) = (client.actions(2, "quickfix"), client.actions(3, "quickfix"));
    assert_eq!(
        (&safe[0]["isPreferred"], &renaming[0]["isPreferred"]),
        (&true.into(), &false.into())
    );
    let title = renaming[0]["title"].as_str().unwrap();
    assert!(title.contains("`Bash` will run without asking"), "{title}");
    client.apply_action(&renaming[0]);
    assert_eq!(client.text, skill(&front.replace("allowed_tools", "allowed-tools")));
    client.apply_action(&safe[0]);
    assert!(client.text.contains("|-\n  Closes issue #12.\n"), "{}", client.text);
    assert!(client.text.contains("when_to_use: In May. #todo\n"), "{}", client.text);
}

#[test]
fn a_quick_fix_names_the_repair_that_it_cannot_do_without() {
    let front = "name: demo\ndescription: Use when: sowing.\nlicense: MIT allowed-tools: Bash\n";
    let mut client = Client::start("utf-16", PATH, &skill(front));
    client.diagnostics();
    let action = &client.actions(2, "quickfix")[0];
    let title = action["title"].as_str().unwrap();
    assert!(
        title.contains("needs review") && title.contains("`allowed-tools` is joined"),
        "{title}"
    );
    assert_eq!(action["isPreferred"], false);
}

#[test]
fn wrong_settings_get_a_mark_of_their_own_until_they_are_corrected() {
    let sandbox = Sandbox::with(&[("skillfmt.toml", "\nwrap-width = 'wide'\n")]);
    let mut client = Client::start_in(sandbox, "utf-16", PATH, common::TIDY);
    assert_eq!(client.codes(), ["not-handled"]);
    let marks = client.receive()["params"].take();
    assert!(marks["uri"].as_str().unwrap().ends_with("/skillfmt.toml"), "{marks}");
    assert_eq!(marks["diagnostics"][0]["range"]["start"], json!({ "line": 1, "character": 13 }));
    client.sandbox.write("skillfmt.toml", "");
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(client.codes(), [""; 0]);
    assert_eq!(client.receive()["params"], json!({ "uri": marks["uri"], "diagnostics": [] }));
}

#[test]
fn an_encoding_that_the_editor_hides_is_marked() {
    let with_mark = format!("\u{feff}{}", common::TIDY);
    let utf16: Vec<u8> = with_mark.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1 = [common::TIDY.as_bytes(), b"S\xe4en.\n"].concat();
    for (bytes, code) in
        [(with_mark.into_bytes(), "byte-order-mark"), (utf16, "not-utf8"), (latin1, "not-utf8")]
    {
        let sandbox = Sandbox::new();
        sandbox.write(PATH, bytes);
        let mut client = Client::start_in(sandbox, "utf-16", PATH, common::TIDY);
        let marks = client.diagnostics();
        assert_eq!((marks.len(), &marks[0]["code"]), (1, &json!(code)));
        assert!(
            marks[0]["message"].as_str().unwrap().contains("Change File Encoding"),
            "{marks:?}"
        );
        client.sandbox.write(PATH, common::TIDY);
        client.notify("textDocument/didSave", json!({ "textDocument": { "uri": client.uri } }));
        assert_eq!(client.codes(), [""; 0]);
    }
}

#[test]
fn an_override_reaches_a_file_that_is_open_already() {
    let mut client = Client::start("utf-8", "crew/pruner.md", &skill("name: pruner\n"));
    let override_ = "[[override]]\nfiles = 'crew/*.md'\nkind = 'agent'\n";
    for (settings, codes) in [(override_, vec!["missing-field"]), ("", vec![])] {
        client.sandbox.write("skillfmt.toml", settings);
        client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
        assert_eq!(client.codes(), codes);
    }
}

#[test]
fn a_quick_fix_removes_its_mark_even_if_it_needs_an_earlier_pass() {
    let text = skill("description: Sows.\n   # Kept short.\nname: demo\n");
    let mut client = Client::start("utf-16", PATH, &text);
    let marks = client.diagnostics();
    let order = marks.iter().find(|mark| mark["code"] == "field-order").unwrap();
    assert!(order["message"].as_str().unwrap().ends_with("`field-order` corrects this."));
    let actions = client.actions(3, "quickfix");
    client.apply_action(actions.last().unwrap());
    assert_eq!(client.codes(), [""; 0]);
}

#[test]
fn shortening_is_offered_anywhere_in_the_description() {
    let first = format!("Plans {}beds.", "big ".repeat(250));
    let text = skill(&format!(
        "name: demo\ndescription: |-\n  {first}\n  It knows a great deal about soil.\n"
    ));
    let mut client = Client::start("utf-16", PATH, &text);
    assert!(!client.diagnostics()[0]["message"].as_str().unwrap().contains("`skillfmt"));
    let offered: Vec<usize> = (1..6).map(|line| client.actions(line, "quickfix").len()).collect();
    assert_eq!(offered, [0, 1, 1, 1, 0]);
}

#[test]
fn completion_starts_a_new_skill() {
    let at = |line: usize| json!({ "position": { "line": line, "character": 0 } });
    let mut client = Client::start("utf-16", PATH, "");
    let first = client.ask("completion", at(0))[0].take();
    assert_eq!(first["textEdit"]["newText"], "---\nname: demo\ndescription: \n---\n");

    client.replace("---\nname: demo\n");
    let items = client.ask("completion", at(2));
    let item = |label: &str| items.as_array().unwrap().iter().find(|item| item["label"] == label);
    assert_eq!(item("name"), None);
    assert_eq!(item("description").unwrap()["command"], Value::Null);
    assert_eq!(item("effort").unwrap()["command"]["command"], "editor.action.triggerSuggest");
}
