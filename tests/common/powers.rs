//! The promise that permissions never widen unseen. The fuzz target uses this too.
//!
//! It reads the fields with yaml-rust2's own loader, and shares no code with skillfmt.

use std::collections::BTreeSet;

use skillfmt::{Config, Formatted, Passes, Severity};
use yaml_rust2::{Yaml, YamlLoader};

use super::promises::{SKILL, split};

const AGENT: &str = "/nowhere/.claude/agents/demo.md";
const TOOLS: [&str; 6] = ["Bash", "Read", "Grep", "WebFetch", "Write", "Edit"];

const DESCRIPTIONS: [&str; 5] = [
    "Sorts seeds.",
    "Sorts seeds by month",
    "\"Sorts seeds.\"",
    "按月份整理种子。",
    ">-\n  Sorts seeds.",
];

/// For each kind of file, groups of lines. A file has at most one line of each group.
const FIELDS: [(&str, &[&[&str]]); 2] = [
    (
        SKILL,
        &[
            &[
                "argument-hint: bed",
                "license: MIT",
                "model: haiku",
                "metadata:\n  owner: Ann",
                "owner: Ann Lee",
            ],
            &[
                "allowed-tools: Read Grep",
                "allowed-tools: \"Read\"",
                "allowed-tools:\n  - Read",
                "allowed-tools: Read # Write, Edit",
                "allowed-tools: [Read, Grep]",
                "# allowed-tools: Bash",
            ],
            &["disallowed-tools: Write, Edit", "disallowed-tools:\n  - Bash"],
            &["disable-model-invocation: true", "user-invocable: false"],
        ],
    ),
    (
        AGENT,
        &[
            &["model: haiku", "color: green"],
            &["tools: Read, Grep", "tools: Read", "tools:\n  - Read", "tools: [Read, WebFetch]"],
            &["disallowedTools: Write, Edit"],
            &["permissionMode: plan"],
        ],
    ),
];

/// A valid skill or agent with one typing mistake.
#[derive(Debug)]
pub struct Mistyped {
    path: &'static str,
    sound: String,
    typed: String,
}

impl Mistyped {
    /// `choices` picks the file, the place, and whether `character` is inserted, replaces another,
    /// or stands for a deletion.
    pub fn new(choices: [u8; 10], character: char) -> Self {
        let [kind, description, rotation, action, high, low, lines @ ..] = choices.map(usize::from);
        let (path, groups) = FIELDS[kind % FIELDS.len()];
        let picked =
            groups.iter().zip(lines).map(|(group, pick)| group.get(pick % (group.len() + 1)));
        let mut lines: Vec<&str> = picked.flatten().copied().collect();
        let turn = rotation % lines.len().max(1);
        lines.rotate_left(turn);
        let head = format!(
            "---\nname: demo\ndescription: {}",
            DESCRIPTIONS[description % DESCRIPTIONS.len()]
        );
        let fields: String = lines.iter().map(|line| format!("\n{line}")).collect();
        let at = (high * 256 + low) % (fields.len() + 1);
        // Without its `#`, nothing tells that a comment was one.
        let can_remove = at < fields.len() && !fields[at..].starts_with('#');
        let removed = usize::from(action % 3 > 0 && can_remove);
        let inserted = if action % 3 < 2 { character.to_string() } else { String::new() };
        let typed = [&fields[..at], &inserted, &fields[at + removed..]].concat();
        let whole = |fields: &str| format!("{head}{fields}\n---\nBody\n");
        Self { path, sound: whole(&fields), typed: whole(&typed) }
    }

    /// If `--safe` changes the file without a warning, it may do no more than the sound file.
    /// Tells whether there was such a change.
    pub fn is_repaired_without_widening(&self) -> bool {
        let result = skillfmt::format(&self.typed, self.path, &Config::default(), Passes::Safe);
        let is_told = result.findings.iter().any(|finding| finding.severity > Severity::Note);
        if is_told || result.changes.is_empty() {
            return false;
        }
        let mut allowed = powers(&self.sound, self.path).expect("the sound file is valid");
        // What a valid file already says is its author's doing.
        allowed.extend(powers(&self.typed, self.path).unwrap_or_default());
        let after = powers(&result.text, self.path).expect("the result is valid");
        assert!(after.is_subset(&allowed), "{self:?} gains {:?}", after.difference(&allowed));
        true
    }
}

/// Whatever a change lets a valid file do, or wakes in an invalid one, is in its report.
pub fn are_reported(path: &str, text: &str, result: &Formatted) {
    let plain = powers("---\nname: demo\n---\n", path);
    let (Some(before), Some(after)) = (powers(text, path).or(plain), powers(&result.text, path))
    else {
        return;
    };
    for (field, power) in after.difference(&before) {
        let is_reported = result.permission_changes().any(|change| change.field == *field);
        assert!(is_reported, "{field} gains {power:?} unseen");
    }
}

/// The things that a file may do, each with the field that decides it. `None` for invalid YAML.
fn powers(text: &str, path: &str) -> Option<BTreeSet<(&'static str, String)>> {
    let front = split(text)?.0;
    // The loader expands aliases without bound.
    if front.contains('&') && front.contains('*') {
        return None;
    }
    // A NUL is not YAML, but this loader takes it for the end of the text.
    if front.contains('\0') {
        return None;
    }
    let fields = YamlLoader::load_from_str(front).ok()?.into_iter().next()?;
    fields.as_hash()?;
    let (grants, limits) = match path {
        AGENT => ("tools", ["tools", "disallowedTools", "permissionMode"]),
        _ => ("allowed-tools", ["disallowed-tools", "disable-model-invocation", "user-invocable"]),
    };
    let is_absent = |limit: &&str| fields[*limit].is_badvalue();
    let lifted = limits.into_iter().filter(is_absent).map(|limit| (limit, "no limit".to_owned()));
    Some(tools(&fields[grants]).into_iter().map(|tool| (grants, tool)).chain(lifted).collect())
}

fn tools(value: &Yaml) -> Vec<String> {
    let items = value.as_vec().map_or(std::slice::from_ref(value), Vec::as_slice);
    let unbracketed = items.iter().filter_map(|item| item.as_str()?.split(['(', '{']).next());
    let words = unbracketed.flat_map(|text| text.split([' ', ',', '\n']));
    words.filter(|word| TOOLS.contains(word)).map(str::to_owned).collect()
}
