//! What the checks between skills, `why` and `list` need to know about one skill.

use std::path::Path;
use std::sync::Arc;

use super::references;
use super::references::Reference;
use crate::catalog;
use crate::catalog::{Kind, Loader, Rule, RuleId, list_items};
use crate::rules::check::hosts;
use crate::rules::{Directives, LintFile, SkillsFolder, Subject, tokens};
use crate::syntax::Span;

#[derive(Debug, Clone)]
pub struct Profile {
    pub entry: LintFile,
    pub text: Arc<str>,
    /// Its slash command, without a plugin's namespace.
    pub name: String,
    /// The prefix of its slash command: its plugin, or its subproject if its name clashes.
    pub namespace: Option<String>,
    /// Whether this skill's name is already taken by another skill's folder. If so, this skill's
    /// slash command uses its own folder's name.
    pub is_name_taken: bool,
    /// The agent's setting, such as `skillOverrides`, that restricts this skill or turns it off.
    pub switch: Option<Switch>,
    /// If the skill's plugin does not load it: the rule that reports this, and the reason as a
    /// sentence.
    pub not_loaded: Option<(RuleId, String)>,
    pub folder: String,
    pub description: String,
    pub listing: String,
    pub model_may_invoke: bool,
    /// The loaders in which only the user can start the skill, because of a settings file in its
    /// folder.
    pub switched_to_manual: Vec<&'static Loader>,
    pub user_may_invoke: bool,
    pub has_paths: bool,
    /// The skill with the same name that Claude Code uses instead of this file.
    pub shadowed_by: Option<std::path::PathBuf>,
    /// Whether this file was linted, and not only read for comparison with other files.
    pub is_checked: bool,
    /// Whether its fields could be read.
    pub has_fields: bool,
    /// The rules that did not apply to it.
    pub skipped_rules: Vec<Arc<Rule>>,
    body: Span,
    pub(super) name_span: Span,
    pub(super) description_span: Span,
    pub(super) depends_on: Vec<(String, Span)>,
    /// The skills that an agent preloads.
    pub(super) preloads: Vec<(String, Span)>,
    pub(super) references: Vec<Reference>,
    pub(super) directives: Directives,
}

/// What a setting still allows for a skill.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Off,
    /// Only the user can invoke it.
    UserOnly,
    /// The model sees its name, and not its description.
    NameOnly,
}

#[derive(Debug, Clone)]
pub struct Switch {
    pub access: Access,
    /// A sentence that names the setting and the file that it is in.
    pub reason: String,
}

impl Profile {
    pub fn of(subject: &Subject) -> Self {
        let entry = subject.entry.clone();
        let folder = subject.folder_name();
        let name = match subject.text_of("name") {
            Some(name) if entry.kind.find("name").is_some() => name.trim().to_owned(),
            _ if entry.kind.is_skill() => folder.clone(),
            _ if entry.kind.id == "command" => command_name(&entry.path),
            _ => entry.path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
        };
        let directives = if entry.policy.exhaustive {
            Directives::default()
        } else {
            Directives::of(subject.original, subject.options)
        };
        let is_checked = entry.is_reported_on() && !directives.skip_the_file();
        let names_in = |key: &str| {
            let Some(field) = subject.field(key).filter(|_| entry.kind.find(key).is_some()) else {
                return Vec::new();
            };
            list_items(field.value)
                .unwrap_or_default()
                .into_iter()
                .map(|name| (name.to_owned(), field.span))
                .collect()
        };
        Self {
            is_checked,
            namespace: entry.skills_folder.plugin.as_ref().map(|plugin| plugin.name.clone()),
            is_name_taken: false,
            switch: None,
            not_loaded: None,
            description: subject.text_of("description").unwrap_or_default().trim().to_owned(),
            has_fields: subject.draft().is_some(),
            listing: subject.listing(),
            model_may_invoke: subject.flag("disable-model-invocation") != Some(true),
            switched_to_manual: switched_to_manual(subject),
            user_may_invoke: subject.flag("user-invocable") != Some(false),
            has_paths: subject.field("paths").is_some(),
            body: subject.original.body(),
            name_span: subject.span_of("name"),
            description_span: subject.span_of("description"),
            depends_on: names_in("depends-on"),
            preloads: names_in("skills"),
            shadowed_by: None,
            skipped_rules: Vec::new(),
            references: if is_checked && entry.kind.is_skill() {
                references::in_skill(subject)
            } else {
                Vec::new()
            },
            directives,
            entry,
            text: subject.text.into(),
            name,
            folder,
        }
    }

    pub fn path(&self) -> &Path {
        &self.entry.path
    }

    pub fn body_tokens(&self) -> usize {
        tokens::estimate(self.body.of(&self.text))
    }

    pub fn kind(&self) -> &'static Kind {
        self.entry.kind
    }

    pub fn is_command(&self) -> bool {
        self.entry.kind.id == "command"
    }

    /// Whether it is an agent, for any program.
    pub fn is_agent(&self) -> bool {
        self.entry.kind.noun == "agent"
    }

    pub fn skills_folder(&self) -> &SkillsFolder {
        &self.entry.skills_folder
    }

    /// Its slash command.
    pub fn full_name(&self) -> String {
        let name = if self.is_name_taken { &self.folder } else { &self.name };
        self.namespace.as_ref().map_or_else(|| name.clone(), |space| format!("{space}:{name}"))
    }

    pub fn is_switched_to_manual(&self, loader: &str) -> bool {
        self.switched_to_manual.iter().any(|it| it.id == loader)
    }

    /// Whether it is outside every agent's folders, as in a repository that publishes skills.
    pub fn is_published(&self) -> bool {
        let folder = self.skills_folder();
        folder.place.is_none() && !folder.plugin.as_ref().is_some_and(|plugin| plugin.is_installed)
    }

    pub fn is_off(&self) -> bool {
        self.switch.as_ref().is_some_and(|switch| switch.access == Access::Off)
    }

    /// The names of the other skills that must be read to check this one: its own names, which may
    /// clash, and the names that it refers to.
    pub fn names_of_interest(&self) -> impl Iterator<Item = &str> {
        let own =
            [&self.name, &self.folder].into_iter().chain(self.preloads.iter().map(|it| &it.0));
        let own = own.chain(self.references.iter().map(|it| &it.name)).filter(|_| self.is_checked);
        own.chain(self.depends_on.iter().map(|(name, _)| name)).map(String::as_str)
    }

    /// Whether `rule` was enabled and really checked this file.
    pub fn was_judged_by(&self, rule: &Rule) -> bool {
        let is_skipped = self.skipped_rules.iter().any(|skipped| skipped.id == rule.id);
        // The formatter's passes report the `fields` and `listing` groups, and they do not get that
        // far if the frontmatter is unreadable.
        let is_unreached = !self.has_fields && matches!(rule.group, "fields" | "listing");
        self.entry.policy.rule(&rule.id).is_some()
            && !is_skipped
            && !is_unreached
            && !self.directives.silence(rule)
    }
}

/// Returns the loaders in which a settings file lets only the user start the skill. This reads the
/// disk, so it is skipped for a skill that is not installed, except in `why` and `list`.
fn switched_to_manual(skill: &Subject) -> Vec<&'static Loader> {
    let LintFile { kind, skills_folder, policy, .. } = skill.entry;
    let is_asked = kind.is_skill() && (skills_folder.place.is_some() || policy.exhaustive);
    let loaders = if is_asked { catalog::loaders() } else { &[] };
    loaders.iter().filter(|loader| hosts::is_switched_to_manual(loader, skill)).collect()
}

/// Derives a command's name from its path: `commands/a/b.md` gives `a:b`.
fn command_name(path: &Path) -> String {
    let folder = path.ancestors().find(|above| above.ends_with("commands")).or(path.parent());
    let below = folder.and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path);
    below.with_extension("").iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join(":")
}
