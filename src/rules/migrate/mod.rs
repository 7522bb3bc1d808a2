//! Passes that rename, move or merge fields. All their changes need review.

pub mod fold;
pub mod nest;
pub mod rename;
