//! The file format of `skillfmt.toml`.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::ops::{Range, RangeInclusive};

use serde::Deserialize;
use serde_spanned::Spanned;
use toml_edit::{Array, DocumentMut, value};

use super::own_rule::OwnRule;
use super::selection::Selection;
use super::{ConfigError, plain_words};
use crate::catalog;
use crate::catalog::{Action, FailOn, Kind, Rule, Severity, Target};
use crate::rewrite::Draft;
use crate::rules::{DescriptionStyle, FlowMaps, Options, TriggerStyle};
use crate::syntax::limits;

pub const INDENT_WIDTHS: RangeInclusive<usize> = 1..=16;
/// The allowed values of `max-description`. A lower limit would leave no room for a sentence.
pub const DESCRIPTION_LIMITS: RangeInclusive<usize> = 20..=limits::DESCRIPTION;

/// The whole file, or one `[[override]]` of it.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default, rename_all = "kebab-case")]
pub struct File {
    pub exclude: Vec<Spanned<String>>,
    pub kinds: Option<Spanned<Names>>,
    pub select: Option<Vec<Spanned<String>>>,
    pub disable: Option<Vec<Spanned<String>>>,
    pub field_order: Option<Vec<String>>,
    pub description_style: Option<DescriptionStyle>,
    pub trigger_style: Option<TriggerStyle>,
    pub indent_width: Option<Spanned<usize>>,
    pub wrap_width: Option<usize>,
    pub flow_maps: Option<FlowMaps>,
    pub target: Option<Target>,
    pub max_description: Option<Spanned<usize>>,
    #[serde(rename = "rule")]
    pub rules: Vec<Spanned<OwnRule>>,
    pub lint: LintSettings,
    #[serde(rename = "override")]
    pub overrides: Vec<Spanned<File>>,
    /// The globs of the files that an override applies to. Allowed only in an override.
    pub files: Option<Spanned<Names>>,
    /// The kind that an override gives to its files. Allowed only in an override.
    pub kind: Option<Spanned<String>>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, expecting = "the value does not fit, expected names")]
pub enum Names {
    One(String),
    Several(Vec<String>),
}

impl Names {
    pub fn as_slice(&self) -> &[String] {
        match self {
            Self::One(name) => std::slice::from_ref(name),
            Self::Several(names) => names,
        }
    }
}

/// The `[lint]` table. Its rule ids are validated only when linting, so that the formatter does not
/// have to load the checks.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, default, rename_all = "kebab-case")]
pub struct LintSettings {
    pub select: Vec<Spanned<String>>,
    pub disable: Vec<Spanned<String>>,
    pub target: Option<Target>,
    pub fail_on: Option<FailOn>,
    pub overlap: Option<Spanned<f64>>,
    pub notes: Option<bool>,
    pub context_tokens: Option<NonZero<usize>>,
    pub body_tokens: Option<NonZero<usize>>,
    /// Globs of rule and prompt files whose references to skills are checked.
    pub references: Vec<Spanned<String>>,
    pub severity: BTreeMap<Spanned<String>, Severity>,
}

/// An error in the file: its byte range and its message.
pub type SpannedError = (Range<usize>, String);

impl File {
    pub fn parse(source: &str) -> Result<Self, ConfigError> {
        let located = |(span, message): SpannedError| ConfigError::at(source, span.into(), message);
        let file: Self = toml_edit::de::from_str(source)
            .map_err(|error| located(plain_words::explain(source, &error)))?;
        file.check_overrides().map_err(located)?;
        Ok(file)
    }

    fn check_overrides(&self) -> Result<(), SpannedError> {
        if let Some(span) =
            self.files.as_ref().map(Spanned::span).or(self.kind.as_ref().map(Spanned::span))
        {
            return Err((
                span,
                "`files` and `kind` are allowed only in an `[[override]]` table; to search for more kinds of file, use `kinds`"
                    .to_owned(),
            ));
        }
        for table in &self.overrides {
            if table.get_ref().files.is_none() || !table.get_ref().overrides.is_empty() {
                return Err((
                    table.span(),
                    "an `[[override]]` needs `files`, and cannot contain another override"
                        .to_owned(),
                ));
            }
        }
        Ok(())
    }

    /// Merges an override into these settings. Most values replace the earlier ones, but `exclude`,
    /// `disable`, `severity` and rules are added. A rule replaces an earlier rule with the same id.
    pub fn apply(&mut self, other: File) {
        self.exclude.extend(other.exclude);
        match other.disable {
            Some(none) if none.is_empty() => self.disable = None,
            Some(more) => self.disable.get_or_insert_default().extend(more),
            None => {}
        }
        self.select = other.select.or(self.select.take());
        self.kinds = other.kinds.or(self.kinds.take());
        self.kind = other.kind.or(self.kind.take());
        self.field_order = other.field_order.or(self.field_order.take());
        self.description_style = other.description_style.or(self.description_style);
        self.trigger_style = other.trigger_style.or(self.trigger_style);
        self.indent_width = other.indent_width.or(self.indent_width.take());
        self.wrap_width = other.wrap_width.or(self.wrap_width);
        self.flow_maps = other.flow_maps.or(self.flow_maps);
        self.max_description = other.max_description.or(self.max_description.take());
        self.target = other.target.or(self.target);
        for mut rule in other.rules {
            let every_kind = || Names::Several(vec!["all".to_owned(), "other".to_owned()]);
            rule.get_mut().kinds.get_or_insert_with(every_kind);
            self.rules.retain(|earlier| earlier.get_ref().id != rule.get_ref().id);
            self.rules.push(rule);
        }
        let (lint, own) = (&mut self.lint, other.lint);
        if !own.select.is_empty() {
            lint.select = own.select;
        }
        lint.disable.extend(own.disable);
        lint.severity.extend(own.severity);
        lint.target = own.target.or(lint.target);
        lint.fail_on = own.fail_on.or(lint.fail_on);
        lint.overlap = own.overlap.or(lint.overlap.take());
        lint.body_tokens = own.body_tokens.or(lint.body_tokens);
        lint.context_tokens = own.context_tokens.or(lint.context_tokens);
        lint.notes = own.notes.or(lint.notes);
    }

    pub fn description_limit(&self) -> Result<usize, SpannedError> {
        let (least, most) = DESCRIPTION_LIMITS.into_inner();
        match &self.max_description {
            None => Ok(limits::DESCRIPTION),
            Some(own) if DESCRIPTION_LIMITS.contains(own.get_ref()) => Ok(*own.get_ref()),
            Some(own) => Err((
                own.span(),
                format!(
                    "`max-description` must be from {least} to {most}, which is the specification's limit"
                ),
            )),
        }
    }

    pub fn indent_width(&self) -> Result<usize, SpannedError> {
        let (least, most) = INDENT_WIDTHS.into_inner();
        match &self.indent_width {
            None => Ok(Draft::DEFAULT_INDENT_WIDTH),
            Some(own) if INDENT_WIDTHS.contains(own.get_ref()) => Ok(*own.get_ref()),
            Some(own) => {
                Err((own.span(), format!("`indent-width` must be from {least} to {most}")))
            }
        }
    }

    pub fn own_rules(&self) -> Result<Vec<Rule>, SpannedError> {
        let mut rules: Vec<Rule> = Vec::new();
        for table in &self.rules {
            let rule =
                table.get_ref().clone().checked().map_err(|message| (table.span(), message))?;
            let mut earlier = rules.iter().chain(catalog::passes().iter().map(AsRef::as_ref));
            if earlier.any(|other| other.is_called(&rule.id)) {
                return Err((
                    table.span(),
                    format!(
                        "the id `{}` is already used by another rule; choose a different id",
                        rule.id
                    ),
                ));
            }
            rules.push(rule);
        }
        Ok(rules)
    }

    /// Fails if a rename produces a key that an earlier rule renames. Passes run only once and in
    /// order, so such a file would change again on a second run.
    pub fn check_renames<'a>(
        &self,
        rules: impl Iterator<Item = &'a Rule>,
    ) -> Result<(), SpannedError> {
        let mut consumed: Vec<(&str, &str)> = Vec::new();
        for rule in rules {
            let Action::Rename { from, to, .. } = &rule.action else { continue };
            consumed.push((from, &rule.id));
            if let Some((_, earlier)) = consumed.iter().find(|(key, _)| key == to) {
                let own = self.rules.iter().find(|own| own.get_ref().id.as_str() == *earlier);
                let message = format!(
                    "`{earlier}` renames `{to}`, which `{}` produces; reorder or disable one of them",
                    rule.id
                );
                return Err((own.map_or(0..0, Spanned::span), message));
            }
        }
        Ok(())
    }

    pub fn to_toml(
        &self,
        source: &str,
        kinds: &[&Kind],
        selection: &Selection,
        order: &[String],
        options: &Options,
    ) -> String {
        let lower = |setting: &dyn std::fmt::Debug| format!("{setting:?}").to_lowercase();
        let mut document = DocumentMut::new();
        document["exclude"] = value(self.exclude.iter().map(Spanned::get_ref).collect::<Array>());
        document["kinds"] = value(kinds.iter().map(|kind| &kind.id).collect::<Array>());
        document["select"] =
            value(selection.selected.iter().map(|id| id.as_str()).collect::<Array>());
        document["disable"] =
            value(selection.disabled.iter().map(|id| id.as_str()).collect::<Array>());
        document["field-order"] = value(order.iter().collect::<Array>());
        document["description-style"] = value(lower(&self.description_style.unwrap_or_default()));
        document["trigger-style"] = value(lower(&options.trigger_style));
        document["indent-width"] = value(i64::try_from(options.indent_width).unwrap_or(i64::MAX));
        document["wrap-width"] =
            value(i64::try_from(self.wrap_width.unwrap_or_default()).unwrap_or(i64::MAX));
        document["flow-maps"] = value(lower(&options.flow_maps));
        document["max-description"] =
            value(i64::try_from(options.max_description).unwrap_or(i64::MAX));
        document["target"] = value(options.target.as_str());
        // Tables are copied as the user wrote them, comments included.
        let written: DocumentMut = source.parse().unwrap_or_default();
        for (key, item) in written.iter() {
            document.entry(key).or_insert_with(|| item.clone());
        }
        document.to_string()
    }
}
