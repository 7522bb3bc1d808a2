//! Finds English sentences that claim a measurable effect, such as "reduces errors by 40%". When in
//! doubt, it finds nothing.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::catalog;
use crate::catalog::{Regex, RuleId};
use crate::rules::Subject;
use crate::rules::markdown::{Passage, within};
use crate::syntax::Span;

pub struct Claim {
    pub span: Span,
    /// The paragraph or list item that contains the claim. Only a reference inside it supports the
    /// claim.
    pub context: Span,
    pub is_numeric: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Patterns {
    effect: Regex,
    achievement: Regex,
    comparison: Regex,
    zero: Regex,
    hedge: Regex,
}

static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| catalog::settings(&RuleId::EffectClaim));

pub fn claims(skill: &Subject) -> Option<Vec<Claim>> {
    Some(skill.markdown().passages.iter().flat_map(|passage| in_passage(skill, passage)).collect())
}

fn in_passage(skill: &Subject, passage: &Passage) -> Vec<Claim> {
    let (text, start) = (passage.span.of(skill.text), passage.span.start);
    let Patterns { effect, achievement, comparison, zero, .. } = &*PATTERNS;
    let families = [(effect, true), (achievement, true), (comparison, true), (zero, false)];
    let found = families.into_iter().flat_map(|(family, is_numeric)| {
        family.find_iter(text).map(move |range| (range, is_numeric))
    });
    let claim = |(range, is_numeric): (std::ops::Range<usize>, bool)| {
        let span = Span::new(start + range.start, start + range.end);
        let is_code = within(&skill.markdown().inline_code, Span::new(start, span.start + 1))
            .last()
            .is_some_and(|code| code.span.contains(span));
        (!is_code && is_asserted(text, range)).then_some(Claim {
            span,
            context: passage.context,
            is_numeric,
        })
    };
    let mut claims: Vec<Claim> = found.filter_map(claim).collect();
    claims.sort_by_key(|claim| claim.span);
    claims.dedup_by(|later, earlier| later.span.overlaps(earlier.span));
    claims
}

/// Whether the sentence presents the claim as a fact. A denial, a guess, a question or a quotation
/// does not.
fn is_asserted(text: &str, claim: std::ops::Range<usize>) -> bool {
    /// How many bytes on each side of the claim are searched for its sentence.
    const REACH: usize = 240;
    let before = &text[text.floor_char_boundary(claim.start.saturating_sub(REACH))..claim.start];
    let after = &text[claim.end..text.floor_char_boundary(claim.end + REACH)];
    let is_quoted = before.matches(['"', '“', '”']).count() % 2 == 1;
    let lead = before.rsplit(". ").next().unwrap_or(before);
    let is_question = after
        .split_whitespace()
        .find(|word| word.ends_with(['.', '?']))
        .is_some_and(|word| word.ends_with('?'));
    !is_quoted && !is_question && !PATTERNS.hedge.is_match(&format!("{lead}{}", &text[claim]))
}
