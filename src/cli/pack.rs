//! Runs `--pack`, which zips skills, and prints its report. Never rename the report's JSON keys.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::args::{FormatArgs, OutputFormat};
use super::exit::{Exit, Fatal};
use super::report::json::{self, Located};
use super::report::text::{self, Stream};
use super::{files, signals, terminal};
use crate::catalog::{RuleId, Severity};
use crate::engine::{Change, Finding, PermissionChange};
use crate::rules::wording::{count, first_few};
use crate::rules::{Trouble, is_skill_file};
use crate::workspace::config::Flags;
use crate::workspace::decode::decode;
use crate::workspace::pack::{self, Omission, PackError, Packed, Packer};
use crate::workspace::upload::{self, Upload};
use crate::workspace::{Configs, Found, FoundFile, paths};

pub fn run(folder: &Path, args: &FormatArgs, configs: &mut Configs) -> Result<Exit, Fatal> {
    check_flags(args, configs)?;
    let found = files::search(args, configs);
    let mut report = Report::new(args);
    report.begin(&found);
    let skills = skills(&found, args, &mut report);
    if skills.is_empty() {
        return Ok(report.finish());
    }
    let mut packer = Packer::new(folder).map_err(|error| {
        Fatal::Other(format!("cannot pack into {}: {}", folder.display(), paths::describe(&error)))
    })?;
    signals::defer_interrupt();
    let mut unpacked = BTreeSet::new();
    for file in skills.into_iter().take_while(|_| !signals::interrupted()) {
        if let Err(names) = pack_one(file, &mut packer, &mut report) {
            unpacked.extend(names);
        }
    }
    // Warn about old zips only now, because a later skill with the same name may have replaced one.
    for zip in unpacked.iter().filter_map(|name| packer.older_zip(name)) {
        let message = "this zip is from an earlier run and may be out of date, because its skill was not packed this time";
        report.about_files(&Trouble::warning(&zip, message));
    }
    Ok(report.finish())
}

fn check_flags(args: &FormatArgs, configs: &mut Configs) -> Result<(), Fatal> {
    if args.reads_stdin() {
        return Err(Fatal::Other("--pack needs a skill's folder, not standard input".into()));
    }
    if !matches!(args.output_format, OutputFormat::Text | OutputFormat::Json) {
        return Err(Fatal::Other("--pack reports as text or json".into()));
    }
    if args.config.is_some() || args.flags() != Flags::default() {
        configs.for_path(args.paths.first().map_or(Path::new("."), |path| path))?;
    }
    Ok(())
}

/// The skills among the files found. Any other file gets a warning if the user named it.
fn skills<'a>(found: &'a Found, args: &FormatArgs, report: &mut Report) -> Vec<&'a FoundFile> {
    let named: BTreeSet<_> = args.paths.iter().map(|path| paths::absolute(path)).collect();
    let (skills, others): (Vec<_>, Vec<_>) =
        found.files.iter().partition(|file| is_skill_file(&file.path));
    for file in others.iter().filter(|file| named.contains(&file.path)) {
        report.trouble(&Trouble::warning(&file.path, "skipped: only a SKILL.md can be packed"));
    }
    skills
}

/// Packs one skill. On failure, returns the names that its zip from an earlier run may have.
fn pack_one(file: &FoundFile, packer: &mut Packer, report: &mut Report) -> Result<(), Vec<String>> {
    let bytes = files::read(file).map_err(|trouble| {
        report.not_packed(file, None, PackError::Failed(trouble));
        pack::likely_names(file, "")
    })?;
    let decoded = decode(&bytes);
    let upload = upload::prepare(file, &decoded).map_err(|findings| {
        report.rejected(file, &decoded.text, &findings);
        pack::likely_names(file, &decoded.text)
    })?;
    let packed = packer.pack(file, &upload).map_err(|error| {
        report.not_packed(file, Some(&upload.name), error);
        vec![upload.name.clone()]
    })?;
    report.packed(file, &upload, &packed);
    Ok(())
}

#[derive(Default, Serialize)]
struct Summary {
    packed: usize,
    refused: usize,
    failed: usize,
    /// The number of files that match the `exclude` setting.
    skipped: usize,
}

impl Summary {
    fn sentence(&self) -> String {
        let others =
            [(self.refused, "refused"), (self.failed, "failed"), (self.skipped, "skipped")];
        let others = others.iter().filter(|(number, _)| *number > 0);
        let others: String = others.map(|(number, what)| format!(", {number} {what}")).collect();
        format!("{} packed{others}.\n", count(self.packed, "skill"))
    }
}

#[derive(Default, Serialize)]
struct Skill {
    path: String,
    name: Option<String>,
    status: &'static str,
    zip: Option<String>,
    files: usize,
    bytes: u64,
    lost: Vec<String>,
    changes: Vec<Change>,
    permissions: Vec<PermissionChange>,
    included: Vec<String>,
    left_out: Vec<Value>,
}

#[derive(Default)]
struct Report {
    is_json: bool,
    quiet: bool,
    skills: Vec<Skill>,
    findings: Vec<Located>,
    summary: Summary,
}

impl Report {
    fn new(args: &FormatArgs) -> Self {
        let is_json = args.output_format == OutputFormat::Json;
        Self { is_json, quiet: args.quiet, ..Self::default() }
    }

    fn shows(&self, severity: Severity) -> bool {
        !self.is_json && (severity == Severity::Error || !self.quiet)
    }

    fn begin(&mut self, found: &Found) {
        self.summary.skipped = found.excluded;
        found.troubles.iter().for_each(|trouble| self.trouble(trouble));
        for error in &found.config_errors {
            terminal::err(&text::config_error(error));
            self.summary.failed += 1;
            self.findings.push(Located::trouble(&Trouble::from(error)));
        }
    }

    fn trouble(&mut self, trouble: &Trouble) {
        if trouble.severity == Severity::Error || !self.quiet {
            terminal::err(&text::trouble(trouble));
        }
        self.summary.failed += usize::from(trouble.severity == Severity::Error);
        self.findings.push(Located::trouble(trouble));
    }

    /// Reports a finding that has no line in the skill's text.
    fn about_files(&mut self, trouble: &Trouble) {
        if self.shows(trouble.severity) {
            terminal::err(&text::trouble(trouble));
        }
        let finding = Finding::about_path(RuleId::Pack, trouble.severity, &trouble.message);
        self.findings.push(Located::new(&trouble.path, &finding));
    }

    fn rejected(&mut self, file: &FoundFile, source: &str, findings: &[Finding]) {
        self.not_packed(
            file,
            None,
            PackError::Refused("claude.ai and the Skills API would reject this SKILL.md".into()),
        );
        for finding in findings {
            if self.shows(finding.severity) {
                terminal::err(&text::finding(&file.path, source, finding, Stream::Stderr));
            }
            self.findings.push(Located::new(&file.path, finding));
        }
    }

    fn not_packed(&mut self, file: &FoundFile, name: Option<&str>, error: PackError) {
        let status = match error {
            PackError::Refused(reason) => {
                self.summary.refused += 1;
                self.about_files(&Trouble::error(&file.path, format!("not packed: {reason}")));
                "refused"
            }
            PackError::Failed(trouble) => {
                self.trouble(&trouble);
                "failed"
            }
        };
        let (path, name) = (json::path(&file.path), name.map(str::to_owned));
        self.skills.push(Skill { path, name, status, ..Skill::default() });
    }

    fn packed(&mut self, file: &FoundFile, upload: &Upload, packed: &Packed) {
        if self.shows(Severity::Note) {
            terminal::out(describe(file, upload, packed));
        }
        for (path, omission) in packed.left_out.iter().filter(|(_, why)| why.is_surprising()) {
            let message = format!("left out: it is {}", omission.describe());
            self.about_files(&Trouble::warning(&file.path.with_file_name(path), message));
        }
        for warning in &packed.warnings {
            self.about_files(&Trouble::warning(&file.path, warning));
        }
        for found in &upload.warnings {
            if self.shows(found.severity) {
                terminal::err(&super::report::concise::finding(&file.path, found));
            }
            self.findings.push(Located::new(&file.path, found));
        }
        for wider in upload.permissions.iter().filter(|change| change.widens) {
            let message = format!("in the copy, {}", wider.message.trim_end_matches('.'));
            self.about_files(&Trouble::warning(&file.path, message));
        }
        packed.git_warnings.iter().for_each(|warning| self.about_files(warning));
        let left_out = packed.left_out.iter();
        self.summary.packed += 1;
        self.skills.push(Skill {
            path: json::path(&file.path),
            name: Some(upload.name.clone()),
            status: "packed",
            zip: Some(json::path(&packed.zip)),
            files: packed.files.len(),
            included: packed.files.clone(),
            bytes: packed.bytes,
            lost: upload.lost.clone(),
            changes: upload.changes.clone(),
            permissions: upload.permissions.clone(),
            left_out: left_out.map(|(path, why)| json!({ "path": path, "reason": why })).collect(),
        });
    }

    fn finish(self) -> Exit {
        let Self { skills, findings, summary, .. } = &self;
        if self.is_json {
            terminal::json(
                &json!({ "version": json::VERSION, "skills": skills, "findings": findings, "summary": summary }),
            );
        }
        if signals::interrupted() {
            terminal::err(&format!("Interrupted, with {}", summary.sentence()));
            return Exit::Failed;
        }
        if skills.is_empty() && summary.failed + summary.skipped == 0 {
            let message = "no SKILL.md was found. Files that git ignores were skipped. Add --no-ignore to search them too";
            terminal::err(&text::fatal(&Fatal::Other(message.into())));
            return Exit::Failed;
        }
        if !self.quiet {
            terminal::err(&summary.sentence());
        }
        match (summary.failed, summary.refused) {
            (0, 0) => Exit::Done,
            (0, _) => Exit::Pending,
            _ => Exit::Failed,
        }
    }
}

fn describe(file: &FoundFile, upload: &Upload, packed: &Packed) -> String {
    let (zip, source) = (terminal::path(&packed.zip), terminal::path(&file.path));
    let mut lines = vec![format!("{zip}: {} from {source}", count(packed.files.len(), "file"))];
    if let Some(first) = &packed.same_as {
        lines.push(format!("  the same zip as from {}", terminal::path(first)));
    }
    for Change { location, message, rule, .. } in &upload.changes {
        lines.push(format!("  changed in the copy, line {}: {message} [{rule}]", location.line));
    }
    if !upload.lost.is_empty() {
        lines.push(format!("  the copy loses `{}`", upload.lost.join("`, `")));
    }
    let narrower = upload.permissions.iter().filter(|change| !change.widens);
    lines.extend(narrower.map(|change| format!("  in the copy, {}", change.message)));
    let mut groups: BTreeMap<Omission, Vec<String>> = BTreeMap::new();
    for (path, omission) in packed.left_out.iter().filter(|(_, why)| !why.is_surprising()) {
        groups.entry(*omission).or_default().push(path.clone());
    }
    for (omission, paths) in groups {
        lines.push(format!("  left out ({}): {}", omission.describe(), first_few(&paths)));
    }
    lines.iter().map(|line| terminal::output_line(&terminal::clean(line), "    ")).collect()
}
