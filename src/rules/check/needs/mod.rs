//! Checks that the files that a skill needs exist, and will still exist after it is installed.

pub mod files;
pub mod links;
mod mentions;
mod places;

use std::collections::HashSet;
use std::path::Path;

use crate::rules::markdown::Markdown;
use crate::syntax::Document;
use mentions::Base;
pub(super) use mentions::{is_shell, line_before};

/// Returns the paths that the skill's `text` needs but that are missing from `files`, the content
/// of a copy of the skill.
pub fn lacking_in_copy(text: &str, files: &[&str]) -> Vec<String> {
    let markdown = Markdown::read(text, Document::parse(text).body());
    let has = |path: &str| {
        places::inside(path)
            .is_some_and(|it| files.iter().any(|file| Path::new(file).starts_with(&it)))
    };
    let linked = mentions::links(&markdown);
    let (has_scripts, explains_root) =
        (has("scripts"), mentions::explains_variable(&markdown, Base::Plugin));
    let is_judged = |base: Base| match base {
        Base::Relative => has_scripts,
        Base::Skill => true,
        Base::Plugin => !explains_root,
    };
    let named = mentions::in_text(text, &markdown).into_iter();
    let named = named.filter(|one| one.is_needed && is_judged(one.base));
    let mut seen = HashSet::new();
    let lacking = linked.chain(named).filter(|one| one.base == Base::Plugin || !has(&one.path));
    lacking.map(|one| one.typed()).filter(|path| seen.insert(path.clone())).collect()
}
