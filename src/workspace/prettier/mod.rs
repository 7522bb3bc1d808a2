//! Finds the skillfmt settings that agree with Prettier's, so that neither undoes the other's work.

mod read;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use toml_edit::Array;

use super::paths;
use crate::rewrite::Draft;

/// Prettier's settings for one file, as far as they affect skillfmt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Style {
    indent_width: usize,
    /// Whether Prettier wraps long values (`proseWrap: always`). skillfmt's `block-scalar` pass
    /// would then join the lines again.
    wraps_prose: bool,
}

const DEFAULT: Style = Style { indent_width: Draft::DEFAULT_INDENT_WIDTH, wraps_prose: false };

pub struct Agreement {
    /// The style of most files.
    usual: Style,
    /// The other styles, each with the globs of its files.
    exceptions: BTreeMap<Style, BTreeSet<String>>,
    /// The config files from which a setting was taken.
    pub sources: BTreeSet<PathBuf>,
    /// The config files that could not be read, each with the reason.
    pub unread: BTreeMap<PathBuf, String>,
}

impl Agreement {
    /// Finds the settings for these files below `root`. If there are no files, it finds the
    /// settings that a new skill would get.
    pub fn find(root: &Path, files: Vec<&Path>) -> Self {
        let mut reader = read::Reader::default();
        let styles: Vec<(&Path, Style)> =
            files.into_iter().map(|file| (file, reader.style_of(file))).collect();
        let mut counts: BTreeMap<Style, usize> = BTreeMap::new();
        let mut in_folder: BTreeMap<&Path, BTreeSet<Style>> = BTreeMap::new();
        for (file, style) in &styles {
            *counts.entry(*style).or_default() += 1;
            for folder in file.ancestors() {
                in_folder.entry(folder).or_default().insert(*style);
            }
        }
        let usual =
            match counts.into_iter().max_by_key(|(style, count)| (*count, *style == DEFAULT)) {
                Some((style, _)) => style,
                None => reader.style_of(&root.join("skills/new/SKILL.md")),
            };
        let mut exceptions: BTreeMap<Style, BTreeSet<String>> = BTreeMap::new();
        for (file, style) in styles.into_iter().filter(|(_, style)| *style != usual) {
            // Use the highest folder whose files all have this style, so that new files get it too.
            let highest = file.ancestors().take_while(|folder| in_folder[folder].len() == 1).last();
            let relative = highest.and_then(|path| path.strip_prefix(root).ok());
            exceptions.entry(style).or_default().extend(relative.map(glob_of));
        }
        Self { usual, exceptions, sources: reader.sources, unread: reader.unread }
    }

    /// The lines to append to `skillfmt.toml`. Empty if skillfmt's defaults already agree.
    pub fn to_toml(&self) -> String {
        let mut text = String::new();
        if self.usual != DEFAULT {
            text += "\n# To agree with .editorconfig and Prettier.\n";
            text += &differences(DEFAULT, self.usual);
        }
        for (style, globs) in &self.exceptions {
            text += "\n# .editorconfig or Prettier has other settings for these files.\n";
            text += &format!("[[override]]\nfiles = {}\n", globs.iter().collect::<Array>());
            text += &differences(self.usual, *style);
        }
        text
    }

    /// Describes the result of [`Self::to_toml`] in phrases such as "sets `indent-width = 4`".
    pub fn changed_settings(&self) -> Vec<String> {
        let mut phrases = Vec::new();
        if self.usual.indent_width != DEFAULT.indent_width {
            phrases.push(format!("sets `indent-width = {}`", self.usual.indent_width));
        }
        if self.usual.wraps_prose {
            phrases.push("disables `block-scalar` (Prettier wraps long descriptions)".to_owned());
        }
        if !self.exceptions.is_empty() {
            phrases.push("has overrides for the files whose settings differ".to_owned());
        }
        phrases
    }
}

fn differences(from: Style, to: Style) -> String {
    let mut lines = String::new();
    if from.indent_width != to.indent_width {
        lines += &format!("indent-width = {}\n", to.indent_width);
    }
    lines += match (from.wraps_prose, to.wraps_prose) {
        (false, true) => "disable = [\"block-scalar\"] # It would undo `proseWrap: always`.\n",
        (true, false) => "disable = []\n",
        _ => "",
    };
    lines
}

/// A glob that matches this path and no other.
fn glob_of(relative: &Path) -> String {
    let mut glob = String::from("/");
    for c in paths::with_slashes(relative).chars() {
        if "\\*?[]{} ".contains(c) {
            glob.push('\\');
        }
        glob.push(c);
    }
    glob
}
