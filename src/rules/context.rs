//! The input and the options that a pass receives.

use std::path::Path;

use serde::Deserialize;

use super::Disk;
use crate::catalog::Target;
use crate::rewrite::{Draft, TextStyle};

pub struct Context<'a> {
    pub draft: &'a Draft<'a>,
    /// The file as it was before any pass changed it.
    pub original: &'a Draft<'a>,
    /// `None` for standard input.
    pub path: Option<&'a Path>,
    pub options: &'a Options,
    pub disk: &'a dyn Disk,
}

impl Context<'_> {
    pub fn folder_name(&self) -> Option<String> {
        let name = |file: &Path| Some(file.parent()?.file_name()?.to_str()?.to_owned());
        name(self.path?).or_else(|| name(&self.disk.absolute(self.path?)))
    }
}

#[derive(Debug, Clone)]
pub struct Options {
    pub max_description: usize,
    pub description_style: DescriptionStyle,
    pub trigger_style: TriggerStyle,
    pub indent_width: usize,
    /// The column at which to wrap text. 0 turns wrapping off.
    pub wrap_width: usize,
    pub flow_maps: FlowMaps,
    pub target: Target,
    /// Whether the rule that suggests cuts for a long description is on.
    pub suggests_cuts: bool,
    /// Whether `# skillfmt:` comments are ignored.
    pub ignores_comments: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DescriptionStyle {
    #[default]
    Keep,
    Block,
    Quoted,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FlowMaps {
    #[default]
    Keep,
    Block,
}

/// How the phrases in `triggers` are written when they are moved into the description.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TriggerStyle {
    #[default]
    List,
    /// A whole sentence, without the phrases that the description already has.
    Sentence,
}

impl Options {
    /// Configures the draft to write new text in the style that these options ask for.
    pub fn styling<'a>(&self, draft: Draft<'a>) -> Draft<'a> {
        // Many programs parse frontmatter line by line and miss the text of a `|-` block.
        let is_portable = self.target.includes(Target::Portable);
        // The loader Deep Agents rejects a file whose last value is quoted and ends in CRLF. `name`
        // and `description` are sorted first, so one of them is last only if there is no other
        // field.
        let is_last =
            || draft.root.items.iter().all(|it| matches!(draft.key(it), "name" | "description"));
        let is_quoted = is_portable && !(draft.eol_at(0) == "\r\n" && is_last());
        let text_style = if is_quoted { TextStyle::Quoted } else { TextStyle::Block };
        let omits_known_phrases = self.trigger_style == TriggerStyle::Sentence;
        Draft { indent_width: self.indent_width, text_style, omits_known_phrases, ..draft }
    }
}
