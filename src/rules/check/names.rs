//! Names with look-alike characters, and names of skills that come with Claude Code.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde::Deserialize;
use unicode_normalization::UnicodeNormalization;
use unicode_security::MixedScript;

use super::found;
use crate::catalog;
use crate::catalog::{Rule, RuleId};
use crate::rules::{Diagnostic, Source, Subject};

pub fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{feff}')
}

fn is_dash(c: char) -> bool {
    matches!(c, '\u{2010}'..='\u{2015}' | '\u{2212}')
}

/// Normalises a name as Claude Code does when it compares synced skills. Case, spaces, invisible
/// characters and the type of dash make no difference.
pub fn folded(name: &str) -> String {
    let visible = name.nfkc().filter(|&c| !c.is_whitespace() && !is_invisible(c));
    visible.map(|c| if is_dash(c) { '-' } else { c }).flat_map(char::to_lowercase).collect()
}

pub fn lookalike(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let name = skill.text_of("name")?;
    let is_mixed = |word: &&str| !word.is_single_script();
    let mimics_ascii = |c: char| unicode_security::skeleton(&c.to_string()).all(|c| c.is_ascii());
    let odd = name.chars().filter(|c| !c.is_ascii()).find(|&c| {
        let in_mixed_word = || name.split('-').filter(is_mixed).any(|word| word.contains(c));
        is_invisible(c)
            || is_dash(c)
            || c.is_whitespace()
            || c.nfkc().all(|plain| plain.is_ascii())
            || (mimics_ascii(c) && in_mixed_word())
    });
    let message = |c: char| {
        let code = format!("U+{:04X}", u32::from(c));
        if is_invisible(c) || c.is_whitespace() {
            return format!("the name contains {code}, which is invisible or looks like a space");
        }
        format!("the name contains `{c}` ({code}), which only looks like an ASCII character")
    };
    found(odd.map(|c| Diagnostic::new(skill.span_of("name"), message(c))))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Bundled {
    bundled: HashSet<String>,
    /// Other names for the bundled skills, each written as `ALIAS=NAME`.
    aliases: Vec<String>,
}

static BUNDLED: LazyLock<Bundled> = LazyLock::new(|| catalog::settings(&RuleId::OverridesBundled));

pub fn is_bundled(name: &str) -> bool {
    BUNDLED.bundled.contains(name)
}

pub fn overrides_bundled(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let name = skill.text_of("name").map_or_else(|| skill.folder_name(), str::to_owned);
    if !is_bundled(&name) || skill.entry.skills_folder.source == Source::Plugin {
        return found(None);
    }
    let alias =
        BUNDLED.aliases.iter().find_map(|pair| pair.strip_suffix(name.as_str())?.strip_suffix('='));
    let hit = |rest: &str| {
        let message = format!("`{name}` replaces a skill that Claude Code bundles{rest}");
        Diagnostic::new(skill.span_of("name"), message)
    };
    found(Some(match alias {
        Some(alias) if skill.entry.skills_folder.is_claude => {
            hit(&format!(", but /{alias} still runs the bundled one"))
        }
        Some(alias) => {
            hit(&format!(" once it is installed, but /{alias} will still run the bundled one"))
                .note_if(true)
        }
        None => hit("").note_if(true),
    }))
}
