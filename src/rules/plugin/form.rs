//! Checks that `plugin.json` and `marketplace.json` follow their documented format and agree with
//! each other.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;
use serde_json::Value;

use super::{Component, Definition, Layout, Manifest};
use crate::catalog;
use crate::catalog::{RuleId, Severity};
use crate::rules::Diagnostic;
use crate::rules::wording::excerpt;

const RULE: RuleId = RuleId::InvalidManifest;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    plugin: Vec<Field>,
    marketplace: Vec<Field>,
    /// The extra fields that a plugin's entry in `marketplace.json` may have, beyond those of
    /// `plugin.json`.
    entry: Vec<Field>,
}

static FIELDS: LazyLock<Table> = LazyLock::new(|| catalog::settings(&RULE));

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Field {
    name: String,
    #[serde(rename = "type")]
    field_type: JsonType,
    #[serde(default)]
    required: bool,
    /// Whether the plugin loads although the type is wrong.
    #[serde(default)]
    only_warns: bool,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum JsonType {
    Text,
    Boolean,
    List,
    Object,
    Person,
    Paths,
    PathsOrObject,
    TextOrObject,
}

impl JsonType {
    /// A description of the expected type, if `value` has another type.
    fn mismatch(self, value: &Value) -> Option<&'static str> {
        let is_paths = value.is_string()
            || value.as_array().is_some_and(|all| all.iter().all(Value::is_string));
        let (fits, wanted) = match self {
            Self::Text => (value.is_string(), "text in quotes"),
            Self::Boolean => (value.is_boolean(), "`true` or `false`, without quotes"),
            Self::List => (value.is_array(), "a list"),
            Self::Object => (value.is_object(), "an object"),
            Self::Person => (value["name"].is_string(), "an object such as `{\"name\": \"...\"}`"),
            Self::Paths => (is_paths, "a path or a list of paths"),
            Self::PathsOrObject => (is_paths || value.is_object(), "a path or a list of paths"),
            Self::TextOrObject => (value.is_string() || value.is_object(), "a path or an object"),
        };
        if fits { None } else { Some(wanted) }
    }
}

fn against<'a>(
    definition: &Definition,
    fields: impl Iterator<Item = &'a Field>,
    noun: &str,
) -> Vec<Diagnostic> {
    if let Some(fault) = &definition.manifest.syntax_fault {
        let file = Some(definition.manifest.file.clone());
        return vec![Diagnostic { file, ..fault.clone() }.of(RULE).help("Correct the JSON.")];
    }
    let Some(object) = definition.json().as_object() else {
        let message = format!("{noun} must be a JSON object");
        return vec![definition.fault(RULE, &[], message, Severity::Error)];
    };
    let check = |Field { name, field_type, required, only_warns }: &Field| {
        let message = match object.get(name) {
            Some(value) => format!("`{name}` must be {}", field_type.mismatch(value)?),
            None if *required => format!("{noun} has no `{name}`"),
            None => return None,
        };
        let severity = if *only_warns { Severity::Warning } else { Severity::Error };
        Some(definition.fault(RULE, &[name], message, severity))
    };
    fields.filter_map(check).collect()
}

pub fn of_plugin(definition: &Definition) -> Vec<Diagnostic> {
    match definition.index {
        Some(_) => against(definition, FIELDS.plugin.iter().chain(&FIELDS.entry), "this entry"),
        None => against(definition, FIELDS.plugin.iter(), "the plugin"),
    }
}

pub fn of_marketplace(marketplace: &Arc<Manifest>) -> Vec<Diagnostic> {
    let whole = Definition::whole(marketplace);
    let mut found = against(&whole, FIELDS.marketplace.iter(), "the marketplace");
    let mut names = HashSet::new();
    for entry in Definition::entries(marketplace) {
        if let Some(name) = entry.json()["name"].as_str().filter(|it| !names.insert(it.to_string()))
        {
            let message = format!("an earlier entry is called {} too", excerpt(name));
            let twin = entry.fault(RULE, &["name"], message, Severity::Warning);
            found.push(twin.help("Rename or remove one of them."));
        }
    }
    found
}

pub fn between_manifests(layout: &Layout) -> Vec<Diagnostic> {
    let (Some(own), Some(entry)) = (&layout.own, &layout.entry) else { return Vec::new() };
    let mut found = Vec::new();
    let listed =
        Component::ALL.map(Component::key).into_iter().find(|key| own.json().get(key).is_some());
    if let Some(key) = listed.filter(|_| entry.json()["strict"] == false) {
        let message = format!("`strict` is false, but the plugin's plugin.json has `{key}` too");
        let conflict = entry.fault(RULE, &["strict"], message, Severity::Error);
        found.push(
            conflict.help(
                "Remove `strict`, or list the skills, agents and commands only in this entry.",
            ),
        );
    }
    // If several marketplace entries share one source folder, they cannot all match its
    // `plugin.json`, so do not compare their names and versions.
    let sharing = Definition::entries(&entry.manifest).filter(|it| it.source() == entry.source());
    let keys: &[&str] = if sharing.count() > 1 { &[] } else { &["name", "version"] };
    for key in keys {
        if let (Some(here), Some(there)) = (entry.json()[key].as_str(), own.json()[key].as_str())
            && here != there
        {
            let (here, there) = (excerpt(here), excerpt(there));
            let message =
                format!("the {key} is {here} here, but {there} in the plugin's plugin.json");
            found.push(entry.fault(RuleId::ManifestsDiffer, &[key], message, Severity::Warning));
        }
    }
    found
}
