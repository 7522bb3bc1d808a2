//! Whether loaders can read the frontmatter now, and if not, why in the author's terms.

use super::{Plan, duplicates, fence, foreign, introduce, repair, slips};
use crate::draft::Draft;
use crate::finding::{Fault, Remark, excerpt};
use crate::limits;
use crate::operation::Safety;
use crate::rules::fields;
use crate::syntax::{
    Document, Flaw, Frame, Outline, Preface, Span, field_name, has_unprintable, is_unprintable,
    lines,
};
use crate::yaml::Value;

pub enum Readability {
    Readable,
    /// Loaders read it, but no change to it can be trusted.
    Untouchable(Fault, Remark),
    Unreadable(Fault, Vec<Remark>),
}

pub fn readability(draft: &Draft) -> Readability {
    let doc = &draft.doc;
    let single = |(fault, remark)| Readability::Unreadable(fault, vec![remark]);
    let frame = match &doc.outline {
        Outline::Absent => return single(absent(doc)),
        Outline::Unclosed(open) => return single(unclosed(doc, *open)),
        Outline::Framed(frame) => frame,
    };
    if let Some(problem) = over_limit(doc)
        .or_else(|| merge_conflict(doc, frame.inner))
        .or_else(|| unsound_frame(doc, frame))
    {
        return single(problem);
    }
    if let Some((fault, remark)) = untouchable(draft) {
        let is_valid = matches!(draft.values(), Ok(Value::Map(_)));
        return if is_valid {
            Readability::Untouchable(fault, remark)
        } else {
            single((fault, remark))
        };
    }
    let has_description = draft.value_of("description").is_some_and(|text| !text.is_blank());
    if !has_description
        && draft.values().is_ok()
        && let Some(second) = fence::second_frontmatter(doc)
    {
        return single((Fault::BrokenFence, second));
    }
    let remarks = broken_syntax(draft);
    if !remarks.is_empty() {
        return Readability::Unreadable(Fault::InvalidYaml, remarks);
    }
    match repeated_keys(draft) {
        remarks if remarks.is_empty() => Readability::Readable,
        remarks => Readability::Unreadable(Fault::DuplicateKey, remarks),
    }
}

/// Why no pass may change what stands between the fences.
pub fn untouchable(draft: &Draft) -> Option<(Fault, Remark)> {
    let body = fence::swallowed_body(&draft.doc).map(|remark| (Fault::UnclosedFrontmatter, remark));
    body.or_else(|| Some((Fault::InvalidYaml, foreign::syntax(draft)?)))
}

fn absent(doc: &Document) -> (Fault, Remark) {
    if doc.text.contains('\0') {
        return (
            Fault::Encoding,
            Remark::new(Span::at(0), "the file is binary", "If it is text, save it as UTF-8."),
        );
    }
    if let Some(target) = introduce::link_target(doc) {
        let message = format!("this is a link to {} that was checked out as text", excerpt(target));
        let help = "Run `git config core.symlinks true` and check it out again, or put a copy of the file here.";
        return (Fault::NoFrontmatter, Remark::new(Span::new(0, target.len()), message, help));
    }
    let Some(line) = introduce::trace(doc) else {
        let help = "Start it with `---`, then `name:` and `description:` lines, then `---`.";
        return (
            Fault::NoFrontmatter,
            Remark::new(Span::at(0), "the file has no frontmatter", help),
        );
    };
    let top = &doc.text[..doc.text.floor_char_boundary(4096)];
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
    (Fault::BrokenFence, Remark::new(line.content, message, help))
}

const FENCE_HELP: &str =
    "Make line 1 `---`, put each `key: value` on its own line below it, and end with `---`.";

fn unclosed(doc: &Document, open: Span) -> (Fault, Remark) {
    let top =
        Span::new(open.start, doc.text.floor_char_boundary(open.start + limits::FRONTMATTER_BYTES));
    merge_conflict(doc, top).unwrap_or_else(|| {
        let message = "the frontmatter is never closed, and it is unclear where it ends";
        (
            Fault::UnclosedFrontmatter,
            Remark::new(open, message, "Put a `---` line after the last field."),
        )
    })
}

fn over_limit(doc: &Document) -> Option<(Fault, Remark)> {
    doc.first_error?;
    let mut too_deep = None;
    doc.root.walk(&mut |_, item| {
        too_deep = too_deep.or(item
            .leaf()
            .map(|leaf| &leaf.node)
            .filter(|node| node.flaw() == Some(Flaw::TooBig)));
    });
    let remark = if doc.inner().len() > limits::FRONTMATTER_BYTES {
        let message = format!(
            "the frontmatter is over the limit of {} KiB",
            limits::FRONTMATTER_BYTES / 1024
        );
        Remark::new(
            Span::at(0),
            message,
            "Check that the closing `---` is in place, and move long text to the body.",
        )
    } else {
        let message =
            format!("the frontmatter is nested past the limit of {} levels", limits::DEPTH);
        Remark::new(
            Span::at(too_deep?.span.start),
            message,
            "Close any open brackets, or flatten the value.",
        )
    };
    Some((Fault::Limit, remark))
}

fn merge_conflict(doc: &Document, within: Span) -> Option<(Fault, Remark)> {
    memchr::memchr(b'<', doc.slice(within).as_bytes())?;
    let marker = lines(&doc.text, within)
        .find(|line| line.is_conflict_marker() && line.text.starts_with('<'))?;
    let help = "Keep one side, and remove the `<<<<<<<`, `=======` and `>>>>>>>` lines.";
    Some((Fault::InvalidYaml, Remark::new(marker.content, "unresolved merge conflict", help)))
}

fn unsound_frame(doc: &Document, frame: &Frame) -> Option<(Fault, Remark)> {
    if let Some(line) =
        fence::buried_field(doc).filter(|_| !frame.is_sound() || doc.root.items.is_empty())
    {
        let message = "a Markdown formatter turned the first field into a heading";
        let fault = if frame.is_sound() { Fault::InvalidYaml } else { Fault::UnclosedFrontmatter };
        return Some((fault, Remark::new(line.content, message, FENCE_HELP)));
    }
    let first_below = || lines(&doc.text, frame.body).find(|line| !line.is_empty());
    if doc.root.items.is_empty()
        && first_below().and_then(|line| field_name(line.text)).is_some_and(fields::is_familiar)
    {
        let message = "this second `---` ends the frontmatter before its fields";
        return Some((Fault::BrokenFence, Remark::new(frame.close.span, message, FENCE_HELP)));
    }
    if frame.is_sound() {
        return None;
    }
    let mut plan = Plan::default();
    for find in [
        fence::add,
        fence::unwrap,
        fence::move_title,
        fence::strip_prefix,
        fence::mend,
        fence::move_comments,
    ] {
        find(doc, &mut plan);
    }
    Some(match plan.proposals.into_iter().next() {
        Some(found) => (
            found.fault.unwrap_or(Fault::BrokenFence),
            Remark::new(found.span, found.message, FENCE_HELP),
        ),
        None => {
            let opener = frame.prefaced_by(Preface::CodeFence).unwrap_or(frame.open.span);
            let message = "the frontmatter is inside a code fence whose end is unclear";
            (
                Fault::TextAboveFence,
                Remark::new(opener, message, "Remove this line and the line that closes it."),
            )
        }
    })
}

fn broken_syntax(draft: &Draft) -> Vec<Remark> {
    let doc = &draft.doc;
    if let Some(entity) = repair::first_entity(doc) {
        return vec![entity];
    }
    let (blanks, doubts) = repair::examine_blanks(doc);
    let (repairs, mut obstacles) = repair::examine(doc);
    if doc.first_error.is_some() || !blanks.is_empty() {
        // What else is wrong with a value that holds a slip only follows from that.
        let slips = slips::obstacles(doc);
        if !slips.is_empty() {
            return slips;
        }
    }
    obstacles.extend(doubts);
    obstacles.sort_by_key(|remark| remark.span);
    if !obstacles.is_empty() {
        return obstacles;
    }
    // What is left here could be repaired, had the pass been allowed and its result verified.
    let mut left: Vec<_> = blanks.into_iter().chain(repairs).collect();
    let mut help = "Retype it with plain spaces, and put text in quotes.";
    if left.iter().any(|repair| repair.safety() == Safety::Review) {
        left.retain(|repair| repair.safety() == Safety::Review);
        help = "It can be read in more than one way. Write it as a quoted text, a `|` block or a list.";
    }
    let mut remarks: Vec<Remark> =
        left.into_iter().map(|repair| Remark::new(repair.span, repair.message, help)).collect();
    if remarks.is_empty() {
        remarks.extend(bad_character(doc).or_else(|| refused_by_parser(draft)));
    }
    remarks
}

fn bad_character(doc: &Document) -> Option<Remark> {
    let inner = doc.slice(doc.inner());
    if !has_unprintable(inner) && !inner.contains('\r') {
        return None;
    }
    let is_bad = |&(at, c): &(usize, char)| {
        is_unprintable(c) || (c == '\r' && !inner[at..].starts_with("\r\n"))
    };
    let (at, c) = inner.char_indices().find(is_bad)?;
    let start = doc.inner().start + at;
    let message =
        format!("the invisible control character U+{:04X} is not allowed here", u32::from(c));
    Some(Remark::new(
        Span::new(start, start + c.len_utf8()),
        message,
        "Delete it, or retype the line.",
    ))
}

fn refused_by_parser(draft: &Draft) -> Option<Remark> {
    let doc = &draft.doc;
    let (line, detail) = match draft.values() {
        Ok(Value::Map(_)) => return None,
        Ok(_) => (1, "it holds no keys"),
        Err(error) => (error.line, error.message.as_str()),
    };
    let span =
        lines(&doc.text, doc.inner()).take(line).last().map_or(doc.inner(), |line| line.content);
    let help = "Check the indentation and quotes of this line and the one above it.";
    Some(Remark::new(
        span,
        format!("the frontmatter stops being `key: value` lines here ({detail})"),
        help,
    ))
}

fn repeated_keys(draft: &Draft) -> Vec<Remark> {
    let duplicates = draft.values().map(duplicates::find).unwrap_or_default();
    let remark = |duplicate: &duplicates::Duplicate| {
        let how = if duplicate.is_equal { "" } else { " with a different value" };
        let message = format!("{} is set a second time{how}", excerpt(duplicate.key));
        Remark::new(
            duplicate.span(draft),
            message,
            "Keep the one that you mean and remove the other.",
        )
    };
    duplicates.iter().map(remark).collect()
}
