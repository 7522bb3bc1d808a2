//! Runs skillfmt on the small projects in `testdata/projects/*.toml`. Unix only, as it runs `sh`.
//!
//! One case alone: `cargo test --test projects -- FILE/NAME`, with no `.toml` in `FILE`.
//!
//! A case is a table. `files` maps a path (`~/` is a scratch home folder) to its text, to
//! `{ link = ... }`, or to a sound skill or agent: `{ name, description, more, body }`, where only
//! `name` is needed and `more` is further lines of frontmatter. `run` is a shell script. It runs in
//! the project, which is a git repository, with `skillfmt` on `PATH`. What must hold:
//!
//! | Key | Meaning |
//! |---|---|
//! | `exit` | The script's exit code, 0 unless given |
//! | `says` | Regular expressions, in any letter case, that its stdout and stderr must match |
//! | `never` | Those that they must not match |
//! | `same` | Paths that must not change, or `true` for all of `files` |
//! | `after` | Paths, each with a text that it must contain |

mod common;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use common::{BINARY, Outcome, Sandbox};
use libtest_mimic::{Arguments, Failed, Trial};
use regex::RegexBuilder;
use serde::Deserialize;

const DESCRIPTION: &str = "Sorts seed packets by sowing month. Use when planning a bed.";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    files: BTreeMap<String, Content>,
    run: String,
    #[serde(default)]
    exit: i32,
    #[serde(default)]
    says: Vec<String>,
    #[serde(default)]
    never: Vec<String>,
    same: Option<Same>,
    #[serde(default)]
    after: BTreeMap<String, String>,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields)]
enum Content {
    Text(String),
    Link { link: PathBuf },
    Sound { name: String, description: Option<String>, more: Option<String>, body: Option<String> },
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Same {
    All(bool),
    Paths(Vec<String>),
}

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/projects");
    let mut trials = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let file = entry.unwrap().path();
        if file.extension().is_some_and(|extension| extension == "toml") {
            trials.extend(trials_in(&file));
        }
    }
    assert!(!trials.is_empty(), "there are no cases");
    trials.sort_by(|one, other| one.name().cmp(other.name()));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn trials_in(file: &Path) -> Vec<Trial> {
    let cases: BTreeMap<String, Case> = toml_edit::de::from_str(&fs::read_to_string(file).unwrap())
        .unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    let stem = file.file_stem().unwrap().display();
    let trial = |(name, case): (String, Case)| {
        Trial::test(format!("{stem}/{name}"), move || case.check()).with_ignored_flag(!cfg!(unix))
    };
    cases.into_iter().map(trial).collect()
}

impl Case {
    fn check(&self) -> Result<(), Failed> {
        let sandbox = Sandbox::new();
        for (path, content) in &self.files {
            content.create(&sandbox, path)?;
        }
        let mut before = Vec::new();
        for path in self.unchanging_paths() {
            before.push((path, fs::read(sandbox.path(path))?));
        }
        let outcome = run_script(&sandbox, &self.run)?;
        let mut failures = self.output_failures(&outcome)?;
        for (path, bytes) in before {
            if fs::read(sandbox.path(path)).ok() != Some(bytes) {
                failures.push(format!("{path} changed"));
            }
        }
        for (path, expected) in &self.after {
            if !fs::read_to_string(sandbox.path(path)).is_ok_and(|text| text.contains(expected)) {
                failures.push(format!("{path} lacks {expected:?}"));
            }
        }
        if failures.is_empty() {
            return Ok(());
        }
        Err(format!("{}\n$ {}\n{}", failures.join("\n"), self.run, outcome.stdout).into())
    }

    fn unchanging_paths(&self) -> Vec<&String> {
        match &self.same {
            Some(Same::All(true)) => self.files.keys().collect(),
            Some(Same::Paths(paths)) => paths.iter().collect(),
            Some(Same::All(false)) | None => Vec::new(),
        }
    }

    fn output_failures(&self, outcome: &Outcome) -> Result<Vec<String>, regex::Error> {
        let regex = |pattern| RegexBuilder::new(pattern).case_insensitive(true).build();
        let mut failures = Vec::new();
        if outcome.code != self.exit {
            failures.push(format!("exits with {}, not {}", outcome.code, self.exit));
        }
        for pattern in &self.says {
            if !regex(pattern)?.is_match(&outcome.stdout) {
                failures.push(format!("does not say `{pattern}`"));
            }
        }
        for pattern in &self.never {
            if regex(pattern)?.is_match(&outcome.stdout) {
                failures.push(format!("says `{pattern}`"));
            }
        }
        Ok(failures)
    }
}

impl Content {
    fn create(&self, sandbox: &Sandbox, path: &str) -> io::Result<()> {
        let text = match self {
            Self::Link { link } => return symlink(link, &sandbox.path(path)),
            Self::Text(text) => text.clone(),
            Self::Sound { name, description, more, body } => format!(
                "---\nname: {name}\ndescription: {}\n{}---\n\n{}\n",
                description.as_deref().unwrap_or(DESCRIPTION),
                more.as_deref().unwrap_or_default(),
                body.as_deref().unwrap_or("Sort them."),
            ),
        };
        sandbox.write(path, text);
        Ok(())
    }
}

fn run_script(sandbox: &Sandbox, script: &str) -> Result<Outcome, Failed> {
    let tools = sandbox.root.with_file_name("bin");
    symlink(Path::new(BINARY), &tools.join("skillfmt"))?;
    let mut command = sandbox.command("sh");
    // Nothing else is inherited: CLAUDE_CONFIG_DIR or GIT_DIR would lead out of the sandbox.
    command.env_clear().env("NO_COLOR", "1");
    command.env("HOME", &sandbox.home).env("USERPROFILE", &sandbox.home);
    command.env("PATH", format!("{}:{}", tools.display(), env::var("PATH")?));
    command.arg("-c").arg(format!("exec 2>&1 </dev/null; git init -q .\n{script}"));
    Ok(Outcome::of(command, b""))
}

#[cfg(unix)]
fn symlink(target: &Path, link: &Path) -> io::Result<()> {
    fs::create_dir_all(link.parent().unwrap())?;
    std::os::unix::fs::symlink(target, link)
}

#[cfg(not(unix))]
fn symlink(_target: &Path, _link: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
