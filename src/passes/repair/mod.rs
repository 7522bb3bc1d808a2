//! `repair-value`, `close-bracket` and `rich-text`.

mod blanks;
mod brackets;
mod guards;
mod lists;
mod quotes;
mod rich_text;
mod values;

use super::{Plan, slips};
use crate::finding::{Fault, excerpt};
use crate::operation::RepairOp;
use crate::syntax::{Document, Flaw, Item};

pub use blanks::{examine_blanks, mend_blanks};
pub use brackets::close_brackets;
pub use lists::{holds_list, is_split_item};
pub use rich_text::{first_entity, unescape};
pub use values::examine;

/// Indents values whose later lines start too far left.
pub fn indent_values(doc: &Document, plan: &mut Plan) {
    if !slips::obstacles(doc).is_empty() {
        return;
    }
    doc.root.walk(&mut |path, item| {
        let is_shallow = item.leaf().is_some_and(|leaf| leaf.node.flaw() == Some(Flaw::Shallow));
        if is_shallow && guards::shallow(doc, item).is_ok() {
            let message =
                format!("the later lines of {} are not indented under it", subject(doc, item));
            plan.repair(Fault::InvalidYaml, RepairOp::Indent(path.to_vec()), item.label(), message);
        }
    });
}

/// Respells every broken value, or none: a file that stays unreadable is not touched.
pub fn respell_values(doc: &Document, plan: &mut Plan) {
    let (proposals, obstacles) = examine(doc);
    if obstacles.is_empty() && slips::obstacles(doc).is_empty() && first_entity(doc).is_none() {
        plan.proposals = proposals;
    }
}

/// An item as a message names it.
pub fn subject(doc: &Document, item: &Item) -> String {
    match doc.key(item) {
        "" => "this list item".to_owned(),
        key => excerpt(key),
    }
}
