//! Lets the user change a text in their editor.

use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{env, fs, io, thread};

use crate::cli::signals;
use crate::engine::Encoding;
use crate::workspace::decode::decode;

const POLL: Duration = Duration::from_millis(20);

pub struct Edited {
    pub text: String,
    /// Whether the editor exited with an error, as after `:cq`. It may still have saved the file.
    pub has_failed: bool,
}

pub fn command() -> String {
    let mut settings = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| env::var(name).ok());
    let usual = if cfg!(windows) { "notepad" } else { "vi" };
    settings.find(|it| !it.trim().is_empty()).unwrap_or(usual.to_owned())
}

pub fn edit(text: &str) -> io::Result<Edited> {
    // On Windows, a backslash is a path separator and not an escape. Also, `code` is a script
    // there, which `Command` finds only with the help of `which`.
    let line = if cfg!(windows) { command().replace('\\', "/") } else { command() };
    let words = shell_words::split(&line).map_err(io::Error::other)?;
    let (program, arguments) = words.split_first().ok_or(io::ErrorKind::NotFound)?;
    let program = which::which(program).unwrap_or(program.into());
    // Use a temporary folder, so that the editor's swap file is removed too.
    let folder = tempfile::Builder::new().prefix("skillfmt-").tempdir()?;
    let file = folder.path().join("description.txt");
    fs::write(&file, format!("{text}\n"))?;
    let status = wait_for(Command::new(program).args(arguments).arg(&file).spawn()?)?;
    let bytes = fs::read(&file)?;
    let saved = decode(&bytes);
    Ok(Edited {
        text: saved.text.trim_start_matches('\u{feff}').replace("\r\n", "\n").trim().to_owned(),
        has_failed: !status.success() || matches!(saved.encoding, Encoding::Invalid(_)),
    })
}

/// Polls until the editor exits, because `Child::wait` would keep waiting after a signal.
fn wait_for(mut editor: Child) -> io::Result<ExitStatus> {
    while !signals::terminated() {
        if let Some(status) = editor.try_wait()? {
            return Ok(status);
        }
        thread::sleep(POLL);
    }
    end(editor)
}

/// Stops the editor. It first gets one second to restore the terminal.
fn end(mut editor: Child) -> io::Result<ExitStatus> {
    #[cfg(unix)]
    {
        use rustix::process::{Pid, Signal, kill_process};
        let _ = kill_process(Pid::from_child(&editor), Signal::TERM);
    }
    let deadline = Instant::now() + Duration::from_secs(1);
    while editor.try_wait()?.is_none() && Instant::now() < deadline {
        thread::sleep(POLL);
    }
    editor.kill()?;
    editor.wait()
}
