//! Asks the editor to report changes on disk that can affect the diagnostics.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lsp_server::Request;
use serde_json::{Value, json};
use url::Url;

use crate::workspace::{config, paths};

/// The protocol's `WatchKind` bits for `Create` and `Delete`.
const CREATED_OR_DELETED: u8 = 1 | 4;

#[derive(Default)]
pub struct Watching {
    is_supported: bool,
    supports_relative_patterns: bool,
    /// The folders for which a watcher of `skillfmt.toml` is already registered.
    folders: BTreeSet<PathBuf>,
}

impl Watching {
    pub fn new(client: &Value) -> Self {
        let offered = &client["workspace"]["didChangeWatchedFiles"];
        let is_supported = offered["dynamicRegistration"] == true;
        let supports_relative_patterns = is_supported && offered["relativePatternSupport"] == true;
        Self { is_supported, supports_relative_patterns, folders: BTreeSet::new() }
    }

    /// Builds the request that asks the editor to watch the workspace. It includes the creation and
    /// deletion of every file, because a skill can link to a file of any name.
    pub fn workspace(&self) -> Option<Request> {
        let watchers = vec![
            json!({ "globPattern": "**/{skillfmt.toml,SKILL.md}" }),
            json!({ "globPattern": "**/*", "kind": CREATED_OR_DELETED }),
        ];
        self.is_supported.then(|| request("workspace".to_owned(), watchers))
    }

    /// The request to watch each `skillfmt.toml` that could apply to `file`. Such a file may be
    /// above the folder that is open in the editor.
    pub fn settings_of(&mut self, file: &Path) -> Option<Request> {
        let mut watchers = Vec::new();
        for folder in
            paths::up_to_repository(file.parent().filter(|_| self.supports_relative_patterns)?)
        {
            if let Ok(uri) = Url::from_file_path(folder)
                && self.folders.insert(folder.to_owned())
            {
                let pattern = json!({ "baseUri": uri.as_str(), "pattern": config::FILE_NAME });
                watchers.push(json!({ "globPattern": pattern }));
            }
        }
        watchers.first()?;
        Some(request(format!("settings-{}", self.folders.len()), watchers))
    }
}

fn request(id: String, watchers: Vec<Value>) -> Request {
    let params = json!({ "registrations": [{
        "id": id,
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": { "watchers": watchers },
    }] });
    Request::new(id.into(), "client/registerCapability".to_owned(), params)
}
