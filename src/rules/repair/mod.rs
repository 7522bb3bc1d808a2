//! Making frontmatter readable, and saying why where that takes a person.

pub mod blanks;
pub mod brackets;
pub mod duplicates;
pub mod fence;
mod foreign;
mod guards;
pub mod introduce;
mod lists;
mod nesting;
pub mod pasted;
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
