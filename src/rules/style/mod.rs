//! Passes that change only the formatting, and not the values.

pub mod flow;
pub mod layout;
pub mod order;
pub mod prose;
