//! The lines in which two texts differ, for patches and for an editor's edits.

use std::time::{Duration, Instant};

use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, myers};

/// Split on LF alone: git does not take a lone CR for a line ending.
pub fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

pub fn operations(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    // Past the deadline the diff is still right, only longer.
    let deadline = (old.len() > 1000).then(|| Instant::now() + Duration::from_millis(500));
    // `capture_diff_slices` would compile six algorithms.
    let mut diff = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff_deadline(&mut diff, old, 0..old.len(), new, 0..new.len(), deadline);
    diff.into_inner().into_inner().into_ops()
}
