//! Signals that would otherwise end the process at a bad moment.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::{consts, flag};

use super::Exit;

#[cfg(unix)]
const ENDING: &[c_int] = &[consts::SIGINT, consts::SIGTERM, consts::SIGHUP];
#[cfg(not(unix))]
const ENDING: &[c_int] = &[consts::SIGINT, consts::SIGTERM];

/// The number of the signal that asked the run to end, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// Turns a write past `ulimit -f` into an ordinary error.
pub fn survive_file_size_limit() {
    // Without the handler, files are still safe; only the message is lost.
    #[cfg(unix)]
    let _ = flag::register(consts::SIGXFSZ, Arc::default());
}

/// Makes Ctrl-C, `kill` and a closed terminal wait for the write in hand and for the cursor to be
/// shown. The same signal a second time does not wait.
pub fn defer_interrupt() {
    for &signal in ENDING {
        let has_come = Arc::<AtomicBool>::default();
        let _ = flag::register_conditional_shutdown(signal, 128 + signal, Arc::clone(&has_come));
        let _ = flag::register(signal, has_come);
        let _ = flag::register_usize(signal, Arc::clone(&RECEIVED), signal as usize);
    }
}

pub fn interrupted() -> bool {
    RECEIVED.load(Ordering::Relaxed) != 0
}

/// An interrupted run exits as a shell reports the signal.
pub fn exit_code(exit: Exit) -> u8 {
    match RECEIVED.load(Ordering::Relaxed) {
        0 => exit as u8,
        signal => 128 + signal as u8,
    }
}
