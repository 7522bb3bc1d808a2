//! Checks the Markdown body, mainly for text that is changed before the model reads it.

use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;

use super::{found, found_if, needs};
use crate::catalog::{self, Regex, Rule, RuleId};
use crate::rules::markdown::Heading;
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, Extent, Subject};
use crate::syntax::Span;

/// Returns a suffix such as ` (and 3 more)`, for a problem that is reported only where it first
/// occurs.
fn and_more(total: usize) -> String {
    if total > 1 { format!(" (and {} more)", total - 1) } else { String::new() }
}

pub fn argument_placeholder(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    /// Each `$N` is compared with every piece of code, so a limit avoids quadratic time.
    const MOST: usize = 1000;
    let (body, start) = (skill.body(), skill.original.body().start);
    let number_at = |at: usize| {
        let digits = body[at + 1..].bytes().take_while(u8::is_ascii_digit).count();
        let goes_on =
            body[at + 1 + digits..].starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        let is_escaped = body[..at].ends_with('\\');
        if digits == 0 || goes_on || is_escaped { None } else { Some(at..at + 1 + digits) }
    };
    let numbers: Vec<_> =
        memchr::memchr_iter(b'$', body.as_bytes()).filter_map(number_at).collect();
    let is_declared = ["argument-hint", "arguments"].iter().any(|key| skill.field(key).is_some());
    if numbers.is_empty() || is_declared || body.contains("$ARGUMENTS") {
        return found(None);
    }
    let folder = &skill.entry.skills_folder;
    let span = |at: &Range<usize>| Span::new(start + at.start, start + at.end);
    let deserves_warning = |at: &&Range<usize>| {
        at.len() == 2
            && match surroundings(skill, span(at)) {
                Surroundings::Command => folder.may_be_read_by_claude(),
                // In prose, `$5` may be a price. So warn only if the skill is in a folder of Claude
                // Code, which replaces `$5` with an argument.
                Surroundings::Prose => folder.is_claude,
                Surroundings::OtherCode => false,
            }
    };
    let harmful = numbers.iter().take(MOST).find(deserves_warning);
    let first = harmful.unwrap_or(&numbers[0]);
    let (typed, more) = (&body[first.clone()], and_more(numbers.len()));
    let message = format!(
        "`{typed}`{more} may be overwritten, because Claude Code reads it as a placeholder for an argument"
    );
    let help = format!(
        "Write `\\{typed}`, which the agent sees as `{typed}`. If it is meant as an argument, add `argument-hint` to the frontmatter."
    );
    let places = Extent::Places(numbers.iter().map(span).collect());
    found(Some(
        Diagnostic::new(span(first), message).help(help).extent(places).note_if(harmful.is_none()),
    ))
}

/// The kind of text that a `$1` is in.
enum Surroundings {
    /// A shell command, which the agent runs exactly as written.
    Command,
    /// Other code, such as an SQL query, which the agent reads only as an example.
    OtherCode,
    Prose,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Placeholders {
    /// Matches code that looks like a shell command. It is used for code with no language tag.
    shell: Regex,
    sql: Regex,
}

static PLACEHOLDERS: LazyLock<Placeholders> =
    LazyLock::new(|| catalog::settings(&RuleId::ArgumentPlaceholder));

fn surroundings(skill: &Subject, number: Span) -> Surroundings {
    let markdown = skill.markdown();
    let block = markdown.code_blocks.iter().find(|block| block.span.contains(number));
    let is_inline = || markdown.inline_code.iter().any(|code| code.span.contains(number));
    let is_price = matches!(skill.text.as_bytes()[number.end..], [b'.' | b',', b'0'..=b'9', ..]);
    if is_price || (block.is_none() && !is_inline()) {
        return Surroundings::Prose;
    }
    // In a pipeline, only the command that contains the `$` counts.
    let line = needs::line_before(skill.text, number).rsplit(" | ").next().unwrap_or_default();
    let is_command = match block.filter(|block| !block.language.is_empty()) {
        Some(block) => needs::is_shell(block),
        None => PLACEHOLDERS.shell.is_match(line),
    };
    let is_example = |heading: &Heading| {
        heading.section.contains(number) && heading.text.to_lowercase().starts_with("example")
    };
    if is_command && !PLACEHOLDERS.sql.is_match(line) && !markdown.headings.iter().any(is_example) {
        Surroundings::Command
    } else {
        Surroundings::OtherCode
    }
}

pub fn accidental_command(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    // A shortcut: most skills have no `!` before a backtick, so their Markdown is not parsed.
    if !skill.body().contains("!`") {
        return found(None);
    }
    let mut hits = Vec::new();
    for code in &skill.markdown().inline_code {
        let starts_command = |at: &usize| {
            let command = &skill.text[at + 2..];
            skill.text[..*at].ends_with(char::is_whitespace)
                && command.find('`').is_some_and(|end| end > 0)
        };
        let mut marks =
            code.span.of(skill.text).match_indices("!`").map(|(at, _)| code.span.start + at);
        if let Some(at) = marks.find(starts_command) {
            let command = skill.text[at + 2..].split('`').next().unwrap_or_default();
            let message =
                format!("this `!` makes Claude Code run {} as a shell command", excerpt(command));
            let is_elsewhere = !skill.entry.skills_folder.may_be_read_by_claude();
            hits.push(
                Diagnostic::new(Span::new(at, at + 2), message)
                    .about([command])
                    .note_if(is_elsewhere),
            );
        }
    }
    Some(hits)
}

pub fn no_instructions(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let description = skill.text_of("description")?;
    let (mut rest, mut titles) = (skill.body().trim_start(), 0);
    while !rest.is_empty() {
        let end = if rest.starts_with("<!--") { "-->" } else { "\n" };
        let (part, after) = rest.split_once(end).unwrap_or((rest, ""));
        let is_reminder =
            after.trim().is_empty() && ["TODO:", "TBD"].iter().any(|it| part.starts_with(it));
        if !part.starts_with("<!--") && !is_reminder && part.trim() != "TODO" {
            titles += 1;
            if titles > 1 || !part.starts_with('#') {
                return found(None);
            }
        }
        rest = after.trim_start();
    }
    // A skill that defines `hooks` can be useful without any instructions.
    found_if(skill.field("hooks").is_none() && !description.is_empty(), || {
        let close = skill.original.outline.frame().map_or(Span::at(0), |frame| frame.close.span);
        Diagnostic::new(
            close.trim_end(skill.text),
            "there are no instructions below the frontmatter",
        )
    })
}

pub fn invisible_character(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let text = skill.text;
    // In UTF-8, every invisible character starts with one of these bytes. The `name` field is
    // skipped below, because another rule checks it.
    // Arrows and box drawings are common and also start with 0xe2, but their second byte is higher.
    let starts = memchr::memchr3_iter(0xe2, 0xef, 0xf3, text.as_bytes())
        .filter(|&at| !matches!(text.as_bytes()[at..], [0xe2, 0x82..=0xbf, ..]))
        .chain(memchr::memchr2_iter(0xc2, 0xe3, text.as_bytes()));
    let own_name = skill.original.field("name").map_or(Span::at(0), |(_, item)| item.span());
    let is_hidden = |&at: &usize| {
        at >= skill.original.inner().start
            && !own_name.contains(Span::at(at))
            && is_hidden_at(text, at)
    };
    let hidden: Vec<usize> = starts.filter(is_hidden).collect();
    let (Some(&at), more) = (hidden.iter().min(), and_more(hidden.len())) else {
        return found(None);
    };
    let c = text[at..].chars().next()?;
    let what = if is_direction(c) { "changes the direction of the text" } else { "is invisible" };
    let message = format!("the character U+{:04X}{more} {what}", u32::from(c));
    let span = |at: usize| Span::new(at, text.ceil_char_boundary(at + 1));
    let places = Extent::Places(hidden.iter().copied().map(span).collect());
    found(Some(Diagnostic::new(span(at), message).extent(places)))
}

fn is_direction(c: char) -> bool {
    matches!(c, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Thai, Lao, Myanmar and Khmer mark the end of a word with a zero-width space.
fn is_written_without_spaces(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}')
}

fn is_hidden_at(text: &str, at: usize) -> bool {
    /// How many bytes to search on each side for a flag emoji or for right-to-left text.
    const REACH: usize = 40;
    let mut rest = text[at..].chars();
    let (Some(c), after, before) = (rest.next(), rest.next(), text[..at].chars().next_back())
    else {
        return false;
    };
    let near = || {
        &text[text.floor_char_boundary(at.saturating_sub(REACH))
            ..text.floor_char_boundary(at + REACH)]
    };
    match c {
        '\u{202d}' | '\u{202e}' => true,
        _ if is_direction(c) => !near().contains(|c| ('\u{590}'..='\u{8ff}').contains(&c)),
        '\u{200c}' | '\u{200d}' => {
            before.is_none_or(|c| c.is_ascii()) && after.is_none_or(|c| c.is_ascii())
        }
        '\u{200b}' => {
            ![before, after].into_iter().flatten().any(|c| c == '`' || is_written_without_spaces(c))
        }
        '\u{ad}' | '\u{2060}'..='\u{2064}' | '\u{3164}' | '\u{feff}' => true,
        // These variation selectors are normal after a Chinese character, and suspect elsewhere.
        '\u{e0100}'..='\u{e01ef}' => before.is_none_or(|c| c.is_ascii() || !c.is_alphabetic()),
        '\u{e0000}'..='\u{e007f}' => !near().contains('\u{1f3f4}'),
        _ => false,
    }
}
