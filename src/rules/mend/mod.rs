//! The passes of `--target portable` and `--target spec`. If a pass cannot fix a fault, the
//! matching check reports it.

pub mod agent;
pub mod metadata;
pub mod names;
mod old_name;
pub mod values;
