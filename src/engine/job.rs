//! What the engine is asked to do with one text.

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
    /// For a quick fix: the place of the one change that needs review and is wanted. The repairs
    /// are exempt, since no edit can be verified without them.
    pub only_at: Option<Span>,
    /// For a save in an editor: where its cursors are. What may be half-typed is then left alone.
    pub cursors: Option<&'a [usize]>,
    pub depth: Depth,
    /// Whether a pass that the user turned off still runs, to find its fault.
    pub runs_disabled_passes: bool,
    /// Whether to work out a shorter description, which is slow.
    pub suggests_cuts: bool,
    /// Whether the text is the copy for an upload.
    pub is_upload: bool,
}

/// How much of the work anyone will look at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    Repairs,
    /// The style steps only report what they cannot do.
    WithoutStyle,
    All,
}

/// That of the bytes from which the text was decoded.
#[derive(Debug, Clone)]
pub enum Encoding {
    Utf8,
    Utf16,
    /// The bytes are no text, for this reason. The text has replacement characters, to show the line.
    Invalid(Box<Diagnostic>),
}

impl<'a> Job<'a> {
    /// Every pass that is on, on a text that was UTF-8.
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
