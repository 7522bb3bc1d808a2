//! Helpers for building messages.

/// `text` in backticks, on one line and short enough for a message.
pub fn excerpt(text: &str) -> String {
    format!("`{}`", shortened(text, 60))
}

/// Puts `text` on one line. If it is over `longest` characters, cuts it and adds an ellipsis.
pub fn shortened(text: &str, longest: usize) -> String {
    let mut chars = text.trim().chars().map(|c| if matches!(c, '\n' | '\r') { ' ' } else { c });
    let shown: String = chars.by_ref().take(longest).collect();
    if chars.next().is_some() { shown + "…" } else { shown }
}

/// Formats a count, such as `1 file` or `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Converts the first letter to lower case.
pub fn uncapitalized(sentence: &str) -> String {
    let mut chars = sentence.chars();
    chars.next().into_iter().flat_map(char::to_lowercase).chain(chars).collect()
}

/// Lists names in backticks. A long list ends like "and 3 more".
pub fn listed<T: AsRef<str>>(names: &[T]) -> String {
    first_few(&names.iter().map(|name| excerpt(name.as_ref())).collect::<Vec<_>>())
}

pub fn first_few(items: &[String]) -> String {
    const SHOWN: usize = 6;
    match items.split_at_checked(SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => {
            format!("{} and {} more", shown.join(", "), rest.len())
        }
        _ => items.join(", "),
    }
}

/// Returns up to three candidates that `name` may be a typo of, best first.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let name = name.to_lowercase();
    let mut scored: Vec<(f64, &str)> = candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(&name, &candidate.to_lowercase()), candidate))
        .filter(|(score, _)| *score > 0.8)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    scored.dedup();
    scored.into_iter().take(3).map(|(_, candidate)| candidate).collect()
}

/// Returns `; did you mean ...?`, or an empty string if no candidate is similar.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(name, candidates).as_slice() {
        [] => String::new(),
        close => format!("; did you mean `{}`?", close.join("` or `")),
    }
}

/// Joins names as `a, b and c`.
pub fn and_list(names: &[&str]) -> String {
    match names {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => names.concat(),
    }
}

/// Formats a number with thousands separators, such as `8,000`.
pub fn thousands(number: usize) -> String {
    match number / 1000 {
        0 => number.to_string(),
        high => format!("{},{:03}", thousands(high), number % 1000),
    }
}
