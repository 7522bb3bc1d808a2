//! The sizes past which input is refused, and the lengths that loaders enforce.

pub const FILE_BYTES: usize = 16 * 1024 * 1024;
pub const FRONTMATTER_BYTES: usize = 256 * 1024;
/// How much of a body is read as Markdown, which can take a hundred times its size in memory.
pub const MARKDOWN_BYTES: usize = 1024 * 1024;
/// Levels of nesting, the top-level map included.
pub const DEPTH: usize = 64;
pub const DESCRIPTION: usize = 1024;
pub const NAME: usize = 64;

/// Length in UTF-16 units, the strictest unit that any loader counts in.
pub fn length(text: &str) -> usize {
    // Each character has one byte that is no continuation, and a four-byte one is two units.
    text.bytes().map(|byte| usize::from(byte & 0xc0 != 0x80) + usize::from(byte >= 0xf0)).sum()
}
