//! Hosts: the programs that validate agent files against a schema. From `rules/agent-hosts.toml`.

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
    /// Whether the host misses the frontmatter if there is a space after the opening `---`.
    #[serde(default)]
    pub needs_exact_fence: bool,
    /// The rules whose faults do not stop this host from loading an agent. They are at most
    /// warnings.
    #[serde(default)]
    pub tolerates: Vec<RuleId>,
    /// Matches the values of `model` that the host accepts when it loads an agent, but cannot run.
    pub foreign_model: Regex,
    pub model_help: String,
    /// The fields that a conversion may comment out, because they do not restrict the agent.
    pub optional: Vec<String>,
    /// The fields whose value a conversion turns into lower-case words joined by hyphens.
    #[serde(default)]
    slugs: Vec<String>,
    /// Maps a key of the [`SourceFormat`] to this host's key.
    renames: BTreeMap<String, String>,
    /// For each field, maps a value of the [`SourceFormat`] to this host's value.
    #[serde(default)]
    values: BTreeMap<String, BTreeMap<String, String>>,
    /// For each field, maps the start of a value to the prefix that a conversion puts before it.
    #[serde(default)]
    prefixes: BTreeMap<String, BTreeMap<String, String>>,
    pub tools: Tools,
}

/// How a host restricts an agent's tools.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Tools {
    pub field: String,
    /// The name of the shape that a valid tool name must fit.
    shape: String,
    /// The template for the name of an MCP tool. It contains `{server}` and `{tool}`.
    mcp: String,
    /// If set, the field is a map from tools to these actions, and the last matching entry wins.
    /// Otherwise the field is a list.
    pub actions: Option<Actions>,
    /// A warning for the user about the converted tools.
    pub caution: Option<String>,
    pub names: BTreeMap<String, String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Actions {
    pub allowed: String,
    pub denied: String,
}

/// The format that agents are converted from.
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
    /// Matches the `key: value` lines that may restrict an agent, and that cannot be converted.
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

    /// Whether the host knows the field `key`, and rejects `value` for it.
    pub fn rejects(&self, key: &str, value: &Value) -> bool {
        self.shape().of_key(key).is_some_and(|shape| !shape.accepts(value))
    }

    /// Whether this field may restrict the agent in another program, but this host does not know
    /// it.
    pub fn ignores_restriction(&self, key: &str, value: &Value) -> bool {
        let line = format!("{key}: {}", value.scalar().unwrap_or_default());
        !self.knows(key) && !TABLE.origin.lists_tools(key) && TABLE.origin.guards.is_match(&line)
    }

    /// Converts a field of the [`SourceFormat`], other than a list of tools, to this host's key
    /// and value. `None` if the tables have no conversion for it.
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
    /// The host's name for `tool`. `None` if it has no such tool, or if the tool has a pattern, as
    /// in `Bash(git *)`.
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
        // A map accepts any name as a key, but a list accepts only the names that fit the schema.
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
