//! A rule that the user defines in a `[[rule]]` table of `skillfmt.toml`.

use serde::Deserialize;

use super::file::Names;
use crate::catalog::{Action, Effects, Example, Loader, Rule, RuleId, Severity, Target};
use crate::rules::wording::did_you_mean;
use crate::workspace::kinds;
use crate::{catalog, engine};

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct OwnRule {
    pub id: RuleId,
    action: Action,
    /// The kinds of file that the rule applies to. By default, it applies to skills and to files of
    /// no known kind that the user names explicitly.
    pub kinds: Option<Names>,
    severity: Option<Severity>,
    #[serde(default)]
    aliases: Vec<String>,
    #[serde(default)]
    message: String,
    #[serde(default)]
    consequence: String,
    #[serde(default)]
    help: String,
    #[serde(default)]
    explanation: String,
    #[serde(default)]
    source: String,
    #[serde(default)]
    loaders: Effects,
    #[serde(default)]
    settings: serde_json::Map<String, serde_json::Value>,
    #[serde(default)]
    example: Vec<Example>,
}

impl OwnRule {
    /// Validates the table and converts it to a [`Rule`].
    pub fn checked(self) -> Result<Rule, String> {
        if self.id.is_empty()
            || self.id.contains(|c: char| !c.is_alphanumeric() && !"-_".contains(c))
        {
            return Err(
                "a rule's `id` must consist of letters, digits, hyphens and underscores".to_owned()
            );
        }
        check_action(&self.action)?;
        let is_loader = |id: &str| {
            id == Loader::OTHERS || catalog::loaders().iter().any(|loader| loader.id == id)
        };
        if let Some(id) = self.loaders.0.keys().find(|id| !is_loader(id)) {
            return Err(format!("unknown loader `{id}`"));
        }
        let kinds = self.kinds.as_ref().map(|names| kinds::parse(names.as_slice())).transpose()?;
        let rule = Rule {
            group: catalog::OWN_GROUP,
            reports: None,
            supersedes: Vec::new(),
            quiet_in_hooks: false,
            target: Target::Any,
            kinds: kinds.map(|kinds| kinds.iter().map(|kind| kind.id.clone()).collect()),
            settings: self.settings.into(),
            examples: self.example,
            id: self.id,
            action: self.action,
            severity: self.severity,
            aliases: self.aliases,
            message: self.message,
            consequence: self.consequence,
            help: self.help,
            explanation: self.explanation,
            source: self.source,
            loaders: self.loaders,
        };
        rule.regex_error().map_or(Ok(rule), Err)
    }
}

fn check_action(action: &Action) -> Result<(), String> {
    let is_one_level_down = |from: &str, to: &str| {
        to.split_once('.').is_some_and(|(map, key)| {
            !map.is_empty() && !key.is_empty() && !key.contains('.') && map != from
        })
    };
    let problem = match action {
        Action::Builtin { name: None } => "a `builtin` needs the `name` of a pass",
        Action::Builtin { name: Some(name) }
            if !engine::pass_names().any(|known| known == name.as_str()) =>
        {
            return Err(format!(
                "unknown built-in pass `{name}`{}",
                did_you_mean(name, engine::pass_names())
            ));
        }
        Action::Pattern { expect, forbid, .. } if expect.is_empty() && forbid.is_empty() => {
            "a `pattern` needs `expect` or `forbid`"
        }
        Action::Fold { template, .. }
            if template.matches("{phrases}").count() != 1
                || template.trim() != template
                || template.contains('\n') =>
        {
            "`template` must be one line that contains `{phrases}` once, with no space at the start or end"
        }
        Action::Move { from, to } if !is_one_level_down(from, to) => {
            "`to` must have the form `map.key`, such as `metadata.author`, and `map` must differ from `from`"
        }
        _ => return Ok(()),
    };
    Err(problem.to_owned())
}
