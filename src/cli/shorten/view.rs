//! Shows a description in the terminal, with its cuts struck through.

use console::{Term, measure_text_width, style, truncate_str};

use crate::cli::terminal;
use crate::rules::compress::is_wide;
use crate::rules::wording::{count, shortened};
use crate::syntax::limits;

const MARGIN: &str = "  ";

pub fn width() -> usize {
    usize::from(Term::stderr().size().1).clamp(20, 110) - 1
}

/// Wraps the parts to the terminal's width. Those with `true` are struck through or, without
/// colour, put between `[-` and `-]`.
pub fn wrapped(parts: &[(&str, bool)]) -> Vec<String> {
    let (room, has_colour) = (width() - MARGIN.len(), console::colors_enabled_stderr());
    let (mut lines, mut line, mut used) = (Vec::new(), MARGIN.to_owned(), 0);
    for &(part, is_cut) in parts {
        let marked = if is_cut && !has_colour { format!("[-{part}-]") } else { part.to_owned() };
        let words = marked.split_inclusive(|c: char| c.is_whitespace() || is_wide(c));
        for word in words.flat_map(|word| chunks(word, room)) {
            let shown =
                terminal::clean(&word.trim_end_matches('\n').replace('\t', " ")).into_owned();
            if used > 0 && used + measure_text_width(shown.trim_end()) > room {
                lines.push(std::mem::replace(&mut line, MARGIN.to_owned()));
                used = 0;
            }
            used += measure_text_width(&shown);
            line += &if is_cut {
                style(shown).red().strikethrough().for_stderr().to_string()
            } else {
                shown
            };
            if word.ends_with('\n') {
                lines.push(std::mem::replace(&mut line, MARGIN.to_owned()));
                used = 0;
            }
        }
    }
    if used > 0 {
        lines.push(line);
    }
    lines
}

/// Splits a word into pieces of at most `room` characters.
fn chunks(word: &str, room: usize) -> Vec<String> {
    word.chars().collect::<Vec<_>>().chunks(room).map(String::from_iter).collect()
}

/// Returns one line with the start of each cut, truncated to the terminal's width.
pub fn left_out(cuts: &[&str]) -> String {
    if cuts.is_empty() {
        return String::new();
    }
    let starts: Vec<String> = cuts.iter().map(|cut| shortened(cut, 30)).collect();
    let line = format!("{}: {}", count(cuts.len(), "cut"), starts.join(" | ").replace('\t', " "));
    format!("{}\n", truncate_str(&terminal::clean(&line), width(), "…"))
}

/// Returns a line such as `From 1108 to 1019 characters, within the limit of 1024.`
pub fn measure(old: &str, new: &str, limit: usize) -> String {
    let (old, new) = (limits::length(old), limits::length(new));
    let verdict = match new.saturating_sub(limit) {
        0 => style("within".to_owned()).green(),
        excess => style(format!("still {excess} over")).red(),
    };
    let length = if old == new { format!("It has {new}") } else { format!("From {old} to {new}") };
    format!("{length} characters, {} the limit of {limit}.", verdict.for_stderr())
}
