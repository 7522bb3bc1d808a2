//! The three groups of formatter rules ("passes"). Users can select rules by group, and the summary
//! counts changes by group.

use super::registry::{Phase, phase_of};
use crate::catalog::Rule;

/// Ordered from most to least serious.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum PassGroup {
    /// Fixes a file that fails to load, either everywhere or in a program that `--target` covers.
    Repair,
    /// Moves or renames fields.
    Migrate,
    Style,
}

impl PassGroup {
    pub const ALL: [Self; 3] = [Self::Repair, Self::Migrate, Self::Style];

    /// The group of a formatter rule. Returns `None` for any other rule.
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
