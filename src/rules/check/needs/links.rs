//! Checks for links to missing files, and to files that are not copied when the skill is installed.

use std::collections::HashSet;
use std::path::Path;

use super::mentions::{self, Base, Mention};
use super::places;
use crate::catalog::{Rule, RuleId};
use crate::rules::check::{found, structure};
use crate::rules::markdown::Markdown;
use crate::rules::wording::{count, excerpt};
use crate::rules::{Diagnostic, Extent, Subject, is_skill_file};
use crate::syntax::Span;

/// Keeps only the first link to each path.
fn distinct(links: impl Iterator<Item = Mention>) -> impl Iterator<Item = Mention> {
    let mut seen = HashSet::new();
    links.filter(move |link| seen.insert((link.base, link.path.clone())))
}

fn dead_link(link: &Mention) -> Diagnostic {
    let message = format!("the link leads to {}, which does not exist", excerpt(&link.path));
    Diagnostic::new(link.span, message).extent(Extent::Places(vec![link.span]))
}

/// Merges several findings into the first one. `ending` adds the number of the others to its
/// message.
fn merge(hits: &mut Vec<Diagnostic>, ending: impl FnOnce(String) -> String) {
    if hits.len() > 1 {
        let others = count(hits.len() - 1, "other linked file");
        hits[0].extent = Extent::Places(hits.iter().map(|hit| hit.span).collect());
        hits.truncate(1);
        hits[0].message += &ending(others);
    }
}

pub fn dead(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    if !mentions::may_have_links(skill.body()) {
        return found(None);
    }
    let folder = skill.folder_on_disk()?;
    let bases = places::bases(skill, Base::Relative);
    let has_own_rule = skill.entry.policy.rule(&RuleId::BrokenLink).is_some();
    let (mut inner, mut outer, mut elsewhere) = (Vec::new(), Vec::new(), Vec::new());
    for link in distinct(mentions::links(skill.markdown())) {
        match places::find(skill, &bases, &link.path) {
            Some(target) => elsewhere.extend(dead_in_linked_file(skill, &link, &target)),
            None if has_own_rule && structure::is_bundled(&link.path) => {}
            None if places::inside(&link.path).is_some() => inner.push(dead_link(&link)),
            None => outer.push(dead_link(&link)),
        }
    }
    // If a SKILL.md was copied without its folder, all its dead links are one problem.
    if inner.len().max(outer.len()) > 1 && skill.disk.entries(folder).len() == 1 {
        merge(&mut inner, |others| {
            format!("; the folder contains only this file, so it is also missing {others}")
        });
        merge(&mut outer, also_dead);
    }
    Some([inner, outer, elsewhere].concat())
}

fn also_dead(others: String) -> String {
    format!("; the same is true of {others}")
}

/// Reports the dead links in a linked Markdown file. They make one finding, because a page that was
/// copied from a website can have many.
fn dead_in_linked_file(skill: &Subject, link: &Mention, file: &Path) -> Option<Diagnostic> {
    if !link.path.ends_with(".md") || is_skill_file(file) || mentions::is_sample(&link.path) {
        return None;
    }
    let real = skill.disk.real_path(file)?;
    let mut own = places::own_folders(skill).chain(places::plugin_root(skill));
    let contains_it = |folder: &Path| {
        real.starts_with(folder)
            || skill.disk.real_path(folder).is_some_and(|it| real.starts_with(it))
    };
    if !own.any(contains_it) {
        return None;
    }
    let text = skill.disk.read(&real).ok().filter(|text| mentions::may_have_links(text))?;
    let mut bases = vec![file.parent()?, real.parent()?];
    bases.extend(places::bases(skill, Base::Relative));
    let markdown = Markdown::read(&text, Span::new(0, text.len()));
    let is_dead = |link: &Mention| {
        mentions::has_extension(&link.path) && places::find(skill, &bases, &link.path).is_none()
    };
    let dead = distinct(mentions::links(&markdown)).filter(is_dead);
    let mut hits: Vec<_> = dead.map(|link| dead_link(&link)).collect();
    merge(&mut hits, also_dead);
    Some(hits.pop()?.in_file((file.to_owned(), text.clone())))
}

/// Finds the `../` paths to existing files outside the skill. The boolean is true if the path also
/// leaves the plugin.
fn outer_paths(skill: &Subject) -> Option<Vec<(Mention, bool)>> {
    let body = skill.body();
    let starts_path =
        |at: usize| body[..at].ends_with(['(', '<', '/']) || body[..at].ends_with("]: ");
    if !memchr::memmem::find_iter(body.as_bytes(), "../").any(starts_path) {
        return Some(Vec::new());
    }
    skill.folder_on_disk()?;
    let named = mentions::in_text(skill.text, skill.markdown());
    let outer = mentions::links(skill.markdown())
        .chain(named)
        .filter(|one| places::inside(&one.path).is_none());
    let judge = |one: Mention| {
        let bases = places::bases(skill, one.base);
        let target = places::find(skill, &bases, &one.path)?;
        let is_own = places::own_folders(skill).any(|folder| target.starts_with(folder));
        let leaves = |root: &Path| {
            let as_installed = bases.first().map(|base| skill.disk.absolute(&base.join(&one.path)));
            as_installed.is_some_and(|it| !it.starts_with(root))
        };
        let leaves_plugin = places::plugin_root(skill).is_some_and(leaves);
        (!is_own).then_some((one, leaves_plugin))
    };
    Some(distinct(outer).filter_map(judge).collect())
}

fn leaving(one: &Mention, what: &str) -> Diagnostic {
    let path = one.typed();
    Diagnostic::new(one.span, format!("{} is outside the {what}", excerpt(&path))).about([path])
}

pub fn outside_plugin(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    places::plugin_root(skill)?;
    let outer = outer_paths(skill)?.into_iter().filter(|(_, leaves_plugin)| *leaves_plugin);
    Some(outer.map(|(one, _)| leaving(&one, "plugin")).collect())
}

pub fn outside_skill(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let outer = outer_paths(skill)?.into_iter().filter(|(_, leaves_plugin)| !leaves_plugin);
    Some(outer.map(|(one, _)| leaving(&one, "skill's folder")).collect())
}
