//! Finds code in a skill's shell blocks that can abort the script unexpectedly.
//!
//! An agent pastes a block into its own shell, whatever the fence is tagged. On macOS that is zsh.

pub(super) mod lexer;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::catalog;
use crate::catalog::{Regex, Rule, RuleId};
use crate::rules::markdown::CodeBlock;
use crate::rules::{Diagnostic, Subject};
use crate::syntax::{Span, lines};
use lexer::{Command, End};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Blocks {
    languages: HashSet<String>,
    suspect: Regex,
}

static BLOCKS: LazyLock<Blocks> = LazyLock::new(|| catalog::settings(&RuleId::GlobInFor));

pub fn glob_in_for(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let message = "in zsh, this `for` loop stops the script if its glob matches no file";
    let (all, harmful) =
        (check(skill, Script::globs, message)?, check(skill, Script::harmful_globs, message)?);
    let is_in_team = |team: &Path| skill.disk.is_file(&team.join("team.json"));
    let is_shared = !all.is_empty() && skill.folder().ancestors().nth(2).is_some_and(is_in_team);
    let harmful: BTreeSet<Span> = harmful.iter().map(|found| found.span).collect();
    let grade = |found: Diagnostic| {
        let is_harmless = !is_shared && !harmful.contains(&found.span);
        found.note_if(is_harmless)
    };
    Some(all.into_iter().map(grade).collect())
}

pub fn test_and_tail(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    check(skill, Script::tails, "under `set -e`, a false test here fails the script or function")
}

pub fn abort_after_remove(skill: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    check(
        skill,
        Script::after_removal,
        "the script can stop here after `rm -r` has deleted files, and no `trap` cleans up",
    )
}

/// Runs `find` on each shell block, and reports `message` at the commands whose indices it returns.
fn check(
    skill: &Subject,
    find: fn(&Script) -> Vec<usize>,
    message: &str,
) -> Option<Vec<Diagnostic>> {
    // A shortcut: most skills have no `for` or `set -e`, so their Markdown is not parsed.
    if !skill.has_suspect_shell.get_or_init(|| BLOCKS.suspect.is_match(skill.body())) {
        return Some(Vec::new());
    }
    let blocks = skill
        .markdown()
        .code_blocks
        .iter()
        .filter(|block| BLOCKS.languages.contains(&block.language));
    let in_block = |block: &CodeBlock| {
        let script = Script {
            commands: lexer::commands(&block.code),
            has_shebang: block
                .code
                .lines()
                .next()
                .is_some_and(|first| first.starts_with("#!") && !first.contains("zsh")),
        };
        let rows: Vec<Span> =
            lines(skill.text, block.span).skip(1).map(|line| line.content).collect();
        let hit = |index: usize| {
            let row = rows.get(script.commands[index].line);
            Diagnostic::new(row.copied().unwrap_or(block.span), message)
        };
        find(&script).into_iter().map(hit).collect::<Vec<_>>()
    };
    Some(blocks.flat_map(in_block).collect())
}

struct Script {
    commands: Vec<Command>,
    /// With a shebang, the script runs in the shell that it names, and not in zsh.
    has_shebang: bool,
}

/// A command's words without the keywords before it.
fn words(command: &Command) -> impl Iterator<Item = &str> + Clone {
    let all = command.words.iter().map(|word| word.text.as_str());
    let header =
        if all.clone().next() == Some("function") && command.words.len() > 3 { 2 } else { 0 };
    all.skip(header).skip_while(|word| matches!(*word, "do" | "then" | "else" | "{" | "sudo"))
}

fn is(command: &Command, name: &str) -> bool {
    words(command).next() == Some(name)
}

fn is_test(command: &Command) -> bool {
    ["[", "[[", "test"].iter().any(|name| is(command, name))
}

fn has_flag(command: &Command, sign: char, letters: &[char]) -> bool {
    words(command)
        .filter_map(|word| word.strip_prefix(sign))
        .any(|flags| !flags.starts_with('-') && flags.contains(letters))
}

impl Script {
    fn indices(&self, wanted: impl Fn(&Command) -> bool) -> impl Iterator<Item = usize> {
        self.commands
            .iter()
            .enumerate()
            .filter(move |(_, command)| wanted(command))
            .map(|(index, _)| index)
    }

    fn globs(&self) -> Vec<usize> {
        let is_lenient = |word: &str| {
            matches!(word.to_lowercase().replace('_', "").as_str(), "nullglob" | "nonomatch")
        };
        if self.has_shebang
            || self
                .commands
                .iter()
                .any(|command| is(command, "setopt") && words(command).any(is_lenient))
        {
            return Vec::new();
        }
        let has_glob = |command: &Command| {
            command.words.iter().any(|word| word.has_bare_glob && !word.text.contains("path/to/"))
        };
        self.indices(|command| {
            is(command, "for") && words(command).nth(2) == Some("in") && has_glob(command)
        })
        .collect()
    }

    /// If the script deletes or moves files, returns the commands with a glob. zsh aborts on a glob
    /// that matches nothing, which could leave that work half done.
    fn harmful_globs(&self) -> Vec<usize> {
        let destroys = |command: &Command| {
            ["rm", "mv", "rmdir", "unlink", "shred", "truncate"]
                .iter()
                .any(|name| is(command, name))
        };
        if self.commands.iter().any(destroys) { self.globs() } else { Vec::new() }
    }

    fn tails(&self) -> Vec<usize> {
        let sets = |command: &Command, sign| {
            is(command, "set")
                && (has_flag(command, sign, &['e'])
                    || (has_flag(command, sign, &['o'])
                        && words(command).any(|word| word == "errexit")))
        };
        let switches: Vec<usize> =
            self.indices(|command| sets(command, '-') || sets(command, '+')).collect();
        let is_on = |end: usize| {
            switches[..switches.partition_point(|&at| at < end)]
                .last()
                .is_some_and(|&at| sets(&self.commands[at], '-'))
        };
        let whole = 0..self.commands.len();
        // A function may be called after a later `set -e`, so also check it if `set -e` is on at
        // the end of the script.
        let units = self
            .functions()
            .into_iter()
            .chain([whole.clone()])
            .filter(|unit| is_on(unit.end) || is_on(whole.end));
        units.filter_map(|unit| self.test_chain_before(unit.end)).collect()
    }

    /// Returns the range of command indices in the body of each shell function.
    fn functions(&self) -> Vec<Range<usize>> {
        let mut bodies = Vec::new();
        // A stack with one entry per open `{`: the index where the function's body starts, or
        // `None` if the brace does not start a function.
        let mut open: Vec<Option<usize>> = Vec::new();
        for (index, command) in self.commands.iter().enumerate() {
            let follows_name =
                index.checked_sub(1).map(|before| &self.commands[before]).is_some_and(|before| {
                    before.end == End::Open || is(before, "function") && before.words.len() == 2
                });
            for (position, word) in command.words.iter().enumerate() {
                let starts_function =
                    (position == 0 && follows_name) || command.words[0].text == "function";
                match word.text.as_str() {
                    "{" => open.push(starts_function.then_some(index)),
                    "}" if position == 0 => {
                        bodies.extend(open.pop().flatten().map(|start| start..index))
                    }
                    _ => {}
                }
            }
        }
        bodies
    }

    /// If the commands before index `end` finish with `[ ... ] && command`, returns the index of
    /// that test. A chain of only tests does not count, because its exit status is intended.
    fn test_chain_before(&self, end: usize) -> Option<usize> {
        let starts_with = |command: &Command, brace: &str| command.words[0].text == brace;
        let is_group = self.commands[..end].last().is_some_and(|last| starts_with(last, "}"));
        let end = if is_group {
            self.commands[..end].iter().rposition(|command| starts_with(command, "{"))? + 1
        } else {
            end
        };
        let (last, earlier) = self.commands[..end].split_last()?;
        let chain = earlier
            .iter()
            .rev()
            .take_while(|command| command.end != End::Stop && command.end != End::Open)
            .count();
        let links = &earlier[earlier.len() - chain..];
        let is_and_chain =
            links.first().is_some_and(|first| first.end == End::And && is_test(first))
                && links.iter().all(|link| link.end != End::Or);
        (is_and_chain && !is_test(last)).then(|| earlier.len() - chain)
    }

    fn after_removal(&self) -> Vec<usize> {
        let is_removal = |command: &Command| {
            is(command, "rm")
                && (has_flag(command, '-', &['r', 'R'])
                    || words(command).any(|word| word == "--recursive"))
        };
        if self.indices(|command| is(command, "trap")).next().is_some() {
            return Vec::new();
        }
        // `reach[i]` is the end of the commands that run after an `rm -r` at index `i`. Inside a
        // function, only the rest of its body counts, because it is not known when it is called.
        let mut reach = vec![self.commands.len(); self.commands.len()];
        self.functions().into_iter().rev().for_each(|body| reach[body.clone()].fill(body.end));
        let mut exposed_until = 0;
        let exposed: Vec<bool> = (self.commands.iter().enumerate())
            .map(|(index, command)| {
                let is_exposed = index < exposed_until;
                exposed_until =
                    exposed_until.max(if is_removal(command) { reach[index] } else { 0 });
                is_exposed
            })
            .collect();
        self.globs().into_iter().chain(self.tails()).filter(|&index| exposed[index]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn script(code: &str) -> Script {
        Script { commands: lexer::commands(code), has_shebang: false }
    }

    #[test]
    fn only_a_bare_glob_in_a_for_list_counts() {
        for code in [
            "for f in *.md; do :; done",
            "for f in log[0-9]; do :; done",
            "if x; then for f in \"$S\"/*\ndo :; done; fi",
            "for f in a \\\n b?; do :; done",
        ] {
            assert_eq!(script(code).globs().len(), 1, "{code}");
        }
        for code in [
            "for f in \"*.md\" '*' \\*; do :; done",
            "for f in $(find . -name *.md) ${a[*]} $* `ls *`; do ls *; done",
            "# for f in *",
            "for f in a b # why?\ndo :; done",
            "cat <<-'EOF'\nfor f in *\n\tEOF",
            "echo \"it's\nfor f in *\"",
            "case $x in\n*) :;;\nesac",
            "for ((i=1; i<2*3; i++)); do :; done",
            "for f in *(N); do :; done",
            "setopt NULL_GLOB; for f in *; do :; done",
        ] {
            assert_eq!(script(code).globs(), [0; 0], "{code}");
        }
    }

    #[test]
    fn only_tail_position_under_errexit_counts() {
        for code in [
            "set -e\n[ -f a ] && rm a # done",
            "set -e\n[ -f a ] && { echo a; rm a; }",
            "set -e\nf() { [ a ] && b; }\nf\nset +e",
            "set -euo pipefail\nf() {\n [[ -f a && -f b ]] && rm a 2>&1\n}\nf",
            "function f { test -f a &&\n rm a; }\nset -o errexit\nf",
        ] {
            assert_eq!(script(code).tails().len(), 1, "{code}");
        }
        for code in [
            "[ -f a ] && rm a",
            "set -e\n[ -f a ] && rm a\necho ok",
            "set -e\n[ -f a ] && rm a || true",
            "set -e\nf() { [ a ] && [ b ]; }",
            "set -e\nset +e\n[ -f a ] && rm a",
            "set -e\n{ [ -f a ] && rm a; }\nls",
            "set -o pipefail\n[ -f a ] && rm a",
            "set -e\nif [ a ] && b; then c; fi",
        ] {
            assert_eq!(script(code).tails(), [0; 0], "{code}");
        }
    }

    #[test]
    fn a_trap_or_a_later_removal_is_not_destructive() {
        assert_eq!(script("rm -rf b\nfor f in *; do :; done").after_removal(), [1]);
        assert_eq!(
            script("trap undo EXIT\nrm -rf b\nfor f in *; do :; done").after_removal(),
            [0; 0]
        );
        assert_eq!(script("tidy() { rm -rf b; }\nfor f in *; do :; done").after_removal(), [0; 0]);
        assert_eq!(script("for f in *; do rm -rf $f; done").after_removal(), [0; 0]);
    }
}
