//! The language server, over its real protocol.

mod common;

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use common::{BINARY, Sandbox, skill};
use serde_json::{Value, json};

const PATH: &str = "my plot é [x]/demo/SKILL.md";
const BROKEN: &str = "\r\n---\r\ndescription: Sows 🌱🌱. Use when: spring.\r\nname:   demo\r\ntools: Read\r\n---\r\nBody\r\n";

struct Client {
    sandbox: Sandbox,
    server: Child,
    output: BufReader<ChildStdout>,
    encoding: &'static str,
    uri: String,
    text: String,
}

impl Client {
    fn start(encoding: &'static str, path: &str, text: &str) -> Self {
        let sandbox = Sandbox::new();
        let mut server = sandbox
            .command(BINARY)
            .arg("server")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        // As Helix writes it: the brackets are not escaped.
        let uri = format!("file://{}", sandbox.path(path).display())
            .replace(' ', "%20")
            .replace('é', "%C3%A9");
        let output = BufReader::new(server.stdout.take().unwrap());
        let mut client = Self { sandbox, server, output, encoding, uri, text: text.to_owned() };
        let reply = client.request(
            "initialize",
            json!({ "capabilities": { "general": { "positionEncodings": ["ebcdic", encoding] } } }),
        );
        assert_eq!(reply["result"]["capabilities"]["positionEncoding"], encoding);
        client.notify("initialized", json!({}));
        client.notify("textDocument/didOpen", json!({ "textDocument": { "uri": client.uri, "languageId": "markdown", "version": 1, "text": text } }));
        client
    }

    fn send(&mut self, body: &str) {
        write!(self.server.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len())
            .unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    fn receive(&mut self) -> Value {
        let headers: Vec<String> = self
            .output
            .by_ref()
            .lines()
            .map(Result::unwrap)
            .take_while(|line| !line.is_empty())
            .collect();
        let mut body =
            vec![0; headers[0].strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(
            &json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string(),
        );
        std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == 1).unwrap()
    }

    fn ask(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri });
        self.request(&format!("textDocument/{method}"), params)["result"].take()
    }

    fn diagnostics(&mut self) -> Vec<Value> {
        self.receive()["params"]["diagnostics"].as_array().unwrap().clone()
    }

    fn codes(&mut self) -> Vec<String> {
        self.diagnostics().iter().map(|one| one["code"].as_str().unwrap().to_owned()).collect()
    }

    fn actions(&mut self, line: usize, only: &str) -> Vec<Value> {
        let at = json!({ "line": line, "character": 0 });
        let actions = self.ask("codeAction", json!({ "range": { "start": at, "end": at }, "context": { "diagnostics": [], "only": [only] } }));
        actions.as_array().unwrap().clone()
    }

    fn offset(&self, position: &Value) -> usize {
        let start: usize = self
            .text
            .split_inclusive('\n')
            .take(position["line"].as_u64().unwrap() as usize)
            .map(str::len)
            .sum();
        let width = |text: &str| match self.encoding {
            "utf-8" => text.len(),
            "utf-16" => text.encode_utf16().count(),
            _ => text.chars().count(),
        };
        (start..)
            .find(|&end| {
                self.text.get(start..end).is_some_and(|text| position["character"] == width(text))
            })
            .unwrap()
    }

    /// Applies edits as an editor does, and sends them back as incremental changes.
    fn apply(&mut self, edits: &Value) {
        let mut changes = Vec::new();
        for edit in edits.as_array().unwrap().iter().rev() {
            let range = self.offset(&edit["range"]["start"])..self.offset(&edit["range"]["end"]);
            self.text.replace_range(range, edit["newText"].as_str().unwrap());
            changes.push(json!({ "range": edit["range"], "text": edit["newText"] }));
        }
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": { "uri": self.uri, "version": 2 }, "contentChanges": changes }),
        );
    }

    fn apply_action(&mut self, action: &Value) {
        self.apply(&action["edit"]["changes"][&self.uri]);
    }

    fn command_line(&self, args: &str) -> String {
        self.sandbox.write(PATH, &self.text);
        self.sandbox.run(&format!("--write --yes {args}"));
        self.sandbox.read(PATH)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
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
    assert!(!client.ask("formatting", json!({})).as_array().unwrap().is_empty());
}
