//! `skillfmt rules` and `skillfmt explain`.

use std::sync::Arc;

use serde_json::{Value, json};

use super::args::TextOrJson;
use super::exit::{Exit, Fatal};
use super::report::{json, text};
use super::{reference, terminal};
use crate::catalog;
use crate::catalog::Rule;
use crate::engine::PassGroup;
use crate::rules::wording::did_you_mean;
use crate::workspace::config::Config;

/// Returns the built-in rules, then the user's rules from the nearest `skillfmt.toml`.
fn all() -> Result<Vec<Arc<Rule>>, Fatal> {
    let config = Config::discover(".")?;
    let own = config.enabled_rules().filter(|rule| rule.group == catalog::OWN_GROUP);
    Ok(catalog::passes().iter().chain(catalog::checks()).chain(own).cloned().collect())
}

pub fn list(form: TextOrJson) -> Result<Exit, Fatal> {
    let rules = all()?;
    if form == TextOrJson::Json {
        let row = |rule: &Arc<Rule>| json!({ "id": rule.id, "aliases": rule.aliases, "group": rule.group, "level": reference::level(rule), "message": rule.message });
        terminal::json(
            &json!({ "version": json::VERSION, "rules": rules.iter().map(row).collect::<Value>() }),
        );
    } else {
        let row = |rule: &Arc<Rule>| {
            vec![
                rule.group.to_owned(),
                rule.id.to_string(),
                reference::level(rule).to_owned(),
                rule.aliases.join(" "),
                rule.message.clone(),
            ]
        };
        terminal::out(text::table(
            &["GROUP", "ID", "LEVEL", "ALIASES", "SUMMARY"],
            rules.iter().map(row),
        ));
    }
    Ok(Exit::Done)
}

pub fn explain(id: &str) -> Result<Exit, Fatal> {
    let rules = [&all()?, catalog::report_ids()].concat();
    let entry = |rule: &Arc<Rule>| {
        format!("{}\n\n{}", console::style(&rule.id).bold(), reference::entry(rule))
    };
    let is_meant = |rule: &&Arc<Rule>| {
        rule.is_called(id)
            || rule.group == id
            || PassGroup::of(rule).is_some_and(|it| it.name() == id)
    };
    let entries: Vec<String> = rules.iter().filter(is_meant).map(entry).collect();
    if entries.is_empty() {
        let hint = did_you_mean(id, rules.iter().map(|rule| rule.id.as_str()));
        return Err(Fatal::Other(format!("no pass or rule is called `{id}`{hint}")));
    }
    terminal::out(entries.join("\n"));
    Ok(Exit::Done)
}
