//! The checklist of `skillfmt audit`, from `rules/audit.toml`.

use std::sync::LazyLock;

use serde::Deserialize;

use super::Severity;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    category: Vec<Category>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Category {
    pub name: String,
    pub checks: Vec<Check>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Check {
    /// The id of this check. Each lint rule that belongs to the check has this id as an alias.
    pub id: String,
    /// The severity of this check's findings. `Error` makes the check fail.
    pub grade: Severity,
    /// A description of what the check requires.
    pub test: String,
}

pub fn categories() -> &'static [Category] {
    static TABLE: LazyLock<Table> = LazyLock::new(|| super::embedded(table!("audit")));
    &TABLE.category
}
