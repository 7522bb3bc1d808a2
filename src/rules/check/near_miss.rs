//! Names of tools and models that look like a typing mistake for a real one. New ones appear
//! often, so a name that is merely unknown is not reported.

use std::sync::LazyLock;

use serde::Deserialize;

use super::found;
use crate::catalog;
use crate::catalog::{Action, Rule, RuleId, list_items};
use crate::rules::wording::{excerpt, listed};
use crate::rules::{Diagnostic, Subject};

/// Returns the name in `known` that `typed` is probably a misspelling of. `None` if `typed` is
/// correct, or is not close to any.
pub fn meant<'a>(typed: &str, known: &'a [String]) -> Option<&'a str> {
    if known.iter().any(|name| name == typed) {
        return None;
    }
    let letters = typed.replace(['_', '-'], "").to_lowercase();
    // In a name of under 5 letters, one different letter often makes another real word. There, only
    // swapped or doubled letters count as a typo, as in `Raed` or `Reead`.
    let typo_count = |name: &str| {
        let most = name.len().min(10) / 5;
        if letters.chars().count().abs_diff(name.len()) > most.max(1) {
            return None;
        }
        let name = name.to_lowercase();
        let distance = strsim::osa_distance(&letters, &name);
        let is_swap = distance == 1 && strsim::levenshtein(&letters, &name) == 2;
        let is_doubled = distance == 1 && undoubled(&letters) == undoubled(&name);
        if distance <= most || is_swap || is_doubled { Some(distance) } else { None }
    };
    let near = known.iter().filter_map(|name| Some((typo_count(name)?, name.as_str())));
    near.min().map(|(_, name)| name)
}

fn undoubled(word: &str) -> Vec<char> {
    let mut letters: Vec<char> = word.chars().collect();
    letters.dedup();
    letters
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Tools {
    newer: Vec<String>,
}

/// All known tool names: the list in the rule `tools-to-allowed-tools`, plus newer tools.
pub fn known_tools() -> &'static [String] {
    static TOOLS: LazyLock<Vec<String>> = LazyLock::new(|| {
        let Tools { newer } = catalog::settings(&RuleId::MisspelledTool);
        let pass = catalog::passes().iter().find(|rule| rule.id == RuleId::ToolsToAllowedTools);
        match pass.map(|rule| &rule.action) {
            Some(Action::Rename { items, .. }) => [items.clone(), newer].concat(),
            _ => newer,
        }
    });
    &TOOLS
}

pub fn tools(file: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    const KEYS: [&str; 4] = ["allowed-tools", "disallowed-tools", "tools", "disallowedTools"];
    let folder = &file.entry.skills_folder;
    let is_for_claude = folder.is_claude || folder.plugin.is_some() || !file.entry.kind.is_skill();
    let keys = KEYS.iter().filter(|key| file.entry.kind.find(key).is_some());
    let mut hits = Vec::new();
    for field in keys.filter_map(|key| file.field(key)) {
        let names = list_items(field.value).unwrap_or_default();
        let names = names.into_iter().filter_map(|item| item.split(['(', ' ', ',']).next());
        let mut typos: Vec<_> =
            names.filter_map(|name| Some((name, meant(name, known_tools())?))).collect();
        typos.dedup();
        let is_foreign = |name: &str| !is_for_claude && !name.starts_with(char::is_uppercase);
        let is_doubtful = typos.iter().all(|(name, _)| is_foreign(name));
        let typed: Vec<&str> = typos.iter().map(|(name, _)| *name).collect();
        let intended: Vec<&str> = typos.iter().map(|(_, tool)| *tool).collect();
        if !typos.is_empty() {
            let noun = if typos.len() == 1 { "tool" } else { "tools" };
            let (unknown, intended) = (listed(&typed), listed(&intended));
            let message =
                format!("unknown {noun} {unknown} in `{}`; did you mean {intended}?", field.key);
            hits.push(Diagnostic::new(field.span, message).about(typed).note_if(is_doubtful));
        }
    }
    Some(hits)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Models {
    names: Vec<String>,
}

static MODELS: LazyLock<Models> = LazyLock::new(|| catalog::settings(&RuleId::MisspelledModel));

pub fn model(file: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let typed = file.text_of("model")?.to_lowercase();
    let mut words = typed.split(|c: char| !c.is_alphabetic());
    let typo = words.find_map(|word| Some((word, meant(word, &MODELS.names)?)));
    found(typo.map(|(word, name)| {
        Diagnostic::new(
            file.span_of("model"),
            format!("unknown name {} in `model`; did you mean `{name}`?", excerpt(word)),
        )
    }))
}
