//! The faults of a description that no pass can repair, and the cuts that a person can choose.

use super::compress::Cut;
use super::repair::introduce::first_paragraph;
use super::{Context, Diagnostic, Options, compress};
use crate::catalog::{Kind, Severity};
use crate::rewrite::{Draft, Revision, ValueOp};
use crate::rules::wording::{first_few, shortened};
use crate::syntax::{Document, Span, Value, limits};

pub fn text<'a>(doc: &'a Document) -> Option<&'a str> {
    doc.value_of("description")?.scalar()
}

pub fn cuts(doc: &Document, options: &Options) -> Vec<Cut> {
    match (text(doc), &options.compression) {
        (Some(text), Some(rule)) if compress::applies_to(text) => {
            compress::cuts(text, &compress::Settings::of(rule))
        }
        _ => Vec::new(),
    }
}

/// The file with these of its cuts taken, verified like any other edit.
pub fn with_cuts<'a>(file: &str, cuts: impl IntoIterator<Item = &'a Cut>) -> Option<String> {
    let mut revision = Revision::new(Draft::new(file, Kind::skill()));
    let (field, _) = revision.draft.field("description")?;
    let fix = [ValueOp::Cut { field, ranges: compress::merged(cuts) }.into()];
    revision.edit([&fix[..]].into_iter()).ok()?;
    revision.verify().ok()?;
    Some(revision.draft.doc.text.into_owned())
}

pub fn faults(file: &Context) -> Vec<Diagnostic> {
    // The passes may have moved the field, and the diagnostic is about the input.
    let span = file.original.field("description").map_or(Span::at(0), |(_, item)| item.label());
    let found = [missing(file.draft, span), too_long(file, span), example(file, span)];
    found.into_iter().flatten().collect()
}

fn missing(draft: &Draft, span: Span) -> Option<Diagnostic> {
    let message = match draft.value_of("description") {
        None => "the skill has no description",
        Some(value) if value.is_blank() => "the description is empty",
        Some(value) if matches!(value.bare(), Value::List(_) | Value::Map(_)) => {
            "the description is a list or a map, not text"
        }
        Some(_) => return None,
    };
    let found = if first_paragraph(draft.slice(draft.body())).is_some() {
        Diagnostic::new(span, message).of("missing-description")
    } else {
        let message = format!("{message}, and the body has no paragraph to stand in for it");
        Diagnostic::new(span, message).of("nothing-to-list")
    };
    Some(
        found
            .help("Give `description` a sentence or two: what the skill does, and when to use it."),
    )
}

fn too_long(file: &Context, span: Span) -> Option<Diagnostic> {
    let text = text(file.draft)?;
    let length = limits::length(text);
    if length <= limits::DESCRIPTION {
        return None;
    }
    let excess = length - limits::DESCRIPTION;
    let mut message =
        format!("the description has {length} characters, {excess} over the limit of 1,024");
    let mut help = "Shorten it.".to_owned();
    if let Some(rule) = &file.options.compression {
        help += " `skillfmt --write` lets you pick cuts.";
        let lost = compress::phrases_past(text, limits::DESCRIPTION, &compress::Settings::of(rule));
        if !lost.is_empty() {
            let shown: Vec<String> = lost.iter().map(|phrase| shortened(phrase, 60)).collect();
            message += &format!("; these trigger phrases fall past it: {}", first_few(&shown));
        }
    }
    Some(Diagnostic::new(span, message).of("description-too-long").help(help))
}

/// Whether there is an `<example>` block that can be cut.
pub fn has_example(doc: &Document, options: &Options) -> bool {
    options.compression.is_some() && text(doc).is_some_and(compress::has_example)
}

fn example(file: &Context, span: Span) -> Option<Diagnostic> {
    if !has_example(file.draft, file.options) {
        return None;
    }
    let message = "the description has an `<example>` block, which is meant for agent files";
    let help = "Move it to the body. `skillfmt --write` offers to cut it.";
    Some(
        Diagnostic::new(span, message)
            .of("tag-in-description")
            .help(help)
            .at_most(Severity::Warning),
    )
}
