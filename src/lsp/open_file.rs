//! A file as the editor has it.

use std::path::{Path, PathBuf};

use gen_lsp_types::{Position, PositionEncodingKind, Range, TextEdit, Uri};
use serde::Deserialize;
use similar::DiffTag;
use url::Url;

use super::positions::LineIndex;
use crate::catalog::Kind;
use crate::engine::Finding;
use crate::line_diff::{self, lines};
use crate::rules::{Disk, is_skill_file};
use crate::syntax::{Span, limits};
use crate::workspace::config::ConfigError;
use crate::workspace::{Configs, FoundFile, RealDisk, kinds, paths};

pub struct OpenFile {
    pub uri: Uri,
    pub path: PathBuf,
    pub kind: &'static Kind,
    pub text: String,
    pub version: Option<i32>,
    /// What was last published.
    pub findings: Vec<Finding>,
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
    /// `None` for a file that is of no known kind.
    pub fn new(uri: Uri, text: String, encoding: PositionEncodingKind) -> Option<Self> {
        let (path, lines) = (local_path(&uri)?, LineIndex::new(&text, encoding));
        let kind = match find(&path) {
            Ok(found) => found?.kind,
            Err(_) => kinds::of(&path)?,
        };
        Some(Self {
            uri,
            path,
            kind,
            text,
            version: None,
            findings: Vec::new(),
            is_behind: false,
            lines,
        })
    }

    pub fn change(&mut self, changes: Vec<TextChange>, version: Option<i32>) {
        for TextChange { range, text } in changes {
            self.is_behind &= range.is_some();
            let (start, end) = match range {
                Some(range) => (self.offset(range.start), self.offset(range.end)),
                None => (0, self.text.len()),
            };
            self.text.replace_range(start..end.max(start), &text);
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
        let position = |offset| self.lines.position(&self.text, offset);
        Range::new(position(span.start), position(span.end))
    }

    pub fn offset(&self, position: Position) -> usize {
        self.lines.offset(&self.text, position)
    }

    /// The smallest edits that turn the text into `new`, so that cursors and marks stay put.
    pub fn edits_to(&self, new: &str) -> Vec<TextEdit> {
        let (old_lines, new_lines) = (lines(&self.text), lines(new));
        let diff = line_diff::operations(&old_lines, &new_lines);
        let (mut edits, mut at) = (Vec::new(), 0);
        for run in diff.chunk_by(|a, b| a.tag() != DiffTag::Equal && b.tag() != DiffTag::Equal) {
            let old: String =
                run.iter().flat_map(|op| old_lines[op.old_range()].iter().copied()).collect();
            if run[0].tag() != DiffTag::Equal {
                let new: String =
                    run.iter().flat_map(|op| new_lines[op.new_range()].iter().copied()).collect();
                let (prefix, suffix) = common_ends(&old, &new);
                let range = self.range(Span::new(at + prefix, at + old.len() - suffix));
                edits.push(TextEdit::new(range, new[prefix..new.len() - suffix].to_owned()));
            }
            at += old.len();
        }
        edits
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

/// The lengths of the common start and end. Neither splits a CRLF, which no position can name.
fn common_ends(old: &str, new: &str) -> (usize, usize) {
    fn shared(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
        one.zip(other).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
    }
    let prefix = old[..shared(old.chars(), new.chars())].trim_end_matches('\r').len();
    let suffix = shared(old[prefix..].chars().rev(), new[prefix..].chars().rev());
    let splits = |text: &str| text[..text.len() - suffix].ends_with('\r');
    let splits_crlf = old[old.len() - suffix..].starts_with('\n') && (splits(old) || splits(new));
    (prefix, suffix - usize::from(splits_crlf))
}

fn find(path: &Path) -> Result<Option<FoundFile>, ConfigError> {
    Configs::default().file(Some(path), !is_skill_file(path))
}
