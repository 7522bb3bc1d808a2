//! The file that is being checked. It is parsed once and shared by all checks.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use super::markdown::Markdown;
use super::{Disk, LintFile, Options, SourceFile, is_skill_file};
use crate::catalog::boolean;
use crate::rewrite::{Draft, Stage};
use crate::syntax::{Span, Value};

/// A top-level field, with the position of its key in the file.
pub struct FieldValue<'a> {
    pub key: &'a str,
    pub value: &'a Value,
    pub span: Span,
}

pub struct Subject<'a> {
    pub entry: &'a LintFile,
    pub text: &'a str,
    /// The syntax tree of the file before any repair.
    pub original: &'a Draft<'a>,
    pub options: &'a Options,
    pub disk: &'a dyn Disk,
    /// The file after its repairs, so that one syntax error does not hide the other problems.
    stage: Stage<'a>,
    has_fields: bool,
    markdown: OnceCell<Markdown<'a>>,
    files: OnceCell<Vec<String>>,
    /// Caches whether the body has any code that the checks of shell commands must inspect. The
    /// first such check to run sets it.
    pub has_suspect_shell: OnceCell<bool>,
}

impl<'a> Subject<'a> {
    pub fn new(
        entry: &'a LintFile,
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

    /// Maps a span of [`Self::draft`] to the original file.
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

    /// The span of the key or dash at `path`, or of its nearest ancestor that has one.
    pub fn span_at(&self, path: &[usize]) -> Span {
        let item =
            (1..=path.len()).rev().find_map(|depth| self.stage.draft.root.item(&path[..depth]));
        item.map_or(Span::at(0), |item| self.in_file(item.label()))
    }

    /// Returns the field, unless it is missing or empty.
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

    /// The text that Claude Code shows the model in its list of skills.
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

    /// The folder of the file, or `None` if it is not on disk, as when only text was passed in.
    pub fn folder_on_disk(&self) -> Option<&Path> {
        Some(self.folder()).filter(|folder| self.disk.is_dir(folder))
    }

    /// The paths of the skill's other files, relative to its folder. Nested skills are left out.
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

    /// Resolves a path relative to the skill's folder. It fails if the path is missing or outside
    /// the folder.
    pub fn resolve(&self, relative: &str) -> Result<PathBuf, Unresolved> {
        let path = self.folder().join(relative);
        match (self.disk.real_path(&path), self.disk.real_path(self.folder())) {
            (Some(real), Some(root)) if real.starts_with(&root) => Ok(real),
            (Some(_), _) => Err(Unresolved::Outside),
            _ if self.lacks(relative) => Err(Unresolved::Missing),
            _ => Err(Unresolved::Outside),
        }
    }

    /// Whether this path is inside the skill's folder but does not exist.
    pub fn lacks(&self, relative: &str) -> bool {
        let path = self.folder().join(relative);
        !self.disk.exists(&path) && self.disk.absolute(&path).starts_with(self.folder())
    }

    /// Reads one of the skill's text files. Never opens a file outside its folder, even through a
    /// symlink.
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
