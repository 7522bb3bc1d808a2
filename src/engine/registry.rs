//! Lists every built-in rule, in the order in which they run.

use std::sync::Arc;

use crate::catalog;
use crate::catalog::{Action, Implementation, Rule, RuleId};
use crate::rules::check::{
    Check, agent, body, calls, declared, evidence, fields, hooks, hosts, invocation, listing, load,
    names, near_miss, needs, portability, schema, shell, structure,
};
use crate::rules::migrate::{fold, nest, rename};
use crate::rules::project::{
    Collector, Project, budget, collision, dependencies, plugins, similarity, strays, team,
};
use crate::rules::repair::{
    blanks, brackets, duplicates, fence, introduce, pasted, restore, rich_text, values,
};
use crate::rules::style::{flow, layout, order, prose};
use crate::rules::{Context, Diagnostic, Options, mend, slips};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    Fences,
    /// Makes the YAML between the `---` lines readable.
    Repair,
    /// Restores text that YAML reads differently from how it was typed. The checks of `lint` see
    /// the result of this phase.
    Restore,
    Migrate,
    /// Changes only the layout. These steps are verified together at the end, so a step must not
    /// rely on values parsed from the text that earlier style steps produced.
    Style,
    /// Applies the fixes that `--target` asks for. They need a normalised layout, so the style
    /// steps run both before and after them.
    Mend,
}

/// How a formatter rule behaves with `--safe`. A test checks that this agrees with the `Safety` of
/// the rule's operations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grade {
    /// The rule runs, but skips each change that needs review.
    Safe,
    Review,
    /// The rule changes nothing, but warns about what it would change.
    Warning,
}

type Find = fn(&Context, &Rule, &mut Vec<Diagnostic>);

use {Grade::*, Implementation::*, Phase::*};

/// The formatter's steps, in running order. The text is parsed again after each change.
#[rustfmt::skip]
const PASSES: &[(Implementation, Phase, Grade, Find)] = &[
    (Builtin(RuleId::StripPrefix), Fences, Safe, |file, _, found| fence::strip_prefix(file.draft, found)),
    (Builtin(RuleId::GuessFence), Fences, Review, |file, _, found| fence::add(file.draft, found)),
    (Builtin(RuleId::RepairFence), Fences, Safe, |file, _, found| fence::mend(file.draft, found)),
    (Builtin(RuleId::GuessFence), Fences, Review, |file, _, found| fence::unwrap(file.draft, found)),
    (Builtin(RuleId::GuessFence), Fences, Review, |file, _, found| fence::move_title(file.draft, found)),
    (Builtin(RuleId::RepairFence), Fences, Safe, |file, _, found| fence::move_comments(file.draft, found)),
    (Builtin(RuleId::AddFrontmatter), Fences, Review, |file, _, found| introduce::frontmatter(file.draft, found)),
    (Builtin(RuleId::RichText), Repair, Review, |file, _, found| rich_text::unescape(file.draft, found)),
    (Builtin(RuleId::SplitKey), Repair, Review, |file, _, found| slips::restore(file.draft, false, found)),
    (Builtin(RuleId::RestoreField), Repair, Review, |file, _, found| slips::restore(file.draft, true, found)),
    (Builtin(RuleId::RepairValue), Repair, Safe, |file, _, found| blanks::fix_spaces(file.draft, found)),
    (Builtin(RuleId::CloseBracket), Repair, Review, |file, _, found| brackets::close_brackets(file.draft, found)),
    (Builtin(RuleId::RepairValue), Repair, Safe, |file, _, found| values::indent_values(file.draft, found)),
    (Builtin(RuleId::RepairValue), Repair, Safe, |file, _, found| values::respell_values(file.draft, found)),
    (Builtin(RuleId::DropDuplicate), Repair, Safe, |file, _, found| duplicates::plan(file.draft, found)),
    (Builtin(RuleId::RestoreText), Restore, Safe, |file, _, found| restore::plan(file.draft, found)),
    (Rename, Migrate, Review, |file, rule, found| rename::plan(file, rule, found)),
    (Builtin(RuleId::RestoreText), Migrate, Safe, |file, _, found| restore::after_new_key(file, found)),
    (Builtin(RuleId::RestoreText), Migrate, Safe, |file, _, found| pasted::object(file.draft, found)),
    (Builtin(RuleId::AddName), Migrate, Review, |file, _, found| introduce::name(file, found)),
    (Builtin(RuleId::RestoreText), Migrate, Safe, |file, _, found| restore::after_new_key(file, found)),
    (Fold, Migrate, Review, fold::inline_list),
    (FoldField, Migrate, Review, fold::field),
    (Move, Migrate, Review, |file, rule, found| nest::plan(file.draft, rule, found)),
    // `Layout` comes first, because the later style steps expect a normalised layout.
    (Builtin(RuleId::Layout), Style, Safe, |file, _, found| layout::plan(file.draft, found)),
    (Builtin(RuleId::BlockScalar), Style, Safe, |file, _, found| prose::plan(file.draft, file.options, found)),
    (ListStyle, Style, Safe, |file, _, found| flow::plan(file.draft, file.options.flow_maps, found)),
    (SortList, Style, Safe, |file, rule, found| order::list(file.draft, rule, found)),
    (Order, Style, Safe, |file, rule, found| order::fields(file.draft, rule, found)),
    (Builtin(RuleId::PortableTools), Mend, Review, |file, _, found| mend::values::tools(file.draft, found)),
    (AsText, Mend, Review, |file, rule, found| mend::values::as_text(file.draft, rule, found)),
    (Builtin(RuleId::PortableTriggers), Mend, Review, |file, _, found| mend::values::triggers(file.draft, found)),
    (Builtin(RuleId::PortableBoolean), Mend, Review, |file, _, found| mend::values::booleans(file.draft, found)),
    (Builtin(RuleId::PortableQuotes), Mend, Review, |file, _, found| mend::values::quotes(file.draft, found)),
    (Builtin(RuleId::PortableDropEmpty), Mend, Review, |file, _, found| mend::values::drop_empty(file.draft, found)),
    (Builtin(RuleId::PortableAgent), Mend, Review, |file, _, found| mend::agent::convert(file.draft, found)),
    (Builtin(RuleId::PortableName), Mend, Review, |file, _, found| mend::names::name(file, found)),
    (Builtin(RuleId::PortableFileName), Mend, Review, |file, _, found| mend::names::file_name(file, found)),
    (Builtin(RuleId::SpecMetadata), Mend, Review, |file, rule, found| mend::metadata::as_text(file.draft, rule, found)),
    (Builtin(RuleId::SpecMetadata), Mend, Review, |file, rule, found| mend::metadata::nest(file.draft, rule, found)),
];

/// The lint rules that look at one file, each with its function. The remaining rules are declared
/// in TOML, or reported by a formatter step or by one of [`BETWEEN_FILES`].
const CHECKS: &[(RuleId, Check)] = &[
    (RuleId::FlowStyle, load::flow_style),
    (RuleId::DashesInFrontmatter, load::dashes),
    (RuleId::FileNameCase, load::file_name),
    (RuleId::MisplacedSkill, load::misplaced),
    (RuleId::ListingTruncated, listing::cut_text),
    (RuleId::TriggersTruncated, listing::cut_triggers),
    (RuleId::VagueDescription, listing::vague),
    (RuleId::TagInDescription, listing::tag),
    (RuleId::AngleBracket, listing::angle_bracket),
    (RuleId::NotInvocable, invocation::not_invocable),
    (RuleId::ManualOnly, invocation::manual_only),
    (RuleId::ManualOnlyIgnored, hosts::manual_only_ignored),
    (RuleId::RejectedByAgent, hosts::rejections),
    (RuleId::DeadPaths, invocation::dead_paths),
    (RuleId::NeedsFork, invocation::needs_fork),
    (RuleId::InvalidName, fields::invalid_name),
    (RuleId::NameMismatch, fields::name_mismatch),
    (RuleId::UnknownField, fields::unknown),
    (RuleId::NonSpecField, fields::non_spec),
    (RuleId::CompatibilityNotText, fields::compatibility_type),
    (RuleId::WrongType, fields::wrong_type),
    (RuleId::MetadataNotAMap, fields::metadata_type),
    (RuleId::FieldInMetadata, fields::field_in_metadata),
    (RuleId::LossyNumber, fields::lossy_number),
    (RuleId::ToolsNotText, portability::tools_not_text),
    (RuleId::CommaInTools, portability::comma_in_tools),
    (RuleId::BlankInTool, portability::blank_in_tool),
    (RuleId::LicenseNotText, portability::license_not_text),
    (RuleId::TriggersNotAList, portability::triggers),
    (RuleId::InvalidInputs, portability::inputs),
    (RuleId::EmptyMetadata, portability::empty_metadata),
    (RuleId::LooseBoolean, portability::loose_boolean),
    (RuleId::PythonRaises, portability::python_raises),
    (RuleId::DateInMetadata, portability::date_in_metadata),
    (RuleId::NonAsciiName, portability::non_ascii_name),
    (RuleId::ReservedWord, portability::reserved_word),
    (RuleId::QuotedLastValue, portability::quoted_last_value),
    (RuleId::MissingField, agent::missing),
    (RuleId::UnknownValue, agent::unknown_value),
    (RuleId::IgnoredField, agent::ignored),
    (RuleId::RejectedAgent, schema::rejected),
    (RuleId::ForeignModel, schema::foreign_model),
    (RuleId::LookalikeName, names::lookalike),
    (RuleId::OverridesBundled, names::overrides_bundled),
    (RuleId::ArgumentPlaceholder, body::argument_placeholder),
    (RuleId::AccidentalCommand, body::accidental_command),
    (RuleId::DeadLink, needs::links::dead),
    (RuleId::OutsidePlugin, needs::links::outside_plugin),
    (RuleId::OutsideSkill, needs::links::outside_skill),
    (RuleId::MissingFile, needs::files::missing),
    (RuleId::NotExecutable, needs::files::not_executable),
    (RuleId::InstallPath, needs::files::install_path),
    (RuleId::UnprefixedAgent, calls::unprefixed_agent),
    (RuleId::UnapprovedCommand, calls::unapproved_command),
    (RuleId::NoInstructions, body::no_instructions),
    (RuleId::InvisibleCharacter, body::invisible_character),
    (RuleId::HookShape, hooks::shape),
    (RuleId::MisspelledTool, near_miss::tools),
    (RuleId::MisspelledModel, near_miss::model),
    (RuleId::GlobInFor, shell::glob_in_for),
    (RuleId::TestAndTail, shell::test_and_tail),
    (RuleId::AbortAfterRemove, shell::abort_after_remove),
    (RuleId::BrokenLink, structure::broken_links),
    (RuleId::NestedReference, structure::nested_references),
    (RuleId::TagInValue, structure::tags),
    (RuleId::LongBody, structure::long_body),
    (RuleId::ReferenceWithoutHeading, structure::headless_references),
    (RuleId::UnmentionedCount, structure::unmentioned_count),
    (RuleId::PhaseWithoutGate, structure::phases),
    (RuleId::UnconfirmedDestruction, structure::destructive),
    (RuleId::MissingSharedFile, structure::shared_files),
    (RuleId::UnmentionedReference, structure::unmentioned_references),
    (RuleId::EffectClaim, evidence::effect_claims),
    (RuleId::ClaimWithoutReference, evidence::unreferenced_claims),
    (RuleId::ClaimWithoutMethod, evidence::claims_without_method),
    (RuleId::EvidencePath, evidence::bad_paths),
    (RuleId::StaleEvidence, evidence::stale),
    (RuleId::EmptyEvidenceSection, evidence::empty_sections),
    (RuleId::PlaceholderUrl, evidence::placeholder_urls),
    (RuleId::AmbiguousEvidencePath, evidence::wildcards),
];

/// The checks that compare files. The three `mark_` functions must come first, because they record
/// which skills do not load, and the later checks skip those skills.
pub const BETWEEN_FILES: &[fn(&mut Project, &mut Collector)] = &[
    plugins::mark_skills,
    collision::mark_taken_names,
    collision::mark_shadowed,
    budget::check,
    similarity::check,
    collision::shared_prefixes,
    dependencies::check,
    strays::check,
    plugins::check_manifests,
    team::check,
];

pub fn check_for(rule: &Rule) -> Option<Check> {
    match rule.implementation() {
        Declared => Some(declared::check),
        Builtin(wanted) => CHECKS.iter().find(|(id, _)| *id == wanted).map(|(_, check)| *check),
        _ => None,
    }
}

fn first_step(rule: &Rule) -> Option<(Phase, Grade)> {
    let wanted = rule.implementation();
    PASSES.iter().find(|(name, ..)| *name == wanted).map(|&(_, phase, grade, _)| (phase, grade))
}

/// How this formatter rule behaves with `--safe`. Returns `None` for any other rule.
pub fn grade_of(rule: &Rule) -> Option<Grade> {
    let (_, grade) = first_step(rule)?;
    Some(if matches!(rule.action, Action::Respell { .. }) { Warning } else { grade })
}

/// The phase in which the first step of this formatter rule runs.
pub fn phase_of(rule: &Rule) -> Option<Phase> {
    Some(first_step(rule)?.0)
}

/// The ids of the built-in formatter rules that a rule in `skillfmt.toml` can name as its action.
pub fn pass_names() -> impl Iterator<Item = &'static str> + Clone {
    let builtins =
        catalog::passes().iter().filter(|rule| matches!(rule.action, Action::Builtin { .. }));
    builtins.map(|rule| rule.id.as_str())
}

/// One step of a formatter rule. A rule can have several steps, in different phases.
#[derive(Debug, Clone)]
pub struct Step {
    pub rule: Arc<Rule>,
    pub phase: Phase,
    pub grade: Grade,
    pub find: Find,
    /// False if the user turned the rule off. `lint` still runs the step, to report what it finds.
    pub is_on: bool,
}

impl Step {
    /// Whether this is a built-in step that adds, renames or moves keys to suit the known loaders.
    pub fn migrates_keys(&self) -> bool {
        let is_migration = self.phase == Migrate && self.grade != Safe;
        self.rule.group == catalog::FORMAT_GROUP
            && (is_migration || self.rule.id == RuleId::SpecMetadata)
    }
}

#[derive(Debug, Clone)]
pub struct Schedule {
    pub steps: Vec<Step>,
    pub options: Options,
}

impl Schedule {
    /// Puts the steps of `rules` in the order of `PASSES`. Rules that use the same entry of
    /// `PASSES` stay in the given order.
    pub fn new(rules: &[Arc<Rule>], is_on: impl Fn(&Rule) -> bool, options: Options) -> Self {
        let mut steps = Vec::new();
        for &(ref name, phase, grade, find) in PASSES {
            for rule in rules.iter().filter(|rule| options.target.includes(rule.target)) {
                let runs = match name {
                    FoldField => one_for_each_key(rule),
                    _ if *name == rule.implementation() => vec![Arc::clone(rule)],
                    _ => continue,
                };
                let (grade, is_on) = (grade_of(rule).unwrap_or(grade), is_on(rule));
                steps.extend(runs.into_iter().map(|rule| Step { rule, phase, grade, find, is_on }));
            }
        }
        let suggests = |rule: &Arc<Rule>| {
            rule.implementation() == Builtin(RuleId::CompressDescription) && is_on(rule)
        };
        let suggests_cuts = rules.iter().any(suggests);
        Self { steps, options: Options { suggests_cuts, ..options } }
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
