//! The lines in which two texts differ, for patches and for an editor's edits.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp};

/// Split on LF alone: git does not take a lone CR for a line ending.
pub fn lines(text: &str) -> Vec<&str> {
    text.split_inclusive('\n').collect()
}

pub fn operations(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    // Past the deadline the diff is still right, only longer.
    let deadline = (old.len() > 1000).then(|| Instant::now() + Duration::from_millis(500));
    similar::capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline)
}
