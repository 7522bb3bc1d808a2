//! The counts of a run, its last line and its exit status.

use serde::Serialize;

use super::baselined::Tally;
use crate::cli::args::FormatArgs;
use crate::cli::exit::Exit;
use crate::cli::terminal;
use crate::rules::wording::count;

/// If more files than this are restyled, the repairs are hard to find in a review.
pub const MANY_RESTYLED: usize = 10;

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Summary {
    pub files: usize,
    pub pending: usize,
    pub written: usize,
    pub need_person: usize,
    pub skipped: usize,
    pub failed: usize,
    /// This and the next two fields count the files that would change. Each file counts only in the
    /// first of the three that applies.
    pub to_repair: usize,
    pub to_migrate: usize,
    pub to_style: usize,
    /// How many of the `to_repair` files have frontmatter that some loader cannot read at all.
    #[serde(skip)]
    pub unreadable: usize,
    /// The findings that a baseline hides.
    pub baselined: usize,
}

impl std::ops::AddAssign for Summary {
    fn add_assign(&mut self, other: Self) {
        self.files += other.files;
        self.pending += other.pending;
        self.written += other.written;
        self.need_person += other.need_person;
        self.skipped += other.skipped;
        self.failed += other.failed;
        self.to_repair += other.to_repair;
        self.unreadable += other.unreadable;
        self.to_migrate += other.to_migrate;
        self.to_style += other.to_style;
        self.baselined += other.baselined;
    }
}

impl Summary {
    pub fn exit(&self) -> Exit {
        match self {
            Self { failed: 1.., .. } => Exit::Failed,
            Self { pending: 1.., .. } | Self { need_person: 1.., .. } => Exit::Pending,
            _ => Exit::Done,
        }
    }

    pub fn sentence(&self, args: &FormatArgs) -> String {
        if self.files + self.skipped + self.failed == 0 {
            let hint = if args.no_ignore || args.isolated {
                ""
            } else {
                " Files that git ignores were skipped. Add --no-ignore to search them too."
            };
            return format!("No SKILL.md was found.{hint}\n");
        }
        let needs = if self.need_person == 1 { "needs a manual fix" } else { "need a manual fix" };
        let changes = format!("would change ({})", self.reasons());
        let mut parts = counted(&[
            (self.written, "written"),
            (self.pending, &changes),
            (self.need_person, needs),
            (self.skipped, "skipped"),
            (self.failed, "failed"),
        ]);
        if self.exit() == Exit::Done && self.written == 0 {
            parts.insert(0, "nothing to change".to_owned());
        }
        let gap = terminal::sentence_gap();
        let next = match self {
            _ if args.reads_stdin() => String::new(),
            Self { pending: 1.., .. } => {
                format!("{gap}Run `{}` to apply the changes.", command(args, "--write"))
            }
            Self { need_person: 1.., .. } => {
                format!("{gap}Fix the errors, then run `{}`.", command(args, "--check"))
            }
            _ => String::new(),
        };
        let checked = format!("Checked {}: {}.", count(self.files, "file"), parts.join(", "));
        let checked = terminal::wrapped(&checked, "", *terminal::ERROR_COLUMNS) + &next + "\n";
        checked + &self.first_steps(args) + &Tally { hidden: self.baselined, stale: 0 }.sentence()
    }

    fn reasons(&self) -> String {
        let counts = [
            (self.unreadable, "would not load as written"),
            (self.to_repair - self.unreadable, "with values to repair"),
            (self.to_migrate, "with fields to update"),
            (self.to_style, "in style only"),
        ];
        counted(&counts).join(", ")
    }

    /// If many files would change for reasons other than repairs, advises starting with the
    /// repairs.
    fn first_steps(&self, args: &FormatArgs) -> String {
        if self.to_migrate + self.to_style <= MANY_RESTYLED || !args.select.is_empty() {
            return String::new();
        }
        if self.to_repair == 0 {
            let repairs = command(args, "--check --select repair");
            let gap = terminal::sentence_gap();
            return format!(
                "None of these changes is a repair.{gap}`{repairs}` checks only for repairs.\n"
            );
        }
        let repairs = command(args, "--write --select repair");
        let mut advice = format!("To apply only the repairs, run `{repairs}`.");
        if !args.statistics {
            advice += terminal::sentence_gap();
            advice += "`--statistics` counts the changes by pass.";
        }
        advice + "\n"
    }
}

fn counted(counts: &[(usize, &str)]) -> Vec<String> {
    let present = counts.iter().filter(|(number, _)| *number > 0);
    present.map(|(number, what)| format!("{number} {what}")).collect()
}

/// Rebuilds this run's command line for a hint, with `mode`, such as `--write`, as its action.
fn command(args: &FormatArgs, mode: &str) -> String {
    /// pre-commit passes every file, which would make the command too long to read.
    const MOST_PATHS: usize = 3;
    let mut words = vec!["skillfmt".to_owned(), mode.to_owned()];
    let switches = [
        (args.safe, "--safe"),
        (args.personal, "--personal"),
        (args.no_ignore, "--no-ignore"),
        (args.isolated, "--isolated"),
        (args.ignore_unknown, "--ignore-unknown"),
    ];
    words.extend(switches.iter().filter(|(on, _)| *on).map(|(_, flag)| (*flag).to_owned()));
    let word = |path: &std::path::PathBuf| {
        terminal::shell_word(&terminal::clean(&path.to_string_lossy())).into_owned()
    };
    words.extend(args.config.iter().map(|file| format!("--config {}", word(file))));
    for (flag, names) in
        [("--select", &args.select), ("--disable", &args.disable), ("--kinds", &args.kinds)]
    {
        if !names.is_empty() {
            words.push(format!(
                "{flag} {}",
                terminal::shell_word(&terminal::clean(&names.join(",")))
            ));
        }
    }
    words.extend(args.max_description.map(|limit| format!("--max-description {limit}")));
    words.extend(args.target.map(|target| format!("--target {}", target.as_str())));
    words.extend(args.paths.iter().filter(|_| args.paths.len() <= MOST_PATHS).map(word));
    words.join(" ")
}
