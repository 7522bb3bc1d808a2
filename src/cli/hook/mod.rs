//! Claude Code hooks that lint a skill when it is written, and every skill when a session starts.

mod event;
mod json;
mod settings;

use std::path::{Path, PathBuf};

use super::args::{HookCommand, SettingsFile};
use super::exit::{Exit, Fatal};
use super::report::text;
use super::terminal;
use crate::workspace::{Home, paths};
use settings::Settings;

impl SettingsFile {
    fn file(self) -> Result<PathBuf, Fatal> {
        if self.user {
            let home =
                Home::current().ok_or(Fatal::Other("the home folder was not found".into()))?;
            return Ok(home.path(".claude/settings.json"));
        }
        let here = paths::absolute(Path::new("."));
        let root = paths::project_roots(&here).find(|folder| folder.join(".git").exists());
        let name = if self.local { "settings.local.json" } else { "settings.json" };
        Ok(root.unwrap_or(&here).join(".claude").join(name))
    }
}

pub(super) fn run(command: &HookCommand) -> Result<Exit, Fatal> {
    match *command {
        HookCommand::Install { place, print } => install(place, print)?,
        HookCommand::Status(place) => return status(place),
        HookCommand::Uninstall(place) => {
            let mut settings = Settings::read(place.file()?)?;
            settings.remove_hooks();
            save(&settings, "Removed the hooks from", "There are no skillfmt hooks in")?;
        }
        HookCommand::Run { fail_on } => return Ok(event::handle(fail_on)),
    }
    Ok(Exit::Done)
}

/// Whether skillfmt is in a folder on `PATH`. Relative folders do not count, because a hook runs in
/// whichever project is open.
fn is_on_path() -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let program = format!("skillfmt{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&folders)
        .filter(|folder| folder.is_absolute())
        .any(|folder| which::which(folder.join(&program)).is_ok())
}

fn install(place: SettingsFile, print: bool) -> Result<(), Fatal> {
    let mut settings = Settings::read(place.file()?)?;
    settings.add_hooks()?;
    if print {
        terminal::out(settings.text());
        return Ok(());
    }
    if !is_on_path() {
        let message = "`skillfmt` is not on PATH, so the hooks would never run. Install it, or add its folder to PATH";
        return Err(Fatal::Other(message.into()));
    }
    save(&settings, "Installed the hooks in", "The hooks are already in")
}

fn save(settings: &Settings, changed: &str, unchanged: &str) -> Result<(), Fatal> {
    let outcome = if settings.is_changed() { changed } else { unchanged };
    let backup = if settings.is_changed() { settings.save()? } else { None };
    let backup = backup
        .map(|file| format!(" The old file was saved as {}.", terminal::path(&file)))
        .unwrap_or_default();
    terminal::err(&format!("{outcome} {}.{backup}\n", terminal::path(&settings.path)));
    Ok(())
}

fn status(chosen: SettingsFile) -> Result<Exit, Fatal> {
    let mut exit = Exit::Done;
    let all = [(false, false), (false, true), (true, false)]
        .map(|(user, local)| SettingsFile { user, local });
    for place in if chosen.user || chosen.local { vec![chosen] } else { all.to_vec() } {
        let Ok(settings) =
            Settings::read(place.file()?).inspect_err(|error| terminal::err(&text::fatal(error)))
        else {
            exit = Exit::Failed;
            continue;
        };
        let state = match settings.hooked_events().as_slice() {
            [] => "not installed".to_owned(),
            events if is_on_path() => format!("installed for {}", events.join(" and ")),
            _ => "installed, but `skillfmt` is not on PATH".to_owned(),
        };
        terminal::out(format!("{}: {state}\n", terminal::path(&settings.path)));
    }
    Ok(exit)
}
