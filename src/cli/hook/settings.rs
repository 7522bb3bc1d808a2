//! Edits the hooks in Claude Code's settings file, and leaves the rest of the file unchanged.

use std::error::Error;
use std::fs;
use std::io;
use std::path::PathBuf;

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use jsonc_parser::json;

use super::json;
use crate::cli::exit::Fatal;
use crate::cli::{files, terminal};
use crate::workspace;
use crate::workspace::paths;

/// The hooks to install: the event, the pattern for tool names, and the command to run.
const HOOKS: [(&str, Option<&str>, &str); 2] = [
    ("PostToolUse", Some("Write|Edit|MultiEdit"), "skillfmt hook run --fail-on warning"),
    ("SessionStart", None, "skillfmt hook run --fail-on error"),
];

const EMPTY: &str = "{}\n";

pub struct Settings {
    pub path: PathBuf,
    /// `None` if there is no file yet.
    source: Option<String>,
    /// The source, or an empty object in place of a blank or missing file.
    original: String,
    tree: CstRootNode,
}

fn text_of(node: &CstNode) -> Option<String> {
    node.as_string_lit()?.decoded_value().ok()
}

/// Splits a hook's command into the program and its arguments. If the hook has an `args` list, no
/// shell is involved, so `command` is the program's name as it stands.
fn words_of(hook: &CstNode) -> Option<Vec<String>> {
    let hook = hook.as_object()?;
    let command = text_of(&json::get(&hook, "command")?)?;
    if let Some(arguments) = json::get_array(&hook, "args") {
        let arguments = arguments.elements().into_iter().filter_map(|word| text_of(&word));
        return Some([command].into_iter().chain(arguments).collect());
    }
    if command.contains(['&', ';', '|', '\n']) {
        return None;
    }
    // A backslash here is more likely Windows' separator than an escape.
    shell_words::split(&command.replace("\\ ", "_").replace('\\', "/")).ok()
}

fn hooks_of(group: &CstNode) -> Option<CstArray> {
    json::get_array(&group.as_object()?, "hooks")
}

/// Whether the hook runs `skillfmt hook run`, with any path or flags. A hook that chains commands,
/// as with `&&`, was written by the user and does not count.
fn is_ours(hook: &CstNode) -> bool {
    let words = words_of(hook).unwrap_or_default();
    let [program, first, second, ..] = words.as_slice() else { return false };
    let name = program.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    matches!(name.as_str(), "skillfmt" | "skillfmt.exe") && first == "hook" && second == "run"
}

impl Settings {
    pub fn read(path: PathBuf) -> Result<Self, Fatal> {
        let refuse = |cause: String| {
            Fatal::Other(format!("{}: {cause}. The file was not changed", terminal::path(&path)))
        };
        let source = match paths::read(&path)
            .and_then(|bytes| String::from_utf8(bytes).map_err(io::Error::other))
        {
            Err(error) if error.kind() == io::ErrorKind::NotFound && !path.is_symlink() => None,
            read => Some(read.map_err(|error| refuse(paths::describe(&error)))?),
        };
        let original = match &source {
            Some(text) if !json::without_bom(text).trim().is_empty() => text.clone(),
            _ => EMPTY.to_owned(),
        };
        let invalid = |error: &dyn Error| refuse(format!("not a valid JSON object: {error}"));
        // Check with a strict parser first, because jsonc-parser accepts comments and trailing
        // commas.
        json::parse_strictly(&original).map_err(|error| invalid(&error))?;
        let tree = json::parse_tree(&original).map_err(|error| invalid(&error))?;
        Ok(Self { path, source, original, tree })
    }

    fn events(&self) -> Option<CstObject> {
        json::get(&self.tree.object_value()?, "hooks")?.as_object()
    }

    fn is_hooked(&self, event: &str) -> bool {
        let Some(groups) = self.events().and_then(|events| json::get_array(&events, event)) else {
            return false;
        };
        groups
            .elements()
            .iter()
            .filter_map(hooks_of)
            .any(|hooks| hooks.elements().iter().any(is_ours))
    }

    pub fn hooked_events(&self) -> Vec<&'static str> {
        HOOKS.iter().map(|(event, ..)| *event).filter(|event| self.is_hooked(event)).collect()
    }

    pub fn add_hooks(&mut self) -> Result<(), Fatal> {
        let odd = |key: &str| {
            Fatal::Other(format!(
                "{}: `{key}` has an unexpected type. The file was not changed",
                terminal::path(&self.path)
            ))
        };
        let events = json::get_or_append(&self.tree.object_value_or_set(), "hooks", json!({}));
        let events = events.and_then(|node| node.as_object()).ok_or_else(|| odd("hooks"))?;
        for (event, matcher, command) in HOOKS {
            if self.is_hooked(event) {
                continue;
            }
            let groups = json::get_or_append(&events, event, json!([]));
            let groups = groups.and_then(|node| node.as_array()).ok_or_else(|| odd(event))?;
            groups.append(group(matcher, command));
        }
        Ok(())
    }

    /// Removes skillfmt's hooks, and each list or object that becomes empty as a result.
    pub fn remove_hooks(&mut self) {
        let Some(events) = self.events() else { return };
        let is_emptied =
            |group: &CstNode| hooks_of(group).is_some_and(|hooks| empties(&hooks, is_ours));
        for event in events.properties().iter().filter_map(|member| member.decoded_name()) {
            if json::get_array(&events, &event).is_some_and(|groups| empties(&groups, is_emptied)) {
                json::remove_unless_repeated(&events, &event);
            }
        }
        if self.is_changed() && events.properties().is_empty() {
            json::remove_unless_repeated(&self.tree.object_value_or_set(), "hooks");
        }
    }

    pub fn is_changed(&self) -> bool {
        self.text() != self.original
    }

    pub fn text(&self) -> String {
        json::with_members_of(&self.original, &self.tree.to_string())
    }

    /// Parses the result, to verify that nothing but `hooks` has changed.
    fn changes_only_hooks(&self) -> serde_json::Result<bool> {
        let mut before = json::parse_strictly(&self.original)?;
        let mut after = json::parse_strictly(&self.text())?;
        before.remove("hooks");
        after.remove("hooks");
        Ok(before == after)
    }

    /// Writes the settings. Returns the path of the backup, or `None` if the file is new.
    pub fn save(&self) -> Result<Option<PathBuf>, Fatal> {
        let write = || -> Result<Option<PathBuf>, Box<dyn Error>> {
            let Some(old) = &self.source else { return Ok(self.create().map(|()| None)?) };
            if !self.changes_only_hooks()? {
                return Err(
                    "changing its hooks would change other settings too. Edit it by hand".into()
                );
            }
            let backup = self.path.with_added_extension("skillfmt-backup");
            workspace::back_up(&self.path, old.as_bytes(), &backup)?;
            workspace::replace(
                &dunce::canonicalize(&self.path)?,
                old.as_bytes(),
                self.text().as_bytes(),
                files::wait_for_lock(&self.path),
            )?;
            Ok(Some(backup))
        };
        write().map_err(|error| Fatal::Other(format!("{}: {error}", terminal::path(&self.path))))
    }

    fn create(&self) -> io::Result<()> {
        self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
        workspace::create(&self.path, self.text().as_bytes())
    }
}

fn group(matcher: Option<&str>, command: &str) -> CstInputValue {
    let hooks = json!([{ "type": "command", "command": command }]);
    match matcher {
        Some(matcher) => json!({ "matcher": matcher, "hooks": hooks }),
        None => json!({ "hooks": hooks }),
    }
}

/// Removes the matching items of a list, and returns whether that made it empty.
fn empties(list: &CstArray, matches: impl Fn(&CstNode) -> bool) -> bool {
    let items = list.elements();
    let had_items = !items.is_empty();
    items.into_iter().filter(matches).for_each(CstNode::remove);
    had_items && list.elements().is_empty()
}
