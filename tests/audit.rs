//! `audit`, and the evidence and team checks as a whole.

mod common;

use common::{Sandbox, skill};
use serde_json::Value;

const FRONT: &str =
    "---\nname: demo\ndescription: Sorts seeds. Use when sowing. Not for bulbs.\n---\n";

fn result(sandbox: &Sandbox, id: &str) -> Value {
    let json = sandbox.run("audit demo --output-format json").json();
    let checks = json["skills"][0]["checks"].as_array().unwrap();
    assert_eq!(checks.len(), 36);
    checks.iter().find(|check| check["check"] == id).unwrap().clone()
}

#[test]
fn the_report_of_one_skill() {
    let links: String = (1..=5).map(|n| format!("[{n}](references/{n}.md)\n")).collect();
    let sandbox = Sandbox::with(&[("demo/SKILL.md", &format!("{FRONT}## Errors\n\n{links}"))]);
    insta::assert_snapshot!(sandbox.run("audit demo").exits(1).stdout);
}

#[test]
fn only_a_failure_fails_and_several_skills_get_a_row_each() {
    let sandbox = Sandbox::with(&[("demo/SKILL.md", FRONT)]);
    sandbox.run("audit").exits(1).prints("there are no instructions");
    sandbox.write("demo/SKILL.md", format!("{FRONT}Sort them.\n"));
    sandbox.run("audit").exits(0).prints("Verdict: HEALTHY").prints("Warnings");
    sandbox.write("Bad_One/skill.md", skill("name: Claude\n"));
    let stdout = sandbox.run("audit").exits(1).prints("UNHEALTHY").stdout;
    assert_eq!(stdout.lines().count(), 3);
}

#[test]
fn a_check_that_does_not_apply_is_skipped() {
    let sandbox = Sandbox::with(&[("demo/SKILL.md", FRONT)]);
    assert_eq!(
        ["FM-02", "TS-04", "PD-03"].map(|id| result(&sandbox, id)["result"].clone()),
        ["pass", "skip", "skip"]
    );
    sandbox.write("demo/SKILL.md", skill("name: 'demo\n"));
    assert_eq!(
        ["FM-01", "FM-02", "FM-08", "IQ-01"].map(|id| result(&sandbox, id)["result"].clone()),
        ["fail", "skip", "skip", "warn"]
    );
}

#[test]
fn a_silenced_check_is_skipped() {
    let sandbox = Sandbox::with(&[
        ("demo/SKILL.md", &skill("# skillfmt: disable=IQ-01\nname: demo\n")),
        ("skillfmt.toml", "[lint]\ndisable = ['IQ-03']"),
    ]);
    assert_eq!(
        ["IQ-01", "IQ-03"].map(|id| result(&sandbox, id)["result"].clone()),
        ["skip", "skip"]
    );
}

#[test]
fn a_folder_without_a_skill_fails() {
    let sandbox = Sandbox::with(&[("demo/notes.md", "")]);
    assert_eq!(result(&sandbox, "FS-01")["result"], "fail");
    sandbox.run("audit missing").exits(2);
}

fn evidence(sandbox: &Sandbox, body: &str) -> Vec<String> {
    sandbox.write("demo/SKILL.md", format!("{FRONT}{body}\n"));
    let json =
        sandbox.run("lint --select evidence --disable C1 --output-format json").exits(0).json();
    json["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["rule"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn a_reference_counts_only_beside_its_claim() {
    let sandbox = Sandbox::with(&[("demo/trials/may.md", "")]);
    let (unreferenced, unmeasured) = ("claim-without-reference", "claim-without-method");
    assert_eq!(evidence(&sandbox, "Reduces sorting time by 40%."), [unreferenced, unmeasured]);
    assert_eq!(
        evidence(&sandbox, "Uses 30% less water, says the\n[trial](trials/may.md)."),
        [unmeasured]
    );
    assert_eq!(evidence(&sandbox, "- Zero downtime.\n- [Trial](trials/may.md)"), [unreferenced]);
    assert_eq!(evidence(&sandbox, "Zero downtime ([trial](trials/june.md))."), ["evidence-path"]);
    assert_eq!(evidence(&sandbox, "Zero downtime (`trials/**/*.md`)."), ["evidence-path"]);
    assert_eq!(evidence(&sandbox, "```\nRuns 2x faster.\n```"), [""; 0]);
    sandbox.write("demo/SKILL.md", format!("{FRONT}Runs 2x faster.\n"));
    sandbox.run("lint").exits(0).says("no findings");
    sandbox.run("lint --select evidence --fail-on warning").exits(1);
}

#[test]
#[cfg(unix)]
fn nothing_outside_the_skill_is_read() {
    let sandbox = Sandbox::with(&[("outside.md", "Date: 2001-01-01\n"), ("demo/x", "")]);
    std::os::unix::fs::symlink("../outside.md", sandbox.path("demo/trial.md")).unwrap();
    sandbox.write("demo/SKILL.md", "---\ndate: 2026-01-01\n---\n[Trial](trial.md)\n");
    let stdout =
        sandbox.run("lint --select evidence").prints("leads out of the skill's folder").stdout;
    assert!(!stdout.contains("2001"));
}

#[test]
fn a_team_is_checked_both_ways_and_bad_json_has_a_line() {
    let manifest = "{\n  \"skills\": [\n    {\"name\": \"gone\"}\n  ]\n}\n";
    let sandbox = Sandbox::with(&[
        ("team/team.json", manifest),
        ("team/skills/demo/SKILL.md", FRONT),
        ("site/team.json", "[1,"),
        ("club/team.json", "{\"members\": []}"),
        ("club/agents/a.md", ""),
    ]);
    sandbox
        .run("lint")
        .exits(1)
        .prints("team/team.json:3:14")
        .prints("`gone` is declared")
        .prints("`demo` is in `skills/`")
        .says("2 errors");
    sandbox.write("team/team.json", manifest.replace("\"}\n", "\"},\n"));
    sandbox
        .run("lint team/team.json")
        .exits(1)
        .prints("not valid JSON: trailing comma")
        .prints("team.json:4:3");
}

#[test]
fn installed_children_are_checked_in_the_home_folder() {
    let sandbox = Sandbox::with(&[(
        "~/.claude/agents/digger/children/clay.md",
        "---\nknowledge-base-summary: ''\n---\n",
    )]);
    sandbox.run("lint").exits(1).prints("child-summary");
    sandbox.run("lint --no-personal").exits(0);
}
