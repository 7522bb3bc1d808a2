//! A file that is open in the editor, with its unsaved text.

use std::path::{Path, PathBuf};

use gen_lsp_types::{Position, PositionEncodingKind, Range, TextEdit, Uri};
use serde::Deserialize;
use url::Url;

use super::edits;
use super::positions::LineIndex;
use crate::catalog::Kind;
use crate::engine::Finding;
use crate::rules::{Disk, is_skill_file};
use crate::syntax::{Span, limits};
use crate::workspace::config::ConfigError;
use crate::workspace::{Configs, FoundFile, RealDisk, kinds, paths};

pub struct OpenFile {
    pub uri: Uri,
    pub path: PathBuf,
    pub text: String,
    pub version: Option<i32>,
    /// The findings that were last published.
    pub findings: Vec<Finding>,
    /// The error that prevented the last check, if any.
    pub last_error: Option<ConfigError>,
    /// The offset at which the last edit ended. The protocol does not report the cursor, so this is
    /// our best guess of it.
    pub last_typed: Option<usize>,
    /// Whether an edit could not be read, so that `text` differs from the text in the editor.
    pub is_out_of_sync: bool,
    lines: LineIndex,
}

/// One edit from the editor. The LSP crate's own type is not used, because it would treat an edit
/// with a malformed range as a replacement of the whole text.
#[derive(Deserialize)]
pub struct TextChange {
    range: Option<Range>,
    text: String,
}

impl OpenFile {
    /// Returns `None` for a file that is not on the local disk.
    pub fn new(uri: Uri, text: String, encoding: PositionEncodingKind) -> Option<Self> {
        let (path, lines) = (local_path(&uri)?, LineIndex::new(&text, encoding));
        Some(Self {
            uri,
            path,
            text,
            version: None,
            findings: Vec::new(),
            last_error: None,
            last_typed: None,
            is_out_of_sync: false,
            lines,
        })
    }

    /// The kind of this file, such as skill or agent. It is not cached, because an override in
    /// `skillfmt.toml` can change it.
    pub fn kind(&self) -> Option<&'static Kind> {
        match find(&self.path) {
            Ok(found) => Some(found?.kind),
            Err(_) => kinds::of(&self.path),
        }
    }

    pub fn change(&mut self, changes: Vec<TextChange>, version: Option<i32>) {
        for TextChange { range, text } in changes {
            self.is_out_of_sync &= range.is_some();
            let (start, end) = match range {
                Some(range) => (self.offset(range.start), self.offset(range.end)),
                None => (0, self.text.len()),
            };
            self.text.replace_range(start..end.max(start), &text);
            self.last_typed = range.map(|_| start + text.len());
            self.lines = LineIndex::new(&self.text, self.lines.encoding.clone());
        }
        self.version = version;
    }

    /// Reloads the text if it is out of sync. After a save, the file on disk has the editor's text.
    pub fn resync_from_disk(&mut self) {
        if self.is_out_of_sync
            && let Ok(text) = RealDisk.read(&self.path)
        {
            let text = text.trim_start_matches('\u{feff}').to_owned();
            self.change(vec![TextChange { range: None, text }], self.version);
        }
    }

    /// Looks up the settings for this file. They are not cached, so an edit to `skillfmt.toml`
    /// takes effect at once.
    pub fn with_settings(&self) -> Result<FoundFile, ConfigError> {
        if self.is_out_of_sync {
            return Err(ConfigError::new(
                "an edit from the editor could not be read. Save the file, or open it again",
            ));
        }
        if self.text.len() > limits::FILE_BYTES {
            return Err(ConfigError::new(paths::too_large().to_string()));
        }
        find(&self.path)?
            .ok_or_else(|| ConfigError::new("it is no longer a kind of file that skillfmt handles"))
    }

    pub fn range(&self, span: Span) -> Range {
        self.lines.range(&self.text, span)
    }

    pub fn offset(&self, position: Position) -> usize {
        self.lines.offset(&self.text, position)
    }

    /// Returns the edits that turn the text into `new`, chosen so that they do not move the line at
    /// `cursor`. If `cursor` is `None`, the position of the last edit is used.
    pub fn edits_to(&self, new: &str, cursor: Option<usize>) -> Vec<TextEdit> {
        let edits = edits::between(&self.text, new, cursor.or(self.last_typed));
        edits.into_iter().map(|(span, text)| TextEdit::new(self.range(span), text)).collect()
    }
}

fn local_path(uri: &Uri) -> Option<PathBuf> {
    let mut url = Url::parse(uri.as_ref()).ok().filter(|url| url.scheme() == "file")?;
    // A host name is part of a file path only on Windows.
    if !cfg!(windows) {
        url.set_host(Some("localhost")).ok()?;
    }
    Some(paths::absolute(&url.to_file_path().ok()?))
}

fn find(path: &Path) -> Result<Option<FoundFile>, ConfigError> {
    Configs::default().file(Some(path), !is_skill_file(path))
}
