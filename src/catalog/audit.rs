//! The list of `skillfmt audit`, from `rules/audit.toml`.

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
    /// An alias of each rule that it is made of.
    pub id: String,
    /// An error is a failure.
    pub grade: Severity,
    /// What holds when it passes.
    pub test: String,
}

pub fn categories() -> &'static [Category] {
    static TABLE: LazyLock<Table> = LazyLock::new(|| super::embedded(table!("audit")));
    &TABLE.category
}
