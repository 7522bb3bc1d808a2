//! The rules as Markdown, for `skillfmt explain` and the generated pages of the manual.

use crate::catalog::{Effect, Example, Rule, Severity, Target};
use crate::engine::{Grade, PassGroup};
use crate::{catalog, engine};

/// The label for a rule in the docs: the severity for a lint check, and `safe`, `review` or
/// `suggestion` for a formatter pass.
pub fn level(rule: &Rule) -> &'static str {
    match engine::grade_of(rule) {
        _ if rule.is_check() => rule.severity.unwrap_or(Severity::Warning).as_str(),
        Some(Grade::Review | Grade::Warning) => "review",
        Some(Grade::Safe) => "safe",
        None => "suggestion",
    }
}

/// Renders the documentation of one rule as Markdown, without its heading.
pub fn entry(rule: &Rule) -> String {
    let join = |parts: &[&String]| {
        parts
            .iter()
            .filter(|part| !part.is_empty())
            .map(|part| part.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let facts = facts(rule)
        .into_iter()
        .filter(|(_, fact)| !fact.is_empty())
        .map(|(name, fact)| format!("- {name}: {fact}"));
    let parts = [
        join(&[&rule.message, &rule.consequence, &rule.help]),
        rule.explanation.clone(),
        facts.collect::<Vec<_>>().join("\n"),
    ];
    let parts = parts.into_iter().chain(rule.examples.iter().map(|example| shown(rule, example)));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn facts(rule: &Rule) -> Vec<(&'static str, String)> {
    let under = |target: Target| {
        let name = target.as_str();
        let severity = rule.severity_for(target).as_str();
        (rule.is_check() && severity != level(rule))
            .then(|| format!("; {severity} with `--target {name}`"))
    };
    let targets: String = [Target::ClaudeCode, Target::Portable, Target::Spec]
        .into_iter()
        .filter_map(under)
        .collect();
    let with = |effect: Effect| {
        let names: Vec<&str> = catalog::loaders()
            .iter()
            .filter(|loader| rule.loaders.on(&loader.id) == Some(effect))
            .map(|loader| loader.name.as_str())
            .collect();
        (!names.is_empty()).then(|| format!("{} in {}", effect.as_str(), names.join(", ")))
    };
    let loaders: Vec<String> = [Effect::Fails, Effect::Degraded, Effect::Works, Effect::Unknown]
        .into_iter()
        .filter_map(with)
        .collect();
    vec![
        ("Level", level(rule).to_owned() + &targets),
        ("Group", PassGroup::of(rule).map_or("", PassGroup::name).to_owned()),
        ("Target", if rule.target == Target::Any { "" } else { rule.target.as_str() }.to_owned()),
        ("Aliases", rule.aliases.join(", ")),
        ("Loaders", loaders.join("; ")),
        ("Source", rule.source.clone()),
    ]
}

fn shown(rule: &Rule, example: &Example) -> String {
    let own = [example.front.as_deref(), example.file.as_deref(), Some(&example.body)];
    let mut text =
        own.into_iter().flatten().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("---\n");
    for (path, content) in &example.files {
        text = format!("{}\n==> {path}\n{content}", text.trim_end()).trim_start().to_owned();
    }
    for (path, target) in &example.links {
        text = format!("{}\n==> {path}, a link to {target}\n", text.trim_end())
            .trim_start()
            .to_owned();
    }
    let title = match (rule.is_check(), example.fires || example.after.is_some()) {
        (true, true) => "Reported",
        (true, false) => "Not reported",
        (false, true) => "Before",
        (false, false) => "Left alone",
    };
    let place = example.path.as_ref().map(|path| format!(", in `{path}`")).unwrap_or_default();
    let config = if example.config.is_empty() {
        String::new()
    } else {
        format!(", with `{}`", example.config)
    };
    let after = example
        .after
        .as_ref()
        .map(|after| format!("\n\nAfter:{}", block(after)))
        .unwrap_or_default();
    format!(
        "{title}{place}{config}{}{}{after}",
        if text.is_empty() { "." } else { ":" },
        block(&text)
    )
}

fn block(text: &str) -> String {
    let fence = if text.contains("```") { "````" } else { "```" };
    let visible = text
        .trim_end_matches(['\n', ' '])
        .replace('\r', "<CR>")
        .replace('\0', "<NUL>")
        .replace('\u{feff}', "<BOM>");
    if text.is_empty() { String::new() } else { format!("\n\n{fence}text\n{visible}\n{fence}") }
}

#[cfg(test)]
mod tests;
