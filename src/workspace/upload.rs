//! A skill's file as an upload needs it.

use super::FoundFile;
use crate::catalog::Severity;
use crate::engine::{Finding, Passes};
use crate::syntax::Document;

pub struct Upload {
    pub name: String,
    pub text: String,
    /// The live fields that the copy drops.
    pub lost: Vec<String>,
}

/// The error says why an upload would still be rejected.
pub fn prepare(file: &FoundFile, text: &str) -> Result<Upload, Vec<Finding>> {
    let mut formatted = file.format(text, Passes::All);
    if formatted.needs_person() {
        formatted.findings.retain(|finding| finding.severity == Severity::Error);
        return Err(formatted.findings);
    }
    let text = formatted.text.into_owned();
    let doc = Document::parse(text.as_str());
    let name = doc.value_of("name").and_then(|name| name.text()).unwrap_or_default().to_owned();
    Ok(Upload { name, text, lost: Vec::new() })
}
