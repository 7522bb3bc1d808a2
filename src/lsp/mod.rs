//! The language server, on standard input and output.

mod actions;
mod diagnostics;
mod fields;
mod open_file;
mod positions;
mod transport;

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use gen_lsp_types::{self as lsp, CodeActionKind, PositionEncodingKind, Uri};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::workspace::lint::Kept;
use open_file::OpenFile;
use transport::{Garbled, send};

/// After this long without a message, a large index of neighbours is checked against the disk.
const PAUSE: Duration = Duration::from_millis(300);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Starting,
    Running,
    ShutDown,
}

#[derive(Default)]
struct Server {
    phase: Phase,
    /// `None` is the protocol's default, UTF-16.
    encoding: Option<PositionEncodingKind>,
    can_watch_files: bool,
    /// The open skills by URI. Other files are not kept.
    files: BTreeMap<String, OpenFile>,
    /// The URIs whose diagnostics are out of date.
    stale: BTreeSet<String>,
    neighbours: Kept,
    /// Whether diagnostics rest on an index that is older than they are.
    is_index_trusted: bool,
}

type Reply = Result<Value, (ErrorCode, String)>;

/// Serves until the client leaves, and tells whether it shut the server down first.
pub fn serve() -> io::Result<bool> {
    let inbox = transport::read_in_background();
    let mut server = Server::default();
    loop {
        // Diagnostics wait for a pause, so that a burst of keystrokes is checked once.
        let incoming = match inbox.try_recv() {
            Ok(incoming) => Some(incoming),
            Err(_) => server.wait(&inbox)?,
        };
        match incoming {
            Some(Ok(Message::Request(request))) => {
                server.publish().and_then(|()| send(server.answer(request)))?
            }
            Some(Ok(Message::Notification(note))) if note.method != "exit" => {
                server.notice(note)?
            }
            Some(Ok(Message::Response(_))) => {}
            Some(Err(garbled)) => {
                server.doubt(&garbled);
                transport::send_parse_error(&garbled.cause)?;
            }
            Some(Ok(Message::Notification(_))) | None => return Ok(server.phase == Phase::ShutDown),
        }
    }
}

/// Reads one parameter, so that a client may omit or misspell those that are not used.
fn param<'a, T: Deserialize<'a>>(value: &'a Value) -> Result<T, (ErrorCode, String)> {
    T::deserialize(value).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

fn reply(result: impl Serialize) -> Reply {
    serde_json::to_value(result).map_err(|error| (ErrorCode::InternalError, error.to_string()))
}

/// If the editor is gone, the reply that follows finds that out.
fn show_message(message: String) {
    let params = lsp::ShowMessageParams::new(lsp::MessageType::Info, message);
    let _ = send(Notification::new("window/showMessage".to_owned(), params));
}

impl Server {
    /// Uses the time until the next message.
    fn wait<T>(&mut self, inbox: &Receiver<T>) -> io::Result<Option<T>> {
        self.publish()?;
        if self.is_index_trusted {
            match inbox.recv_timeout(PAUSE) {
                Err(RecvTimeoutError::Timeout) => self.look_again()?,
                other => return Ok(other.ok()),
            }
        }
        Ok(inbox.recv().ok())
    }

    /// Publishes what a fresh index changes.
    fn look_again(&mut self) -> io::Result<()> {
        self.neighbours = Kept::default();
        for (uri, file) in &self.files {
            if diagnostics::of(file, &self.neighbours) != file.findings {
                self.stale.insert(uri.clone());
            }
        }
        self.publish()?;
        self.is_index_trusted = false;
        Ok(())
    }

    /// A message that could not be read may have been a change, without which a text is wrong.
    fn doubt(&mut self, garbled: &Garbled) {
        let text = garbled.text.as_deref();
        if text.is_some_and(|text| !text.contains("/didC") && !text.contains("contentChanges")) {
            return;
        }
        let is_named = |uri: &String| text.is_some_and(|text| text.contains(uri));
        let names_one = self.files.keys().any(is_named);
        for (uri, file) in self.files.iter_mut().filter(|(uri, _)| !names_one || is_named(uri)) {
            file.is_behind = true;
            self.stale.insert(uri.clone());
        }
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> Response {
        let reply = match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => reply(self.initialize(&params["capabilities"])),
            (Phase::Starting, _) => {
                Err((ErrorCode::ServerNotInitialized, "send `initialize` first".to_owned()))
            }
            (Phase::ShutDown, _) | (_, "initialize") => {
                Err((ErrorCode::InvalidRequest, format!("`{method}` is not expected now")))
            }
            (Phase::Running, "shutdown") => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (Phase::Running, _) => self.about_file(&method, &params),
        };
        match reply {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        }
    }

    fn encoding(&self) -> PositionEncodingKind {
        self.encoding.clone().unwrap_or(PositionEncodingKind::UTF16)
    }

    fn initialize(&mut self, client: &Value) -> lsp::InitializeResult {
        let offered: Vec<_> = param(&client["general"]["positionEncodings"]).unwrap_or_default();
        self.encoding =
            offered.into_iter().find(|one| !matches!(one, PositionEncodingKind::Custom(_)));
        self.can_watch_files =
            client["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        self.phase = Phase::Running;
        let version = env!("CARGO_PKG_VERSION").to_owned();
        let server = lsp::ServerInfo::new("skillfmt".to_owned(), Some(version));
        lsp::InitializeResult::new(capabilities(self.encoding()), Some(server))
    }

    fn about_file(&self, method: &str, params: &Value) -> Reply {
        let handler: fn(&OpenFile, &Value) -> Reply = match method {
            "textDocument/formatting" => |file, _| match actions::formatting(file) {
                Ok((edits, notice)) => {
                    notice.into_iter().for_each(show_message);
                    reply(edits)
                }
                Err(error) => Err((ErrorCode::RequestFailed, error.to_string())),
            },
            "textDocument/codeAction" => |file, params| {
                let only = param(&params["context"]["only"])?;
                reply(actions::offered(file, param(&params["range"])?, only))
            },
            "textDocument/hover" => {
                |file, params| reply(fields::hover(file, param(&params["position"])?))
            }
            "textDocument/completion" => {
                |file, params| reply(fields::completions(file, param(&params["position"])?))
            }
            _ => {
                let message = format!("skillfmt does not handle `{method}`");
                return Err((ErrorCode::MethodNotFound, message));
            }
        };
        let uri: &str = param(&params["textDocument"]["uri"])?;
        self.files.get(uri).map_or(Ok(Value::Null), |file| handler(file, params))
    }

    fn notice(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        match method.as_str() {
            _ if self.phase != Phase::Running => {}
            "initialized" if self.can_watch_files => return send(watch_request()),
            // The configuration or another skill may be what changed.
            "textDocument/didSave"
            | "workspace/didChangeWatchedFiles"
            | "workspace/didChangeConfiguration" => {
                self.synchronize(&method, &params);
                self.neighbours = Kept::default();
                self.stale.extend(self.files.keys().cloned());
            }
            _ => {
                let changed = self.synchronize(&method, &params);
                self.stale.extend(changed);
            }
        }
        Ok(())
    }

    /// Gives the URI of the file that changed. A malformed notification has no reply.
    fn synchronize(&mut self, method: &str, params: &Value) -> Option<String> {
        let item = &params["textDocument"];
        let uri: String = param(&item["uri"]).ok()?;
        let version = param(&item["version"]).ok();
        match method {
            "textDocument/didOpen" => {
                let text = param(&item["text"]).ok()?;
                let mut file = OpenFile::new(Uri(uri.clone()), text, self.encoding())?;
                file.version = version;
                self.files.insert(uri.clone(), file);
            }
            "textDocument/didChange" => {
                let file = self.files.get_mut(&uri)?;
                match param(&params["contentChanges"]) {
                    Ok(changes) => file.change(changes, version),
                    Err(_) => file.is_behind = true,
                }
            }
            "textDocument/didSave" => self.files.get_mut(&uri)?.catch_up(),
            "textDocument/didClose" => drop(self.files.remove(&uri)?),
            _ => return None,
        }
        Some(uri)
    }

    fn publish(&mut self) -> io::Result<()> {
        for uri in std::mem::take(&mut self.stale) {
            let mut params = lsp::PublishDiagnosticsParams::new(Uri(uri), None, Vec::new());
            if let Some(file) = self.files.get_mut(params.uri.as_ref()) {
                self.is_index_trusted |= !self.neighbours.is_empty();
                file.findings = diagnostics::of(file, &self.neighbours);
                params.version = file.version;
                let findings = file.findings.iter();
                params.diagnostics =
                    findings.map(|one| diagnostics::to_protocol(one, file)).collect();
            }
            send(Notification::new("textDocument/publishDiagnostics".to_owned(), params))?;
        }
        Ok(())
    }
}

fn capabilities(encoding: PositionEncodingKind) -> lsp::ServerCapabilities {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::Incremental),
        save: Some(true.into()),
        ..Default::default()
    };
    let code_action_kinds = Some(vec![CodeActionKind::QuickFix, CodeActionKind::SourceFixAll]);
    let actions = lsp::CodeActionOptions { code_action_kinds, ..Default::default() };
    let trigger_characters = Some(vec![" ".to_owned()]);
    let completion = lsp::CompletionOptions { trigger_characters, ..Default::default() };
    lsp::ServerCapabilities {
        position_encoding: Some(encoding),
        text_document_sync: Some(sync.into()),
        document_formatting_provider: Some(true.into()),
        code_action_provider: Some(actions.into()),
        hover_provider: Some(true.into()),
        completion_provider: Some(completion),
        ..Default::default()
    }
}

fn watch_request() -> Request {
    let params = json!({ "registrations": [{
        "id": "settings",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": { "watchers": [{ "globPattern": "**/{skillfmt.toml,SKILL.md}" }] },
    }] });
    Request::new("watch".to_owned().into(), "client/registerCapability".to_owned(), params)
}
