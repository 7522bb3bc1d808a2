//! The passes of `--target portable` and `--target spec`. What one cannot mend, its check reports.

pub mod agent;
pub mod metadata;
pub mod names;
mod old_name;
pub mod values;
