//! Whether anything can start the skill in Claude Code.

use std::path::PathBuf;

use super::found_if;
use crate::catalog::{Globs, Rule, list_items};
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, Source, Subject};

pub fn not_invocable(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    manual(skill, false, "neither the model nor the user can invoke the skill")
}

pub fn manual_only(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    manual(skill, true, "only the user can invoke the skill")
}

fn manual(skill: &Subject, by_user: bool, message: &str) -> Option<Vec<Diagnostic>> {
    const KEY: &str = "disable-model-invocation";
    let applies = skill.flag(KEY)? && skill.flag("user-invocable").unwrap_or(true) == by_user;
    found_if(applies, || Diagnostic::new(skill.span_of(KEY), message))
}

/// Reports globs in `paths` that match no file. Only skills installed in a project are checked,
/// because for other skills it is not known which files they will be used with.
pub fn dead_paths(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let (field, skills_folder) = (skill.field("paths")?, &skill.entry.skills_folder);
    let root = skills_folder.root.as_deref().filter(|_| skills_folder.source == Source::Project)?;
    let dead = |pattern: &str| {
        let problem = match Globs::new([pattern]) {
            Ok(glob) => {
                let matches =
                    |file: PathBuf| file.strip_prefix(root).is_ok_and(|path| glob.matches(path));
                if skill.disk.files_below(root).any(matches) {
                    return None;
                }
                "matches no file in the project".to_owned()
            }
            Err(error) => format!("is not a valid glob: {error}"),
        };
        Some(
            Diagnostic::new(field.span, format!("{} in `paths` {problem}", excerpt(pattern)))
                .about([pattern]),
        )
    };
    Some(
        list_items(field.value)?
            .into_iter()
            .filter(|pattern| !pattern.starts_with('!'))
            .filter_map(dead)
            .collect(),
    )
}

pub fn needs_fork(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let is_forked = skill.text_of("context") == Some("fork");
    let idle = ["agent", "background"]
        .iter()
        .filter(|key| !is_forked && skill.flag(key) != Some(false))
        .filter_map(|key| skill.field(key));
    Some(
        idle.map(|field| {
            Diagnostic::new(
                field.span,
                format!("`{}` has no effect without `context: fork`", field.key),
            )
        })
        .collect(),
    )
}
