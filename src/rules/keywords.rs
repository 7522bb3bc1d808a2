//! Decides whether a text is a list of keywords, and so can be split at its commas.

use crate::rewrite::mend;

const MOST_WORDS: usize = 6;
/// The symbols that a keyword may contain, as in `/sow`, `c++`, `*.csv` and `what's`.
const MARKS: &str = "-_/\\.:'’+#@*&$%=~?";
/// A phrase that starts with one of these words is part of a sentence, not a keyword.
const OPENERS: &str = "and or but nor then also plus etc such including especially like as \
    use used invoke invoked activate activates activated trigger triggers triggered \
    for on in after before while during once only any this the user's";
/// A phrase that contains one of these words anywhere is a clause, not a keyword.
const CLAUSE_WORDS: &str = "when whenever if unless or which that asks asked asking mentions \
    mentioned says wants needs someone anyone";

/// Whether every phrase in `text` is either quoted or a keyword of a few plain words.
pub fn is_list(text: &str) -> bool {
    let phrases: Vec<&str> = mend::phrases(text).collect();
    let Some((last, earlier)) = phrases.split_last() else { return false };
    // `sow, water and plant` is prose: its last part contains two items.
    let ends_a_series = !earlier.is_empty() && !is_quoted(last) && last.contains(" and ");
    !ends_a_series && phrases.iter().all(|phrase| is_quoted(phrase) || is_keyword(phrase))
}

/// Whether a list item is really the end of a sentence that YAML split at its commas, like
/// `or plant` in `[To sow, water, or plant]`.
pub fn ends_a_sentence(item: &str) -> bool {
    item.starts_with("or ") || item.starts_with("and ")
}

pub fn is_quoted(phrase: &str) -> bool {
    ['"', '\''].into_iter().any(|quote| {
        let inner = phrase.strip_prefix(quote).and_then(|rest| rest.strip_suffix(quote));
        inner.is_some_and(|inner| !inner.contains('"'))
    })
}

fn is_keyword(phrase: &str) -> bool {
    let phrase = phrase.to_lowercase();
    let words: Vec<&str> = phrase.split_whitespace().collect();
    let is_in = |list: &str, word: &str| list.split(' ').any(|known| known == word);
    words.len() <= MOST_WORDS
        && words.first().is_some_and(|first| !is_in(OPENERS, first))
        && words.iter().all(|word| is_plain(word) && !is_in(CLAUSE_WORDS, word))
}

fn is_plain(word: &str) -> bool {
    // Accept any non-ASCII character except punctuation, because some scripts have combining marks
    // inside words, and these do not count as letters.
    let is_letter = |c: char| match c.is_ascii() {
        true => c.is_ascii_alphanumeric(),
        false => !"。，、；：！（）「」“”«»…—–،।".contains(c),
    };
    word.chars().all(|c| is_letter(c) || MARKS.contains(c))
        && !word.starts_with('\'')
        && !word.ends_with(['.', ':'])
        && word != "-"
}

#[cfg(test)]
mod tests {
    use super::is_list;

    #[test]
    fn keywords_are_a_list() {
        for text in [
            "sow",
            "sow, plant out,",
            "sow\nplant out\n",
            "drag and drop, c++, *.csv, node.js, what's due?",
            "\"when to sow\", 'sow or plant'",
            "播种, बीज बोना",
        ] {
            assert!(is_list(text), "{text}");
        }
    }

    #[test]
    fn prose_is_not() {
        for text in [
            "",
            "When asked to sow, water, or plant",
            "User asks to sow, water, plant",
            "Requests to sow, water and plant",
            "Sowing, watering, etc",
            "Sow, water. Never weed",
            "Keywords: sow, water",
            "sow (beans, peas), water",
            "\"sow, then water\", plant",
            "'sow, water', plant",
            "Gardeners planning what to put in a raised bed, pot, tray",
            "当用户要求播种，浇水时使用。",
        ] {
            assert!(!is_list(text), "{text}");
        }
    }
}
