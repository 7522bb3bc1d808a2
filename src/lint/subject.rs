//! One skill, read once for all its checks.

use std::cell::OnceCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use super::inventory::Entry;
use super::markdown::Markdown;
use crate::decode::{self, Decoded};
use crate::draft::Draft;
use crate::finding::{Fault, Remark, Severity};
use crate::format::Run;
use crate::operation::Safety;
use crate::passes::{self, Options, Pass, Plan, Readability, Step, readability};
use crate::syntax::{Document, Span};
use crate::workspace::{self, sources};
use crate::yaml::Value;
use crate::{paths, rules};

/// The shipped passes. A pass that the user turned off still detects its fault.
static PASSES: LazyLock<Vec<Pass>> = LazyLock::new(|| passes::schedule(rules::passes()));

/// A fault that the formatter found.
pub struct Detected {
    pub fault: Fault,
    pub remark: Remark,
    pub fixable: bool,
    pub at_most: Severity,
}

/// A top-level field, with the place of its key in the file.
pub struct Field<'a> {
    pub key: &'a str,
    pub value: &'a Value,
    pub span: Span,
}

pub struct Subject<'a> {
    pub entry: &'a Entry,
    pub text: &'a str,
    /// The tree of the file as it is.
    pub original: Document<'a>,
    pub faults: Vec<Detected>,
    /// The file with its faults repaired, so that one fault does not hide the rest.
    run: Run<'a, 'static>,
    is_readable: bool,
    markdown: OnceCell<Markdown<'a>>,
    files: OnceCell<Vec<String>>,
}

pub fn decode(bytes: &[u8]) -> (Arc<str>, Option<Detected>) {
    let fault = |remark, fixable| {
        Some(Detected { fault: Fault::Encoding, remark, fixable, at_most: Severity::Error })
    };
    match decode::decode(bytes) {
        Decoded::Utf8(text) => (text.into(), None),
        Decoded::Utf16(text) => (
            text.trim_start_matches('\u{feff}').into(),
            fault(Remark::new(Span::at(0), "the file is UTF-16", ""), true),
        ),
        Decoded::Invalid(text, found) => {
            (text.into(), fault(Remark::new(found.location.span, found.message, found.help), false))
        }
    }
}

impl<'a> Subject<'a> {
    pub fn read(text: &'a str, encoding: Option<Detected>, entry: &'a Entry) -> Self {
        let run = Run::new(text);
        let (original, faults) = (run.draft.doc.clone(), encoding.into_iter().collect());
        let (markdown, files) = Default::default();
        let mut subject =
            Self { entry, text, original, faults, run, is_readable: false, markdown, files };
        subject.repair();
        subject
    }

    fn repair(&mut self) {
        let origin = workspace::origin(Some(&self.entry.path));
        // Made-up frontmatter would hide that there is none.
        let repairs =
            PASSES.iter().filter(|pass| pass.step.repairs() && pass.step != Step::Introduce);
        self.run.repair(repairs, &origin, Safety::Review);
        let readability = readability(&self.run.draft);
        if let Readability::Unreadable(fault, remarks) = readability {
            let fixable = self
                .plans(Step::Introduce)
                .any(|(plan, enabled)| enabled && !plan.proposals.is_empty());
            let is_known = self.faults.iter().any(|known| known.fault == fault);
            let remarks =
                remarks.into_iter().take(crate::format::MOST_PROBLEMS).filter(|_| !is_known);
            self.faults.extend(remarks.map(|remark| Detected {
                fault,
                remark: Remark { span: self.run.original(remark.span), ..remark },
                fixable,
                at_most: Severity::Error,
            }));
        } else if let Readability::Untouchable(fault, remark) = readability {
            self.is_readable = true;
            self.warn(fault, remark);
        } else {
            self.is_readable = true;
            PASSES
                .iter()
                .filter(|pass| pass.step == Step::RestoreText)
                .for_each(|pass| self.run.pass(pass, &origin, Options::default(), Safety::Review));
            for (fault, remark) in passes::dead_fields(&self.run.draft) {
                self.warn(fault, remark);
            }
        }
        for applied in &self.run.applied {
            let fixable = self.is_readable && self.is_enabled(&applied.rule.id);
            let remark = Remark::new(applied.span, &applied.message, "");
            self.faults.extend(applied.fault.map(|fault| Detected {
                fault,
                remark,
                fixable,
                at_most: Severity::Error,
            }));
        }
    }

    fn warn(&mut self, fault: Fault, remark: Remark) {
        let remark = Remark { span: self.run.original(remark.span), ..remark };
        self.faults.push(Detected { fault, remark, fixable: false, at_most: Severity::Warning });
    }

    fn is_enabled(&self, pass: &str) -> bool {
        self.entry.policy.config.enabled_rules().any(|rule| rule.id == pass)
    }

    /// What the passes of one step would do, each with whether the user has it on.
    pub fn plans(&self, step: Step) -> impl Iterator<Item = (Plan, bool)> {
        PASSES.iter().filter(move |pass| pass.step == step).map(|pass| {
            let mut plan = pass.plan(
                &self.run.draft,
                &workspace::origin(Some(&self.entry.path)),
                self.entry.policy.config.options(),
            );
            plan.proposals
                .iter_mut()
                .for_each(|proposal| proposal.span = self.run.original(proposal.span));
            plan.objections
                .iter_mut()
                .for_each(|remark| remark.span = self.run.original(remark.span));
            (plan, self.is_enabled(&pass.rule.id))
        })
    }

    /// The repaired frontmatter, if it can be read.
    pub fn draft(&self) -> Option<&Draft<'a>> {
        self.is_readable.then_some(&self.run.draft)
    }

    /// Where a span of [`Self::draft`] is in the file.
    pub fn in_file(&self, span: Span) -> Span {
        self.run.original(span)
    }

    pub fn fields(&self) -> impl Iterator<Item = Field<'_>> {
        let entries =
            self.draft().and_then(|draft| draft.values().ok()).map_or(&[][..], Value::entries);
        entries.iter().enumerate().map(|(index, (key, value))| Field {
            key: key.scalar().unwrap_or_default(),
            value,
            span: self.span_at(&[index]),
        })
    }

    /// The key or dash at `path`, or the nearest above it.
    pub fn span_at(&self, path: &[usize]) -> Span {
        let item =
            (1..=path.len()).rev().find_map(|depth| self.run.draft.doc.root.item(&path[..depth]));
        item.map_or(Span::at(0), |item| self.in_file(item.label()))
    }

    /// A field that has a value.
    pub fn field<'s>(&'s self, key: &'s str) -> Option<Field<'s>> {
        let entries = self.draft()?.values().ok()?.entries();
        let index = entries.iter().position(|(found, _)| found.scalar() == Some(key))?;
        Some(Field { key, value: &entries[index].1, span: self.span_at(&[index]) })
            .filter(|field| !field.value.is_blank())
    }

    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.draft()?.value_of(key).filter(|value| !value.is_blank())?.scalar()
    }

    pub fn span_of(&self, key: &str) -> Span {
        self.run.draft.doc.field(key).map_or(Span::at(0), |(index, _)| self.span_at(&[index]))
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        rules::fields::boolean(self.text_of(key)?)
    }

    /// What Claude Code shows the model.
    pub fn listing(&self) -> String {
        ["description", "when_to_use"]
            .iter()
            .filter_map(|key| self.text_of(key))
            .map(str::trim)
            .collect::<Vec<_>>()
            .join(" ")
    }

    pub fn body(&self) -> &'a str {
        self.original.body().of(self.text)
    }

    pub fn markdown(&self) -> &Markdown<'a> {
        self.markdown.get_or_init(|| Markdown::read(self.text, self.original.body()))
    }

    pub fn folder(&self) -> &Path {
        self.entry.path.parent().unwrap_or(&self.entry.path)
    }

    pub fn folder_name(&self) -> String {
        self.folder().file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// The paths of the skill's other files from its folder, without those of skills inside it.
    pub fn files(&self) -> &[String] {
        self.files.get_or_init(|| {
            let files = sources::files_below(self.folder());
            let inner: Vec<&Path> = files
                .iter()
                .filter(|file| paths::is_skill_file(file))
                .filter_map(|file| file.parent())
                .filter(|folder| *folder != self.folder())
                .collect();
            let own = files.iter().filter(|file| {
                **file != self.entry.path && !inner.iter().any(|folder| file.starts_with(folder))
            });
            own.filter_map(|file| {
                Some(
                    file.strip_prefix(self.folder())
                        .ok()?
                        .to_str()?
                        .replace(std::path::MAIN_SEPARATOR, "/"),
                )
            })
            .collect()
        })
    }

    /// Resolves a path from the skill's folder. `Err` tells whether it exists outside that folder.
    pub fn resolve(&self, relative: &str) -> Result<PathBuf, Unresolved> {
        let path = self.folder().join(relative);
        match (fs::canonicalize(&path), fs::canonicalize(self.folder())) {
            (Ok(real), Ok(root)) if real.starts_with(&root) => Ok(real),
            (Ok(_), _) => Err(Unresolved::Outside),
            _ if !paths::absolute(&path).starts_with(self.folder()) => Err(Unresolved::Outside),
            _ => Err(Unresolved::Missing),
        }
    }

    /// Reads one of the skill's text files. Nothing outside its folder is opened, through links either.
    pub fn open(&self, relative: &str) -> Option<(PathBuf, Arc<str>)> {
        let text = String::from_utf8(paths::read(&self.resolve(relative).ok()?).ok()?).ok()?;
        Some((self.folder().join(relative), text.into()))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unresolved {
    Missing,
    Outside,
}
