//! One file, read once for all its checks.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::markdown::Markdown;
use super::{Disk, Entry, Options, SourceFile, is_skill_file};
use crate::catalog::boolean;
use crate::rewrite::{Draft, Stage};
use crate::syntax::{Span, Value};

/// A top-level field, with the place of its key in the file.
pub struct FieldValue<'a> {
    pub key: &'a str,
    pub value: &'a Value,
    pub span: Span,
}

pub struct Subject<'a> {
    pub entry: &'a Entry,
    pub text: &'a str,
    /// The tree of the file as it is.
    pub original: &'a Draft<'a>,
    pub options: &'a Options,
    pub disk: &'a dyn Disk,
    /// The file with its faults repaired, so that one fault does not hide the rest.
    stage: Stage<'a>,
    has_fields: bool,
    markdown: OnceCell<Markdown<'a>>,
    files: OnceCell<Vec<String>>,
    /// Whether the shell checks have anything to look at. The first of them finds out.
    pub has_suspect_shell: OnceCell<bool>,
}

impl<'a> Subject<'a> {
    pub fn new(
        entry: &'a Entry,
        stage: Stage<'a>,
        has_fields: bool,
        options: &'a Options,
        disk: &'a dyn Disk,
    ) -> Self {
        let (original, markdown, files) = (stage.original, OnceCell::new(), OnceCell::new());
        Self {
            entry,
            text: &original.text,
            original,
            options,
            disk,
            stage,
            has_fields,
            markdown,
            files,
            has_suspect_shell: OnceCell::new(),
        }
    }

    /// The repaired frontmatter, if it can be read.
    pub fn draft(&self) -> Option<&Draft<'a>> {
        if self.has_fields { Some(self.stage.draft) } else { None }
    }

    /// Where a span of [`Self::draft`] is in the file.
    pub fn in_file(&self, span: Span) -> Span {
        self.stage.in_original(span)
    }

    pub fn fields(&self) -> impl Iterator<Item = FieldValue<'_>> {
        let entries =
            self.draft().and_then(|draft| draft.values().ok()).map_or(&[][..], Value::entries);
        entries.iter().enumerate().map(|(index, (key, value))| FieldValue {
            key: key.scalar().unwrap_or_default(),
            value,
            span: self.span_at(&[index]),
        })
    }

    /// The key or dash at `path`, or the nearest above it.
    pub fn span_at(&self, path: &[usize]) -> Span {
        let item =
            (1..=path.len()).rev().find_map(|depth| self.stage.draft.root.item(&path[..depth]));
        item.map_or(Span::at(0), |item| self.in_file(item.label()))
    }

    /// A field that has a value.
    pub fn field<'s>(&'s self, key: &'s str) -> Option<FieldValue<'s>> {
        let entries = self.draft()?.values().ok()?.entries();
        let index = entries.iter().position(|(found, _)| found.scalar() == Some(key))?;
        Some(FieldValue { key, value: &entries[index].1, span: self.span_at(&[index]) })
            .filter(|field| !field.value.is_blank())
    }

    pub fn text_of(&self, key: &str) -> Option<&str> {
        self.draft()?.value_of(key).filter(|value| !value.is_blank())?.scalar()
    }

    pub fn span_of(&self, key: &str) -> Span {
        self.stage.draft.field(key).map_or(Span::at(0), |(index, _)| self.span_at(&[index]))
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        boolean(self.text_of(key)?)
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

    /// `None` for a text that comes without its folder, which may have any other files.
    pub fn folder_on_disk(&self) -> Option<&Path> {
        Some(self.folder()).filter(|folder| self.disk.is_dir(folder))
    }

    /// The paths of the skill's other files from its folder, without those of skills inside it.
    pub fn files(&self) -> &[String] {
        self.files.get_or_init(|| {
            let files = self.disk.files_below(self.folder()).collect::<Vec<_>>();
            let inner: Vec<&Path> = files
                .iter()
                .filter(|file| is_skill_file(file))
                .filter_map(|file| file.parent())
                .filter(|folder| *folder != self.folder())
                .collect();
            let own = files.iter().filter(|file| {
                **file != self.entry.path && !inner.iter().any(|folder| file.starts_with(folder))
            });
            let names = own.filter_map(|file| file.strip_prefix(self.folder()).ok()?.to_str());
            names.map(|name| name.replace(std::path::MAIN_SEPARATOR, "/")).collect()
        })
    }

    /// Resolves a path from the skill's folder. `Err` tells whether it exists outside that folder.
    pub fn resolve(&self, relative: &str) -> Result<PathBuf, Unresolved> {
        let path = self.folder().join(relative);
        match (self.disk.real_path(&path), self.disk.real_path(self.folder())) {
            (Some(real), Some(root)) if real.starts_with(&root) => Ok(real),
            (Some(_), _) => Err(Unresolved::Outside),
            _ if self.lacks(relative) => Err(Unresolved::Missing),
            _ => Err(Unresolved::Outside),
        }
    }

    /// Whether this path stays inside the skill's folder, and leads to nothing.
    pub fn lacks(&self, relative: &str) -> bool {
        let path = self.folder().join(relative);
        !self.disk.exists(&path) && self.disk.absolute(&path).starts_with(self.folder())
    }

    /// Reads one of the skill's text files. Nothing outside its folder is opened, through links either.
    pub fn open(&self, relative: &str) -> Option<SourceFile> {
        let text = self.disk.read(&self.resolve(relative).ok()?).ok()?;
        Some((self.folder().join(relative), text))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unresolved {
    Missing,
    Outside,
}
