//! Decides the severity of each diagnostic and whether it is shown. All commands use this.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Diagnostic, Options};
use crate::catalog::{LoaderRole, Policy, Purpose, Rule, RuleId, Severity, Target};
use crate::syntax::Document;

/// A diagnostic that will be shown, with its final severity.
pub struct Graded {
    pub rule: Arc<Rule>,
    pub severity: Severity,
    /// Whether that severity fails the run.
    pub fails: bool,
    pub diagnostic: Diagnostic,
    /// The text that explains the problem's effect, if this kind of file overrides the rule's text.
    pub consequence: Option<&'static str>,
    /// The `--target` that the fix needs, if the settings do not already include it.
    pub missing_target: Option<Target>,
}

/// Returns `None` if the diagnostic is not shown. A problem that violates two rules is reported
/// once, under the first enabled rule, with the higher of the two severities.
pub fn grade(policy: &Policy, directives: &Directives, diagnostic: Diagnostic) -> Option<Graded> {
    let rules = diagnostic.rule.iter().chain(&diagnostic.also).filter_map(|id| policy.rule(id));
    let rule = rules.clone().next()?;
    let severity = rules.map(|rule| severity(policy, rule, &diagnostic)).max()?;
    // A formatter error means that the file could not be formatted, so a `# skillfmt:` comment
    // cannot suppress it.
    let is_unconditional = policy.purpose.is_formatter() && severity == Severity::Error;
    if directives.silence(rule) && !is_unconditional {
        return None;
    }
    let is_formatters =
        diagnostic.fixed_by.is_some() || (!rule.is_check() && !diagnostic.has_fix());
    let is_shown = match policy.purpose {
        Purpose::Lint | Purpose::Format | Purpose::SafeFormat => policy.shows(rule, severity),
        Purpose::Editor => policy.shows(rule, severity) || is_formatters,
        Purpose::Hook if rule.quiet_in_hooks && severity < Severity::Error => false,
        Purpose::Hook => policy.fail_on.is_reached_by(severity),
        Purpose::Upload => {
            diagnostic.affects_loaders
                && (severity == Severity::Error || rule.loaders.stops(LoaderRole::Validator))
        }
    };
    if !is_shown {
        return None;
    }
    let severity = if policy.purpose == Purpose::Upload { Severity::Error } else { severity };
    let fails = policy.fail_on.is_reached_by(severity);
    let needed = diagnostic.fixed_by.as_ref().map(|pass| pass.target);
    let missing_target = needed.filter(|needed| !policy.formatters_target.includes(*needed));
    Some(Graded {
        rule: Arc::clone(rule),
        severity,
        fails,
        diagnostic,
        consequence: None,
        missing_target,
    })
}

fn severity(policy: &Policy, rule: &Rule, diagnostic: &Diagnostic) -> Severity {
    let mut severity = policy.severity(rule, diagnostic.at_most);
    if !diagnostic.affects_loaders && !policy.severities.contains_key(&rule.id) {
        severity = severity.min(diagnostic.at_most);
    }
    match policy.purpose {
        Purpose::Lint | Purpose::Editor | Purpose::Hook => severity,
        _ if diagnostic.needs_manual_fix => Severity::Error,
        // `--safe` skips the fixes of `--target`, which might have solved this, so only warn.
        Purpose::SafeFormat => Severity::Warning,
        Purpose::Format | Purpose::Upload => severity.max(Severity::Warning),
    }
}

/// Removes duplicate findings, and findings whose rule is superseded by another in the same file.
pub fn one_for_each_fault(mut found: Vec<Graded>) -> Vec<Graded> {
    let superseded: HashSet<RuleId> =
        found.iter().flat_map(|one| one.rule.supersedes.iter().cloned()).collect();
    let mut seen = HashSet::new();
    found.retain(|Graded { rule, diagnostic, .. }| {
        !superseded.contains(&rule.id)
            && seen.insert((rule.id.clone(), diagnostic.span.start, diagnostic.message.clone()))
    });
    found
}

/// The text after `# skillfmt:` in each such comment in a file's frontmatter.
#[derive(Debug, Clone, Default)]
pub struct Directives(Vec<String>);

impl Directives {
    pub fn of(doc: &Document, options: &Options) -> Self {
        if options.ignores_comments || !doc.slice(doc.inner()).contains("skillfmt:") {
            return Self::default();
        }
        let directive =
            |comment| Some(doc.slice(comment)[1..].trim().strip_prefix("skillfmt:")?.trim());
        Self(doc.comments().into_iter().filter_map(directive).map(str::to_owned).collect())
    }

    pub fn skip_the_file(&self) -> bool {
        self.0.iter().any(|directive| directive == "skip")
    }

    /// Whether the rule is turned off by `skip`, or by `disable=` with its id, an alias or its
    /// group.
    pub fn silence(&self, rule: &Rule) -> bool {
        let lists = self.0.iter().filter_map(|directive| directive.strip_prefix("disable"));
        let mut names = lists.flat_map(|names| names.split(['=', ',', ' ']));
        self.skip_the_file() || names.any(|name| rule.is_called(name) || rule.group == name)
    }
}
