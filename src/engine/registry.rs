//! Every built-in rule, in the order in which they run.

use std::sync::Arc;

use crate::catalog;
use crate::catalog::{Action, Rule};
use crate::rules::check::{
    Check, agent, body, declared, evidence, fields, hooks, invocation, listing, load, names,
    near_miss, portability, shell, structure,
};
use crate::rules::compress::Compression;
use crate::rules::migrate::{fold, nest, rename};
use crate::rules::project::{
    Collector, Project, budget, collision, dependencies, similarity, strays, team,
};
use crate::rules::repair::{
    blanks, brackets, duplicates, fence, introduce, pasted, restore, rich_text, values,
};
use crate::rules::style::{flow, layout, order, prose};
use crate::rules::{Context, Diagnostic, Options, mend, slips};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Fences,
    /// Makes what stands between the fences readable.
    Repair,
    /// Gives readable fields the values that were typed. The checks of `lint` see the result.
    Restore,
    Migrate,
    /// These are verified together, so none may take a value from the text.
    Style,
    /// What a target asks for. It relies on an even layout, and the style steps follow it again.
    Mend,
}

/// What `--safe` makes of a pass. A test holds this to the safety of its operations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grade {
    /// It runs, and leaves out any single change that needs review.
    Safe,
    Review,
    /// It changes nothing, but warns of what it would change.
    Warning,
}

type Find = fn(&Context, &Rule, &mut Vec<Diagnostic>);

use {Grade::*, Phase::*};

/// Each runs once. The text is parsed again after each that changes it.
#[rustfmt::skip]
const PASSES: &[(&str, Phase, Grade, Find)] = &[
    ("strip-prefix", Fences, Safe, |file, _, found| fence::strip_prefix(file.draft, found)),
    ("guess-fence", Fences, Review, |file, _, found| fence::add(file.draft, found)),
    ("repair-fence", Fences, Safe, |file, _, found| fence::mend(file.draft, found)),
    ("guess-fence", Fences, Review, |file, _, found| fence::unwrap(file.draft, found)),
    ("guess-fence", Fences, Review, |file, _, found| fence::move_title(file.draft, found)),
    ("repair-fence", Fences, Safe, |file, _, found| fence::move_comments(file.draft, found)),
    ("add-frontmatter", Fences, Review, |file, _, found| introduce::frontmatter(file.draft, found)),
    ("rich-text", Repair, Review, |file, _, found| rich_text::unescape(file.draft, found)),
    ("split-key", Repair, Review, |file, _, found| slips::restore(file.draft, false, found)),
    ("restore-field", Repair, Review, |file, _, found| slips::restore(file.draft, true, found)),
    ("repair-value", Repair, Safe, |file, _, found| blanks::mend_blanks(file.draft, found)),
    ("close-bracket", Repair, Review, |file, _, found| brackets::close_brackets(file.draft, found)),
    ("repair-value", Repair, Safe, |file, _, found| values::indent_values(file.draft, found)),
    ("repair-value", Repair, Safe, |file, _, found| values::respell_values(file.draft, found)),
    ("drop-duplicate", Repair, Safe, |file, _, found| duplicates::plan(file.draft, found)),
    ("restore-text", Restore, Safe, |file, _, found| restore::plan(file.draft, found)),
    ("rename", Migrate, Review, |file, rule, found| rename::plan(file.draft, rule, found)),
    ("restore-text", Migrate, Safe, |file, _, found| restore::after_new_key(file, found)),
    ("restore-text", Migrate, Safe, |file, _, found| pasted::object(file.draft, found)),
    ("add-name", Migrate, Review, |file, _, found| introduce::name(file, found)),
    ("restore-text", Migrate, Safe, |file, _, found| restore::after_new_key(file, found)),
    ("fold", Migrate, Review, fold::inline_list),
    (FOLD_FIELD, Migrate, Review, fold::field),
    ("move", Migrate, Review, |file, rule, found| nest::plan(file.draft, rule, found)),
    // The later ones rely on an even layout, and write one themselves.
    ("layout", Style, Safe, |file, _, found| layout::plan(file.draft, found)),
    ("block-scalar", Style, Safe, |file, _, found| prose::plan(file.draft, file.options, found)),
    ("list-style", Style, Safe, |file, _, found| flow::plan(file.draft, file.options.flow_maps, found)),
    ("sort-list", Style, Safe, |file, rule, found| order::list(file.draft, rule, found)),
    ("order", Style, Safe, |file, rule, found| order::fields(file.draft, rule, found)),
    ("portable-tools", Mend, Review, |file, _, found| mend::values::tools(file.draft, found)),
    ("as-text", Mend, Review, |file, rule, found| mend::values::as_text(file.draft, rule, found)),
    ("portable-triggers", Mend, Review, |file, _, found| mend::values::triggers(file.draft, found)),
    ("portable-boolean", Mend, Review, |file, _, found| mend::values::booleans(file.draft, found)),
    ("portable-quotes", Mend, Review, |file, _, found| mend::values::quotes(file.draft, found)),
    ("portable-drop-empty", Mend, Review, |file, _, found| mend::values::drop_empty(file.draft, found)),
    ("portable-name", Mend, Review, |file, _, found| mend::names::name(file, found)),
    ("portable-file-name", Mend, Review, |file, _, found| mend::names::file_name(file, found)),
    ("spec-metadata", Mend, Review, |file, rule, found| mend::metadata::as_text(file.draft, rule, found)),
    ("spec-metadata", Mend, Review, |file, rule, found| mend::metadata::nest(file.draft, rule, found)),
];

/// Runs once for each key of a `fold`.
const FOLD_FIELD: &str = "fold-field";

/// A check that is not here is reported by a pass or by one of [`BETWEEN_FILES`].
const CHECKS: &[(&str, Check)] = &[
    ("declared", declared::check),
    ("flow-style", load::flow_style),
    ("dashes-in-frontmatter", load::dashes),
    ("file-name-case", load::file_name),
    ("misplaced-skill", load::misplaced),
    ("listing-truncated", listing::cut_text),
    ("triggers-truncated", listing::cut_triggers),
    ("vague-description", listing::vague),
    ("tag-in-description", listing::tag),
    ("angle-bracket", listing::angle_bracket),
    ("not-invocable", invocation::not_invocable),
    ("manual-only", invocation::manual_only),
    ("dead-paths", invocation::dead_paths),
    ("needs-fork", invocation::needs_fork),
    ("invalid-name", fields::invalid_name),
    ("name-mismatch", fields::name_mismatch),
    ("unknown-field", fields::unknown),
    ("non-spec-field", fields::non_spec),
    ("compatibility-not-text", fields::compatibility_type),
    ("wrong-type", fields::wrong_type),
    ("metadata-not-a-map", fields::metadata_type),
    ("field-in-metadata", fields::field_in_metadata),
    ("lossy-number", fields::lossy_number),
    ("tools-not-text", portability::tools_not_text),
    ("comma-in-tools", portability::comma_in_tools),
    ("blank-in-tool", portability::blank_in_tool),
    ("license-not-text", portability::license_not_text),
    ("triggers-not-a-list", portability::triggers),
    ("invalid-inputs", portability::inputs),
    ("empty-metadata", portability::empty_metadata),
    ("loose-boolean", portability::loose_boolean),
    ("python-raises", portability::python_raises),
    ("non-ascii-name", portability::non_ascii_name),
    ("reserved-word", portability::reserved_word),
    ("quoted-last-value", portability::quoted_last_value),
    ("missing-field", agent::missing),
    ("unknown-value", agent::unknown_value),
    ("ignored-field", agent::ignored),
    ("lookalike-name", names::lookalike),
    ("overrides-bundled", names::overrides_bundled),
    ("argument-placeholder", body::argument_placeholder),
    ("accidental-command", body::accidental_command),
    ("dead-link", body::dead_links),
    ("no-instructions", body::no_instructions),
    ("invisible-character", body::invisible_character),
    ("hook-shape", hooks::shape),
    ("misspelled-tool", near_miss::tools),
    ("misspelled-model", near_miss::model),
    ("glob-in-for", shell::glob_in_for),
    ("test-and-tail", shell::test_and_tail),
    ("abort-after-remove", shell::abort_after_remove),
    ("broken-link", structure::broken_links),
    ("nested-reference", structure::nested_references),
    ("tag-in-value", structure::tags),
    ("long-body", structure::long_body),
    ("reference-without-heading", structure::headless_references),
    ("unmentioned-count", structure::unmentioned_count),
    ("phase-without-gate", structure::phases),
    ("unconfirmed-destruction", structure::destructive),
    ("missing-shared-file", structure::shared_files),
    ("unmentioned-reference", structure::unmentioned_references),
    ("effect-claim", evidence::effect_claims),
    ("claim-without-reference", evidence::unreferenced_claims),
    ("claim-without-method", evidence::claims_without_method),
    ("evidence-path", evidence::bad_paths),
    ("stale-evidence", evidence::stale),
    ("empty-evidence-section", evidence::empty_sections),
    ("placeholder-url", evidence::placeholder_urls),
    ("ambiguous-evidence-path", evidence::wildcards),
];

/// The first two mark the skills that the others then leave out.
pub const BETWEEN_FILES: &[fn(&mut Project, &mut Collector)] = &[
    collision::mark_taken_names,
    collision::mark_shadowed,
    budget::check,
    similarity::check,
    collision::shared_prefixes,
    dependencies::check,
    strays::check,
    team::check,
];

pub fn check_for(rule: &Rule) -> Option<Check> {
    CHECKS.iter().find(|(name, _)| *name == rule.implementation()).map(|(_, check)| *check)
}

/// `None` for a rule that changes nothing.
pub fn grade_of(rule: &Rule) -> Option<Grade> {
    let (_, _, grade, _) = PASSES.iter().find(|(name, ..)| *name == rule.implementation())?;
    Some(if matches!(rule.action, Action::Respell { .. }) { Warning } else { *grade })
}

/// The phase of a pass's first step.
pub fn phase_of(rule: &Rule) -> Option<Phase> {
    PASSES.iter().find(|(name, ..)| *name == rule.implementation()).map(|(_, phase, ..)| *phase)
}

/// The passes that a user's `builtin` may name.
pub fn pass_names() -> impl Iterator<Item = &'static str> + Clone {
    let builtins =
        catalog::passes().iter().filter(|rule| matches!(rule.action, Action::Builtin { .. }));
    builtins.map(|rule| rule.id.as_str())
}

/// One step of one rule.
#[derive(Debug, Clone)]
pub struct Step {
    pub rule: Arc<Rule>,
    pub phase: Phase,
    pub grade: Grade,
    pub find: Find,
    /// For `lint`, a step that the user turned off still detects its fault.
    pub is_on: bool,
}

#[derive(Debug, Clone)]
pub struct Schedule {
    pub steps: Vec<Step>,
    pub options: Options,
}

impl Schedule {
    /// The steps of these rules in running order. Within a step, rules keep their order.
    pub fn new(rules: &[Arc<Rule>], is_on: impl Fn(&Rule) -> bool, options: Options) -> Self {
        let mut steps = Vec::new();
        for &(name, phase, grade, find) in PASSES {
            for rule in rules.iter().filter(|rule| options.target.includes(rule.target)) {
                let runs = match name {
                    FOLD_FIELD => one_for_each_key(rule),
                    _ if name == rule.implementation() => vec![Arc::clone(rule)],
                    _ => continue,
                };
                let (grade, is_on) = (grade_of(rule).unwrap_or(grade), is_on(rule));
                steps.extend(runs.into_iter().map(|rule| Step { rule, phase, grade, find, is_on }));
            }
        }
        let suggests =
            |rule: &&Arc<Rule>| rule.implementation() == "compress-description" && is_on(rule);
        let compression =
            rules.iter().find(suggests).map(|rule| Arc::new(Compression::new(Arc::clone(rule))));
        Self { steps, options: Options { compression, ..options } }
    }
}

fn one_for_each_key(rule: &Rule) -> Vec<Arc<Rule>> {
    let Action::Fold { from, into, template } = &rule.action else { return Vec::new() };
    let action = |key: &String| Action::Fold {
        from: vec![key.clone()],
        into: into.clone(),
        template: template.clone(),
    };
    from.iter().map(|key| Arc::new(Rule { action: action(key), ..rule.clone() })).collect()
}
