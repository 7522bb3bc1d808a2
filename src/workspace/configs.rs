//! Finds the configuration for each file, and reads each `skillfmt.toml` only once.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{FoundFile, config, paths};
use crate::catalog::Kind;
use crate::workspace::config::{Config, ConfigError, Flags};

pub type Loaded = Result<Arc<Config>, ConfigError>;

#[derive(Default)]
pub struct Configs {
    /// The file from `--config`, which is used instead of any `skillfmt.toml` that is found.
    fixed: Option<PathBuf>,
    flags: Flags,
    loaded: HashMap<Option<PathBuf>, Loaded>,
}

impl Configs {
    pub fn new(fixed: Option<PathBuf>, flags: Flags) -> Self {
        Self { fixed, flags, loaded: HashMap::new() }
    }

    /// The configuration for a file, or for the files of a folder.
    pub fn for_path(&mut self, path: &Path) -> Loaded {
        self.load(config::nearest_file(path))
    }

    /// Finds the kind and the settings for a text that is not read from disk. A text without a path
    /// is treated as a skill. With `only_proven`, a file of unknown kind gives `None`.
    pub fn file(
        &mut self,
        path: Option<&Path>,
        only_proven: bool,
    ) -> Result<Option<FoundFile>, ConfigError> {
        let shared = self.for_path(path.unwrap_or(Path::new(".")))?;
        let Some(path) = path.map(paths::absolute) else {
            let stdin = PathBuf::from(paths::STDIN);
            return Ok(Some(FoundFile {
                path: stdin.clone(),
                real: stdin,
                kind: Kind::skill(),
                config: shared,
            }));
        };
        let config = shared.for_file(&path).unwrap_or(shared);
        let real = dunce::canonicalize(&path).unwrap_or_else(|_| path.clone());
        Ok(config.kind_of(&path, &real, only_proven).map(|kind| FoundFile {
            path,
            real,
            kind,
            config,
        }))
    }

    pub fn is_isolated(&self) -> bool {
        self.flags.isolated
    }

    /// Loads the configuration from `file`, or the defaults for `None`. `--config` overrides
    /// `file`, and `--isolated` ignores it.
    pub fn load(&mut self, file: Option<PathBuf>) -> Loaded {
        let file = file.filter(|_| !self.is_isolated());
        let read = |file: &Option<PathBuf>| {
            let config = file.as_ref().map_or_else(|| Ok(Config::default()), Config::load)?;
            Ok(Arc::new(config.with_flags(self.flags.clone())?))
        };
        self.loaded.entry(self.fixed.clone().or(file)).or_insert_with_key(read).clone()
    }
}
