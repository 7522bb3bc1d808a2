//! Cuts that shorten a description, and the set of them that reaches its limit with the least loss.
//!
//! A cut only deletes, and takes its separator with it, so any choice of cuts leaves readable text.

mod blurbs;
mod choose;
mod description;
mod list;
mod numbering;
mod pasted;
mod pieces;
mod variants;
mod words;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

use crate::catalog;
use crate::catalog::{Regex, Rule};
use crate::syntax::limits;
use choose::Choice;
use description::Description;
use pieces::Piece;

pub use words::is_wide;

/// Text that could go from a description.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Cut {
    /// The kind of text, such as `repeated-phrase`.
    pub strategy: &'static str,
    /// What it removes.
    pub text: String,
    /// The characters that it saves if it is the only cut taken.
    pub saves: usize,
    /// The description's length once this cut and all before it are taken.
    pub length_after: usize,
    /// Whether it is one of those that together reach the limit with the least loss. They come first.
    pub recommended: bool,
    /// Byte ranges in the description.
    #[serde(skip)]
    pub(crate) ranges: Ranges,
}

/// The words and patterns in the rule's table.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct Settings {
    /// The length past which a topic's blurb is shortened.
    blurb: Option<usize>,
    /// Words that show that a sentence says when to use the skill.
    cues: Vec<String>,
    /// Text that says when not to use it, or warns.
    limits: Option<Regex>,
    /// How a text starts that only names another skill to use.
    pointers: Option<Regex>,
    /// Praise, which decides nothing.
    boasts: Option<Regex>,
    /// How a sentence starts that sells the skill, and does not say what it does.
    pitches: Option<Regex>,
    /// Adjectives and phrases that a sentence reads as well without.
    flourishes: Option<Regex>,
    /// How a sentence starts that leans on the one before it.
    back_references: Option<Regex>,
    /// How a part of a sentence starts that is a clause, and no item of a list.
    links: Vec<String>,
    fillers: Vec<String>,
    /// Each is a group of words between blanks.
    synonyms: Vec<String>,
}

/// The rule that suggests cuts. Its patterns are compiled once, and only for a run that needs them.
#[derive(Debug)]
pub struct Compression {
    rule: Arc<Rule>,
    settings: OnceLock<Settings>,
}

impl Compression {
    pub fn new(rule: Arc<Rule>) -> Self {
        Self { rule, settings: OnceLock::new() }
    }

    pub fn settings(&self) -> &Settings {
        self.settings.get_or_init(|| Settings::of(&self.rule))
    }
}

impl Settings {
    fn of(rule: &Rule) -> Self {
        catalog::pass_settings(rule)
    }
}

fn matches(pattern: &Option<Regex>, text: &str) -> bool {
    pattern.as_ref().is_some_and(|pattern| pattern.is_match(text))
}

pub fn has_example(text: &str) -> bool {
    !pasted::examples(text).is_empty()
}

type Ranges = Vec<Range<usize>>;

/// The cuts for a description that is over `limit` or has an `<example>` block.
pub fn cuts(text: &str, limit: usize, settings: &Settings) -> Vec<Cut> {
    let description = Description::of(text, settings);
    let mut pieces = pieces::examples(text);
    let mut whole = Choice::new(&description, limit);
    let mut choice = whole.clone();
    let mut recommended: Vec<usize> = (0..pieces.len()).collect();
    pieces.iter().for_each(|example| choice.take(example));
    if choice.excess() > 0 {
        let examples = pieces.len();
        pieces.extend(pieces::of(&description));
        recommended.extend(choice.best(&mut pieces, examples));
    }
    let mut is_recommended = vec![false; pieces.len()];
    recommended.iter().for_each(|&index| is_recommended[index] = true);
    let others = (0..pieces.len()).filter(|&index| !is_recommended[index]);
    let mut others: Vec<(f64, usize)> = others.map(|at| (whole.price(&pieces[at]), at)).collect();
    others.retain(|&(_, index)| !pieces[index].is_last_resort());
    others.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut cuts = Vec::new();
    for index in recommended.into_iter().chain(others.into_iter().map(|(_, index)| index)) {
        whole.take(&pieces[index]);
        cuts.push(cut(text, &pieces[index], whole.length(), is_recommended[index]));
    }
    cuts
}

fn cut(text: &str, piece: &Piece, length_after: usize, recommended: bool) -> Cut {
    let parts = || piece.ranges.iter().map(|range| &text[range.clone()]);
    let shown = parts().map(|part| part.trim_matches(description::SEPARATORS).trim());
    Cut {
        strategy: piece.strategy,
        text: shown.collect::<Vec<_>>().join(", "),
        saves: parts().map(limits::length).sum(),
        length_after,
        recommended,
        ranges: piece.ranges.clone(),
    }
}

/// The trigger phrases that a loader with a limit of `limit` characters never shows.
pub fn phrases_past<'a>(text: &'a str, limit: usize, settings: &Settings) -> Vec<&'a str> {
    let mut seen = 0;
    let passes_limit = |(_, c): &(usize, char)| {
        seen += c.len_utf16();
        seen > limit
    };
    let Some((end, _)) = text.char_indices().find(passes_limit) else { return Vec::new() };
    let description = Description::of(text, settings);
    let mut phrases = description.quotes.clone();
    phrases.retain(|phrase| phrase.end > end);
    if phrases.is_empty() {
        let sentences = description.sentences.iter().filter(|sentence| sentence.triggers);
        let items = sentences.flat_map(|sentence| &sentence.list.items);
        phrases.extend(items.map(|item| item.phrase.clone()).filter(|phrase| phrase.end > end));
    }
    phrases.into_iter().map(|phrase| &text[phrase]).collect()
}

/// The ranges of `cuts`, sorted and with overlaps merged.
pub fn merged<'a>(cuts: impl IntoIterator<Item = &'a Cut>) -> Ranges {
    let mut ranges: Ranges = cuts.into_iter().flat_map(|cut| cut.ranges.clone()).collect();
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
    ranges
}

/// `text` in order, as the parts that stay and, with `true`, those that these cuts remove.
pub fn parts<'a, 'c>(
    text: &'a str,
    cuts: impl IntoIterator<Item = &'c Cut>,
) -> Vec<(&'a str, bool)> {
    let (mut parts, mut at) = (Vec::new(), 0);
    for range in merged(cuts) {
        parts.extend([(&text[at..range.start], false), (&text[range.clone()], true)]);
        at = range.end;
    }
    parts.push((&text[at..], false));
    parts
}

pub fn without<'c>(text: &str, cuts: impl IntoIterator<Item = &'c Cut>) -> String {
    parts(text, cuts).into_iter().filter(|(_, is_cut)| !is_cut).map(|(part, _)| part).collect()
}

#[cfg(test)]
mod tests;
