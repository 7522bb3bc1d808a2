//! `--pack`: what goes into a zip, what stays out, and what is refused.

mod common;

use std::fs::{self, File};
use std::io::Read;

use common::{MESSY, Sandbox, TIDY};
use zip::ZipArchive;

/// The skill `demo`, and these other files, each holding its own path.
fn demo(others: &[&str]) -> Sandbox {
    let sandbox = Sandbox::with(&[("demo/SKILL.md", TIDY)]);
    for path in others {
        sandbox.write(format!("demo/{path}"), path);
    }
    sandbox
}

fn open(sandbox: &Sandbox, zip: &str) -> ZipArchive<File> {
    ZipArchive::new(File::open(sandbox.path(zip)).unwrap()).unwrap()
}

/// The paths below `demo/`, in the zip's order.
fn names(sandbox: &Sandbox, zip: &str) -> Vec<String> {
    let mut zip = open(sandbox, zip);
    let all = 0..zip.len();
    let name = |index| String::from_utf8(zip.by_index(index).unwrap().name_raw().to_vec()).unwrap();
    all.map(name).map(|name| name.strip_prefix("demo/").unwrap().to_owned()).collect()
}

fn content(sandbox: &Sandbox, name: &str) -> String {
    let mut text = String::new();
    open(sandbox, "out/demo.zip").by_name(name).unwrap().read_to_string(&mut text).unwrap();
    text
}

#[test]
fn the_zip_holds_one_folder_with_the_prepared_text() {
    let sandbox = Sandbox::with(&[("demo/skill.md", MESSY), ("demo/references/é.md", "Beds")]);
    sandbox.run("--pack out").exits(0).prints("2 files from").says("1 skill packed.");
    assert_eq!(names(&sandbox, "out/demo.zip"), ["SKILL.md", "references/é.md"]);
    assert_eq!(content(&sandbox, "demo/SKILL.md"), TIDY);
    assert_eq!(content(&sandbox, "demo/references/é.md"), "Beds");
    assert_eq!(sandbox.read("demo/skill.md"), MESSY);
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
}

#[test]
fn secrets_and_caches_stay_out() {
    let sandbox = demo(&[
        ".git/config",
        ".env",
        "a/.ENV.local",
        "a/.git",
        "a/__pycache__/x",
        "a/b.pyc",
        "a/evals/kept",
        "node_modules/x/SKILL.md",
        "python/pyvenv.cfg",
        "evals/cases.json",
        ".DS_Store",
        ".skillfmt-abc.tmp",
        "SKILL.md.skillfmt-recovery",
        ".environment",
    ]);
    sandbox.run("--pack out demo").exits(0).prints("(may contain secrets): .env, a/.ENV.local");
    assert_eq!(names(&sandbox, "out/demo.zip"), ["SKILL.md", ".environment", "a/evals/kept"]);
}

#[test]
fn what_git_ignores_stays_out() {
    let sandbox = demo(&["a.log", "kept.log", "build/x", "local", "global", "sub/own", "own"]);
    sandbox.write(".gitignore", b"# caf\xe9\n*.log\n/demo/build/\n.gitignore\n");
    sandbox.write(".git/info/exclude", "/demo/local\n");
    sandbox.write("~/.config/git/ignore", "global\n");
    sandbox.write("demo/.gitignore", "\u{feff}!kept.log\r\n");
    sandbox.write("demo/sub/.gitignore", "own\n");
    sandbox.run("--pack out --no-ignore demo").exits(0).prints("ignored by git");
    assert_eq!(names(&sandbox, "out/demo.zip"), ["SKILL.md", "kept.log", "own"]);
}

/// Lines of a `.gitignore`. Each item is tried on all of `NAMES`.
#[cfg(target_os = "linux")]
#[rustfmt::skip]
const PATTERNS: &[&str] = &[
    "token.txt", "TOKEN.*", "*.TXT", "*.txt\n!/token.txt", "/sub", "sub/", "SUB/deep", "token.txt/",
    "sub/*", "sub/**", "**/deep", "sub/**/x", "**/x", "[b]", "[!b]", "sub/**x", "***/x", "/*/x",
    "sub//x", "sub/\n!sub/x", "sub/*\n!sub/x", "\\#a", "#a", "\\!a", "\\$a", "$a", "a\\ ", "a ",
    " a", "a\t", "a\\", "\\a", "a\\*", "a\\?", "{a,b}", "\\{a,b\\}", "[{]*", "[a]", "\\[a]", "[a",
    "[!a]", "[^a]", "[]]", "[a\\]]", "[a-c]", "[A-C]", "[Bb]", "[a-]", "[[:digit:]]",
    "[[:upper:]]", "[[:nothing:]]", "sub[/]x", "sub?x", "?", "??", "é", "É", "[é]", "a\r", "!", "/",
];
#[cfg(target_os = "linux")]
#[rustfmt::skip]
const NAMES: &[&str] = &[
    "token.txt", "Token.TXT", "sub/token.txt", "sub/x", "sub/deep/x", "#a", "!a", "$a", "a", "a ",
    " a", "a\t", "a*", "a?", "b", "B", "c", "{a,b}", "[a]", "[a", "]", "-", "7", "é",
];

#[cfg(target_os = "linux")]
#[test]
fn patterns_match_as_in_git() {
    let sandbox = demo(&[]);
    let mut paths = Vec::new();
    for (number, pattern) in PATTERNS.iter().enumerate() {
        sandbox.write(format!("demo/{number}/.gitignore"), pattern);
        paths.push(format!("{number}/.gitignore"));
        for name in NAMES {
            sandbox.write(format!("demo/{number}/{name}"), "");
            paths.push(format!("{number}/{name}"));
        }
    }
    sandbox.write("paths", paths.join("\0"));
    for ignores_case in [false, true] {
        let script = format!(
            "git init -q && git config core.ignoreCase {ignores_case} \
            && cd demo && git check-ignore -z --stdin < ../paths"
        );
        let answer = sandbox.shell(&script).exits(0).stdout;
        let ignored: Vec<&str> = answer.split('\0').collect();
        let said = sandbox.run("--pack out demo").exits(0).stderr;
        assert!(!said.contains("may disagree"), "{said}");
        let packed = names(&sandbox, "out/demo.zip");
        let differs = |path: &&String| packed.contains(path) == ignored.contains(&path.as_str());
        let wrong: Vec<&String> = paths.iter().filter(differs).collect();
        assert!(wrong.is_empty(), "with core.ignoreCase {ignores_case}: {wrong:?}");
    }
}

#[cfg(unix)]
#[test]
fn a_pattern_that_git_matches_differently_gets_a_warning() {
    let sandbox = demo(&[]);
    sandbox.shell("git init -q && git config core.ignoreCase true").exits(0);
    for pattern in ["s**/x", "[c-a]", "[B]", "[!B]", "\\B"] {
        sandbox.write(".gitignore", pattern);
        sandbox.run("--pack out").exits(0).says(".gitignore: git and skillfmt may disagree");
    }
}

#[test]
fn secrets_are_told_from_files_that_look_like_them() {
    let secret = [
        "#.env#",
        ".env copy",
        ".env.bak",
        ".env.ts",
        ".env2",
        ".envrc~",
        "prod.env.local",
        "a/.NPMRC.old",
        "a/.aws/config",
        "a/.claude/settings.local.json",
        ".docker/config.json",
        "id_rsa",
        "id_ed25519.bak",
        "store.p12",
        "tls.key",
        "privkey.pem",
    ];
    let harmless = [
        ".claude/settings.json",
        "config.json",
        "env.py",
        "id_rsa.pub",
        "my.envelope",
        "process.env.d.ts",
        "public.key",
    ];
    let sandbox = demo(&[&secret[..], &harmless].concat());
    sandbox.run("--pack out").exits(0).prints("may contain credentials").says("a private key");
    assert_eq!(names(&sandbox, "out/demo.zip")[1..], harmless);
}

#[test]
fn a_private_key_is_found_by_its_content() {
    let header = |kind: &str| format!("-----BEGIN {kind}-----");
    let (key, certificate) = (header("PRIVATE KEY"), header("CERTIFICATE"));
    let body = "A".repeat(64);
    let sandbox = demo(&[]);
    for (name, text) in [
        ("deploy", header("OPENSSH PRIVATE KEY")),
        ("mine.asc", header("PGP PRIVATE KEY BLOCK")),
        ("marked.txt", format!("\u{feff}{}\r\n", header("RSA PRIVATE KEY"))),
        ("putty.txt", "PuTTY-User-Key-File-3: ssh-ed25519".into()),
        ("chain.crt", format!("{certificate}\n{body}\n{key}")),
        ("account.json", format!(r#"{{"private_key": "{key}\n{body}"}}"#)),
        ("secret.yaml", format!("key: |\n  {key}\n  {body}")),
        ("ca-key.pem", certificate),
        ("guide.md", format!("{key}\n{body}")),
        ("scan.py", format!("HEADER = '{key}'")),
    ] {
        sandbox.write(format!("demo/{name}"), text);
    }
    let report = sandbox.run("--pack out --output-format json").exits(0).json();
    let kept = ["SKILL.md", "ca-key.pem", "guide.md", "scan.py"];
    assert_eq!(names(&sandbox, "out/demo.zip"), kept);
    assert_eq!(report["skills"][0]["included"], serde_json::json!(kept));
    assert_eq!(report["skills"][0]["files"], 4);
    assert_eq!(report["skills"][0]["left_out"][0]["reason"], "private-key");
}

#[test]
fn the_zips_of_other_skills_stay_out() {
    let sandbox = demo(&["data.zip"]);
    sandbox.write("bed/SKILL.md", TIDY.replace("demo", "bed"));
    sandbox.run("--pack demo/old bed").exits(0);
    sandbox.run("--pack demo").exits(0).prints("(the zip of a skill): bed.zip, old/bed.zip");
    assert_eq!(names(&sandbox, "demo/demo.zip"), ["SKILL.md", "data.zip"]);
}

#[test]
fn a_worktree_has_the_excludes_of_its_repository() {
    let sandbox = demo(&["local"]);
    sandbox.write("demo/.git", "gitdir: ../main/.git/worktrees/demo\n");
    sandbox.write("main/.git/worktrees/demo/commondir", "../..\n");
    sandbox.write("main/.git/info/exclude", "local\n");
    sandbox.run("--pack out demo").exits(0);
    assert_eq!(names(&sandbox, "out/demo.zip"), ["SKILL.md"]);
}

#[test]
fn the_output_is_not_packed_into_itself() {
    for folder in ["demo/dist/zips", "demo"] {
        let sandbox = demo(&[]);
        sandbox.run(&format!("--pack {folder} demo")).exits(0);
        sandbox.run(&format!("--pack {folder} demo")).exits(0);
        assert_eq!(names(&sandbox, &format!("{folder}/demo.zip")), ["SKILL.md"]);
    }
}

#[test]
fn a_skill_of_30_mb_is_refused_and_its_older_zip_is_named() {
    let sandbox = demo(&[]);
    sandbox.run("--pack out").exits(0);
    let older = fs::read(sandbox.path("out/demo.zip")).unwrap();
    for (name, size) in [("demo/a.bin", 20_000_000), ("demo/b.bin", 10_000_000)] {
        File::create(sandbox.path(name)).unwrap().set_len(size).unwrap();
    }
    sandbox.run("--pack out").exits(1).says("30.0 MB").says("`a.bin`").says("from an earlier run");
    assert_eq!(fs::read(sandbox.path("out/demo.zip")).unwrap(), older);
}

#[test]
fn a_text_that_would_be_rejected_gets_no_zip() {
    let sandbox = demo(&[]);
    sandbox.write("bad/SKILL.md", b"---\nname: bad\ndescription: caf\xe9\n---\n");
    sandbox.run("--pack out").exits(1).says("not UTF-8").says("1 skill packed, 1 refused.");
    assert!(!sandbox.path("out/bad.zip").exists());
    sandbox.write("out/bad.zip", "");
    sandbox.run("--pack out").exits(1).says("from an earlier run");
}

#[test]
fn a_name_cannot_lead_out_of_the_folder() {
    let sandbox = Sandbox::with(&[("demo/SKILL.md", &TIDY.replace("demo", "../up"))]);
    sandbox.run("--pack out");
    assert!(!sandbox.path("up.zip").exists());
}

#[test]
fn a_second_skill_file_is_refused() {
    let sandbox = demo(&["inner/SKILL.md"]);
    sandbox.run("--pack out demo/SKILL.md").exits(1).says("also has `inner/SKILL.md`");
    assert!(!sandbox.path("out/demo.zip").exists());
}

#[test]
fn one_name_gives_one_zip() {
    let sandbox = Sandbox::with(&[("a/demo/SKILL.md", TIDY), ("b/demo/SKILL.md", MESSY)]);
    sandbox.run("--pack out").exits(0).prints("the same zip as");
    sandbox.write("b/demo/more.md", "More");
    let outcome = sandbox.run("--pack out").exits(1).says("is another skill called `demo`");
    let said = outcome.stderr.replace('\\', "/");
    assert!(said.contains("a/demo/SKILL.md") && said.contains("b/demo/SKILL.md"), "{said}");
    assert!(!said.contains("from an earlier run"), "{said}");
    assert_eq!(names(&sandbox, "out/demo.zip"), ["SKILL.md"]);
}

#[test]
fn only_skills_are_packed() {
    let sandbox = Sandbox::with(&[(".claude/agents/demo.md", TIDY)]);
    sandbox.run("--pack out .claude/agents/demo.md").exits(2).says("only a SKILL.md");
    sandbox.write("skillfmt.toml", "kinds = 'all'\n");
    sandbox.run("--pack out").exits(2).says("no SKILL.md was found");
    assert!(!sandbox.path("out").exists());
}

#[test]
fn a_run_that_cannot_work_exits_2() {
    let sandbox = demo(&[]);
    for more in ["--write", "--check", "--safe", "-l", "-", "--output-format github", "missing"] {
        sandbox.run(&format!("--pack out {more}")).exits(2);
    }
    assert!(!sandbox.path("out").exists());
    sandbox.run("--pack demo/SKILL.md").exits(2).says("not a directory");
    sandbox.write("out/demo.zip/in-the-way", "");
    sandbox.run("--pack out").exits(2).says("not written");
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);
}

#[test]
fn json_has_each_skill_and_each_reason() {
    let sandbox = demo(&[".env", ".claude-plugin/plugin.json"]);
    sandbox.write("other/SKILL.md", b"\xff");
    let report = sandbox.run("--pack out --output-format json").exits(1).json();
    assert_eq!(report["skills"][0]["name"], "demo");
    assert_eq!(report["skills"][0]["left_out"][0]["reason"], "environment");
    assert_eq!(report["skills"][1]["status"], "refused");
    assert_eq!(report["findings"][0]["severity"], "warning");
    assert_eq!(report["findings"][2]["rule"], "not-utf8");
    assert_eq!(report["summary"]["packed"], 1);
}

#[cfg(unix)]
#[test]
fn the_same_input_gives_the_same_bytes() {
    let sandbox = demo(&["run.sh", "b", "a/c"]);
    let script = "chmod 775 demo/run.sh && $0 --pack out demo && umask 077 && mkdir far \
        && cp -R demo far && touch -t 200102030405 far/demo/b && cd far/demo \
        && TZ=Asia/Tokyo $0 --pack ../../again && cmp ../../out/demo.zip ../../again/demo.zip";
    sandbox.shell(script).exits(0);
    let mut zip = open(&sandbox, "out/demo.zip");
    assert_eq!(zip.by_name("demo/run.sh").unwrap().unix_mode(), Some(0o100_755));
    assert_eq!(zip.by_name("demo/b").unwrap().unix_mode(), Some(0o100_644));
}

#[cfg(unix)]
#[test]
fn a_link_is_packed_only_if_its_target_is() {
    let sandbox = demo(&[".env", "a/file", "a/.env", "a/x.log", "b/other", "evals/case"]);
    sandbox.write("outside", "secret");
    sandbox.write(".gitignore", "*.log\n");
    let links = "cd demo && ln -s a/file copy && ln -s ../outside away && ln -s .env keys \
        && ln -s a/x.log log && ln -s evals/case case && ln -s . here && ln -s self self \
        && ln -s ../b a/to-b && ln -s ../a b/to-a && mkfifo pipe a/.gitignore && ln -s pipe tap";
    sandbox.shell(links).exits(0);
    sandbox
        .run("--pack out demo")
        .exits(0)
        .says("demo/away: left out: it is a link that leads out of the skill")
        .says("demo/keys: left out: it is a link to something that is left out")
        .says("demo/pipe: left out");
    assert_eq!(
        names(&sandbox, "out/demo.zip"),
        ["SKILL.md", "a/file", "a/to-b/other", "b/other", "b/to-a/file", "copy"]
    );
    assert_eq!(content(&sandbox, "demo/copy"), "a/file");
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_packed_but_a_skill_file_from_outside_is_not() {
    let sandbox = demo(&["notes"]);
    sandbox.shell("mkdir -p a b/demo && ln -s ../demo a && ln -s ../../demo/SKILL.md b/demo");
    sandbox.run("--pack out a/demo").exits(0);
    assert_eq!(names(&sandbox, "out/demo.zip"), ["SKILL.md", "notes"]);
    sandbox.run("--pack out b/demo/SKILL.md").exits(1).says("leads out of the skill");
}

#[cfg(unix)]
#[test]
fn links_that_multiply_are_refused() {
    let sandbox = demo(&["30/file"]);
    for level in 0..30 {
        fs::create_dir(sandbox.path(format!("demo/{level}"))).unwrap();
        for name in ["a", "b"] {
            let link = sandbox.path(format!("demo/{level}/{name}"));
            std::os::unix::fs::symlink(format!("../{}", level + 1), link).unwrap();
        }
    }
    sandbox.run("--pack out demo/SKILL.md").exits(1).says("reached through links");
}

#[cfg(target_os = "linux")]
#[test]
fn odd_file_names_are_refused_and_cleaned() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = demo(&[".env.\x1b[2J"]);
    assert!(!sandbox.run("--pack out").exits(0).stdout.contains('\x1b'));
    sandbox.write(std::ffi::OsStr::from_bytes(b"demo/caf\xe9"), "");
    sandbox.run("--pack out").exits(1).says("is not UTF-8");
    demo(&["..\\up"]).run("--pack out").exits(1).says("backslash");
}
