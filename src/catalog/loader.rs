//! The programs that read skills, and what each does about a fault.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Loader {
    pub id: String,
    pub name: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    loader: Vec<Loader>,
}

pub fn loaders() -> &'static [Loader] {
    static TABLE: LazyLock<Table> = LazyLock::new(|| super::embedded(table!("loaders")));
    &TABLE.loader
}

impl Loader {
    pub const CLAUDE_CODE: &str = "claude-code";
    pub const SKILLS_REF: &str = "skills-ref";
    pub const UPLOAD: &str = "upload";
    /// In a rule's table, every loader that it does not name.
    pub const OTHERS: &str = "others";
}

/// From best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Works,
    /// It loads, but something is lost.
    Degraded,
    Unknown,
    Fails,
}

impl Effect {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Works => "works",
            Self::Degraded => "degraded",
            Self::Unknown => "unknown",
            Self::Fails => "fails",
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct Effects(pub BTreeMap<String, Effect>);

impl Effects {
    /// `None` for a rule that is not about loaders at all.
    pub fn on(&self, loader: &str) -> Option<Effect> {
        if self.0.is_empty() {
            return None;
        }
        Some(self.0.get(loader).or(self.0.get(Loader::OTHERS)).copied().unwrap_or(Effect::Unknown))
    }
}
