//! The arguments, and the text of `--help`.

use std::num::NonZero;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::catalog::{FailOn, Target};
use crate::engine::Passes;
use crate::workspace::config::Flags;
use crate::workspace::lint::LintOptions;
use crate::workspace::paths;

const EXAMPLES: &str = "\
Examples:
  skillfmt                      Show what would change below this folder
  skillfmt --write              Review each file's diff, and apply it
  skillfmt --write --yes --safe Apply the safe changes without asking
  skillfmt --select repair      Show only the repairs, with no style changes
  skillfmt --init               Write a skillfmt.toml for this repository
  skillfmt --kinds all          Check agents and commands too
  skillfmt --target portable    Show the fixes needed to load in every agent
  skillfmt --personal           Check your own skills too
  skillfmt --safe --stdin-filename demo/SKILL.md < demo/SKILL.md
  skillfmt --pack dist skills   Write a zip of each skill, ready to upload
  skillfmt lint                 Find what formatting cannot fix
  skillfmt why deploy           Explain why a skill does or does not load

Exit status:
  0  Nothing is left to do
  1  A change is pending, a file needs a manual fix, or --pack refused a skill
  2  skillfmt could not do its job";

/// Formats and repairs the YAML frontmatter of Agent Skills (SKILL.md)
#[derive(Debug, Parser)]
#[command(name = "skillfmt", version, after_help = EXAMPLES, max_term_width = 100)]
#[command(disable_help_subcommand = true, disable_help_flag = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub format: FormatArgs,
    /// When to colour the output
    #[arg(long, value_name = "WHEN", default_value = "auto", global = true)]
    pub color: clap::ColorChoice,
    // clap's own help flag switches to a long layout as soon as any value has a description.
    /// Print help
    #[arg(short, long, action = clap::ArgAction::HelpShort, global = true)]
    help: Option<bool>,
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Find problems that stop a skill from loading or working
    #[command(after_help = LINT_EXAMPLES)]
    Lint(LintArgs),
    /// Grade the form of skills, not their quality, in 36 checks
    Audit(AuditArgs),
    /// Explain why a skill or an agent does or does not load
    Why {
        /// The name of a skill or an agent, a skill's folder name, PLUGIN:NAME, or a path
        name: String,
        #[command(flatten)]
        scope: Scope,
        #[command(flatten)]
        output: Output,
    },
    /// List the skills, their state, and how much of the model's context their descriptions use
    List {
        /// The order of the rows
        #[arg(long, value_name = "KEY", default_value = "name")]
        sort: Sort,
        #[command(flatten)]
        scope: Scope,
        #[command(flatten)]
        output: Output,
    },
    /// List the formatter's passes and the lint rules
    Rules {
        #[command(flatten)]
        output: Output,
    },
    /// Describe a pass or a rule
    Explain {
        /// An id, an alias or a group, such as invalid-yaml or LOAD001
        id: String,
    },
    /// Set up Claude Code hooks that lint skills automatically
    #[command(subcommand)]
    Hook(HookCommand),
    /// Run the language server on standard input and output
    Server {
        /// Ignored. Some editors always pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a completion script
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Print the man page, or write one for each command into a folder
    Man {
        /// Where to write the pages
        folder: Option<PathBuf>,
    },
}

const LINT_EXAMPLES: &str = "\
Examples:
  skillfmt lint                          This project's skills, and your own
  skillfmt lint skills --target spec     Before you publish
  skillfmt lint --select collision       One group, with its notes
  skillfmt lint --update-baseline        Report only new findings from now on
  skillfmt lint --no-personal --fail-on warning --output-format github";

// The arguments that choose which skills a command reads. This is not a doc comment, because clap
// would show one as the title of each command that uses this struct.
#[derive(Debug, Clone, Args)]
pub struct Scope {
    /// Skills, or folders to search [default: . and your personal skills]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Leave out the skills and plugins in the home folder
    #[arg(long)]
    pub no_personal: bool,
    /// Use this file instead of the nearest skillfmt.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Also search the files that git ignores
    #[arg(long)]
    pub no_ignore: bool,
    /// The size of the model's context, which sets the budget for all descriptions
    #[arg(long, value_name = "TOKENS")]
    pub context_tokens: Option<NonZero<usize>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Sort {
    Name,
    /// The characters that it uses of the budget, most first
    Cost,
}

#[derive(Debug, Args)]
pub struct AuditArgs {
    /// Skills, or folders to search
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// Turn checks off, separated by commas
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    pub disable: Vec<String>,
    /// Use this file instead of the nearest skillfmt.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Also search the files that git ignores
    #[arg(long)]
    pub no_ignore: bool,
    /// Ignore the skillfmt.toml, baseline, ignore files and `# skillfmt:` comments that came with the files
    #[arg(long)]
    pub isolated: bool,
    #[command(flatten)]
    pub output: Output,
}

#[derive(Debug, Args)]
pub struct Output {
    /// The format of the report
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub output_format: TextOrJson,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum TextOrJson {
    Text,
    Json,
}

#[derive(Debug, Args)]
pub struct LintArgs {
    #[command(flatten)]
    pub scope: Scope,
    /// Check standard input as if it were this file. To check it as a skill with no file, give the path `-`
    #[arg(long, value_name = "PATH")]
    pub stdin_filename: Option<PathBuf>,
    /// Ignore the skillfmt.toml, baseline, ignore files and `# skillfmt:` comments that came with the files
    #[arg(long, conflicts_with_all = ["update_baseline", "prune_baseline"])]
    pub isolated: bool,
    /// Run only these groups or rules, or `all`, and show their notes too
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    pub select: Vec<String>,
    /// Turn groups or rules off, separated by commas
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    pub disable: Vec<String>,
    /// The kinds of file to search for: all, or some of skill, agent, command, rule, ... [default: skill]
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    pub kinds: Vec<String>,
    /// Skip a PATH that is not a skill, an agent or another known kind of file
    #[arg(long)]
    pub ignore_unknown: bool,
    /// The programs that the skills must work in [default: any]
    #[arg(long, value_name = "LOADER")]
    pub target: Option<Target>,
    /// Exit with 1 on a finding of this severity or higher [default: error]
    #[arg(long, value_name = "SEVERITY")]
    pub fail_on: Option<FailOn>,
    /// Report descriptions that are at least this similar, above 0 and up to 1 [default: 0.5]
    #[arg(long, value_name = "SHARE")]
    pub overlap: Option<f64>,
    /// Show notes too
    #[arg(long)]
    pub notes: bool,
    /// Print only errors, and the findings that reach --fail-on
    #[arg(short, long)]
    pub quiet: bool,
    /// Print counts by rule instead of the findings
    #[arg(long, conflicts_with = "output_format")]
    pub statistics: bool,
    /// Record the current findings in skillfmt-baseline.json, so that later runs report only new ones
    #[arg(long, group = "baseline")]
    pub update_baseline: bool,
    /// Remove fixed findings from the baseline, and add no new ones
    #[arg(long, group = "baseline")]
    pub prune_baseline: bool,
    /// Also report the findings recorded in skillfmt-baseline.json
    #[arg(long, group = "baseline")]
    pub no_baseline: bool,
    /// The format of the report
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub output_format: LintFormat,
}

impl LintArgs {
    pub fn reads_stdin(&self) -> bool {
        self.stdin_filename.is_some() || self.scope.paths.iter().any(|path| path.as_os_str() == "-")
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum LintFormat {
    Text,
    Concise,
    Json,
    Github,
    Sarif,
}

const NOT_WITH_PACK: [&str; 11] = [
    "select",
    "statistics",
    "check",
    "write",
    "yes",
    "safe",
    "target",
    "kinds",
    "stdin_filename",
    "print_config",
    "files_with_diff",
];

#[derive(Debug, Default, PartialEq, Args)]
pub struct FormatArgs {
    /// Files, or folders to search for SKILL.md; `-` is standard input [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Print the whole diff and write nothing. Without it, a terminal gets a count of many style changes
    #[arg(long, conflicts_with = "write")]
    pub check: bool,
    /// Show each file's diff, ask, and write
    #[arg(short, long, conflicts_with = "stdin_filename")]
    pub write: bool,
    /// With --write, do not ask
    #[arg(short, long, requires = "write")]
    pub yes: bool,
    /// Write DIR/NAME.zip for each skill, for claude.ai and the Skills API. The source stays as it is
    #[arg(long, value_name = "DIR", conflicts_with_all = NOT_WITH_PACK)]
    pub pack: Option<PathBuf>,
    /// Leave out the changes that need review
    #[arg(long)]
    pub safe: bool,
    /// Suggest a shorter text for any description of more than N characters [default: 1024]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(20..=1024))]
    pub max_description: Option<u16>,
    /// With `portable` or `spec`, also fix what stops a skill from loading in other programs [default: any]
    #[arg(long, value_name = "LOADER")]
    pub target: Option<Target>,
    /// The kinds of file to search for: all, or some of skill, agent, command, rule, ... [default: skill]
    #[arg(long, value_name = "KINDS", value_delimiter = ',')]
    pub kinds: Vec<String>,
    /// Skip a PATH that is not a skill, an agent or another known kind of file
    #[arg(long)]
    pub ignore_unknown: bool,
    /// Format standard input as if it were this file
    #[arg(long, value_name = "PATH")]
    pub stdin_filename: Option<PathBuf>,
    /// Add every agent's personal skills, such as ~/.claude/skills, and your plugins
    #[arg(long, conflicts_with = "stdin_filename")]
    pub personal: bool,
    /// Use this file instead of the nearest skillfmt.toml
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Print the settings that apply, and exit
    #[arg(long, conflicts_with = "output_format")]
    pub print_config: bool,
    /// Write a skillfmt.toml that suits this repository, and exit
    #[arg(long, exclusive = true)]
    pub init: bool,
    /// Run only these passes, or the groups repair, migrate and style, separated by commas
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    pub select: Vec<String>,
    /// Turn passes or groups off, separated by commas
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    pub disable: Vec<String>,
    /// Also search the files that git ignores
    #[arg(long)]
    pub no_ignore: bool,
    /// Ignore the skillfmt.toml, baseline, ignore files and `# skillfmt:` comments that came with the files
    #[arg(long)]
    pub isolated: bool,
    /// Print only the names of the files that would change or need a manual fix
    #[arg(short = 'l', long, conflicts_with = "output_format")]
    pub files_with_diff: bool,
    /// Print counts by pass and rule instead of the diff
    #[arg(long, conflicts_with_all = ["output_format", "files_with_diff"])]
    pub statistics: bool,
    /// Also report the findings recorded in skillfmt-baseline.json
    #[arg(long)]
    pub no_baseline: bool,
    /// Print errors only
    #[arg(short, long)]
    pub quiet: bool,
    /// The format of the report
    #[arg(long, value_name = "FORMAT", default_value = "text")]
    pub output_format: OutputFormat,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum OutputFormat {
    #[default]
    Text,
    Concise,
    Json,
    Github,
}

impl FormatArgs {
    pub fn reads_stdin(&self) -> bool {
        self.stdin_filename.is_some() || self.paths.iter().any(|path| path.as_os_str() == "-")
    }

    pub fn uses_baseline(&self) -> bool {
        !self.no_baseline && !self.isolated
    }

    pub fn flags(&self) -> Flags {
        let (select, disable) = (self.select.clone(), self.disable.clone());
        Flags {
            select,
            disable,
            kinds: self.kinds.clone(),
            target: self.target,
            max_description: self.max_description.map(usize::from),
            isolated: self.isolated,
        }
    }

    /// Whether the report shows the suggested shorter text for a description that is too long.
    pub fn shows_cuts(&self) -> bool {
        let is_full_text = !(self.quiet || self.files_with_diff || self.statistics);
        self.output_format == OutputFormat::Json
            || (self.output_format == OutputFormat::Text && is_full_text)
    }

    pub fn passes(&self) -> Passes {
        if self.safe { Passes::Safe } else { Passes::All }
    }
}

impl Scope {
    pub fn options(&self) -> LintOptions {
        let home = paths::home().filter(|_| !self.no_personal);
        LintOptions {
            home,
            config: self.config.clone(),
            no_ignore: self.no_ignore,
            context_tokens: self.context_tokens.map(Into::into),
            ..LintOptions::default()
        }
    }
}

#[derive(Debug, Subcommand)]
pub enum HookCommand {
    /// Add the hooks to the project's .claude/settings.json
    Install {
        #[command(flatten)]
        place: SettingsFile,
        /// Print the resulting settings, and write nothing
        #[arg(long)]
        print: bool,
    },
    /// Say where the hooks are installed
    Status(SettingsFile),
    /// Remove the hooks, and nothing else
    Uninstall(SettingsFile),
    /// Handle one event from standard input. The installed hooks run this
    Run {
        /// The lowest severity to report [default: warning after a write, error at a session's start]
        #[arg(long, value_name = "SEVERITY")]
        fail_on: Option<FailOn>,
    },
}

// The arguments that choose Claude Code's settings file. This is not a doc comment, because clap
// would show one as the title of each command that uses this struct.
#[derive(Debug, Clone, Copy, Args)]
#[group(multiple = false)]
pub struct SettingsFile {
    /// ~/.claude/settings.json, or the one in CLAUDE_CONFIG_DIR, for every project
    #[arg(long)]
    pub user: bool,
    /// .claude/settings.local.json, which is not committed
    #[arg(long)]
    pub local: bool,
}
