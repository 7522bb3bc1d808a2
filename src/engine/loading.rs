//! What the loaders make of a skill before and after its changes.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use super::driver::Job;
use super::registry::check_for;
use crate::catalog;
use crate::catalog::{Effect, Loader, LoaderRole, Policy, Rule, Severity, Target};
use crate::rewrite::{Draft, Revision};
use crate::rules::check::{Check, portability};
use crate::rules::wording::and_list;
use crate::rules::{Diagnostic, Entry, Role, SkillsFolder, Subject};
use crate::syntax::Value;

/// The checks that some loader minds.
static MINDED: LazyLock<Vec<(Arc<Rule>, Check)>> = LazyLock::new(|| {
    let rules = catalog::checks().iter().filter(|rule| !rule.loaders.0.is_empty());
    rules.filter_map(|rule| Some((Arc::clone(rule), check_for(rule)?))).collect()
});

static POLICY: LazyLock<Arc<Policy>> =
    LazyLock::new(|| Arc::new(Policy { rules: catalog::checks().to_vec(), ..Policy::default() }));

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum When {
    /// Before the edits that are not yet verified.
    BeforeEdits,
    Now,
}

/// What the checks that loaders mind find in a readable skill.
pub fn faults(revision: &Revision, job: &Job, when: When) -> Vec<Diagnostic> {
    // Standard input is taken to lie where its name says.
    let name = revision.draft.value_of("name").and_then(Value::scalar).unwrap_or_default();
    let path = job.path.map_or_else(|| PathBuf::from(name).join("SKILL.md"), PathBuf::from);
    let entry = Entry {
        skills_folder: Arc::new(SkillsFolder::of_its_own(&path)),
        real: path.clone(),
        path,
        kind: job.kind,
        role: Role::Named,
        policy: Arc::clone(&POLICY),
    };
    let subject = Subject::new(&entry, revision, true, &job.schedule.options, job.disk);
    let subject = if when == When::Now { subject } else { subject.before_edits() };
    let mut faults = Vec::new();
    for (rule, check) in MINDED.iter() {
        faults.extend(check(&subject, rule).into_iter().flatten().map(|one| one.of(&rule.id)));
    }
    faults
}

fn rule(id: &str) -> Option<&'static Rule> {
    POLICY.rule(id).map(AsRef::as_ref)
}

fn broken_rules<'a>(faults: impl Iterator<Item = &'a Diagnostic>) -> Vec<&'static Rule> {
    let ids = faults
        .filter(|fault| !fault.is_house_rule)
        .flat_map(|fault| [Some(fault.rule.as_str()), fault.also]);
    ids.flatten().filter_map(rule).collect()
}

/// A fault that leaves these loaders worse off than they were.
pub struct Cost {
    pub rule: &'static Rule,
    effect: Effect,
    loaders: Vec<&'static Loader>,
}

pub fn costs<'a>(
    before: impl Iterator<Item = &'a Diagnostic>,
    after: impl Iterator<Item = &'a Diagnostic>,
) -> Vec<Cost> {
    let (before, after) = (broken_rules(before), broken_rules(after));
    let mut costs: Vec<Cost> = Vec::new();
    for loader in catalog::loaders() {
        let (effect, deciding) = loader.judge(&after);
        let Some(&rule) = deciding.first() else { continue };
        if effect == Effect::Unknown || effect <= loader.judge(&before).0 {
            continue;
        }
        match costs.iter_mut().find(|cost| cost.rule.id == rule.id && cost.effect == effect) {
            Some(cost) => cost.loaders.push(loader),
            None => costs.push(Cost { rule, effect, loaders: vec![loader] }),
        }
    }
    costs
}

/// Whether the unverified edits, which are of style alone, cost a loader.
pub fn style_costs(revision: &Revision, job: &Job) -> bool {
    // Style changes no value, and of the spellings that a loader minds it can only add `---`.
    let has_dashes = |draft: &Draft| draft.slice(draft.inner()).contains("---");
    if !job.kind.is_skill() || revision.last_verified().is_none() || !has_dashes(&revision.draft) {
        return false;
    }
    let [before, after] = [When::BeforeEdits, When::Now].map(|when| faults(revision, job, when));
    // Line endings never decide the layout. And style adds no flow: what is left of it was
    // inside a value that `flow-to-block` spoke for.
    let exempt = [portability::QUOTED_LAST_VALUE, "flow-style"];
    let after = after.iter().filter(|fault| !exempt.contains(&fault.rule.as_str()));
    !costs(before.iter(), after).is_empty()
}

impl Cost {
    /// Which loaders, why, and how to avoid it.
    pub fn sentence(&self, fault: &Diagnostic, target: Target) -> String {
        let names: Vec<&str> = self.loaders.iter().map(|loader| loader.name.as_str()).collect();
        let harm = if self.effect == Effect::Fails { "reject the skill" } else { "misread it" };
        let mends = |pass: &Arc<Rule>| {
            pass.target == Target::Portable && pass.reports.as_ref() == Some(&self.rule.id)
        };
        let remedy = if catalog::passes().iter().any(mends) && !target.includes(Target::Portable) {
            "`--target portable` mends that too."
        } else {
            &self.rule.help
        };
        format!(" Afterwards {} will {harm}: {}. {remedy}", and_list(&names), fault.message)
    }
}

/// How much a fault that is left matters to a target. `None` if it stops none of its loaders.
pub fn severity(fault: &Diagnostic, target: Target) -> Option<Severity> {
    let rule = rule(&fault.rule)?;
    if rule.stops_an_agent() {
        return Some(Severity::Error);
    }
    if target == Target::Spec && rule.loaders.stops(LoaderRole::Validator) {
        return Some(rule.severity_for(target));
    }
    // skills-ref is also the parser of other programs, which do not mind a key that it has no use for.
    if rule.id == "flow-style" { Some(Severity::Warning) } else { None }
}

/// The fault with its rule's consequence and remedy as its help.
pub fn explained(fault: Diagnostic) -> Diagnostic {
    let Some(rule) = rule(&fault.rule) else { return fault };
    let remedy = if fault.help.is_empty() { &rule.help } else { &fault.help };
    let help = format!("{} {remedy}", rule.consequence);
    fault.help(help)
}
