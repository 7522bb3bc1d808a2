//! The patterns of the ignore files that apply in a folder.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::{Pattern, wildmatch};
use unicode_normalization::UnicodeNormalization;

use super::settings::Settings;
use crate::rules::Trouble;
use crate::rules::wording::excerpt;
use crate::workspace::paths;

#[derive(Clone, Default)]
pub struct Patterns {
    /// The ignore files, from lowest to highest priority.
    files: Vec<Rc<IgnoreFile>>,
    pub(super) settings: Rc<Settings>,
}

struct IgnoreFile {
    path: PathBuf,
    folder: PathBuf,
    /// Each pattern, with the set of bytes that every matching path contains. Testing that set
    /// first rejects most paths quickly.
    patterns: Vec<(ByteSet, Pattern)>,
}

/// A set of bytes, with one bit for each. It ignores letter case and the highest bit of a byte.
type ByteSet = u128;

impl Patterns {
    /// The patterns that `folder` inherits from its parents. Outside a repository there are none.
    pub fn above(folder: &Path, warnings: &mut Vec<Trouble>) -> Result<Self, Trouble> {
        let mut patterns = Self::default();
        if paths::repository(folder).is_some() {
            let folders: Vec<&Path> = paths::up_to_repository(folder).skip(1).collect();
            folders.iter().rev().try_for_each(|above| patterns.enter(above, warnings))?;
        }
        Ok(patterns)
    }

    /// Adds the patterns that are defined in `folder`, and warns about any that cannot be used.
    pub fn enter(&mut self, folder: &Path, warnings: &mut Vec<Trouble>) -> Result<(), Trouble> {
        if folder.join(".git").exists() {
            self.add_repository(folder)?;
            if let Some(failure) = self.settings.failure {
                let message = format!(
                    "`git config` {failure}, so files that git ignores through `core.excludesFile` or `core.ignoreCase` may be included"
                );
                warnings.push(Trouble::warning(&folder.join(".git"), message));
            }
        }
        let gitignore = folder.join(".gitignore");
        if gitignore.is_symlink() {
            let message = "its patterns are not used, because git does not follow this link";
            warnings.push(Trouble::warning(&gitignore, message));
        } else {
            self.add(folder, &gitignore)?;
        }
        let added = self.files.iter().filter(|file| file.folder == folder);
        warnings.extend(added.filter_map(|file| file.ambiguity(self.settings.ignores_case)));
        Ok(())
    }

    /// Adds the user's global ignore file and the repository's `info/exclude`.
    pub fn add_repository(&mut self, top: &Path) -> Result<(), Trouble> {
        // A repository inherits no patterns. A `.git` folder without `HEAD` is not a repository.
        if super::git_folder(top).join("HEAD").exists() {
            self.clear();
        }
        self.settings = Rc::new(Settings::read(top));
        if let Some(file) = self.settings.excludes_file.clone() {
            self.add(top, &file)?;
        }
        self.add(top, &super::common_git_folder(top).join("info/exclude"))
    }

    pub fn add(&mut self, folder: &Path, file: &Path) -> Result<(), Trouble> {
        if !file.is_file() {
            return Ok(());
        }
        let mut bytes = paths::read(file).map_err(|error| paths::unreadable(file, &error))?;
        // Add a newline as git does, so that a final carriage return is not part of the last
        // pattern.
        bytes.push(b'\n');
        let parsed = gix_ignore::parse(&bytes, false);
        let patterns = parsed.map(|(pattern, ..)| (needed_bytes(&pattern), pattern)).collect();
        self.files.push(Rc::new(IgnoreFile {
            path: file.to_owned(),
            folder: folder.to_owned(),
            patterns,
        }));
        Ok(())
    }

    pub fn clear(&mut self) {
        self.files.clear();
    }

    pub fn hide(&self, path: &Path, is_dir: bool) -> bool {
        let case = if self.settings.ignores_case { Case::Fold } else { Case::Sensitive };
        let deciding = self
            .files
            .iter()
            .rev()
            .find_map(|file| file.last_match(&self.git_name(path, &file.folder), is_dir, case));
        deciding.is_some_and(|pattern| !pattern.is_negative())
    }

    /// `path` relative to `folder`, in the form that git uses.
    pub(super) fn git_name(&self, path: &Path, folder: &Path) -> Vec<u8> {
        let name = paths::slashed_bytes(path.strip_prefix(folder).unwrap_or(path));
        match str::from_utf8(&name) {
            Ok(text) if self.settings.composes_names => text.nfc().collect::<String>().into_bytes(),
            _ => name,
        }
    }
}

impl IgnoreFile {
    /// A warning for the first pattern that git may match differently.
    fn ambiguity(&self, ignores_case: bool) -> Option<Trouble> {
        let (pattern, advice) = self.patterns.iter().find_map(|(_, pattern)| {
            if has_stars_after_text(pattern) {
                Some((pattern, "Put a `/` before `**`, or write `*`"))
            } else if ignores_case && folds_differently(&pattern.text) {
                Some((pattern, "Write its letters in lower case, and its ranges from low to high"))
            } else {
                None
            }
        })?;
        let pattern = excerpt(&pattern.to_string());
        let message =
            format!("git and skillfmt may disagree about which files {pattern} matches. {advice}");
        Some(Trouble::warning(&self.path, message))
    }

    fn last_match(&self, name: &[u8], is_dir: bool, case: Case) -> Option<&Pattern> {
        let present = byte_set(name);
        let base = memchr::memrchr(b'/', name).map(|slash| slash + 1);
        let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
        for (needed, pattern) in self.patterns.iter().rev() {
            if needed & !present == 0
                && pattern.matches_repo_relative_path(name.into(), base, Some(is_dir), case, mode)
            {
                return Some(pattern);
            }
        }
        None
    }
}

/// Whether the pattern has `**/` directly after text. Git's manual says that `a**/b` means `a*/b`,
/// but git 2.47 also matches it with `a/x/b`.
fn has_stars_after_text(pattern: &Pattern) -> bool {
    let split = pattern.text.split_at_checked(pattern.first_wildcard_pos.unwrap_or(0));
    let Some((before, rest)) = split else { return false };
    before.last().is_some_and(|&byte| byte != b'/')
        && rest.starts_with(b"**")
        && rest.iter().find(|&&byte| byte != b'*') == Some(&b'/')
}

/// Whether git matches this pattern differently from us when it ignores case. In git, `\B` and
/// `[B]` then match nothing, and `[c-a]` matches only `c`.
fn folds_differently(text: &[u8]) -> bool {
    let is_ambiguous = |set: &[u8]| {
        let is_lone_capital =
            |byte: &u8| byte.is_ascii_uppercase() && !set.contains(&byte.to_ascii_lowercase());
        let is_reversed = |range: &[u8]| matches!(range, [low, b'-', high] if low > high);
        set.windows(3).any(is_reversed) || (!set.contains(&b'-') && set.iter().any(is_lone_capital))
    };
    let opened = text.split(|&byte| byte == b'[').skip(1);
    opened.filter_map(|rest| rest.split(|&byte| byte == b']').next()).any(is_ambiguous)
        || text.windows(2).any(|pair| matches!(pair, [b'\\', b'A'..=b'Z']))
}

/// The bytes that every matching path contains: the literal bytes before the pattern's first `[`
/// and after its last `]`.
fn needed_bytes(pattern: &Pattern) -> ByteSet {
    let before = pattern.text.split(|&byte| byte == b'[').next().unwrap_or_default();
    let after = pattern.text.rsplit(|&byte| byte == b']').next().unwrap_or_default();
    // Leave out wildcards, and also the slash, because `**/` can match an empty string.
    (byte_set(before) | byte_set(after)) & !byte_set(b"*?\\/")
}

fn byte_set(bytes: &[u8]) -> ByteSet {
    bytes.iter().fold(0, |set, byte| set | 1 << (byte.to_ascii_lowercase() & 0x7f))
}
