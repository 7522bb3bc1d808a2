//! A checklist in which the user selects the cuts, which are the parts to remove from a
//! description. It shows the cut under the cursor in full, and the resulting length.

use std::io;

use console::{Key, Term, style, truncate_str};

use super::view;
use crate::cli::terminal;
use crate::rules::compress::{self, Cut};
use crate::rules::wording::shortened;

/// How many characters are shown on each side of the current cut.
const CONTEXT: usize = 50;

struct Picker<'a> {
    text: &'a str,
    limit: usize,
    cuts: &'a [Cut],
    ticked: Vec<bool>,
    /// The indices of the cuts, in the order of the text.
    order: Vec<usize>,
    /// An index into `order`.
    cursor: usize,
}

/// Returns which cuts are now selected, or `None` if the user cancelled.
pub fn run(
    text: &str,
    limit: usize,
    cuts: &[Cut],
    ticked: &[bool],
) -> io::Result<Option<Vec<bool>>> {
    let mut order: Vec<usize> = (0..cuts.len()).collect();
    order.sort_by_key(|&index| cuts[index].ranges.last().map(|range| range.start));
    let mut picker = Picker { text, limit, cuts, ticked: ticked.to_vec(), order, cursor: 0 };
    let (term, last) = (Term::stderr(), cuts.len().saturating_sub(1));
    loop {
        let lines = picker.screen(usize::from(term.size().0));
        term.write_line(&lines.join("\n"))?;
        let key = term.read_key()?;
        term.clear_last_lines(lines.len())?;
        let cursor = picker.cursor;
        match key {
            Key::ArrowDown | Key::Char('j') => picker.cursor = (cursor + 1).min(last),
            Key::ArrowUp | Key::Char('k') => picker.cursor = cursor.saturating_sub(1),
            Key::PageDown | Key::ArrowRight => picker.cursor = (cursor + 10).min(last),
            Key::PageUp | Key::ArrowLeft => picker.cursor = cursor.saturating_sub(10),
            Key::Home => picker.cursor = 0,
            Key::End => picker.cursor = last,
            Key::Char(' ') => picker.ticked[picker.order[cursor]] ^= true,
            Key::Enter => return Ok(Some(picker.ticked)),
            Key::Escape | Key::Char('q') => return Ok(None),
            _ => {}
        }
    }
}

impl Picker<'_> {
    fn screen(&self, height: usize) -> Vec<String> {
        let fit = |line: &str| truncate_str(line, view::width(), "…").into_owned();
        let current = self.current();
        let rows = height.saturating_sub(current.len() + 7).clamp(1, 12).min(self.order.len());
        let first = self.cursor.saturating_sub(rows / 2).min(self.order.len() - rows);
        let place = format!("{} of {}", self.cursor + 1, self.order.len());
        let ticks = self.ticked.iter().filter(|is_ticked| **is_ticked).count();
        let mut lines = vec![
            fit(&format!("Space selects a cut, Enter confirms, Esc goes back ({place})")),
            fit(&format!("      saves {:<15} removes ({ticks} selected)", "kind")),
        ];
        lines.extend((first..first + rows).map(|at| fit(&self.row(at))));
        lines.push(String::new());
        lines.extend(current);
        let chosen = self.cuts.iter().zip(&self.ticked).filter(|(_, is_ticked)| **is_ticked);
        let new = compress::without(self.text, chosen.map(|(cut, _)| cut));
        lines.extend([String::new(), fit(&view::measure(self.text, &new, self.limit))]);
        lines
    }

    fn row(&self, at: usize) -> String {
        let (cut, is_ticked) = (&self.cuts[self.order[at]], self.ticked[self.order[at]]);
        let (pointer, tick) =
            (if at == self.cursor { '>' } else { ' ' }, if is_ticked { 'x' } else { ' ' });
        let text = terminal::clean(&shortened(&cut.text, 110).replace('\t', " ")).into_owned();
        let row = format!("{pointer} [{tick}] {:>5} {:<15} {text}", cut.saves, cut.strategy);
        if at == self.cursor { style(row).bold().for_stderr().to_string() } else { row }
    }

    /// Shows the cut under the cursor in full, with the text around it.
    fn current(&self) -> Vec<String> {
        let parts = compress::parts(self.text, [&self.cuts[self.order[self.cursor]]]);
        let head = |part: &str| part.chars().take(CONTEXT).collect::<String>();
        let tail = |part: &str| {
            part.chars().skip(part.chars().count().saturating_sub(CONTEXT)).collect::<String>()
        };
        let mut shown: Vec<(String, bool)> = Vec::new();
        for (index, &(part, is_cut)) in parts.iter().enumerate() {
            let text = match index {
                _ if is_cut || part.chars().count() <= 2 * CONTEXT => part.to_owned(),
                0 => format!("…{}", tail(part)),
                _ if index + 1 == parts.len() => format!("{}…", head(part)),
                _ => format!("{} … {}", head(part), tail(part)),
            };
            shown.push((text.replace('\n', " "), is_cut));
        }
        view::wrapped(
            &shown.iter().map(|(text, is_cut)| (text.as_str(), *is_cut)).collect::<Vec<_>>(),
        )
    }
}
