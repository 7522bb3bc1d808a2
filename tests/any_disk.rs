//! What must hold on Windows and macOS too: whole writes, hard links, and names in any case.

mod common;

use std::fs;
use std::io::Read;

use common::{MESSY, Sandbox, TIDY};

#[test]
fn a_hard_link_stays_one_and_is_handled_once() {
    let sandbox = Sandbox::with(&[("a/SKILL.md", MESSY), ("b/notes.txt", "")]);
    fs::hard_link(sandbox.path("a/SKILL.md"), sandbox.path("b/SKILL.md")).unwrap();
    sandbox.run("--write --yes").exits(0).says("1 file: 1 written");
    assert_eq!([sandbox.read("a/SKILL.md"), sandbox.read("b/SKILL.md")], [TIDY; 2]);
}

#[test]
fn a_file_that_someone_reads_is_written_all_the_same() {
    let sandbox = Sandbox::with(&[("a/SKILL.md", MESSY)]);
    let mut reader = fs::File::open(sandbox.path("a/SKILL.md")).unwrap();
    sandbox.run("--write --yes").exits(0);
    assert_eq!(sandbox.read("a/SKILL.md"), TIDY);
    assert_eq!(fs::read_dir(sandbox.path("a")).unwrap().count(), 1);
    let mut seen = String::new();
    reader.read_to_string(&mut seen).unwrap();
    assert!(seen == MESSY || (cfg!(windows) && seen == TIDY), "{seen}");
}

#[test]
fn a_write_puts_a_new_file_in_the_old_ones_place() {
    let sandbox = Sandbox::with(&[("a/SKILL.md", MESSY)]);
    // An overwrite needs this name for its copy, and would fail.
    sandbox.write("a/SKILL.md.skillfmt-recovery", "");
    sandbox.run("--write --yes").exits(0).says("1 written");
}

#[test]
fn the_stored_name_is_judged_and_not_the_typed_one() {
    let sandbox = Sandbox::with(&[("right/demo/SKILL.md", TIDY), ("wrong/demo/skill.md", TIDY)]);
    let ignores_case = sandbox.path("right/demo/skill.md").exists();
    let is_reported = |path| sandbox.run(&format!("lint {path}")).stdout.contains("file-name-case");
    assert!(is_reported("wrong/demo/skill.md") && !is_reported("right/demo/skill.md"));
    assert_eq!(is_reported("wrong/demo/SKILL.md"), ignores_case);
}

#[test]
fn a_diff_has_the_paths_that_git_has() {
    let sandbox = Sandbox::with(&[("kit/demo/SKILL.md", MESSY)]);
    let named = sandbox.path("kit").display().to_string();
    let mut command = sandbox.command(common::BINARY);
    command.arg(named);
    common::Outcome::of(command, b"").exits(1).prints("--- a/kit/demo/SKILL.md\n");
}
