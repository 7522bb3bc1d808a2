//! Tells the user how many findings the baseline hid, and how many of its entries are out of date.

use crate::rules::wording::count;

#[derive(Default, Clone, Copy)]
pub struct Tally {
    pub hidden: usize,
    pub stale: usize,
}

pub fn entries(number: usize, sort: &str) -> String {
    format!("{number} {sort}{}", if number == 1 { "entry" } else { "entries" })
}

impl Tally {
    /// Returns a line to print after the summary, or an empty string if both counts are 0.
    pub fn sentence(self) -> String {
        let mut parts = Vec::new();
        if self.hidden > 0 {
            let hidden = count(self.hidden, "finding");
            parts.push(format!("The baseline hides {hidden}, which `--no-baseline` shows."));
        }
        if self.stale > 0 {
            let stale = entries(self.stale, "stale ");
            parts.push(format!("`skillfmt lint --prune-baseline` drops {stale}."));
        }
        if parts.is_empty() { String::new() } else { parts.join(" ") + "\n" }
    }
}
