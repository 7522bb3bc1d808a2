//! Decides whether loaders can read the frontmatter. If they cannot, it explains why in plain
//! words.

use super::{blanks, duplicates, fence, foreign, introduce, rich_text, values};
use crate::catalog::RuleId;
use crate::rewrite::{Draft, Safety};
use crate::rules::wording::excerpt;
use crate::rules::{Diagnostic, slips};
use crate::syntax::{
    Flaw, Frame, Line, Outline, Preface, Span, Value, field_name, has_unprintable, is_code_fence,
    is_unprintable, limits, lines,
};

pub enum Readability {
    Readable,
    /// Loaders can read the frontmatter, but skillfmt cannot change it safely.
    Untouchable(Box<Diagnostic>),
    Unreadable(Vec<Diagnostic>),
}

pub fn readability(draft: &Draft) -> Readability {
    let single = |problem| Readability::Unreadable(vec![problem]);
    let frame = match &draft.outline {
        Outline::Absent => return single(absent(draft)),
        Outline::Unclosed(open) => return single(unclosed(draft, *open)),
        Outline::Framed(frame) => frame,
    };
    if let Some(problem) = over_limit(draft)
        .or_else(|| merge_conflict(draft, frame.inner))
        .or_else(|| broken_frame(draft, frame))
    {
        return single(problem);
    }
    if let Some(problem) = untouchable(draft) {
        let is_valid = matches!(draft.values(), Ok(Value::Map(_)));
        return if is_valid { Readability::Untouchable(problem.into()) } else { single(problem) };
    }
    let has_description = draft.value_of("description").is_some_and(|text| !text.is_blank());
    if !has_description
        && draft.values().is_ok()
        && let Some(second) = fence::second_frontmatter(draft)
    {
        return single(second.of(RuleId::BrokenFence));
    }
    let mut problems = broken_syntax(draft);
    if problems.is_empty() {
        problems = repeated_keys(draft);
    }
    if problems.is_empty() { Readability::Readable } else { Readability::Unreadable(problems) }
}

/// Returns the reason why no pass may change this frontmatter, or `None` if passes may run.
pub fn untouchable(draft: &Draft) -> Option<Diagnostic> {
    let body = fence::swallowed_body(draft).map(|found| found.of(RuleId::UnclosedFrontmatter));
    let as_valid = |found: Diagnostic| Diagnostic { affects_loaders: false, ..found };
    let comment = || {
        let found = foreign::open_comment(draft)?;
        Some(if draft.values().is_ok() { as_valid(found) } else { found })
    };
    body.or_else(|| {
        Some(foreign::syntax(draft).map(as_valid).or_else(comment)?.of(RuleId::InvalidYaml))
    })
}

fn absent(draft: &Draft) -> Diagnostic {
    if draft.text.contains('\0') {
        return Diagnostic::new(Span::at(0), "the file is binary")
            .help("If it is text, save it as UTF-8.")
            .of(RuleId::NotUtf8);
    }
    if let Some(target) = introduce::link_target(draft) {
        let message = format!("this is a link to {} that was checked out as text", excerpt(target));
        let help = "Run `git config core.symlinks true` and check it out again, or put a copy of the file here.";
        return Diagnostic::new(Span::new(0, target.len()), message)
            .help(help)
            .of(RuleId::NoFrontmatter);
    }
    let is_outside_code = |line: &Line| {
        let above = lines(&draft.text, Span::new(0, line.start())).filter(|it| !it.is_empty());
        // Ignore a code fence on the first line. It probably wraps a pasted chat answer, and does
        // not start a code example.
        above.skip(1).filter(|it| is_code_fence(*it)).count() % 2 == 0
    };
    let Some(line) = introduce::frontmatter_like_line(draft).filter(is_outside_code) else {
        let help = "Start it with `---`, then `name:` and `description:` lines, then `---`.";
        return Diagnostic::new(Span::at(0), "the file has no frontmatter")
            .help(help)
            .of(RuleId::NoFrontmatter);
    };
    let top = &draft.text[..draft.text.floor_char_boundary(4096)];
    let is_flattened =
        top.lines().any(|line| line.contains("name:") && line.contains(" description:"));
    let (message, help) = if line.text.contains('\r') {
        ("the lines end in a lone carriage return", "Save the file with LF or CRLF line endings.")
    } else if is_flattened {
        ("the frontmatter was flattened into one line, as Markdown formatters do", FENCE_HELP)
    } else {
        (
            "this looks like frontmatter, but it is not YAML between `---` lines at the top of the file",
            FENCE_HELP,
        )
    };
    Diagnostic::new(line.content, message).help(help).of(RuleId::BrokenFence)
}

const FENCE_HELP: &str =
    "Make line 1 `---`, put each `key: value` on its own line below it, and end with `---`.";

fn unclosed(draft: &Draft, open: Span) -> Diagnostic {
    let top = Span::new(
        open.start,
        draft.text.floor_char_boundary(open.start + limits::FRONTMATTER_BYTES),
    );
    merge_conflict(draft, top).unwrap_or_else(|| {
        let message = "the frontmatter is never closed, and it is unclear where it ends";
        Diagnostic::new(open, message)
            .help("Put a `---` line after the last field.")
            .of(RuleId::UnclosedFrontmatter)
    })
}

fn over_limit(draft: &Draft) -> Option<Diagnostic> {
    draft.first_error?;
    let mut too_deep = None;
    draft.root.walk(&mut |_, item| {
        too_deep = too_deep.or(item
            .leaf()
            .map(|leaf| &leaf.node)
            .filter(|node| node.flaw() == Some(Flaw::TooBig)));
    });
    let diagnostic = if draft.inner().len() > limits::FRONTMATTER_BYTES {
        let message = format!(
            "the frontmatter is over the limit of {} KiB",
            limits::FRONTMATTER_BYTES / 1024
        );
        Diagnostic::new(Span::at(0), message)
            .help("Check that the closing `---` is in place, and move long text to the body.")
    } else {
        let message =
            format!("the frontmatter is nested deeper than the limit of {} levels", limits::DEPTH);
        Diagnostic::new(Span::at(too_deep?.span.start), message)
            .help("Close any open brackets, or flatten the value.")
    };
    Some(diagnostic.of(RuleId::OverLimit))
}

fn merge_conflict(draft: &Draft, within: Span) -> Option<Diagnostic> {
    memchr::memchr(b'<', draft.slice(within).as_bytes())?;
    let marker = lines(&draft.text, within)
        .find(|line| line.is_conflict_marker() && line.text.starts_with('<'))?;
    let help = "Keep one side, and remove the `<<<<<<<`, `=======` and `>>>>>>>` lines.";
    Some(
        Diagnostic::new(marker.content, "unresolved merge conflict")
            .help(help)
            .of(RuleId::InvalidYaml),
    )
}

fn broken_frame(draft: &Draft, frame: &Frame) -> Option<Diagnostic> {
    if let Some(line) =
        fence::field_as_heading(draft).filter(|_| !frame.is_sound() || draft.root.items.is_empty())
    {
        let message = "a Markdown formatter turned the first field into a heading";
        let fault =
            if frame.is_sound() { RuleId::InvalidYaml } else { RuleId::UnclosedFrontmatter };
        return Some(Diagnostic::new(line.content, message).help(FENCE_HELP).of(fault));
    }
    let first_below = || lines(&draft.text, frame.body).find(|line| !line.is_empty());
    if draft.root.items.is_empty()
        && first_below()
            .and_then(|line| field_name(line.text))
            .is_some_and(|key| draft.kind.is_known_key(key))
    {
        let message = "this second `---` ends the frontmatter before its fields";
        return Some(
            Diagnostic::new(frame.close.span, message).help(FENCE_HELP).of(RuleId::BrokenFence),
        );
    }
    if frame.is_sound() {
        return None;
    }
    let mut found = Vec::new();
    for find in [
        fence::add,
        fence::unwrap,
        fence::move_title,
        fence::strip_prefix,
        fence::mend,
        fence::move_comments,
    ] {
        find(draft, &mut found);
    }
    if let Some(first) = found.into_iter().next() {
        return Some(first.help(FENCE_HELP));
    }
    let opener = frame.prefaced_by(Preface::CodeFence).unwrap_or(frame.open.span);
    let message = "the frontmatter is inside a code fence whose end is unclear";
    Some(
        Diagnostic::new(opener, message)
            .of(RuleId::TextAboveFence)
            .help("Remove this line and the line that closes it."),
    )
}

fn broken_syntax(draft: &Draft) -> Vec<Diagnostic> {
    if let Some(entity) = rich_text::first_entity(draft) {
        return vec![entity];
    }
    let (mended, doubts) = blanks::examine_blanks(draft);
    let (repairs, mut obstacles) = values::examine(draft);
    if draft.first_error.is_some() || !mended.is_empty() {
        // Report only the mistyped fields, because the other errors are likely to follow from them.
        let slips = slips::obstacles(draft);
        if !slips.is_empty() {
            return slips;
        }
    }
    obstacles.extend(doubts);
    obstacles.sort_by_key(|diagnostic| diagnostic.span);
    if !obstacles.is_empty() {
        return obstacles;
    }
    // Each remaining problem has a repair that was not applied, because its pass was not allowed to
    // run or its result failed verification.
    let mut left: Vec<_> = mended.into_iter().chain(repairs).collect();
    let mut help = "Retype it with plain spaces, and put text in quotes.";
    if left.iter().any(|repair| repair.safety() == Safety::Review) {
        left.retain(|repair| repair.safety() == Safety::Review);
        help = "It can be read in more than one way. Write it as a quoted string, a `|` block or a list.";
    }
    let mut diagnostics: Vec<Diagnostic> =
        left.into_iter().map(|repair| repair.help(help)).collect();
    if diagnostics.is_empty() {
        diagnostics.extend(bad_character(draft).or_else(|| refused_by_parser(draft)));
    }
    diagnostics
}

fn bad_character(draft: &Draft) -> Option<Diagnostic> {
    let inner = draft.slice(draft.inner());
    if !has_unprintable(inner) && !inner.contains('\r') {
        return None;
    }
    let is_bad = |&(at, c): &(usize, char)| {
        is_unprintable(c) || (c == '\r' && !inner[at..].starts_with("\r\n"))
    };
    let (at, c) = inner.char_indices().find(is_bad)?;
    let start = draft.inner().start + at;
    let message =
        format!("the invisible control character U+{:04X} is not allowed here", u32::from(c));
    Some(
        Diagnostic::new(Span::new(start, start + c.len_utf8()), message)
            .help("Delete it, or retype the line."),
    )
}

fn refused_by_parser(draft: &Draft) -> Option<Diagnostic> {
    let (line, detail) = match draft.values() {
        Ok(Value::Map(_)) => return None,
        Ok(_) => (1, "it contains no keys"),
        Err(error) => (error.line, error.message.as_str()),
    };
    let span = lines(&draft.text, draft.inner())
        .take(line)
        .last()
        .map_or(draft.inner(), |line| line.content);
    let help = "Check the indentation and quotes of this line and the one above it.";
    Some(
        Diagnostic::new(
            span,
            format!("the frontmatter cannot be read as `key: value` lines here ({detail})"),
        )
        .help(help),
    )
}

fn repeated_keys(draft: &Draft) -> Vec<Diagnostic> {
    let duplicates = draft.values().map(duplicates::find).unwrap_or_default();
    let diagnostic = |duplicate: &duplicates::Duplicate| {
        let how = if duplicate.is_equal { "" } else { " with a different value" };
        let message = format!("{} is set a second time{how}", excerpt(duplicate.key));
        Diagnostic::new(duplicate.span(draft), message)
            .of(RuleId::DuplicateKey)
            .help("Keep the one that you mean and remove the other.")
    };
    duplicates.iter().map(diagnostic).collect()
}
