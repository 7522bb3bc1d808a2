//! The passes `add-frontmatter` and `add-name`. They take a missing description from the first
//! paragraph, and a missing name from the folder.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

use crate::catalog::{RuleId, is_valid_name};
use crate::rewrite::{Draft, FrameOp, ValueOp};
use crate::rules::wording::excerpt;
use crate::rules::{Context, Diagnostic};
use crate::syntax::{Line, Outline, Span, field_name, lines};

/// How many lines to search for a description, or for signs of broken frontmatter.
const TOP_LINES: usize = 40;
const TOP_BYTES: usize = 64 * 1024;
/// The headings of sections that say what the whole skill is for.
const INTRODUCTIONS: [&str; 8] = [
    "about",
    "description",
    "introduction",
    "overview",
    "purpose",
    "summary",
    "what it does",
    "when to use",
];

pub fn frontmatter(draft: &Draft, found: &mut Vec<Diagnostic>) {
    if !matches!(draft.outline, Outline::Absent)
        || frontmatter_like_line(draft).is_some()
        || draft.text.contains('\0')
        || link_target(draft).is_some()
        // Do not change a script. Standard input has no file name, so only `#!` can reveal one.
        || draft.text.starts_with("#!")
    {
        return;
    }
    if let Some(paragraph) = opening_paragraph(&draft.text) {
        found.push(
            Diagnostic::new(Span::at(0), "the file has no frontmatter")
                .of(RuleId::NoFrontmatter)
                .fix(FrameOp::Introduce { paragraph }),
        );
    }
}

/// The target path, if the whole file is a symbolic link that git checked out as text. Git does
/// that where it cannot create links, which is the default on Windows.
pub fn link_target<'a>(draft: &'a Draft) -> Option<&'a str> {
    let path = draft.text.trim_end_matches(['\r', '\n']);
    let is_relative = ["./", "../", ".\\", "..\\"].iter().any(|start| path.starts_with(start));
    let is_file = (path.ends_with(".md") || path.ends_with(".MD")) && !path.contains(' ');
    (path.len() < 1024 && !path.contains('\n') && (is_relative || is_file)).then_some(path)
}

/// A line near the top that was probably meant as frontmatter.
pub fn frontmatter_like_line<'a>(draft: &'a Draft) -> Option<Line<'a>> {
    let mut top = lines(&draft.text, draft.body()).take(TOP_LINES).filter(|line| !line.is_empty());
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

/// The first paragraph, if it is near the top and only a title or an introduction heading precedes
/// it.
fn opening_paragraph(text: &str) -> Option<Span> {
    let paragraph = first_paragraph(text)?;
    let above = text[..paragraph.start].trim_start_matches('\u{feff}');
    (above.lines().count() < TOP_LINES && !has_details(above)).then_some(paragraph)
}

/// Whether `markdown` has a list, a table, code, or a heading that is neither the title nor one of
/// [`INTRODUCTIONS`].
fn has_details(markdown: &str) -> bool {
    let mut is_first_heading = true;
    for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::List(_) | Tag::Table(_) | Tag::CodeBlock(_)) => return true,
            Event::Start(Tag::Heading { level, .. }) => {
                let words = markdown[range].trim_matches(|c: char| !c.is_alphanumeric());
                let is_title = is_first_heading && level == HeadingLevel::H1;
                if !is_title && !INTRODUCTIONS.contains(&words.to_lowercase().as_str()) {
                    return true;
                }
                is_first_heading = false;
            }
            _ => {}
        }
    }
    false
}

/// The first paragraph that has text outside links and images. This skips a row of badges.
pub fn first_paragraph(text: &str) -> Option<Span> {
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let top = &text[start..text.floor_char_boundary(TOP_BYTES).max(start)];
    let (mut depth, mut paragraph) = (0, None);
    for (event, range) in Parser::new_ext(top, Options::ENABLE_TABLES).into_offset_iter() {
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

pub fn name(file: &Context, found: &mut Vec<Diagnostic>) {
    let draft = file.draft;
    if draft.value_of("name").is_some_and(|name| !name.is_blank()) {
        return;
    }
    let item = draft.field("name").map(|(_, item)| item);
    let span = item.map_or(Span::at(0), |item| item.label());
    let missing = |message: String| {
        let help = "Add `name:` with lower-case words joined by hyphens.";
        Diagnostic::new(span, message).of(RuleId::MissingName).help(help)
    };
    found.push(match file.folder_name() {
        _ if item.is_some_and(|item| !item.properties.is_empty()) => {
            missing("`name` has an anchor or a tag, but no value".to_owned())
        }
        Some(folder) if is_valid_name(&folder) => {
            missing(format!("the skill has no `name`; its folder is called `{folder}`"))
                .fix(ValueOp::AddName { folder })
        }
        Some(folder) => missing(format!(
            "the skill has no `name`, and the folder's name {} is not a valid skill name",
            excerpt(&folder)
        )),
        None => missing(
            "the skill has no `name`, and there is no folder name to use instead".to_owned(),
        ),
    });
}
