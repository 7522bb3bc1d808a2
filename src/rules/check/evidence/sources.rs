//! The URLs and local paths that a skill offers as evidence.

use std::sync::LazyLock;

use globset::GlobBuilder;
use serde::Deserialize;

use super::claims::claims;
use crate::catalog;
use crate::catalog::{Regex, RuleId};
use crate::rules::markdown::{Heading, local_path};
use crate::rules::{Subject, markdown};
use crate::syntax::Span;

pub struct Evidence {
    pub target: Destination,
    pub span: Span,
}

pub enum Destination {
    Url(String),
    Path(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Patterns {
    url: Regex,
    path: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| catalog::settings(&RuleId::EvidencePath));

/// Collects the links and URLs in the prose. A plain path counts only near a claim or in an
/// evidence section, because elsewhere it usually means a file in the user's project.
pub fn all(skill: &Subject) -> Option<Vec<Evidence>> {
    let mut places: Vec<Span> = claims(skill)?
        .iter()
        .map(|claim| claim.context)
        .chain(evidence_headings(skill).map(|heading| heading.section))
        .collect();
    places.dedup();
    let mut sources: Vec<Evidence> = skill
        .markdown()
        .passages
        .iter()
        .flat_map(|passage| explicit(skill, passage.span))
        .collect();
    sources.extend(places.into_iter().flat_map(|place| bare_paths(skill, place)));
    sources.sort_by_key(|source| source.span.start);
    sources.dedup_by(|later, earlier| later.span.overlaps(earlier.span));
    Some(sources)
}

pub fn within(skill: &Subject, span: Span) -> Vec<Evidence> {
    explicit(skill, span).into_iter().chain(bare_paths(skill, span)).collect()
}

pub fn evidence_headings<'a>(skill: &'a Subject) -> impl Iterator<Item = &'a Heading> {
    let is_evidence = |heading: &&Heading| super::SECTION.heading.is_match(&heading.text);
    skill.markdown().headings.iter().filter(is_evidence)
}

fn explicit(skill: &Subject, span: Span) -> Vec<Evidence> {
    let link = |link: &markdown::Link| {
        let target = if link.target.starts_with("http") && link.target.contains("://") {
            Destination::Url(link.target.clone())
        } else {
            Destination::Path(local_path(&link.target)?)
        };
        Some(Evidence { target, span: link.span })
    };
    let urls = matches(skill, span, &PATTERNS.url)
        .map(|span| Evidence { target: Destination::Url(span.of(skill.text).to_owned()), span });
    markdown::within(&skill.markdown().links, span).iter().filter_map(link).chain(urls).collect()
}

fn bare_paths(skill: &Subject, span: Span) -> Vec<Evidence> {
    let starts_word = |found: &Span| {
        !skill.text[..found.start]
            .ends_with(|c: char| c.is_alphanumeric() || ":/.-_$~}>".contains(c))
    };
    let path = |span: Span| {
        Some(Evidence { target: Destination::Path(local_path(span.of(skill.text))?), span })
    };
    matches(skill, span, &PATTERNS.path).filter(starts_word).filter_map(path).collect()
}

/// The matches of a pattern outside code. Inline code counts if it contains only the match.
fn matches<'a>(
    skill: &'a Subject,
    span: Span,
    pattern: &'a Regex,
) -> impl Iterator<Item = Span> + 'a {
    let markdown = skill.markdown();
    let ranges = pattern.find_iter(span.of(skill.text));
    ranges.map(move |range| Span::new(span.start + range.start, span.start + range.end)).filter(
        move |found| {
            let code =
                markdown::within(&markdown.inline_code, Span::new(span.start, found.start + 1))
                    .last()
                    .filter(|code| code.span.overlaps(*found));
            let block = markdown
                .code_blocks
                .get(markdown.code_blocks.partition_point(|block| block.span.end <= found.start));
            code.is_none_or(|code| code.target.trim() == found.of(skill.text))
                && !block.is_some_and(|block| block.span.overlaps(*found))
        },
    )
}

/// How many of the skill's files a path with `*` matches. `?` and `**` are ordinary characters.
pub fn expand(skill: &Subject, path: &str) -> usize {
    if !path.contains('*') || path.contains("**") {
        return 0;
    }
    let pattern = path.split('*').map(globset::escape).collect::<Vec<_>>().join("*");
    let Ok(glob) = GlobBuilder::new(&pattern)
        .literal_separator(true)
        .build()
        .map(|glob| glob.compile_matcher())
    else {
        return 0;
    };
    skill.files().iter().filter(|file| glob.is_match(file) && skill.resolve(file).is_ok()).count()
}
