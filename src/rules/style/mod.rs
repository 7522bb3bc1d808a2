//! Changes that leave every value as it is.

pub mod flow;
pub mod layout;
pub mod order;
pub mod prose;
