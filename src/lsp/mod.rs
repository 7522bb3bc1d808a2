//! The language server, on standard input and output.

mod actions;
mod diagnostics;
mod edits;
mod fields;
mod marks;
mod open_file;
mod positions;
mod transport;
mod watching;

use std::io;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use gen_lsp_types::{self as lsp, CodeActionKind, PositionEncodingKind, Uri};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use marks::{Files, Marks};
use open_file::OpenFile;
use transport::{UnreadableMessage, send};
use watching::Watching;

/// After this time without a message, we assume that the user has stopped typing.
const PAUSE: Duration = Duration::from_millis(300);

/// Our own request that asks for the edits to make on save. docs/editors.md describes it.
const WILL_SAVE: &str = "skillfmt/willSave";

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
    /// The encoding of positions. `None` means the protocol's default, UTF-16.
    encoding: Option<PositionEncodingKind>,
    snippets: fields::Snippets,
    watching: Watching,
    files: Files,
    marks: Marks,
}

type Reply = Result<Value, (ErrorCode, String)>;

/// Runs the server until the client exits. Returns whether the client sent `shutdown` first.
pub fn serve() -> io::Result<bool> {
    let inbox = transport::read_in_background();
    let mut server = Server::default();
    loop {
        match server.next_message(&inbox)? {
            Some(Ok(Message::Request(request))) => {
                // Update the diagnostics first, because quick fixes are built from them. A save
                // request skips the update, because it must be fast.
                if let Some(uri) = request.params["textDocument"]["uri"].as_str()
                    && request.method != WILL_SAVE
                {
                    server.marks.update(uri, &mut server.files)?;
                }
                send(server.answer(request))?
            }
            Some(Ok(Message::Notification(note))) if note.method != "exit" => {
                server.notice(note)?
            }
            Some(Ok(Message::Response(_))) => {}
            Some(Err(unreadable)) => {
                server.mark_out_of_sync(&unreadable);
                transport::send_parse_error(&unreadable.cause)?;
            }
            Some(Ok(Message::Notification(_))) | None => return Ok(server.phase == Phase::ShutDown),
        }
    }
}

/// Parses one parameter of a message. Parsing them one by one means that a malformed parameter that
/// we do not use cannot fail the request.
fn param<'a, T: Deserialize<'a>>(value: &'a Value) -> Result<T, (ErrorCode, String)> {
    T::deserialize(value).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

fn reply(result: impl Serialize) -> Reply {
    serde_json::to_value(result).map_err(|error| (ErrorCode::InternalError, error.to_string()))
}

/// Shows the notice, if there is one, and returns the edits. A send error is ignored here, because
/// sending the reply will fail in the same way.
fn show_notice(formatting: actions::Formatting) -> Vec<lsp::TextEdit> {
    if let Some(message) = formatting.notice {
        let params = lsp::ShowMessageParams::new(lsp::MessageType::Info, message);
        let _ = send(Notification::new("window/showMessage".to_owned(), params));
    }
    formatting.edits
}

impl Server {
    /// Waits for the next message. Diagnostics are updated only while no message is waiting, so a
    /// burst of keystrokes is checked once.
    fn next_message<T>(&mut self, inbox: &Receiver<T>) -> io::Result<Option<T>> {
        let mut has_paused = false;
        loop {
            if let Ok(message) = inbox.try_recv() {
                return Ok(Some(message));
            }
            if self.marks.update_next(&mut self.files)? {
                continue;
            }
            if has_paused {
                return Ok(inbox.recv().ok());
            }
            match inbox.recv_timeout(PAUSE) {
                Err(RecvTimeoutError::Timeout) => has_paused = true,
                other => return Ok(other.ok()),
            }
            let encoding = self.encoding();
            self.marks.update_when_idle(&self.files, &encoding)?;
        }
    }

    /// Handles an unreadable message. It may have been an edit, so the files that it could have
    /// changed are marked as out of sync with the editor.
    fn mark_out_of_sync(&mut self, unreadable: &UnreadableMessage) {
        let text = unreadable.text.as_deref();
        if text.is_some_and(|text| !text.contains("/didC") && !text.contains("contentChanges")) {
            return;
        }
        let is_named = |uri: &String| text.is_some_and(|text| text.contains(uri));
        let names_one = self.files.keys().any(is_named);
        for (uri, file) in self.files.iter_mut().filter(|(uri, _)| !names_one || is_named(uri)) {
            file.is_out_of_sync = true;
            self.marks.outdate(uri.clone());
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
            (Phase::Running, _) => self.answer_file_request(&method, &params),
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
        self.watching = Watching::new(client);
        if client["textDocument"]["completion"]["completionItem"]["snippetSupport"] == true {
            self.snippets = fields::Snippets::Supported;
        }
        self.phase = Phase::Running;
        let version = env!("CARGO_PKG_VERSION").to_owned();
        let server = lsp::ServerInfo::new("skillfmt".to_owned(), Some(version));
        lsp::InitializeResult::new(capabilities(self.encoding()), Some(server))
    }

    /// Answers a request about one file. The result is `null` if skillfmt does not handle it.
    fn answer_file_request(&self, method: &str, params: &Value) -> Reply {
        let handler: fn(&Self, &OpenFile, &Value) -> Reply = match method {
            "textDocument/formatting" => |_, file, _| match actions::formatting(file) {
                Ok(formatting) => reply(show_notice(formatting)),
                Err(error) => Err((ErrorCode::RequestFailed, error.to_string())),
            },
            WILL_SAVE => |_, file, params| {
                let cursors: Vec<_> = param(&params["cursors"])?;
                let saving = actions::saving(file, &cursors, params["alwaysStyle"] == true);
                // Reply with no edits on an error. A diagnostic already shows the error, and
                // editors disable a save handler that keeps failing.
                reply(saving.map(show_notice).unwrap_or_default())
            },
            "textDocument/codeAction" => |_, file, params| {
                let only = param(&params["context"]["only"])?;
                reply(actions::offered(file, param(&params["range"])?, only))
            },
            "textDocument/hover" => {
                |_, file, params| reply(fields::hover(file, param(&params["position"])?))
            }
            "textDocument/completion" => |server, file, params| {
                reply(fields::completions(file, param(&params["position"])?, server.snippets))
            },
            _ => {
                let message = format!("skillfmt does not handle `{method}`");
                return Err((ErrorCode::MethodNotFound, message));
            }
        };
        let uri: &str = param(&params["textDocument"]["uri"])?;
        let known = self.files.get(uri).filter(|file| file.kind().is_some());
        known.map_or(Ok(Value::Null), |file| handler(self, file, params))
    }

    fn notice(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        match method.as_str() {
            _ if self.phase != Phase::Running => {}
            "initialized" => self.watching.workspace().map_or(Ok(()), send)?,
            "textDocument/didSave"
            | "workspace/didChangeWatchedFiles"
            | "workspace/didChangeConfiguration" => {
                self.synchronize(&method, &params);
                self.marks.outdate_all(&self.files);
            }
            _ => {
                let Some(uri) = self.synchronize(&method, &params) else { return Ok(()) };
                if let Some(file) = self.files.get(&uri) {
                    self.watching.settings_of(&file.path).map_or(Ok(()), send)?;
                }
                self.marks.outdate(uri);
            }
        }
        Ok(())
    }

    /// Applies a notification to the open files, and returns the URI of the file that changed. A
    /// malformed notification gives `None`, because LSP has no error reply to a notification.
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
                    Err(_) => file.is_out_of_sync = true,
                }
            }
            "textDocument/didSave" => self.files.get_mut(&uri)?.resync_from_disk(),
            "textDocument/didClose" => {
                // A file that skillfmt does not handle has no diagnostics to clear.
                let file = self.files.remove(&uri)?;
                if file.findings.is_empty() && file.kind().is_none() {
                    self.marks.forget(&uri);
                    return None;
                }
            }
            _ => return None,
        }
        Some(uri)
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
