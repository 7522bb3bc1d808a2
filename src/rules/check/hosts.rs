//! Checks for problems that affect only some agents, using their entries in `rules/loaders.toml`.

use super::found;
use crate::catalog;
use crate::catalog::{Effect, Loader, LoaderRole, Requirement, Rule, Severity};
use crate::rules::wording::{and_list, thousands};
use crate::rules::{Diagnostic, Subject};
use crate::syntax::{Span, Value, yaml};

/// The agents that read the skill's folder. A skill that is not installed may be used in any agent.
fn agents<'a>(skill: &'a Subject) -> impl Iterator<Item = &'static Loader> + use<'a> {
    let place = skill.entry.skills_folder.place;
    let is_installed_plugin =
        skill.entry.skills_folder.plugin.as_ref().is_some_and(|plugin| plugin.is_installed);
    catalog::loaders().iter().filter(move |loader| {
        loader.role == LoaderRole::Agent
            && !is_installed_plugin
            && place.is_none_or(|place| loader.looks_in(&place))
    })
}

/// Whether the skill is intended for this loader: it is in the loader's own folder, or the project
/// is set up for the loader. It is not enough that the loader also reads another agent's folder.
fn is_meant_for(loader: &Loader, skill: &Subject) -> bool {
    let skills_folder = &skill.entry.skills_folder;
    let Some(place) = skills_folder.place else { return false };
    let is_set_up_here = || {
        let Some(root) = &skills_folder.root else { return false };
        loader.own_homes().any(|home| skill.disk.is_dir(&root.join(home)))
    };
    loader.is_first_reader_of(place.folder) || is_set_up_here()
}

pub fn rejections(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let draft = skill.draft()?;
    let mut rejections = Vec::new();
    for loader in agents(skill) {
        let unmet = loader.requirements.iter().filter(|requirement| {
            // Check the value as written, because that is what the loader reads. The repaired
            // `draft` may differ, for example by having quotes around a number.
            let value =
                skill.original.value_of(&requirement.field).or(draft.value_of(&requirement.field));
            value.is_some_and(|value| !requirement.shape.fits(value.bare()))
        });
        let describe = |Requirement { field, must, .. }: &Requirement| {
            (skill.span_of(field), format!("`{field}` must {must}"))
        };
        let too_large = loader.largest_file.filter(|most| skill.text.len() > *most).map(|most| {
            (Span::at(0), format!("the file must have at most {} bytes", thousands(most)))
        });
        for (span, reason) in unmet.map(describe).chain(too_large) {
            let message = format!("{} does not load the skill: {reason}", loader.name);
            let at_most =
                if is_meant_for(loader, skill) { Severity::Warning } else { Severity::Note };
            let found = Diagnostic::new(span, message).about([&loader.id]).at_most(at_most);
            rejections.push(found.only_in([loader], Effect::Fails));
        }
    }
    Some(rejections)
}

/// Whether a loader-specific settings file in the skill's folder says that only the user may start
/// the skill. An unreadable file counts as no, because the loader ignores it too.
pub fn is_switched_to_manual(loader: &Loader, skill: &Subject) -> bool {
    let Some(switch) = &loader.manual_switch else { return false };
    let path = skill.folder().join(&switch.file);
    let text =
        Some(&path).filter(|it| skill.disk.is_file(it)).and_then(|it| skill.disk.read(it).ok());
    let Some(Ok(settings)) = text.map(|text| yaml::read(text.trim_start_matches('\u{feff}')))
    else {
        return false;
    };
    let value = switch.key.split('.').try_fold(&settings, |map, key| map.get(key));
    matches!(value.map(Value::bare), Some(Value::Typed(typed)) if typed.eq_ignore_ascii_case("false"))
}

pub fn manual_only_ignored(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    const KEY: &str = "disable-model-invocation";
    if !skill.flag(KEY)? {
        return Some(Vec::new());
    }
    let ignores_it = |loader: &&Loader| {
        loader.obeys_manual_only == Some(false) && !is_switched_to_manual(loader, skill)
    };
    let ignoring: Vec<&'static Loader> = agents(skill).filter(ignores_it).collect();
    let meant: Vec<&Loader> =
        ignoring.iter().copied().filter(|it| is_meant_for(it, skill)).collect();
    let (named, at_most) =
        if meant.is_empty() { (&ignoring, Severity::Note) } else { (&meant, Severity::Warning) };
    found(named.first().map(|_| {
        let names: Vec<&str> = named.iter().map(|loader| loader.name.as_str()).collect();
        let message = format!("`{KEY}` has no effect in {}", and_list(&names));
        let found = Diagnostic::new(skill.span_of(KEY), message).help(remedy(named));
        found.at_most(at_most).only_in(ignoring.iter().copied(), Effect::Degraded)
    }))
}

fn remedy(loaders: &[&Loader]) -> String {
    let (mut sentences, mut others) = (Vec::new(), Vec::new());
    for Loader { name, manual_switch, .. } in loaders {
        match manual_switch {
            Some(switch) => sentences.push(format!(
                "For {name}, set `{}` to `false` in {} in the skill's folder.",
                switch.key, switch.file
            )),
            None => others.push(name.as_str()),
        }
    }
    if !others.is_empty() {
        let names = and_list(&others);
        sentences.push(format!("For {names}, the only way to stop the model from starting the skill is to move it out of the folders read there."));
    }
    sentences.join(" ")
}
