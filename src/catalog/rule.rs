//! A rule's table.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Effects, FORMAT_GROUP, Match, RuleId, Severity, Target};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rule {
    pub id: RuleId,
    #[serde(default)]
    pub aliases: Vec<String>,
    /// One line: what the pass does, or what the check finds.
    #[serde(default)]
    pub message: String,
    /// What follows from the change, or from the fault.
    #[serde(default)]
    pub consequence: String,
    /// What to do about a finding.
    #[serde(default)]
    pub help: String,
    /// A check's severity under `--target any`, or that in `lint` of what a pass leaves undone.
    pub severity: Option<Severity>,
    /// The catalogue that a check is from.
    #[serde(skip)]
    pub group: &'static str,
    /// The check under whose id `lint` reports what a pass changes, if not under the pass's own.
    pub reports: Option<RuleId>,
    /// The rules whose findings in a file are left out where this one is reported, as the same fault.
    #[serde(default)]
    pub supersedes: Vec<RuleId>,
    /// Whether the hooks leave it out unless it is an error.
    #[serde(default)]
    pub quiet_in_hooks: bool,
    /// The least `--target` under which a pass runs.
    #[serde(default)]
    pub target: Target,
    /// The kinds of file that a user's rule is for. A shipped one is named by its kinds.
    #[serde(skip)]
    pub kinds: Option<Vec<String>>,
    /// What each loader does about the fault, as far as that is known.
    #[serde(default)]
    pub loaders: Effects,
    #[serde(default)]
    pub explanation: String,
    #[serde(default)]
    pub source: String,
    pub action: Action,
    /// The thresholds and word lists of a builtin. Its file has their type.
    #[serde(default)]
    pub settings: serde_json::Value,
    #[serde(default, rename = "example")]
    pub examples: Vec<Example>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(
    tag = "kind",
    deny_unknown_fields,
    rename_all = "kebab-case",
    rename_all_fields = "kebab-case"
)]
pub enum Action {
    /// With `items`, only a field that holds nothing else. `*` ends a prefix.
    Rename {
        from: String,
        to: String,
        #[serde(default)]
        items: Vec<String>,
    },
    /// Renames the snake and camel forms of known fields, and the keys of `also`.
    Respell {
        also: BTreeMap<String, String>,
    },
    /// Moves the phrases of the `from` fields to the end of the text of `into`.
    Fold {
        from: Vec<String>,
        into: String,
        /// The sentence that is added, with `{phrases}` in it.
        #[serde(default = "quoted_triggers")]
        template: String,
    },
    /// Moves a top-level field into the map that `to` names before its dot.
    Move {
        from: String,
        to: String,
    },
    /// Makes a list or a map one text.
    AsText {
        field: String,
    },
    /// `first` and then every other key, as the author had them.
    Order {
        first: Vec<String>,
    },
    ListStyle {},
    SortList {
        field: String,
    },
    /// A check that a field is there and not empty.
    Require {
        field: String,
    },
    MaxLength {
        field: String,
        limit: usize,
    },
    /// Without `values`, those of the field.
    OneOf {
        field: String,
        #[serde(default)]
        values: Vec<String>,
    },
    /// A check that is skipped unless all of `applies` match. Then one of `expect` must match, and
    /// none of `forbid`.
    Pattern {
        #[serde(default)]
        applies: Vec<Match>,
        #[serde(default)]
        expect: Vec<Match>,
        #[serde(default)]
        forbid: Vec<Match>,
    },
    /// Implemented in Rust: found in the registry by the rule's id, or by `name`.
    Builtin {
        name: Option<RuleId>,
    },
}

/// What the registry finds a rule's code by.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Implementation {
    Builtin(RuleId),
    Rename,
    Fold,
    /// The step of a `fold` that runs once for each of its keys.
    FoldField,
    Move,
    AsText,
    Order,
    ListStyle,
    SortList,
    /// A check that its table describes fully.
    Declared,
}

fn quoted_triggers() -> String {
    "{phrases} triggers".to_owned()
}

/// An input for a rule. The docs show it and the tests run it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Example {
    /// The text between the fences.
    pub front: Option<String>,
    /// The whole file, in place of `front`.
    pub file: Option<String>,
    /// A `skillfmt.toml`.
    pub config: String,
    /// What a pass makes of it. Without this, the pass leaves it alone.
    pub after: Option<String>,
    /// Whether a check reports it.
    pub fires: bool,
    /// The Markdown below `front`.
    pub body: String,
    /// Where the skill is, if not in `demo/SKILL.md`.
    pub path: Option<String>,
    /// Other files by their paths. `~/` is the home folder.
    pub files: BTreeMap<String, String>,
    /// Links by their paths, each with its target.
    pub links: BTreeMap<String, String>,
}

impl Rule {
    /// Whether `lint` runs it, as opposed to the formatter.
    pub fn is_check(&self) -> bool {
        use Action::*;
        match self.action {
            Require { .. } | MaxLength { .. } | OneOf { .. } | Pattern { .. } => true,
            Builtin { name: None } => self.group != FORMAT_GROUP,
            _ => false,
        }
    }

    pub fn implementation(&self) -> Implementation {
        use Action::*;
        match &self.action {
            Builtin { name } => Implementation::Builtin(name.as_ref().unwrap_or(&self.id).clone()),
            Rename { .. } | Respell { .. } => Implementation::Rename,
            Fold { .. } => Implementation::Fold,
            Move { .. } => Implementation::Move,
            AsText { .. } => Implementation::AsText,
            Order { .. } => Implementation::Order,
            ListStyle {} => Implementation::ListStyle,
            SortList { .. } => Implementation::SortList,
            Require { .. } | MaxLength { .. } | OneOf { .. } | Pattern { .. } => {
                Implementation::Declared
            }
        }
    }

    /// Why one of the regular expressions of its action does not compile.
    pub fn regex_error(&self) -> Option<String> {
        let Action::Pattern { applies, expect, forbid } = &self.action else { return None };
        applies.iter().chain(expect).chain(forbid).find_map(|one| one.regex.error())
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.id.eq_ignore_ascii_case(name)
            || self.aliases.iter().any(|own| own.eq_ignore_ascii_case(name))
    }
}
