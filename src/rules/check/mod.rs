//! The lint checks that look at one file at a time, grouped by topic.

pub mod agent;
pub mod body;
pub mod calls;
pub mod declared;
pub mod evidence;
pub mod fields;
pub mod hooks;
pub mod hosts;
pub mod invocation;
pub mod listing;
pub mod load;
pub mod names;
pub mod near_miss;
pub mod needs;
pub mod portability;
pub mod schema;
pub mod shell;
pub mod structure;

use super::{Diagnostic, Subject};
use crate::catalog::Rule;

/// `None` means that the check does not apply, which `audit` counts as skipped and not as passed.
pub type Check = fn(&Subject, &Rule) -> Option<Vec<Diagnostic>>;

/// Returns one diagnostic if `is_wrong`, and otherwise an empty list, which means that the check
/// passed.
fn found_if(is_wrong: bool, diagnostic: impl FnOnce() -> Diagnostic) -> Option<Vec<Diagnostic>> {
    Some(if is_wrong { vec![diagnostic()] } else { Vec::new() })
}

/// The result of a check that finds at most one thing.
fn found(diagnostic: Option<Diagnostic>) -> Option<Vec<Diagnostic>> {
    Some(diagnostic.into_iter().collect())
}
