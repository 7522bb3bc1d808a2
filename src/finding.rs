//! What skillfmt has to say about a place in a file.

use serde::{Deserialize, Serialize};

use crate::syntax::Span;

/// How much a finding matters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// An observation or an opinion.
    Note,
    /// Worth a look, or a failure in some loaders.
    Warning,
    /// The file needs a person, or fails to load.
    Error,
}

impl Severity {
    /// The word for it in messages and JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// A place in the input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Location {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    #[serde(skip)]
    pub(crate) span: Span,
}

/// A problem, with its cause and its remedy.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The id of the rule or pass, for `skillfmt explain`.
    pub rule: String,
    /// How much it matters.
    pub severity: Severity,
    /// Where it is.
    #[serde(flatten)]
    pub location: Location,
    /// The cause.
    pub message: String,
    /// What to do.
    pub help: String,
    /// Whether `skillfmt --write` fixes it.
    pub fixable: bool,
}

/// A finding before it has a rule and a line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Remark {
    pub span: Span,
    pub message: String,
    pub help: String,
}

impl Remark {
    pub fn new(span: Span, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: help.into() }
    }

    pub fn finding(self, rule: &str, severity: Severity, locator: &mut Locator) -> Finding {
        let location = locator.locate(self.span);
        Finding {
            rule: rule.to_owned(),
            severity,
            location,
            message: self.message,
            help: self.help,
            fixable: false,
        }
    }
}

/// Turns offsets into lines. It counts on from the last answer, so many calls cost one scan.
pub struct Locator<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    column: usize,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1, column: 1 }
    }

    pub fn locate(&mut self, span: Span) -> Location {
        let start = self.text.floor_char_boundary(span.start);
        let span = Span::new(start, self.text.floor_char_boundary(span.end).max(start));
        let newlines = |text: &str| memchr::memchr_iter(b'\n', text.as_bytes()).count();
        if start < self.offset {
            let line_start = self.text[..start].rfind('\n').map_or(0, |at| at + 1);
            self.line -= newlines(&self.text[line_start..self.offset]);
            (self.offset, self.column) = (line_start, 1);
        }
        let between = &self.text[self.offset..start];
        self.line += newlines(between);
        self.column = match between.rsplit_once('\n') {
            Some((_, last)) => last.chars().count() + 1,
            None => self.column + between.chars().count(),
        };
        self.offset = start;
        Location { line: self.line, column: self.column, span }
    }
}

/// The faults that the formatter detects. `lint` reports each under the same id.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Encoding,
    Bom,
    TextAboveFence,
    BrokenFence,
    PaddedFence,
    UnclosedFrontmatter,
    NoFrontmatter,
    InvalidYaml,
    UnquotedColon,
    DuplicateKey,
    MisreadText,
    DeadField,
    FieldInMetadata,
    MisspelledField,
    MissingName,
    MissingDescription,
    DescriptionTooLong,
    FlowStyle,
    Limit,
}

impl Fault {
    pub fn id(self) -> &'static str {
        match self {
            Self::Encoding => "not-utf8",
            Self::Bom => "byte-order-mark",
            Self::TextAboveFence => "text-above-fence",
            Self::BrokenFence => "broken-fence",
            Self::PaddedFence => "blank-after-fence",
            Self::UnclosedFrontmatter => "unclosed-frontmatter",
            Self::NoFrontmatter => "no-frontmatter",
            Self::InvalidYaml => "invalid-yaml",
            Self::UnquotedColon => "unquoted-colon",
            Self::DuplicateKey => "duplicate-key",
            Self::MisreadText => "misread-text",
            Self::DeadField => "dead-field",
            Self::FieldInMetadata => "field-in-metadata",
            Self::MisspelledField => "misspelled-field",
            Self::MissingName => "missing-name",
            Self::MissingDescription => "missing-description",
            Self::DescriptionTooLong => "description-too-long",
            Self::FlowStyle => "flow-style",
            Self::Limit => "over-limit",
        }
    }

    /// Whether it keeps some loader from reading any field.
    pub fn hides_fields(self) -> bool {
        !matches!(
            self,
            Self::MisreadText
                | Self::DeadField
                | Self::FieldInMetadata
                | Self::MisspelledField
                | Self::MissingName
                | Self::MissingDescription
                | Self::DescriptionTooLong
                | Self::FlowStyle
        )
    }
}

/// `text` in backticks, on one line and short enough for a message.
pub fn excerpt(text: &str) -> String {
    format!("`{}`", shortened(text, 60))
}

/// `text` on one line of at most `longest` characters, and then an ellipsis.
pub fn shortened(text: &str, longest: usize) -> String {
    let mut chars = text.trim().chars().map(|c| if matches!(c, '\n' | '\r') { ' ' } else { c });
    let shown: String = chars.by_ref().take(longest).collect();
    if chars.next().is_some() { shown + "…" } else { shown }
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A sentence as the start of a message.
pub fn uncapitalized(sentence: &str) -> String {
    let mut chars = sentence.chars();
    chars.next().into_iter().flat_map(char::to_lowercase).chain(chars).collect()
}
