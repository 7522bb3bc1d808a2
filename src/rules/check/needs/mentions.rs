//! Finds the file paths in a skill's text: link targets, scripts that are run, and paths that start
//! with a variable such as `${CLAUDE_SKILL_DIR}`.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::catalog;
use crate::catalog::{Regex, RuleId};
use crate::rules::check::structure;
use crate::rules::markdown::{CodeBlock, Link, Markdown, local_path};
use crate::syntax::Span;

pub const SKILL_DIR: &str = "${CLAUDE_SKILL_DIR}";
pub const PLUGIN_ROOT: &str = "${CLAUDE_PLUGIN_ROOT}";
/// How many paths of one text are checked, so that a huge one takes linear time.
const MOST: usize = 2000;
/// How many bytes before a path are read to tell how it is used.
const REACH: usize = 200;

/// The folder that a path is relative to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Base {
    Relative,
    Skill,
    Plugin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Named,
    /// The file is passed to an interpreter, as in `python x.py`.
    Interpreted,
    /// The file is run directly, as the first word of a command.
    Executed,
}

pub struct Mention {
    pub span: Span,
    pub base: Base,
    /// Relative to the base.
    pub path: String,
    pub usage: Use,
    /// Whether the file must exist. False if the path may be an example, or a file that is created
    /// later.
    pub is_needed: bool,
}

impl Mention {
    pub fn typed(&self) -> String {
        match self.base {
            Base::Relative => self.path.clone(),
            Base::Skill => format!("{SKILL_DIR}/{}", self.path),
            Base::Plugin => format!("{PLUGIN_ROOT}/{}", self.path),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Links {
    placeholder: Regex,
    /// Words that mark a path as a placeholder, unless it is in one of a skill's standard folders.
    stand_in: Regex,
    /// Matches the paths of templates and samples. Their links need to work only after the file is
    /// copied elsewhere.
    sample: Regex,
}

static LINKS: LazyLock<Links> = LazyLock::new(|| catalog::settings(&RuleId::DeadLink));

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Files {
    languages: Vec<String>,
    /// The start of a command that runs the next word.
    interpreter: Regex,
    /// Files that come with a skill, as opposed to files that it writes.
    bundled: Regex,
    /// A placeholder path, or one that a build creates.
    not_shipped: Regex,
    /// Words before a path that make it an example, an option or an output.
    hedge: Regex,
    /// Words after a path that make it optional.
    later_hedge: Regex,
    changes_folder: Regex,
}

static FILES: LazyLock<Files> = LazyLock::new(|| catalog::settings(&RuleId::MissingFile));

pub fn is_sample(path: &str) -> bool {
    LINKS.sample.is_match(path)
}

/// A quick test, which saves parsing the Markdown of most texts.
pub fn may_have_links(text: &str) -> bool {
    let is_local = |rest: &str| !["http:", "https:", "#"].iter().any(|it| rest.starts_with(it));
    let after_labels = memchr::memchr_iter(b']', text.as_bytes()).map(|at| &text[at + 1..]);
    after_labels.filter_map(|it| it.strip_prefix('(').or(it.strip_prefix(": "))).any(is_local)
}

/// The links to files, except placeholders and paths that start with a variable.
pub fn links<'a>(markdown: &'a Markdown) -> impl Iterator<Item = Mention> + 'a {
    let mention = |link: &Link| {
        let path = local_path(link.target.split('?').next()?)?;
        let is_placeholder = LINKS.placeholder.is_match(&path)
            || (!structure::is_bundled(&path) && LINKS.stand_in.is_match(&path));
        // On GitHub, `../../issues` is a page of the repository.
        let is_page = path.starts_with("..") && !has_extension(&path) && !path.ends_with('/');
        let is_file = path.contains(['.', '/']) && !path.contains('@') && !is_page;
        let (base, usage) = (Base::Relative, Use::Named);
        (is_file && !is_placeholder).then_some(Mention {
            span: link.span,
            base,
            path,
            usage,
            is_needed: true,
        })
    };
    markdown.links.iter().filter_map(mention)
}

pub fn has_extension(path: &str) -> bool {
    std::path::Path::new(path).extension().is_some()
}

pub fn is_in_path(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | '/' | '-')
}

/// Returns the path at the start of `text`. `None` if it continues with a placeholder or a glob, as
/// in `scripts/<name>` or `scripts/*`.
pub fn leading_path(text: &str) -> Option<&str> {
    let is_in_name = |c: char| c.is_ascii() && is_in_path(c);
    let (path, rest) = text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()));
    let goes_on = rest.starts_with(['<', '{', '$', '[', '%', '…', '@', '+'])
        || (rest.starts_with('*') && !has_extension(path))
        || rest.starts_with(char::is_alphanumeric);
    Some(path.trim_end_matches('.'))
        .filter(|it| !it.is_empty() && !goes_on && !path.contains("..."))
}

/// Each path that starts with a variable or with `scripts/`, found without parsing the Markdown.
pub fn candidates(text: &str, body: Span) -> impl Iterator<Item = (Span, Base, &str)> {
    let starts = move |word: &'static str| {
        memchr::memmem::find_iter(body.of(text).as_bytes(), word).map(move |at| body.start + at)
    };
    let behind_variable = move |at: usize| {
        let (variable, base) = [(SKILL_DIR, Base::Skill), (PLUGIN_ROOT, Base::Plugin)]
            .into_iter()
            .find(|(variable, _)| text[at..].starts_with(variable))?;
        let rest = text[at + variable.len()..].trim_start_matches('"').strip_prefix('/')?;
        let path = leading_path(rest)?;
        Some((Span::new(at, text.len() - rest.len() + path.len()), base, path))
    };
    let script = move |at: usize| {
        let before = text[..at].strip_suffix("./").unwrap_or(&text[..at]);
        let is_word = before.ends_with([' ', '\t', '\n', '`', '"', '\'', '(']);
        let path = is_word.then(|| leading_path(&text[at..]))?.filter(|it| !it.ends_with('/'))?;
        Some((Span::new(before.len(), at + path.len()), Base::Relative, path))
    };
    let variables = starts("${CLAUDE_").take(MOST).filter_map(behind_variable);
    variables.chain(starts("scripts/").take(MOST).filter_map(script))
}

/// The paths that start with a variable and the scripts that are run, in prose and in shell blocks.
pub fn in_text(text: &str, markdown: &Markdown) -> Vec<Mention> {
    let mention = |(span, base, path): (Span, Base, &str)| {
        let usage = usage(text, markdown, span)?;
        let has_moved = || {
            let start = block_at(markdown, span).map_or(0, |block| block.span.start);
            let reach = if start == 0 { REACH } else { 10 * REACH };
            let start = text.floor_char_boundary(start.max(span.start.saturating_sub(reach)));
            FILES.changes_folder.is_match(&text[start..span.start])
        };
        if base == Base::Relative && usage == Use::Named {
            return None;
        }
        let is_needed = (usage != Use::Named || FILES.bundled.is_match(path))
            && !FILES.not_shipped.is_match(path)
            && !FILES.hedge.is_match(line_before(text, span))
            && !FILES
                .later_hedge
                .is_match(&text[span.end..text.floor_char_boundary(span.end + REACH)])
            && !text[..span.start].contains(&format!("> {}", span.of(text)))
            && !(base == Base::Relative && has_moved());
        Some(Mention { span, base, path: path.to_owned(), usage, is_needed })
    };
    candidates(text, markdown.body).filter_map(mention).collect()
}

fn block_at<'a>(markdown: &'a Markdown, span: Span) -> Option<&'a CodeBlock> {
    let blocks = &markdown.code_blocks;
    let next = blocks.partition_point(|block| block.span.end <= span.start);
    blocks.get(next).filter(|block| block.span.contains(span))
}

/// Whether the text documents the variable for `base`, so that paths with it are only examples. It
/// does if a heading or at least three non-shell code blocks contain the variable. One block is
/// enough if the variable also appears without a path, or all its paths appear in those blocks.
pub fn explains_variable(markdown: &Markdown, base: Base) -> bool {
    let variable = if base == Base::Plugin { PLUGIN_ROOT } else { SKILL_DIR };
    let body = markdown.slice(markdown.body);
    let is_named_alone =
        || body.split(variable).skip(1).any(|rest| !rest.trim_start_matches('"').starts_with('/'));
    let samples =
        markdown.code_blocks.iter().filter(|block| !block.language.is_empty() && !is_shell(block));
    let samples: Vec<_> = samples.filter(|block| block.code.contains(variable)).collect();
    let has_only_their_paths = || {
        let is_in_sample = |path: &str| samples.iter().any(|block| block.code.contains(path));
        let mut paths = candidates(body, Span::new(0, body.len()));
        paths.all(|(_, start, path)| start != base || is_in_sample(path))
    };
    samples.len() > 2
        || (!samples.is_empty() && (is_named_alone() || has_only_their_paths()))
        || markdown.headings.iter().any(|heading| heading.text.contains(variable))
}

pub fn is_shell(block: &CodeBlock) -> bool {
    FILES.languages.contains(&block.language)
}

pub fn line_before(text: &str, span: Span) -> &str {
    let start = text.floor_char_boundary(span.start.saturating_sub(REACH));
    text[start..span.start].rsplit('\n').next().unwrap_or_default()
}

/// Decides whether the path at `span` is run or only named. Returns `None` if it is in a shell
/// comment, or in a code block for another language.
pub fn usage(text: &str, markdown: &Markdown, span: Span) -> Option<Use> {
    let line = line_before(text, span);
    if let Some(block) = block_at(markdown, span) {
        let above = text[..span.start - line.len()].trim_end_matches(['\n', '\r']);
        let usage = if above.ends_with('\\') { Use::Named } else { usage_after(line) };
        return (is_shell(block) && !line.contains("# ")).then_some(usage);
    }
    let codes = &markdown.inline_code;
    let next = codes.partition_point(|code| code.span.end <= span.start);
    let Some(code) = codes.get(next).filter(|code| code.span.contains(span)) else {
        return Some(Use::Named);
    };
    let has_arguments = text[span.end..code.span.end].trim_end_matches(['`', ' ']).contains(' ');
    let is_command = has_arguments || text[..code.span.start].ends_with('!');
    match usage_after(line.rsplit('`').next().unwrap_or_default()) {
        Use::Executed if !is_command => Some(Use::Named),
        usage => Some(usage),
    }
}

/// The last command in `lead`, after any `&&`, `;` or `|`.
fn command_after(lead: &str) -> &str {
    let command = ["&&", "||", ";", "| ", "$("]
        .iter()
        .fold(lead, |rest, separator| rest.rsplit(separator).next().unwrap_or(rest));
    command.trim_start().trim_start_matches("$ ").trim_end_matches(['"', '\'']).trim()
}

/// How a shell uses the word that follows `lead`.
fn usage_after(lead: &str) -> Use {
    let command = command_after(lead);
    if command.is_empty() {
        Use::Executed
    } else if FILES.interpreter.is_match(command) {
        Use::Interpreted
    } else {
        Use::Named
    }
}

/// Whether the path may be the first word of a command. A quick test that saves disk lookups.
pub fn may_start_command(text: &str, span: Span) -> bool {
    let line = line_before(text, span);
    let is_bare_name = text[span.end..].starts_with('`') && !line.contains("!`");
    !is_bare_name && command_after(line.rsplit('`').next().unwrap_or_default()).is_empty()
}

/// Whether the path at `span` may be run, directly or by an interpreter. A path that is alone in
/// backticks is not run, unless a `!` comes before them.
pub fn may_be_run(text: &str, span: Span) -> bool {
    let is_alone_in_backticks =
        text[..span.start].ends_with('`') && text[span.end..].starts_with('`');
    !is_alone_in_backticks || text[..span.start].ends_with("!`")
}
