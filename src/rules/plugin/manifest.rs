//! One manifest as JSON, and the positions of its values in the text.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::Value;

use super::FOLDER;
use crate::catalog::{RuleId, Severity};
use crate::rules::{Diagnostic, Disk, SourceFile};
use crate::syntax::{Span, lines};

pub const OWN: &str = "plugin.json";
pub const MARKETPLACE: &str = "marketplace.json";

#[derive(Debug)]
pub struct Manifest {
    pub file: SourceFile,
    /// The folder that contains `.claude-plugin`.
    pub top: PathBuf,
    /// `null` if the text is not JSON.
    pub json: Value,
    pub syntax_fault: Option<Diagnostic>,
}

impl Manifest {
    pub fn read(top: &Path, name: &str, disk: &dyn Disk) -> Option<Arc<Self>> {
        let path = top.join(FOLDER).join(name);
        let text: Arc<str> = disk.read(&path).ok()?.trim_start_matches('\u{feff}').into();
        let (json, syntax_fault) = match serde_json::from_str(&text) {
            Ok(json) => (json, None),
            Err(error) => (Value::Null, Some(json_fault(&text, &error))),
        };
        Some(Arc::new(Self { file: (path, text), top: top.to_owned(), json, syntax_fault }))
    }

    /// The span of the value at these keys and indices, or of its nearest parent. For a list or an
    /// object it is the opening bracket.
    fn span_at(&self, steps: &[&str]) -> Span {
        let tree =
            jsonc_parser::parse_to_ast(&self.file.1, &Default::default(), &Default::default());
        let Some(root) = tree.ok().and_then(|tree| tree.value) else { return Span::at(0) };
        let mut value = &root;
        for step in steps {
            let inner = match value {
                // If a key is repeated, the last one counts.
                ast::Value::Object(object) => object
                    .properties
                    .iter()
                    .rfind(|it| it.name.as_str() == *step)
                    .map(|it| &it.value),
                ast::Value::Array(list) => {
                    step.parse().ok().and_then(|at: usize| list.elements.get(at))
                }
                _ => None,
            };
            let Some(inner) = inner else { break };
            value = inner;
        }
        let is_collection = matches!(value, ast::Value::Object(_) | ast::Value::Array(_));
        Span::new(value.start(), if is_collection { value.start() + 1 } else { value.end() })
    }
}

/// A diagnostic at the position of a JSON syntax error.
pub fn json_fault(text: &str, error: &serde_json::Error) -> Diagnostic {
    let line = lines(text, Span::new(0, text.len())).take(error.line()).last();
    let column = error.column().saturating_sub(1);
    let at = line.map_or(0, |line| (line.start() + column).min(line.content.end));
    let cause = error.to_string();
    let cause = cause.split(" at line ").next().unwrap_or_default();
    Diagnostic::new(
        Span::at(text.floor_char_boundary(at)),
        format!("this is not valid JSON: {cause}"),
    )
}

/// A whole manifest, or one entry of a marketplace's `plugins`.
#[derive(Debug, Clone)]
pub struct Definition {
    pub manifest: Arc<Manifest>,
    pub index: Option<usize>,
}

impl Definition {
    pub fn whole(manifest: &Arc<Manifest>) -> Self {
        Self { manifest: Arc::clone(manifest), index: None }
    }

    pub fn entries(marketplace: &Arc<Manifest>) -> impl Iterator<Item = Self> {
        let count = marketplace.json["plugins"].as_array().map_or(0, Vec::len);
        (0..count).map(|index| Self { manifest: Arc::clone(marketplace), index: Some(index) })
    }

    pub fn json(&self) -> &Value {
        self.index.map_or(&self.manifest.json, |index| &self.manifest.json["plugins"][index])
    }

    /// The marketplace's `metadata.pluginRoot`: the folder in which a `source` without a `/` is
    /// looked up.
    pub fn plugin_root(&self) -> Option<&str> {
        self.manifest.json["metadata"]["pluginRoot"].as_str()
    }

    /// The local folder of this marketplace entry's plugin. `None` if the plugin is downloaded.
    pub fn source(&self) -> Option<PathBuf> {
        let source = self.json()["source"].as_str()?;
        let base = self.plugin_root().filter(|_| !source.contains('/') && source != ".");
        below(&below(&self.manifest.top, base.unwrap_or("."))?, source)
    }

    /// Returns the paths in the field `key`, each with its index. The field may be one path or a
    /// list.
    pub fn paths(&self, key: &str) -> Vec<(usize, &str)> {
        let value = &self.json()[key];
        let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        items.iter().enumerate().filter_map(|(at, item)| Some((at, item.as_str()?))).collect()
    }

    /// Creates a diagnostic at the JSON value that the keys and indices in `steps` lead to.
    pub fn fault(
        &self,
        id: RuleId,
        steps: &[&str],
        message: String,
        at_most: Severity,
    ) -> Diagnostic {
        let index = self.index.map(|index| index.to_string());
        let to_entry = index.iter().flat_map(|index| ["plugins", index]);
        let span =
            self.manifest.span_at(&to_entry.chain(steps.iter().copied()).collect::<Vec<_>>());
        // Add the plugin's name and the key, so that a baseline can tell findings apart even if the
        // whole manifest is on one line.
        let about = self.json()["name"].as_str().into_iter().chain(steps.first().copied());
        let found = Diagnostic::new(span, message).of(id).at_most(at_most).about(about);
        Diagnostic { file: Some(self.manifest.file.clone()), ..found }
    }
}

/// Joins the path `typed` from a manifest to `base`. Returns `None` if it could lead outside
/// `base`.
pub fn below(base: &Path, typed: &str) -> Option<PathBuf> {
    let mut path = base.to_owned();
    for part in typed.split('/').filter(|part| !part.is_empty() && *part != ".") {
        if part == ".." || typed.starts_with('/') || part.contains([':', '\\']) {
            return None;
        }
        path.push(part);
    }
    Some(path)
}
