//! What `skillfmt why` and `skillfmt list` share.

pub mod list;
pub mod why;
mod why_agent;

use serde_json::{Value, json};

use super::args::Scope;
use super::exit::Fatal;
use super::report::{json, linted};
use crate::rules::project::Profile;
use crate::syntax::limits;
use crate::workspace::lint::verdict::Verdict;
use crate::workspace::lint::{LintOptions, LintReport, Wanted, verdict};

/// Lints with every rule that decides whether a skill loads, even if the user has turned it off.
fn survey(scope: &Scope) -> Result<LintReport, Fatal> {
    let select =
        ["load", "listing", "invocation", "collision", "fields", "portability", "body", "plugins"]
            .map(String::from)
            .to_vec();
    let options =
        LintOptions { select, exhaustive: true, wanted: Wanted::Skills, ..scope.options() };
    let report = crate::lint(&scope.paths, &options)?;
    linted::print_troubles(&report, false);
    Ok(report)
}

/// Returns the checked skills and the slash command files that were found with them, sorted by
/// name.
fn listed(report: &LintReport) -> Vec<&Profile> {
    let mut skills: Vec<&Profile> =
        report.profiles.iter().filter(|one| one.is_checked || one.is_command()).collect();
    skills.sort_by_cached_key(|skill| {
        (skill.full_name(), skill.shadowed_by.is_some(), skill.path().to_owned())
    });
    skills
}

fn source(skill: &Profile) -> String {
    let kind = if skill.is_command() { " command" } else { "" };
    format!("{}{kind}", skill.skills_folder().source.as_str())
}

fn row(report: &LintReport, skill: &Profile) -> Value {
    let verdicts: Vec<Verdict> =
        verdict::of_loaders(report, skill).into_iter().map(|(_, verdict)| verdict).collect();
    json!({
        "name": skill.full_name(),
        "kind": skill.kind().id,
        "source": skill.skills_folder().source,
        "path": json::path(skill.path()),
        "listing_length": limits::length(&skill.listing),
        "state": verdict::state(report, skill),
        "loaders": verdicts,
    })
}
