//! The definition of a rule, as written in a `[[rule]]` table.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Effects, FORMAT_GROUP, Match, RuleId, Severity, Target};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rule {
    pub id: RuleId,
    #[serde(default)]
    pub aliases: Vec<String>,
    /// One line that says what the rule changes (in the formatter) or finds (in `lint`).
    #[serde(default)]
    pub message: String,
    /// What happens as a result of the rule's change, or of the problem that it finds.
    #[serde(default)]
    pub consequence: String,
    /// What to do about a finding.
    #[serde(default)]
    pub help: String,
    /// For a lint rule, its severity under `--target any`. For a formatter rule, the severity of a
    /// problem that the rule finds but cannot fix.
    pub severity: Option<Severity>,
    /// The rule's group, such as `load`. It is set from the file that defines the rule.
    #[serde(skip)]
    pub group: &'static str,
    /// For a formatter rule, the id that `lint` shows for its changes. The default is `id`.
    pub reports: Option<RuleId>,
    /// Other rules that report the same fault. Their findings are hidden in a file in which this
    /// rule is reported.
    #[serde(default)]
    pub supersedes: Vec<RuleId>,
    /// Whether the hooks hide this rule's findings unless they are errors.
    #[serde(default)]
    pub quiet_in_hooks: bool,
    /// For a formatter rule, the `--target` that it needs in order to run.
    #[serde(default)]
    pub target: Target,
    /// The kinds of file that a user's rule applies to, such as `skill`. `None` for a built-in
    /// rule, because `rules/kinds.toml` lists the built-in rules of each kind.
    #[serde(skip)]
    pub kinds: Option<Vec<String>>,
    /// What each program that loads skills does when this rule is broken, as far as is known.
    #[serde(default)]
    pub loaders: Effects,
    #[serde(default)]
    pub explanation: String,
    #[serde(default)]
    pub source: String,
    pub action: Action,
    /// The thresholds and word lists of a `builtin` rule. The Rust code of each rule parses them
    /// into its own struct.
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
    /// Renames a field. If `items` is not empty, the field is renamed only if every entry in its
    /// value is in `items`. There, `abc*` matches any entry that starts with `abc`.
    Rename {
        from: String,
        to: String,
        #[serde(default)]
        items: Vec<String>,
    },
    /// Renames the snake_case and camelCase spellings of known fields. `also` maps further keys to
    /// their correct names.
    Respell {
        also: BTreeMap<String, String>,
    },
    /// Removes the `from` fields, and appends the phrases that they list to the text of `into`.
    Fold {
        from: Vec<String>,
        into: String,
        /// The template for the added sentence. It contains `{phrases}`.
        #[serde(default = "quoted_triggers")]
        template: String,
    },
    /// Moves a top-level field into a map. `to` has the form `map.key`.
    Move {
        from: String,
        to: String,
    },
    /// Converts a list or a map to one string.
    AsText {
        field: String,
    },
    /// Puts the keys in `first` at the top. The other keys follow in their original order.
    Order {
        first: Vec<String>,
    },
    ListStyle {},
    SortList {
        field: String,
    },
    /// Checks that a field exists and is not empty.
    Require {
        field: String,
    },
    MaxLength {
        field: String,
        limit: usize,
    },
    /// Checks that a field has one of `values`. The default is the values in the field's
    /// definition.
    OneOf {
        field: String,
        #[serde(default)]
        values: Vec<String>,
    },
    /// Checks the file with regular expressions. The check runs only if all of `applies` match. The
    /// file passes if one of `expect` matches, and none of `forbid` does.
    Pattern {
        #[serde(default)]
        applies: Vec<Match>,
        #[serde(default)]
        expect: Vec<Match>,
        #[serde(default)]
        forbid: Vec<Match>,
    },
    /// A rule that is implemented in Rust. The registry finds its code by `name`, or else by its
    /// id.
    Builtin {
        name: Option<RuleId>,
    },
}

/// The key under which the registry looks up the code for a rule.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Implementation {
    Builtin(RuleId),
    Rename,
    Fold,
    /// Merges one `from` field into the text of the `into` field. Runs once for each `from` key.
    FoldField,
    Move,
    AsText,
    Order,
    ListStyle,
    SortList,
    /// A check that has no code of its own, because its TOML table describes it fully.
    Declared,
}

fn quoted_triggers() -> String {
    "{phrases} triggers".to_owned()
}

/// An example input for a rule. The docs show it and the tests run it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Example {
    /// The frontmatter, without the `---` fences.
    pub front: Option<String>,
    /// The whole file, in place of `front`.
    pub file: Option<String>,
    /// The content of `skillfmt.toml`.
    pub config: String,
    /// For a formatter rule, the expected result. `None` means that nothing may change.
    pub after: Option<String>,
    /// For a lint rule, whether it must report this example.
    pub fires: bool,
    /// The Markdown below `front`.
    pub body: String,
    /// The path of the skill. The default is `demo/SKILL.md`.
    pub path: Option<String>,
    /// The content of other files, by path. `~/` is the home folder.
    pub files: BTreeMap<String, String>,
    /// Symbolic links: each path with its target.
    pub links: BTreeMap<String, String>,
}

impl Rule {
    /// Whether this rule is a check, which `lint` runs, and not a pass of the formatter.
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

    /// The error, if a regular expression in the rule's action does not compile.
    pub fn regex_error(&self) -> Option<String> {
        let Action::Pattern { applies, expect, forbid } = &self.action else { return None };
        applies.iter().chain(expect).chain(forbid).find_map(|one| one.regex.error())
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.id.eq_ignore_ascii_case(name)
            || self.aliases.iter().any(|own| own.eq_ignore_ascii_case(name))
    }
}
