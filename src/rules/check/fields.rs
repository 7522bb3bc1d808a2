//! Checks for frontmatter fields that do not have the effect that their author expects.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;

use super::{found, found_if};
use crate::catalog;
use crate::catalog::{Rule, RuleId, is_kebab_case};
use crate::rules::migrate::rename;
use crate::rules::repair::foreign::placeholder;
use crate::rules::subject::FieldValue;
use crate::rules::wording::{excerpt, listed};
use crate::rules::{Diagnostic, Subject};
use crate::syntax::{Span, Value};

/// The name in the form that the validator skills-ref compares.
fn normal(name: &str) -> String {
    name.trim().nfkc().collect()
}

pub fn invalid_name(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let field = skill.field("name")?;
    let name = field.value.scalar();
    let is_valid = name.is_some_and(|name| is_kebab_case(&normal(name)));
    found_if(!is_valid, || {
        let item = skill.draft().and_then(|draft| Some((draft, draft.field("name")?.1)));
        let typed = item.map_or("", |(draft, item)| draft.slice(draft.typed_text(item).0));
        if let Some(unfilled) = placeholder(typed) {
            let message = format!("the name {} is an unfilled placeholder", excerpt(unfilled));
            return Diagnostic::new(field.span, message).help("Replace it with the skill's name.");
        }
        let name = excerpt(name.unwrap_or("…"));
        let message = format!("the name {name} must be lower-case words joined by single hyphens");
        let (found, folder) = (Diagnostic::new(field.span, message), skill.folder_name());
        if !is_kebab_case(&folder) {
            return found;
        }
        let help = format!(
            "Set `name` to the folder's name, {}. That changes the slash command.",
            excerpt(&folder)
        );
        Diagnostic { also: Some(RuleId::NameMismatch), ..found.help(help) }
    })
}

pub fn name_mismatch(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let (name, folder) = (skill.text_of("name")?, skill.folder_name());
    if folder.is_empty() {
        return None;
    }
    let message =
        || format!("the name is {}, but the folder is {}", excerpt(name), excerpt(&folder));
    let is_topic =
        || skill.folder().parent().is_some_and(|above| skill.disk.is_file(&above.join("SKILL.md")));
    // A template is meant to be copied to a new folder, so its `name` need not match this one.
    let is_template = folder.trim_start_matches(['_', '.']) == "template"
        && skill.entry.skills_folder.place.is_none();
    // A plugin's root folder is renamed on installation, so `name` need not match it either.
    let is_plugins_root = || skill.disk.manifests(skill.folder()).is_some();
    // If only the name is invalid, `invalid-name` already says to use the folder's name.
    let is_reported = is_kebab_case(&folder)
        && !is_kebab_case(&normal(name))
        && skill.entry.policy.rule(&RuleId::InvalidName).is_some();
    found_if(
        !is_reported && name != folder && normal(name) != normal(&folder) && !is_plugins_root(),
        || {
            let help = if is_kebab_case(&folder) {
                ""
            } else {
                "Rename the folder. Its name must be lower-case words joined by single hyphens."
            };
            Diagnostic::new(skill.span_of("name"), message())
                .help(help)
                .note_if(is_template || is_topic())
        },
    )
}

/// One finding for all the keys that match `is_odd`, placed at the first.
fn keys(
    skill: &Subject,
    is_odd: impl Fn(&FieldValue) -> bool,
    what: &str,
) -> Option<Vec<Diagnostic>> {
    skill.draft()?;
    let (spans, keys): (Vec<Span>, Vec<&str>) =
        skill.fields().filter(is_odd).map(|field| (field.span, field.key)).unzip();
    found(
        spans
            .first()
            .map(|span| Diagnostic::new(*span, format!("{what} {}", listed(&keys))).about(&keys)),
    )
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Unknown {
    unread: HashSet<String>,
}

static UNKNOWN: LazyLock<Unknown> = LazyLock::new(|| catalog::settings(&RuleId::UnknownField));

pub fn unknown(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let draft = skill.draft()?;
    let is_unread = |field: &FieldValue| {
        let is_misspelled =
            || draft.field(field.key).is_some_and(|(index, _)| rename::is_misspelled(draft, index));
        (draft.kind.find(field.key).is_none() || UNKNOWN.unread.contains(field.key))
            && !is_misspelled()
    };
    keys(skill, is_unread, "Claude Code does not read")
}

pub fn non_spec(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    keys(
        skill,
        |field| !skill.entry.kind.find(field.key).is_some_and(|known| known.spec),
        "the specification does not allow",
    )
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct WrongType {
    elsewhere: HashSet<String>,
}

static WRONG_TYPE: LazyLock<WrongType> = LazyLock::new(|| catalog::settings(&RuleId::WrongType));

pub fn wrong_type(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    skill.draft()?;
    let mismatch = |field: FieldValue| {
        if skill.entry.kind.is_skill() && WRONG_TYPE.elsewhere.contains(field.key) {
            return None;
        }
        let wanted = skill.entry.kind.field_type(field.key)?.mismatch(field.value)?;
        Some(Diagnostic::new(field.span, format!("`{}` must be {wanted}", field.key)))
    };
    Some(skill.fields().filter_map(mismatch).collect())
}

pub fn compatibility_type(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let field = skill.field("compatibility")?;
    found_if(field.value.is_collection(), || {
        Diagnostic::new(field.span, "`compatibility` is a list or a map, not text")
    })
}

pub fn metadata_type(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let field = skill.field("metadata")?;
    found_if(!matches!(field.value.bare(), Value::Map(_) | Value::Alias(_)), || {
        Diagnostic::new(field.span, "`metadata` is not a map")
    })
}

/// Reports top-level fields that are placed under `metadata`, where they have no effect. These are
/// only notes, because the author may use the key for something else.
pub fn field_in_metadata(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let (index, _) = skill.draft()?.field("metadata")?;
    let mut hits = Vec::new();
    for (inner, (key, _)) in skill.field("metadata")?.value.entries().iter().enumerate() {
        let Some(field) = key.scalar().and_then(|key| skill.entry.kind.find(key)) else { continue };
        let message = format!("`{}` has no effect under `metadata`", field.name);
        hits.push(
            Diagnostic::new(skill.span_at(&[index, inner]), message)
                .about([&field.name])
                .note_if(true),
        );
    }
    Some(hits)
}

pub fn lossy_number(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let draft = skill.draft()?;
    let mut hits = Vec::new();
    draft.root.walk(&mut |path, item| {
        if let Some(Value::Typed(typed)) =
            draft.value_at(path).filter(|_| draft.key(item).to_lowercase().contains("version"))
            && let Some((_, fraction)) = typed.split_once('.')
            && let Ok(number) = typed.parse::<f64>()
            && fraction.ends_with('0')
        {
            // Only a note for a whole number: `1.0` is read as `1`, which is the same version. But
            // `1.10` is read as `1.1`, which is a different one.
            let message = format!("`{typed}` is read as the number {number}");
            hits.push(Diagnostic::new(skill.span_at(path), message).note_if(number.fract() == 0.0));
        }
    });
    Some(hits)
}
