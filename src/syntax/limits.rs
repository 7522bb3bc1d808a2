//! skillfmt's size limits for input, and the length limits that loaders enforce.

pub const FILE_BYTES: usize = 16 * 1024 * 1024;
pub const FRONTMATTER_BYTES: usize = 256 * 1024;
/// How much of a body is parsed as Markdown. Parsing can use 100 times the text's size in memory.
pub const MARKDOWN_BYTES: usize = 1024 * 1024;
/// The maximum nesting depth. The top-level map counts as one level.
pub const DEPTH: usize = 64;
pub const DESCRIPTION: usize = 1024;
pub const NAME: usize = 64;

/// Returns the length in UTF-16 code units, which is the strictest way that any loader counts.
pub fn length(text: &str) -> usize {
    if text.is_ascii() {
        return text.len();
    }
    // Count each character's first byte. A four-byte character is two UTF-16 units.
    text.bytes().map(|byte| usize::from(byte & 0xc0 != 0x80) + usize::from(byte >= 0xf0)).sum()
}
