//! A progress line that appears only on a terminal, and only if the run takes a while.

use std::io::IsTerminal;
use std::time::{Duration, Instant};

use super::terminal;

const PATIENCE: Duration = Duration::from_millis(300);

pub struct Progress {
    /// When the run started. `None` if progress is not to be shown.
    started: Option<Instant>,
    total: usize,
    done: usize,
    is_shown: bool,
}

impl Progress {
    pub fn new(total: usize, quiet: bool) -> Self {
        let started = (!quiet && std::io::stderr().is_terminal()).then(Instant::now);
        Self { started, total, done: 0, is_shown: false }
    }

    /// Counts `files` as done, and clears the progress line while `print` runs.
    pub fn advance(&mut self, files: usize, print: impl FnOnce()) {
        if std::mem::take(&mut self.is_shown) {
            // If this fails, the output only looks untidy.
            let _ = console::Term::stderr().clear_line();
        }
        print();
        self.done += files;
        if self.done < self.total
            && self.started.is_some_and(|started| started.elapsed() > PATIENCE)
        {
            terminal::err(&format!("{} of {} files", self.done, self.total));
            self.is_shown = true;
        }
    }
}
