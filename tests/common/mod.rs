//! A scratch project with a scratch home folder, and the binary run inside it.

#![allow(dead_code, reason = "each test file uses its own part of this")]

pub mod client;
pub mod powers;
pub mod promises;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use proptest::test_runner::{Config as ProptestConfig, RngSeed};
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_skillfmt");
pub const MESSY: &str = "---\ndescription: Use when: sowing.\nname: demo\n---\nBody\n";
pub const TIDY: &str = "---\nname: demo\ndescription: |-\n  Use when: sowing.\n---\nBody\n";

pub struct Sandbox {
    _folder: TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
}

#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub bytes: Vec<u8>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(command: Command, stdin: &[u8]) -> Self {
        let mut command = assert_cmd::Command::from_std(command);
        let output = command.write_stdin(stdin).timeout(Duration::from_secs(120)).output().unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            bytes: output.stdout,
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "no {words:?} in {}", self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, words: &str) -> Self {
        assert!(self.stdout.contains(words), "no {words:?} in {}", self.stdout);
        self
    }

    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

impl Sandbox {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let top = dunce::canonicalize(folder.path()).unwrap();
        let (root, home) = (top.join("project"), top.join("home"));
        // The empty `.git` ends every upward search here.
        fs::create_dir_all(root.join(".git")).unwrap();
        fs::create_dir(&home).unwrap();
        Self { _folder: folder, root, home }
    }

    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        for (path, text) in files {
            sandbox.write(path, text);
        }
        sandbox
    }

    /// A path in the project, or after `~/` in the home folder.
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = path.as_ref();
        path.strip_prefix("~").map_or_else(|_| self.root.join(path), |rest| self.home.join(rest))
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, path: impl AsRef<Path>) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env("NO_COLOR", "1");
        // Windows takes the home folder from the second.
        command.env("HOME", &self.home).env("USERPROFILE", &self.home);
        command.env_remove("CLICOLOR_FORCE").env_remove("CLAUDE_PROJECT_DIR");
        for moved_folder in ["CLAUDE_CONFIG_DIR", "CLAUDE_CODE_PLUGIN_CACHE_DIR", "CODEX_HOME"] {
            command.env_remove(moved_folder);
        }
        command.env_remove("SLASH_COMMAND_TOOL_CHAR_BUDGET");
        // These would lead to the user's own settings for git.
        command.env_remove("XDG_CONFIG_HOME").env_remove("GIT_CONFIG_GLOBAL");
        command
    }

    /// Runs skillfmt with these blank-separated arguments.
    pub fn run(&self, args: &str) -> Outcome {
        self.pipe(args, b"")
    }

    pub fn pipe(&self, args: &str, stdin: impl AsRef<[u8]>) -> Outcome {
        let mut command = self.command(BINARY);
        command.args(args.split_whitespace());
        Outcome::of(command, stdin.as_ref())
    }

    /// Runs a shell line in which `$0` is skillfmt.
    pub fn shell(&self, line: &str) -> Outcome {
        let mut command = self.command("sh");
        command.args(["-c", line, BINARY]);
        Outcome::of(command, b"")
    }
}

pub fn skill(front: &str) -> String {
    format!("---\n{front}---\nBody\n")
}

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` widen a property test.
pub fn seeded() -> ProptestConfig {
    let base = ProptestConfig::default();
    let rng_seed =
        if base.rng_seed == RngSeed::Random { RngSeed::Fixed(2026) } else { base.rng_seed };
    ProptestConfig { rng_seed, failure_persistence: None, cases: base.cases.max(1500), ..base }
}

/// For PATH. A cross-build gives `BINARY` without a drive, which Windows takes for a relative path.
pub fn binary_folder() -> PathBuf {
    std::path::absolute(BINARY).unwrap().parent().unwrap().to_owned()
}
