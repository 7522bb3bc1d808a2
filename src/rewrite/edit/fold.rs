//! Appends trigger phrases, such as the items of a `triggers` field, to the description.

use crate::rewrite::{Draft, Phrases};
use crate::syntax::Value;

pub struct Folded {
    pub phrases: Vec<String>,
    pub text: String,
}

/// Appends the phrases in `from` to the text of the field `into`. Returns `None` unless `from`
/// contains phrases and `into` contains text.
pub fn folded(draft: &Draft, from: &Phrases, into: usize, template: &str) -> Option<Folded> {
    let text = draft.value_at(&[into])?.text()?;
    let (text, items) = match from {
        Phrases::Field(index) => (text.to_owned(), items_of(draft.value_at(&[*index])?)?),
        Phrases::Inline(key) => take_list(text, key)?,
    };
    let phrases: Vec<String> = items.iter().map(|item| unquoted(item.trim()).to_owned()).collect();
    let is_phrase = |phrase: &String| {
        !phrase.is_empty()
            && !phrase.contains('\n')
            && phrase.matches('"').count().is_multiple_of(2)
    };
    if phrases.is_empty() || !phrases.iter().all(is_phrase) || text.trim().is_empty() {
        return None;
    }
    Some(Folded { text: append(text, &phrases, template, draft.omits_known_phrases), phrases })
}

fn items_of(value: &Value) -> Option<Vec<&str>> {
    match value {
        Value::Text(text) => Some(text.split(',').filter(|item| !item.trim().is_empty()).collect()),
        Value::List(items) => items.iter().map(Value::text).collect(),
        _ => None,
    }
}

fn unquoted(item: &str) -> &str {
    ['"', '\'']
        .iter()
        .find_map(|&quote| item.strip_prefix(quote)?.strip_suffix(quote))
        .unwrap_or(item)
}

/// Removes a `key:` line and the list below it from `text`. Returns the remaining text and the
/// list's items.
fn take_list<'a>(text: &'a str, key: &str) -> Option<(String, Vec<&'a str>)> {
    let lines: Vec<&str> = text.lines().collect();
    let start = lines.iter().position(|line| line.trim().strip_suffix(':') == Some(key))?;
    let items: Vec<&str> =
        lines[start + 1..].iter().map_while(|line| line.trim().strip_prefix("- ")).collect();
    let after = &lines[start + 1 + items.len()..];
    // If an indented line follows, the last item continues on it and was not read in full.
    let is_complete = after.first().is_none_or(|line| !line.starts_with(' '));
    is_complete.then(|| ([&lines[..start], after].concat().join("\n").trim_end().to_owned(), items))
}

fn append(text: String, phrases: &[String], template: &str, omits_known: bool) -> String {
    let lower = text.to_lowercase();
    let mut seen = std::collections::HashSet::new();
    // In "Not for harvest", the phrase "harvest" is no trigger.
    let is_negated = |at: usize| {
        let sentence = lower[..at].rsplit(". ").next().unwrap_or_default();
        ["not ", "n't ", "never "].iter().any(|word| sentence.contains(word))
    };
    let is_new = |phrase: &&String| {
        let phrase = phrase.to_lowercase();
        let quoted = |marks: (&str, &str)| lower.contains(&[marks.0, &phrase, marks.1].concat());
        let is_whole = |(at, _): (usize, &str)| {
            let is_letter = |c: char| c.is_ascii_alphanumeric();
            !lower[..at].ends_with(is_letter) && !lower[at + phrase.len()..].starts_with(is_letter)
        };
        let is_present = lower.contains(&phrase)
            && ([("\"", "\""), ("'", "'"), ("“", "”")].into_iter().any(quoted)
                || (omits_known
                    && lower.match_indices(&phrase).any(|it| is_whole(it) && !is_negated(it.0))));
        !is_present && seen.insert(phrase)
    };
    let added: Vec<&str> = phrases.iter().filter(is_new).map(String::as_str).collect();
    if added.is_empty() {
        return text;
    }
    let text = text.trim_end();
    let has_stop = text
        .trim_end_matches(['"', '\'', ')', '”'])
        .ends_with(['.', '!', '?', '…', '。', '！', '？']);
    let sentence = template.replacen("{phrases}", &format!("\"{}\"", added.join("\", \"")), 1);
    format!("{text}{} {sentence}", if has_stop { "" } else { "." })
}
