//! Whether measurable claims have a reference beside them. Nothing is fetched or run, and nothing
//! outside the skill's folder is read. A reference is not proof: its content is never judged.

mod claims;
mod dates;
mod sources;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::catalog;
use crate::catalog::{Regex, Rule, RuleId};
use crate::rules::markdown::{Heading, within};
use crate::rules::subject::Unresolved;
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, Subject};
use crate::syntax::Span;
use claims::{Claim, claims};
use sources::{Destination, Evidence};

pub fn effect_claims(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    about_claims(skill, claims(skill)?, |_| true, "is a measurable claim")
}

pub fn unreferenced_claims(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let has_none = |context| sources::within(skill, context).is_empty();
    about_claims(
        skill,
        claims(skill)?,
        has_none,
        "is a claim with no link or file beside it as evidence",
    )
}

pub fn claims_without_method(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let numeric = claims(skill)?.into_iter().filter(|claim| claim.is_numeric).collect();
    let has_none = |context| !has_method(skill, context);
    about_claims(skill, numeric, has_none, "does not say how it was measured")
}

/// Reports each claim for which `is_lacking` returns true, given its paragraph or list item. The
/// result is cached, because one paragraph may contain thousands of claims.
fn about_claims(
    skill: &Subject,
    claims: Vec<Claim>,
    is_lacking: impl Fn(Span) -> bool,
    what: &str,
) -> Option<Vec<Diagnostic>> {
    let (mut answers, mut hits) = (BTreeMap::new(), Vec::new());
    for Claim { span, context, .. } in claims {
        if *answers.entry(context).or_insert_with(|| is_lacking(context)) {
            let claim = span.of(skill.text);
            hits.push(Diagnostic::new(span, format!("{} {what}", excerpt(claim))).about([claim]));
        }
    }
    Some(hits)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Method {
    command: Regex,
    phrase: Regex,
}

static METHOD: LazyLock<Method> = LazyLock::new(|| catalog::settings(&RuleId::ClaimWithoutMethod));

fn has_method(skill: &Subject, context: Span) -> bool {
    let markdown = skill.markdown();
    let touches = |block: Span| {
        let between = Span::new(block.end.min(context.end), block.start.max(context.start));
        markdown.slice(between).trim().is_empty()
    };
    let first = markdown
        .code_blocks
        .partition_point(|block| block.span.end <= context.start)
        .saturating_sub(1);
    let blocks = markdown.code_blocks[first..]
        .iter()
        .enumerate()
        .take_while(|(index, block)| *index == 0 || touches(block.span));
    let code = blocks.filter(|(_, block)| touches(block.span)).map(|(_, block)| &block.code);
    let mut commands =
        code.chain(within(&markdown.inline_code, context).iter().map(|code| &code.target));
    commands.any(|code| METHOD.command.is_match(code))
        || METHOD.phrase.is_match(markdown.slice(context))
}

/// Reports each local path that the skill cites as evidence and for which `problem` returns a
/// message.
fn about_paths(
    skill: &Subject,
    problem: impl Fn(&str) -> Option<String>,
) -> Option<Vec<Diagnostic>> {
    skill.folder_on_disk()?;
    let hit = |source: Evidence| match &source.target {
        Destination::Path(path) => {
            let message = format!("{} {}", excerpt(path), problem(path)?);
            Some(Diagnostic::new(source.span, message).about([path]))
        }
        Destination::Url(_) => None,
    };
    Some(sources::all(skill)?.into_iter().filter_map(hit).collect())
}

pub fn bad_paths(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    about_paths(skill, |path| match skill.resolve(path) {
        Err(Unresolved::Outside) => Some("leads out of the skill's folder".to_owned()),
        Err(Unresolved::Missing) if sources::expand(skill, path) == 0 => {
            Some("does not exist".to_owned())
        }
        _ => None,
    })
}

pub fn wildcards(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    about_paths(skill, |path| {
        Some(sources::expand(skill, path))
            .filter(|files| *files > 1)
            .map(|files| format!("matches {files} files"))
    })
}

pub fn stale(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let own = dates::of_skill(skill)?;
    about_paths(skill, |path| {
        let date =
            dates::of_evidence(path, skill.open(path).as_ref().map_or("", |(_, text)| text))?;
        (date < own)
            .then(|| format!("is dated {date}, which is older than the skill's date, {own}"))
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Section {
    heading: Regex,
    placeholder: Regex,
}

static SECTION: LazyLock<Section> =
    LazyLock::new(|| catalog::settings(&RuleId::EmptyEvidenceSection));

pub fn empty_sections(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let content =
        |heading: &Heading| Span::new(heading.span.end, heading.section.end).of(skill.text);
    let empty = sources::evidence_headings(skill)
        .filter(|heading| SECTION.placeholder.is_match(content(heading)));
    let hit = |heading: &Heading| {
        let message = format!("the section {} is empty or a placeholder", excerpt(&heading.text));
        Diagnostic::new(heading.span, message)
    };
    Some(empty.map(hit).collect())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Urls {
    no_host: Regex,
    reserved: Regex,
    template: Regex,
}

static URLS: LazyLock<Urls> = LazyLock::new(|| catalog::settings(&RuleId::PlaceholderUrl));

pub fn placeholder_urls(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let problems = [
        (&URLS.no_host, "has no host"),
        (&URLS.reserved, "is on a domain reserved for examples"),
        (&URLS.template, "contains an unfilled placeholder"),
    ];
    let hit = |source: Evidence| {
        let Destination::Url(url) = &source.target else { return None };
        let (_, problem) = problems.iter().find(|(pattern, _)| pattern.is_match(url))?;
        Some(Diagnostic::new(source.span, format!("{} {problem}", excerpt(url))).about([url]))
    };
    Some(sources::all(skill)?.into_iter().filter_map(hit).collect())
}
