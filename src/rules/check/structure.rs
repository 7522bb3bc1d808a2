//! The checks of `audit` that need more than a pattern.

use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;

use super::{found, found_if};
use crate::catalog;
use crate::catalog::{Regex, Rule, RuleId};
use crate::rules::markdown::{Markdown, local_path};
use crate::rules::subject::FieldValue;
use crate::rules::wording::{count, excerpt, thousands};
use crate::rules::{Diagnostic, SourceFile, Subject, tokens};
use crate::syntax::{Span, Value, lines};

/// Returns `None` if `items` is empty, so that the calling check counts as skipped, not as passed.
fn some<T>(items: impl Iterator<Item = T>) -> Option<impl Iterator<Item = T>> {
    let mut items = items.peekable();
    items.peek().is_some().then_some(items)
}

fn references<'a>(skill: &'a Subject) -> impl Iterator<Item = &'a String> {
    skill.files().iter().filter(|file| file.starts_with("references/") && !file.contains("/."))
}

fn documents<'a>(skill: &'a Subject) -> impl Iterator<Item = (&'a String, SourceFile)> {
    references(skill)
        .filter(|name| name.ends_with(".md"))
        .filter_map(|name| Some((name, skill.open(name)?)))
}

pub fn is_bundled(path: &str) -> bool {
    ["references/", "scripts/"].iter().any(|folder| path.starts_with(folder))
}

pub fn broken_links(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let local = skill
        .markdown()
        .links
        .iter()
        .filter_map(|link| Some((link.span, local_path(&link.target)?)));
    let bundled = some(local.filter(|(_, path)| is_bundled(path)))?;
    let folder = skill.folder_on_disk()?;
    let folders = [folder, skill.entry.real.parent().unwrap_or(folder)];
    let exists = |path: &str| folders.iter().any(|folder| skill.disk.exists(&folder.join(path)));
    let broken = bundled.filter(|(_, path)| !exists(path));
    let hit = |(span, path): (Span, String)| {
        Diagnostic::new(span, format!("the link leads to {}, which does not exist", excerpt(&path)))
            .about([path])
    };
    Some(broken.map(hit).collect())
}

pub fn nested_references(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let folder = skill.folder().join("references");
    let mut hits = Vec::new();
    for (_, file) in some(documents(skill))? {
        let leads_to_other = |path: &String| {
            let mut targets = [file.0.parent().unwrap_or(&folder), skill.folder()]
                .into_iter()
                .map(|base| skill.disk.absolute(&base.join(path)));
            targets.any(|target| {
                target.starts_with(&folder) && target != file.0 && skill.disk.is_file(&target)
            })
        };
        let markdown = Markdown::read(&file.1, Span::new(0, file.1.len()));
        for link in &markdown.links {
            let Some(path) = local_path(&link.target) else { continue };
            if path.ends_with(".md") && leads_to_other(&path) {
                let message = format!("this reference file links to another, {}", excerpt(&path));
                hits.push(Diagnostic::new(link.span, message).about([path]).in_file(file.clone()));
            }
        }
    }
    Some(hits)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Tags {
    tag: Regex,
    markup: Regex,
}

static TAGS: LazyLock<Tags> = LazyLock::new(|| catalog::settings(&RuleId::TagInValue));

pub fn tags(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    fn texts(value: &Value) -> Vec<&str> {
        match value.bare() {
            Value::List(items) => items.iter().flat_map(texts).collect(),
            Value::Map(entries) => entries.iter().flat_map(|(_, value)| texts(value)).collect(),
            other => other.text().into_iter().collect(),
        }
    }
    skill.draft()?;
    let hit = |field: FieldValue| {
        // `argument-hint` normally has placeholders such as `<file>`, so report only real markup
        // there.
        let pattern = if field.key == "argument-hint" { &TAGS.markup } else { &TAGS.tag };
        let tag = texts(field.value)
            .into_iter()
            .find_map(|text| Some(&text[pattern.find_iter(text).next()?]))?;
        let message = format!("{} contains the tag {}", excerpt(field.key), excerpt(tag));
        Some(Diagnostic::new(field.span, message).about([tag]))
    };
    Some(skill.fields().filter(|field| field.key != "description").filter_map(hit).collect())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Body {
    lines: usize,
    tokens: usize,
}

static BODY: LazyLock<Body> = LazyLock::new(|| catalog::settings(&RuleId::LongBody));

pub fn long_body(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let limit = BODY.lines;
    let first_past = lines(skill.text, skill.original.body()).nth(limit);
    let by_lines = first_past.map(|line| {
        let length = skill.body().lines().count();
        let message = format!("the body has {length} lines, over the recommended limit of {limit}");
        Diagnostic::new(line.content, message)
    });
    found(by_lines.or_else(|| too_many_tokens(skill)))
}

fn too_many_tokens(skill: &Subject) -> Option<Diagnostic> {
    let limit = skill.entry.policy.body_tokens.unwrap_or(BODY.tokens);
    let total = Some(tokens::estimate(skill.body())).filter(|total| *total > limit)?;
    let (total, limit) = (thousands(total), thousands(limit));
    let message =
        format!("the body has about {total} tokens, over the recommended limit of {limit}");
    let first = lines(skill.text, skill.original.body()).find(|it| !it.text.trim().is_empty())?;
    Some(Diagnostic::new(first.content, message))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Headless {
    lines: usize,
    top: usize,
}

static HEADLESS: LazyLock<Headless> =
    LazyLock::new(|| catalog::settings(&RuleId::ReferenceWithoutHeading));

pub fn headless_references(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let (longest, top) = (HEADLESS.lines, HEADLESS.top);
    let long = some(
        documents(skill).map(|(_, file)| file).filter(|(_, text)| text.lines().count() > longest),
    )?;
    let has_heading = |text: &str| {
        let end =
            lines(text, Span::new(0, text.len())).take(top).last().map_or(0, |line| line.next());
        !Markdown::read(text, Span::new(0, end)).headings.is_empty()
    };
    let message = format!("this file has over {longest} lines, and no heading in its first {top}");
    Some(
        long.filter(|(_, text)| !has_heading(text))
            .map(|file| Diagnostic::new(Span::at(0), &message).in_file(file))
            .collect(),
    )
}

fn unmentioned<'a>(skill: &'a Subject) -> Option<impl Iterator<Item = &'a String>> {
    let is_mentioned = |file: &str| {
        let name = file.rsplit('/').next().unwrap_or(file);
        skill.body().contains(name) || skill.body().contains(&name.replace(' ', "%20"))
    };
    Some(some(references(skill))?.filter(move |file| !is_mentioned(file)))
}

pub fn unmentioned_references(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let report = |file: &String| {
        Diagnostic::new(Span::at(0), format!("the body never mentions {}", excerpt(file)))
            .about([file])
    };
    Some(unmentioned(skill)?.map(report).collect())
}

pub fn unmentioned_count(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let number = unmentioned(skill)?.count();
    let all = count(references(skill).count(), "reference file");
    let message = format!("the body never mentions {number} of {all}");
    found_if(number > 0, || Diagnostic::new(Span::at(0), message))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Phases {
    phases: usize,
    phase: Regex,
    gate: Regex,
}

static PHASES: LazyLock<Phases> = LazyLock::new(|| catalog::settings(&RuleId::PhaseWithoutGate));

pub fn phases(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let markdown = skill.markdown();
    let phases: Vec<_> =
        markdown.headings.iter().filter(|heading| PHASES.phase.is_match(&heading.text)).collect();
    let open = phases.iter().filter(|phase| !PHASES.gate.is_match(markdown.slice(phase.section)));
    (phases.len() >= PHASES.phases).then(|| {
        open.map(|phase| {
            Diagnostic::new(
                phase.span,
                format!(
                    "the phase {} does not say what must be true before the next one starts",
                    excerpt(&phase.text)
                ),
            )
        })
        .collect()
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Destruction {
    lines: usize,
    command: Regex,
    confirmation: Regex,
}

static DESTRUCTION: LazyLock<Destruction> =
    LazyLock::new(|| catalog::settings(&RuleId::UnconfirmedDestruction));

pub fn destructive(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let rows: Vec<_> = lines(skill.text, skill.markdown().body).collect();
    let reach = DESTRUCTION.lines;
    let command = |(index, row): (usize, &crate::syntax::Line)| {
        Some((index, row.content, DESTRUCTION.command.find_iter(row.text).next()?))
    };
    let is_guarded = |index: usize| {
        rows.iter()
            .take(index + reach + 1)
            .skip(index.saturating_sub(reach))
            .any(|row| DESTRUCTION.confirmation.is_match(row.text))
    };
    let unguarded = some(rows.iter().enumerate().filter_map(command))?
        .filter(|(index, ..)| !is_guarded(*index));
    let hit = |(_, row, range): (usize, Span, std::ops::Range<usize>)| {
        let span = Span::new(row.start + range.start, row.start + range.end);
        let command = excerpt(span.of(skill.text));
        Diagnostic::new(span, format!("{command} is destructive, and nothing within {reach} lines asks the user to confirm it"))
            .about([span.of(skill.text)])
    };
    Some(unguarded.map(hit).collect())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Shared {
    file: Regex,
}

static SHARED: LazyLock<Shared> = LazyLock::new(|| catalog::settings(&RuleId::MissingSharedFile));

pub fn shared_files(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let (body, start) = (skill.body(), skill.original.body().start);
    let (named, own) = (some(SHARED.file.find_iter(body))?, skill.folder_on_disk()?);
    let exists = |name: &str| {
        own.ancestors().take(3).any(|folder: &Path| skill.disk.exists(&folder.join(name)))
    };
    let missing = named.filter(|range| !exists(&body[range.clone()]));
    let hit = |range: std::ops::Range<usize>| {
        let span = Span::new(start + range.start, start + range.end);
        let name = &body[range];
        Diagnostic::new(span, format!("{} does not exist", excerpt(name))).about([name])
    };
    Some(missing.map(hit).collect())
}
