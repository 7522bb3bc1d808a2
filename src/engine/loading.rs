//! Compares how loaders treat a skill before and after its changes.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use super::Job;
use super::registry::check_for;
use crate::catalog;
use crate::catalog::{Effect, Loader, LoaderRole, Policy, Rule, RuleId, Target};
use crate::rewrite::{Revision, Stage};
use crate::rules::check::Check;
use crate::rules::wording::and_list;
use crate::rules::{Diagnostic, LintFile, Role, SkillsFolder, Subject};
use crate::syntax::Value;

/// The single-file checks that affect at least one loader, according to the loader table.
static LOADER_CHECKS: LazyLock<Vec<(Arc<Rule>, Check)>> = LazyLock::new(|| {
    POLICY.rules.iter().filter_map(|rule| Some((Arc::clone(rule), check_for(rule)?))).collect()
});

static POLICY: LazyLock<Arc<Policy>> = LazyLock::new(|| {
    let rules = catalog::checks().iter().filter(|rule| rule.loaders.affect_any());
    Arc::new(Policy { rules: rules.cloned().collect(), ..Policy::default() })
});

/// Runs `LOADER_CHECKS` on a readable skill.
pub fn faults(stage: Stage, job: &Job) -> Vec<Diagnostic> {
    // Standard input has no path, so assume that its folder matches its `name`.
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

/// Whether the style edits since the last verification would break the skill in a loader.
pub fn style_breaks_a_loader(revision: &Revision, job: &Job) -> bool {
    // Style edits change no value. They can only affect a loader by adding `---` to the text.
    let has_dashes = || revision.draft.slice(revision.draft.inner()).contains("---");
    let Some(verified) = revision.last_verified().filter(|_| job.kind.is_skill() && has_dashes())
    else {
        return false;
    };
    let [before, after] = [verified, revision.current()].map(|stage| faults(stage, job));
    // Ignore `quoted-last-value`, because the layout must not depend on line endings. Ignore
    // `flow-style`, because style edits never add it: what remains was nested in a value that
    // `flow-to-block` already reported.
    let is_exempt =
        |fault: &Diagnostic| fault.is(&RuleId::QuotedLastValue) || fault.is(&RuleId::FlowStyle);
    let after = after.iter().filter(|fault| !is_exempt(fault));
    !regressions(before.iter(), after).is_empty()
}

impl Regression {
    /// Says which loaders are affected, why, and how to avoid it.
    pub fn sentence(&self, fault: &Diagnostic, target: Target) -> String {
        let names: Vec<&str> = self.loaders.iter().map(|loader| loader.name.as_str()).collect();
        let harm = if self.effect == Effect::Fails { "reject the skill" } else { "misread it" };
        let fixes_it = |pass: &Arc<Rule>| {
            pass.target == Target::Portable && pass.reports.as_ref() == Some(&self.rule.id)
        };
        let remedy = if catalog::passes().iter().any(fixes_it) && !target.includes(Target::Portable)
        {
            "`--target portable` fixes that too."
        } else {
            &self.rule.help
        };
        format!(" After this change, {} will {harm}: {}. {remedy}", and_list(&names), fault.message)
    }
}

/// Returns the diagnostic with its consequence and fix added to the help, or `None` if the problem
/// does not break any of the target's loaders.
pub fn for_target(fault: Diagnostic, target: Target) -> Option<Diagnostic> {
    let rule = catalog::check(fault.rule.as_ref()?)?;
    let stops_a_validator = target == Target::Spec && rule.loaders.stops(LoaderRole::Validator);
    // Other programs use skills-ref as their parser, so its `flow-style` errors count too. Its
    // errors about extra keys do not, because those programs ignore such keys.
    if !(rule.stops_an_agent() || stops_a_validator || rule.id == RuleId::FlowStyle) {
        return None;
    }
    let remedy = if fault.help.is_empty() { &rule.help } else { &fault.help };
    let help = format!("{} {remedy}", rule.consequence);
    Some(fault.help(help))
}
