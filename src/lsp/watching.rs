//! Asks the editor to report the changes on disk that can alter a mark.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use lsp_server::Request;
use serde_json::{Value, json};
use url::Url;

use crate::workspace::{config, paths};

/// The protocol's bits for a file that is created and for one that is deleted.
const CREATED_OR_DELETED: u8 = 1 | 4;

#[derive(Default)]
pub struct Watching {
    is_supported: bool,
    reaches_any_folder: bool,
    /// The folders in which a `skillfmt.toml` is watched for by name.
    folders: BTreeSet<PathBuf>,
}

impl Watching {
    pub fn new(client: &Value) -> Self {
        let offered = &client["workspace"]["didChangeWatchedFiles"];
        let is_supported = offered["dynamicRegistration"] == true;
        let reaches_any_folder = is_supported && offered["relativePatternSupport"] == true;
        Self { is_supported, reaches_any_folder, folders: BTreeSet::new() }
    }

    /// A link may lead to a file of any name.
    pub fn workspace(&self) -> Option<Request> {
        let watchers = vec![
            json!({ "globPattern": "**/{skillfmt.toml,SKILL.md}" }),
            json!({ "globPattern": "**/*", "kind": CREATED_OR_DELETED }),
        ];
        self.is_supported.then(|| request("workspace".to_owned(), watchers))
    }

    /// The settings of a file may lie above the folder that the editor has open.
    pub fn settings_of(&mut self, file: &Path) -> Option<Request> {
        let mut watchers = Vec::new();
        for folder in paths::up_to_repository(file.parent().filter(|_| self.reaches_any_folder)?) {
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
