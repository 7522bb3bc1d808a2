//! Making frontmatter readable, and saying why where that takes a person.
//!
//! A repair is safe only if these rules show it:
//!
//! 1. A value with a grammar parses by it (`grammar`).
//! 2. Only plain prose is joined (`prose`).
//! 3. No key is quoted or invented, and none becomes text (`keys`, `blanks`, and `slips` for known fields).
//! 4. A field that is commented out stays out (`slips::starts_comment`).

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

/// An item as a message names it.
pub fn subject(draft: &Draft, item: &Item) -> String {
    match draft.key(item) {
        "" => "this list item".to_owned(),
        key => excerpt(key),
    }
}
