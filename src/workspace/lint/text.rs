//! Lints a text without reading any other file.

use std::path::Path;
use std::sync::Arc;

use super::policy::Setup;
use super::{LintOptions, LintReport, any_fails, by_file};
use crate::catalog::Kind;
use crate::engine;
use crate::engine::{Encoding, Finding, Job};
use crate::rules::project::Collector;
use crate::rules::{LintFile, Role, SkillsFolder};
use crate::workspace::config::{Config, ConfigError};
use crate::workspace::decode::decode;
use crate::workspace::{NoDisk, kinds, paths};

/// The result of [`lint_text`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Linted {
    /// In the order of the text.
    pub findings: Vec<Finding>,
    /// Whether a finding reaches the `fail-on` severity.
    pub failed: bool,
}

/// Checks a text, and reads nothing: no file, home folder, environment variable or working folder.
///
/// A check that needs other files, such as `dead-link` or `missing-dependency`, is skipped. The path
/// is used as by [`format_text`](crate::format_text), and one of no known kind is an error. The
/// options that choose what to read have no effect: `home`, `config`, `no_ignore`, `kinds` and
/// `ignore_unknown`. With `isolated`, a `# skillfmt:` comment turns no check off.
///
/// ```
/// use skillfmt::{Config, LintOptions};
///
/// let text = "---\n# skillfmt: skip\nname: demo\ndescription: Use when: sowing.\n---\nSow.\n";
/// let mut options = LintOptions::default();
/// options.isolated = true;
/// let result = skillfmt::lint_text(text, "demo/SKILL.md", &Config::default(), &options)?;
///
/// assert!(result.failed);
/// assert_eq!(result.findings[0].rule, "unquoted-colon");
/// # Ok::<(), skillfmt::ConfigError>(())
/// ```
pub fn lint_text(
    text: &str,
    path: impl AsRef<Path>,
    config: &Config,
    options: &LintOptions,
) -> Result<Linted, ConfigError> {
    let path = path.as_ref();
    let kind = kinds::by_path_alone(path).ok_or_else(|| {
        ConfigError::new(format!("{} is not the path of any known kind of file", path.display()))
    })?;
    let mut config = config.clone();
    if options.isolated {
        config.ignore_comments();
    }
    let path = paths::folder_and_name(path);
    let report = report((text, &Encoding::Utf8), &path, kind, Arc::new(config), options)?;
    let findings = report.files.into_iter().flat_map(|file| file.findings).collect();
    Ok(Linted { findings, failed: report.failed })
}

/// Lints standard input as a skill when no file name is given. It uses the working folder's
/// settings.
pub fn lint_nameless(bytes: &[u8], options: &LintOptions) -> Result<LintReport, ConfigError> {
    let (config, decoded) = (options.configs().for_path(Path::new("."))?, decode(bytes));
    let input = (decoded.text.as_ref(), &decoded.encoding);
    let mut report = report(input, Path::new("SKILL.md"), Kind::skill(), config, options)?;
    report.files.iter_mut().for_each(|file| file.path = paths::STDIN.into());
    Ok(report)
}

/// The report of a run on this one text.
fn report(
    (text, encoding): (&str, &Encoding),
    path: &Path,
    kind: &'static Kind,
    config: Arc<Config>,
    options: &LintOptions,
) -> Result<LintReport, ConfigError> {
    let setup = Setup::new(config, options)?;
    let entry = LintFile {
        path: path.to_owned(),
        real: path.to_owned(),
        kind,
        role: Role::Named,
        skills_folder: Arc::new(SkillsFolder::of_its_own(path)),
        policy: Arc::clone(&setup.policy),
    };
    let job = Job::new(Some(path), kind, setup.targeted.schedule(), &NoDisk);
    let job = Job { encoding, depth: setup.depth, ..job };
    let (profile, diagnostics) = engine::lint(text, &job, &entry, &setup.checks);
    let mut collector = Collector::default();
    diagnostics.into_iter().for_each(|found| collector.report(&profile, found));
    let files = by_file(&mut collector);
    Ok(LintReport {
        failed: any_fails(&files),
        files,
        checked: usize::from(profile.is_checked),
        skipped: usize::from(!profile.is_checked),
        rules: setup.policy.rules.clone(),
        ..LintReport::default()
    })
}
