//! The hooks of `.pre-commit-hooks.yaml`, run as pre-commit runs them: with the matching files named.

mod common;

use common::{MESSY, Outcome, Sandbox};
use globset::GlobBuilder;
use regex::Regex;
use serde_json::Value;
use yaml_rust2::{Yaml, YamlLoader};

/// Each has broken frontmatter in [`project`], and none is of a kind that skillfmt may rewrite.
const STRANGERS: [&str; 7] = [
    "README.md",
    "blog/post.md",
    "docs/agents/guide.md",
    "docs/commands/water.md",
    ".claude/agents/README.md",
    "kit/agents/README.md",
    ".cursor/rules/beds.mdc",
];

/// A path for each way in which `rules/kinds.toml` knows a file that can be rewritten.
fn known_paths() -> Vec<String> {
    let table: Value = toml_edit::de::from_str(include_str!("../rules/kinds.toml")).unwrap();
    let mut paths = Vec::new();
    for kind in table["kind"].as_array().unwrap().iter().filter(|kind| kind["rewrites"] != "none") {
        if let Some(name) = kind["file-name"].as_str() {
            paths.extend([format!("demo/{name}"), format!("lower/{}", name.to_lowercase())]);
        }
        if let Some(suffix) = kind["suffix"].as_str() {
            paths.push(format!("anywhere/demo{suffix}"));
        }
        for folder in kind["folders"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            paths.extend([format!("{folder}/demo.md"), format!("app/{folder}/deep/demo.md")]);
        }
        if let Some(folder) = kind["plugin-folder"].as_str() {
            // A plugin at the root, one below it, and one that only its marketplace declares.
            paths.extend(
                ["", "kit/", "plugins/shed/"].map(|root| format!("{root}{folder}/demo.md")),
            );
        }
    }
    assert!(paths.len() > 20, "{paths:?}");
    paths
}

fn project() -> (Sandbox, Vec<String>) {
    let sandbox = Sandbox::with(&[
        (".claude-plugin/marketplace.json", "{}"),
        ("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#),
    ]);
    let paths = [known_paths(), STRANGERS.map(str::to_owned).to_vec()].concat();
    for path in &paths {
        sandbox.write(path, MESSY);
    }
    (sandbox, paths)
}

fn hooks() -> Vec<Yaml> {
    let mut file = YamlLoader::load_from_str(include_str!("../.pre-commit-hooks.yaml")).unwrap();
    file.remove(0).into_vec().unwrap()
}

fn hook(id: &str) -> Yaml {
    hooks().into_iter().find(|hook| hook["id"].as_str() == Some(id)).unwrap()
}

fn run_hook(id: &str, sandbox: &Sandbox, staged: &[impl AsRef<str>]) -> Outcome {
    let hook = hook(id);
    let files = Regex::new(hook["files"].as_str().unwrap()).unwrap();
    let named: Vec<&str> =
        staged.iter().map(AsRef::as_ref).filter(|path| files.is_match(path)).collect();
    assert!(!named.is_empty(), "pre-commit would not run {id}");
    let args = hook["entry"].as_str().unwrap().strip_prefix("skillfmt ").unwrap();
    sandbox.run(&format!("{args} {}", named.join(" ")))
}

#[test]
fn the_checking_hooks_report_every_kind_and_nothing_else() {
    let (sandbox, staged) = project();
    for (id, before, after) in [("skillfmt-all", "--- a/", "\n"), ("skillfmt-all-lint", " ", ":2")]
    {
        let report =
            format!(" {}", run_hook(id, &sandbox, &staged).exits(1).stdout).replace('\n', "\n ");
        for path in &staged {
            let is_reported = report.contains(&format!("{before}{path}{after}"));
            assert_eq!(is_reported, !STRANGERS.contains(&path.as_str()), "{path} in {report}");
            assert_eq!(sandbox.read(path), MESSY);
        }
    }
}

#[test]
fn the_fixing_hook_repairs_every_kind_and_nothing_else() {
    let (sandbox, staged) = project();
    run_hook("skillfmt-all-fix", &sandbox, &staged).exits(0);
    for path in known_paths() {
        assert!(sandbox.read(&path).contains("description: |-\n  Use when: sowing.\n"), "{path}");
    }
    for path in STRANGERS {
        assert_eq!(sandbox.read(path), MESSY, "{path}");
    }
    run_hook("skillfmt-all", &sandbox, &staged).exits(0);
}

#[test]
fn a_commit_of_other_markdown_passes() {
    let (sandbox, _) = project();
    for id in ["skillfmt-all", "skillfmt-all-fix", "skillfmt-all-lint"] {
        assert_eq!(run_hook(id, &sandbox, &STRANGERS).exits(0).stdout, "");
    }
}

#[test]
fn the_hooks_for_skills_leave_the_other_kinds_alone() {
    let (sandbox, staged) = project();
    run_hook("skillfmt-fix", &sandbox, &staged).exits(0);
    let changed: Vec<&String> = staged.iter().filter(|path| sandbox.read(path) != MESSY).collect();
    assert_eq!(changed, ["demo/SKILL.md", "lower/skill.md"]);
}

#[test]
fn both_lint_hooks_check_a_team_manifest() {
    let sandbox = Sandbox::with(&[("crew/team.json", r#"{"agents": [{"name": "pruner"}]}"#)]);
    let [for_skills, for_all] = ["skillfmt-lint", "skillfmt-all-lint"]
        .map(|id| run_hook(id, &sandbox, &["crew/team.json"]).prints("pruner").stdout);
    assert_eq!(for_skills, for_all);
}

#[test]
fn each_hook_has_a_twin_that_compiles_nothing() {
    let compiled = hooks().into_iter().filter(|hook| hook["language"].as_str() == Some("rust"));
    let compiled: Vec<Yaml> = compiled.collect();
    assert_eq!(2 * compiled.len(), hooks().len());
    for one in compiled {
        let twin = hook(&format!("{}-system", one["id"].as_str().unwrap()));
        assert_eq!(twin["language"].as_str(), Some("system"));
        assert_eq!((&twin["entry"], &twin["files"]), (&one["entry"], &one["files"]));
    }
}

#[test]
fn a_name_that_starts_with_a_dash_is_a_file_in_every_hook() {
    let staged = ["--config=demo/SKILL.md", "-q/SKILL.md"];
    for id in hooks().iter().filter_map(|hook| hook["id"].as_str()) {
        let sandbox = Sandbox::with(&staged.map(|path| (path, MESSY)));
        run_hook(id, &sandbox, &staged)
            .exits(i32::from(!id.contains("fix")))
            .says("Checked 2 files");
    }
}

#[test]
fn the_extension_for_vs_code_takes_every_kind_too() {
    let patterns: Vec<String> =
        serde_json::from_str(include_str!("../packaging/vscode/files.json")).unwrap();
    let glob = |it: &String| GlobBuilder::new(it).literal_separator(true).build().unwrap();
    let takes = |path: &str| patterns.iter().any(|it| glob(it).compile_matcher().is_match(path));
    for path in known_paths() {
        assert!(takes(&path), "{path}");
    }
    assert!(!takes("README.md") && !takes("blog/post.md"));
}
