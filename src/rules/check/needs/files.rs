//! The scripts that a skill runs, and the files that it names after a variable such as
//! `${CLAUDE_SKILL_DIR}`.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::mentions::{self, Base, Mention, PLUGIN_ROOT, SKILL_DIR, Use};
use super::places;
use crate::catalog::{Rule, Severity};
use crate::rules::check::found;
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, Subject};
use crate::syntax::Span;

fn target(skill: &Subject, base: Base, path: &str) -> Option<PathBuf> {
    places::find(skill, &places::bases(skill, base), path)
}

/// Returns the first mention of each path that passes both `is_suspect` and `is_wanted`.
/// `is_suspect` runs first, on the raw text, so the Markdown usually need not be parsed.
fn suspects(
    skill: &Subject,
    is_suspect: impl Fn(Span, Base, &str) -> bool,
    is_wanted: impl Fn(&Mention) -> bool,
) -> Vec<Mention> {
    let mut candidates = mentions::candidates(skill.text, skill.original.body());
    if !candidates.any(|(span, base, path)| is_suspect(span, base, path)) {
        return Vec::new();
    }
    let (mut all, mut seen) = (mentions::in_text(skill.text, skill.markdown()), HashSet::new());
    all.retain(|one| {
        is_wanted(one)
            && is_suspect(one.span, one.base, &one.path)
            && seen.insert((one.base, one.path.clone()))
    });
    all
}

pub fn missing(skill: &Subject, rule: &Rule) -> Option<Vec<Diagnostic>> {
    // If the skill has no `scripts` folder, `scripts/x` usually means a file in the user's project.
    let has_scripts = LazyCell::new(|| target(skill, Base::Skill, "scripts").is_some());
    let shows_notes = skill.entry.policy.could_show(rule, Severity::Note);
    let is_missing = |span: Span, base: Base, path: &str| {
        let is_judged = match base {
            Base::Relative => {
                mentions::may_be_run(skill.text, span) && (shows_notes || *has_scripts)
            }
            Base::Skill => true,
            Base::Plugin => places::plugin_root(skill).is_some(),
        };
        is_judged && target(skill, base, path).is_none()
    };
    let mut missing = suspects(skill, is_missing, |one| one.is_needed);
    if missing.is_empty() {
        return found(None);
    }
    let above = skill.disk.project_folders(&skill.folder_on_disk()?.join("any"));
    let above: Vec<&Path> = above.iter().map(PathBuf::as_path).collect();
    let explained = [Base::Skill, Base::Plugin].map(|base| (base, is_only_explained(skill, base)));
    missing.retain(|one| match one.base {
        Base::Relative => places::find(skill, &above, &one.path).is_none(),
        base => !explained.contains(&(base, true)),
    });
    let hit = |one: Mention| {
        let path = one.typed();
        // Show the path without a prefix such as `${CLAUDE_SKILL_DIR}`. The message shortens long
        // paths, and could otherwise cut off the file's name.
        let place = if one.base == Base::Plugin { "plugin" } else { "skill" };
        let message = format!("the {place} has no file {}", excerpt(&one.path));
        Diagnostic::new(one.span, message)
            .about([path])
            .note_if(one.base == Base::Relative && !*has_scripts)
    };
    Some(missing.into_iter().map(hit).collect())
}

/// Whether the skill only documents a variable such as `${CLAUDE_PLUGIN_ROOT}`: the text explains
/// it, and none of the files named after it exists.
fn is_only_explained(skill: &Subject, base: Base) -> bool {
    let markdown = skill.markdown();
    let is_real = |one: &Mention| {
        one.base == base
            && mentions::has_extension(&one.path)
            && target(skill, base, &one.path).is_some()
    };
    mentions::explains_variable(markdown, base)
        && !mentions::in_text(skill.text, markdown).iter().any(is_real)
}

pub fn not_executable(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let lacks_bit = |span: Span, base: Base, path: &str| {
        let is_for_windows = [".ps1", ".bat", ".cmd", ".exe"].iter().any(|it| path.ends_with(it));
        !is_for_windows
            && mentions::may_start_command(skill.text, span)
            && target(skill, base, path).is_some_and(|file| skill.disk.lacks_executable_bit(&file))
    };
    let hit = |one: Mention| {
        let message = format!("{} is run directly, but is not executable", excerpt(&one.path));
        Diagnostic::new(one.span, message).about([one.typed()])
    };
    let mut scripts = suspects(skill, lacks_bit, |one| one.usage == Use::Executed);
    // If the skill mentions `chmod`, it may make its scripts executable itself.
    if !scripts.is_empty() && skill.body().contains("chmod") {
        scripts.clear();
    }
    Some(scripts.into_iter().map(hit).collect())
}

pub fn install_path(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    Some(plugin_root_without_plugin(skill).into_iter().chain(fixed_path(skill)).collect())
}

fn plugin_root_without_plugin(skill: &Subject) -> Option<Diagnostic> {
    // Check only installed skills. Any other skill may be part of a plugin that has no manifest.
    if !skill.entry.skills_folder.is_installed() {
        return None;
    }
    let first = suspects(skill, |_, base, _| base == Base::Plugin, |one| one.is_needed);
    let first = first.first().filter(|_| !is_only_explained(skill, Base::Plugin))?;
    let message = format!("`{PLUGIN_ROOT}` is set only in a plugin, and this skill is not in one");
    Some(Diagnostic::new(first.span, message).about([PLUGIN_ROOT]))
}

/// Reports the first place where the skill runs one of its own scripts by a hard-coded install
/// path, such as `~/.claude/skills/NAME/x.sh`.
fn fixed_path(skill: &Subject) -> Option<Diagnostic> {
    /// A limit, because each path is looked up on the disk.
    const MOST: usize = 100;
    let (text, body) = (skill.text, skill.original.body());
    let own = format!("/{}/", skill.folder_name());
    let is_plugins = places::plugin_root(skill).is_some();
    let hit = |at: usize| {
        let file = mentions::leading_path(&text[at + own.len()..])?;
        let before = text[..at].trim_end_matches(mentions::is_in_path);
        let before = before.strip_suffix("${HOME}").unwrap_or(before).trim_end_matches(['~', '$']);
        let span = Span::new(before.len(), at + own.len() + file.len());
        let typed = span.of(text);
        // claude.ai mounts skills in `/mnt/skills/user` and its siblings. Any other absolute path
        // is usually a placeholder.
        let is_in_skills = typed.starts_with("/mnt/skills/")
            || (text[..at].ends_with("skills") && !typed.starts_with('/'));
        let is_fixed = before.ends_with([' ', '\t', '\n', '`', '"'])
            && is_in_skills
            && (!typed.starts_with('$') || in_home(typed).is_some());
        if !is_fixed
            || is_installed_there(skill, typed)
            || target(skill, Base::Skill, file).is_none()
        {
            return None;
        }
        mentions::usage(text, skill.markdown(), span).filter(|usage| *usage != Use::Named)?;
        let place = excerpt(&text[span.start..at + own.len() - 1]);
        let message = format!("this path works only if the skill is installed in {place}");
        let help = format!("Write `{SKILL_DIR}/{file}`.");
        Some(Diagnostic::new(span, message).help(help).about([typed]).note_if(!is_plugins))
    };
    let starts = memchr::memmem::find_iter(body.of(text).as_bytes(), &own);
    starts.take(MOST).find_map(|at| hit(body.start + at))
}

/// Whether the skill is installed where this path expects it.
fn is_installed_there(skill: &Subject, typed: &str) -> bool {
    let folder = &skill.entry.skills_folder;
    let root = folder.root.as_deref().filter(|_| folder.is_installed());
    root.is_some_and(|root| skill.disk.exists(&root.join(in_home(typed).unwrap_or(typed))))
}

fn in_home(path: &str) -> Option<&str> {
    ["~/", "$HOME/", "${HOME}/"].iter().find_map(|home| path.strip_prefix(home))
}
