//! Reads and writes messages on standard input and output. The `lsp-server` crate's transport is
//! not used, because it stops at the first message that is not JSON, and allocates as much memory
//! as a `Content-Length` header asks for.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc;

use lsp_server::{ErrorCode, Message};
use serde_json::json;

use crate::rules::wording::shortened;
use crate::syntax::limits;

/// The size limit of a message. It allows the largest file, even with every character escaped.
const MAX_MESSAGE_BYTES: u64 = 8 * limits::FILE_BYTES as u64;

/// A message that could not be read.
pub struct UnreadableMessage {
    pub cause: String,
    /// The body of the message. `None` if the body was not read.
    pub text: Option<String>,
}

pub fn read_in_background() -> mpsc::Receiver<Result<Message, UnreadableMessage>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut stdin = io::stdin().lock();
        while read(&mut stdin).is_some_and(|message| sender.send(message).is_ok()) {}
    });
    receiver
}

/// Reads one message. Returns `None` at the end of the input.
fn read(input: &mut impl BufRead) -> Option<Result<Message, UnreadableMessage>> {
    let typed = content_length(input)?;
    let Some(length) = typed.parse().ok().filter(|length| *length <= MAX_MESSAGE_BYTES) else {
        let cause =
            format!("Content-Length must be a number up to {MAX_MESSAGE_BYTES}, not {typed}");
        return Some(Err(UnreadableMessage { cause, text: None }));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok().filter(|&read| read as u64 == length)?;
    Some(serde_json::from_slice(&body).map_err(|error| UnreadableMessage {
        cause: format!("malformed message: {error}"),
        text: Some(String::from_utf8_lossy(&body).into_owned()),
    }))
}

/// Reads the headers and returns the value of `Content-Length`. The header may be in the middle of
/// a line, because the body of a rejected message is left unread and comes right before it.
fn content_length(input: &mut impl BufRead) -> Option<String> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.take(MAX_MESSAGE_BYTES).read_until(b'\n', &mut line).ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match line.rsplit_once("content-length:") {
            Some((_, value)) => length = Some(value.trim().to_owned()),
            None if line.trim().is_empty() && length.is_some() => return length,
            None => {}
        }
    }
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

/// Sends a parse error with a null id. lsp-server's `Response` cannot have a null id.
pub fn send_parse_error(cause: &str) -> io::Result<()> {
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": shortened(cause, 200) });
    let text = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    write!(io::stdout(), "Content-Length: {}\r\n\r\n{text}", text.len())?;
    io::stdout().flush()
}
