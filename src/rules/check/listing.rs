//! Checks the description that the model reads when it chooses a skill.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use serde::Deserialize;

use super::{found, found_if};
use crate::catalog;
use crate::catalog::{Action, Regex, Rule, RuleId};
use crate::rules::wording::{count, excerpt, listed};
use crate::rules::{Diagnostic, Subject, compress, description};
use crate::syntax::limits;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Listing {
    characters: usize,
}

static LISTING: LazyLock<Listing> = LazyLock::new(|| catalog::settings(&RuleId::ListingTruncated));

/// How many characters of one skill's description Claude Code shows the model.
pub fn longest() -> usize {
    LISTING.characters
}

pub fn cut_text(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    truncated(skill, false)
}

pub fn cut_triggers(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    truncated(skill, true)
}

fn truncated(skill: &Subject, loses_every_trigger: bool) -> Option<Vec<Diagnostic>> {
    let (listing, limit) = (skill.listing(), LISTING.characters);
    let length = limits::length(&listing);
    if length <= limit {
        return found(None);
    }
    let (shown, cut) =
        listing.split_at(listing.char_indices().nth(limit).map_or(listing.len(), |(at, _)| at));
    let lost = skill.options.suggests_cuts.then(|| compress::phrases_past(&listing, limit));
    let detail = match lost.unwrap_or_default() {
        lost if lost.is_empty() => format!("The cut part starts with {}", excerpt(cut)),
        lost => format!("The cut part contains {}", listed(&lost)),
    };
    let message = format!(
        "the description that the model is shown has {length} characters, and its last {} are cut. {detail}",
        length - limit
    );
    let is_untriggered = states_trigger(&listing) && !states_trigger(shown);
    found_if(is_untriggered == loses_every_trigger, || {
        Diagnostic::new(skill.span_of("description"), message)
    })
}

/// `listing` without the parts that say when not to use the skill.
pub fn offer(listing: &str) -> String {
    const PATTERN: &str = r"(?i)((\bnot|\bnever|n[^a-z ]{1,3}t)( to)?( be)? (use|trigger|invoke|activate|for|when|if)|\b(skip|avoid)( (this|it|using))?( skill)? (when|if|for))[^.;]*";
    static REFUSAL: LazyLock<Regex> = LazyLock::new(|| PATTERN.to_owned().into());
    let (mut offer, mut at) = (String::new(), 0);
    for refusal in REFUSAL.find_iter(listing) {
        offer += &listing[at..refusal.start.max(at)];
        at = refusal.end;
    }
    offer + &listing[at..]
}

/// Whether the text says when to use the skill. It reuses the pattern of the rule `no-trigger`, so
/// that the two checks never disagree.
fn states_trigger(text: &str) -> bool {
    let action = catalog::check(&RuleId::NoTrigger).map(|rule| &rule.action);
    matches!(action, Some(Action::Pattern { expect, .. }) if expect.iter().any(|one| one.regex.is_match(&offer(text))))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Vague {
    fewest: usize,
    common: HashSet<String>,
}

static VAGUE: LazyLock<Vague> = LazyLock::new(|| catalog::settings(&RuleId::VagueDescription));

/// Returns the words of a description in lower case, without common words or a final `s`. Chinese
/// and Japanese have no spaces, so each pair of adjacent characters counts as a word.
pub fn distinctive_words(listing: &str) -> BTreeSet<String> {
    let mut words = BTreeSet::new();
    for word in listing.to_lowercase().split(|c: char| !c.is_alphanumeric()) {
        if word.contains(|c| ('\u{3040}'..='\u{9fff}').contains(&c)) {
            words.extend(
                word.chars()
                    .zip(word.chars().skip(1))
                    .map(|(first, second)| String::from_iter([first, second])),
            );
        } else if word.len() > 1 && !VAGUE.common.contains(word) {
            words.insert(
                word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(word).to_owned(),
            );
        }
    }
    words
}

/// Turns a `stem` from [`distinctive_words`] back into the word in `listing`: `seed` into `seeds`.
pub fn whole_word(listing: &str, stem: &str) -> String {
    let (listing, with_s) = (listing.to_lowercase(), format!("{stem}s"));
    let mut words = listing.split(|c: char| !c.is_alphanumeric());
    words.find(|word| *word == stem || *word == with_s).unwrap_or(stem).to_owned()
}

pub fn vague(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    skill
        .text_of("description")
        .filter(|_| skill.flag("disable-model-invocation") != Some(true))?;
    let words = distinctive_words(&skill.listing()).len();
    let message =
        || format!("the description is vague: it has only {}", count(words, "distinctive word"));
    found_if(words < VAGUE.fewest, || Diagnostic::new(skill.span_of("description"), message()))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Tags {
    tag: Regex,
}

static TAGS: LazyLock<Tags> = LazyLock::new(|| catalog::settings(&RuleId::TagInDescription));

/// Reports an XML tag in the description. A description with an `<example>` block is skipped,
/// because the formatter reports that block and offers to remove it.
pub fn tag(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let text = skill.text_of("description")?;
    let Some(tag) = first_tag(text) else { return found(None) };
    let is_markup = text.contains("</") || text.contains("<example");
    found_if(!description::has_example(skill.draft()?, skill.options), || {
        let message = format!("the description contains the tag {}", excerpt(tag));
        Diagnostic::new(skill.span_of("description"), message).about([tag]).note_if(!is_markup)
    })
}

fn first_tag(text: &str) -> Option<&str> {
    // Most descriptions have no `<`. Returning early avoids compiling the regular expression.
    text.find('<')?;
    Some(&text[TAGS.tag.find_iter(text).next()?])
}

pub fn angle_bracket(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let text = skill.text_of("description")?;
    let Some(bracket) = text.matches(['<', '>']).next() else { return found(None) };
    let is_reported =
        skill.entry.policy.rule(&RuleId::TagInDescription).is_some() && first_tag(text).is_some();
    found_if(!is_reported, || {
        Diagnostic::new(
            skill.span_of("description"),
            format!("the description contains `{bracket}`"),
        )
        .about([bracket])
    })
}
