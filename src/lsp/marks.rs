//! Which marks are out of date, and publishing them.
//!
//! They are worked out one file at a time and only while no message waits, so that a request never
//! waits for every open file.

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
    /// The URIs whose marks are out of date.
    stale: BTreeSet<String>,
    /// Those whose marks may be, and are published only if they have changed.
    doubtful: BTreeSet<String>,
    neighbours: IndexCache,
    /// Whether some marks rest on an index of the neighbours that is older than they are.
    is_index_old: bool,
    /// What was last published for each `skillfmt.toml`.
    of_settings: BTreeMap<String, Diagnostic>,
}

impl Marks {
    pub fn outdate(&mut self, uri: String) {
        self.stale.insert(uri);
    }

    pub fn forget(&mut self, uri: &str) {
        self.stale.remove(uri);
        self.doubtful.remove(uri);
    }

    /// The settings, another skill or a linked file may be what changed.
    pub fn outdate_all(&mut self, files: &Files) {
        self.neighbours = IndexCache::default();
        self.stale.extend(files.keys().cloned());
    }

    /// Brings one file up to date, and tells whether there was one to do.
    pub fn update_next(&mut self, files: &mut Files) -> io::Result<bool> {
        let Some(uri) = self.stale.first().or(self.doubtful.first()).cloned() else {
            return Ok(false);
        };
        self.update(&uri, files).map(|()| true)
    }

    pub fn update(&mut self, uri: &str, files: &mut Files) -> io::Result<()> {
        let (is_stale, is_doubtful) = (self.stale.remove(uri), self.doubtful.remove(uri));
        if !is_stale && !is_doubtful {
            return Ok(());
        }
        let Some(file) = files.get_mut(uri) else { return publish(uri, None, Vec::new()) };
        let is_known = file.kind().is_some();
        self.is_index_old |= is_stale && is_known && !self.neighbours.is_empty();
        let checked =
            if is_known { diagnostics::of(file, &self.neighbours) } else { Ok(Vec::new()) };
        file.obstacle = checked.as_ref().err().cloned();
        let findings = checked.unwrap_or_else(|error| vec![diagnostics::not_checked(&error)]);
        if findings == file.findings && !(is_stale && is_known) {
            return Ok(());
        }
        let marks = findings.iter().map(|one| diagnostics::to_protocol(one, file)).collect();
        file.findings = findings;
        publish(uri, file.version, marks)
    }

    /// What can wait until the user pauses: a fresh index, and the marks in the settings.
    pub fn catch_up(&mut self, files: &Files, encoding: &PositionEncodingKind) -> io::Result<()> {
        if std::mem::take(&mut self.is_index_old) {
            self.neighbours = IndexCache::default();
            self.doubtful.extend(files.keys().cloned());
        }
        let errors = files.values().filter_map(|file| file.obstacle.as_ref());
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
