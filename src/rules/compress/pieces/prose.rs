//! Sentences, clauses, parentheses and flourishes that a description can do without.

use std::ops::Range;

use super::{Piece, endings, weight, weight_in};
use crate::rules::compress::description::{Description, SEPARATORS, Sentence};
use crate::rules::compress::{matches, pasted, words};

pub fn pieces(description: &Description) -> Vec<Piece> {
    let mut pieces = flourishes(description);
    let mut parentheses = description.parentheses.iter().peekable();
    for (index, sentence) in description.sentences.iter().enumerate() {
        while let Some(pair) = parentheses.next_if(|pair| pair.end <= sentence.range.end) {
            pieces.extend(parenthesis(description, pair, sentence));
        }
        pieces.extend(endings::pieces(description, sentence));
        if index > 0 && !(sentence.is_bullet && sentence.is_counted) {
            let mut piece = whole(description, &description.sentences[index..]);
            if piece.weight == weight::PROSE {
                piece.weight = weight_of_prose(description, index);
            }
            pieces.push(piece);
        }
    }
    pieces.extend(self_references(description));
    let end = description.text.trim_end().len();
    pieces.push(Piece::new("final-blank", end..description.text.len(), weight::BLANK));
    pieces
}

/// For a sentence after the first that says neither when to use the skill nor when not to.
fn weight_of_prose(description: &Description, index: usize) -> f64 {
    const LONGEST_TITLE: usize = 8;
    let (before, sentence) = (&description.sentences[index - 1], &description.sentences[index]);
    // After a title comes what the skill does.
    let follows_title =
        index == 1 && words::count(description.slice(&before.range)) <= LONGEST_TITLE;
    if before.limits && points_elsewhere(description, sentence) {
        weight::PURPOSE
    } else if follows_title || words::restricts(description.slice(&sentence.range)) {
        weight::KEYWORD
    } else {
        // Authors put what matters most first.
        weight::PROSE * (0.4 + 1.2 / index as f64)
    }
}

fn points_elsewhere(description: &Description, sentence: &Sentence) -> bool {
    const WORDS: [&str; 8] = ["use", "see", "instead", "that", "those", "these", "skill", "skills"];
    let mut words = description.slice(&sentence.range).split(|c: char| !c.is_alphanumeric());
    words.any(|word| !word.is_ascii() || WORDS.iter().any(|it| it.eq_ignore_ascii_case(word)))
}

pub fn is_boast(description: &Description, range: &Range<usize>) -> bool {
    let text = description.slice(range);
    words::count(text) <= 16 && matches(&description.settings.boasts, &text.to_lowercase())
}

pub fn is_pitch(description: &Description, sentence: &Sentence) -> bool {
    let lower = description.slice(&sentence.range).to_lowercase();
    !sentence.limits && matches(&description.settings.pitches, &lower)
}

/// The first of `sentences`, with those after it that lean on it.
fn whole(description: &Description, sentences: &[Sentence]) -> Piece {
    /// A longer chain is a style of writing, and each of its sentences speaks of the skill.
    const LONGEST_CHAIN: usize = 3;
    let leans = |next: &&Sentence| {
        matches(&description.settings.back_references, description.slice(&next.range))
    };
    let later = sentences[1..].iter();
    let bullets = later.clone().take_while(|next| next.is_bullet && !sentences[0].is_bullet);
    let chain =
        &sentences[..=bullets.count().max(later.take(LONGEST_CHAIN).take_while(leans).count())];
    let end = chain[chain.len() - 1].range.end;
    // It takes the blank before it along. None follows `。`, so next to one it takes that after it.
    let (start, after) = (chain[0].range.start, &description.text[end..]);
    let is_glued =
        start == chain[0].previous_end || after.starts_with(|c: char| !c.is_whitespace());
    let blanks_after = after.len() - after.trim_start_matches(' ').len();
    let range = if is_glued { start..end + blanks_after } else { chain[0].previous_end..end };
    let weigh = |sentence: &Sentence| {
        let is_topics = sentence.list.is_labelled
            && sentence.list.items.iter().skip(1).all(|item| {
                let text = description.slice(&item.phrase);
                text.contains(" - ") || text.ends_with(')')
            });
        match sentence.triggers || is_topics {
            true if is_topics => weight::PURPOSE * 1.5,
            true => weight::OCCASION,
            false if is_boast(description, &sentence.range) => weight::NEEDLESS,
            false if is_pitch(description, sentence) => weight::PITCH,
            false => weight_in(sentence),
        }
    };
    let weight = chain.iter().map(weigh).fold(0.0, f64::max);
    Piece::new(if weight == weight::NEEDLESS { "boast" } else { "sentence" }, range, weight)
}

fn parenthesis(
    description: &Description,
    pair: &Range<usize>,
    sentence: &Sentence,
) -> Option<Piece> {
    let (before, text) = (&description.text[..pair.start], description.slice(pair));
    let inside = text.trim_matches(['(', ')', '（', '）']);
    // `alarm()` is a call, and `(1)` numbers an item.
    let is_attached = text.starts_with('(')
        && before.ends_with(|c: char| !c.is_whitespace() && !words::is_wide(c));
    if is_attached || inside.chars().count() < 2 || pair.start <= sentence.range.start {
        return None;
    }
    // Another name for the thing before it is a keyword.
    let is_name = words::count(inside) <= 3
        && inside.starts_with(|c: char| {
            c.is_uppercase() || (words::is_wide(c) && before.ends_with(' '))
        })
        && !inside.contains(',');
    let explains_topic =
        sentence.list.is_labelled && !sentence.triggers && !is_pitch(description, sentence);
    let redirects = sentence.limits && ["use ", "see "].iter().any(|it| inside.starts_with(it));
    // Without its exception, the statement would say something else.
    if words::restricts(inside) && !redirects {
        return None;
    }
    let weight = if redirects {
        weight::POINTER
    } else if sentence.limits && !inside.contains(' ') && inside.contains(['-', '`']) {
        // The name of the skill to use instead.
        weight::PURPOSE * 8.0
    } else if is_boast(description, pair) {
        weight::NEEDLESS
    } else if explains_topic {
        // A bare name among explained ones looks like an oversight.
        weight::PURPOSE * 8.0
    } else if is_name {
        weight::PURPOSE
    } else if sentence.triggers {
        // The details of one occasion go before another occasion does.
        weight::KEYWORD
    } else {
        weight::ASIDE.max(0.9 * weight_in(sentence).min(weight::OCCASION))
    };
    Some(Piece::new("parenthesis", pasted::with_blanks(description.text, pair.clone(), 0), weight))
}

fn flourishes(description: &Description) -> Vec<Piece> {
    let text = description.text;
    let starts_with_vowel =
        |text: &str| text.trim_start().to_lowercase().starts_with(['a', 'e', 'i', 'o', 'u']);
    let mut pieces = Vec::new();
    for range in description.settings.flourishes.iter().flat_map(|it| it.find_iter(text)) {
        let (before, after) = (&text[..range.start], &text[range.end..]);
        let article = before.rsplit(' ').next().unwrap_or_default().to_lowercase();
        let next = after.split_whitespace().next().unwrap_or_default();
        let suits_article = match article.as_str() {
            "a" | "an" => {
                (article == "an") == starts_with_vowel(next)
                    && !next.starts_with(char::is_uppercase)
            }
            _ => true,
        };
        let is_adjective = after.starts_with(' ')
            && !words::is_empty(next)
            && !["most", "more", "and", "is"].contains(&article.as_str());
        let ends_clause =
            description.slice(&range).starts_with(" with ") && after.starts_with(['.', ',']);
        let is_inside =
            before.ends_with(char::is_alphanumeric) && !description.is_nested(range.start);
        if is_inside && suits_article && (is_adjective || ends_clause) {
            pieces.push(Piece::new(
                if ends_clause { "boast" } else { "filler" },
                range,
                weight::NEEDLESS,
            ));
        }
    }
    pieces
}

/// `Use when` says what `Use this skill when` does.
fn self_references(description: &Description) -> Vec<Piece> {
    const NAME: &str = " this skill";
    let mut pieces = Vec::new();
    for sentence in &description.sentences {
        let rest = description.slice(&sentence.range).strip_prefix("Use");
        if rest.and_then(|it| it.strip_prefix(NAME)).is_some_and(|it| it.starts_with(" when")) {
            let start = sentence.range.start + "Use".len();
            pieces.push(Piece::new("filler", start..start + NAME.len(), weight::NEEDLESS));
        }
    }
    pieces
}

/// Everything from the last break at or before `offset`, but for a final full stop.
pub fn tail(description: &Description, offset: usize) -> Piece {
    let text = description.text;
    let end = text.trim_end().trim_end_matches(['.', '。']).len();
    let head = &text[..text.floor_char_boundary(offset.min(end))];
    let last = |is_break: fn(char) -> bool| {
        let breaks = head.rmatch_indices(is_break).map(|(at, _)| at);
        breaks.take_while(|&at| at > head.len() / 2).find(|&at| !description.is_nested(at))
    };
    let start = last(|c| SEPARATORS.contains(&c)).or_else(|| last(char::is_whitespace));
    let mut kept = &head[..start.unwrap_or(head.len())];
    while let Some((rest, word)) = kept.rsplit_once(' ')
        && words::is_empty(word)
    {
        kept = rest;
    }
    let kept = kept.trim_end_matches(|c: char| {
        c.is_whitespace() || ".。:：—-".contains(c) || SEPARATORS.contains(&c)
    });
    Piece::new("tail", kept.len()..end.max(kept.len()), weight::LAST_RESORT)
}
