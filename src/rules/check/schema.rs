//! Checks an agent file against the schema of its host, which is the program that loads the file.

use super::found_if;
use crate::catalog::{Host, Mismatch, Problem, Rule, SourceFormat};
use crate::rewrite::convert::conversion;
use crate::rewrite::{Draft, mend, spell};
use crate::rules::wording::{excerpt, listed};
use crate::rules::{Diagnostic, Subject};
use crate::syntax::{Span, Value};

/// An agent's frontmatter, with the program (`host`) that loads it. The values are the original
/// ones if the YAML is valid, and otherwise the repaired ones.
struct Reading<'a, 's> {
    file: &'a Subject<'s>,
    host: &'static Host,
    draft: &'a Draft<'s>,
    root: &'a Value,
}

impl<'a, 's> Reading<'a, 's> {
    fn of(file: &'a Subject<'s>) -> Option<Self> {
        let host = file.entry.kind.host()?;
        file.original.outline.frame()?;
        let is_read = |draft: &&Draft| match draft.values() {
            Ok(Value::List(_)) => host.shape().may_be_a_list(),
            Ok(Value::Map(_)) => file.draft().is_some(),
            _ => false,
        };
        let draft = Some(file.original).filter(is_read).or(file.draft())?;
        Some(Self { file, host, draft, root: draft.values().ok()? })
    }

    fn mismatches(&self) -> Vec<Mismatch> {
        self.host.shape().mismatches(self.root, &[])
    }

    fn span(&self, path: &[usize]) -> Span {
        if !std::ptr::eq(self.draft, self.file.original) {
            return self.file.span_at(path);
        }
        let item = (1..=path.len()).rev().find_map(|depth| self.draft.root.item(&path[..depth]));
        item.map_or(Span::at(0), |item| item.label())
    }

    /// The key at the end of the path, unless that is an item of a list.
    fn key(&self, path: &[usize]) -> Option<&'a str> {
        let (index, parent) = path.split_last()?;
        self.root.at(parent)?.entries().get(*index)?.0.scalar()
    }

    fn describe(&self, Mismatch { path, problem }: &Mismatch) -> String {
        let text = self.root.at(path).and_then(Value::scalar);
        let subject = self.key(path).or(text).map_or("this item".to_owned(), excerpt);
        match problem {
            Problem::Missing(key) => format!("{subject} has no `{key}`"),
            Problem::UnknownKey => format!("{} does not allow the key {subject}", self.host.name),
            Problem::Expected(what) if self.key(path).is_none() => {
                format!("{subject} is not {what}")
            }
            Problem::Expected(what) => format!("{subject} must be {what}"),
        }
    }

    /// Returns advice on how to fix the top-level field that contains `path`, so that the program
    /// that loads this agent accepts it.
    fn remedy(&self, path: &[usize], converted: &[(usize, Option<(String, Value)>)]) -> String {
        let field = converted.iter().find(|(field, _)| path.first() == Some(field));
        let advice = match field.map(|(_, new)| new) {
            None => return "Correct it.".to_owned(),
            Some(Some((key, value))) => format!("Write `{key}: {}`.", in_one_line(value)),
            Some(None) if self.key(&path[..1]) == Some(&SourceFormat::get().denied) => {
                format!("Leave these tools out of `{}`.", self.host.tools.field)
            }
            Some(None) => "Remove it.".to_owned(),
        };
        advice + " `skillfmt --write --target portable` converts the agent."
    }
}

fn in_one_line(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    let rule = |(key, value): &(Value, Value)| [key, value].map(in_one_line).join(": ");
    match value {
        Value::List(items) => format!("[{}]", joined(items.iter().map(in_one_line).collect())),
        Value::Map(rules) => format!("{{{}}}", joined(rules.iter().map(rule).collect())),
        Value::Text(text) => spell::inline(text),
        other => mend::as_text(other).unwrap_or_default(),
    }
}

fn is_missing_field(mismatch: &Mismatch) -> bool {
    mismatch.path.is_empty() && matches!(mismatch.problem, Problem::Missing(_))
}

/// Returns the required top-level fields that the agent file does not have.
pub fn missing_fields(file: &Subject) -> Option<Vec<&'static str>> {
    let name = |mismatch: Mismatch| match mismatch.problem {
        Problem::Missing(key) if mismatch.path.is_empty() => Some(key),
        _ => None,
    };
    Some(Reading::of(file)?.mismatches().into_iter().filter_map(name).collect())
}

pub fn rejected(file: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let reading = Reading::of(file)?;
    let replacements = conversion(reading.draft).unwrap_or_default().replacements;
    let converted: Vec<_> = replacements.into_iter().map(|one| (one.field, one.new)).collect();
    let mut mismatches = reading.mismatches();
    mismatches.retain(|mismatch| !is_missing_field(mismatch));
    // Report adjacent wrong items of the same list as one finding.
    let is_same_list = |one: &Mismatch, next: &Mismatch| {
        let list = |it: &Mismatch| {
            let is_scalar = reading.root.at(&it.path).is_some_and(|item| !item.is_collection());
            let is_item = is_scalar && it.path.len() > 1 && reading.key(&it.path).is_none();
            is_item.then(|| it.path[..it.path.len() - 1].to_vec())
        };
        list(one).is_some() && list(one) == list(next)
    };
    let mut hits: Vec<Diagnostic> = loose_fence(file, reading.host).into_iter().collect();
    for group in mismatches.chunk_by(is_same_list) {
        let Some((first, rest)) = group.split_first() else { continue };
        let mut message = reading.describe(first);
        let others: Vec<_> =
            rest.iter().filter_map(|it| reading.root.at(&it.path)?.scalar()).collect();
        if !others.is_empty() {
            message += &format!(", and the same goes for {}", listed(&others));
        }
        let remedy = reading.remedy(&first.path, &converted);
        let help = format!("{} {remedy}", reading.host.if_rejected);
        hits.push(Diagnostic::new(reading.span(&first.path), message).help(help));
    }
    Some(hits)
}

fn loose_fence(file: &Subject, host: &Host) -> Option<Diagnostic> {
    let is_loose = file.text.strip_prefix("---")?.starts_with([' ', '\t']);
    (is_loose && host.needs_exact_fence).then(|| {
        let message = format!("{} finds no frontmatter, because a space follows `---`", host.name);
        Diagnostic::new(Span::new(0, 3), message).help("Remove the space.")
    })
}

pub fn foreign_model(file: &Subject, _: &Rule) -> Option<Vec<Diagnostic>> {
    let (host, model) = (file.entry.kind.host()?, file.text_of("model")?);
    found_if(host.foreign_model.is_match(model), || {
        let message = format!("{} has no model called {}", host.name, excerpt(model));
        Diagnostic::new(file.span_of("model"), message).help(&host.model_help)
    })
}
