//! Unified diffs that `git apply` accepts.

use std::fmt::Write;
use std::ops::Range;
use std::path::Path;

use console::style;
use similar::{DiffOp, DiffTag};

use crate::cli::terminal;
use crate::line_diff::{self, lines};
use crate::workspace::paths;

const CONTEXT: usize = 3;

/// Returns a diff that also renames the file from `path` to `new_path`.
pub fn renaming(path: &Path, new_path: &Path, old: &str, new: &str) -> String {
    let (from, to) = (header_name("", path), header_name("", new_path));
    let header = format!("{}rename from {from}\nrename to {to}\n", git_header(path, new_path));
    // If the text is unchanged, end with an empty line. Otherwise git would read the next file's
    // `---` and `+++` lines as part of this rename.
    header + &if old == new { "\n".to_owned() } else { hunks(path, new_path, old, new) }
}

/// Returns a unified diff. When run in a subfolder, `git apply` needs a `diff --git` header to read
/// paths as relative to the repository's root. But with that header it silently skips a file
/// outside the subfolder, so only files inside it get the header.
pub fn unified(path: &Path, old: &str, new: &str) -> String {
    let from_here = paths::shown(path);
    let needs_header = from_here.is_relative() && from_here != paths::for_patch(path);
    let header = if needs_header { git_header(path, path) } else { String::new() };
    header + &hunks(path, path, old, new)
}

fn git_header(path: &Path, new_path: &Path) -> String {
    format!("diff --git {} {}\n", header_name("a/", path), header_name("b/", new_path))
}

fn header_name(prefix: &str, path: &Path) -> String {
    file_name(prefix, path).trim_end_matches('\t').to_owned()
}

fn hunks(path: &Path, new_path: &Path, old: &str, new: &str) -> String {
    let mut unchanged = unchanged_end(old, new);
    let changed = &old[..old.len() - unchanged];
    let has_command = changed.contains("::") && changed.lines().any(terminal::is_command);
    if has_command {
        // A line that starts with `::` is a CI command and must not be a context line. The hunk
        // grows to include it, possibly to the end of the file, so compare the whole text.
        unchanged = 0;
    }
    let (old, new) = (lines(&old[..old.len() - unchanged]), lines(&new[..new.len() - unchanged]));
    let mut operations = line_diff::operations(&old, &new);
    if has_command {
        operations = without_commands_in_context(&operations, &old);
    }
    let mut diff = String::with_capacity(2048);
    diff.extend(["--- ", &file_name("a/", path), "\n+++ ", &file_name("b/", new_path), "\n"]);
    for hunk in similar::group_diff_ops(operations, CONTEXT) {
        write_hunk(&mut diff, &hunk, &old, &new);
    }
    diff
}

/// Turns each context line that starts with `::` into a removed and re-added line, which has the
/// same effect when applied. GitHub Actions would run the context line as a command.
fn without_commands_in_context(operations: &[DiffOp], old: &[&str]) -> Vec<DiffOp> {
    let mut result = Vec::new();
    for (at, &operation) in operations.iter().enumerate() {
        let DiffOp::Equal { old_index, new_index, len } = operation else {
            result.push(operation);
            continue;
        };
        let lines = &old[operation.old_range()];
        let head = if at == 0 { 0 } else { reach(lines.iter()) };
        let tail = if at + 1 == operations.len() { 0 } else { reach(lines[head..].iter().rev()) };
        let replaced = |from: usize, len: usize| DiffOp::Replace {
            old_index: old_index + from,
            old_len: len,
            new_index: new_index + from,
            new_len: len,
        };
        let (old_index, new_index) = (old_index + head, new_index + head);
        let kept = DiffOp::Equal { old_index, new_index, len: len - head - tail };
        let parts = [replaced(0, head), kept, replaced(len - tail, tail)];
        result.extend(parts.into_iter().filter(|part| !part.old_range().is_empty()));
    }
    result
}

/// How many lines next to a change must become part of it, so that no context line is a CI command.
fn reach<'a>(lines: impl Iterator<Item = &'a &'a str>) -> usize {
    let mut joined = 0;
    for (at, line) in lines.enumerate() {
        if at >= joined + CONTEXT {
            break;
        }
        if terminal::is_command(line) {
            joined = at + 1;
        }
    }
    joined
}

/// Returns how many bytes at the end of both texts are equal and can be left out of the comparison.
/// This is usually most of the Markdown body.
fn unchanged_end(old: &str, new: &str) -> usize {
    let (old, new) = (old.as_bytes(), new.as_bytes());
    let extend = |length: usize, stride: usize| {
        let strides = old[..old.len() - length]
            .rchunks_exact(stride)
            .zip(new[..new.len() - length].rchunks_exact(stride));
        length + stride * strides.take_while(|(a, b)| a == b).count()
    };
    let common = &old[old.len() - [1024, 32].into_iter().fold(0, extend)..];
    // Keep twice the usual context lines, because repeated lines can shift a hunk downwards.
    memchr::memchr_iter(b'\n', common).nth(2 * CONTEXT).map_or(0, |at| common.len() - at - 1)
}

fn write_hunk(diff: &mut String, hunk: &[DiffOp], old: &[&str], new: &[&str]) {
    let header = |side: fn(&DiffOp) -> Range<usize>| {
        let length: usize = hunk.iter().map(|op| side(op).len()).sum();
        let start = hunk
            .iter()
            .map(side)
            .find(|range| !range.is_empty())
            .map_or(0, |range| range.start + 1);
        format!("{start},{length}")
    };
    let _ = writeln!(diff, "@@ -{} +{} @@", header(DiffOp::old_range), header(DiffOp::new_range));
    let mut push = |sign: char, lines: &[&str]| {
        for line in lines {
            diff.push(sign);
            diff.push_str(line);
            if !line.ends_with('\n') {
                diff.push_str("\n\\ No newline at end of file\n");
            }
        }
    };
    for op in hunk {
        if op.tag() == DiffTag::Equal {
            push(' ', &old[op.old_range()]);
        } else {
            push('-', &old[op.old_range()]);
            push('+', &new[op.new_range()]);
        }
    }
}

/// Formats the path for a diff header as git does: quoted if it has special characters, or else
/// followed by a tab if it has spaces.
fn file_name(prefix: &str, path: &Path) -> String {
    let path = paths::for_patch(path);
    let bytes = paths::slashed_bytes(path.strip_prefix("/").unwrap_or(path));
    match str::from_utf8(&bytes) {
        Ok(name) if !name.contains(|c: char| c.is_control() || c == '"' || c == '\\') => {
            format!("{prefix}{name}{}", if name.contains(' ') { "\t" } else { "" })
        }
        _ => {
            let is_plain = |byte: u8| byte.is_ascii_graphic() && !b"\"\\".contains(&byte);
            let spell = |&byte: &u8| {
                if is_plain(byte) { char::from(byte).to_string() } else { format!("\\{byte:03o}") }
            };
            format!("\"{prefix}{}\"", bytes.iter().map(spell).collect::<String>())
        }
    }
}

/// Prepares a diff for a terminal: escapes control characters, and adds colour if that is enabled.
pub fn for_people(diff: &str) -> String {
    let header = diff.lines().take_while(|line| !line.starts_with('@')).count();
    let paint = |(index, line): (usize, &str)| {
        let text = terminal::clean(line).replace('\u{feff}', "<BOM>");
        let styled = match line.as_bytes().first() {
            _ if index < header => style(text).bold(),
            Some(b'@') => style(text).cyan(),
            Some(b'-') => style(text).red(),
            Some(b'+') => style(text).green(),
            _ => style(text),
        };
        format!("{styled}\n")
    };
    diff.lines().enumerate().map(paint).collect()
}
