//! Reads the date that is written in a file. The clock and file times are never used, so the result
//! is the same on every run.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use serde::Deserialize;

use crate::catalog;
use crate::catalog::{Regex, RuleId};
use crate::rules::Subject;
use crate::syntax::Document;

const MOST_BYTES: usize = 1024 * 1024;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Dates {
    data_dates: Vec<String>,
    skill_dates: Vec<String>,
    date: Regex,
    labelled_date: Regex,
}

static DATES: LazyLock<Dates> = LazyLock::new(|| catalog::settings(&RuleId::StaleEvidence));

/// An ISO date, or the UTC date of an ISO time.
pub fn parse(text: &str) -> Option<Date> {
    let text = text.trim();
    text.parse::<Timestamp>()
        .map(|time| Offset::UTC.to_datetime(time).date())
        .or_else(|_| text.parse())
        .ok()
}

pub fn of_skill(skill: &Subject) -> Option<Date> {
    DATES.skill_dates.iter().find_map(|key| parse(skill.text_of(key)?))
}

/// Finds the date of an evidence file in its fields, or else its name, or else its body. Returns
/// `None` if the first of these with a date has several different ones.
pub fn of_evidence(path: &str, text: &str) -> Option<Date> {
    let draft = Document::parse(&text[..text.floor_char_boundary(MOST_BYTES)]);
    let fields = |keys: &[String]| {
        keys.iter().filter_map(|key| parse(draft.value_of(key)?.scalar()?)).collect()
    };
    let matching = |pattern: &Regex, text: &str| {
        // Each pattern ends with a `YYYY-MM-DD` date, so parse the last 10 bytes of the match.
        pattern
            .find_iter(text)
            .filter_map(|range| parse(text.get(range.end.checked_sub(10)?..range.end)?))
            .collect()
    };
    let name = path.rsplit('/').next().unwrap_or(path);
    let sources: [BTreeSet<Date>; 4] = [
        fields(&DATES.data_dates),
        fields(&DATES.skill_dates),
        matching(&DATES.date, name),
        matching(&DATES.labelled_date, draft.slice(draft.body())),
    ];
    let dates = sources.into_iter().find(|dates| !dates.is_empty())?;
    dates.first().copied().filter(|_| dates.len() == 1)
}
