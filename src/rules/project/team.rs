//! Checks teams. A team is a folder with a `team.json` that lists its agents and skills.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Collector, Project};
use crate::catalog::{Policy, RuleId};
use crate::rules::plugin::json_fault;
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, Disk, SourceFile};
use crate::syntax::{Document, Span};

const MANIFEST: RuleId = RuleId::ManifestMismatch;
const CHANNEL: RuleId = RuleId::BrokenChannel;
const FRONTMATTER: RuleId = RuleId::MemberFrontmatter;
const CHILDREN: RuleId = RuleId::ChildSummary;

pub fn check(project: &mut Project, collector: &mut Collector) {
    let mut seen = BTreeSet::new();
    for (path, policy) in project.team_roots.iter().filter(|(path, _)| seen.insert(path)) {
        let mut team = Team { policy, disk: project.disk, collector };
        match path.parent().filter(|_| path.ends_with("team.json")) {
            Some(root) => team.authored(root, path),
            None => team.children(path),
        }
    }
}

struct Team<'a> {
    policy: &'a Policy,
    disk: &'a dyn Disk,
    collector: &'a mut Collector,
}

impl Team<'_> {
    fn report(&mut self, id: RuleId, file: &SourceFile, found: Diagnostic) {
        self.collector.report_in(file, self.policy, found.of(id));
    }

    fn open(&mut self, path: &Path) -> Option<SourceFile> {
        let text =
            self.disk.read(path).map_err(|trouble| self.collector.troubles.push(trouble)).ok()?;
        Some((path.to_owned(), text.trim_start_matches('\u{feff}').into()))
    }

    fn authored(&mut self, root: &Path, manifest: &Path) {
        let Some(file) = self.open(manifest) else { return };
        // Other software also uses the name `team.json`, so check that the content describes a
        // team.
        let is_team = |json: &Value| {
            let has_folder =
                |key: &&str| json.get(key).is_some() && self.disk.is_dir(&root.join(key));
            ["agents", "skills"]
                .iter()
                .any(|key| has_folder(key) || json[key][0]["name"].is_string())
                || json["capabilities"].is_object()
        };
        let json = match serde_json::from_str::<Value>(&file.1) {
            Ok(json) if is_team(&json) => json,
            Err(error)
                if ["agents", "skills"]
                    .iter()
                    .any(|key| self.disk.is_dir(&root.join(key)) || file.1.contains(key)) =>
            {
                return self.malformed(&file, &error);
            }
            _ => return,
        };
        self.collector.manifests += 1;
        for (key, members) in
            [("agents", agents(self.disk, root)), ("skills", skills(self.disk, root))]
        {
            self.compare(&file, key, &json[key], &members);
            members
                .iter()
                .for_each(|(_, path)| self.fields(path, FRONTMATTER, &["name", "description"]));
        }
        for (capability, channel) in json["capabilities"]
            .as_object()
            .into_iter()
            .flatten()
            .filter_map(|(name, value)| Some((name, value.get("channel")?)))
        {
            self.channel(&file, root, capability, channel);
        }
        self.children(root);
    }

    fn malformed(&mut self, file: &SourceFile, error: &serde_json::Error) {
        self.collector.manifests += 1;
        let help = "Correct the JSON. Until then the team is not checked.";
        let found = json_fault(&file.1, error).of(MANIFEST).help(help);
        self.collector.report_in(file, self.policy, found);
    }

    fn compare(
        &mut self,
        file: &SourceFile,
        key: &str,
        declared: &Value,
        on_disk: &[(String, PathBuf)],
    ) {
        let section = find(file, 0, key);
        let entries = declared.as_array().map_or(&[][..], Vec::as_slice);
        let names: Vec<&str> = entries.iter().filter_map(|entry| entry["name"].as_str()).collect();
        if names.len() < entries.len() || !(declared.is_array() || declared.is_null()) {
            let message = format!("`{key}` must be a list of objects, each with a `name`");
            return self.report(MANIFEST, file, Diagnostic::new(section, message).about([key]));
        }
        for name in names.iter().filter(|name| !on_disk.iter().any(|(found, _)| found == *name)) {
            let message = format!("{} is declared, but is not in `{key}/`", excerpt(name));
            let found = Diagnostic::new(find(file, section.start, name), message);
            self.report(MANIFEST, file, found.about([name]));
        }
        for (name, _) in on_disk.iter().filter(|(name, _)| !names.contains(&name.as_str())) {
            let message = format!("{} is in `{key}/`, but is not declared", excerpt(name));
            self.report(MANIFEST, file, Diagnostic::new(section, message).about([name]));
        }
    }

    fn channel(&mut self, file: &SourceFile, root: &Path, capability: &str, channel: &Value) {
        let capabilities = find(file, 0, "capabilities");
        let start = find(file, find(file, capabilities.start, capability).start, "channel");
        for key in ["name", "drain", "rule", "describes"] {
            let value = channel[key].as_str().filter(|value| !value.trim().is_empty());
            let problem = match (key, value) {
                (_, None) => format!("has no `{key}`"),
                ("rule", Some(rule))
                    if !self.disk.is_file(&root.join(format!("rules/{rule}.md"))) =>
                {
                    format!("names the rule {}, which is not in `rules/`", excerpt(rule))
                }
                ("drain", Some(drain))
                    if !skills(self.disk, root)
                        .iter()
                        .any(|(name, _)| name == drain.trim_start_matches('/')) =>
                {
                    format!("has the `drain` {}, which is not in `skills/`", excerpt(drain))
                }
                _ => continue,
            };
            let span =
                if channel.get(key).is_some() { find(file, start.start, key) } else { start };
            let message = format!("the channel of {} {problem}", excerpt(capability));
            let found = Diagnostic::new(span, message).about([capability, value.unwrap_or(key)]);
            self.report(CHANNEL, file, found);
        }
    }

    /// Checks the fields of each `agents/*/children/*.md` in `root`, a team's folder or a `.claude`
    /// folder.
    fn children(&mut self, root: &Path) {
        let disk = self.disk;
        let children = disk
            .entries(&root.join("agents"))
            .into_iter()
            .flat_map(|agent| disk.entries(&agent.join("children")));
        children
            .filter(|child| is_markdown(child))
            .for_each(|child| self.fields(&child, CHILDREN, &["knowledge-base-summary"]));
    }

    fn fields(&mut self, path: &Path, id: RuleId, keys: &[&str]) {
        let Some(file) = self.policy.rule(&id).and_then(|_| self.open(path)) else { return };
        let draft = Document::parse(&*file.1);
        // If the YAML is invalid, look for the key in the syntax tree instead. Another rule reports
        // the invalid YAML.
        let is_set = |key: &str| match draft.values() {
            Ok(values) => values.get(key).is_some_and(|value| !value.is_blank()),
            Err(_) => draft
                .field(key)
                .is_some_and(|(_, item)| item.leaf().is_some() || item.block().is_some()),
        };
        for key in keys.iter().filter(|key| !is_set(key)) {
            let found = Diagnostic::new(Span::at(0), format!("the frontmatter has no `{key}`"));
            self.report(id.clone(), &file, found.about([key]));
        }
    }
}

/// Returns the span of the first `"text"` at or after `start`, or an empty span at `start` if there
/// is none.
fn find((_, json): &SourceFile, start: usize, text: &str) -> Span {
    json[start..]
        .find(&format!("\"{text}\""))
        .map_or(Span::at(start), |at| Span::new(start + at, start + at + text.len() + 2))
}

fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "md")
}

fn agents(disk: &dyn Disk, root: &Path) -> Vec<(String, PathBuf)> {
    let agent = |path: PathBuf| match path.join("agent.md") {
        inner if disk.is_file(&inner) => Some((path.file_name()?.to_str()?.to_owned(), inner)),
        _ if is_markdown(&path) && !path.ends_with("README.md") => {
            Some((path.file_stem()?.to_str()?.to_owned(), path))
        }
        _ => None,
    };
    disk.entries(&root.join("agents")).into_iter().filter_map(agent).collect()
}

fn skills(disk: &dyn Disk, root: &Path) -> Vec<(String, PathBuf)> {
    let skill = |folder: PathBuf| {
        Some((folder.file_name()?.to_str()?.to_owned(), disk.skill_file_in(&folder)?))
    };
    disk.entries(&root.join("skills")).into_iter().filter_map(skill).collect()
}
