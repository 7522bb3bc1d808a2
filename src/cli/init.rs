//! `skillfmt --init`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::exit::{Exit, Fatal};
use super::report::MANY_RESTYLED;
use super::{files, terminal};
use crate::engine::{PassGroup, Passes};
use crate::rules::wording::{and_list, count};
use crate::workspace;
use crate::workspace::config::{Config, FILE_NAME, Flags, nearest_file};
use crate::workspace::prettier::Agreement;
use crate::workspace::{Configs, FoundFile, Search, parallel, paths};

/// Folder names that suggest that the skills inside are third-party copies or broken test data.
const FOREIGN: [&str; 7] =
    ["vendor", "third_party", "third-party", "fixtures", "__fixtures__", "testdata", "templates"];

pub fn run() -> Result<Exit, Fatal> {
    let here = paths::absolute(Path::new("."));
    if let Some(file) = nearest_file(&here) {
        let file = terminal::path(&file);
        return Err(Fatal::Other(format!("{file} already exists, and was not changed")));
    }
    let root = paths::repository(&here).unwrap_or(&here);
    let survey = Survey::of(root);
    let file = root.join(FILE_NAME);
    workspace::create(&file, survey.settings().as_bytes()).map_err(|error| {
        Fatal::Other(format!("cannot write {}: {}", terminal::path(&file), paths::describe(&error)))
    })?;
    terminal::err(&format!("Wrote {} for {}.\n", terminal::path(&file), survey.contents()));
    report_agreement(&survey.agreement);
    if survey.selects_only_repairs() {
        let files = count(survey.restyled, "file");
        terminal::err(&format!(
            "It turns on only the repairs, because the other passes would change {files}.\n"
        ));
    }
    terminal::err(NEXT_STEPS);
    Ok(Exit::Done)
}

fn report_agreement(agreement: &Agreement) {
    let settings = agreement.changed_settings();
    if !settings.is_empty() {
        let sources: Vec<String> =
            agreement.sources.iter().map(|file| terminal::path(file).to_string()).collect();
        let sources = and_list(&sources.iter().map(String::as_str).collect::<Vec<_>>());
        terminal::err(&format!("To agree with {sources}, it {}.\n", settings.join(" and ")));
    }
    for (file, reason) in &agreement.unread {
        terminal::err(&format!(
            "{} was not read, because {reason}. If it sets the indentation, set `indent-width` to match. \
             If it sets `proseWrap` to `always`, disable `block-scalar`.\n",
            terminal::path(file)
        ));
    }
}

const NEXT_STEPS: &str = "
Next:
  skillfmt --statistics              See what would change
  skillfmt --write                   Review the changes and apply them
  skillfmt lint --update-baseline    Report only new findings from now on
";

struct Survey {
    /// The number of files, by the noun for their kind.
    kinds: BTreeMap<&'static str, usize>,
    /// How many files have changes other than repairs.
    restyled: usize,
    foreign: BTreeSet<&'static str>,
    agreement: Agreement,
}

impl Survey {
    fn of(root: &Path) -> Self {
        let flags = Flags { kinds: vec!["all".to_owned()], ..Flags::default() };
        let mut configs = Configs::new(None, flags);
        let mut search = Search::new(&mut configs, true);
        search.add(root, false);
        let mut files = search.finish().files;
        let has_no_settings = |file: &FoundFile| file.config.path().is_none();
        let paths =
            files.iter().filter(|file| has_no_settings(file)).map(|file| file.path.as_path());
        let agreement = Agreement::find(root, paths.collect());
        // Format with the settings taken from Prettier and `.editorconfig`, so that a file that
        // already follows them is not counted as needing style changes.
        let agreed = Config::from_toml(&agreement.to_toml())
            .map(|config| Arc::new(config.placed_at(root.join(FILE_NAME))))
            .unwrap_or_default();
        for file in files.iter_mut().filter(|file| has_no_settings(file)) {
            file.config = agreed.for_file(&file.path).unwrap_or_else(|| Arc::clone(&agreed));
        }
        let restyled = parallel::map(&files, is_restyled).into_iter().filter(|is| *is).count();
        let (mut kinds, mut foreign) = (BTreeMap::new(), BTreeSet::new());
        for file in &files {
            *kinds.entry(file.kind.noun.as_str()).or_default() += 1;
            let parts = || file.path.strip_prefix(root).into_iter().flatten();
            foreign.extend(FOREIGN.iter().filter(|name| parts().any(|part| part == **name)));
        }
        Self { kinds, restyled, foreign, agreement }
    }

    fn selects_only_repairs(&self) -> bool {
        self.restyled > MANY_RESTYLED
    }

    fn contents(&self) -> String {
        let counts: Vec<String> = self.kinds.iter().map(|(noun, n)| count(*n, noun)).collect();
        match and_list(&counts.iter().map(String::as_str).collect::<Vec<_>>()) {
            none if none.is_empty() => "your future skills".to_owned(),
            list => list,
        }
    }

    fn settings(&self) -> String {
        let select = if self.selects_only_repairs() {
            "# Only repairs and misspelled keys. Add \"migrate\" and \"style\" when you are ready.\n"
        } else {
            "# To apply only repairs and fix misspelled keys:\n# "
        };
        let foreign =
            if self.foreign.is_empty() { &BTreeSet::from(["vendor"]) } else { &self.foreign };
        let foreign: Vec<String> = foreign.iter().map(|name| format!("\"{name}\"")).collect();
        format!(
            "\
# Settings for skillfmt. `skillfmt --print-config` shows every key.

# Agents, commands and rules as well as skills.
kinds = \"all\"

{select}select = [\"repair\", \"rename-field\"]

# Moves `triggers` into the description as a whole sentence.
trigger-style = \"sentence\"

# To skip folders that are not yours, or are broken on purpose:
# exclude = [{}]

# To also fix what stops any known agent from loading a skill:
# target = \"portable\"

# To make a new warning fail `skillfmt lint`, in CI and in pre-commit too:
# lint.fail-on = \"warning\"
{}",
            foreign.join(", "),
            self.agreement.to_toml()
        )
    }
}

fn is_restyled(file: &FoundFile) -> bool {
    let Ok(bytes) = files::read(file) else { return false };
    let changes = files::examine(&bytes, file, Passes::All, false).formatted.changes;
    changes.iter().any(|change| change.group != PassGroup::Repair)
}
