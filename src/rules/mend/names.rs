//! Fixes a skill's `name` and its file name.

use std::path::{Path, PathBuf};

use super::old_name;
use crate::catalog;
use crate::catalog::is_valid_name;
use crate::rewrite::{Operation, ValueOp};
use crate::rules::wording::excerpt;
use crate::rules::{Context, Diagnostic, is_install_folder, is_skill_file, readers};
use crate::syntax::Span;

pub fn name(file: &Context, found: &mut Vec<Diagnostic>) {
    let (Some((index, item)), Some(folder)) = (file.draft.field("name"), file.folder_name()) else {
        return;
    };
    let Some(name) = file.draft.value_at(&[index]).and_then(|name| name.scalar()) else { return };
    // The folder's name is not the skill's name if it is a folder like `.claude/skills`, or a
    // plugin's root folder, which is renamed when the plugin is installed.
    let is_misplaced = |own: &Path| is_install_folder(own) || file.disk.manifests(own).is_some();
    let is_misplaced = file.path.and_then(Path::parent).is_some_and(is_misplaced);
    // If the folder is reached through a link with another name, no `name` can match both.
    let real = file.path.and_then(|path| file.disk.real_path(path));
    let has_two_names =
        real.is_some_and(|real| real.parent().is_some_and(|own| !own.ends_with(&folder)));
    let is_usable = is_valid_name(&folder) && folder.is_ascii() && !is_misplaced && !has_two_names;
    if name != folder && is_usable && item.properties.is_empty() {
        let message =
            format!("the name is {}, but the folder is {}", excerpt(name), excerpt(&folder));
        let cost = file.path.map(|path| old_name::cost(file.disk, path, name)).unwrap_or_default();
        let change = Diagnostic::new(item.label(), message).fix(ValueOp::SetName { folder });
        found.push(Diagnostic { cost, ..change });
    }
}

pub fn file_name(file: &Context, found: &mut Vec<Diagnostic>) {
    let Some(path) = file.path.filter(|path| is_skill_file(path)) else { return };
    let (Some(name), Some(folder)) = (path.file_name(), path.parent()) else { return };
    if name == "SKILL.md" || file.disk.is_link(path) {
        return;
    }
    // Rename only if no other spelling of `SKILL.md` is in the folder. Check the folder's listing,
    // because on a case-insensitive disk `SKILL.md` always seems to exist.
    let twins = file.disk.entries(folder).into_iter().filter(|entry| is_skill_file(entry));
    if !twins.eq([path]) {
        return;
    }
    found.push(match link_to(file) {
        Some(link) => {
            let message =
                format!("the file is not renamed: {} links to it", file.disk.shown(&link));
            Diagnostic::new(Span::at(0), message)
                .help("Rename the file to `SKILL.md` yourself, and update the link.")
        }
        None => {
            let message = format!("the file is called `{}`, not `SKILL.md`", name.display());
            Diagnostic::new(Span::at(0), message).fix(Operation::RenameFile)
        }
    });
}

/// Finds an installed `SKILL.md` that is a link to this file.
fn link_to(file: &Context) -> Option<PathBuf> {
    let real = file.disk.real_path(file.path?)?;
    let entries = catalog::loaders().iter().flat_map(|loader| readers::entries(loader, file));
    let mut links = entries.map(|entry| entry.join("SKILL.md")).filter(|it| file.disk.is_link(it));
    links.find(|link| file.disk.real_path(link).as_ref() == Some(&real))
}
