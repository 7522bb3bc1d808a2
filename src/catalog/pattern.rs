//! Regular expressions in rule tables, and globs of paths.

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;

/// A regular expression, and the part of a skill to search with it.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Match {
    #[serde(rename = "in")]
    pub part: Part,
    pub regex: Regex,
    /// The minimum number of matches.
    #[serde(default)]
    pub times: usize,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    /// The whole file.
    Text,
    /// The lines between the `---` fences, even if they are not valid YAML.
    Frontmatter,
    /// All of the Markdown below the frontmatter.
    Body,
    /// The Markdown without its code blocks.
    Prose,
    /// The text of each heading.
    Headings,
    /// Each heading with the text below it, up to the next heading of the same level.
    Sections,
    /// The language of each code block.
    Languages,
    /// The fields `description` and `when_to_use`, which the model sees in its list of skills.
    Listing,
    /// Like `Listing`, but without the text that says when not to use the skill.
    Offer,
    /// The name of the skill's folder.
    Folder,
    /// The path of each file in the skill's folder.
    Files,
    /// The text of a top-level field, or of each item if the field is a list.
    Field(String),
}

/// A regular expression that is compiled on first use. Its character classes are ASCII only,
/// because each Unicode class takes milliseconds to compile.
#[derive(Debug, Clone, Deserialize)]
#[serde(from = "String")]
pub struct Regex {
    source: String,
    compiled: OnceLock<Result<regex::bytes::Regex, regex::Error>>,
}

impl From<String> for Regex {
    fn from(source: String) -> Self {
        let regex = Self { source, compiled: OnceLock::new() };
        // In tests, compile the pattern immediately, so that an invalid one fails a test.
        if cfg!(test) {
            assert_eq!(regex.error(), None, "in {}", regex.source);
        }
        regex
    }
}

impl Regex {
    fn compiled(&self) -> &Result<regex::bytes::Regex, regex::Error> {
        self.compiled.get_or_init(|| {
            regex::bytes::RegexBuilder::new(&self.source).unicode(false).crlf(true).build()
        })
    }

    pub fn error(&self) -> Option<String> {
        let error = self.compiled().as_ref().err()?.to_string();
        Some(format!(
            "invalid regular expression: {}",
            error.lines().last().unwrap_or_default().trim_start_matches("error: ")
        ))
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.compiled().iter().any(|regex| regex.is_match(text.as_bytes()))
    }

    /// The byte range of each match, extended so that it does not split a UTF-8 character.
    pub fn find_iter<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let matches = self.compiled().iter().flat_map(|regex| regex.find_iter(text.as_bytes()));
        matches.map(|found| {
            text.floor_char_boundary(found.start())..text.ceil_char_boundary(found.end())
        })
    }
}

/// Globs as in `.gitignore`: one without a slash matches at any depth, and `!` makes an exception.
#[derive(Debug, Clone)]
pub struct Globs(Gitignore);

impl Globs {
    pub fn new(patterns: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, String> {
        let cause = |error| match error {
            ignore::Error::Glob { err, .. } => err,
            other => other.to_string(),
        };
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for pattern in patterns {
            let pattern = pattern.as_ref().trim_end_matches('/');
            let line = match pattern.split_once("./") {
                Some((start @ ("" | "!"), rest)) => format!("{start}/{rest}"),
                _ if pattern.starts_with('#') => format!("\\{pattern}"),
                _ => pattern.to_owned(),
            };
            builder.add_line(None, &line).map_err(cause)?;
        }
        builder.build().map(Self).map_err(cause)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the globs match this relative path or one of its parent folders.
    pub fn matches(&self, path: &Path) -> bool {
        !path.has_root() && self.0.matched_path_or_any_parents(path, false).is_ignore()
    }
}
