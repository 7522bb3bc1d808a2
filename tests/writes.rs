//! Links, modes and failing writes: nothing may be lost.

#![cfg(unix)]

mod common;

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Stdio;

use common::{BINARY, MESSY, Outcome, Sandbox, TIDY};

fn names(sandbox: &Sandbox, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(sandbox.path(folder)).unwrap();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

/// Skills of which every other one has a second name.
fn large_tree(size: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    for n in 0..size {
        let file = sandbox.write(format!("s{n:04}/SKILL.md"), MESSY);
        if n % 2 == 0 {
            fs::hard_link(file, sandbox.home.join(n.to_string())).unwrap();
        }
    }
    sandbox
}

fn start_writing(sandbox: &Sandbox) -> std::process::Child {
    sandbox.command(BINARY).args(["--write", "--yes", "-q"]).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn mode_and_links_are_kept_and_each_file_is_handled_once() {
    let sandbox =
        Sandbox::with(&[("a/SKILL.md", MESSY), ("d/real.md", MESSY), ("b/x", ""), ("c/x", "")]);
    fs::set_permissions(sandbox.path("d/real.md"), Permissions::from_mode(0o754)).unwrap();
    fs::hard_link(sandbox.path("a/SKILL.md"), sandbox.path("b/SKILL.md")).unwrap();
    symlink("../d/real.md", sandbox.path("c/SKILL.md")).unwrap();
    symlink("a", sandbox.path("e")).unwrap();
    assert_eq!(sandbox.run("-l").stdout, "a/SKILL.md\nd/real.md\n");
    sandbox.run("--write --yes").exits(0).says("2 written");
    assert_eq!([sandbox.read("b/SKILL.md"), sandbox.read("d/real.md")], [TIDY; 2]);
    assert_eq!(fs::metadata(sandbox.path("a/SKILL.md")).unwrap().nlink(), 2);
    assert_eq!(fs::metadata(sandbox.path("d/real.md")).unwrap().mode() & 0o777, 0o754);
    assert!(sandbox.path("c/SKILL.md").is_symlink());
    assert_eq!(names(&sandbox, "a"), ["SKILL.md"]);
}

#[test]
fn a_link_out_of_the_tree_is_skipped_except_under_personal() {
    let sandbox = Sandbox::with(&[("~/elsewhere/SKILL.md", MESSY), ("~/.claude/skills/x", "")]);
    symlink(sandbox.path("~/elsewhere"), sandbox.path("out")).unwrap();
    sandbox.run("--write --yes").exits(0).says("leads out of the folder");
    assert_eq!(sandbox.read("~/elsewhere/SKILL.md"), MESSY);
    symlink(sandbox.path("~/elsewhere"), sandbox.path("~/.claude/skills/demo")).unwrap();
    sandbox.run("--write --yes --personal").exits(0);
    assert_eq!(sandbox.read("~/elsewhere/SKILL.md"), TIDY);
}

#[test]
fn loops_and_dangling_links() {
    let sandbox = Sandbox::with(&[("a/SKILL.md", MESSY), ("b/x", ""), ("c/x", "")]);
    symlink("..", sandbox.path("a/up")).unwrap();
    sandbox.run("").exits(1).says("Checked 1 file");
    symlink("SKILL.md", sandbox.path("b/SKILL.md")).unwrap();
    symlink("gone", sandbox.path("c/SKILL.md")).unwrap();
    sandbox
        .run("--write --yes")
        .exits(2)
        .says("b/SKILL.md: this link to SKILL.md")
        .says("c/SKILL.md: this link to gone");
    assert_eq!(sandbox.read("a/SKILL.md"), TIDY);
}

#[test]
fn a_file_size_limit_leaves_the_old_file_whole() {
    let big = format!("{MESSY}{}", "text\n".repeat(2000));
    let sandbox = Sandbox::with(&[
        ("alone/SKILL.md", &big),
        ("linked/SKILL.md", &big),
        ("small/SKILL.md", MESSY),
    ]);
    fs::hard_link(sandbox.path("linked/SKILL.md"), sandbox.path("~/twin")).unwrap();
    let outcome = sandbox.shell(r#"ulimit -f 4; "$0" --write --yes"#).exits(2);
    outcome
        .says("alone/SKILL.md: not written: file too large")
        .says("linked/SKILL.md: not written");
    assert_eq!(
        ["alone/SKILL.md", "~/twin", "small/SKILL.md"].map(|path| sandbox.read(path)),
        [&big, &big, TIDY]
    );
    assert_eq!([names(&sandbox, "alone"), names(&sandbox, "linked")], [["SKILL.md"]; 2]);
}

#[test]
fn a_full_output_device_is_a_failure_and_a_closed_pipe_is_not() {
    let sandbox = large_tree(600);
    let piped = sandbox.shell(r#"("$0" 2>log; echo $? >status) | true"#);
    assert_eq!((piped.code, sandbox.read("status").as_str()), (0, "1\n"));
    assert!(sandbox.read("log").contains("to apply the changes.\nThe frontmatter is broken in:"));
    if Path::new("/dev/full").exists() {
        sandbox.shell(r#""$0" - <s0000/SKILL.md >/dev/full"#).exits(2).says("no space left");
    }
}

#[test]
fn a_read_only_file_or_folder_is_reported() {
    const NOBODY: u32 = 65534;
    let sandbox = Sandbox::with(&[("file/SKILL.md", MESSY), ("folder/SKILL.md", MESSY)]);
    // Root may write anywhere, so it runs a copy of the binary as another user.
    let copy = sandbox.shell(r#"cp "$0" ../skillfmt && chmod 755 .. ../skillfmt"#).exits(0);
    let mut command = sandbox.command("../skillfmt");
    if fs::metadata(&sandbox.root).unwrap().uid() == 0 && copy.code == 0 {
        chown(sandbox.path("folder/SKILL.md"), Some(NOBODY), Some(NOBODY)).unwrap();
        command.uid(NOBODY).gid(NOBODY);
    }
    fs::set_permissions(sandbox.path("file/SKILL.md"), Permissions::from_mode(0o444)).unwrap();
    fs::set_permissions(sandbox.path("folder"), Permissions::from_mode(0o555)).unwrap();
    command.args(["--write", "--yes"]);
    let outcome = Outcome::of(command, b"");
    fs::set_permissions(sandbox.path("folder"), Permissions::from_mode(0o755)).unwrap();
    outcome
        .exits(2)
        .says("file/SKILL.md: not written: it is read-only")
        .says("folder/SKILL.md: not written: permission denied");
    assert_eq!([sandbox.read("file/SKILL.md"), sandbox.read("folder/SKILL.md")], [MESSY; 2]);
}

#[test]
fn after_a_kill_every_file_is_old_or_new_or_has_its_copy() {
    let sandbox = large_tree(800);
    let mut child = start_writing(&sandbox);
    while sandbox.read("s0021/SKILL.md") == MESSY && child.try_wait().unwrap().is_none() {}
    child.kill().unwrap();
    child.wait().unwrap();
    for n in 0..800 {
        let text = sandbox.read(format!("s{n:04}/SKILL.md"));
        assert!(
            text == MESSY
                || text == TIDY
                || sandbox.read(format!("s{n:04}/SKILL.md.skillfmt-recovery")) == MESSY
        );
    }
}

#[test]
fn a_signal_stops_between_files_and_counts_those_written() {
    for (signal, code) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        interrupt(signal, code);
    }
}

#[test]
fn a_wait_for_a_lock_is_said_and_ends() {
    let sandbox = large_tree(2);
    let held = fs::File::open(sandbox.path("s0000/SKILL.md")).unwrap();
    held.lock().unwrap();
    sandbox.run("--write --yes").exits(2).says("Waiting up to").says("has locked it");
    assert_eq!([0, 1].map(|n| sandbox.read(format!("s{n:04}/SKILL.md"))), [MESSY, TIDY]);
}

fn interrupt(signal: &str, code: i32) {
    let sandbox = large_tree(8);
    // The run cannot get past this file until the signal has been sent.
    let gate = fs::File::open(sandbox.path("s0002/SKILL.md")).unwrap();
    gate.lock().unwrap();
    let mut command = sandbox.command(BINARY);
    let mut child =
        command.args(["--write", "--yes", "-q"]).stderr(Stdio::piped()).spawn().unwrap();
    while sandbox.read("s0001/SKILL.md") != TIDY && child.try_wait().unwrap().is_none() {}
    sandbox.shell(&format!("kill -{signal} {}", child.id())).exits(0);
    gate.unlock().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(code));

    let texts: Vec<String> = (0..8).map(|n| sandbox.read(format!("s{n:04}/SKILL.md"))).collect();
    let written = texts.iter().take_while(|text| *text == TIDY).count();
    assert!(written <= 3 && texts[written..].iter().all(|text| text == MESSY), "{texts:?}");
    assert!((0..8).all(|n| names(&sandbox, &format!("s{n:04}")) == ["SKILL.md"]));
    assert!(String::from_utf8(output.stderr).unwrap().contains(&format!("with {written} files")));
}

#[test]
fn files_of_mixed_sizes_keep_their_own_bodies_around_an_unreadable_one() {
    let body = |n: usize| format!("line {n}\n").repeat(n % 5 * 10_000);
    let sandbox = Sandbox::with(&[("s07x/SKILL.md/a-folder", "")]);
    for n in 0..40 {
        sandbox.write(format!("s{n:02}/SKILL.md"), format!("{MESSY}{}", body(n)));
    }
    sandbox.run("--write --yes").exits(2).says("s07x/SKILL.md: cannot be read").says("40 written");
    for n in 0..40 {
        assert!(sandbox.read(format!("s{n:02}/SKILL.md")) == format!("{TIDY}{}", body(n)), "{n}");
    }
}

#[test]
fn a_recovery_copy_is_pointed_out_and_never_replaced() {
    let sandbox = large_tree(1);
    sandbox.write("s0000/SKILL.md.skillfmt-recovery", "precious");
    sandbox.run("--write --yes").exits(2).says("interrupted");
    sandbox.run("s0000/SKILL.md").says("interrupted");
    assert_eq!(sandbox.read("s0000/SKILL.md.skillfmt-recovery"), "precious");
}

#[test]
fn two_runs_at_once() {
    let sandbox = large_tree(200);
    for mut child in [start_writing(&sandbox), start_writing(&sandbox)] {
        assert_eq!(child.wait().unwrap().code(), Some(0));
    }
    for folder in (0..200).map(|n| format!("s{n:04}")) {
        assert_eq!(
            (sandbox.read(format!("{folder}/SKILL.md")).as_str(), names(&sandbox, &folder).len()),
            (TIDY, 1)
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_name_that_is_not_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let sandbox = Sandbox::new();
    let file = sandbox.write(OsStr::from_bytes(b"caf\xe9/SKILL.md"), MESSY);
    sandbox.run("").exits(1).prints(r#"--- "a/caf\351/SKILL.md""#);
    sandbox.run("--write --yes --output-format json").exits(0);
    assert_eq!(sandbox.read(file), TIDY);
}
