//! `file:` URIs, as the server reads them and as SARIF writes them.

#![cfg(unix)]

mod common;

use common::{MESSY, Sandbox};
use serde_json::json;

fn is_diagnosed(uri_before_path: &str) -> bool {
    let sandbox = Sandbox::new();
    let uri = format!("{uri_before_path}{}", sandbox.path("demo/SKILL.md").display());
    let messages = [
        json!({ "id": 1, "method": "initialize" }),
        json!({ "method": "textDocument/didOpen", "params": { "textDocument": { "uri": uri, "text": MESSY } } }),
        json!({ "id": 2, "method": "shutdown" }),
    ];
    let framed = messages.map(|message| {
        let body = message.to_string();
        format!("Content-Length: {}\r\n\r\n{body}", body.len())
    });
    sandbox.pipe("server", framed.concat()).exits(0).stdout.contains("unquoted-colon")
}

#[test]
fn the_server_opens_file_uris_and_no_others() {
    for start in ["file:", "file://", "file://localhost", "file://shed"] {
        assert!(is_diagnosed(start), "{start}");
    }
    for start in ["git:", "untitled:", ""] {
        assert!(!is_diagnosed(start), "{start}");
    }
}

#[test]
fn sarif_escapes_what_a_uri_cannot_hold() {
    let sandbox = Sandbox::new();
    let uri_of = |path: &str| {
        let file = sandbox.write(path, MESSY);
        let log = sandbox.run(&format!("lint --output-format sarif {}", file.display())).json();
        let place = &log["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        place["artifactLocation"]["uri"].as_str().unwrap().to_owned()
    };
    assert_eq!(uri_of("a:[é]^|%#?\\/SKILL.md"), "a%3A%5B%C3%A9%5D%5E%7C%25%23%3F%5C/SKILL.md");
    let outside = uri_of("~/[x]/SKILL.md");
    assert!(outside.starts_with("file:///") && outside.ends_with("/home/%5Bx%5D/SKILL.md"));
}
