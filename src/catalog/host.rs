//! A host is a program that reads agent files and validates them against a schema, such as Gemini
//! CLI or OpenCode. The hosts are defined in `rules/agent-hosts.toml`.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;

use super::{Kind, Regex, RuleId, Shape};
use crate::syntax::Value;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Host {
    /// The id of the kind of file that this host reads as an agent.
    kind: String,
    pub name: String,
    shape: String,
    pub if_rejected: String,
    /// The host ignores a file whose name starts with this prefix.
    skipped_prefix: Option<String>,
    /// Whether this program fails to find the frontmatter if a space follows the opening `---`.
    #[serde(default)]
    pub needs_exact_fence: bool,
    /// This program still loads an agent that breaks these rules, so they are never errors.
    #[serde(default)]
    pub tolerates: Vec<RuleId>,
    /// Matches the values of `model` that pass this program's validation, but that it cannot run.
    pub foreign_model: Regex,
    pub model_help: String,
    /// The fields that may be commented out when an agent is converted for this program. They do
    /// not restrict the agent, so it is safe to lose them.
    pub optional: Vec<String>,
    /// When an agent is converted, these fields are rewritten: `My Agent` becomes `my-agent`.
    #[serde(default)]
    slugs: Vec<String>,
    /// Maps a key of the [`SourceFormat`] to the key that this program uses for it.
    renames: BTreeMap<String, String>,
    /// For each field, maps a value of the [`SourceFormat`] to the value that this program uses.
    #[serde(default)]
    values: BTreeMap<String, BTreeMap<String, String>>,
    /// For each field, the prefix to add to a value that starts with a given text. For example, the
    /// `model` `claude-x` becomes `anthropic/claude-x`.
    #[serde(default)]
    prefixes: BTreeMap<String, BTreeMap<String, String>>,
    pub tools: Tools,
}

/// How a program such as Gemini CLI lets an agent file restrict the agent's tools.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Tools {
    pub field: String,
    /// The name of the schema in `rules/agent-hosts.toml` that a tool name must match.
    shape: String,
    /// The template for the name of an MCP tool. It contains `{server}` and `{tool}`.
    mcp: String,
    /// If set, `field` is a map from each tool to an action, such as `read: deny`, and the last
    /// matching entry wins. Otherwise `field` is a list of tools.
    pub actions: Option<Actions>,
    /// A warning to show to the user after an agent's tools are converted for this program.
    pub caution: Option<String>,
    pub names: BTreeMap<String, String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Actions {
    pub allowed: String,
    pub denied: String,
}

/// Claude Code's format for agents, from which they are converted for other programs.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct SourceFormat {
    kind: String,
    /// The name of the field that lists the only tools that the agent may use.
    pub allowed: String,
    /// The name of the field that lists the tools that the agent may not use.
    pub denied: String,
    mcp_prefix: String,
    pub own_tools: Vec<String>,
    /// Matches `key: value` lines that may restrict an agent and have no equivalent in other
    /// programs, such as `permissionMode: plan`.
    guards: Regex,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    origin: SourceFormat,
    host: Vec<Host>,
    shape: BTreeMap<String, Shape>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| super::embedded(table!("agent-hosts")));

pub(super) fn shape(name: &str) -> &'static Shape {
    TABLE.shape.get(name).expect("a test follows every reference to a shape")
}

impl SourceFormat {
    pub fn get() -> &'static Self {
        &TABLE.origin
    }

    pub fn has_field(&self, key: &str) -> bool {
        Kind::named(&self.kind).is_some_and(|kind| kind.find(key).is_some())
    }

    pub fn lists_tools(&self, key: &str) -> bool {
        key == self.allowed || key == self.denied
    }
}

impl Kind {
    pub fn host(&self) -> Option<&'static Host> {
        // Most runs see only skills, so avoid parsing the table of hosts for them.
        if self.is_skill() { None } else { TABLE.host.iter().find(|host| host.kind == self.id) }
    }
}

impl Host {
    pub fn shape(&self) -> &'static Shape {
        shape(&self.shape)
    }

    pub fn skips(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.skipped_prefix.as_ref().is_some_and(|prefix| name.starts_with(prefix))
    }

    pub fn knows(&self, key: &str) -> bool {
        self.shape().of_key(key).is_some()
    }

    /// Whether this program knows the field `key`, and rejects `value` for it.
    pub fn rejects(&self, key: &str, value: &Value) -> bool {
        self.shape().of_key(key).is_some_and(|shape| !shape.accepts(value))
    }

    /// Whether this field may restrict the agent in another program, but would have no effect in
    /// this one. An example is `permissionMode: plan`.
    pub fn ignores_restriction(&self, key: &str, value: &Value) -> bool {
        let line = format!("{key}: {}", value.scalar().unwrap_or_default());
        !self.knows(key) && !TABLE.origin.lists_tools(key) && TABLE.origin.guards.is_match(&line)
    }

    /// Converts a field of the [`SourceFormat`] to the key and value that this program uses.
    /// Returns `None` if no conversion is defined. Lists of tools are converted elsewhere.
    pub fn translated<'a>(&'a self, key: &'a str, value: &Value) -> Option<(&'a str, Value)> {
        let text = value.scalar().filter(|_| !value.is_null())?;
        let (key, value) = match self.renames.get(key) {
            Some(renamed) => (renamed.as_str(), value.clone()),
            None => (key, Value::Text(self.translated_text(key, text)?)),
        };
        if self.rejects(key, &value) { None } else { Some((key, value)) }
    }

    fn translated_text(&self, key: &str, text: &str) -> Option<String> {
        let lower = text.to_lowercase();
        if self.slugs.iter().any(|field| field == key) {
            let words = lower.split(|c: char| !c.is_alphanumeric() && c != '_');
            return Some(words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-"));
        }
        if let Some(values) = self.values.get(key) {
            return values.get(&lower).cloned();
        }
        let (_, prefix) =
            self.prefixes.get(key)?.iter().find(|(start, _)| text.starts_with(*start))?;
        Some(format!("{prefix}{text}"))
    }
}

impl Tools {
    /// Translates a Claude Code tool name, such as `Read`, to this program's name for the tool.
    /// Returns `None` if there is no equivalent, or if `tool` has a pattern, as in `Bash(git *)`.
    pub fn counterpart(&self, tool: &str) -> Option<String> {
        let is_own = |name: &str| shape(&self.shape).accepts(&Value::Text(name.into()));
        let Some(rest) = tool.strip_prefix(&TABLE.origin.mcp_prefix) else {
            return self.names.get(tool).cloned().or_else(|| is_own(tool).then(|| tool.into()));
        };
        let (server, tool) = rest.split_once("__").unwrap_or((rest, "*"));
        let is_word = |text: &str| {
            !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
        };
        let name = self.mcp.replace("{server}", server).replace("{tool}", tool);
        // If the tools field is a map, any name can be a key. In a list, it must match the schema.
        let is_usable = self.actions.is_some() || is_own(&name);
        Some(name).filter(|_| is_word(server) && (tool == "*" || is_word(tool)) && is_usable)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_names_only_what_exists() {
        for name in TABLE.shape.values().flat_map(Shape::references) {
            assert!(TABLE.shape.contains_key(name), "{name}");
        }
        assert!(SourceFormat::get().has_field(&SourceFormat::get().denied));
        for host in &TABLE.host {
            assert!(Kind::named(&host.kind).is_some(), "{}", host.kind);
            assert!(host.renames.values().chain([&host.tools.field]).all(|key| host.knows(key)));
            for name in host.tools.names.values() {
                assert_eq!(host.tools.counterpart(name).as_ref(), Some(name));
            }
        }
    }
}
