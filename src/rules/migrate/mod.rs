//! Changes to which fields a file has. Each needs review.

pub mod fold;
pub mod nest;
pub mod rename;
