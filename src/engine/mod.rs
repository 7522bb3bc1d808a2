//! One ordered registry, and one driver for the formatter, `lint`, the hook and the editor.
//! No I/O: what the disk says comes in through [`Disk`](crate::rules::Disk).

mod driver;
mod finding;
mod formatted;
mod group;
mod loading;
mod permissions;
mod registry;

pub use driver::{Job, Linting, run};
pub use finding::Finding;
pub use formatted::{Change, Formatted, Passes, Status, format};
pub use group::PassGroup;
pub use permissions::{PermissionChange, Permissions};
pub use registry::{BETWEEN_FILES, Grade, Phase, Schedule, check_for, grade_of, pass_names};
