//! Topic blurbs, written `topic - blurb` or `topic (blurb)`, that are longer than they need be.

use std::ops::Range;

use super::Ranges;
use super::description::Description;

const JOINTS: &[&str] = &[" + ", ", ", "; ", " / ", " — ", " with ", " via ", " when "];

/// For each long blurb, the ranges whose removal shortens it.
pub fn shortened(description: &Description) -> Vec<Ranges> {
    let longest = description.settings.blurb.unwrap_or(usize::MAX);
    let mut found = Vec::new();
    for sentence in &description.sentences {
        for (index, item) in sentence.list.items.iter().enumerate() {
            let mut start = item.phrase.start;
            for line in description.text[item.phrase.clone()].split_inclusive('\n') {
                let topic = Topic {
                    text: description.text,
                    range: start..start + line.trim_end().len(),
                    longest,
                };
                let in_parentheses =
                    || topic.in_parentheses(index == 0).filter(|_| sentence.list.is_labelled);
                found.extend(topic.after_dash().or_else(in_parentheses));
                start += line.len();
            }
        }
    }
    found
}

struct Topic<'a> {
    text: &'a str,
    range: Range<usize>,
    longest: usize,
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

    fn in_parentheses(&self, has_label: bool) -> Option<Ranges> {
        let (name, rest) = self.source().split_once(" (")?;
        let blurb = rest.strip_suffix(')').filter(|_| has_label || !name.contains(' '))?;
        let (limit, _) = blurb.char_indices().nth(self.longest)?;
        let start = self.range.end - rest.len();
        let joint = last_joint(blurb, limit, &asides(blurb));
        Some(Vec::from([
            joint.map_or(start - 2..self.range.end, |at| start + at..self.range.end - 1)
        ]))
    }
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
    let all = JOINTS.iter().flat_map(|joint| blurb.match_indices(joint).map(|(at, _)| at));
    all.filter(|&at| at > 0 && !is_inside(asides, at))
}

fn last_joint(blurb: &str, limit: usize, asides: &[Range<usize>]) -> Option<usize> {
    joints(blurb, asides).filter(|&at| at <= limit).max()
}

/// The end of the last clause that fits, or else of the first one. No clause is cut in two.
fn tail_start(blurb: &str, limit: usize, asides: &[Range<usize>]) -> Option<usize> {
    last_joint(blurb, limit, asides).or_else(|| joints(blurb, asides).min())
}
