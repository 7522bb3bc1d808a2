//! Tracks which files have outdated diagnostics ("marks"), and publishes new ones.
//!
//! Diagnostics are computed one file at a time, and only while no message is waiting. So a request
//! never has to wait until all open files are checked.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use gen_lsp_types::{Diagnostic, PositionEncodingKind, PublishDiagnosticsParams, Uri};
use lsp_server::Notification;

use super::diagnostics;
use super::open_file::OpenFile;
use super::transport::send;
use crate::workspace::lint::IndexCache;

/// The open files by URI.
pub type Files = BTreeMap<String, OpenFile>;

#[derive(Default)]
pub struct Marks {
    /// The URIs of the files whose diagnostics are outdated.
    stale: BTreeSet<String>,
    /// The URIs of the files whose diagnostics may be outdated. These are checked again, but
    /// published only if the result differs.
    maybe_stale: BTreeSet<String>,
    neighbours: IndexCache,
    /// Whether a file was checked against a cached index of the other skills, which may be
    /// outdated.
    is_index_outdated: bool,
    /// The diagnostic that was last published for each `skillfmt.toml`.
    of_settings: BTreeMap<String, Diagnostic>,
}

impl Marks {
    pub fn outdate(&mut self, uri: String) {
        self.stale.insert(uri);
    }

    pub fn forget(&mut self, uri: &str) {
        self.stale.remove(uri);
        self.maybe_stale.remove(uri);
    }

    /// Marks all open files as outdated, since a change to the settings, another skill or a linked
    /// file can affect any of them.
    pub fn outdate_all(&mut self, files: &Files) {
        self.neighbours = IndexCache::default();
        self.stale.extend(files.keys().cloned());
    }

    /// Updates the diagnostics of one outdated file. Returns false if no file was outdated.
    pub fn update_next(&mut self, files: &mut Files) -> io::Result<bool> {
        let Some(uri) = self.stale.first().or(self.maybe_stale.first()).cloned() else {
            return Ok(false);
        };
        self.update(&uri, files).map(|()| true)
    }

    pub fn update(&mut self, uri: &str, files: &mut Files) -> io::Result<()> {
        let (is_stale, may_be_stale) = (self.stale.remove(uri), self.maybe_stale.remove(uri));
        if !is_stale && !may_be_stale {
            return Ok(());
        }
        let Some(file) = files.get_mut(uri) else { return publish(uri, None, Vec::new()) };
        let is_known = file.kind().is_some();
        self.is_index_outdated |= is_stale && is_known && !self.neighbours.is_empty();
        let checked =
            if is_known { diagnostics::of(file, &self.neighbours) } else { Ok(Vec::new()) };
        file.last_error = checked.as_ref().err().cloned();
        let findings = checked.unwrap_or_else(|error| vec![diagnostics::not_checked(&error)]);
        if findings == file.findings && !(is_stale && is_known) {
            return Ok(());
        }
        let marks = findings.iter().map(|one| diagnostics::to_protocol(one, file)).collect();
        file.findings = findings;
        publish(uri, file.version, marks)
    }

    /// Does the work that can wait until the user stops typing: it drops an outdated index of the
    /// other skills, and publishes the errors in `skillfmt.toml` files.
    pub fn update_when_idle(
        &mut self,
        files: &Files,
        encoding: &PositionEncodingKind,
    ) -> io::Result<()> {
        if std::mem::take(&mut self.is_index_outdated) {
            self.neighbours = IndexCache::default();
            self.maybe_stale.extend(files.keys().cloned());
        }
        let errors = files.values().filter_map(|file| file.last_error.as_ref());
        let current = diagnostics::of_settings(errors, encoding);
        let uris: BTreeSet<&String> = current.keys().chain(self.of_settings.keys()).collect();
        for uri in uris.into_iter().filter(|&uri| current.get(uri) != self.of_settings.get(uri)) {
            publish(uri, None, current.get(uri).cloned().into_iter().collect())?;
        }
        self.of_settings = current;
        Ok(())
    }
}

fn publish(uri: &str, version: Option<i32>, marks: Vec<Diagnostic>) -> io::Result<()> {
    let params = PublishDiagnosticsParams::new(Uri(uri.to_owned()), version, marks);
    send(Notification::new("textDocument/publishDiagnostics".to_owned(), params))
}
