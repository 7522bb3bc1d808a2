//! The formatter's promises, checked through the library. The fuzz target uses this too.

use skillfmt::{Config, Formatted, Passes, Status};
use yaml_rust2::parser::{Event, Parser};

pub const CONFIGS: [&str; 6] = [
    "",
    "description-style = 'block'\nflow-maps = 'block'",
    "description-style = 'quoted'",
    "wrap-width = 30",
    "indent-width = 4",
    "indent-width = 4\nwrap-width = 30\nflow-maps = 'block'",
];

/// Settings under which a sound file may still have findings.
pub const DEMANDING: [&str; 3] = ["target = 'portable'", "target = 'spec'", "max-description = 40"];

pub const SKILL: &str = "/nowhere/demo/SKILL.md";
pub const PATHS: [&str; 5] =
    [SKILL, SKILL, SKILL, "/nowhere/.claude/agents/demo.md", "/nowhere/.claude/commands/demo.md"];

pub fn format<'a>(text: &'a str, config: &Config, passes: Passes) -> Formatted<'a> {
    skillfmt::format(text, SKILL, config, passes)
}

/// The frontmatter and the body of a text with two clean fences.
pub fn split(text: &str) -> Option<(&str, &str)> {
    let mut lines = text.split_inclusive('\n');
    let is_fence = |line: &str| matches!(line, "---" | "---\n" | "---\r\n");
    let start = lines.next().filter(|line| is_fence(line))?.len();
    let length: usize = lines.by_ref().take_while(|line| !is_fence(line)).map(str::len).sum();
    let fence = text[start + length..].split_inclusive('\n').next()?;
    Some((&text[start..start + length], &text[start + length + fence.len()..]))
}

/// Every key and scalar, sorted.
fn scalars(front: &str) -> Option<Vec<String>> {
    // yaml-rust2 misreads an empty block scalar that nothing follows.
    let front = format!("{front}# end\n");
    let (mut parser, mut found) = (Parser::new_from_str(&front), Vec::new());
    loop {
        match parser.next_token().ok()?.0 {
            Event::Scalar(text, ..) => found.push(text),
            Event::StreamEnd => break,
            _ => {}
        }
    }
    found.sort();
    Some(found)
}

/// What must hold for any text at all.
pub fn hold_for(text: &str, config: &Config, passes: Passes) {
    hold_at(SKILL, text, config, passes);
}

pub fn hold_at(path: &str, text: &str, config: &Config, passes: Passes) {
    let first = skillfmt::format(text, path, config, passes);
    assert_eq!(first.changes.is_empty(), first.text == text, "changes and text disagree");
    for finding in &first.findings {
        assert!(!finding.message.starts_with("a change was left out"), "{finding:?}");
    }
    if first.status != Status::Readable {
        assert_eq!(first.text, text, "an unreadable text was touched");
        assert!(first.status == Status::Skipped || first.needs_person(), "no reason is given");
        return;
    }
    super::powers::are_reported(path, text, &first);
    if let Some(last) = first.cuts.iter().rfind(|cut| cut.recommended) {
        let length = first.suggestion.as_ref().map(|text| text.encode_utf16().count());
        assert_eq!(length, Some(last.length_after), "the cuts and the suggestion disagree");
    }
    let (front, body) = split(&first.text).expect("the result has clean fences");
    let new_scalars = scalars(front).expect("the result parses");
    let only_restyles = first.changes.iter().all(|change| {
        ["layout", "field-order", "flow-to-block", "sort-list"].contains(&change.rule.as_str())
    });
    if let Some((old_front, _)) = split(text).filter(|_| only_restyles) {
        assert_eq!(scalars(old_front), Some(new_scalars), "a value changed");
    }
    let moves_fences = first.changes.iter().any(|change| change.rule.ends_with("-fence"));
    if let Some((_, old_body)) = split(text).filter(|_| !moves_fences) {
        assert!(body == old_body || first.changes[0].rule == "add-frontmatter", "the body changed");
    }
    let second = skillfmt::format(&first.text, path, config, passes);
    assert_eq!(second.text, first.text, "a second run changed it");
    assert_ne!(second.status, Status::Unreadable, "the result is unreadable");
}
