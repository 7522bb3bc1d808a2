//! Compares two texts line by line, for patches and for editor edits.

use std::time::{Duration, Instant};

use similar::DiffOp;
use similar::algorithms::{Capture, Compact, Replace, myers};

/// Splits on LF only, because git does not treat a CR alone as a line ending.
pub fn lines(text: &str) -> Vec<&str> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).chain([text.len()]);
    let lines = ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]));
    lines.filter(|line| !line.is_empty()).collect()
}

pub fn operations(old: &[&str], new: &[&str]) -> Vec<DiffOp> {
    // After the deadline, the diff is still correct but may be longer than necessary.
    let deadline = (old.len() > 1000).then(|| Instant::now() + Duration::from_millis(500));
    // `capture_diff_slices` is avoided, because it would add six diff algorithms to the binary.
    let mut diff = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff_deadline(&mut diff, old, 0..old.len(), new, 0..new.len(), deadline);
    diff.into_inner().into_inner().into_ops()
}
