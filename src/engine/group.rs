//! The three jobs of the passes, by which a user selects them and a summary counts them.

use super::registry::{Phase, phase_of};
use crate::catalog::Rule;

/// The gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PassGroup {
    /// Without it, the file does not load as written: anywhere, or in a loader of the target.
    Repair,
    /// It moves or renames fields.
    Migrate,
    Style,
}

impl PassGroup {
    pub const ALL: [Self; 3] = [Self::Repair, Self::Migrate, Self::Style];

    /// `None` for a rule that changes nothing.
    pub fn of(rule: &Rule) -> Option<Self> {
        Some(match phase_of(rule)? {
            Phase::Fences | Phase::Repair | Phase::Restore | Phase::Mend => Self::Repair,
            Phase::Migrate => Self::Migrate,
            Phase::Style => Self::Style,
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Repair => "repair",
            Self::Migrate => "migrate",
            Self::Style => "style",
        }
    }
}
