//! Topic blurbs, written `topic - blurb` or `topic (blurb)`, that are longer than they need be.

use std::ops::Range;

use super::description::Description;
use super::{Ranges, words};

const ADDING: [&str; 5] = [" + ", ", ", "; ", " / ", " — "];
const NARROWING: [&str; 3] = [" with ", " via ", " when "];

pub fn narrows(tail: &str) -> bool {
    NARROWING.iter().any(|joint| tail.starts_with(joint)) || words::restricts(tail)
}

/// For each long blurb, the ranges whose removal shortens it.
pub fn shortened(description: &Description) -> Vec<Ranges> {
    let shorten = |topic: &Topic| topic.after_dash().or_else(|| topic.in_parentheses());
    topics(description).iter().filter_map(shorten).collect()
}

/// The ends of blurbs of any length, from each `+` on.
pub fn additions(description: &Description) -> Ranges {
    /// Each holds those after it, so more would take quadratic time.
    const MOST: usize = 8;
    let mut found = Vec::new();
    for topic in topics(description) {
        let Some(blurb) = topic.bracketed_blurb() else { continue };
        let text = description.slice(&blurb);
        if is_sequence(text) {
            continue;
        }
        let asides = asides(text);
        let leaves_enough = |at: usize| text[..at].contains(' ') && 4 * at >= text.len();
        let plus = text.match_indices(" + ");
        let plus = plus.filter(|(at, _)| !is_inside(&asides, *at) && leaves_enough(*at));
        found.extend(plus.take(MOST).map(|(at, _)| blurb.start + at..blurb.end));
    }
    found
}

/// Each line of each item of a list, as it might be a topic.
fn topics<'a>(description: &Description<'a>) -> Vec<Topic<'a>> {
    let (text, longest) = (description.text, description.settings.blurb.unwrap_or(usize::MAX));
    let mut topics = Vec::new();
    for list in description.sentences.iter().map(|sentence| &sentence.list) {
        for (index, item) in list.items.iter().enumerate() {
            let mut start = item.phrase.start;
            for line in text[item.phrase.clone()].split_inclusive('\n') {
                let range = start..start + line.trim_end().len();
                let (is_listed, is_first) = (list.is_labelled, index == 0);
                topics.push(Topic { text, range, longest, is_listed, is_first });
                start += line.len();
            }
        }
    }
    topics
}

struct Topic<'a> {
    text: &'a str,
    range: Range<usize>,
    longest: usize,
    /// Whether its list is an enumeration.
    is_listed: bool,
    /// The first item of a list starts with the list's label.
    is_first: bool,
}

impl Topic<'_> {
    fn source(&self) -> &str {
        &self.text[self.range.clone()]
    }

    /// Step numbers and parentheses go first, and then the tail.
    fn after_dash(&self) -> Option<Ranges> {
        let (name, blurb) =
            self.source().split_once(" - ").or_else(|| self.source().split_once(" — "))?;
        let is_topic = !name.trim_start_matches(['-', '*', ' ']).contains(' ')
            && name.contains(char::is_lowercase);
        // After a colon the blurb goes on in the next items.
        if !is_topic
            || blurb.contains(": ")
            || name.starts_with(char::is_uppercase)
            || blurb.chars().count() <= self.longest
        {
            return None;
        }
        let start = self.range.end - blurb.len();
        let mut ranges = asides(blurb);
        let mut kept = blurb.char_indices().map(|(at, _)| at).filter(|at| !is_inside(&ranges, *at));
        if let Some(end) =
            kept.nth(self.longest).and_then(|limit| tail_start(blurb, limit, &ranges))
        {
            ranges.retain(|range| range.end <= end);
            ranges.push(end..blurb.len());
        }
        Some(ranges.into_iter().map(|range| start + range.start..start + range.end).collect())
    }

    fn bracketed_blurb(&self) -> Option<Range<usize>> {
        let (name, rest) = self.source().split_once(" (")?;
        let is_topic = self.is_listed && (self.is_first || !name.contains(' '));
        if !is_topic || !rest.ends_with(')') || rest.contains(": ") {
            return None;
        }
        Some(self.range.end - rest.len()..self.range.end - 1)
    }

    fn in_parentheses(&self) -> Option<Ranges> {
        let range = self.bracketed_blurb()?;
        let blurb = &self.text[range.clone()];
        let (limit, _) = blurb.char_indices().nth(self.longest)?;
        let end = tail_start(blurb, limit, &asides(blurb)).filter(|_| !is_sequence(blurb))?;
        let tail = range.start + end..range.end;
        Some(vec![tail])
    }
}

/// Many short parts are the steps of a task, which would seem to end early without the last.
fn is_sequence(blurb: &str) -> bool {
    let steps: Vec<&str> = blurb.split(", ").next().unwrap_or(blurb).split(" + ").collect();
    steps.len() > 3 && steps.iter().all(|step| words::count(step) <= 2)
}

fn is_inside(ranges: &[Range<usize>], at: usize) -> bool {
    ranges
        .get(ranges.partition_point(|range| range.end <= at))
        .is_some_and(|range| range.contains(&at))
}

/// Step numbers and parentheses, in order.
fn asides(blurb: &str) -> Ranges {
    let mut ranges: Ranges = Vec::new();
    let (mut depth, mut opened) = (0_usize, 0);
    for (at, c) in blurb.char_indices() {
        let free = ranges.last().map_or(0, |last| last.end);
        match c {
            '(' if depth == 0 => (depth, opened) = (1, blurb[..at].trim_end().len().max(free)),
            '(' => depth += 1,
            ')' if depth == 1 => {
                ranges.push(opened..at + 1);
                depth = 0;
            }
            ')' => depth = depth.saturating_sub(1),
            'S' | 's' if depth == 0 => {
                ranges.extend(step_number(&blurb[at..]).map(|length| at..at + length))
            }
            _ => {}
        }
    }
    ranges
}

/// The length of a leading `Step 3.5 `.
fn step_number(text: &str) -> Option<usize> {
    let number = text[1..]
        .strip_prefix("tep ")
        .filter(|number| number.starts_with(|c: char| c.is_ascii_digit()))?;
    let rest = number
        .trim_start_matches(|c: char| c.is_ascii_digit() || ".:-".contains(c))
        .strip_prefix(' ')?;
    Some(text.len() - rest.len())
}

fn joints<'a>(blurb: &'a str, asides: &'a [Range<usize>]) -> impl Iterator<Item = usize> + 'a {
    let all = ADDING
        .iter()
        .chain(&NARROWING)
        .flat_map(|joint| blurb.match_indices(joint).map(|(at, _)| at));
    // One word is a stub, and no blurb.
    all.filter(|&at| blurb[..at].contains(' ') && !is_inside(asides, at))
}

/// The end of the last clause that fits, or else of the first one. No clause is cut in two.
fn tail_start(blurb: &str, limit: usize, asides: &[Range<usize>]) -> Option<usize> {
    joints(blurb, asides).filter(|&at| at <= limit).max().or_else(|| joints(blurb, asides).min())
}
