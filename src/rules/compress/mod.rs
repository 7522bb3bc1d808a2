//! Cuts that shorten a description, least harmful first. A person picks among them.
//!
//! A cut only deletes, and takes its separator with it, so any choice of cuts leaves readable text.

mod blurbs;
mod description;
mod pasted;
mod variants;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::catalog::Rule;
use crate::syntax::limits;
use description::{Description, Sentence};

const DESCRIPTION: usize = limits::DESCRIPTION;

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
    /// Byte ranges in the description.
    #[serde(skip)]
    pub(crate) ranges: Vec<Range<usize>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The length past which a topic's blurb is shortened.
    blurb: Option<usize>,
    /// Words that show that a sentence says when to use the skill.
    cues: Vec<String>,
    fillers: Vec<String>,
    /// Each is a group of words between blanks.
    synonyms: Vec<String>,
}

impl Settings {
    pub fn of(rule: &Rule) -> Self {
        Self::deserialize(&rule.settings).unwrap_or_default()
    }
}

pub fn applies_to(text: &str) -> bool {
    limits::length(text) > DESCRIPTION || has_example(text)
}

pub fn has_example(text: &str) -> bool {
    !pasted::examples(text).is_empty()
}

type Ranges = Vec<Range<usize>>;

/// The cuts for a description that is too long or has an `<example>` block.
pub fn cuts(text: &str, settings: &Settings) -> Vec<Cut> {
    if limits::length(text) <= DESCRIPTION {
        let mut offer = Offer::new(text);
        pasted::examples(text)
            .into_iter()
            .for_each(|block| offer.add("example-block", vec![block]));
        return offer.cuts;
    }
    let description = Description::of(text, settings);
    let offer =
        offer_for(&description, description.sentences.first().map_or(0, |first| first.range.end));
    // The first sentence says what the skill is. It is touched only when nothing else is enough.
    if offer.excess() == 0 { offer.cuts } else { offer_for(&description, 0).cuts }
}

/// The trigger phrases that a loader with a limit of `limit` characters never shows.
pub fn phrases_past<'a>(text: &'a str, limit: usize, settings: &Settings) -> Vec<&'a str> {
    let mut seen = 0;
    let passes_limit = |(_, c): &(usize, char)| {
        seen += c.len_utf16();
        seen > limit
    };
    let Some((end, _)) = text.char_indices().find(passes_limit) else { return Vec::new() };
    let lost = |range: &Range<usize>| (range.end > end).then(|| &text[range.clone()]);
    let quoted: Vec<&str> = description::quotes(text).iter().filter_map(lost).collect();
    if !quoted.is_empty() {
        return quoted;
    }
    let sentences = Description::of(text, settings).sentences;
    let listed =
        sentences.iter().filter(|sentence| sentence.triggers).flat_map(|sentence| &sentence.items);
    listed.filter_map(|item| lost(&item.phrase)).collect()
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

fn offer_for<'a>(description: &Description<'a>, keep_before: usize) -> Offer<'a> {
    let mut offer = Offer::new(description.text);
    let (examples, fields) = (pasted::examples(description.text), pasted::fields(description.text));
    offer.protect(0..keep_before);
    variants::distinct_quotes(description, &[&examples[..], &fields].concat())
        .for_each(|quote| offer.protect(quote));

    let repeats = variants::repeats(description);
    offer.add("repeated-phrase", repeats.exact);
    offer.add("phrase-variant", repeats.variants);
    offer.add("file-reference", pasted::file_references(description.text));
    blurbs::shortened(description).into_iter().for_each(|ranges| offer.add("long-blurb", ranges));
    offer.force("second-language", variants::second_language(description, keep_before));
    fields.into_iter().for_each(|field| offer.force("pasted-field", vec![field]));
    examples.into_iter().for_each(|block| offer.force("example-block", vec![block]));

    let later = || description.sentences.iter().skip(1).rev();
    let sentences = |offer: &mut Offer, is_wanted: fn(&Sentence) -> bool| {
        later()
            .filter(|sentence| is_wanted(sentence))
            .for_each(|sentence| offer.add("sentence", vec![sentence.cut()]));
    };
    sentences(&mut offer, |sentence| !sentence.triggers && !sentence.is_list);
    for triggers in [false, true] {
        for sentence in
            description.sentences.iter().rev().filter(|sentence| sentence.triggers == triggers)
        {
            offer.add("list-tail", list_tail(&offer, sentence));
        }
        sentences(&mut offer, |sentence| !sentence.triggers);
    }
    sentences(&mut offer, |sentence| sentence.triggers);
    give_up_triggers(&mut offer, description, keep_before);
    offer
}

/// The last items of a long list: as many as the description is too long by, and never the first few.
fn list_tail(offer: &Offer, sentence: &Sentence) -> Ranges {
    const ALWAYS_KEPT: usize = 3;
    let mut wanted = offer.full_length.saturating_sub(DESCRIPTION);
    let items = sentence.items.iter().skip(ALWAYS_KEPT).rev().filter(|_| sentence.is_list);
    let is_wanted = |cut: &Range<usize>| {
        let more = wanted > 0;
        wanted = wanted.saturating_sub(limits::length(&offer.text[cut.clone()]));
        more
    };
    let mut tail: Ranges = items
        .filter_map(|item| item.cut.clone())
        .filter(|cut| !offer.is_protected(cut))
        .take_while(is_wanted)
        .collect();
    tail.reverse();
    tail
}

/// The last resort, from the end and no further than needed.
fn give_up_triggers(offer: &mut Offer, description: &Description, keep_before: usize) {
    for (index, sentence) in description.sentences.iter().enumerate().rev() {
        let items = sentence.items.iter().rev().filter_map(|item| item.cut.clone());
        for cut in
            items.chain((index > 0).then(|| sentence.cut())).filter(|cut| cut.start >= keep_before)
        {
            if offer.excess() > 0 {
                offer.force("trigger-phrase", vec![cut]);
            }
        }
    }
}

/// The cuts so far, and what they leave.
struct Offer<'a> {
    text: &'a str,
    cuts: Vec<Cut>,
    /// By byte.
    protected: Vec<bool>,
    taken: Vec<bool>,
    length: usize,
    full_length: usize,
}

impl<'a> Offer<'a> {
    fn new(text: &'a str) -> Self {
        let (clear, length) = (vec![false; text.len()], limits::length(text));
        Self {
            text,
            cuts: Vec::new(),
            protected: clear.clone(),
            taken: clear,
            length,
            full_length: length,
        }
    }

    fn excess(&self) -> usize {
        self.length.saturating_sub(DESCRIPTION)
    }

    fn protect(&mut self, range: Range<usize>) {
        self.protected[range].fill(true);
    }

    fn is_protected(&self, range: &Range<usize>) -> bool {
        self.protected[range.clone()].contains(&true)
    }

    fn add(&mut self, strategy: &'static str, mut ranges: Ranges) {
        ranges.retain(|range| !self.is_protected(range));
        self.force(strategy, ranges);
    }

    fn force(&mut self, strategy: &'static str, ranges: Ranges) {
        let is_new = ranges.iter().any(|range| self.taken[range.clone()].contains(&false));
        let is_everything =
            ranges.iter().any(|range| self.text[range.clone()].trim() == self.text.trim());
        if is_everything || !is_new {
            return;
        }
        for range in &ranges {
            let fresh = self.text[range.clone()]
                .char_indices()
                .filter(|(at, _)| !self.taken[range.start + at]);
            self.length -= fresh.map(|(_, c)| c.len_utf16()).sum::<usize>();
            self.taken[range.clone()].fill(true);
        }
        let pieces = || ranges.iter().map(|range| &self.text[range.clone()]);
        let shown = pieces().map(|piece| piece.trim_start_matches([',', ';', '、', '，']).trim());
        let (text, saves) =
            (shown.collect::<Vec<_>>().join(", "), pieces().map(limits::length).sum());
        self.cuts.push(Cut { strategy, text, saves, length_after: self.length, ranges });
    }
}

#[cfg(test)]
mod tests;
