//! The command line. A command imports helpers, and never another command or this file.

mod args;
mod audit;
mod baseline;
mod catalogue;
mod exit;
mod files;
mod filter;
mod format;
mod guesses;
mod hook;
mod init;
mod lint;
mod manual;
mod pack;
mod progress;
mod prompt;
mod reference;
mod report;
mod shorten;
mod signals;
mod skills;
mod stdin;
mod terminal;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

use crate::workspace::Configs;
use args::{Cli, Command, FormatArgs};
use exit::{Exit, Fatal};

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let words = guesses::with_help_as_flag(std::env::args_os().collect());
    let words = guesses::with_dashed_files_as_paths(words);
    let parsed = Cli::try_parse_from(&words);
    // If a hook exits with 2, Claude Code tells the model that it made a mistake. Bad flags are not
    // the model's mistake, so `hook run` exits with 0 instead of clap's usual 2.
    let is_hook = words.iter().skip(1).take(2).eq(["hook", "run"]);
    if is_hook && parsed.as_ref().is_err_and(clap::Error::use_stderr) {
        return ExitCode::SUCCESS;
    }
    if let Some(advice) = guesses::advice(&words, parsed.as_ref().err()) {
        terminal::err(&report::text::fatal(&Fatal::Other(advice)));
        return ExitCode::from(Exit::Failed as u8);
    }
    let cli = parsed.unwrap_or_else(|error| error.exit());
    terminal::set_color(cli.color);
    signals::survive_file_size_limit();
    let exit = run(cli).unwrap_or_else(|fatal| {
        terminal::err(&report::text::fatal(&fatal));
        Exit::Failed
    });
    let exit = match terminal::lost_output() {
        Some(cause) => {
            terminal::err(&report::text::fatal(&Fatal::Other(format!(
                "cannot write the output: {cause}"
            ))));
            exit.max(Exit::Failed)
        }
        None => exit,
    };
    ExitCode::from(signals::exit_code(exit))
}

fn run(cli: Cli) -> Result<Exit, Fatal> {
    // Cache disk lookups, except in the server, which runs for a long time, and in a hook, which
    // changes the working folder. In both, the cached answers would become wrong.
    if !matches!(cli.command, Some(Command::Server { .. } | Command::Hook(_))) {
        crate::workspace::memory::start_remembering();
    }
    match cli.command {
        None => format(&cli.format),
        Some(_) if cli.format != FormatArgs::default() => Err(Fatal::Other(
            "put a subcommand's options after its name. If you meant a folder with that name, write ./NAME"
                .into(),
        )),
        Some(Command::Lint(args)) => lint::run(&args),
        Some(Command::Audit(args)) => audit::run(&args),
        Some(Command::Hook(command)) => hook::run(&command),
        Some(Command::Server { .. }) => serve(),
        Some(Command::Completions { shell }) => Ok(manual::completions(shell)),
        Some(Command::Man { folder }) => manual::man(folder.as_deref()),
        Some(Command::Why { name, scope, output }) => {
            skills::why::run(&name, &scope, output.output_format)
        }
        Some(Command::List { sort, scope, output }) => {
            skills::list::run(&scope, sort, output.output_format)
        }
        Some(Command::Rules { output }) => catalogue::list(output.output_format),
        Some(Command::Explain { id }) => catalogue::explain(&id),
    }
}

/// Runs the language server. LSP requires exit code 1 if the client did not send `shutdown`.
fn serve() -> Result<Exit, Fatal> {
    let was_shut_down = crate::lsp::serve()
        .map_err(|error| Fatal::Other(format!("the connection to the editor was lost: {error}")))?;
    Ok(if was_shut_down { Exit::Done } else { Exit::Pending })
}

fn format(args: &FormatArgs) -> Result<Exit, Fatal> {
    let mut configs = Configs::new(args.config.clone(), args.flags());
    if args.init {
        init::run()
    } else if args.print_config {
        let place = args.stdin_filename.as_deref().or(args.paths.first().map(AsRef::as_ref));
        let config = configs.for_path(place.unwrap_or(Path::new(".")))?;
        let config = place.and_then(|place| config.for_file(place)).unwrap_or(config);
        let source = config.path().map_or("the defaults".into(), Path::to_string_lossy);
        terminal::verbatim(format!("# From {}\n{}", terminal::clean(&source), config.to_toml()));
        Ok(Exit::Done)
    } else if let Some(folder) = &args.pack {
        pack::run(folder, args, &mut configs)
    } else if args.reads_stdin() {
        filter::run(args, &mut configs)
    } else {
        format::run(args, &mut configs)
    }
}
