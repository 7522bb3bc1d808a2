//! Shell completions and man pages, generated from the arguments.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use super::args::Cli;
use super::exit::{Exit, Fatal};
use super::terminal;
use crate::workspace::paths;

pub fn completions(shell: Shell) -> Exit {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "skillfmt", &mut script);
    terminal::verbatim(script);
    Exit::Done
}

pub fn man(folder: Option<&Path>) -> Result<Exit, Fatal> {
    let mut page = Vec::new();
    let written = match folder {
        Some(folder) => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), folder)),
        None => clap_mangen::Man::new(Cli::command()).render(&mut page),
    };
    written.map_err(|error| {
        Fatal::Other(format!("cannot write the man pages: {}", paths::describe(&error)))
    })?;
    terminal::verbatim(page);
    Ok(Exit::Done)
}
