//! Changes a file: the operations, the text edits for them, and the verifier that checks each
//! result.

mod draft;
mod edit;
mod operation;
mod revision;
mod verify;

pub use draft::Draft;
pub use edit::fold::{Folded, folded};
pub use edit::{Splice, convert, mend, spell};
pub use operation::*;
pub use revision::{Revision, Stage};
pub use verify::Violation;
