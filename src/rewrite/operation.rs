//! What a pass may ask for.
//!
//! No pass sets a value to a text of its own choosing. So `verify` can predict the result
//! of each from the file alone, and a faulty pass cannot certify itself.

use std::ops::Range;

use serde::Serialize;

use crate::syntax::{Path, Span};

/// Whether a change can be applied unseen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Safety {
    /// Keeps the author's text, and only changes how it is spelled.
    Safe,
    /// Changes what a loader does, or rests on a guess.
    Review,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Operation {
    Frame(FrameOp),
    Repair(RepairOp),
    Value(ValueOp),
    /// Calls the file `SKILL.md`. It changes no text, and whoever writes the file carries it out.
    RenameFile,
}

/// Changes to the fences and to what surrounds them.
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
    /// The same for a title, with any comments beside it.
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
    /// Replaces tabs or look-alike blanks with `width` spaces.
    Blanks {
        span: Span,
        width: usize,
    },
    /// Gives a key an ASCII colon with a blank after it.
    Colon(Path, Reading),
    /// Indents the later lines of a value under its key.
    Indent(Path, Reading),
    /// Undoes one `&nbsp;` or one Markdown backslash of a rich-text editor.
    Unescape(Span),
    /// Starts a top-level line with `name: `, in place of the way that key was `typed`.
    RestoreField {
        typed: Span,
        name: String,
    },
    /// Ends a flow collection with the brackets that it lacks.
    CloseBrackets(Path, String),
    QuoteKey(Path),
    Respell(Path, Recovery, Reading),
    /// Makes a top-level field the list of these pieces of its value.
    Relist(usize, Vec<Span>),
}

/// Whether a text could have been meant in another way.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Only,
    /// The likeliest of several.
    Chosen,
}

/// How the author's text is found in a value that is not YAML.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recovery {
    /// Every character is text.
    AsTyped,
    /// The same, and each line break stays.
    Script,
    /// The outer quotes delimit it, and its backslashes are escapes.
    Escaped,
    /// The outer quotes delimit it, and a backslash is text unless a quote follows.
    Unescaped,
    /// Two quotes on each side.
    DoubleQuoted,
    /// Three quotes on each side, as in Python.
    TripleQuoted,
    /// A quoted value and then a comma, as in JSON.
    TrailingComma,
    /// The quotes close on the first line, and the text goes on.
    FirstLineQuoted,
    /// The first line is a block scalar's `|` or `>` in quotes.
    QuotedHeader,
    /// The text starts on the line of a block scalar's `|` or `>`.
    TextOnHeader,
}

/// Changes to readable frontmatter.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ValueOp {
    /// Replaces blanks with `width` spaces.
    Respace {
        span: Span,
        width: usize,
    },
    DropBlankLine(Span),
    /// Makes a value the text that its author typed.
    RestoreText(Path, Reading),
    DropDuplicate(Path),
    Rename {
        field: usize,
        to: String,
    },
    /// Sets a missing or empty `name` to the folder's.
    AddName {
        folder: String,
    },
    /// Sets any other `name` to the folder's.
    SetName {
        folder: String,
    },
    /// Moves fields to the end of the top-level map `into`, which is made if it is missing. Each
    /// gets the key that stands beside its index.
    Move {
        fields: Vec<(usize, String)>,
        into: String,
    },
    /// Makes a value one text: its scalars in order, with only punctuation between them.
    AsText(Path),
    /// Makes a list of tools, or a text of them, one text with blanks between the tools.
    JoinTools(usize),
    /// Makes a list of the phrases between the commas of a text.
    SplitPhrases(usize),
    /// Spells a boolean as `true` or `false`.
    SpellBoolean(usize),
    /// Makes comments of these fields of an agent, and writes what its host's tables have for them.
    ConvertAgent(Vec<usize>),
    /// Removes a key that holds no scalar.
    DropEmpty(Path),
    /// Removes a field with its value. Only for a copy of the file.
    Remove(usize),
    /// Moves phrases into a text field, as `"a", "b"` in the place of the template's `{phrases}`.
    Fold {
        from: Phrases,
        into: usize,
        template: String,
    },
    /// With `chomp`, a final newline is dropped.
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
    /// Puts the item that was at `order[i]` at `i`.
    Reorder {
        path: Path,
        order: Vec<usize>,
    },
    /// Sets a text field to what a person typed. No pass may ask for it.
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
    /// The items of this field, which is removed.
    Field(usize),
    /// A list under this key, typed inside the text itself.
    Inline(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TextStyle {
    /// On one line, with the quotes that it has.
    Joined,
    /// Plain if possible, else `|-`.
    Block,
    /// Plain if possible, else quoted.
    Quoted,
    /// `>-`, in lines of at most this width.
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
                | R::Colon(_, Reading::Chosen)
                | R::Indent(_, Reading::Chosen)
                | R::Respell(_, _, Reading::Chosen),
            )
            | Self::Value(
                V::RestoreText(_, Reading::Chosen)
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
                | R::Colon(_, Reading::Only)
                | R::Indent(_, Reading::Only)
                | R::Respell(_, _, Reading::Only)
                | R::Relist(..),
            )
            | Self::Value(
                V::Respace { .. }
                | V::DropBlankLine(_)
                | V::RestoreText(_, Reading::Only)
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
