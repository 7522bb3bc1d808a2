//! What docs/programs.md promises: the text functions, and its recipes.

mod common;

use common::{MESSY, Sandbox, TIDY};
use skillfmt::{Config, LintOptions, Passes, Target, format_text, lint_text};

const WITH_LINKS: &str = "---\nname: old\ndescription: Sorts seeds. Use when sowing.\ndepends-on: water\n---\n\
    Read [this](guide.md), [that](references/soil.md) and ../_shared/soil.md.\n\
    Sorts 2x faster ([trial](trial.md)). Then call Skill(\"water\").\n";

fn every_check() -> LintOptions {
    let mut options = LintOptions::default();
    options.select = vec!["all".into()];
    options
}

fn rules_in(text: &str, path: &str, options: &LintOptions) -> Vec<String> {
    let result = lint_text(text, path, &Config::default(), options).unwrap();
    result.findings.into_iter().map(|finding| finding.rule).collect()
}

#[test]
fn the_files_around_the_path_change_nothing() {
    let sandbox = Sandbox::with(&[
        (".claude/skills/demo/SKILL.md", WITH_LINKS),
        (".claude/skills/demo/README.md", ""),
        (".claude/skills/demo/references/other.md", ""),
        (".claude/skills/user/SKILL.md", "---\nname: user\ndepends-on: old\n---\n"),
    ]);
    let path = sandbox.path(".claude/skills/demo/SKILL.md");
    let mut config = Config::default();
    config.set_target(Target::Portable).unwrap();

    let changes = format_text(WITH_LINKS, &path, &config, Passes::All).changes;
    assert_eq!(changes, format_text(WITH_LINKS, "demo/SKILL.md", &config, Passes::All).changes);
    assert_ne!(changes, skillfmt::format(WITH_LINKS, &path, &config, Passes::All).changes);

    let alone = rules_in(WITH_LINKS, path.to_str().unwrap(), &every_check());
    assert_eq!(alone, rules_in(WITH_LINKS, "demo/SKILL.md", &every_check()));
    let on_disk = skillfmt::lint(&[&path], &every_check()).unwrap().files.remove(0).findings;
    let need_files =
        ["dead-link", "broken-link", "missing-shared-file", "evidence-path", "missing-dependency"];
    for rule in need_files {
        assert!(on_disk.iter().any(|finding| finding.rule == rule), "{rule}");
        assert!(!alone.iter().any(|found| found == rule), "{rule}");
    }
}

#[test]
fn the_path_gives_the_kind_and_the_folder() {
    let has = |path, rule: &str| rules_in(WITH_LINKS, path, &every_check()).contains(&rule.into());
    assert!(has("demo/SKILL.md", "name-mismatch"));
    for path in ["old/SKILL.md", "SKILL.md", "./SKILL.md", "../SKILL.md"] {
        assert!(!has(path, "name-mismatch"), "{path}");
    }
    for path in [".claude/agents/dig.md", "kit/agents/dig.md"] {
        let rules = rules_in("---\nname: dig\n---\nDig.\n", path, &LintOptions::default());
        assert_eq!(rules, ["missing-field"], "{path}");
    }
    assert!(lint_text(MESSY, "notes.txt", &Config::default(), &every_check()).is_err());
}

#[test]
fn ranges_are_bytes_of_the_input() {
    let text = "---\r\ndescription: Sät Körner.\r\nname: other\r\n---\r\nSow.\r\n";
    let found = lint_text(text, "demo/SKILL.md", &Config::default(), &every_check()).unwrap();
    let mismatch = found.findings.iter().find(|it| it.rule == "name-mismatch").unwrap();
    assert_eq!(mismatch.location.range(), 33..37);
}

#[test]
fn comments_count_unless_they_are_ignored() {
    let text = MESSY.replacen("name:", "# skillfmt: skip\nname:", 1);
    let (mut config, mut options) = (Config::default(), LintOptions::default());
    assert_eq!(format_text(&text, "demo/SKILL.md", &config, Passes::All).text, text);
    assert!(rules_in(&text, "demo/SKILL.md", &options).is_empty());

    config.ignore_comments();
    config.set_target(Target::Spec).unwrap();
    options.isolated = true;
    assert_ne!(format_text(&text, "demo/SKILL.md", &config, Passes::All).text, text);
    assert_eq!(rules_in(&text, "demo/SKILL.md", &options), ["unquoted-colon"]);
}

/// Runs the manual's block in this language, followed by `call`, which formats standard input.
#[cfg(unix)]
fn check_recipe(language: &str, program: &str, file: &str, call: &str) {
    use std::path::Path;
    use std::process::Command;

    let page = include_str!("../docs/programs.md");
    let (_, rest) = page.split_once(&format!("```{language}\n")).unwrap();
    let (recipe, _) = rest.split_once("```").unwrap();
    assert!(recipe.lines().count() <= 10);
    let sandbox = Sandbox::with(&[("skillfmt.toml", "exclude = [\"*\"]\n")]);
    sandbox.write(file, format!("{recipe}{call}\n"));
    let folder = Path::new(common::BINARY).parent().unwrap().display();
    let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
    let run = |input: &str| {
        let mut command = Command::new(program);
        command.arg(file).current_dir(&sandbox.root).env("PATH", &path).env("HOME", &sandbox.home);
        common::Outcome::of(command, input.as_bytes())
    };
    let fields = serde_json::json!({ "name": "demo", "description": "Use when: sowing." });
    assert_eq!(run(MESSY).exits(0).json(), serde_json::json!([TIDY, fields]));
    run("---\nname: demo\nmodel: haiku\nmodel: opus\n---\n").exits(1).says("duplicate-key");
}

#[test]
#[cfg(unix)]
fn the_python_recipe_works() {
    let call = "print(json.dumps(read_skill(open(0).read(), 'demo')))";
    check_recipe("python", "python3", "recipe.py", call);
}

#[test]
#[cfg(unix)]
fn the_node_recipe_works() {
    let call = "import fs from 'node:fs';\n\
        console.log(JSON.stringify(readSkill(fs.readFileSync(0, 'utf8'), 'demo')));";
    check_recipe("js", "node", "recipe.mjs", call);
}
