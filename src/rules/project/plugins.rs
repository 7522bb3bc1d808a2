//! Checks the plugin manifests, and finds out which plugin loads each skill.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::{Collector, Profile, Project};
use crate::catalog::{Effect, Loader, RuleId};
use crate::rules::plugin::{self, Component, Layout};
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, Disk};
use crate::syntax::Locator;

pub fn check_manifests(project: &mut Project, collector: &mut Collector) {
    /// Manifests below these folders may be broken on purpose.
    const SAMPLES: [&str; 6] = ["test", "tests", "fixtures", "templates", "examples", "assets"];
    let mut seen = BTreeSet::new();
    for (top, policy) in project.manifests.iter().filter(|(top, _)| seen.insert(top)) {
        let Some(manifests) = project.disk.manifests(top) else { continue };
        collector.manifests += manifests.own.iter().chain(&manifests.marketplace).count();
        let folders = project.disk.project_folders(top);
        let inside = folders.last().and_then(|root| top.strip_prefix(root).ok()).unwrap_or(top);
        let is_sample = inside.iter().any(|part| SAMPLES.iter().any(|name| part == *name));
        for fault in plugin::faults(&manifests, project.disk) {
            let Some(file) = fault.file.clone() else { continue };
            collector.report_in(&file, policy, fault.note_if(is_sample));
        }
    }
}

/// Gives each skill the name of the plugin that loads it, or the reason why none does.
pub fn mark_skills(project: &mut Project, collector: &mut Collector) {
    let disk = project.disk;
    // A cache of why each plugin fails to load, if it does. The key is the plugin's folder and
    // name.
    let mut failures: HashMap<(PathBuf, Option<String>), Option<String>> = HashMap::new();
    let is_published =
        |skill: &&mut Profile| skill.kind().is_skill() && skill.skills_folder().place.is_none();
    for skill in project.profiles.iter_mut().filter(is_published) {
        let Some(own) = skill.entry.path.parent() else { continue };
        let mut layouts = plugin::around(own, disk);
        let Some(at) = layouts.iter().position(|it| it.loads(Component::Skills, skill.path()))
        else {
            let at_root = left_out_at_root(skill, &layouts, disk);
            layouts = own.parent().map(|folder| plugin::around(folder, disk)).unwrap_or_default();
            if let Some((reason, found)) = at_root.or_else(|| left_out(skill, &layouts, disk)) {
                collector.report(skill, found);
                skill.not_loaded = Some((RuleId::NotInPlugin, reason));
            }
            continue;
        };
        let (layout, name) = (&layouts[at], layouts[at].name().map(str::to_owned));
        skill.namespace = name.clone().or(skill.namespace.take());
        if skill.entry.policy.exhaustive {
            let failure = failures
                .entry((layout.root.clone(), name))
                .or_insert_with(|| load_failure(layout, disk));
            skill.not_loaded = failure.clone().map(|reason| (RuleId::InvalidManifest, reason));
        }
    }
    let is_asked = |it: &&mut Profile| it.is_agent() && it.entry.policy.exhaustive;
    for agent in project.profiles.iter_mut().filter(is_asked) {
        agent.not_loaded = agent_not_loaded(agent.path(), disk);
    }
}

/// Returns the reason why an agent file inside a plugin is not loaded. Only `skillfmt why` needs
/// this, because `lint` reports the same problems in the manifest.
fn agent_not_loaded(file: &Path, disk: &dyn Disk) -> Option<(RuleId, String)> {
    let layouts = plugin::around(file.parent()?, disk);
    if let Some(layout) = layouts.iter().find(|it| it.loads(Component::Agents, file)) {
        return Some((RuleId::InvalidManifest, load_failure(layout, disk)?));
    }
    let layout = layouts.iter().find(|it| file.starts_with(it.root.join("agents")))?;
    let manifest = disk.shown(&layout.definition_of(Component::Agents)?.manifest.file.0);
    Some((RuleId::NotInPlugin, format!("`agents` in {manifest} does not list it")))
}

/// A plugin loads the SKILL.md at its root only if it has no other skills. The file may be meant
/// for other installers, so this is a note.
fn left_out_at_root(
    skill: &Profile,
    layouts: &[Layout],
    disk: &dyn Disk,
) -> Option<(String, Diagnostic)> {
    let layout = layouts.iter().find(|it| skill.path().parent() == Some(&it.root))?;
    let manifest = disk.shown(&layout.definition_of(Component::Skills)?.manifest.file.0);
    let reason = "a plugin with a `skills` folder or field does not load the SKILL.md at its root";
    let found = Diagnostic::new(skill.name_span, reason)
        .help(format!("If it should be installed, add `./` to `skills` in {manifest}."))
        .only_in(Loader::named(Loader::CLAUDE_CODE), Effect::Fails);
    Some((reason.to_owned(), found.of(RuleId::NotInPlugin).note_if(true)))
}

fn load_failure(layout: &Layout, disk: &dyn Disk) -> Option<String> {
    let Diagnostic { file, span, message, .. } = plugin::fatal_fault(layout, disk)?;
    let (path, text) = file?;
    let line = Locator::new(&text).locate(span).line;
    Some(format!("its plugin does not load. In {}, line {line}: {message}", disk.shown(&path)))
}

/// Reports a skill that seems to belong to a plugin but is not loaded by it. The skill must be next
/// to a loaded skill, or below the plugin's `skills/` or `.claude-plugin/`.
fn left_out(skill: &Profile, layouts: &[Layout], disk: &dyn Disk) -> Option<(String, Diagnostic)> {
    let own = skill.path().parent()?;
    let folder = own.parent()?;
    let is_beside =
        |place: &Path| place.parent() == Some(folder) && disk.skill_file_in(place).is_some();
    let has_loaded_neighbours = |layout: &Layout| {
        folder == layout.root.join("skills")
            || layout.places(Component::Skills).iter().any(|place| is_beside(place))
    };
    let is_meant = |layout: &&Layout| {
        folder.starts_with(layout.root.join("skills"))
            || folder.starts_with(layout.hidden_folder())
            || has_loaded_neighbours(layout)
    };
    let is_set_apart = skill.folder.starts_with(['.', '_']) || disk.manifests(own).is_some();
    let layout = layouts.iter().find(is_meant).filter(|_| !is_set_apart)?;
    let manifest = disk.shown(&layout.definition_of(Component::Skills)?.manifest.file.0);
    let reason = format!("the plugin defined in {manifest} does not load this skill's folder");
    // A skill that is not next to loaded skills may be a sample or part of another skill, so it
    // gets only a note.
    let is_doubtful = !has_loaded_neighbours(layout);
    let typed = plugin::as_typed(own, &layout.root)?;
    let found = Diagnostic::new(skill.name_span, reason.clone())
        .help(format!("If it should be installed, add {} to `skills` there.", excerpt(&typed)))
        .only_in(Loader::named(Loader::CLAUDE_CODE), Effect::Fails);
    Some((reason, found.of(RuleId::NotInPlugin).note_if(is_doubtful)))
}
