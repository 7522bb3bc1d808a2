//! The Claude Code hooks and their installer, in a scratch home folder.

mod common;

use std::path::Path;

use common::{BINARY, MESSY, Outcome, Sandbox, TIDY, skill};
use serde_json::{Value, json};

const SETTINGS: &str = ".claude/settings.json";
const OTHERS: &str = r#"{
    "zeta": 1,
    "hooks": {
        "PostToolUse": [
            {
                "matcher": "Bash",
                "hooks": [
                    {
                        "type": "command",
                        "command": "echo skillfmt hook run"
                    }
                ]
            }
        ]
    },
    "alpha": "é"
}
"#;

/// Runs `skillfmt hook ...` with only `folder` on PATH.
fn hook_with_path(sandbox: &Sandbox, args: &str, folder: &Path) -> Outcome {
    let mut command = sandbox.command(BINARY);
    command.arg("hook").args(args.split(' ')).env("PATH", folder);
    Outcome::of(command, b"")
}

fn hook(sandbox: &Sandbox, args: &str) -> Outcome {
    hook_with_path(sandbox, args, &common::binary_folder())
}

fn event(sandbox: &Sandbox, name: &str, file: &str) -> Outcome {
    let payload = json!({ "session_id": "s", "hook_event_name": name, "cwd": sandbox.root, "tool_name": "Write", "tool_input": { "file_path": sandbox.path(file), "content": "" } });
    sandbox.pipe("hook run", payload.to_string())
}

#[track_caller]
fn assert_silent(outcome: Outcome) {
    assert_eq!((outcome.code, outcome.stdout + &outcome.stderr), (0, String::new()));
}

#[test]
fn a_broken_skill_is_reported_to_the_model_and_not_edited() {
    let sandbox = Sandbox::with(&[("demo/SKILL.md", MESSY), ("notes.md", MESSY)]);
    event(&sandbox, "PostToolUse", "demo/SKILL.md")
        .exits(2)
        .says("demo/SKILL.md:2: error[unquoted-colon]");
    assert_eq!(sandbox.read("demo/SKILL.md"), MESSY);
    assert_silent(event(&sandbox, "PostToolUse", "notes.md"));
    sandbox.write("demo/SKILL.md", TIDY);
    assert_silent(event(&sandbox, "PostToolUse", "demo/SKILL.md"));
}

#[test]
fn a_session_starts_with_errors_only_and_within_the_cap() {
    let sandbox =
        Sandbox::with(&[(".claude/skills/other/SKILL.md", TIDY), ("drafts/demo/SKILL.md", MESSY)]);
    assert_silent(event(&sandbox, "SessionStart", ""));
    event(&sandbox, "PostToolUse", ".claude/skills/other/SKILL.md")
        .exits(2)
        .says("warning[name-mismatch]");
    (0..100).for_each(|n| {
        drop(sandbox.write(format!("~/.claude/skills/s{n}/SKILL.md"), skill("name: 'open\n")))
    });
    let context = event(&sandbox, "SessionStart", "")
        .exits(0)
        .prints("never closed")
        .prints("There are more")
        .stdout;
    assert!(context.len() < 10_000);
}

#[test]
fn its_own_failures_are_silent() {
    let sandbox = Sandbox::with(&[("demo/SKILL.md", MESSY)]);
    for payload in [
        "",
        "{",
        "[]",
        "{}",
        r#"{"hook_event_name": "PostToolUse", "tool_input": 3}"#,
        r#"{"hook_event_name": "Stop"}"#,
    ] {
        assert_silent(sandbox.pipe("hook run", payload));
    }
    assert_silent(sandbox.pipe("hook run --from-a-later-release", "{}"));
    assert_silent(event(&sandbox, "PostToolUse", "gone/SKILL.md"));
    sandbox.write("skillfmt.toml", "nonsense");
    assert_silent(event(&sandbox, "PostToolUse", "demo/SKILL.md"));
}

#[test]
fn install_merges_backs_up_and_is_undone_by_uninstall() {
    let sandbox = Sandbox::with(&[(SETTINGS, OTHERS)]);
    hook(&sandbox, "status").exits(0).prints(".claude/settings.json: not installed");
    let printed = hook(&sandbox, "install --print").exits(0).stdout;
    assert_eq!(sandbox.read(SETTINGS), OTHERS);
    hook(&sandbox, "install").exits(0);
    hook(&sandbox, "install").exits(0).says("already");
    assert_eq!(
        [sandbox.read(SETTINGS), sandbox.read(".claude/settings.json.skillfmt-backup")],
        [printed, OTHERS.to_owned()]
    );
    hook(&sandbox, "status").prints("installed for PostToolUse and SessionStart");

    let settings: Value = sandbox.read(SETTINGS).parse().unwrap();
    let command = settings["hooks"]["PostToolUse"][1]["hooks"][0]["command"].as_str().unwrap();
    let payload = json!({ "hook_event_name": "PostToolUse", "tool_input": { "file_path": sandbox.write("demo/SKILL.md", MESSY) } });
    sandbox.pipe(command.strip_prefix("skillfmt ").unwrap(), payload.to_string()).exits(2);

    hook(&sandbox, "uninstall").exits(0);
    assert_eq!(sandbox.read(SETTINGS), OTHERS);
}

#[test]
fn each_scope_has_its_own_file() {
    let sandbox = Sandbox::new();
    hook(&sandbox, "install --local").exits(0);
    assert!(
        sandbox.read(".claude/settings.local.json").contains("SessionStart")
            && !sandbox.path("~/.claude").exists()
    );
    hook(&sandbox, "install --user").exits(0);
    hook(&sandbox, "uninstall --user").exits(0);
    assert_eq!(
        (sandbox.read("~/.claude/settings.json").as_str(), sandbox.path(SETTINGS).exists()),
        ("{}\n", false)
    );
}

#[test]
fn install_refuses_what_would_not_work() {
    let sandbox = Sandbox::new();
    hook_with_path(&sandbox, "install", &sandbox.home).exits(2).says("not on PATH");
    assert!(!sandbox.path(".claude").exists());
    for (text, cause) in
        [("{\n// note\n}", "line 2"), ("[]", "JSON object"), (r#"{"hooks": []}"#, "`hooks`")]
    {
        sandbox.write(SETTINGS, text);
        hook(&sandbox, "install").exits(2).says(cause);
        assert_eq!(sandbox.read(SETTINGS), text);
    }
}

#[test]
fn the_ready_skill_passes() {
    let sandbox =
        Sandbox::with(&[("skillfmt/SKILL.md", include_str!("../docs/skillfmt/SKILL.md"))]);
    sandbox.run("--check").exits(0);
    sandbox.run("lint --select all --fail-on note").exits(0);
    sandbox.run("audit").exits(0);
}

#[test]
fn completions_and_man_pages() {
    let sandbox = Sandbox::new();
    sandbox.run("completions bash").exits(0).prints("--stdin-filename");
    sandbox.run("man").exits(0).prints(".TH skillfmt 1");
    sandbox.run("man pages").exits(0);
    assert!(sandbox.read("pages/skillfmt-lint.1").contains("target"));
}
