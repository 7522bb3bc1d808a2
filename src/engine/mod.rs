//! The ordered list of rules and the driver that runs them, shared by the formatter, `lint`, the
//! hooks and the editor. This module does no I/O; it reads files through
//! [`Disk`](crate::rules::Disk).

mod account;
mod driver;
mod effects;
mod finding;
mod formatted;
mod group;
mod job;
mod linted;
mod loading;
mod permissions;
mod registry;
mod typing;

#[cfg(feature = "cli")]
pub use account::CONVERTED_TO_UTF8;
pub use finding::{Finding, Fix};
pub use formatted::{Change, Formatted, Passes, Status, format};
pub use group::PassGroup;
pub use job::{Depth, Encoding, Job};
pub use linted::lint;
pub use permissions::{PermissionChange, Permissions};
pub use registry::{BETWEEN_FILES, Grade, Phase, Schedule, check_for, grade_of, pass_names};
