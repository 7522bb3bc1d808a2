//! A file as the editor has it.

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
    /// What was last published.
    pub findings: Vec<Finding>,
    /// Why it could not be checked, the last time.
    pub obstacle: Option<ConfigError>,
    /// Where the last change ended. The protocol tells of no cursor, and this is the best guess.
    pub last_typed: Option<usize>,
    /// Whether a change could not be read, so that the editor has another text than this.
    pub is_behind: bool,
    lines: LineIndex,
}

/// The protocol's own type would take a change with a malformed range for the whole text.
#[derive(Deserialize)]
pub struct TextChange {
    range: Option<Range>,
    text: String,
}

impl OpenFile {
    /// `None` for a file that is not on the local disk.
    pub fn new(uri: Uri, text: String, encoding: PositionEncodingKind) -> Option<Self> {
        let (path, lines) = (local_path(&uri)?, LineIndex::new(&text, encoding));
        Some(Self {
            uri,
            path,
            text,
            version: None,
            findings: Vec::new(),
            obstacle: None,
            last_typed: None,
            is_behind: false,
            lines,
        })
    }

    /// Found afresh each time, since an override can give the file a kind or take it away.
    pub fn kind(&self) -> Option<&'static Kind> {
        match find(&self.path) {
            Ok(found) => Some(found?.kind),
            Err(_) => kinds::of(&self.path),
        }
    }

    pub fn change(&mut self, changes: Vec<TextChange>, version: Option<i32>) {
        for TextChange { range, text } in changes {
            self.is_behind &= range.is_some();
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

    /// After a save, the disk has the editor's text.
    pub fn catch_up(&mut self) {
        if self.is_behind
            && let Ok(text) = RealDisk.read(&self.path)
        {
            let text = text.trim_start_matches('\u{feff}').to_owned();
            self.change(vec![TextChange { range: None, text }], self.version);
        }
    }

    /// Read afresh each time, so that an edit to `skillfmt.toml` holds at once.
    pub fn with_settings(&self) -> Result<FoundFile, ConfigError> {
        if self.is_behind {
            return Err(ConfigError::new(
                "a change to it could not be read. Save it, or open it again",
            ));
        }
        if self.text.len() > limits::FILE_BYTES {
            return Err(ConfigError::new(paths::too_large().to_string()));
        }
        find(&self.path)?.ok_or_else(|| ConfigError::new("it is no longer of a known kind"))
    }

    pub fn range(&self, span: Span) -> Range {
        self.lines.range(&self.text, span)
    }

    pub fn offset(&self, position: Position) -> usize {
        self.lines.offset(&self.text, position)
    }

    /// The edits that turn the text into `new`. They leave the text at `cursor` where it is, or
    /// else the text that was typed last.
    pub fn edits_to(&self, new: &str, cursor: Option<usize>) -> Vec<TextEdit> {
        let edits = edits::between(&self.text, new, cursor.or(self.last_typed));
        edits.into_iter().map(|(span, text)| TextEdit::new(self.range(span), text)).collect()
    }
}

fn local_path(uri: &Uri) -> Option<PathBuf> {
    let mut url = Url::parse(uri.as_ref()).ok().filter(|url| url.scheme() == "file")?;
    // Only on Windows is a host part of the path.
    if !cfg!(windows) {
        url.set_host(Some("localhost")).ok()?;
    }
    Some(paths::absolute(&url.to_file_path().ok()?))
}

fn find(path: &Path) -> Result<Option<FoundFile>, ConfigError> {
    Configs::default().file(Some(path), !is_skill_file(path))
}
