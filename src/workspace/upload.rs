//! A skill's file as an upload needs it: `--target spec`, and then no field but the specification's.

use std::path::Path;

use super::FoundFile;
use crate::catalog;
use crate::catalog::{Kind, LoaderRole, Severity, Target, is_valid_name};
use crate::engine::{Finding, Formatted, Passes, Status};
use crate::rewrite::{Draft, Operation, Revision, ValueOp};
use crate::rules::Diagnostic;
use crate::syntax::{Document, Locator, Span, Value};

pub struct Upload {
    pub name: String,
    pub text: String,
    /// The fields that the copy drops.
    pub lost: Vec<String>,
}

/// The error says why an upload would still be rejected, with places in `source`.
pub fn prepare(file: &FoundFile, source: &str) -> Result<Upload, Vec<Finding>> {
    let refusal = |message: String| {
        let found = Diagnostic::new(Span::at(0), message).of("pack");
        vec![Finding::new(found, Severity::Error, &mut Locator::new(source))]
    };
    let config = file.config.with_target(Target::Spec).map_err(|error| refusal(error.message))?;
    // With the skill's own settings first, which may move `triggers` into the description.
    let own = super::format(source, Some(&file.path), Kind::skill(), &file.config, Passes::All);
    match own.status {
        Status::Readable => {}
        Status::Skipped => return Err(refusal("`# skillfmt: skip` forbids preparing it".into())),
        Status::Unreadable | Status::OverLimit => return Err(own.findings),
    }
    let name = name_of(&own.text, &file.path).ok_or_else(|| {
        refusal("neither its name nor its folder's is a-z and digits joined by hyphens".into())
    })?;
    // The zip's folder is called as the skill is.
    let path = Path::new(&name).join("SKILL.md");
    let to_spec = |text| super::format(text, Some(&path), Kind::skill(), &config, Passes::All);
    let (stripped, mut lost) = without_other_fields(&to_spec(&own.text).text)
        .ok_or_else(|| refusal("its fields cannot be removed without changing others".into()))?;
    if Document::parse(source).field("triggers").is_some()
        && Document::parse(own.text.as_ref()).field("triggers").is_none()
    {
        lost.push("triggers".to_owned());
    }
    let Formatted { text, mut findings, .. } =
        super::format(&stripped, Some(&path), Kind::skill(), &config, Passes::All);
    findings.retain(stops_upload);
    if findings.is_empty() {
        return Ok(Upload { name, text: text.into_owned(), lost });
    }
    Err(findings.into_iter().map(|finding| in_source(finding, &stripped, source)).collect())
}

/// The skill's own name if an upload takes it, and else its folder's.
fn name_of(text: &str, path: &Path) -> Option<String> {
    let doc = Document::parse(text);
    let own = doc.value_of("name").and_then(Value::scalar);
    let folder = path.parent().and_then(Path::file_name).and_then(|name| name.to_str());
    let usable = [own, folder].into_iter().flatten().find(|it| it.is_ascii() && is_valid_name(it));
    usable.map(str::to_owned)
}

fn without_other_fields(text: &str) -> Option<(String, Vec<String>)> {
    let mut revision = Revision::new(Draft::new(text, Kind::skill()));
    let (mut removals, mut lost) = (Vec::new(), Vec::new());
    for (index, item) in revision.draft.root.items.iter().enumerate() {
        let key = revision.draft.key(item);
        if !Kind::skill().find(key).is_some_and(|field| field.spec) {
            removals.push(Operation::from(ValueOp::Remove(index)));
            lost.push(key.to_owned());
        }
    }
    revision.edit([&removals[..]].into_iter()).ok()?;
    revision.verify().ok()?;
    Some((revision.draft.doc.text.into_owned(), lost))
}

fn stops_upload(finding: &Finding) -> bool {
    let rule = catalog::check(&finding.rule);
    if finding.is_house_rule {
        return false;
    }
    finding.severity == Severity::Error
        || rule.is_some_and(|rule| rule.loaders.stops(LoaderRole::Validator))
}

/// Moves a finding in `copy` to the field of the same name in `source`.
fn in_source(finding: Finding, copy: &str, source: &str) -> Finding {
    let (copy, original) = (Document::parse(copy), Document::parse(source));
    let item = copy.root.items.iter().find(|item| item.span().contains(finding.location.span));
    let field = item.and_then(|item| original.field(copy.key(item)));
    let span = field.map_or(Span::at(0), |(_, item)| item.label());
    Finding { location: Locator::new(source).locate(span), severity: Severity::Error, ..finding }
}
