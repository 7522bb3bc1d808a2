//! Answers one hook event. It never edits a skill, and its own failures must not disturb Claude Code.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::catalog::{FailOn, Kind, Purpose};
use crate::cli::exit::Exit;
use crate::cli::report::linted;
use crate::cli::terminal;
use crate::rules::Disk;
use crate::rules::project::strays;
use crate::workspace::baseline::{Baselines, MatchMode, recorded_path};
use crate::workspace::lint::{FileFindings, LintOptions, LintReport, Wanted};
use crate::workspace::{RealDisk, kinds, paths};

/// Claude Code cuts a hook's output at 10,000 characters.
const MOST_BYTES: usize = 9000;

#[derive(Deserialize)]
struct Event {
    hook_event_name: String,
    cwd: Option<PathBuf>,
    tool_input: Option<ToolInput>,
}

#[derive(Deserialize)]
struct ToolInput {
    file_path: Option<PathBuf>,
}

pub fn handle(fail_on: Option<FailOn>) -> Exit {
    std::panic::set_hook(Box::new(|_| std::process::exit(Exit::Done as i32)));
    respond(fail_on).unwrap_or(Exit::Done)
}

fn respond(fail_on: Option<FailOn>) -> Option<Exit> {
    let event: Event = serde_json::from_reader(std::io::stdin().lock()).ok()?;
    if let Some(folder) = &event.cwd {
        std::env::set_current_dir(folder).ok()?;
    }
    match event.hook_event_name.as_str() {
        "PostToolUse" => {
            let file = event.tool_input?.file_path?;
            let path = paths::absolute(&file);
            let stray = || strays::folder_around(&path, &RealDisk).map(|_| Kind::skill());
            let noun = &kinds::of(&path).or_else(stray)?.noun;
            terminal::err(&problems(
                &[file],
                fail_on.unwrap_or(FailOn::Warning),
                &format!("the {noun} that was just written has problems"),
            )?);
            // Claude Code shows a hook's message to the model only if the exit code is 2.
            Some(Exit::Failed)
        }
        "SessionStart" => {
            terminal::out(problems(
                &installed_skills(),
                fail_on.unwrap_or(FailOn::Error),
                "some installed skills have problems",
            )?);
            Some(Exit::Done)
        }
        _ => None,
    }
}

/// Lists the skills and agents in the `.claude` folders that Claude Code loads. The working folder
/// is not searched as a whole, because it may be far too large.
fn installed_skills() -> Vec<PathBuf> {
    let here = paths::absolute(Path::new("."));
    let in_folder = |claude: PathBuf| {
        let folders = RealDisk.entries(&claude.join("skills")).into_iter();
        let skills = folders
            .filter(|folder| folder.extension().is_none_or(|end| end != "bak"))
            .filter_map(|folder| RealDisk.skill_file_in(&folder));
        skills.chain(Some(claude.join("agents")).filter(|agents| agents.is_dir()))
    };
    let projects = paths::project_roots(&here).map(|root| root.join(".claude"));
    projects.chain(RealDisk.in_home(".claude")).flat_map(in_folder).collect()
}

fn problems(skills: &[PathBuf], fail_on: FailOn, headline: &str) -> Option<String> {
    skills.first()?;
    let options = LintOptions {
        fail_on: Some(fail_on),
        home: paths::home(),
        purpose: Purpose::Hook,
        wanted: Wanted::Configured,
        ..LintOptions::default()
    };
    let mut report = crate::lint(skills, &options).ok()?;
    let mut baselines = Baselines::default();
    for FileFindings { path, text, findings } in &mut report.files {
        let real = RealDisk.real_path(path).unwrap_or_else(|| recorded_path(path));
        // Ignore an error: a damaged baseline then hides no findings, and `skillfmt lint` reports
        // it.
        let _ = baselines.remove_known((path, &real), text, findings, MatchMode::Lint);
    }
    report.files.retain(|file| !file.findings.is_empty());
    linted::findings(&report).next()?;
    let is_fixable = linted::findings(&report).any(|(_, finding)| finding.fixable);
    let command = if is_fixable {
        format!("To apply the safe fixes, run `{} --yes --safe`.\n", linted::fix_command(&report))
    } else {
        String::new()
    };
    Some(format!("skillfmt: {headline}.\n{}{command}", listed(&report)))
}

fn listed(report: &LintReport) -> String {
    let mut text = String::new();
    for (file, finding) in linted::findings(report) {
        let (place, severity) = (terminal::path(&file.path), finding.severity.as_str());
        let entry = format!(
            "{place}:{}: {severity}[{}]: {}\n  {}\n",
            finding.location.line,
            finding.rule,
            terminal::clean(&finding.message),
            terminal::clean(&finding.help)
        );
        if text.len() + entry.len() > MOST_BYTES {
            return text + "There are more. Run `skillfmt lint` to see them all.\n";
        }
        text += &entry;
    }
    text
}
