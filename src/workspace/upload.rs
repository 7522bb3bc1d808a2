//! Prepares a copy of a SKILL.md for upload. It applies `--target spec`, then removes every field
//! that is not in the specification.

use std::path::Path;

use super::FoundFile;
use super::decode::Decoded;
use crate::catalog::{Kind, Permission, RuleId, Severity, Target, is_valid_name};
use crate::engine;
use crate::engine::{
    Change, Finding, Formatted, Job, Passes, PermissionChange, Permissions, Status,
};
use crate::rewrite::{Draft, Operation, Revision, Safety, ValueOp};
use crate::syntax::{Document, Locator, Span, Value};

pub struct Upload {
    pub name: String,
    pub text: String,
    /// The fields that were removed from the copy.
    pub lost: Vec<String>,
    /// All other changes to the copy, with their positions in the source file.
    pub changes: Vec<Change>,
    /// How the copy's permissions differ from those of the source file.
    pub permissions: Vec<PermissionChange>,
    /// Warnings about fields that are mistyped or misplaced in the source file.
    pub warnings: Vec<Finding>,
}

/// Prepares the copy. On failure, the findings say why an upload would be rejected. Their positions
/// refer to the source file.
pub fn prepare(file: &FoundFile, decoded: &Decoded) -> Result<Upload, Vec<Finding>> {
    let config = file.config.with_target(Target::Spec).map_err(|error| refusal(&error.message))?;
    // Format with the skill's own settings first, which may move `triggers` into the description.
    let job = Job { kind: Kind::skill(), suggests_cuts: false, ..file.job(Passes::All) };
    let source = decoded.text.as_ref();
    let own = engine::format(source, &Job { encoding: &decoded.encoding, ..job });
    match own.status {
        Status::Readable => {}
        Status::Skipped => {
            return Err(refusal("it has a `# skillfmt: skip` comment; remove that to pack it"));
        }
        Status::Unreadable | Status::OverLimit => return Err(own.findings),
    }
    let name = name_of(&own.text, &file.path).ok_or_else(|| {
        refusal("it has no valid name; use only a-z, digits and single hyphens in `name`")
    })?;
    // The folder in the zip has the skill's name.
    let path = Path::new(&name).join("SKILL.md");
    let to_spec = |text: &str| {
        let job = Job { path: Some(&path), schedule: config.schedule(), is_upload: true, ..job };
        let result = engine::format(text, &job);
        with_places_in(source, text, result.into_owned())
    };
    let converted = to_spec(&own.text);
    let keeps_grants = may_keep_grants(&job, source, &permissions_of(&converted.text));
    let (stripped, removed) =
        without_other_fields(&converted.text, keeps_grants).ok_or_else(|| {
            refusal("the fields that uploads reject cannot be removed safely; remove them by hand")
        })?;
    let Formatted { text, changes, findings, .. } = to_spec(&stripped);
    if !findings.is_empty() {
        return Err(findings);
    }
    let lost = lost_from_source(removed.clone(), source, &own);
    let permissions = permission_changes(source, &own, &text);
    let is_unread =
        |found: &Finding| matches!(found.id, RuleId::MisspelledField | RuleId::DeadField);
    let warnings = own.findings.into_iter().filter(is_unread).collect();
    let mut changes = [own.changes, converted.changes, changes].concat();
    // Do not report changes to fields that were removed afterwards.
    changes.retain(|change| {
        change.repairs_syntax
            || !change.permissions.iter().any(|it| removed.iter().any(|key| key == it.field))
    });
    Ok(Upload { name, text: text.into_owned(), lost, changes, permissions, warnings })
}

fn refusal(message: &str) -> Vec<Finding> {
    vec![Finding::about_path(RuleId::Pack, Severity::Error, message)]
}

const GRANTS: &str = "allowed-tools";

fn permissions_of(text: &str) -> Permissions {
    Permissions::of(&Draft::new(text, Kind::skill()))
}

/// Compares the permissions of the source and the copy. A restriction that the copy lacks is
/// reported even if the source needed a repair to make it readable.
fn permission_changes(source: &str, own: &Formatted, copy: &str) -> Vec<PermissionChange> {
    let was_readable = !own.changes.iter().any(|change| change.repairs_syntax);
    let before = if was_readable { permissions_of(source) } else { Permissions::default() };
    let after = permissions_of(copy);
    let mut changes = before.changes_to(&after);
    for lifted in permissions_of(&own.text).changes_to(&after) {
        if lifted.widens && !changes.contains(&lifted) {
            changes.push(lifted);
        }
    }
    changes
}

/// Whether two permission rules can match the same tool, ignoring arguments. `*` is a wildcard
/// suffix.
fn overlap(one: &str, other: &str) -> bool {
    let name = |rule: &str| rule.split('(').next().unwrap_or(rule).to_owned();
    let covers = |rule: &str, tool: &str| match rule.split_once('*') {
        Some((prefix, _)) => tool.starts_with(prefix),
        // The name of an MCP server stands for all its tools.
        None => tool == rule || tool.starts_with(&format!("{rule}__")),
    };
    covers(&name(one), &name(other)) || covers(&name(other), &name(one))
}

/// Whether the copy can keep `allowed-tools`. The source must clearly grant each tool, and no
/// denied tool may overlap with it, because the list of denied tools is removed from the copy.
fn may_keep_grants(job: &Job, source: &str, copy: &Permissions) -> bool {
    let safe = engine::format(source, &Job { allowed: Safety::Safe, ..*job });
    // Parse the field alone, because it can be valid in a file that `--safe` cannot repair, such as
    // one without a closing fence.
    let doc = Document::parse(safe.text.as_ref());
    let field = doc.field(GRANTS).map_or("", |(_, item)| doc.slice(item.span()));
    let own = permissions_of(&format!("---\n{field}---\n"));
    copy.tools(Permission::Grants).all(|tool| {
        own.tools(Permission::Grants).any(|own| own == tool)
            && !copy.tools(Permission::Denies).any(|denied| overlap(tool, denied))
    })
}

/// Returns the `lost` keys as the source spells them. Adds `triggers` if that field was moved.
fn lost_from_source(mut lost: Vec<String>, source: &str, own: &Formatted) -> Vec<String> {
    let doc = Document::parse(source);
    for key in lost.iter_mut().filter(|key| doc.field(key).is_none()) {
        let creates_it = |change: &&Change| change.permissions.iter().any(|it| it.field == key);
        let typed =
            own.changes.iter().find(creates_it).map(|change| change.location.span.of(source));
        if let Some(typed) = typed.filter(|typed| doc.field(typed).is_some()) {
            *key = typed.to_owned();
        }
    }
    if doc.field("triggers").is_some()
        && Document::parse(own.text.as_ref()).field("triggers").is_none()
    {
        lost.push("triggers".to_owned());
    }
    lost
}

/// Returns the skill's `name` if it is valid for an upload, or else its folder's name if that is.
fn name_of(text: &str, path: &Path) -> Option<String> {
    let doc = Document::parse(text);
    let own = doc.value_of("name").and_then(Value::scalar);
    let folder = path.parent().and_then(Path::file_name).and_then(|name| name.to_str());
    let usable = [own, folder].into_iter().flatten().find(|it| it.is_ascii() && is_valid_name(it));
    usable.map(str::to_owned)
}

fn without_other_fields(text: &str, keeps_grants: bool) -> Option<(String, Vec<String>)> {
    let mut revision = Revision::new(Draft::new(text, Kind::skill()));
    let (mut removals, mut lost) = (Vec::new(), Vec::new());
    for (index, item) in revision.draft.root.items.iter().enumerate() {
        let key = revision.draft.key(item);
        if !Kind::skill().find(key).is_some_and(|field| field.spec)
            || (key == GRANTS && !keeps_grants)
        {
            removals.push(Operation::from(ValueOp::Remove(index)));
            lost.push(key.to_owned());
        }
    }
    revision.edit([&removals[..]].into_iter()).ok()?;
    revision.verify().ok()?;
    Some((revision.draft.doc.text.into_owned(), lost))
}

/// Maps each location in `result` from `copy` to the field with the same name in `source`.
fn with_places_in<'a>(source: &str, copy: &str, mut result: Formatted<'a>) -> Formatted<'a> {
    let (copy, original) = (Document::parse(copy), Document::parse(source));
    let mut locator = Locator::new(source);
    let of_changes = result.changes.iter_mut().map(|change| &mut change.location);
    for location in of_changes.chain(result.findings.iter_mut().map(|it| &mut it.location)) {
        let item = copy.root.items_at(location.span.start).first().copied();
        let field = item.and_then(|item| original.field(copy.key(item)));
        *location = locator.locate(field.map_or(Span::at(0), |(_, item)| item.label()));
    }
    result
}
