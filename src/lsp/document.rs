//! A skill as the editor has it.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};
use similar::{Algorithm, DiffTag};

use crate::syntax::{Item, Span, limits, lines};
use crate::workspace::paths;
use crate::workspace::config::{Config, ConfigError};
use super::positions::{Encoding, Range};

pub struct Document {
    pub uri: String,
    pub path: PathBuf,
    pub text: String,
    pub version: Option<i64>,
    pub encoding: Encoding,
}

#[derive(Deserialize)]
pub struct Change {
    range: Option<Range>,
    text: String,
}

impl Document {
    /// `None` for a file that is no skill.
    pub fn open(uri: &str, text: &str, encoding: Encoding) -> Option<Self> {
        let path = paths::from_uri(uri).filter(|path| paths::is_skill_file(path))?;
        Some(Self { uri: uri.to_owned(), path, text: text.to_owned(), version: None, encoding })
    }

    pub fn change(&mut self, changes: Vec<Change>, version: Option<i64>) {
        for Change { range, text } in changes {
            let offset = |position| self.encoding.offset(&self.text, position);
            let (start, end) = range
                .map_or((0, self.text.len()), |range| (offset(range.start), offset(range.end)));
            self.text.replace_range(start..end.max(start), &text);
        }
        self.version = version;
    }

    /// Read afresh each time, so that an edit to `skillfmt.toml` holds at once.
    pub fn config(&self) -> Result<Config, ConfigError> {
        if self.text.len() > limits::FILE_BYTES {
            return Err(ConfigError::new(paths::too_large().to_string()));
        }
        Config::discover(&self.path)
    }

    pub fn range(&self, span: Span) -> Range {
        self.encoding.range(&self.text, span)
    }

    /// The smallest edits that turn the text into `new`, so that cursors and marks stay put.
    pub fn edits_to(&self, new: &str) -> Value {
        let lines = |text| str::split_inclusive(text, '\n').collect::<Vec<&str>>();
        let (old_lines, new_lines) = (lines(&self.text), lines(new));
        let deadline = std::time::Instant::now() + std::time::Duration::from_millis(500);
        let (mut edits, mut at) = (Vec::new(), 0);
        let operations = similar::capture_diff_slices_deadline(
            Algorithm::Myers,
            &old_lines,
            &new_lines,
            Some(deadline),
        );
        for run in
            operations.chunk_by(|a, b| a.tag() != DiffTag::Equal && b.tag() != DiffTag::Equal)
        {
            let old: String =
                run.iter().flat_map(|op| old_lines[op.old_range()].iter().copied()).collect();
            if run[0].tag() != DiffTag::Equal {
                let new: String =
                    run.iter().flat_map(|op| new_lines[op.new_range()].iter().copied()).collect();
                let (prefix, suffix) = common_ends(&old, &new);
                let range = self.range(Span::new(at + prefix, at + old.len() - suffix));
                edits.push(json!({ "range": range, "newText": new[prefix..new.len() - suffix] }));
            }
            at += old.len();
        }
        edits.into()
    }
}

/// The lengths of the common start and end. Neither splits a CRLF, which no position can name.
fn common_ends(old: &str, new: &str) -> (usize, usize) {
    fn shared(one: impl Iterator<Item = char>, other: impl Iterator<Item = char>) -> usize {
        one.zip(other).take_while(|(a, b)| a == b).map(|(c, _)| c.len_utf8()).sum()
    }
    let prefix = old[..shared(old.chars(), new.chars())].trim_end_matches('\r').len();
    let suffix = shared(old[prefix..].chars().rev(), new[prefix..].chars().rev());
    let splits = |text: &str| text[..text.len() - suffix].ends_with('\r');
    (
        prefix,
        suffix
            - usize::from(
                old[old.len() - suffix..].starts_with('\n') && (splits(old) || splits(new)),
            ),
    )
}
