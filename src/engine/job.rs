//! The settings for one run of the engine on one text.

use std::path::Path;

use super::Schedule;
use crate::catalog::{Kind, Rewrites};
use crate::rewrite::Safety;
use crate::rules::{Diagnostic, Disk};
use crate::syntax::Span;

#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// `None` for standard input.
    pub path: Option<&'a Path>,
    pub kind: &'static Kind,
    pub schedule: &'a Schedule,
    pub disk: &'a dyn Disk,
    pub encoding: &'a Encoding,
    pub allowed: Safety,
    /// For an editor's quick fix: a change that needs review is made only if it is at this
    /// position. Syntax repairs still run everywhere, because only valid YAML can be verified.
    pub only_at: Option<Span>,
    /// For formatting on save: the editor's cursor offsets. Text that the user may still be typing
    /// is not changed.
    pub cursors: Option<&'a [usize]>,
    pub depth: Depth,
    /// Whether rules that the user turned off still run, so that `lint` can report what they find.
    pub runs_disabled_passes: bool,
    /// Whether to work out a shorter description, which is slow.
    pub suggests_cuts: bool,
    /// Whether the text is a copy that is being prepared for upload.
    pub is_upload: bool,
}

/// How much of the formatter to run. Callers skip the phases whose results they do not need.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Repairs,
    /// The style steps make no edits. They only report the problems that they cannot fix.
    WithoutStyle,
    All,
}

/// The encoding of the bytes that the text was decoded from.
#[derive(Debug, Clone)]
pub enum Encoding {
    Utf8,
    Utf16,
    /// The bytes are not valid text, and the diagnostic says why. The decoded text has replacement
    /// characters, so that the line can still be shown.
    Invalid(Box<Diagnostic>),
}

impl<'a> Job<'a> {
    /// Creates a job that runs every enabled formatter rule on a UTF-8 text.
    pub fn new(
        path: Option<&'a Path>,
        kind: &'static Kind,
        schedule: &'a Schedule,
        disk: &'a dyn Disk,
    ) -> Self {
        Self {
            path,
            kind,
            schedule,
            disk,
            encoding: &Encoding::Utf8,
            allowed: Safety::Review,
            only_at: None,
            cursors: None,
            depth: Depth::All,
            runs_disabled_passes: false,
            suggests_cuts: true,
            is_upload: false,
        }
    }

    pub(super) fn is_skipped_by_host(&self) -> bool {
        self.kind.host().zip(self.path).is_some_and(|(host, path)| host.skips(path))
    }

    pub(super) fn may_review(&self) -> bool {
        self.allowed == Safety::Review && self.kind.rewrites == Rewrites::All
    }
}
