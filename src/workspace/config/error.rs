use std::fmt;
use std::path::{Path, PathBuf};

use crate::syntax::{Location, Locator, Span};

/// A `skillfmt.toml` that cannot be used, or an unknown rule id.
#[derive(Debug, Clone, thiserror::Error)]
pub struct ConfigError {
    pub(crate) message: String,
    pub(crate) path: Option<PathBuf>,
    /// The text of the file, and the location of the error in it.
    pub(crate) place: Option<Box<(String, Location)>>,
}

impl ConfigError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), path: None, place: None }
    }

    pub(super) fn at(source: &str, span: Span, message: String) -> Self {
        let place = (source.to_owned(), Locator::new(source).locate(span));
        Self { place: Some(Box::new(place)), ..Self::new(message) }
    }

    pub(super) fn in_file(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }

    /// The line number of the error, starting at 1, if the error is in a file.
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.1.line)
    }
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.path, self.line()) {
            (Some(path), Some(line)) => write!(f, "{}:{line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}
