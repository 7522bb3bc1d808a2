//! `lint`, `why`, `list`, `rules` and `explain`. Each rule's own examples run in `src/reference`.

mod common;

use common::{Outcome, Sandbox, skill};

fn named(name: &str, more: &str) -> String {
    skill(&format!(
        "name: {name}\ndescription: Sorts {name} packets by sowing month. Use when planning.\n{more}"
    ))
}

/// `rule:severity` for each finding.
fn found(sandbox: &Sandbox, args: &str) -> Vec<String> {
    let json = sandbox.run(&format!("lint --output-format json {args}")).json();
    let findings = json["findings"].as_array().unwrap().iter();
    findings
        .map(|one| {
            format!("{}:{}", one["rule"].as_str().unwrap(), one["severity"].as_str().unwrap())
        })
        .collect()
}

fn shadowed_project() -> Sandbox {
    Sandbox::with(&[
        (".claude/skills/sow/SKILL.md", &named("sow", "")),
        (".claude/skills/dig/SKILL.md", &format!("\n{}", named("dig", "agent: Explore\n"))),
        (".claude/commands/dig.md", "Dig.\n"),
        ("~/.claude/skills/sow/SKILL.md", &named("sow", "disable-model-invocation: true\n")),
        (
            "~/.claude/plugins/cache/market/kit/1.0.0/skills/sow/SKILL.md",
            &named("sow", "effort: huge\n"),
        ),
    ])
}

#[test]
fn text_report() {
    let Outcome { stdout, stderr, .. } = shadowed_project().run("lint").exits(1);
    insta::assert_snapshot!(
        format!("{stdout}--- stderr\n{stderr}").replace(shadowed_home(&stdout), "~")
    );
}

/// The scratch home folder, as it appears in `text`.
fn shadowed_home(text: &str) -> &str {
    let word = text.split_whitespace().find(|word| word.contains("/home/.claude")).unwrap();
    word.split("/.claude").next().unwrap()
}

#[test]
fn no_personal_leaves_the_home_folder_out() {
    let sandbox = shadowed_project();
    assert_eq!(found(&sandbox, ".claude/skills/sow"), ["shadowed:error"]);
    sandbox.run("lint .claude/skills/sow --no-personal").exits(0);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn a_link_to_the_same_file_shadows_nothing() {
    let sandbox = Sandbox::with(&[
        (".claude/skills/sow/SKILL.md", &named("sow", "")),
        ("~/.claude/skills/x", ""),
    ]);
    sandbox.shell("ln -s \"$PWD/.claude/skills/sow\" ~/.claude/skills/sow").exits(0);
    sandbox.run("lint").exits(0).says("1 file: no findings");
}

#[test]
fn siblings_are_read_but_only_named_files_are_reported() {
    let sandbox = Sandbox::with(&[
        ("a/SKILL.md", &named("a", "depends-on: [b, c]\n")),
        ("b/SKILL.md", &named("b", "effort: huge\n")),
    ]);
    assert_eq!(
        found(&sandbox, "a/SKILL.md --select dependencies,invocation"),
        ["missing-dependency:note"]
    );
}

#[test]
fn a_missing_dependency_is_a_warning_if_installed_or_a_typo() {
    let sandbox = Sandbox::with(&[
        ("water/SKILL.md", &named("water", "")),
        ("a/SKILL.md", &named("a", "depends-on: watre\n")),
    ]);
    sandbox.run("lint a").prints("did you mean `water`");
    sandbox.write(".claude/skills/b/SKILL.md", named("b", "depends-on: [water, b]\n"));
    assert_eq!(
        found(&sandbox, ".claude"),
        ["missing-dependency:warning", "dependency-cycle:warning"]
    );
}

#[test]
fn the_target_sets_the_severity() {
    let sandbox = Sandbox::with(&[("demo/SKILL.md", &named("other", "model: haiku\n"))]);
    assert_eq!(found(&sandbox, ""), ["name-mismatch:warning"]);
    assert_eq!(found(&sandbox, "--target claude-code"), [""; 0]);
    assert_eq!(found(&sandbox, "--target spec"), ["name-mismatch:error", "non-spec-field:error"]);
}

#[test]
fn select_disable_and_fail_on() {
    let sandbox = Sandbox::with(&[("demo/SKILL.md", &named("other", "version: 1.2.0\n"))]);
    assert_eq!(found(&sandbox, "--select port001"), ["unknown-field:note"]);
    assert_eq!(found(&sandbox, "--notes --disable FM-04,non-spec-field"), ["unknown-field:note"]);
    sandbox.run("lint").exits(0);
    sandbox.run("lint --fail-on warning").exits(1);
    sandbox.run("lint --target spec --fail-on never").exits(0);
    sandbox.run("lint --select colision").exits(2).says("did you mean `collision`");
    sandbox.run("lint --overlap 2").exits(2);
    sandbox.run("lint missing").exits(2);
}

#[test]
fn the_lint_table_and_a_silencing_comment() {
    let config = "[lint]\ndisable = ['invocation']\nfail-on = 'warning'\n[lint.severity]\nunknown-field = 'warning'\n";
    let front = "# skillfmt: disable=name-mismatch\nversion: 1.2.0\neffort: huge\n";
    let sandbox =
        Sandbox::with(&[("skillfmt.toml", config), ("demo/SKILL.md", &named("other", front))]);
    assert_eq!(found(&sandbox, ""), ["unknown-field:warning"]);
    sandbox.run("lint").exits(1);
    sandbox.write("skillfmt.toml", "[lint]\n\nselect = ['nope']\n");
    sandbox.run("lint").exits(2).says("skillfmt.toml:3:");
}

#[test]
fn checks_of_your_own() {
    let config = r#"
        [[rule]]
        id = "needs-owner"
        severity = "error"
        action = { kind = "require", field = "owner" }
        [[rule]]
        id = "no-todo"
        message = "A to-do is left."
        action = { kind = "pattern", forbid = [{ in = "prose", regex = "TODO" }] }
    "#;
    let text = named("demo", "") + "\n```\nTODO\n```\n\nTODO\n";
    let sandbox = Sandbox::with(&[("skillfmt.toml", config), ("demo/SKILL.md", &text)]);
    assert_eq!(found(&sandbox, ""), ["needs-owner:error", "no-todo:warning"]);
    sandbox.run("lint").prints("demo/SKILL.md:11:1");
    sandbox.run("--check").exits(0);
}

#[test]
fn references_in_listed_files() {
    let files = [
        ("skillfmt.toml", "[lint]\nreferences = ['rules/*.md']\n"),
        ("rules/a.md", "Run /sow, then /weed-bed in /usr/bin.\n"),
        ("sow/SKILL.md", &named("sow", "")),
    ];
    let sandbox = Sandbox::with(&files);
    assert_eq!(found(&sandbox, ""), ["missing-command:warning"]);
    sandbox.run("lint").prints("rules/a.md:1:17");
}

#[test]
fn a_skills_text_stays_text() {
    let sandbox = Sandbox::with(&[(
        "demo/SKILL.md",
        &skill("name: \"a\\n::error file=x::forged\\e[31m\"\ndescription: Sorts. \u{1b}[2J\n"),
    )]);
    for args in [
        "lint",
        "lint --output-format github",
        "lint --output-format sarif",
        "lint --output-format json",
        "list",
        "why demo",
    ] {
        let Outcome { stdout, stderr, .. } = sandbox.run(args);
        let all = stdout + &stderr;
        assert!(
            all.contains("forged") && !all.contains('\u{1b}') && !all.contains("\n::error file=x"),
            "{args}: {all}"
        );
    }
}

#[test]
fn sarif_has_rules_and_encoded_paths() {
    let sandbox = Sandbox::with(&[("a b/SKILL.md", &named("demo", ""))]);
    let run = &sandbox.run("lint --output-format sarif").json()["runs"][0];
    let result = &run["results"][0];
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%20b/SKILL.md"
    );
    assert!(
        run["tool"]["driver"]["rules"]
            .as_array()
            .unwrap()
            .iter()
            .any(|rule| rule["id"] == result["ruleId"])
    );
}

#[test]
fn why_gives_a_verdict_for_each_loader() {
    let sandbox = Sandbox::with(&[(
        ".claude/skills/demo/SKILL.md",
        &format!("\u{feff}{}", named("demo", "user-invocable: false\n")),
    )]);
    insta::assert_snapshot!(sandbox.run("why demo").exits(1).stdout.replace('\u{feff}', ""));
    sandbox.run("why dmeo").exits(2).says("did you mean `demo`");
}

#[test]
fn list_and_why_know_the_precedence() {
    let sandbox = shadowed_project();
    let json = sandbox.run("list --output-format json").exits(0).json();
    let row = |skill: &serde_json::Value| {
        ["name", "kind", "source", "state"].map(|key| skill[key].as_str().unwrap()).join(" ")
    };
    let rows: Vec<String> = json["skills"].as_array().unwrap().iter().map(row).collect();
    let expected = [
        "dig skill project broken",
        "dig command project shadowed",
        "kit:sow skill plugin ok",
        "sow skill personal user-only",
        "sow skill project shadowed",
    ];
    assert_eq!(rows, expected);
    sandbox
        .run("why sow")
        .prints("/home/.claude/skills/sow/SKILL.md\n  Model can invoke:  no, another skill with the same name");
}

#[test]
fn rules_and_explain() {
    let sandbox = Sandbox::new();
    let rules = sandbox.run("rules").exits(0).stdout;
    for (family, size) in [("LOAD", 5), ("LIST", 6), ("INVOKE", 5), ("COLLIDE", 5), ("PORT", 4)] {
        (1..=size)
            .for_each(|n| assert!(rules.contains(&format!("{family}00{n}")), "{family}00{n}"));
    }
    sandbox.run("explain load001").exits(0).prints("text-above-fence");
    sandbox.run("explain flow-to-block").exits(0).prints("After:");
    sandbox.run("explain layot").exits(2).says("`layout`");
}

#[test]
#[cfg(unix)]
fn a_linked_skill_is_judged_as_installed() {
    let sandbox = Sandbox::with(&[
        ("skills/sow/SKILL.md", &named("sow", "depends-on: water\n")),
        ("~/.claude/skills/sow/SKILL.md", &named("sow", "")),
        ("~/far/dig/SKILL.md", &named("dig", "note: a: b\n")),
    ]);
    sandbox
        .shell("mkdir -p .claude/skills && ln -s ../../skills/sow ~/far/dig .claude/skills")
        .exits(0);
    assert_eq!(found(&sandbox, "skills"), ["shadowed:error", "missing-dependency:warning"]);
    sandbox.run("list").prints("project   53       shadowed");
    sandbox.run("lint .").says("`skillfmt --write .claude/skills/dig/SKILL.md`");
    sandbox.run("audit .claude/skills").prints("dig ");
}

#[test]
fn why_knows_plugin_names_and_the_folders_of_other_agents() {
    let sandbox = Sandbox::with(&[
        ("p/.claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        ("p/skills/sow/SKILL.md", &named("sow", "")),
        (".agents/skills/dig/SKILL.md", &named("dig", "")),
    ]);
    sandbox.run("why kit:sow").exits(0).prints("yes, as /kit:sow");
    sandbox
        .run("why dig")
        .exits(0)
        .prints("Claude Code        fails")
        .prints("Codex              works");
}

#[test]
fn subcommands_have_their_own_titles_options_and_failures() {
    let sandbox = Sandbox::with(&[("lint/SKILL.md", &named("lint", "note:   x\n"))]);
    assert!(sandbox.run("lint --help").stdout.starts_with("Find problems"));
    sandbox.run("--color never lint").exits(0).says("no findings");
    sandbox.run("--check lint").exits(2).says("./NAME");
    sandbox.run("--check ./lint").exits(1);
    for command in ["lint", "list", "audit"] {
        let json = sandbox.run(&format!("{command} missing --output-format json")).exits(2).json();
        assert_eq!(json["findings"][0]["rule"], "not-handled");
    }
}
