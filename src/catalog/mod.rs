//! The tables in `rules/` as Rust types: the rules, the kinds of file with their fields, and the
//! loaders.

/// The content of `rules/NAME.toml`, which the build script has converted to JSON.
macro_rules! table {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name, ".json"))
    };
}

pub mod audit;
mod field;
mod host;
mod id;
mod kind;
mod loader;
mod pattern;
mod policy;
mod requirement;
mod rule;
mod settings;
mod shape;

use std::sync::{Arc, LazyLock};

use serde::Deserialize;
use serde::de::DeserializeOwned;

pub use field::{
    Field, FieldType, Permission, boolean, is_kebab_case, is_valid_name, list_items, list_pieces,
    split_list,
};
pub use host::{Host, SourceFormat, Tools};
pub use id::RuleId;
pub use kind::{Frontmatter, Kind, Rewrites, kinds};
pub use loader::{
    Basis, Budget, Effect, Effects, InstallLocation, Loader, LoaderRole, Readers, ends_with_folder,
    loaders,
};
pub use pattern::{Globs, Match, Part, Regex};
pub use policy::{FailOn, Policy, Purpose, Severity, Target};
pub use requirement::Requirement;
pub use rule::{Action, Example, Implementation, Rule};
#[cfg(test)]
pub use settings::tests::were_settings_read;
pub use settings::{pass_settings, settings};
pub use shape::{Mismatch, Problem, Shape};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Catalogue {
    rule: Vec<Rule>,
}

/// Parses a table that is embedded in the binary.
fn embedded<T: DeserializeOwned>(source: &str) -> T {
    serde_json::from_str(source).expect("the tests read every embedded table")
}

fn catalogue(group: &'static str, source: &str) -> Vec<Arc<Rule>> {
    let mut rules = Vec::new();
    for mut rule in embedded::<Catalogue>(source).rule {
        if group != FORMAT_GROUP {
            rule.loaders.complete(&rule.id);
        }
        rules.push(Arc::new(Rule { group, ..rule }));
    }
    rules
}

/// The formatter's rules.
pub fn passes() -> &'static [Arc<Rule>] {
    static PASSES: LazyLock<Vec<Arc<Rule>>> = LazyLock::new(|| {
        [table!("passes"), table!("mends")]
            .iter()
            .flat_map(|source| catalogue(FORMAT_GROUP, source))
            .collect()
    });
    &PASSES
}

/// The vocabulary for shortening descriptions.
pub fn shortening<T: DeserializeOwned>() -> T {
    embedded(table!("shortening"))
}

pub const FORMAT_GROUP: &str = "format";
/// The group of the rules in `skillfmt.toml`.
pub const OWN_GROUP: &str = "custom";
/// The groups of rules that run only when the user selects them.
pub const OPTIONAL_GROUPS: [&str; 2] = ["structure", "evidence"];

/// The rules of `lint` and `audit`.
pub fn checks() -> &'static [Arc<Rule>] {
    const GROUPS: &[(&str, &str)] = &[
        ("load", table!("load")),
        ("listing", table!("listing")),
        ("fields", table!("field-checks")),
        ("portability", table!("portability")),
        ("invocation", table!("invocation")),
        ("collision", table!("collision")),
        ("agents", table!("agents")),
        ("body", table!("body")),
        ("dependencies", table!("dependencies")),
        ("shell", table!("shell")),
        ("plugins", table!("plugins")),
        ("team", table!("team")),
        ("structure", table!("structure")),
        ("evidence", table!("evidence")),
    ];
    static CHECKS: LazyLock<Vec<Arc<Rule>>> = LazyLock::new(|| {
        GROUPS.iter().flat_map(|(group, source)| catalogue(group, source)).collect()
    });
    &CHECKS
}

/// The ids for problems that are not in a file's text, such as a path that cannot be read.
pub fn report_ids() -> &'static [Arc<Rule>] {
    static IDS: LazyLock<Vec<Arc<Rule>>> = LazyLock::new(|| catalogue("report", table!("reports")));
    &IDS
}

pub fn check(id: &RuleId) -> Option<&'static Rule> {
    checks().iter().find(|rule| rule.id == *id).map(AsRef::as_ref)
}
