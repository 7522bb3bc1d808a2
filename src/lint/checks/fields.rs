//! Whether the fields do what their author thinks.

use unicode_normalization::UnicodeNormalization;

use super::{Family, Hit, found, listed};
use crate::finding::excerpt;
use crate::lint::subject::{Field, Subject};
use crate::passes::Step;
use crate::rules::Rule;
use crate::rules::fields;
use crate::syntax::Span;
use crate::yaml::Value;

pub const CHECKS: Family = &[
    ("missing-name", missing_name),
    ("invalid-name", invalid_name),
    ("name-mismatch", name_mismatch),
    ("misspelled-field", misspelled),
    ("unknown-field", unknown),
    ("non-spec-field", non_spec),
    ("compatibility-not-text", compatibility_type),
    ("wrong-type", wrong_type),
    ("metadata-not-a-map", metadata_type),
    ("dead-field", super::load::detected),
    ("field-in-metadata", field_in_metadata),
    ("lossy-number", lossy_number),
    ("split-list-item", split_list_item),
];

fn missing_name(skill: &Subject, _: &Rule) -> Option<Vec<Hit>> {
    skill.draft()?;
    if skill.field("name").is_some() {
        return found(None);
    }
    let fixable =
        skill.plans(Step::AddName).any(|(plan, enabled)| enabled && !plan.proposals.is_empty());
    found(Some(Hit::new(skill.span_of("name"), "the skill has no `name`").fixable(fixable)))
}

/// As skills-ref compares names.
fn normal(name: &str) -> String {
    if name.is_ascii() { name.trim().to_owned() } else { name.trim().nfkc().collect() }
}

fn invalid_name(skill: &Subject, _: &Rule) -> Option<Vec<Hit>> {
    let field = skill.field("name")?;
    let name = field.value.scalar();
    let message = || {
        format!(
            "the name {} is not lower-case words joined by single hyphens",
            excerpt(name.unwrap_or("…"))
        )
    };
    found(
        (!name.is_some_and(|name| fields::is_kebab_case(&normal(name))))
            .then(|| Hit::new(field.span, message())),
    )
}

fn name_mismatch(skill: &Subject, _: &Rule) -> Option<Vec<Hit>> {
    let (name, folder) = (skill.text_of("name")?, skill.folder_name());
    let message =
        || format!("the name is {}, but the folder is {}", excerpt(name), excerpt(&folder));
    let is_topic = || skill.folder().parent().is_some_and(|above| above.join("SKILL.md").is_file());
    found(
        (normal(name) != normal(&folder))
            .then(|| Hit::new(skill.span_of("name"), message()).doubtful(is_topic())),
    )
}

fn misspelled(skill: &Subject, _: &Rule) -> Option<Vec<Hit>> {
    skill.draft()?;
    let renames = skill.plans(Step::Rename).flat_map(|(plan, enabled)| {
        plan.proposals.into_iter().map(move |rename| (rename, enabled))
    });
    Some(
        renames
            .map(|(rename, enabled)| {
                Hit::new(
                    rename.span,
                    rename.message.replacen(" becomes ", " is not read; the field is ", 1),
                )
                .fixable(enabled)
            })
            .collect(),
    )
}

/// One finding for all such keys, at the first.
fn keys(skill: &Subject, is_odd: impl Fn(&Field) -> bool, what: &str) -> Option<Vec<Hit>> {
    skill.draft()?;
    let (spans, keys): (Vec<Span>, Vec<&str>) =
        skill.fields().filter(is_odd).map(|field| (field.span, field.key)).unzip();
    found(spans.first().map(|span| Hit::new(*span, format!("{what} {}", listed(&keys)))))
}

fn unknown(skill: &Subject, rule: &Rule) -> Option<Vec<Hit>> {
    let misspelled = misspelled(skill, rule)?;
    let is_unread = |field: &Field| {
        (fields::find(field.key).is_none() || rule.settings.lists("unread", field.key))
            && !misspelled.iter().any(|hit| hit.remark.span == field.span)
    };
    keys(skill, is_unread, "Claude Code does not read")
}

fn non_spec(skill: &Subject, _: &Rule) -> Option<Vec<Hit>> {
    keys(
        skill,
        |field| !fields::find(field.key).is_some_and(|known| known.spec),
        "the specification does not allow",
    )
}

fn wrong_type(skill: &Subject, rule: &Rule) -> Option<Vec<Hit>> {
    skill.draft()?;
    let mismatch = |field: Field| {
        if rule.settings.lists("elsewhere", field.key) {
            return None;
        }
        let wanted = fields::holds(field.key)?.mismatch(field.value)?;
        Some(Hit::new(field.span, format!("`{}` must be {wanted}", field.key)))
    };
    Some(skill.fields().filter_map(mismatch).collect())
}

fn compatibility_type(skill: &Subject, _: &Rule) -> Option<Vec<Hit>> {
    let field = skill.field("compatibility")?;
    let is_collection = matches!(field.value.bare(), Value::Map(_) | Value::List(_));
    found(
        is_collection.then(|| Hit::new(field.span, "`compatibility` is a list or a map, not text")),
    )
}

fn metadata_type(skill: &Subject, _: &Rule) -> Option<Vec<Hit>> {
    let field = skill.field("metadata")?;
    found(
        (!matches!(field.value.bare(), Value::Map(_) | Value::Alias(_)))
            .then(|| Hit::new(field.span, "`metadata` is not a map")),
    )
}

/// The formatter finds those that matter. Any other may be the author's own word.
fn field_in_metadata(skill: &Subject, rule: &Rule) -> Option<Vec<Hit>> {
    let (index, _) = skill.draft()?.doc.field("metadata")?;
    let mut hits = super::load::detected(skill, rule)?;
    for (inner, (key, _)) in skill.field("metadata")?.value.entries().iter().enumerate() {
        let Some(field) = key.scalar().and_then(fields::find) else { continue };
        let message = format!("`{}` has no effect under `metadata`", field.name);
        if !hits.iter().any(|hit| hit.remark.message == message) {
            hits.push(Hit::new(skill.span_at(&[index, inner]), message).doubtful(true));
        }
    }
    Some(hits)
}

fn lossy_number(skill: &Subject, _: &Rule) -> Option<Vec<Hit>> {
    let draft = skill.draft()?;
    let mut hits = Vec::new();
    draft.doc.root.walk(&mut |path, item| {
        if let Some(Value::Typed(typed)) =
            draft.value_at(path).filter(|_| draft.doc.key(item).to_lowercase().contains("version"))
            && let Some((_, fraction)) = typed.split_once('.')
            && let Ok(number) = typed.parse::<f64>()
            && fraction.ends_with('0')
        {
            // `1.0` becomes `1` in JavaScript, which is still the same version. `1.10` is not `1.1`.
            let hit =
                Hit::new(skill.span_at(path), format!("`{typed}` is read as the number {number}"));
            hits.push(hit.doubtful(number.fract() == 0.0));
        }
    });
    Some(hits)
}

fn split_list_item(skill: &Subject, _: &Rule) -> Option<Vec<Hit>> {
    let doc = &skill.draft()?.doc;
    doc.slice(doc.inner()).find('[')?;
    Some(
        skill
            .plans(Step::FlowToBlock)
            .flat_map(|(plan, _)| plan.objections)
            .map(Hit::from)
            .collect(),
    )
}
