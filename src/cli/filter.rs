//! Formats standard input and prints the result to standard output.

use super::args::{FormatArgs, OutputFormat};
use super::exit::{Exit, Fatal};
use super::report::{Reporter, json, text};
use super::{files, stdin, terminal};
use crate::engine::Status;
use crate::workspace::config::passes_missing_target;
use crate::workspace::{Configs, Found, FoundFile};

pub fn run(args: &FormatArgs, configs: &mut Configs) -> Result<Exit, Fatal> {
    if args.write
        || args.personal
        || args.paths.len() > 1
        || args.paths.iter().any(|path| path.as_os_str() != "-")
    {
        return Err(Fatal::Other(
            "standard input cannot be combined with other paths, --write or --personal".into(),
        ));
    }
    let only_reports = args.check
        || args.files_with_diff
        || args.statistics
        || args.output_format != OutputFormat::Text;
    let input = stdin::read(!only_reports)?;
    let path = args.stdin_filename.as_deref();
    let file =
        configs.file(path, args.ignore_unknown).inspect_err(|_| echo(&input, !only_reports))?;
    let Some(file) = file else {
        echo(&input, !only_reports);
        let mut reporter = Reporter::new(args);
        reporter.begin(&Found { excluded: 1, ..Found::default() });
        return Ok(if only_reports { reporter.finish() } else { Exit::Done });
    };
    let file = FoundFile { real: file.path.clone(), ..file };
    let report = files::examine(&input, &file, args.passes(), only_reports && args.shows_cuts());
    let troubles = passes_missing_target([file.config.format_request(&file.path)].into_iter());
    if only_reports {
        let mut reporter = Reporter::new(args);
        reporter.begin(&Found { troubles, ..Found::default() });
        let output = || json::Output::of(&input, &report.formatted, file.kind);
        reporter.add_all([Ok(reporter.emitter().render(&report).with_output(output))]);
        return Ok(reporter.finish());
    }
    let formatted = &report.formatted;
    terminal::verbatim(if formatted.changes.is_empty() {
        &input
    } else {
        formatted.text.as_bytes()
    });
    if !args.quiet {
        terminal::err(&troubles.iter().map(text::trouble).collect::<String>());
    }
    // Some editors put standard error into the buffer, so routine changes are not reported.
    let notable = formatted.changes.iter().filter(|change| {
        !change.permissions.is_empty() || (change.consequence.is_some() && !args.quiet)
    });
    terminal::err(&(text::changes(report.path, notable) + &text::findings(&report, args.quiet)));
    // Editors discard the output if the status is not 0, so fail only if it is unusable.
    Ok(match formatted.status {
        Status::Unreadable => Exit::Pending,
        Status::OverLimit => Exit::Failed,
        Status::Readable | Status::Skipped => Exit::Done,
    })
}

fn echo(input: &[u8], wanted: bool) {
    if wanted {
        terminal::verbatim(input);
    }
}
