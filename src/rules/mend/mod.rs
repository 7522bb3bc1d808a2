//! The passes that run only with `--target portable` or `--target spec`. A problem that such a pass
//! cannot fix is reported by a lint check instead.

pub mod agent;
pub mod metadata;
pub mod names;
mod old_name;
pub mod values;
