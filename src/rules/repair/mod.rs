//! Repairs frontmatter that loaders cannot read, and explains the faults that need a manual fix.
//!
//! A repair is safe only if it follows all of these rules:
//!
//! 1. A repaired value must have the syntax that its field requires (`grammar`).
//! 2. Lines are joined only if they are clearly prose (`prose`).
//! 3. No key is quoted, invented or turned into text (`keys`, `blanks`, `slips`).
//! 4. A field that is commented out stays commented out (`slips::starts_comment`).

pub mod blanks;
pub mod brackets;
pub mod collections;
pub mod duplicates;
pub mod fence;
pub mod foreign;
pub mod grammar;
pub mod introduce;
mod keys;
mod lists;
mod nesting;
pub mod pasted;
mod prose;
mod quotes;
pub mod readability;
pub mod restore;
pub mod rich_text;
pub mod values;

use crate::rewrite::Draft;
use crate::rules::wording::excerpt;
use crate::syntax::Item;

/// The words that a message uses for `item`: its key, or "this list item".
pub fn subject(draft: &Draft, item: &Item) -> String {
    match draft.key(item) {
        "" => "this list item".to_owned(),
        key => excerpt(key),
    }
}
