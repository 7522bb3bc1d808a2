//! Runs the checks that are defined only by a TOML table, with no Rust function of their own.

use std::borrow::Cow;

use super::found_if;
use super::listing;
use crate::catalog::{Action, Match, Part, Rule};
use crate::rules::wording::{excerpt, shortened, uncapitalized};
use crate::rules::{Diagnostic, Extent, Subject};
use crate::syntax::{Span, Value};

pub fn check(skill: &Subject, rule: &Rule) -> Option<Vec<Diagnostic>> {
    match &rule.action {
        Action::Require { field } => {
            skill.draft()?;
            found_if(skill.field(field).is_none(), || {
                Diagnostic::new(skill.span_of(field), format!("`{field}` is missing or empty"))
            })
        }
        Action::MaxLength { field, limit } => {
            let length = skill.text_of(field)?.chars().count();
            found_if(length > *limit, || {
                let over = length - limit;
                let message =
                    format!("`{field}` has {length} characters, {over} over the limit of {limit}");
                Diagnostic::new(skill.span_of(field), message).extent(Extent::Amount(length))
            })
        }
        Action::OneOf { field, values } if values.is_empty() => {
            one_of(skill, field, &skill.entry.kind.find(field)?.values)
        }
        Action::OneOf { field, values } => one_of(skill, field, values),
        Action::Pattern { applies, expect, forbid } => {
            pattern(skill, rule, applies, expect, forbid)
        }
        _ => None,
    }
}

pub fn one_of(skill: &Subject, field: &str, values: &[String]) -> Option<Vec<Diagnostic>> {
    let value = skill.text_of(field)?;
    found_if(!values.iter().any(|known| known == value), || {
        let message =
            format!("`{field}` is {}, which is not one of: {}", excerpt(value), values.join(", "));
        Diagnostic::new(skill.span_of(field), message).about([value])
    })
}

fn pattern(
    skill: &Subject,
    rule: &Rule,
    applies: &[Match],
    expect: &[Match],
    forbid: &[Match],
) -> Option<Vec<Diagnostic>> {
    let is_field = |one: &Match| matches!(one.part, Part::Field(_) | Part::Listing);
    if !applies.iter().chain(expect).chain(forbid).all(|one| is_known(skill, &one.part)) {
        return None;
    }
    let causes: Vec<Span> =
        applies.iter().map(|one| Some(matches(skill, one).first()?.0)).collect::<Option<_>>()?;
    let message = match rule.message.trim_end_matches('.') {
        "" => format!("this file breaks the rule `{}`", rule.id),
        sentence => uncapitalized(sentence),
    };
    let forbidden = forbid.iter().flat_map(|one| matches(skill, one));
    let mut hits: Vec<Diagnostic> = forbidden
        .map(|(span, text)| {
            Diagnostic::new(span, format!("{message}: {}", excerpt(&text))).about([text])
        })
        .collect();
    if let Some(first) =
        expect.first().filter(|_| expect.iter().all(|one| matches(skill, one).is_empty()))
    {
        let field =
            pieces(skill, &first.part).first().filter(|_| is_field(first)).map(|piece| piece.span);
        let span = causes.first().copied().or(field).unwrap_or(Span::at(0));
        hits.push(Diagnostic::new(span, message));
    }
    Some(hits)
}

fn is_known(skill: &Subject, part: &Part) -> bool {
    match part {
        Part::Field(_) | Part::Listing => skill.draft().is_some(),
        Part::Frontmatter => skill.original.outline.frame().is_some(),
        Part::Folder => skill.folder().file_name().is_some(),
        Part::Files => skill.folder_on_disk().is_some(),
        _ => true,
    }
}

/// A text to search, and where it is in the file.
struct Piece<'a> {
    text: Cow<'a, str>,
    span: Span,
    /// Whether the text is the file's own bytes, so that a match has an exact position.
    is_source: bool,
}

/// Returns the span and text of each match, or nothing if there are fewer than `wanted.times`.
fn matches(skill: &Subject, wanted: &Match) -> Vec<(Span, String)> {
    /// More matches would add nothing, and the limit bounds the work.
    const MOST: usize = 100;
    let pieces = pieces(skill, &wanted.part);
    let found = pieces.iter().flat_map(|piece| {
        wanted.regex.find_iter(&piece.text).map(move |range| {
            let exact = Span::new(piece.span.start + range.start, piece.span.start + range.end);
            (if piece.is_source { exact } else { piece.span }, shortened(&piece.text[range], 80))
        })
    });
    let found: Vec<_> = found.take(MOST.max(wanted.times)).collect();
    if found.len() >= wanted.times { found } else { Vec::new() }
}

fn pieces<'a>(skill: &'a Subject, part: &'a Part) -> Vec<Piece<'a>> {
    let source = |span: Span| Piece { text: span.of(skill.text).into(), span, is_source: true };
    let at = |span: Span, text: Cow<'a, str>| Piece { text, span, is_source: false };
    let headings = || skill.markdown().headings.iter();
    match part {
        Part::Text => vec![source(Span::new(0, skill.text.len()))],
        Part::Frontmatter => vec![source(skill.original.inner())],
        Part::Body => vec![source(skill.original.body())],
        Part::Prose => skill.markdown().prose().map(source).collect(),
        Part::Headings => {
            headings().map(|heading| at(heading.span, heading.text.as_str().into())).collect()
        }
        Part::Sections => headings().map(|heading| source(heading.section)).collect(),
        Part::Languages => skill
            .markdown()
            .code_blocks
            .iter()
            .map(|block| at(block.span, block.language.as_str().into()))
            .collect(),
        Part::Listing => vec![at(skill.span_of("description"), skill.listing().into())],
        Part::Offer => {
            vec![at(skill.span_of("description"), listing::offer(&skill.listing()).into())]
        }
        Part::Folder => vec![at(Span::at(0), skill.folder_name().into())],
        Part::Files => skill.files().iter().map(|file| at(Span::at(0), file.into())).collect(),
        Part::Field(key) => {
            let Some(field) = skill.field(key) else { return Vec::new() };
            let values = if let Value::List(items) = field.value.bare() {
                items.as_slice()
            } else {
                std::slice::from_ref(field.value)
            };
            values
                .iter()
                .filter_map(Value::scalar)
                .map(|text| at(field.span, text.into()))
                .collect()
        }
    }
}
