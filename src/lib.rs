//! Formats and repairs the YAML frontmatter of Agent Skills (`SKILL.md`).
//!
//! ```
//! use skillfmt::{Config, Passes};
//!
//! let text = "---\ndescription: Use when: sowing.\nname: demo\n---\nBody\n";
//! let result = skillfmt::format(text, "demo/SKILL.md", &Config::default(), Passes::All);
//!
//! assert_eq!(result.text, "---\nname: demo\ndescription: |-\n  Use when: sowing.\n---\nBody\n");
//! assert_eq!(result.changes[0].rule, "repair-value");
//! assert!(!result.needs_person());
//! ```

// Without the feature `cli`, the code that only the CLI and the language server call is unused.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod catalog;
#[cfg(feature = "cli")]
mod cli;
mod engine;
#[cfg(feature = "cli")]
mod line_diff;
#[cfg(feature = "cli")]
mod lsp;
mod rewrite;
mod rules;
mod syntax;
mod workspace;

use std::path::Path;

pub use catalog::{FailOn, Severity, Target};
pub use engine::{Change, Finding, Formatted, Passes, PermissionChange, Status};
pub use rewrite::Safety;
pub use rules::Trouble;
pub use rules::compress::Cut;
pub use syntax::Location;
pub use workspace::config::{Config, ConfigError};
pub use workspace::lint::text::{Linted, lint_text};
pub use workspace::lint::{FileFindings, LintOptions, LintReport, lint};

/// The binary's entry point. Not part of the library's API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as cli_main;

/// Formats the text of the file at `path`. The result is the same as on the command line.
///
/// The file need not exist, and nothing is written. The path decides the kind of file, such as a
/// skill, an agent or a command, and is matched against `exclude`. If `name` is missing, it is set
/// to the name of the file's folder. A file of no known kind is formatted like a skill, but with
/// safe changes only.
///
/// Some changes, and the warnings about their effects, depend on other files. So this function may
/// read links, the entries of the file's folder, plugin manifests, and the agents' skills and
/// settings in the project and in the home folder. It also depends on the working folder, and on
/// the environment variables that move an agent's folder. [`format_text`] reads none of these.
///
/// If the frontmatter cannot be repaired, the text is returned unchanged, with the reason:
///
/// ```
/// use skillfmt::{Config, Passes, Status};
///
/// let text = "---\nname: demo\nmodel: haiku\nmodel: opus\n---\n";
/// let result = skillfmt::format(text, "demo/SKILL.md", &Config::default(), Passes::Safe);
///
/// assert_eq!((result.status, result.text.as_ref()), (Status::Unreadable, text));
/// assert_eq!(result.findings[0].location.line, 4);
/// ```
pub fn format<'a>(
    text: &'a str,
    path: impl AsRef<Path>,
    config: &Config,
    passes: Passes,
) -> Formatted<'a> {
    let path = workspace::paths::absolute(path.as_ref());
    let own = config.for_file(&path);
    let config = own.as_deref().unwrap_or(config);
    let real = dunce::canonicalize(&path).unwrap_or_else(|_| path.clone());
    let kind = config.kind_of(&path, &real, false).unwrap_or(catalog::Kind::other());
    let job = engine::Job::new(Some(&path), kind, config.schedule(), &workspace::RealDisk);
    workspace::format(text, config, &engine::Job { allowed: passes.allowed(), ..job })
}

/// Formats a text without reading any file, environment variable, home folder or working folder.
///
/// The path may be relative. It is used only to find the kind of file and the folder's name, so
/// `exclude` and the overrides in `config` do not apply. If the path has no folder, as in
/// `SKILL.md`, `name` is not compared with a folder. A file of no known kind is formatted like a
/// skill, but with safe changes only.
///
/// ```
/// use skillfmt::{Config, Passes, Target};
///
/// let mut config = Config::default();
/// config.set_target(Target::Portable)?;
/// config.ignore_comments();
/// let text = "---\nname: other\ndescription: Sorts seeds.\n---\nSort.\n";
/// let result = skillfmt::format_text(text, "demo/SKILL.md", &config, Passes::All);
///
/// assert!(result.text.starts_with("---\nname: demo\n"));
/// assert_eq!(&text[result.changes[0].location.range()], "name");
/// # Ok::<(), skillfmt::ConfigError>(())
/// ```
pub fn format_text<'a>(
    text: &'a str,
    path: impl AsRef<Path>,
    config: &Config,
    passes: Passes,
) -> Formatted<'a> {
    let kind = workspace::kinds::by_path_alone(path.as_ref()).unwrap_or(catalog::Kind::other());
    let path = workspace::paths::folder_and_name(path.as_ref());
    let job = engine::Job::new(Some(&path), kind, config.schedule(), &workspace::NoDisk);
    engine::format(text, &engine::Job { allowed: passes.allowed(), ..job })
}
