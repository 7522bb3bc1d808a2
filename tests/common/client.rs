//! An editor with one open file, which talks to the language server.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use super::{BINARY, Sandbox};

pub struct Client {
    pub sandbox: Sandbox,
    pub server: Child,
    output: BufReader<ChildStdout>,
    encoding: &'static str,
    pub uri: String,
    pub text: String,
}

impl Client {
    pub fn start(encoding: &'static str, path: &str, text: &str) -> Self {
        Self::start_in(Sandbox::new(), encoding, path, text)
    }

    pub fn start_in(sandbox: Sandbox, encoding: &'static str, path: &str, text: &str) -> Self {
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

    pub fn send(&mut self, body: &str) {
        self.send_raw(&format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    pub fn send_raw(&mut self, bytes: &str) {
        self.server.stdin.as_ref().unwrap().write_all(bytes.as_bytes()).unwrap();
    }

    /// Changes the whole text.
    pub fn replace(&mut self, text: &str) {
        let params =
            json!({ "textDocument": { "uri": self.uri }, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", params);
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    pub fn receive(&mut self) -> Value {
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

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(
            &json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string(),
        );
        std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == 1).unwrap()
    }

    pub fn ask(&mut self, method: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri });
        self.request(&format!("textDocument/{method}"), params)["result"].take()
    }

    pub fn diagnostics(&mut self) -> Vec<Value> {
        self.receive()["params"]["diagnostics"].as_array().unwrap().clone()
    }

    pub fn codes(&mut self) -> Vec<String> {
        self.diagnostics().iter().map(|one| one["code"].as_str().unwrap().to_owned()).collect()
    }

    pub fn actions(&mut self, line: usize, only: &str) -> Vec<Value> {
        let at = json!({ "line": line, "character": 0 });
        let actions = self.ask("codeAction", json!({ "range": { "start": at, "end": at }, "context": { "diagnostics": [], "only": [only] } }));
        actions.as_array().unwrap().clone()
    }

    pub fn offset(&self, position: &Value) -> usize {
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
    pub fn apply(&mut self, edits: &Value) {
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

    pub fn position(&self, offset: usize) -> Value {
        let before = &self.text[..offset];
        let line = before.rsplit('\n').next().unwrap();
        assert_eq!(self.encoding, "utf-16");
        json!({ "line": before.matches('\n').count(), "character": line.encode_utf16().count() })
    }

    /// Types at the cursor, and gives the new cursor.
    pub fn type_at(&mut self, cursor: usize, text: &str) -> usize {
        let at = self.position(cursor);
        self.apply(&json!([{ "range": { "start": at, "end": at }, "newText": text }]));
        cursor + text.len()
    }

    /// Saves as the VS Code extension does, and gives the new cursor.
    pub fn save(&mut self, cursor: usize, always_style: bool) -> usize {
        let cursors = [self.position(cursor)];
        let params = json!({ "textDocument": { "uri": self.uri }, "cursors": cursors, "alwaysStyle": always_style });
        let edits = self.request("skillfmt/willSave", params)["result"].take();
        let mut moved = cursor;
        for edit in edits.as_array().unwrap() {
            let [start, end] = ["start", "end"].map(|edge| self.offset(&edit["range"][edge]));
            // A cursor inside replaced text, or where text is put in, ends up behind the new text.
            if start <= cursor {
                moved =
                    moved + edit["newText"].as_str().unwrap().len() + end.saturating_sub(cursor)
                        - (end - start);
            }
        }
        self.apply(&edits);
        moved
    }

    pub fn apply_action(&mut self, action: &Value) {
        self.apply(&action["edit"]["changes"][&self.uri]);
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
