//! Runs the examples of every rule, and keeps the generated pages current.

use std::path::Path;

use crate::catalog::{Example, Rule, Severity};
use crate::engine::{Change, Passes};
use crate::rewrite::Safety;
use crate::workspace::config::Config;
use crate::workspace::lint::LintOptions;
use crate::{catalog, engine};

#[track_caller]
fn assert_page(name: &str, opening: &str, rules: &[std::sync::Arc<Rule>]) {
    let row = |rule: &Rule| {
        let (id, summary) = (&rule.id, rule.message.replace('|', "\\|"));
        let group = engine::PassGroup::of(rule).map_or(rule.group, |group| group.name());
        format!("| [`{id}`](#{id}) | {group} | {} | {summary} |\n", super::level(rule))
    };
    let index: String = rules.iter().map(|rule| row(rule)).collect();
    let entries: String =
        rules.iter().map(|rule| format!("\n## {}\n\n{}", rule.id, super::entry(rule))).collect();
    let page = format!(
        "<!-- Generated from rules/ by `UPDATE_DOCS=1 cargo test`. -->\n\n{opening}\n\n| Id | Group | Level | Summary |\n|---|---|---|---|\n{index}{entries}"
    );
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs").join(name);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    let current = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(current == page, "docs/{name} is out of date; run `UPDATE_DOCS=1 cargo test`");
}

#[test]
fn the_page_of_passes_is_current() {
    let opening = "# Passes\n\nA `safe` pass only changes how the author's text is spelled. One marked `review` changes what a\nloader does or rests on a guess, and `--safe` leaves it out. Each example shows that pass alone, on a\nskill in a folder called `demo`. `--select` takes an id or a [group](usage.md#groups-of-passes).";
    assert_page("passes.md", opening, catalog::passes());
}

#[test]
fn the_page_of_rules_is_current() {
    let opening = format!(
        "# Rules\n\nThe rules of [`lint` and `audit`](lint.md). Each example is part of `demo/SKILL.md`. Fields that it\ndoes not show are `{NAME}` and\n`{DESCRIPTION}`\n`«x×3»` stands for `xxx`, and `==>` starts another file. The manual explains\n[teams and their knowledge-base children](lint.md#teams), and the tools [whyskill and atl](lint.md#groups)."
    );
    assert_page("rules.md", &opening, catalog::checks());
}

const NAME: &str = "name: demo";
const DESCRIPTION: &str = "description: Sorts seed packets by month. Use when planning a bed.";

fn expanded(text: &str) -> String {
    let repeat = regex::Regex::new("(?s)«(.*?)×([0-9]+)»").unwrap();
    repeat
        .replace_all(text, |found: &regex::Captures| found[1].repeat(found[2].parse().unwrap()))
        .into_owned()
}

fn skill_text(example: &Example) -> String {
    let front = example.front.clone().unwrap_or_default();
    let is_set =
        |line: &str| front.lines().any(|own| own.split(':').next() == line.split(':').next());
    let defaults: String = [NAME, DESCRIPTION]
        .iter()
        .filter(|line| !is_set(line))
        .map(|line| format!("{line}\n"))
        .collect();
    example.file.clone().unwrap_or(format!("---\n{defaults}{front}---\n{}", example.body))
}

fn fires(rule: &Rule, example: &Example) -> bool {
    let scratch = tempfile::tempdir().unwrap();
    let (project, home) = (scratch.path().join("project"), scratch.path().join("home"));
    let skill = (example.path.clone().unwrap_or("demo/SKILL.md".into()), skill_text(example));
    for (path, text) in
        example.files.clone().into_iter().chain([skill, (".git/HEAD".into(), String::new())])
    {
        let path = path.strip_prefix("~/").map_or(project.join(&path), |rest| home.join(rest));
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, expanded(&text)).unwrap();
    }
    #[cfg(unix)]
    for (path, target) in &example.links {
        std::fs::create_dir_all(project.join(path).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, project.join(path)).unwrap();
    }
    let options = LintOptions {
        select: vec![rule.id.to_string()],
        home: Some(home),
        kinds: vec!["all".into()],
        ..LintOptions::default()
    };
    let report = crate::lint(&[project], &options).unwrap();
    assert!(report.troubles.is_empty(), "{:?}", report.troubles);
    !report.files.is_empty()
}

#[test]
fn each_check_fires_and_stays_silent_as_its_examples_show() {
    let is_wrong = |rule: &&std::sync::Arc<Rule>| {
        let shows = |fires| rule.examples.iter().any(|example| example.fires == fires);
        !shows(true)
            || !shows(false)
            || rule.examples.iter().any(|example| {
                (cfg!(unix) || example.links.is_empty()) && fires(rule, example) != example.fires
            })
    };
    let wrong: Vec<&str> =
        catalog::checks().iter().filter(is_wrong).map(|rule| rule.id.as_str()).collect();
    assert_eq!(wrong, [""; 0]);
}

/// Runs each rule so that it reads its `settings` table. In test builds, that read compiles the
/// table's patterns and fails on an unused setting.
#[test]
fn the_examples_of_each_rule_read_its_settings() {
    // An extra input for the rule that suggests a shorter description. That rule changes no text,
    // so it has no example of its own.
    let front = Some("description: «Sorts seeds. ×90»\n".to_owned());
    let too_long = Example { front, ..Example::default() };
    let rules = catalog::passes().iter().chain(catalog::checks());
    for rule in rules.filter(|rule| !rule.settings.is_null()) {
        for example in rule.examples.iter().chain([&too_long]) {
            if rule.is_check() {
                fires(rule, example);
            } else {
                let config = Config::from_toml(&example.config).unwrap();
                let text = expanded(&skill_text(example));
                crate::format(&text, "/nowhere/demo/SKILL.md", &config, Passes::All);
            }
        }
        assert!(catalog::were_settings_read(rule), "no example of {} reads its settings", rule.id);
    }
}

#[test]
fn each_rule_has_a_summary_a_source_and_an_id_of_its_own() {
    let mut ids = std::collections::HashSet::new();
    for rule in catalog::passes().iter().chain(catalog::checks()) {
        assert!(
            ids.insert(&rule.id) && !rule.message.is_empty() && !rule.source.is_empty(),
            "{}",
            rule.id
        );
        // Only a check may have a severity above `note`. A formatter pass may have `note` at most.
        let is_graded = rule.severity.is_some_and(|it| rule.is_check() || it > Severity::Note);
        assert_eq!(rule.is_check(), is_graded, "{}", rule.id);
    }
}

#[test]
fn each_pass_does_what_its_examples_show() {
    for rule in catalog::passes() {
        let grade = engine::grade_of(rule);
        let shows =
            |changed| rule.examples.iter().any(|example| example.after.is_some() == changed);
        // An example cannot show that a file is renamed, so a test in `testdata/projects` does.
        let is_textless = grade.is_none() || rule.id == catalog::RuleId::PortableFileName;
        assert!(is_textless || (shows(true) && shows(false)), "{} lacks an example", rule.id);
        for example in &rule.examples {
            let whole = |text: &String| {
                if example.front.is_some() { format!("---\n{text}---\n") } else { text.clone() }
            };
            let before = whole(example.front.as_ref().or(example.file.as_ref()).unwrap());
            let mut config = Config::from_toml(&example.config).unwrap();
            for other in catalog::passes().iter().filter(|other| other.id != rule.id) {
                config.disable(&other.id).unwrap();
            }
            let path = format!("/nowhere/{}", example.path.as_deref().unwrap_or("demo/SKILL.md"));
            let result = crate::format(&before, path.as_str(), &config, Passes::All);
            assert_eq!(
                result.text,
                example.after.as_ref().map_or(before.clone(), whole),
                "{}",
                rule.id
            );
            let agrees = |change: &Change| {
                (change.safety == Safety::Safe) == (grade == Some(engine::Grade::Safe))
            };
            assert!(result.changes.iter().all(agrees), "{} is graded wrongly", rule.id);
        }
    }
}

#[test]
fn the_tables_name_only_what_exists() {
    assert_eq!(catalog::Loader::claude_folder(), ".claude/skills");
    for folder in catalog::Loader::main_folders() {
        let is_read = |loader: &catalog::Loader| loader.project.iter().any(|own| own == folder);
        assert!(catalog::loaders().iter().any(is_read), "no loader reads {folder}");
    }
    for loader in catalog::loaders() {
        for folder in &loader.flat {
            let is_own = loader.project.contains(folder) || loader.personal.contains(folder);
            assert!(is_own, "{}: {folder}", loader.id);
        }
        for id in loader.listed_rules() {
            assert!(catalog::check(id).is_some(), "{}: {id}", loader.id);
        }
    }
    for rule in catalog::passes().iter().chain(catalog::checks()) {
        assert!(catalog::kinds().any(|kind| kind.has_rule(rule)), "no kind has {}", rule.id);
        assert!(rule.reports.iter().all(|id| catalog::check(id).is_some()), "{}", rule.id);
    }
}
