//! Reports the problems in a description that no pass can fix, and applies the cuts that the user
//! chooses.

use super::compress::Cut;
use super::repair::introduce::first_paragraph;
use super::{Context, Diagnostic, Extent, Options, compress};
use crate::catalog::{Kind, RuleId, Severity};
use crate::rewrite::{Draft, Revision, ValueOp};
use crate::rules::wording::{first_few, shortened};
use crate::syntax::{Document, Span, limits};

/// The help for a description that is still too long after all possible cuts.
pub const REWRITE_BY_HAND: &str = "Cutting text is not enough to fit the limit and keep whole \
    sentences. Rewrite it by hand; `skillfmt --write` offers to open it in your editor.";

pub fn text<'a>(doc: &'a Document) -> Option<&'a str> {
    doc.value_of("description")?.scalar()
}

pub fn cuts(doc: &Document, options: &Options) -> Vec<Cut> {
    let Some(text) = text(doc).filter(|_| options.suggests_cuts) else {
        return Vec::new();
    };
    if limits::length(text) <= options.max_description && !compress::has_example(text) {
        return Vec::new();
    }
    compress::cuts(text, options.max_description)
}

/// Returns the description with the recommended cuts removed, or `None` if none is recommended.
pub fn suggestion(doc: &Document, cuts: &[Cut]) -> Option<String> {
    let recommended: Vec<&Cut> = cuts.iter().filter(|cut| cut.recommended).collect();
    recommended.first()?;
    Some(compress::without(text(doc)?, recommended))
}

/// Returns the file's text with these cuts removed from its description.
pub fn with_cuts<'a>(
    file: &str,
    options: &Options,
    cuts: impl IntoIterator<Item = &'a Cut>,
) -> Option<String> {
    revised(file, options, |field| ValueOp::Cut { field, ranges: compress::merged(cuts) })
}

/// Returns the file's text with its description replaced by one that the user typed.
pub fn reworded(file: &str, options: &Options, text: &str) -> Option<String> {
    revised(file, options, |field| ValueOp::Reword { field, text: text.to_owned() })
}

/// Applies an operation to the description. Returns `None` if the edit fails verification.
fn revised(
    file: &str,
    options: &Options,
    operation: impl FnOnce(usize) -> ValueOp,
) -> Option<String> {
    let draft = options.styling(Draft::new(file, Kind::skill()));
    let mut revision = Revision::new(draft);
    let (field, _) = revision.draft.field("description")?;
    revision.edit([&[operation(field).into()][..]].into_iter()).ok()?;
    revision.verify().ok()?;
    Some(revision.draft.doc.text.into_owned())
}

pub fn faults(file: &Context) -> Vec<Diagnostic> {
    // Use the field's position in the input, because the passes may have moved it.
    let span = file.original.field("description").map_or(Span::at(0), |(_, item)| item.label());
    let found = [missing(file.draft, span), too_long(file, span), example(file, span)];
    found.into_iter().flatten().collect()
}

fn missing(draft: &Draft, span: Span) -> Option<Diagnostic> {
    let message = match draft.value_of("description") {
        None => "the skill has no description",
        Some(value) if value.is_blank() => "the description is empty",
        Some(value) if value.is_collection() => "the description is a list or a map, not text",
        Some(_) => return None,
    };
    let found = if first_paragraph(draft.slice(draft.body())).is_some() {
        Diagnostic::new(span, message).of(RuleId::MissingDescription)
    } else {
        let message = format!("{message}, and the body has no paragraph to use instead");
        Diagnostic::new(span, message).of(RuleId::NothingToList)
    };
    Some(
        found
            .help("Give `description` a sentence or two: what the skill does, and when to use it.")
            .needing_manual_fix(),
    )
}

fn too_long(file: &Context, span: Span) -> Option<Diagnostic> {
    let text = text(file.draft)?;
    let length = limits::length(text);
    let limit = file.options.max_description;
    if length <= limit {
        return None;
    }
    let shown = if limit == limits::DESCRIPTION {
        "1,024".to_owned()
    } else {
        format!("{limit} in `max-description`")
    };
    let mut message = format!(
        "the description has {length} characters, {} over the limit of {shown}",
        length - limit
    );
    let mut help = "Shorten it.".to_owned();
    if file.options.suggests_cuts {
        help += " `skillfmt --write` recommends a shorter text, and asks before it uses it.";
        let lost = compress::phrases_past(text, limits::DESCRIPTION);
        if !lost.is_empty() {
            let shown: Vec<String> = lost.iter().map(|phrase| shortened(phrase, 60)).collect();
            let past = if limit == limits::DESCRIPTION { "the limit" } else { "character 1,024" };
            message += &format!("; these trigger phrases come after {past}: {}", first_few(&shown));
        }
    }
    let found = Diagnostic::new(span, message).of(RuleId::DescriptionTooLong).help(help);
    Some(Diagnostic {
        affects_loaders: length > limits::DESCRIPTION,
        ..found.extent(Extent::Amount(length)).needing_manual_fix()
    })
}

/// Whether cuts are enabled and the description has an `<example>` block that can be cut.
pub fn has_example(doc: &Document, options: &Options) -> bool {
    options.suggests_cuts && text(doc).is_some_and(compress::has_example)
}

fn example(file: &Context, span: Span) -> Option<Diagnostic> {
    if !has_example(file.draft, file.options) {
        return None;
    }
    let message = "the description has an `<example>` block, which is meant for agent files";
    let help = "Move it to the body. `skillfmt --write` offers to cut it.";
    Some(
        Diagnostic::new(span, message)
            .of(RuleId::TagInDescription)
            .help(help)
            .at_most(Severity::Warning),
    )
}
