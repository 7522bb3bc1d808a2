//! Reading standard input, within the size limit of a file.

use std::io::{self, Read};

use super::exit::Fatal;
use super::terminal;
use crate::syntax::limits;
use crate::workspace::paths;

/// Reads standard input, and fails if it is too large. With `echoes`, input that is too large is
/// also copied to standard output unchanged.
pub fn read(echoes: bool) -> Result<Vec<u8>, Fatal> {
    let unreadable = |error: io::Error| {
        Fatal::Other(format!("cannot read standard input: {}", paths::describe(&error)))
    };
    let mut input = Vec::new();
    io::stdin().take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut input).map_err(unreadable)?;
    if input.len() <= limits::FILE_BYTES {
        return Ok(input);
    }
    if echoes {
        terminal::verbatim(&input);
        io::copy(&mut io::stdin(), &mut io::stdout()).map_err(unreadable)?;
    }
    Err(unreadable(paths::too_large()))
}
