//! Finds calls of subagents, and inline shell commands, that Claude Code would refuse to run.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;

use super::found;
use super::shell::lexer;
use crate::catalog;
use crate::catalog::{Regex, Rule, RuleId, list_items};
use crate::rules::plugin::{self, Component};
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, Subject};
use crate::syntax::{Document, Span};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Agents {
    /// Matches a call up to the start of the agent's name.
    call: Regex,
    built_in: Vec<String>,
}

static AGENTS: LazyLock<Agents> = LazyLock::new(|| catalog::settings(&RuleId::UnprefixedAgent));

pub fn unprefixed_agent(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let folder = &skill.entry.skills_folder;
    let (plugin, root) = (folder.plugin.as_ref()?, folder.root.as_ref()?);
    let (body, start) = (skill.body(), skill.original.body().start);
    if !body.contains("subagent_type") {
        return found(None);
    }
    let mut unreported = agent_names(skill, root);
    let hit = |call: std::ops::Range<usize>| {
        let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | ':');
        let name = body[call.end..].split(|c| !is_in_name(c)).next()?;
        let is_built_in = AGENTS.built_in.iter().any(|it| it == name);
        if is_built_in || is_negated(&body[..call.start]) || !unreported.remove(name) {
            return None;
        }
        let span = Span::new(start + call.end, start + call.end + name.len());
        let message = format!(
            "the plugin's agent {} is called without the plugin's name as a prefix",
            excerpt(name)
        );
        let help = format!("Write {}.", excerpt(&format!("{}:{name}", plugin.name)));
        Some(Diagnostic::new(span, message).help(help).about([name]))
    };
    Some(AGENTS.call.find_iter(body).filter_map(hit).collect())
}

/// Whether the last sentence of `before` has a negation near its end, as in "Do not call".
pub fn is_negated(before: &str) -> bool {
    const NEGATIONS: [&str; 5] = ["not", "never", "cannot", "don't", "can't"];
    let sentence = before.rsplit(['\n', '.', ';']).next().unwrap_or_default();
    // In "If it does not pass, call ...", the negation belongs to the condition.
    let is_condition =
        |start: &str| start.split(' ').any(|it| matches!(it, "If" | "if" | "When" | "when"));
    let sentence = sentence
        .split_once(',')
        .filter(|(start, _)| is_condition(start))
        .map_or(sentence, |it| it.1);
    let mut words = sentence.rsplit(|c: char| !c.is_alphabetic() && c != '\'').take(12);
    words.any(|word| NEGATIONS.contains(&&*word.to_lowercase()))
}

/// The names of the agents that the plugin at `root` loads.
fn agent_names(skill: &Subject, root: &Path) -> HashSet<String> {
    let name = |file: &Path| {
        let text = skill.disk.read(file).ok()?;
        let doc = Document::parse(&*text);
        let own = doc.value_of("name").and_then(|name| name.scalar());
        own.or(file.file_stem()?.to_str()).map(str::to_owned)
    };
    let places = match plugin::around(root, skill.disk).iter().find(|it| it.root == root) {
        Some(layout) => layout.places(Component::Agents).to_vec(),
        None => vec![root.join("agents")],
    };
    let files = places.into_iter().flat_map(|place| match skill.disk.is_dir(&place) {
        true => skill.disk.entries(&place),
        false => vec![place],
    });
    files
        .filter(|it| it.extension().is_some_and(|end| end == "md"))
        .filter_map(|it| name(&it))
        .collect()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Commands {
    /// Commands that need no approval, or that are too complex to check.
    unjudged: Regex,
}

static COMMANDS: LazyLock<Commands> =
    LazyLock::new(|| catalog::settings(&RuleId::UnapprovedCommand));

pub fn unapproved_command(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let body = skill.body();
    let has_mark = |at: usize| body[at + 1..].starts_with('`') || body[..at].ends_with("```");
    if !memchr::memchr_iter(b'!', body.as_bytes()).any(has_mark) {
        return found(None);
    }
    // If the frontmatter is unreadable, `allowed-tools` is unknown, so skip the check.
    if skill.draft().is_none() && skill.original.outline.frame().is_some() {
        return None;
    }
    let folder = &skill.entry.skills_folder;
    if !folder.may_be_read_by_claude() || skill.text_of("shell") == Some("powershell") {
        return None;
    }
    let own = skill.field("allowed-tools").and_then(|field| list_items(field.value));
    let mut grants: Vec<String> = own.into_iter().flatten().map(str::to_owned).collect();
    grants.extend(grants_in_settings(skill));
    let hit = |(span, script): (Span, &str)| {
        let is_refused = |command: &String| {
            !COMMANDS.unjudged.is_match(command) && !grants.iter().any(|it| covers(it, command))
        };
        if grants.iter().any(|grant| covers_whole(grant, script)) {
            return None;
        }
        let command = simple_commands(script).find(is_refused)?;
        let message =
            format!("`allowed-tools` does not cover the inline command {}", excerpt(&command));
        Some(Diagnostic::new(span, message).about([command]))
    };
    Some(inline_commands(skill).into_iter().filter_map(hit).collect())
}

/// Finds the commands that Claude Code runs when it loads the skill: each `` !`command` `` in
/// prose, and each code block whose language is `!`.
fn inline_commands<'a>(skill: &'a Subject) -> Vec<(Span, &'a str)> {
    /// A limit, because each command is compared with every allowed tool.
    const MOST: usize = 100;
    let markdown = skill.markdown();
    let is_marked = |span: Span| {
        let before = skill.text[..span.start].strip_suffix('!');
        before.is_some_and(|before| before.ends_with(char::is_whitespace))
    };
    let inline = markdown.inline_code.iter().filter(|code| is_marked(code.span));
    let blocks = markdown.code_blocks.iter().filter(|block| block.language == "!");
    let blocks = blocks.map(|block| (block.span, block.code.as_str()));
    inline.map(|code| (code.span, code.target.as_str())).chain(blocks).take(MOST).collect()
}

/// The commands of a script, without their redirections.
fn simple_commands(script: &str) -> impl Iterator<Item = String> {
    lexer::commands(script).into_iter().map(|command| {
        let words = command.words.iter().map(|word| word.text.as_str());
        let is_argument =
            |word: &&str| !word.trim_start_matches(['1', '2', '&']).starts_with(['>', '<']);
        words.take_while(is_argument).collect::<Vec<_>>().join(" ")
    })
}

/// Reads `permissions.allow` from the settings in the `.claude` folder where the skill is
/// installed.
fn grants_in_settings(skill: &Subject) -> Vec<String> {
    let folder = &skill.entry.skills_folder;
    let Some(root) = folder.root.as_ref().filter(|_| folder.is_installed()) else {
        return Vec::new();
    };
    let allowed = |name: &str| -> Option<Vec<String>> {
        let text = skill.disk.read(&root.join(".claude").join(name)).ok()?;
        let settings: serde_json::Value = serde_json::from_str(&text).ok()?;
        Vec::deserialize(settings.pointer("/permissions/allow")?).ok()
    };
    ["settings.json", "settings.local.json"].into_iter().filter_map(allowed).flatten().collect()
}

fn pattern_of(grant: &str) -> Option<&str> {
    if grant == "Bash" { Some("*") } else { grant.strip_prefix("Bash(")?.strip_suffix(')') }
}

/// Whether `grant` names the whole script exactly, as `Bash(ls | wc -l)` does for `ls | wc -l`.
fn covers_whole(grant: &str, script: &str) -> bool {
    pattern_of(grant) == Some(script.trim())
}

/// Whether `grant` allows `command`. To avoid false alarms, it ignores quotes and the space before
/// a final `*`.
fn covers(grant: &str, command: &str) -> bool {
    let Some(pattern) = pattern_of(grant) else { return false };
    let unquoted = |text: &str| text.replace(['"', '\''], "");
    let (pattern, command) = (unquoted(pattern), unquoted(command));
    let prefix = pattern.strip_suffix(":*").or(pattern.strip_suffix(" *"));
    let is_open = prefix.is_some() || pattern.contains('*');
    let mut parts = prefix.unwrap_or(&pattern).split('*');
    let rest = command.strip_prefix(parts.next().unwrap_or_default());
    let rest =
        rest.and_then(|rest| parts.try_fold(rest, |rest, part| Some(rest.split_once(part)?.1)));
    // The value of a `$` argument is unknown, so it is assumed to be allowed.
    rest.is_some_and(|rest| is_open || rest.is_empty() || rest.starts_with(" $"))
}
