//! Combines the defaults, `skillfmt.toml` and the command-line flags into one `Config`.

mod error;
mod file;
mod idle;
mod own_rule;
mod plain_words;
mod selection;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde_spanned::Spanned;

use super::decode::decode;
use super::{kinds, paths};
use crate::catalog;
use crate::catalog::{Action, Globs, Kind, Rule, RuleId, Target};
use crate::engine::{Encoding, Phase, Schedule};
use crate::rules::{FlowMaps, Options};
use file::{File, SpannedError};
use selection::Selection;

pub use error::ConfigError;
#[cfg(feature = "cli")]
pub use file::INDENT_WIDTHS;
pub use file::LintSettings;
pub use idle::passes_missing_target;

pub const FILE_NAME: &str = "skillfmt.toml";

/// The settings of one `skillfmt.toml`, or the defaults.
///
/// ```
/// use skillfmt::Config;
///
/// assert!(Config::from_toml("wrap-width = 80").is_ok());
/// let error = Config::from_toml("wrap-widht = 80").unwrap_err();
/// assert_eq!(error.line(), Some(1));
/// ```
#[derive(Debug, Clone)]
pub struct Config {
    file: File,
    source: Arc<str>,
    /// The absolute path of the `skillfmt.toml`, if the settings came from a file.
    path: Option<PathBuf>,
    flags: Flags,
    exclude: Globs,
    /// The kinds of file to look for when searching a folder.
    kinds: Vec<&'static Kind>,
    /// The user's rules and then the built-in passes, including disabled ones.
    rules: Vec<Arc<Rule>>,
    selection: Selection,
    schedule: Schedule,
    /// The `files` of each override.
    overrides: Vec<Globs>,
    /// A cache of the merged settings for each combination of overrides.
    overridden: Arc<Mutex<HashMap<Vec<usize>, Arc<Config>>>>,
}

/// The settings from the command line, which apply to every file.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Flags {
    pub select: Vec<String>,
    pub disable: Vec<String>,
    pub kinds: Vec<String>,
    pub target: Option<Target>,
    pub max_description: Option<usize>,
    /// Whether to ignore `skillfmt.toml`, ignore files and `# skillfmt:` comments (`--isolated`).
    pub isolated: bool,
}

impl Default for Config {
    fn default() -> Self {
        Self::assemble(File::default(), "".into(), None, Flags::default())
            .expect("the default settings are valid")
    }
}

impl Config {
    /// Reads settings from a text. Its `exclude` is relative to the working folder.
    pub fn from_toml(source: &str) -> Result<Self, ConfigError> {
        let source = source.trim_start_matches('\u{feff}');
        let config = Self::assemble(File::parse(source)?, source.into(), None, Flags::default())?;
        // Validate each override alone and then all together, so that errors are reported now and
        // not when a file matches.
        let all: Vec<usize> = (0..config.overrides.len()).collect();
        for overrides in all.chunks(1).chain(all.chunks(all.len().max(1))) {
            config.with_overrides(overrides)?;
        }
        Ok(config)
    }

    /// Reads a `skillfmt.toml`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        let path = path.as_ref();
        let bytes = paths::read(path)
            .map_err(|error| ConfigError::new(paths::describe(&error)).in_file(path))?;
        // It may be UTF-16, which is what `>` writes in Windows PowerShell.
        let decoded = decode(&bytes);
        let config = match decoded.encoding {
            Encoding::Invalid(fault) => {
                Err(ConfigError::at(&decoded.text, fault.span, fault.message))
            }
            _ => Self::from_toml(&decoded.text),
        };
        Ok(config.map_err(|error| error.in_file(path))?.placed_at(paths::absolute(path)))
    }

    /// Returns the same settings, as if they had been read from this absolute path.
    pub(crate) fn placed_at(self, path: PathBuf) -> Self {
        Self { path: Some(path), ..self }
    }

    /// The settings for the file at `path`: the nearest `skillfmt.toml` above it, up to the
    /// repository's root, or else the defaults.
    pub fn discover(path: impl AsRef<Path>) -> Result<Self, ConfigError> {
        nearest_file(path.as_ref()).map_or_else(|| Ok(Self::default()), Self::load)
    }

    /// Turns a pass off, as `--disable` does.
    pub fn disable(&mut self, id: &str) -> Result<(), ConfigError> {
        let mut flags = self.flags.clone();
        flags.disable.push(id.to_owned());
        *self = self.clone().with_flags(flags)?;
        Ok(())
    }

    /// Sets the programs that a skill must work in, as `--target` does. Fails if that target's
    /// passes conflict with one of your own rules.
    pub fn set_target(&mut self, target: Target) -> Result<(), ConfigError> {
        *self = self.with_target(target)?;
        Ok(())
    }

    /// Ignores `# skillfmt:` comments, as `--isolated` does.
    pub fn ignore_comments(&mut self) {
        self.flags.isolated = true;
        self.schedule.options.ignores_comments = true;
        // Start a new cache. The old one has the old flags, and clones of this `Config` share it.
        self.overridden = Arc::default();
    }

    pub(crate) fn is_isolated(&self) -> bool {
        self.flags.isolated
    }

    pub(crate) fn with_target(&self, target: Target) -> Result<Self, ConfigError> {
        self.clone().with_flags(Flags { target: Some(target), ..self.flags.clone() })
    }

    /// The settings with which `lint` runs the passes. The target comes from `--target`, or else
    /// from `[lint]`, or else from the formatter's settings.
    pub(crate) fn for_lint(
        self: &Arc<Self>,
        flag: Option<Target>,
    ) -> Result<Arc<Self>, ConfigError> {
        match flag.or(self.lint().target) {
            Some(target) if target != self.schedule.options.target => {
                Ok(Arc::new(self.with_target(target)?))
            }
            _ => Ok(Arc::clone(self)),
        }
    }

    pub(crate) fn with_flags(self, flags: Flags) -> Result<Self, ConfigError> {
        if flags == Flags::default() {
            return Ok(self);
        }
        Self::assemble(self.file, self.source, self.path, flags)
    }

    fn assemble(
        file: File,
        source: Arc<str>,
        path: Option<PathBuf>,
        flags: Flags,
    ) -> Result<Self, ConfigError> {
        let located =
            |(span, message): SpannedError| ConfigError::at(&source, span.into(), message);
        let own = file.own_rules().map_err(located)?;
        let shipped =
            catalog::passes().iter().map(|rule| with_order(rule, file.field_order.as_ref()));
        let rules: Vec<Arc<Rule>> = own.into_iter().map(Arc::new).chain(shipped).collect();
        let selection = Selection::new(&rules, &file, &flags, located)?;
        let is_on = |rule: &Rule| selection.has(rule);
        file.check_renames(rules.iter().map(AsRef::as_ref).filter(|rule| is_on(rule)))
            .map_err(located)?;
        let target = flags.target.or(file.target).unwrap_or_default();
        let flow_maps =
            if target.includes(Target::Portable) { FlowMaps::Block } else { FlowMaps::Keep };
        let options = Options {
            max_description: flags
                .max_description
                .unwrap_or(file.description_limit().map_err(located)?),
            target,
            trigger_style: file.trigger_style.unwrap_or_default(),
            description_style: file.description_style.unwrap_or_default(),
            indent_width: file.indent_width().map_err(located)?,
            wrap_width: file.wrap_width.unwrap_or_default(),
            flow_maps: file.flow_maps.unwrap_or(flow_maps),
            suggests_cuts: false,
            ignores_comments: flags.isolated,
        };
        let schedule = Schedule::new(&rules, is_on, options);
        let mut kinds = configured_kinds(&file).map_err(located)?;
        if !flags.kinds.is_empty() {
            kinds = kinds::parse(&flags.kinds).map_err(ConfigError::new)?;
        }
        let exclude = exclusions(&file.exclude).map_err(located)?;
        let overrides = file.overrides.iter().filter_map(|table| table.get_ref().files.as_ref());
        let overrides = overrides.map(|files| globs(files.get_ref().as_slice(), files.span()));
        let overrides = overrides.collect::<Result<_, _>>().map_err(located)?;
        let overridden = Arc::default();
        Ok(Self {
            file,
            source,
            path,
            flags,
            exclude,
            kinds,
            rules,
            selection,
            schedule,
            overrides,
            overridden,
        })
    }

    fn with_overrides(&self, indices: &[usize]) -> Result<Self, ConfigError> {
        let mut file = File { overrides: Vec::new(), ..self.file.clone() };
        for &index in indices {
            file.apply(self.file.overrides[index].get_ref().clone());
        }
        Self::assemble(file, Arc::clone(&self.source), self.path.clone(), self.flags.clone())
    }

    /// The settings for `path` with its overrides applied. `None` if no override matches it.
    pub(crate) fn for_file(&self, path: &Path) -> Option<Arc<Self>> {
        if self.overrides.is_empty() {
            return None;
        }
        let relative = self.relative(path)?;
        let indices: Vec<usize> =
            (0..self.overrides.len()).filter(|&at| self.overrides[at].matches(&relative)).collect();
        if indices.is_empty() {
            return None;
        }
        let mut known = self.overridden.lock().ok()?;
        if !known.contains_key(&indices) {
            known.insert(indices.clone(), Arc::new(self.with_overrides(&indices).ok()?));
        }
        known.get(&indices).cloned()
    }

    /// The kind that an override sets for the file `real`. It applies only to Markdown files.
    pub(crate) fn declared_kind(&self, real: &Path) -> Option<&'static Kind> {
        kinds::named(self.file.kind.as_ref()?.get_ref()).ok().filter(|_| kinds::is_markdown(real))
    }

    /// Returns the kind of a file that the user named, or of a link. `real` is `path` with links
    /// resolved. With `only_proven`, it returns `None` unless the kind is certain.
    pub(crate) fn kind_of(
        &self,
        path: &Path,
        real: &Path,
        only_proven: bool,
    ) -> Option<&'static Kind> {
        let proven = kinds::of_link(path, real, self.declared_kind(real));
        if only_proven {
            return proven;
        }
        Some(proven.or_else(|| kinds::guess(real)).unwrap_or(Kind::other()))
    }

    pub(crate) fn searches(&self, kind: &Kind) -> bool {
        self.kinds.contains(&kind)
    }

    pub(crate) fn schedule(&self) -> &Schedule {
        &self.schedule
    }

    /// A copy of these settings that runs only the repairs and the pass `id`.
    pub(crate) fn repairs_and(&self, id: &RuleId) -> Self {
        let mut config = self.clone();
        config.schedule.steps.retain(|step| step.phase <= Phase::Repair || step.rule.id == *id);
        config
    }

    pub(crate) fn enabled_rules(&self) -> impl Iterator<Item = &Arc<Rule>> {
        self.rules.iter().filter(|rule| self.selection.has(rule))
    }

    pub(crate) fn lint(&self) -> &LintSettings {
        &self.file.lint
    }

    /// Creates an error that points to `span` in this `skillfmt.toml`.
    pub(crate) fn error(&self, span: std::ops::Range<usize>, message: String) -> ConfigError {
        ConfigError {
            path: self.path.clone(),
            ..ConfigError::at(&self.source, span.into(), message)
        }
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The folder that the paths in these settings are relative to.
    pub(crate) fn folder(&self) -> PathBuf {
        self.path()
            .and_then(Path::parent)
            .map_or_else(|| paths::absolute(Path::new(".")), Path::to_owned)
    }

    /// Whether `exclude` matches this file or one of its parent folders.
    pub(crate) fn excludes(&self, path: &Path) -> bool {
        !self.exclude.is_empty()
            && self.relative(path).is_some_and(|path| self.exclude.matches(&path))
    }

    fn relative(&self, path: &Path) -> Option<PathBuf> {
        paths::absolute(path).strip_prefix(self.folder()).ok().map(Path::to_owned)
    }

    /// Every setting, as a `skillfmt.toml` that gives the same results.
    pub(crate) fn to_toml(&self) -> String {
        let order = self.rules.iter().rev().find_map(|rule| match &rule.action {
            Action::Order { first } => Some(first.as_slice()),
            _ => None,
        });
        self.file.to_toml(
            &self.source,
            &self.kinds,
            &self.selection,
            order.unwrap_or_default(),
            &self.schedule.options,
        )
    }
}

/// The nearest `skillfmt.toml` in or above `path`, up to the repository's root.
pub fn nearest_file(path: &Path) -> Option<PathBuf> {
    paths::up_to_repository(&paths::absolute(path))
        .map(|folder| folder.join(FILE_NAME))
        .find(|file| file.exists())
}

/// Replaces the built-in order of fields with the user's `field-order`, if `rule` sorts fields.
fn with_order(rule: &Arc<Rule>, order: Option<&Vec<String>>) -> Arc<Rule> {
    match (&rule.action, order) {
        (Action::Order { .. }, Some(first)) => {
            Arc::new(Rule { action: Action::Order { first: first.clone() }, ..Rule::clone(rule) })
        }
        _ => Arc::clone(rule),
    }
}

fn configured_kinds(file: &File) -> Result<Vec<&'static Kind>, SpannedError> {
    if let Some(kind) = &file.kind {
        kinds::named(kind.get_ref()).map_err(|message| (kind.span(), message))?;
    }
    match &file.kinds {
        Some(names) => {
            kinds::parse(names.get_ref().as_slice()).map_err(|message| (names.span(), message))
        }
        None => Ok(vec![Kind::skill()]),
    }
}

fn exclusions(patterns: &[Spanned<String>]) -> Result<Globs, SpannedError> {
    Globs::new(patterns.iter().map(Spanned::get_ref)).map_err(|error| {
        let bad = patterns.iter().find(|pattern| Globs::new([pattern.get_ref()]).is_err());
        (bad.map_or(0..0, Spanned::span), format!("invalid glob pattern: {error}"))
    })
}

fn globs(patterns: &[String], span: std::ops::Range<usize>) -> Result<Globs, SpannedError> {
    Globs::new(patterns).map_err(|error| (span, format!("invalid glob pattern: {error}")))
}
