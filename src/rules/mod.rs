//! The typed form of `rules/*.toml`, and of the `[[rule]]` tables in `skillfmt.toml`.

/// `rules/NAME.toml`, as the JSON that the build script makes of it.
macro_rules! table {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name, ".json"))
    };
}

pub mod audit;
pub mod fields;
mod loader;
mod pattern;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::finding::Severity;

pub use loader::{Effect, Effects, Loader};
pub use pattern::{Match, Part, Regex};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Rule {
    pub id: String,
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
    /// A check's severity under `--target any`.
    pub severity: Option<Severity>,
    /// The catalogue that a check is from.
    #[serde(skip)]
    pub group: &'static str,
    /// What each loader does about the fault, as far as that is known.
    #[serde(default)]
    pub loaders: Effects,
    #[serde(default)]
    pub explanation: String,
    #[serde(default)]
    pub source: String,
    pub action: Action,
    #[serde(default)]
    pub settings: Settings,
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
    /// Without `values`, those of `rules/fields.toml`.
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
    /// Implemented in Rust: a pass by its `name`, a check by its rule's id.
    Builtin {
        name: Option<Builtin>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Builtin {
    StripPrefix,
    GuessFence,
    RepairFence,
    AddFrontmatter,
    RichText,
    SplitKey,
    RestoreField,
    CloseBracket,
    RepairValue,
    DropDuplicate,
    RestoreText,
    AddName,
    Layout,
    BlockScalar,
    CompressDescription,
}

/// The thresholds and word lists of a builtin.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(transparent)]
pub struct Settings(BTreeMap<String, Setting>);

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged)]
enum Setting {
    Limit(usize),
    Words(Vec<String>),
    Regex(Regex),
}

impl Settings {
    pub fn limit(&self, name: &str) -> usize {
        match self.0.get(name) {
            Some(Setting::Limit(limit)) => *limit,
            _ => usize::MAX,
        }
    }

    pub fn regex(&self, name: &str) -> &Regex {
        static NOTHING: LazyLock<Regex> = LazyLock::new(Regex::default);
        match self.0.get(name) {
            Some(Setting::Regex(regex)) => regex,
            _ => &NOTHING,
        }
    }

    pub fn lists(&self, name: &str, word: &str) -> bool {
        self.words(name).iter().any(|listed| listed == word)
    }

    pub fn words(&self, name: &str) -> &[String] {
        match self.0.get(name) {
            Some(Setting::Words(words)) => words,
            _ => &[],
        }
    }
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
}

impl Rule {
    /// Whether `lint` runs it, as opposed to the formatter.
    pub fn is_check(&self) -> bool {
        use Action::*;
        matches!(
            self.action,
            Require { .. }
                | MaxLength { .. }
                | OneOf { .. }
                | Pattern { .. }
                | Builtin { name: None }
        )
    }

    /// Why one of its regular expressions does not compile.
    pub fn regex_error(&self) -> Option<String> {
        let matches = match &self.action {
            Action::Pattern { applies, expect, forbid } => {
                [applies, expect, forbid].into_iter().flatten().collect()
            }
            _ => Vec::new(),
        };
        let settings = self.settings.0.keys().map(|name| self.settings.regex(name));
        matches.into_iter().map(|one| &one.regex).chain(settings).find_map(Regex::error)
    }

    pub fn is_called(&self, name: &str) -> bool {
        std::iter::once(&self.id).chain(&self.aliases).any(|own| own.eq_ignore_ascii_case(name))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Catalogue {
    rule: Vec<Rule>,
}

/// Reads a table that is part of the binary.
fn embedded<T: DeserializeOwned>(source: &str) -> T {
    serde_json::from_str(source).expect("the tests read every embedded table")
}

fn catalogue(group: &'static str, source: &str) -> Vec<Arc<Rule>> {
    embedded::<Catalogue>(source)
        .rule
        .into_iter()
        .map(|rule| Arc::new(Rule { group, ..rule }))
        .collect()
}

/// The formatter's rules.
pub fn passes() -> &'static [Arc<Rule>] {
    static PASSES: LazyLock<Vec<Arc<Rule>>> =
        LazyLock::new(|| catalogue("format", table!("passes")));
    &PASSES
}

/// The group of the checks in `skillfmt.toml`.
pub const OWN_GROUP: &str = "custom";
/// The groups that run only when selected.
pub const OPTIONAL_GROUPS: [&str; 2] = ["structure", "evidence"];

/// The rules of `lint` and `audit`. Formatting never reads them, which keeps its start quick.
pub fn checks() -> &'static [Arc<Rule>] {
    const GROUPS: &[(&str, &str)] = &[
        ("load", table!("load")),
        ("listing", table!("listing")),
        ("invocation", table!("invocation")),
        ("collision", table!("collision")),
        ("fields", table!("field-checks")),
        ("dependencies", table!("dependencies")),
        ("shell", table!("shell")),
        ("team", table!("team")),
        ("structure", table!("structure")),
        ("evidence", table!("evidence")),
    ];
    static CHECKS: LazyLock<Vec<Arc<Rule>>> = LazyLock::new(|| {
        GROUPS.iter().flat_map(|(group, source)| catalogue(group, source)).collect()
    });
    &CHECKS
}

pub fn check(id: &str) -> Option<&'static Rule> {
    checks().iter().find(|rule| rule.id == id).map(AsRef::as_ref)
}

/// The candidates that `name` is likely a typo of, best first.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let name = name.to_lowercase();
    let mut scored: Vec<(f64, &str)> = candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&name, &candidate.to_lowercase()), candidate))
        .filter(|(score, _)| *score > 0.8)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup();
    scored.into_iter().take(3).map(|(_, candidate)| candidate).collect()
}

/// `; did you mean ...?`, or nothing.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(name, candidates).as_slice() {
        [] => String::new(),
        close => format!("; did you mean `{}`?", close.join("` or `")),
    }
}
