//! A file's permissions, in a form that can be compared before and after a change.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::catalog::{Field, Permission, boolean, list_pieces};
use crate::rewrite::{Draft, mend};
use crate::rules::wording::{excerpt, listed};
use crate::syntax::Value;

/// Maps each field that affects permissions to what it lists, such as the tools in `allowed-tools`.
/// Fields with no effect are left out.
#[derive(Debug, Clone, Default)]
pub struct Permissions(BTreeMap<&'static str, (Permission, BTreeSet<String>)>);

/// One way in which a change affects a file's permissions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PermissionChange {
    /// The field that grants, denies or runs something, or that controls who can invoke the file.
    pub field: &'static str,
    /// Whether the file is allowed to do more after the change.
    pub widens: bool,
    /// The difference, as a sentence.
    pub message: String,
}

impl Permissions {
    /// Collects the permissions that a file sets. A value is ignored if the program that reads the
    /// file would reject it. For unreadable frontmatter, use `default()` instead.
    pub fn of(draft: &Draft) -> Self {
        let mut permissions = BTreeMap::new();
        for field in &draft.kind.fields {
            if let Some(permission) = field.permission
                && let Some(value) = draft.value_of(&field.name).filter(|value| !value.is_null())
                && !draft.kind.host().is_some_and(|host| host.rejects(&field.name, value))
                && let Some(entries) = entries(draft, field, permission, value)
            {
                permissions.insert(field.name.as_str(), (permission, entries));
            }
        }
        Self(permissions)
    }

    /// The tools listed in all fields of the `wanted` type. For example, `Permission::Denies` gives
    /// every denied tool.
    pub fn tools(&self, wanted: Permission) -> impl Iterator<Item = &String> {
        let fields = self.0.values().filter(move |(permission, _)| *permission == wanted);
        fields.flat_map(|(_, tools)| tools)
    }

    pub fn changes_to(&self, after: &Self) -> Vec<PermissionChange> {
        let mut changes = Vec::new();
        let fields: BTreeMap<_, _> = self.0.iter().chain(&after.0).collect();
        for (&field, (permission, _)) in fields {
            let [old, new] =
                [self, after].map(|side| side.0.get(field).map(|(_, entries)| entries));
            let only_in = |one: Option<&BTreeSet<String>>, other: Option<&BTreeSet<String>>| {
                let is_missing =
                    |entry: &&String| !other.is_some_and(|other| other.contains(*entry));
                one.into_iter().flatten().filter(is_missing).cloned().collect::<Vec<_>>()
            };
            let (gained, lost) = (only_in(new, old), only_in(old, new));
            let mut describe = |(widens, effect): (bool, String), verb: &str| {
                let message = format!("`{field}` {verb}: {effect}.");
                changes.push(PermissionChange { field, widens, message });
            };
            if !gained.is_empty() || old.is_none() {
                describe(
                    effect_of_gaining(*permission, &gained, old.is_none()),
                    "takes effect with this change",
                );
            }
            if new.is_none() {
                describe(effect_of_losing(*permission, &lost, true), "no longer applies");
            } else if !lost.is_empty() && gained.is_empty() {
                describe(effect_of_losing(*permission, &lost, false), "changes");
            }
        }
        changes
    }
}

/// Returns the tools, commands or setting in a field's value. Returns `None` if the value has the
/// same effect as omitting the field.
fn entries(
    draft: &Draft,
    field: &Field,
    permission: Permission,
    value: &Value,
) -> Option<BTreeSet<String>> {
    let flag = value.scalar().and_then(boolean);
    let mut entries = BTreeSet::new();
    match permission {
        Permission::BarsModel => return if flag == Some(true) { Some(entries) } else { None },
        Permission::AdmitsUser => return if flag == Some(false) { Some(entries) } else { None },
        Permission::Runs => add_commands(draft, value, false, &mut entries),
        _ if field.lists_tools() => {
            let items = match value.bare() {
                Value::List(items) => items.as_slice(),
                _ => std::slice::from_ref(value),
            };
            entries.extend(
                items.iter().filter_map(Value::scalar).flat_map(list_pieces).map(str::to_owned),
            );
        }
        _ => entries.extend(mend::as_text(value.bare())),
    }
    if permission == Permission::Restricts && entries.contains("*") {
        return None;
    }
    // An empty allow-list does have an effect: it allows no tools at all.
    if entries.is_empty() && permission != Permission::Restricts { None } else { Some(entries) }
}

/// Collects the scripts, prompts and URLs at any depth of `value`.
fn add_commands(draft: &Draft, value: &Value, is_command: bool, commands: &mut BTreeSet<String>) {
    if let Value::List(items) = value.bare() {
        items.iter().for_each(|item| add_commands(draft, item, false, commands));
    }
    for (key, inner) in value.entries() {
        let key = key.scalar().unwrap_or_default();
        add_commands(
            draft,
            inner,
            draft.kind.is_script(key) || matches!(key, "prompt" | "url"),
            commands,
        );
    }
    commands.extend(value.scalar().filter(|_| is_command).map(str::to_owned));
}

/// Describes what happens when a field gains `entries`. The returned boolean is true if the file is
/// now allowed to do more.
fn effect_of_gaining(permission: Permission, entries: &[String], is_new: bool) -> (bool, String) {
    let these = listed(entries);
    match permission {
        Permission::Grants => (true, format!("{these} will run without asking")),
        Permission::Denies => (false, format!("{these} will be unavailable")),
        Permission::Restricts if entries.is_empty() => (false, "no tool will be available".into()),
        Permission::Restricts if is_new => (false, format!("only {these} will be available")),
        Permission::Restricts => (true, format!("{these} will be available too")),
        Permission::Runs => (true, format!("{these} will run")),
        Permission::BarsModel => (false, "the model cannot invoke this file".into()),
        Permission::AdmitsUser => (false, "it is false, so users cannot invoke this file".into()),
        // We cannot tell which value of a setting allows more, so assume that the new value does.
        Permission::Setting => (true, format!("it is {}", excerpt(&entries.concat()))),
    }
}

fn effect_of_losing(permission: Permission, entries: &[String], is_gone: bool) -> (bool, String) {
    let these = listed(entries);
    match permission {
        Permission::Grants => (false, format!("{these} will need permission")),
        Permission::Denies => (true, format!("{these} will be available")),
        Permission::Restricts if is_gone => (true, "every tool will be available".into()),
        Permission::Restricts => (false, format!("{these} will be unavailable")),
        Permission::Runs => (false, format!("{these} will not run")),
        Permission::BarsModel => (true, "the model can invoke this file by itself".into()),
        Permission::AdmitsUser => (true, "users can invoke this file".into()),
        Permission::Setting => (true, format!("it was {}", excerpt(&entries.concat()))),
    }
}
