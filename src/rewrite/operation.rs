//! The operations that a pass (a formatter rule) may request, such as renaming a field.
//!
//! No operation lets a pass set a value to arbitrary text. So `verify` can predict each result from
//! the original file, and does not have to trust the pass.

use std::ops::Range;

use serde::Serialize;

use crate::syntax::{Path, Span};

/// Whether a change can be applied without review.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Safety {
    /// Keeps the author's text, and only changes how it is written in YAML.
    Safe,
    /// Changes how programs read or run the file, or is based on a guess.
    Review,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Operation {
    Frame(FrameOp),
    Repair(RepairOp),
    Value(ValueOp),
    /// Renames the file to `SKILL.md`. The text does not change, and the code that writes the file
    /// does the renaming.
    RenameFile,
}

/// Changes to the `---` fences and the text around them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FrameOp {
    /// Removes a BOM or blank lines from the start of the text.
    Strip(Span),
    MendFence(Side),
    AddFence(Side),
    /// Removes a code fence from around the frontmatter.
    Unwrap,
    /// Moves HTML comments from above the frontmatter to below it.
    MoveComments,
    /// Moves a title, and any comments next to it, from above the frontmatter to below it.
    MoveTitle,
    /// Adds frontmatter whose description is this paragraph.
    Introduce {
        paragraph: Span,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Opening,
    Closing,
}

/// Changes to frontmatter that loaders cannot read.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RepairOp {
    /// Replaces tabs or unusual spaces, such as no-break spaces, with `width` normal spaces.
    Blanks {
        span: Span,
        width: usize,
    },
    /// Writes the colon after a key as an ASCII colon followed by a space.
    Colon(Path, Reading),
    /// Indents the continuation lines of a value under its key.
    Indent(Path, Reading),
    /// Removes one `&nbsp;` or one backslash escape that a rich-text editor added.
    Unescape(Span),
    /// Replaces the mistyped or misplaced key at the span `typed` with the correct key `name`, on
    /// its own top-level line.
    RestoreField {
        typed: Span,
        name: String,
    },
    /// Appends the missing closing brackets to a flow collection.
    CloseBrackets(Path, String),
    QuoteKey(Path),
    Respell(Path, Recovery, Reading),
    /// Rewrites a top-level field as a list. The spans are the parts of its value that become
    /// items.
    Relist(usize, Vec<Span>),
}

/// Whether a repair had to choose between several meanings of the text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Certain,
    /// The repair chose the most likely of several meanings.
    Guessed,
}

/// How to recover the author's text from a value that is not valid YAML.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recovery {
    /// Every character is part of the text.
    AsTyped,
    /// Every character is part of the text, and the line breaks are kept.
    Script,
    /// The text is between the outer quotes, and its backslashes are escapes.
    Escaped,
    /// The text is between the outer quotes, and a backslash is literal unless a quote follows it,
    /// as in `"C:\docs"`.
    Unescaped,
    /// The text has two quotes on each side, as in `""text""`.
    DoubleQuoted,
    /// The text has three quotes on each side, as in Python.
    TripleQuoted,
    /// A comma follows the quoted text, as in JSON.
    TrailingComma,
    /// The quotes close on the first line, but the text continues below.
    FirstLineQuoted,
    /// The first line is a block scalar header (`|` or `>`) that was put in quotes.
    QuotedHeader,
    /// The text starts on the same line as the block scalar header (`|` or `>`).
    TextOnHeader,
}

/// Changes to frontmatter that is already valid YAML.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ValueOp {
    /// Replaces whitespace with `width` spaces.
    Respace {
        span: Span,
        width: usize,
    },
    DropBlankLine(Span),
    /// Rewrites a value that YAML misreads, so that it is read as the text that the author typed.
    RestoreText(Path, Reading),
    DropDuplicate(Path),
    Rename {
        field: usize,
        to: String,
    },
    /// Sets a missing or empty `name` to the folder's name.
    AddName {
        folder: String,
    },
    /// Replaces an existing `name` with the folder's name.
    SetName {
        folder: String,
    },
    /// Moves fields to the end of the top-level map `into`, which is created if it is missing.
    /// `fields` has the index of each field and its new key.
    Move {
        fields: Vec<(usize, String)>,
        into: String,
    },
    /// Converts a value to one string. For example, `[a, b]` becomes `a, b`.
    AsText(Path),
    /// Converts a list or a string of tools to one string with spaces between the tools.
    JoinTools(usize),
    /// Converts a string of comma-separated phrases to a list.
    SplitPhrases(usize),
    /// Writes a boolean as `true` or `false`.
    SpellBoolean(usize),
    /// Converts an agent for another program, such as Gemini CLI. It comments out the fields at
    /// these indices, and adds that program's equivalents.
    ConvertAgent(Vec<usize>),
    /// Removes a key whose value is null or contains only empty lists and maps.
    DropEmpty(Path),
    /// Removes a field with its value. Used only on the copy of a skill that is made for upload.
    Remove(usize),
    /// Appends a sentence to the text of the field `into`. The sentence is `template`, with
    /// `{phrases}` replaced by the quoted phrases, such as `"a", "b"`.
    Fold {
        from: Phrases,
        into: usize,
        template: String,
    },
    /// Writes a text field in another style. With `chomp`, its final newline is dropped.
    Restyle {
        field: usize,
        style: TextStyle,
        chomp: bool,
    },
    /// Flow lists become block lists; with `maps`, flow maps become block maps too.
    ToBlock {
        path: Path,
        maps: bool,
    },
    /// Moves the item at index `order[i]` to index `i`.
    Reorder {
        path: Path,
        order: Vec<usize>,
    },
    /// Sets a text field to what the user typed at the interactive prompt. Rules must not use this,
    /// because the verifier cannot check the new text.
    Reword {
        field: usize,
        text: String,
    },
    /// Removes these byte ranges from a text field.
    Cut {
        field: usize,
        ranges: Vec<Range<usize>>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Phrases {
    /// The phrases are the items of the field at this index, which is then removed.
    Field(usize),
    /// The phrases are a list inside the text itself, below a line with this key, such as
    /// `triggers:`.
    Inline(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextStyle {
    /// On one line, keeping its current quotes.
    Joined,
    /// Without quotes if possible, and otherwise as a `|-` block.
    Block,
    /// Without quotes if possible, and otherwise with quotes.
    Quoted,
    /// As a `>-` block, wrapped to this width.
    Folded(usize),
}

impl Operation {
    pub fn safety(&self) -> Safety {
        use {FrameOp as F, RepairOp as R, ValueOp as V};
        match self {
            Self::Frame(F::AddFence(_) | F::Unwrap | F::MoveTitle | F::Introduce { .. })
            | Self::Repair(
                R::Unescape(_)
                | R::RestoreField { .. }
                | R::CloseBrackets(..)
                | R::QuoteKey(_)
                | R::Colon(_, Reading::Guessed)
                | R::Indent(_, Reading::Guessed)
                | R::Respell(_, _, Reading::Guessed),
            )
            | Self::Value(
                V::RestoreText(_, Reading::Guessed)
                | V::Rename { .. }
                | V::AddName { .. }
                | V::Fold { .. }
                | V::SetName { .. }
                | V::Move { .. }
                | V::AsText(_)
                | V::JoinTools(_)
                | V::SplitPhrases(_)
                | V::SpellBoolean(_)
                | V::ConvertAgent(_)
                | V::DropEmpty(_)
                | V::Remove(_)
                | V::Reword { .. }
                | V::Cut { .. },
            )
            | Self::RenameFile => Safety::Review,
            Self::Frame(F::Strip(_) | F::MendFence(_) | F::MoveComments)
            | Self::Repair(
                R::Blanks { .. }
                | R::Colon(_, Reading::Certain)
                | R::Indent(_, Reading::Certain)
                | R::Respell(_, _, Reading::Certain)
                | R::Relist(..),
            )
            | Self::Value(
                V::Respace { .. }
                | V::DropBlankLine(_)
                | V::RestoreText(_, Reading::Certain)
                | V::DropDuplicate(_)
                | V::Restyle { .. }
                | V::ToBlock { .. }
                | V::Reorder { .. },
            ) => Safety::Safe,
        }
    }
}

impl From<FrameOp> for Operation {
    fn from(op: FrameOp) -> Self {
        Self::Frame(op)
    }
}

impl From<RepairOp> for Operation {
    fn from(op: RepairOp) -> Self {
        Self::Repair(op)
    }
}

impl From<ValueOp> for Operation {
    fn from(op: ValueOp) -> Self {
        Self::Value(op)
    }
}
