//! Decides which rules run on a file and with which severity, from the flags and `skillfmt.toml`.

use std::collections::{HashMap, HashSet};
use std::num::NonZero;
use std::sync::Arc;

use serde_spanned::Spanned;

use super::LintOptions;
use crate::catalog::{FailOn, Policy, Purpose, Rule, RuleId, Severity, Target};
use crate::engine::{Depth, Phase, Schedule};
use crate::rules::check::Check;
use crate::rules::project::similarity;
use crate::rules::wording::did_you_mean;
use crate::rules::{DescriptionStyle, Options};
use crate::workspace::config::{Config, ConfigError};
use crate::{catalog, engine};

const DEFAULT_OVERLAP: f64 = 0.5;

/// The rules and settings of a run under one configuration.
pub struct Setup {
    pub config: Arc<Config>,
    /// `config` with this run's target applied.
    pub targeted: Arc<Config>,
    pub policy: Arc<Policy>,
    pub depth: Depth,
    /// The enabled checks that look at one file at a time, each with its function.
    pub checks: Vec<(Arc<Rule>, Check)>,
}

/// Looks up the names of rules and groups.
struct Names<'a> {
    config: &'a Config,
    all: Vec<Arc<Rule>>,
}

impl Names<'_> {
    fn ids(&self, name: &str) -> Result<Vec<RuleId>, String> {
        let matching = self
            .all
            .iter()
            .filter(|rule| name == "all" || rule.group == name || rule.is_called(name));
        let ids: Vec<RuleId> = matching.map(|rule| rule.id.clone()).collect();
        if ids.is_empty() && name != catalog::OWN_GROUP {
            let known = self.all.iter().flat_map(|rule| [rule.id.as_str(), rule.group]);
            return Err(format!(
                "no rule or group is called `{name}`{}",
                did_you_mean(name, known)
            ));
        }
        Ok(ids)
    }

    fn in_flags(&self, names: &[String]) -> Result<HashSet<RuleId>, ConfigError> {
        let ids: Result<Vec<_>, _> =
            names.iter().map(|name| self.ids(name).map_err(ConfigError::new)).collect();
        Ok(ids?.into_iter().flatten().collect())
    }

    fn in_file<'n>(
        &self,
        names: impl IntoIterator<Item = &'n Spanned<String>>,
    ) -> Result<HashSet<RuleId>, ConfigError> {
        let find = |name: &Spanned<String>| {
            self.ids(name.get_ref()).map_err(|message| self.config.error(name.span(), message))
        };
        Ok(names
            .into_iter()
            .map(find)
            .collect::<Result<Vec<_>, _>>()?
            .into_iter()
            .flatten()
            .collect())
    }

    /// Reads the `lint.severity` table. An entry for one rule overrides an entry for its whole
    /// group.
    fn severities(&self) -> Result<HashMap<RuleId, Severity>, ConfigError> {
        let entries = self
            .config
            .lint()
            .severity
            .iter()
            .map(|(name, severity)| Ok((self.in_file([name])?, *severity)));
        let mut entries: Vec<_> = entries.collect::<Result<_, ConfigError>>()?;
        entries.sort_by_key(|(ids, _)| std::cmp::Reverse(ids.len()));
        Ok(entries
            .into_iter()
            .flat_map(|(ids, severity)| ids.into_iter().map(move |id| (id, severity)))
            .collect())
    }
}

impl Setup {
    pub fn new(config: Arc<Config>, options: &LintOptions) -> Result<Self, ConfigError> {
        let targeted = config.for_lint(options.target)?;
        let names = Names { config: &config, all: all_rules(&config) };
        let settings = config.lint();
        let (flagged, configured) =
            (names.in_flags(&options.select)?, names.in_file(&settings.select)?);
        let mut disabled = names.in_flags(&options.disable)?;
        disabled
            .extend(names.in_file(&settings.disable)?.into_iter().filter(|_| !options.exhaustive));
        let has = |names: &[String], id: &RuleId| names.iter().any(|name| name == id.as_str());
        disabled.retain(|id| !has(&options.select, id) || has(&options.disable, id));
        let selected = if options.select.is_empty() { configured } else { flagged };
        let severities = names.severities()?;
        let selects = !options.select.is_empty() || !settings.select.is_empty();
        let is_on = |rule: &&Arc<Rule>| {
            let is_default = !catalog::OPTIONAL_GROUPS.contains(&rule.group)
                || rule.id == RuleId::LongBody
                || severities.contains_key(&rule.id);
            !disabled.contains(&rule.id)
                && if selects { selected.contains(&rule.id) } else { is_default }
        };
        let fail_on = options.fail_on.or(settings.fail_on).unwrap_or_default();
        let all_notes = options.notes || settings.notes == Some(true) || fail_on == FailOn::Note;
        let is_tuned = options.overlap.is_some() || settings.overlap.is_some();
        let is_asked_for = |id: &RuleId| {
            all_notes
                || selected.contains(id)
                || (is_tuned && *id == similarity::RULE)
                || (settings.body_tokens.is_some() && *id == RuleId::LongBody)
        };
        let policy = Policy {
            rules: names.all.iter().filter(is_on).cloned().collect(),
            asked_for: names.all.iter().map(|rule| rule.id.clone()).filter(is_asked_for).collect(),
            context_tokens: options.context_tokens.or(settings.context_tokens.map(NonZero::get)),
            body_tokens: settings.body_tokens.map(NonZero::get),
            formatters_target: config.schedule().options.target,
            overlap: overlap(&config, options)?,
            target: targeted.schedule().options.target,
            exhaustive: options.exhaustive,
            purpose: options.purpose,
            fail_on,
            severities,
        };
        let worthwhile =
            policy.rules.iter().filter(|rule| policy.could_show(rule, Severity::Error));
        let checks = worthwhile
            .filter_map(|rule| Some((Arc::clone(rule), engine::check_for(rule)?)))
            .collect();
        let depth = depth(&policy, targeted.schedule());
        Ok(Self { config, targeted, policy: Arc::new(policy), checks, depth })
    }
}

/// Decides whether `lint` runs the style passes. They are slow, so they are skipped unless they
/// could affect the reported findings.
fn depth(policy: &Policy, schedule: &Schedule) -> Depth {
    let Options { target, description_style, wrap_width, .. } = schedule.options;
    let mut style_steps = schedule.steps.iter().filter(|step| step.phase == Phase::Style);
    let is_shown = policy.purpose == Purpose::Editor
        || policy.wanted(&RuleId::FlowStyle, Severity::Error).is_some()
        || style_steps.any(|step| policy.wanted(&step.rule.id, Severity::Note).is_some());
    let may_change_length = description_style != DescriptionStyle::Keep || wrap_width > 0;
    if is_shown || may_change_length || target.includes(Target::Portable) {
        Depth::All
    } else {
        Depth::WithoutStyle
    }
}

/// The user's own rules come first, so that they win over a shipped check with the same id.
fn all_rules(config: &Config) -> Vec<Arc<Rule>> {
    let (own, passes): (Vec<_>, Vec<_>) =
        config.enabled_rules().partition(|rule| rule.group == catalog::OWN_GROUP);
    own.into_iter().chain(catalog::checks()).chain(passes).cloned().collect()
}

fn overlap(config: &Config, options: &LintOptions) -> Result<f64, ConfigError> {
    let is_share = |share: f64| share > 0.0 && share <= 1.0;
    let message = || "overlap must be above 0 and at most 1".to_owned();
    match (options.overlap, &config.lint().overlap) {
        (Some(share), _) if !is_share(share) => Err(ConfigError::new(message())),
        (_, Some(share)) if !is_share(*share.get_ref()) => {
            Err(config.error(share.span(), message()))
        }
        (flag, setting) => {
            Ok(flag.or(setting.as_ref().map(|share| *share.get_ref())).unwrap_or(DEFAULT_OVERLAP))
        }
    }
}
