//! `add-frontmatter` and `add-name`: what a skill lacks, taken from what it has.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::{Origin, Plan};
use crate::draft::Draft;
use crate::finding::{Fault, excerpt};
use crate::operation::{FrameOp, ValueOp};
use crate::rules::fields;
use crate::syntax::{Document, Line, Outline, Span, field_name, lines};

/// How far down a description or a trace of frontmatter is looked for.
const TOP_LINES: usize = 40;
const TOP_BYTES: usize = 64 * 1024;

pub fn frontmatter(doc: &Document, plan: &mut Plan) {
    if !matches!(doc.outline, Outline::Absent)
        || trace(doc).is_some()
        || doc.text.contains('\0')
        || link_target(doc).is_some()
    {
        return;
    }
    if let Some(paragraph) = first_paragraph(&doc.text) {
        plan.repair(
            Fault::NoFrontmatter,
            FrameOp::Introduce { paragraph },
            Span::at(0),
            "the file has no frontmatter",
        );
    }
}

/// Where git cannot make symbolic links, as by default on Windows, it writes the target's path.
pub fn link_target<'a>(doc: &'a Document) -> Option<&'a str> {
    let path = doc.text.trim_end_matches(['\r', '\n']);
    let is_relative = ["./", "../", ".\\", "..\\"].iter().any(|start| path.starts_with(start));
    let is_file = (path.ends_with(".md") || path.ends_with(".MD")) && !path.contains(' ');
    (path.len() < 1024 && !path.contains('\n') && (is_relative || is_file)).then_some(path)
}

/// A line near the top that was probably meant as frontmatter.
pub fn trace<'a>(doc: &'a Document) -> Option<Line<'a>> {
    let mut top = lines(&doc.text, doc.body()).take(TOP_LINES).filter(|line| !line.is_empty());
    let opens = |line: &Line| {
        let text = line.text.trim_start_matches('\u{feff}');
        ["---", "+++", "___", "***", "{"].iter().any(|start| text.starts_with(start))
    };
    let is_field = |line: &Line| {
        let bare =
            line.text.trim_start_matches(|c: char| !c.is_alphanumeric()).replace(['*', '"'], "");
        field_name(&bare)
            .is_some_and(|key| ["name", "description"].contains(&key.to_lowercase().as_str()))
    };
    top.clone().next().filter(opens).or_else(|| top.find(is_field))
}

/// The first paragraph that has words of its own, unlike a row of badges.
pub fn first_paragraph(text: &str) -> Option<Span> {
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let top = &text[start..text.floor_char_boundary(TOP_BYTES).max(start)];
    let (mut depth, mut paragraph) = (0, None);
    for (event, range) in
        Parser::new_ext(top, pulldown_cmark::Options::ENABLE_TABLES).into_offset_iter()
    {
        match event {
            Event::Start(Tag::Strong | Tag::Emphasis)
            | Event::End(TagEnd::Strong | TagEnd::Emphasis) => {}
            Event::Start(tag) => {
                if depth == 0 {
                    paragraph = (tag == Tag::Paragraph && !top[range.start..].starts_with('|'))
                        .then(|| Span::new(start + range.start, start + range.end));
                }
                depth += 1;
            }
            Event::End(_) => depth -= 1,
            Event::Text(words)
                if depth == 1 && paragraph.is_some() && words.contains(char::is_alphabetic) =>
            {
                return paragraph.filter(|paragraph| paragraph.end < TOP_BYTES);
            }
            _ => {}
        }
    }
    None
}

pub fn name(draft: &Draft, origin: &Origin, plan: &mut Plan) {
    if draft.value_of("name").is_some_and(|name| !name.is_blank()) {
        return;
    }
    let item = draft.doc.field("name").map(|(_, item)| item);
    let span = item.map_or(Span::at(0), |item| item.label());
    let help = "Add `name:` with lower-case words joined by hyphens.";
    if item.is_some_and(|item| !item.properties.is_empty()) {
        return plan.object(span, "`name` has an anchor or a tag, but no value", help);
    }
    match &origin.folder {
        Some(folder) if fields::is_valid_name(folder) => {
            let message = format!("the skill has no `name`; its folder is called `{folder}`");
            plan.repair(
                Fault::MissingName,
                ValueOp::AddName { folder: folder.clone() },
                span,
                message,
            );
        }
        Some(folder) => plan.object(
            span,
            format!(
                "the skill has no `name`, and the folder's name {} is not a valid one",
                excerpt(folder)
            ),
            help,
        ),
        None => plan.object(span, "the skill has no `name`, and no folder to take one from", help),
    }
}
