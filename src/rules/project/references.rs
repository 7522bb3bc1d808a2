//! Finding the places where a text calls a skill by name.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::catalog;
use crate::catalog::{Policy, Regex, RuleId, Severity, is_kebab_case};
use crate::rules::check::calls::is_negated;
use crate::rules::markdown::Markdown;
use crate::rules::{SourceFile, Subject};
use crate::syntax::Span;

pub const CALL_RULE: RuleId = RuleId::MissingSkill;
pub const MANUAL_RULE: RuleId = RuleId::ManualSkillCalled;
pub const SLASH_RULE: RuleId = RuleId::MissingCommand;

#[derive(Debug, Clone)]
pub struct Reference {
    pub rule: RuleId,
    pub name: String,
    pub span: Span,
    pub at_most: Severity,
    /// The file that contains the reference. `None` if it is in the skill's SKILL.md.
    pub file: Option<SourceFile>,
}

impl Reference {
    /// Whether its sentence says not to make the call. `own` is the text of the skill's own file.
    pub fn is_forbidden(&self, own: &str) -> bool {
        let text = self.file.as_ref().map_or(own, |file| &file.1);
        is_negated(&text[..self.span.start])
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Slashes {
    placeholder: Regex,
    command_words: HashSet<String>,
    path_words: HashSet<String>,
    path_leads: HashSet<String>,
    built_in: HashSet<String>,
    top_folders: HashSet<String>,
}

static SLASHES: LazyLock<Slashes> = LazyLock::new(|| catalog::settings(&RuleId::MissingCommand));

/// What to look for in one text.
struct Wanted {
    calls: bool,
    slashes: bool,
    at_most: Severity,
}

impl Wanted {
    /// If the skill is not installed here, a call of a missing skill is only a note, because the
    /// people who install it may have that skill.
    fn new(policy: &Policy, is_installed: bool) -> Self {
        let at_most = if is_installed { Severity::Warning } else { Severity::Note };
        let shown = |id| policy.wanted(id, at_most).is_some();
        Self {
            calls: shown(&CALL_RULE) || shown(&MANUAL_RULE),
            slashes: shown(&SLASH_RULE),
            at_most,
        }
    }

    fn in_other_file(&self, file: SourceFile) -> Vec<Reference> {
        let whole = Span::new(0, file.1.len());
        let mut found = self.calls(&file.1, whole);
        if self.slashes {
            found.extend(self.slashes(&Markdown::read(&file.1, whole)));
        }
        found
            .into_iter()
            .map(|reference| Reference { file: Some(file.clone()), ..reference })
            .collect()
    }

    fn calls(&self, text: &str, within: Span) -> Vec<Reference> {
        if !self.calls {
            return Vec::new();
        }
        let call = |at: usize| {
            let rest = &text[within.start + at + "Skill(".len()..];
            let quoted = rest
                .strip_prefix("skill:")
                .or(rest.strip_prefix("skill="))
                .unwrap_or(rest)
                .trim_start_matches(' ');
            let argument = quoted.strip_prefix(['"', '\''])?;
            let name =
                argument.split(|c: char| !c.is_alphanumeric() && c != '-' && c != ':').next()?;
            let is_whole = argument[name.len()..].starts_with(['"', '\''])
                && !text[..within.start + at].ends_with(char::is_alphanumeric);
            let start = text.len() - argument.len();
            (is_whole && is_name(name.split_once(':').map_or(name, |(_, own)| own)))
                .then(|| reference(CALL_RULE, name, start, self.at_most))
        };
        memchr::memmem::find_iter(within.of(text).as_bytes(), "Skill(").filter_map(call).collect()
    }

    /// Finds slash commands such as `/fix-bug` in the prose. To tell them from paths, the name must
    /// stand alone, and either contain a hyphen or be next to a word that suggests a command.
    fn slashes(&self, markdown: &Markdown) -> Vec<Reference> {
        let mut found = Vec::new();
        for span in markdown.prose() {
            let text = markdown.slice(span);
            for (at, _) in text.match_indices('/') {
                let name = text[at + 1..]
                    .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
                    .next()
                    .unwrap_or_default();
                if is_name(name) && is_command(&text[..at], name, &text[at + 1 + name.len()..]) {
                    found.push(reference(SLASH_RULE, name, span.start + at + 1, self.at_most));
                }
            }
        }
        found
    }
}

fn reference(rule: RuleId, name: &str, start: usize, at_most: Severity) -> Reference {
    let span = Span::new(start, start + name.len());
    Reference { rule, name: name.to_owned(), span, at_most, file: None }
}

/// Whether `name` could be one of the user's skills, and is not a placeholder or a built-in
/// command.
fn is_name(name: &str) -> bool {
    name.len() > 1
        && name.starts_with(char::is_alphabetic)
        && is_kebab_case(name)
        && !SLASHES.placeholder.is_match(name)
        && !SLASHES.built_in.contains(name)
}

/// Whether the text has `/name` or `Skill("name")`, with or without a plugin's prefix. `name` is a
/// known skill, so no extra test is needed to tell `/name` from a path such as `/tmp`.
pub fn calls_by_name(text: &str, name: &str) -> bool {
    text.match_indices(name).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + name.len()..]);
        let is_in_name = |c: char| c.is_alphanumeric() || c == '-';
        let before = before.strip_suffix(':').map_or(before, |it| it.trim_end_matches(is_in_name));
        let call = before.trim_end_matches(['"', '\'', ' ', '/']);
        let is_call =
            ["Skill(", "Skill(skill:", "Skill(skill="].iter().any(|it| call.ends_with(it));
        (is_call && after.starts_with(['"', '\'', ')', ' ', ':']))
            || before.strip_suffix('/').is_some_and(|before| stands_alone(before, after))
    })
}

/// Whether the `/name` between these texts is a word of its own, and not part of a path.
fn stands_alone(before: &str, after: &str) -> bool {
    let lead = before.strip_suffix('`').unwrap_or(before);
    let opens = lead.is_empty()
        || lead.ends_with(char::is_whitespace)
        || (lead.ends_with(['(', '*', '"']) && !lead.ends_with("]("));
    let rest = after.strip_prefix(['.', ',', ':']).unwrap_or(after);
    let closes = rest.is_empty()
        || rest.starts_with(char::is_whitespace)
        || rest.starts_with(['`', ')', '*', '"']);
    opens && closes
}

fn is_command(before: &str, name: &str, after: &str) -> bool {
    let lead = before.strip_suffix('`').unwrap_or(before);
    let word = |word: Option<&str>| {
        word.unwrap_or_default().trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()
    };
    let neighbours = [
        word(lead.split_whitespace().next_back()),
        word(after.trim_start_matches('`').split_whitespace().next()),
    ];
    let is_near = |list: &HashSet<String>| neighbours.iter().any(|word| list.contains(word));
    stands_alone(before, after)
        && !SLASHES.top_folders.contains(name)
        && !is_near(&SLASHES.path_words)
        && !SLASHES.path_leads.contains(&neighbours[0])
        && (name.contains('-') || is_near(&SLASHES.command_words))
}

pub fn in_skill(skill: &Subject) -> Vec<Reference> {
    let wanted = Wanted::new(&skill.entry.policy, skill.entry.skills_folder.is_installed());
    // Pass `true` for "installed", so that a broken call in SKILL.md itself is always a warning. It
    // runs whenever the skill does.
    let mut found = Wanted::new(&skill.entry.policy, true).calls(skill.text, skill.original.body());
    if !wanted.calls && !wanted.slashes {
        return found;
    }
    if wanted.slashes {
        found.extend(wanted.slashes(skill.markdown()));
    }
    let topics = skill
        .files()
        .iter()
        .filter(|file| file.ends_with(".md") && !file.ends_with("CHANGELOG.md"));
    found.extend(
        topics.filter_map(|file| skill.open(file)).flat_map(|file| wanted.in_other_file(file)),
    );
    found
}

/// The references in a rule or prompt file.
pub fn in_file(policy: &Policy, file: SourceFile) -> Vec<Reference> {
    Wanted::new(policy, true).in_other_file(file)
}
