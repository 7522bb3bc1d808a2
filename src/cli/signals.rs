//! Signals that would otherwise end the process at a bad moment.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::{consts, flag};

use super::exit::Exit;

/// The signals that end a run. SIGINT comes last so that the real cause is found first: the prompt
/// library raises SIGINT itself when any signal interrupts it.
#[cfg(unix)]
const ENDING: [c_int; 3] = [consts::SIGTERM, consts::SIGHUP, consts::SIGINT];
#[cfg(not(unix))]
const ENDING: [c_int; 2] = [consts::SIGTERM, consts::SIGINT];

/// For each signal in `ENDING`, whether it was received.
static RECEIVED: LazyLock<[Arc<AtomicBool>; ENDING.len()]> = LazyLock::new(Default::default);

/// Turns a write past `ulimit -f` into an ordinary error.
pub fn survive_file_size_limit() {
    // Without the handler, files are still safe; only the message is lost.
    #[cfg(unix)]
    let _ = flag::register(consts::SIGXFSZ, Arc::default());
}

/// Makes Ctrl-C, `kill` and a closed terminal wait until the current write is done and the
/// cursor is restored. A second signal of the same kind ends the process at once.
pub fn defer_interrupt() {
    for (signal, has_come) in ENDING.into_iter().zip(&*RECEIVED) {
        let _ = flag::register_conditional_shutdown(signal, 128 + signal, Arc::clone(has_come));
    }
    always_defer_interrupt();
}

/// Like `defer_interrupt`, but a second signal does not end the process either. Prompts need this,
/// because the prompt library raises SIGINT again after Ctrl-C.
pub fn always_defer_interrupt() {
    for (signal, has_come) in ENDING.into_iter().zip(&*RECEIVED) {
        let _ = flag::register(signal, Arc::clone(has_come));
    }
}

fn received() -> Option<c_int> {
    let at = RECEIVED.iter().position(|has_come| has_come.load(Ordering::Relaxed))?;
    Some(ENDING[at])
}

pub fn interrupted() -> bool {
    received().is_some()
}

/// Whether a signal other than Ctrl-C was received. Ctrl-C may be meant for an open editor.
pub fn terminated() -> bool {
    received().is_some_and(|signal| signal != consts::SIGINT)
}

/// An interrupted run exits with 128 plus the signal's number, as shells do.
pub fn exit_code(exit: Exit) -> u8 {
    received().map_or(exit as u8, |signal| 128 + signal as u8)
}
