//! The library API of release 0.1.0, as a user's code relies on it.
//!
//! This file must keep compiling, and passing, unchanged: an edit that it needs is one that users
//! would need too. Test additions to the API elsewhere.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::error::Error;
use std::fmt::Debug;
use std::fs;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use skillfmt::{
    Change, Config, ConfigError, Cut, FailOn, FileFindings, Finding, Formatted, LintOptions,
    LintReport, Location, Passes, Safety, Severity, Status, Target, Trouble,
};
use tempfile::TempDir;

const MESSY: &str = "---\ndescription: Use when: sowing.\nname: demo\n---\nBody\n";
const TIDY: &str = "---\nname: demo\ndescription: |-\n  Use when: sowing.\n---\nBody\n";
const UNORDERED: &str = "---\ndescription: Sows.\nname: demo\n---\nBody\n";

fn format<'a>(text: &'a str, config: &Config) -> Formatted<'a> {
    skillfmt::format(text, "demo/SKILL.md", config, Passes::All)
}

fn to_json(value: impl Serialize) -> Value {
    serde_json::to_value(value).unwrap()
}

fn from_json<T: DeserializeOwned>(word: &str) -> T {
    serde_json::from_value(json!(word)).unwrap()
}

/// JSON may gain keys, so only the expected ones are compared.
#[track_caller]
fn assert_has_keys(value: impl Serialize, expected: Value) {
    let actual = to_json(value);
    for (key, value) in expected.as_object().unwrap() {
        assert_eq!(actual.get(key), Some(value), "{key}");
    }
}

/// The empty `.git` ends every upward search.
fn project(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::create_dir(folder.path().join(".git")).unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

fn lint_with(folder: &TempDir, adjust: impl FnOnce(&mut LintOptions)) -> LintReport {
    let mut options = LintOptions::default();
    adjust(&mut options);
    skillfmt::lint(&[folder.path()], &options).unwrap()
}

fn reports(report: &LintReport, rule: &str) -> bool {
    report.files.iter().flat_map(|file| &file.findings).any(|finding| finding.rule == rule)
}

#[test]
fn the_types_keep_their_traits() {
    fn shareable<T: Debug + Clone + Send + Sync + Unpin + 'static>() {}
    fn unwind_safe<T: UnwindSafe + RefUnwindSafe>() {}
    fn comparable<T: Eq>() {}
    fn copyable<T: Copy>() {}
    macro_rules! check {
        ($bound:ident: $($type:ty),+) => { $($bound::<$type>();)+ };
    }
    check!(shareable: Config, ConfigError, Formatted<'static>, Change, Finding, Cut, Location);
    check!(shareable: LintOptions, LintReport, FileFindings, Trouble);
    check!(shareable: Passes, Status, Safety, Severity, Target, FailOn);
    check!(unwind_safe: Config, ConfigError, Formatted<'static>, Change, Finding, Cut, Location);
    check!(unwind_safe: LintOptions, LintReport, FileFindings, Trouble);
    check!(unwind_safe: Passes, Status, Safety, Severity, Target, FailOn);
    check!(comparable: Change, Finding, Cut, Location);
    check!(comparable: Passes, Status, Safety, Severity, Target, FailOn);
    check!(copyable: Location, Passes, Status, Safety, Severity, Target, FailOn);
}

#[test]
fn severities_are_ordered_and_named() {
    for severity in [Severity::Note, Severity::Warning, Severity::Error] {
        let word: &'static str = severity.as_str();
        let expected = match severity {
            Severity::Note => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        assert_eq!((word, to_json(severity)), (expected, json!(expected)));
        assert_eq!(from_json::<Severity>(word), severity);
    }
    assert!(Severity::Note < Severity::Warning);
    assert_eq!(Severity::Error.cmp(&Severity::Warning), Ordering::Greater);
}

#[test]
fn thresholds_and_targets_are_read_by_serde_and_clap() {
    for &fail_on in FailOn::value_variants() {
        let word = match fail_on {
            FailOn::Note => "note",
            FailOn::Warning => "warning",
            FailOn::Error => "error",
            FailOn::Never => "never",
        };
        assert_eq!(from_json::<FailOn>(word), fail_on);
        assert_eq!(<FailOn as ValueEnum>::from_str(word, false), Ok(fail_on));
    }
    for (target, word) in
        [(Target::Any, "any"), (Target::ClaudeCode, "claude-code"), (Target::Spec, "spec")]
    {
        assert_eq!(from_json::<Target>(word), target);
        assert_eq!(<Target as ValueEnum>::from_str(word, false), Ok(target));
    }
    assert_eq!((FailOn::default(), Target::default()), (FailOn::Error, Target::Any));
}

#[test]
fn a_result_borrows_only_the_text_and_can_outlive_it() {
    let owned: Formatted<'static> = {
        let text = MESSY.to_owned();
        let borrowed = skillfmt::format(
            &text,
            PathBuf::from("demo/SKILL.md"),
            &Config::default(),
            Passes::Safe,
        );
        borrowed.into_owned()
    };
    assert!(!owned.needs_person());
    let Formatted { text, status, changes, findings, cuts, .. } = owned;
    let (text, changes): (Cow<'static, str>, Vec<Change>) = (text, changes);
    assert_eq!((text.as_ref(), status), (TIDY, Status::Readable));
    assert_eq!((findings, cuts), (Vec::<Finding>::new(), Vec::<Cut>::new()));
    assert!(!changes.is_empty());
    assert_eq!(format(TIDY, &Config::default()).changes, []);
}

#[test]
fn a_change_has_its_rule_place_and_reason() {
    let change = format(MESSY, &Config::default()).changes.remove(0);
    let Change { rule, safety, location, message, consequence, .. } = change.clone();
    let (rule, message, consequence): (String, String, Option<String>) =
        (rule, message, consequence);
    let Location { line, column, .. } = location;
    assert_eq!((rule.as_str(), safety), ("repair-value", Safety::Safe));
    assert_eq!((line, column), (2_usize, 22_usize));
    assert!(!message.is_empty());
    assert_has_keys(location, json!({ "line": 2, "column": 22 }));
    assert_has_keys(
        change,
        json!({ "rule": rule, "safety": "safe", "line": 2, "column": 22, "message": message, "consequence": consequence }),
    );
}

#[test]
fn only_all_passes_make_a_change_that_needs_review() {
    let text = "---\nname: demo\ndescription: Sows.\ntools: Read\n---\n";
    for passes in [Passes::All, Passes::Safe] {
        let result = skillfmt::format(text, Path::new("demo/SKILL.md"), &Config::default(), passes);
        let needs_review = result.changes.iter().any(|change| change.safety == Safety::Review);
        match passes {
            Passes::All => assert!(needs_review && result.text.contains("allowed-tools")),
            Passes::Safe => assert!(!needs_review && result.text == text),
        }
    }
    assert_eq!(to_json(Safety::Review), "review");
}

#[test]
fn each_status_is_reached_and_named() {
    let nested =
        format!("---\nname: demo\nmetadata: {}{}\n---\n", "[".repeat(5000), "]".repeat(5000));
    for (text, status, word) in [
        (TIDY, Status::Readable, "readable"),
        ("---\n# skillfmt: skip\nname:   demo\n---\n", Status::Skipped, "skipped"),
        ("---\nname: demo\nmodel: haiku\nmodel: opus\n---\n", Status::Unreadable, "unreadable"),
        (&nested, Status::OverLimit, "over-limit"),
    ] {
        let result = format(text, &Config::default());
        assert_eq!((result.status, result.text.as_ref()), (status, text));
        assert_eq!(to_json(status), word);
    }
}

#[test]
fn a_finding_says_what_needs_a_person() {
    let result = format("---\nname: demo\nmodel: haiku\nmodel: opus\n---\n", &Config::default());
    assert!(result.needs_person());
    let Finding { rule, severity, location, message, help, fixable, .. } =
        result.findings[0].clone();
    let [rule, message, help]: [String; 3] = [rule, message, help];
    assert_eq!((severity, location.line, fixable), (Severity::Error, 4, false));
    assert!(message.contains("model") && !help.is_empty());
    assert_eq!(rule, "duplicate-key");
    assert_has_keys(
        &result.findings[0],
        json!({ "rule": rule, "severity": "error", "line": 4, "column": 1, "message": message, "help": help, "fixable": false }),
    );
}

#[test]
fn a_long_description_comes_with_cuts() {
    let description =
        format!("Plans {}beds. It knows a great deal about soil.", "big ".repeat(250));
    let skill = format!("---\nname: demo\ndescription: {description}\n---\n");
    let cut = format(&skill, &Config::default()).cuts.remove(0);
    let Cut { strategy, text, saves, length_after, .. } = cut.clone();
    let (strategy, text, saves): (&'static str, String, usize) = (strategy, text, saves);
    assert!(!strategy.is_empty() && text.contains("about soil"));
    assert_eq!(length_after, description.len() - saves);
    assert_has_keys(
        cut,
        json!({ "strategy": strategy, "text": text, "saves": saves, "length_after": length_after }),
    );
}

#[test]
fn a_configuration_is_parsed_loaded_discovered_or_adjusted() -> Result<(), ConfigError> {
    let settings = "disable = ['field-order']";
    let folder = project(&[("skillfmt.toml", settings)]);
    let mut adjusted = Config::default();
    assert_ne!(format(UNORDERED, &adjusted).text, UNORDERED);
    let () = adjusted.disable("field-order")?;
    for config in [
        adjusted,
        Config::from_toml(settings)?,
        Config::load(folder.path().join("skillfmt.toml"))?,
        Config::discover(folder.path().join("demo/SKILL.md"))?,
    ] {
        assert_eq!(format(UNORDERED, &config).text, UNORDERED);
    }
    Ok(())
}

#[test]
fn a_configuration_error_is_an_error_with_a_line() {
    let unknown: ConfigError = Config::default().disable("no-such-rule").unwrap_err();
    assert_eq!(unknown.line(), None::<usize>);
    let boxed: Box<dyn Error + Send + Sync> = unknown.into();
    assert!(boxed.to_string().contains("no-such-rule"));

    let folder = project(&[("skillfmt.toml", "\nwrap-widht = 80")]);
    let error = Config::load(folder.path().join("skillfmt.toml")).unwrap_err();
    assert_eq!(error.line(), Some(2));
    let Trouble { path, severity, message, .. } = Trouble::from(&error);
    let (path, message): (PathBuf, String) = (path, message);
    assert!(path.ends_with("skillfmt.toml") && message.contains("wrap-widht"));
    assert_eq!(severity, Severity::Error);
}

#[test]
fn a_report_lists_files_and_troubles() {
    let folder = project(&[("demo/SKILL.md", MESSY)]);
    let paths = [folder.path().join("demo"), folder.path().join("missing")];
    let report: Result<LintReport, ConfigError> = skillfmt::lint(&paths, &LintOptions::default());
    let LintReport { files, troubles, checked, failed, .. } = report.unwrap();
    let (mut files, troubles): (Vec<FileFindings>, Vec<Trouble>) = (files, troubles);
    assert_eq!((files.len(), checked, failed), (1, 1_usize, true));
    assert!(troubles[0].path.ends_with("missing"));

    let FileFindings { path, findings, .. } = files.remove(0);
    let (path, findings): (PathBuf, Vec<Finding>) = (path, findings);
    assert!(path.is_absolute() && path.ends_with("demo/SKILL.md"));
    assert_eq!((findings[0].rule.as_str(), findings[0].fixable), ("unquoted-colon", true));

    let empty = LintReport::default();
    assert!(empty.files.is_empty() && empty.troubles.is_empty());
    assert_eq!((empty.checked, empty.failed), (0, false));
}

#[test]
fn options_start_empty() {
    let LintOptions {
        select,
        disable,
        target,
        fail_on,
        overlap,
        notes,
        home,
        config,
        no_ignore,
        ..
    } = LintOptions::default();
    assert_eq!([select, disable], [Vec::<String>::new(), Vec::new()]);
    assert_eq!((target, fail_on, overlap), (None::<Target>, None::<FailOn>, None::<f64>));
    assert_eq!([home, config], [None::<PathBuf>, None]);
    assert_eq!([notes, no_ignore], [false, false]);
}

#[test]
fn options_choose_the_rules_and_the_threshold() {
    let folder = project(&[("other/SKILL.md", MESSY), ("quiet.toml", "[lint]\nfail-on = 'never'")]);
    let all = lint_with(&folder, |_| {});
    assert!(all.failed && reports(&all, "unquoted-colon") && reports(&all, "name-mismatch"));

    let selected = lint_with(&folder, |options| options.select = vec!["name-mismatch".into()]);
    assert!(reports(&selected, "name-mismatch") && !reports(&selected, "unquoted-colon"));
    let disabled = lint_with(&folder, |options| options.disable = vec!["name-mismatch".into()]);
    assert!(!reports(&disabled, "name-mismatch") && reports(&disabled, "unquoted-colon"));

    assert!(!lint_with(&folder, |options| options.fail_on = Some(FailOn::Never)).failed);
    let quiet = folder.path().join("quiet.toml");
    assert!(!lint_with(&folder, |options| options.config = Some(quiet)).failed);
}

#[test]
fn options_choose_the_target_and_what_is_searched() {
    let folder = project(&[
        ("other/SKILL.md", TIDY),
        ("drafts/demo/SKILL.md", TIDY),
        (".gitignore", "drafts/\n"),
    ]);
    assert!(lint_with(&folder, |options| options.target = Some(Target::Spec)).failed);
    assert!(!lint_with(&folder, |options| options.target = Some(Target::ClaudeCode)).failed);
    assert_eq!(lint_with(&folder, |_| {}).checked, 1);
    assert_eq!(lint_with(&folder, |options| options.no_ignore = true).checked, 2);
}
