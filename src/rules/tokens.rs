//! Estimates a text's length in tokens. See docs/figures.md for the accuracy.

/// Adds up a weight for each character. The weights are in hundredths of a token, and were fitted
/// to the token counts of real skills.
pub fn estimate(text: &str) -> usize {
    let weight = |c: char| match c {
        'a'..='z' | 'A'..='Z' => 22,
        '\n' => 44,
        // Digits and punctuation.
        '!'..='~' => 79,
        '\0'..='\x7f' => 0,
        // Chinese, Japanese, Korean and emoji.
        '\u{2e80}'.. => 106,
        _ => 70,
    };
    text.chars().map(weight).sum::<usize>().div_ceil(100)
}
