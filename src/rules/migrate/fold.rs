//! The `fold` action, which moves trigger phrases from a field such as `triggers` into the text of
//! the description.

use serde::Deserialize;

use super::rename;
use crate::catalog;
use crate::catalog::{Action, Rule, RuleId, Target};
use crate::rewrite::{Folded, Phrases, ValueOp, folded};
use crate::rules::{Context, Diagnostic, TriggerStyle, keywords, readers};
use crate::syntax::{Span, Value, limits};

/// Rewrites a `triggers:` list that is written inside the description's text as quoted phrases.
/// This must run before [`field`], which would otherwise append its phrases to that list's last
/// item.
pub fn inline_list(file: &Context, rule: &Rule, found: &mut Vec<Diagnostic>) {
    let Action::Fold { from, into, .. } = &rule.action else { return };
    let text = file.draft.value_of(into).and_then(Value::text).unwrap_or_default();
    if let (Some(key), Some((_, item))) = (typed_list(text, from), file.draft.field(into)) {
        let subject = format!("the `{key}:` list inside the text");
        found.extend(fold(file, rule, Phrases::Inline(key.clone()), item.label(), &subject));
    }
}

/// Merges one `from` field into the text of the `into` field. It is called once for each key that
/// the rule lists, with a copy of the rule whose `from` has only that key.
pub fn field(file: &Context, rule: &Rule, found: &mut Vec<Diagnostic>) {
    let Action::Fold { from, .. } = &rule.action else { return };
    if let Some((index, item)) = from.first().and_then(|key| file.draft.field(key)) {
        // A field that a loader reads is normally kept without a message. In an OpenHands project,
        // continue instead, so that the user is told why the field was not moved.
        let needs_warning =
            || uses_openhands(file) && !file.options.target.includes(Target::Portable);
        if is_read_here(file, file.draft.key(item)) && !needs_warning() {
            return;
        }
        let subject = format!("`{}`", file.draft.key(item));
        found.extend(fold(file, rule, Phrases::Field(index), item.label(), &subject));
    }
}

fn fold(
    file: &Context,
    rule: &Rule,
    source: Phrases,
    span: Span,
    subject: &str,
) -> Option<Diagnostic> {
    let Action::Fold { from, into, template } = &rule.action else { return None };
    let is_sentence = rule.id == RuleId::TriggersToDescription
        && file.options.trigger_style == TriggerStyle::Sentence;
    let sentence = is_sentence.then(|| catalog::pass_settings::<Settings>(rule).sentence).flatten();
    let template = sentence.as_ref().unwrap_or(template);
    // A list that contains maps or lists is probably data for the author's own tools, so it gets
    // only a note.
    let is_own_data = matches!(source, Phrases::Field(index)
        if matches!(file.draft.value_at(&[index]), Some(Value::List(items)) if items.iter().any(Value::is_collection)));
    Some(match destination(file, rule, &source, from, into, template) {
        Ok(field) => Diagnostic::new(span, format!("{subject} moves into `{into}` as quoted phrases"))
            .fix(ValueOp::Fold { from: source, into: field, template: template.clone() }),
        Err(reason) => Diagnostic::new(span, format!("{subject} is not moved into `{into}`: {reason}"))
            .help("Most loaders choose a skill by its description alone. Add the important phrases to it yourself, or disable this pass.")
            .note_if(is_own_data),
    })
}

/// The index of the field `into`, or the reason why the phrases cannot be moved there.
fn destination(
    file: &Context,
    rule: &Rule,
    source: &Phrases,
    keys: &[String],
    into: &str,
    template: &str,
) -> Result<usize, String> {
    let (draft, limit) = (file.draft, file.options.max_description);
    let too_long = match limit {
        limits::DESCRIPTION => "the text would be longer than 1,024 characters",
        _ => "the text would be longer than `max-description`",
    };
    let (field, _) = draft.field(into).ok_or(format!("there is no `{into}`"))?;
    if draft
        .value_of(into)
        .and_then(Value::text)
        .is_some_and(|text| text.len() > 4 * limits::DESCRIPTION)
    {
        return Err(too_long.to_owned());
    }
    let Folded { phrases, text } = folded(draft, source, field, template)
        .filter(|_| !is_prose(file, source))
        .ok_or("it is not a list of phrases")?;
    let is_inline = matches!(source, Phrases::Inline(_));
    let obstacle = if is_inline && typed_list(&text, keys).is_some() {
        "the text contains a second list of triggers"
    } else if phrases.iter().any(|phrase| phrase.starts_with('/')) {
        "it contains a slash command"
    } else if phrases.iter().any(|phrase| phrase.starts_with('!')) {
        "a phrase that starts with `!` says when not to use the skill"
    } else if matches!(&phrases[..], [only] if is_mode(rule, only)) {
        "its value is the name of a mode, not a trigger phrase"
    } else if limits::length(&text) > limit {
        too_long
    } else if draft.has_anchors() {
        "the frontmatter uses YAML anchors"
    } else if let Phrases::Field(index) = *source
        && let Some(reason) =
            rename::misspelled_duplicate(draft, draft.key(&draft.root.items[index]))
    {
        reason
    } else if !is_inline && uses_openhands(file) {
        "this project uses OpenHands, which reads it"
    } else {
        return Ok(field);
    };
    Err(obstacle.to_owned())
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    modes: Vec<String>,
    /// The template for `trigger-style = "sentence"`.
    sentence: Option<String>,
}

fn is_mode(rule: &Rule, phrase: &str) -> bool {
    let spelled = phrase.to_lowercase().replace('-', "_");
    catalog::pass_settings::<Settings>(rule).modes.contains(&spelled)
}

/// Whether the field is a sentence with commas, and not a list of phrases.
fn is_prose(file: &Context, source: &Phrases) -> bool {
    let Phrases::Field(index) = *source else { return false };
    match file.draft.value_at(&[index]) {
        Some(Value::Text(text)) => !keywords::is_list(text),
        Some(Value::List(items)) => {
            items.iter().skip(1).filter_map(Value::text).any(keywords::ends_a_sentence)
        }
        _ => false,
    }
}

/// The first of `keys` that ends a line of `text` as `key:`, with more lines below it.
fn typed_list<'a>(text: &str, keys: &'a [String]) -> Option<&'a String> {
    let heads = || text.split('\n').rev().skip(1).filter_map(|line| line.strip_suffix(':'));
    keys.iter().find(|key| heads().any(|head| head.ends_with(*key)))
}

fn uses_openhands(file: &Context) -> bool {
    let folders = file.disk.project_folders(file.path.unwrap_or("SKILL.md".as_ref()));
    folders.iter().any(|folder| {
        folder.ends_with(".openhands") || file.disk.is_dir(&folder.join(".openhands"))
    })
}

/// Whether a loader that uses `key` will read this skill. With `--target portable`, assume that
/// every loader will read it.
fn is_read_here(file: &Context, key: &str) -> bool {
    let is_for_all = file.options.target.includes(Target::Portable);
    (is_for_all && readers::of_key(key).next().is_some()) || readers::is_read_here(file, key)
}
