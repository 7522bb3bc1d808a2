//! The three groups of passes. Users can select passes by group, and the summary counts by group.

use super::registry::{Phase, phase_of};
use crate::catalog::Rule;

/// Ordered from most to least serious.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PassGroup {
    /// Fixes a file that does not load as written, either in any loader or in one of the target's.
    Repair,
    /// Moves or renames fields.
    Migrate,
    Style,
}

impl PassGroup {
    pub const ALL: [Self; 3] = [Self::Repair, Self::Migrate, Self::Style];

    /// Returns `None` if the rule is not a pass.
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
