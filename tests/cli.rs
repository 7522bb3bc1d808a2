//! The formatter's command line: output, exit codes, the walk and the configuration.

mod common;

use common::{MESSY, Outcome, Sandbox, TIDY, skill};

fn listed(sandbox: &Sandbox, args: &str) -> Vec<String> {
    sandbox.run(&format!("-l {args}")).stdout.lines().map(str::to_owned).collect()
}

#[test]
fn check_shows_the_diff_the_reasons_and_the_problems() {
    let sandbox = Sandbox::with(&[
        ("demo/SKILL.md", &skill("description: Use when: sowing.\nname: demo\ntools: Read\n")),
        ("torn/SKILL.md", &skill("name: torn\ndescription: \"Sorts seeds.\n")),
    ]);
    let Outcome { stdout, stderr, .. } = sandbox.run("").exits(1);
    insta::assert_snapshot!(format!("{stdout}--- stderr\n{stderr}"));
}

#[test]
fn colour_is_on_request() {
    let sandbox = Sandbox::with(&[("demo/SKILL.md", MESSY)]);
    sandbox.run("--color always").prints("\x1b[32m+description: |-").exits(1);
    assert!(!sandbox.run("").stdout.contains('\x1b'));
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn git_applies_the_diff() {
    let lone_cr = format!("{MESSY}a\rb\n{}", "line\n".repeat(100));
    let files = [
        ("a b/SKILL.md", MESSY),
        ("é\"q/SKILL.md", lone_cr.as_str()),
        ("c/SKILL.md", "\u{feff}---\r\nname: c\r\ndescription:  d\r\n---"),
    ];
    let (patched, written) = (Sandbox::with(&files), Sandbox::with(&files));
    if patched.shell("git --version").code != 0 {
        return eprintln!("skipped: git is not installed");
    }
    patched.shell(r#"git init -q . && "$0" | git apply --whitespace=nowarn"#).exits(0);
    written.run("--write --yes").exits(0);
    for (path, before) in files {
        assert_eq!(patched.read(path), written.read(path));
        assert_ne!(patched.read(path), before);
    }
}

#[test]
fn write_without_a_terminal_names_yes() {
    let sandbox = Sandbox::with(&[("demo/SKILL.md", MESSY)]);
    sandbox.run("--write").exits(2).says("--yes");
    assert_eq!(sandbox.read("demo/SKILL.md"), MESSY);
}

#[test]
fn one_bad_path_does_not_stop_the_others() {
    let sandbox = Sandbox::with(&[("demo/SKILL.md", MESSY)]);
    sandbox.run("--write --yes missing demo").exits(2).says("missing: no such file");
    assert_eq!(sandbox.read("demo/SKILL.md"), TIDY);
}

#[test]
fn finding_nothing_is_said() {
    Sandbox::new().run("").exits(0).says("No SKILL.md was found");
}

#[test]
fn the_filter_fails_only_on_unreadable_input() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.pipe("-", MESSY).exits(0).stdout, TIDY);
    sandbox.pipe("--check -", MESSY).exits(1).prints("+description: |-");
    sandbox.pipe("-", skill("name:   demo\n")).exits(0).prints("name: demo").says("no description");
    let torn = skill("name: 'demo\n");
    assert_eq!(sandbox.pipe("-", &torn).exits(1).stdout, torn);
    sandbox.pipe("- other", "").exits(2);
}

#[test]
fn the_walk_enters_hidden_folders_and_skips_the_rest() {
    let folders =
        [".agents/a", "b", "b.bak", "node_modules/c", ".git/d", "build/e", "vendor/f", "nested/g"];
    let sandbox = Sandbox::with(&[
        (".gitignore", "build/\n"),
        ("skillfmt.toml", "exclude = ['vendor']"),
        ("nested/.gitignore", "g\n"),
    ]);
    folders.iter().for_each(|folder| drop(sandbox.write(format!("{folder}/SKILL.md"), MESSY)));
    assert_eq!(listed(&sandbox, ""), [".agents/a/SKILL.md", "b/SKILL.md"]);
    assert_eq!(listed(&sandbox, "--no-ignore").len(), 4);
    assert_eq!(
        listed(&sandbox, "build b.bak b b/SKILL.md vendor/f/SKILL.md"),
        ["build/e/SKILL.md", "b.bak/SKILL.md", "b/SKILL.md"]
    );
}

#[test]
fn the_home_folder_is_written_only_under_personal() {
    let files = [
        "~/.claude/skills/demo/SKILL.md",
        "~/.agents/skills/demo/SKILL.md",
        "~/.claude/plugins/cache/m/p/1.0.0/skills/demo/SKILL.md",
    ];
    let sandbox = Sandbox::with(&files.map(|file| (file, MESSY)));
    sandbox.run("--write --yes").exits(0);
    assert_eq!(files.map(|file| sandbox.read(file)), [MESSY; 3]);
    sandbox.run("--write --yes --personal").exits(0);
    assert_eq!(files.map(|file| sandbox.read(file)), [TIDY; 3]);
}

#[test]
fn output_order_is_fixed_across_threads() {
    let sandbox = Sandbox::new();
    let names: Vec<String> = (0..1100).map(|n| format!("s{n:04}/SKILL.md")).collect();
    names.iter().for_each(|name| drop(sandbox.write(name, MESSY)));
    assert_eq!(listed(&sandbox, ""), names);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs sh")]
fn triggers_stay_only_in_a_project_that_uses_openhands() {
    let triggered = skill("name: demo\ndescription: Sorts seeds.\ntriggers: sow\n");
    let sandbox = Sandbox::with(&[("~/.openhands/x", ""), ("~/hands/.openhands/x", "")]);
    for folder in ["hands/a", "hands/b", "plain/a", "plain/b"] {
        sandbox.write(format!("~/{folder}/SKILL.md"), &triggered);
    }
    let listed = sandbox.shell(r#"cd "$HOME" && "$0" -l"#).stdout;
    assert_eq!(listed, "plain/a/SKILL.md\nplain/b/SKILL.md\n");
}

#[test]
fn json_has_changes_findings_and_cuts() {
    let long = skill(&format!(
        "name: long\ndescription: Plans. {}Use when: \"sow\".\n",
        "It knows soil. ".repeat(70)
    ));
    let sandbox = Sandbox::with(&[("demo/SKILL.md", MESSY), ("long/SKILL.md", &long)]);
    let json = sandbox.run("--output-format json").exits(1).json();
    insta::assert_snapshot!(format!(
        "{:#}\n{:#}\n{:#}\n{:#}",
        json["files"][0], json["files"][1]["cuts"][0], json["findings"], json["summary"]
    ));
    sandbox.run("--write --yes").exits(1).says("Recommended description, of 10");
    assert_eq!(
        sandbox.read("long/SKILL.md").matches("It knows soil.").count(),
        70,
        "--yes took a cut"
    );
}

#[test]
fn github_annotations_and_quiet() {
    let sandbox = Sandbox::with(&[("a,b/SKILL.md", MESSY)]);
    sandbox
        .run("--output-format github")
        .exits(1)
        .prints("::error file=a%2Cb/SKILL.md,line=2,col=22,title=repair-value::");
    let quiet = sandbox.run("-q").exits(1);
    assert_eq!(quiet.stdout + &quiet.stderr, "");
}

#[test]
fn the_nearest_configuration_holds_unless_one_is_named() {
    let unsorted = skill("description: Sorts.\nname: demo\n");
    let sandbox = Sandbox::with(&[
        ("a/SKILL.md", &unsorted),
        ("b/c/SKILL.md", &unsorted),
        ("b/skillfmt.toml", "disable = ['field-order']"),
        ("empty.toml", ""),
    ]);
    assert_eq!(listed(&sandbox, ""), ["a/SKILL.md"]);
    assert_eq!(listed(&sandbox, "b/c/SKILL.md").len(), 0);
    assert_eq!(listed(&sandbox, "--config empty.toml").len(), 2);
    assert_eq!(listed(&sandbox, "--disable layout,field-order").len(), 0);
}

#[test]
fn a_configuration_error_points_at_its_line() {
    let rename = |id: &str, from: &str, to: &str| {
        format!(
            "[[rule]]\nid = '{id}'\naction = {{ kind = 'rename', from = '{from}', to = '{to}' }}\n"
        )
    };
    for (config, line, words) in [
        ("\nwrap-widht = 80".to_owned(), 2, "unknown key `wrap-widht`; did you mean `wrap-width`?"),
        ("disable = [\n'layot']".to_owned(), 2, "did you mean `layout`?"),
        ("exclude = ['[']".to_owned(), 1, "invalid glob pattern"),
        (
            "[[rule]]\nid = 'x'\naction = { kind = 'rename', form = 'a' }".to_owned(),
            3,
            "unknown key `form` in `rule.action`",
        ),
        (rename("layout", "a", "b"), 1, "is already used"),
        (rename("x", "a", "b") + &rename("y", "b", "a"), 1, "reorder or disable"),
    ] {
        let sandbox = Sandbox::with(&[("demo/SKILL.md", MESSY), ("skillfmt.toml", &config)]);
        sandbox.run("--write --yes").exits(2).says(&format!("skillfmt.toml:{line}:")).says(words);
        assert_eq!(sandbox.read("demo/SKILL.md"), MESSY);
    }
}

#[test]
fn the_printed_configuration_reads_back() {
    let config = "wrap-width = 60\n[[rule]]\nid = 'owner'\naction = { kind = 'rename', from = 'a', to = 'b' }\n";
    let sandbox = Sandbox::with(&[("skillfmt.toml", config)]);
    let printed = sandbox
        .run("--print-config --disable layout")
        .exits(0)
        .prints("wrap-width = 60")
        .prints("[\"layout\"]")
        .prints("'owner'")
        .stdout;
    sandbox.write("skillfmt.toml", &printed);
    assert_eq!(sandbox.run("--print-config").stdout, printed);
}
