//! Checks the fields of agents, commands and rule files against their lists in `rules/kinds.toml`.

use super::{declared, schema};
use crate::catalog::{Field, Kind, Rule, Severity};
use crate::rules::subject::FieldValue;
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, Subject};

pub fn missing(file: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let kind = file.draft()?.kind;
    let is_required = |field: &&Field| {
        field.required && !(is_in_plugin(file) && kind.optional_in_plugin.contains(&field.name))
    };
    let required: Vec<&Field> = kind.fields.iter().filter(is_required).collect();
    let report = |name: &str| {
        let message = format!("the {} has no `{name}`", kind.noun);
        Diagnostic::new(file.span_of(name), message).about([name])
    };
    if let Some(names) = schema::missing_fields(file) {
        return Some(names.into_iter().map(report).collect());
    }
    let missing: Vec<&&Field> =
        required.iter().filter(|field| file.field(&field.name).is_none()).collect();
    let at_most = if missing.len() == required.len() { Severity::Warning } else { Severity::Error };
    Some(missing.into_iter().map(|field| report(&field.name).at_most(at_most)).collect())
}

pub fn unknown_value(file: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let fields = file.draft()?.kind.fields.iter().filter(|field| !field.values.is_empty());
    Some(
        fields
            .filter_map(|field| declared::one_of(file, &field.name, &field.values))
            .flatten()
            .collect(),
    )
}

pub fn ignored(file: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let kind = file.draft()?.kind;
    let mut hits = Vec::new();
    for FieldValue { key, span, .. } in file.fields().filter(|field| !kind.is_known_key(field.key))
    {
        // Look up the standard spelling, so that `allowedTools` gets the same message as
        // `allowed-tools`.
        let skills_field = Kind::skill().find_any_spelling(key).map_or(key, |field| &field.name);
        let problem = match (kind.ignored.get(skills_field), kind.find_any_spelling(key)) {
            (Some(effect), _) => format!("is ignored here: {effect}"),
            (None, Some(field)) => {
                format!("is ignored; the correct field name is `{}`", field.name)
            }
            (None, None) => continue,
        };
        hits.push(Diagnostic::new(span, format!("{} {problem}", excerpt(key))));
    }
    let idle = kind.ignored_in_plugin.iter().filter(|_| is_in_plugin(file));
    for FieldValue { key, span, .. } in idle.filter_map(|key| file.field(key)) {
        let message = format!("{} is ignored in a plugin's {}", excerpt(key), kind.noun);
        let help = "Remove the field, or move the agent out of the plugin if it needs the field.";
        hits.push(Diagnostic::new(span, message).help(help).at_most(Severity::Warning));
    }
    Some(hits)
}

fn is_in_plugin(file: &Subject) -> bool {
    file.entry.skills_folder.plugin.is_some()
}
