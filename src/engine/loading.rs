//! Compares how loaders (the programs that read skills) treat a skill before and after formatting.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use super::Job;
use super::registry::check_for;
use crate::catalog;
use crate::catalog::{Effect, Loader, LoaderRole, Policy, Rule, RuleId, Target};
use crate::rewrite::{Revision, Stage};
use crate::rules::check::Check;
use crate::rules::wording::{and_list, uncapitalized};
use crate::rules::{Diagnostic, LintFile, Role, SkillsFolder, Subject};
use crate::syntax::Value;

/// The single-file lint rules that find problems which affect at least one program that loads
/// skills, according to `rules/loaders.toml`.
static LOADER_CHECKS: LazyLock<Vec<(Arc<Rule>, Check)>> = LazyLock::new(|| {
    POLICY.rules.iter().filter_map(|rule| Some((Arc::clone(rule), check_for(rule)?))).collect()
});

static POLICY: LazyLock<Arc<Policy>> = LazyLock::new(|| {
    let rules = catalog::checks().iter().filter(|rule| rule.loaders.affect_any());
    Arc::new(Policy { rules: rules.cloned().collect(), ..Policy::default() })
});

/// Runs `LOADER_CHECKS` on a readable skill.
pub fn faults(stage: Stage, job: &Job) -> Vec<Diagnostic> {
    // Standard input has no path, so assume that the skill's folder is named after its `name`.
    let name = stage.draft.value_of("name").and_then(Value::scalar).unwrap_or_default();
    let path = job.path.map_or_else(|| PathBuf::from(name).join("SKILL.md"), PathBuf::from);
    let entry = LintFile {
        skills_folder: Arc::new(SkillsFolder::of_its_own(&path)),
        real: path.clone(),
        path,
        kind: job.kind,
        role: Role::Named,
        policy: Arc::clone(&POLICY),
    };
    let subject = Subject::new(&entry, stage, true, &job.schedule.options, job.disk);
    let mut faults = Vec::new();
    for (rule, check) in LOADER_CHECKS.iter() {
        faults
            .extend(check(&subject, rule).into_iter().flatten().map(|one| one.of(rule.id.clone())));
    }
    faults
}

fn broken_rules<'a>(faults: impl Iterator<Item = &'a Diagnostic>) -> Vec<&'static Rule> {
    faults.flat_map(Diagnostic::broken_rules).filter_map(catalog::check).collect()
}

/// A problem that makes the skill work less well in these loaders than it did before.
pub struct Regression {
    pub rule: &'static Rule,
    effect: Effect,
    loaders: Vec<&'static Loader>,
}

pub fn regressions<'a>(
    before: impl Iterator<Item = &'a Diagnostic>,
    after: impl Iterator<Item = &'a Diagnostic>,
) -> Vec<Regression> {
    let (before, after) = (broken_rules(before), broken_rules(after));
    let mut regressions: Vec<Regression> = Vec::new();
    for loader in catalog::loaders() {
        let (effect, deciding) = loader.judge(&after);
        let Some(&rule) = deciding.first() else { continue };
        if effect == Effect::Unknown || effect <= loader.judge(&before).0 {
            continue;
        }
        match regressions
            .iter_mut()
            .find(|regression| regression.rule.id == rule.id && regression.effect == effect)
        {
            Some(regression) => regression.loaders.push(loader),
            None => regressions.push(Regression { rule, effect, loaders: vec![loader] }),
        }
    }
    regressions
}

/// Whether the style edits since the last verification break the skill in some program.
pub fn style_breaks_a_loader(revision: &Revision, job: &Job) -> bool {
    // Style edits change no value, so they can do harm only through a `---` inside the frontmatter,
    // which some programs treat as its end. Without one, skip the slow comparison.
    let has_dashes = || revision.draft.slice(revision.draft.inner()).contains("---");
    let Some(verified) = revision.last_verified().filter(|_| job.kind.is_skill() && has_dashes())
    else {
        return false;
    };
    let [before, after] = [verified, revision.current()].map(|stage| faults(stage, job));
    // Ignore `quoted-last-value`: it occurs only with CRLF, and LF and CRLF files must get the same
    // layout. Ignore `flow-style` too: style edits never add `[...]` or `{...}`, so a new finding
    // is about a nested one that was there before.
    let is_exempt =
        |fault: &Diagnostic| fault.is(&RuleId::QuotedLastValue) || fault.is(&RuleId::FlowStyle);
    let after = after.iter().filter(|fault| !is_exempt(fault));
    !regressions(before.iter(), after).is_empty()
}

impl Regression {
    /// Says which loaders are affected, why, and how to avoid it.
    pub fn sentence(&self, fault: &Diagnostic, target: Target) -> String {
        let names: Vec<&str> = self.loaders.iter().map(|loader| loader.name.as_str()).collect();
        let harm = if self.effect == Effect::Fails { "be unable to use" } else { "misread" };
        let fixes_it = |pass: &&Arc<Rule>| {
            pass.target == Target::Portable && pass.reports.as_ref() == Some(&self.rule.id)
        };
        let remedy = match catalog::passes().iter().find(fixes_it) {
            Some(pass) if !target.includes(Target::Portable) => {
                format!("add `--target portable`, which {}", uncapitalized(&pass.message))
            }
            _ => uncapitalized(fault.help_or_default(self.rule)),
        };
        let (names, cause) = (and_list(&names), &fault.message);
        format!(
            " The change has a side effect: {names} will {harm} the skill, because {cause}. To avoid that, {remedy}"
        )
    }
}

/// Returns `fault` with help that says what goes wrong and how to fix it. Returns `None` if the
/// problem does not break the skill in any program that `target` covers.
pub fn for_target(fault: Diagnostic, target: Target) -> Option<Diagnostic> {
    let rule = catalog::check(fault.rule.as_ref()?)?;
    let stops_a_validator = target == Target::Spec && rule.loaders.stops(LoaderRole::Validator);
    // `flow-style` always counts, because the validator skills-ref rejects it and other programs
    // parse skills with skills-ref. Those programs do not run its check for extra keys.
    if !(rule.stops_an_agent() || stops_a_validator || rule.id == RuleId::FlowStyle) {
        return None;
    }
    let remedy = fault.help_or_default(rule);
    let help = format!("{} {remedy}", rule.consequence);
    Some(fault.help(help))
}
