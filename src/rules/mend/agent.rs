//! Converts an agent file that was copied into another program's folder to that program's format.

use crate::catalog::{Host, SourceFormat};
use crate::rewrite::convert::{Conversion, conversion};
use crate::rewrite::{Draft, ValueOp};
use crate::rules::Diagnostic;
use crate::rules::wording::{excerpt, listed};

pub fn convert(draft: &Draft, found: &mut Vec<Diagnostic>) {
    let Some(host) = draft.kind.host() else { return };
    found.extend(match conversion(draft) {
        Ok(conversion) => change(draft, host, &conversion),
        Err(field) => draft.root.items.get(field).map(|item| {
            let message = format!(
                "the agent is not converted, because {} may restrict the agent and skillfmt cannot convert that restriction for {}",
                excerpt(draft.key(item)),
                host.name
            );
            Diagnostic::new(item.label(), message)
                .help("Rewrite that field yourself, or remove it. Then run the command again.")
        }),
    });
}

fn change(draft: &Draft, host: &Host, conversion: &Conversion) -> Option<Diagnostic> {
    let fields: Vec<usize> = conversion.replacements.iter().map(|one| one.field).collect();
    let items: Vec<_> = fields.iter().filter_map(|field| draft.root.items.get(*field)).collect();
    let keys: Vec<&str> = items.iter().map(|item| draft.key(item)).collect();
    let message = format!("{} cannot use {} as written", host.name, listed(&keys));
    let change =
        Diagnostic::new(items.first()?.label(), message).fix(ValueOp::ConvertAgent(fields));
    Some(Diagnostic { cost: losses(host, conversion, &keys), ..change })
}

/// Sentences that say what the agent loses in the conversion. `keys` are the replaced fields.
fn losses(host: &Host, conversion: &Conversion, keys: &[&str]) -> String {
    let (mut sentences, mut dropped) = (String::new(), Vec::new());
    for (one, key) in conversion.replacements.iter().zip(keys) {
        match (&one.new, &host.tools.caution) {
            (None, _) if !SourceFormat::get().lists_tools(key) => dropped.push(*key),
            (Some((name, value)), Some(caution)) if *name == host.tools.field => {
                let allowed = host.tools.actions.as_ref().map(|actions| actions.allowed.as_str());
                if value.entries().iter().any(|(_, action)| action.text() == allowed) {
                    sentences += &format!(" {caution}");
                }
            }
            _ => {}
        }
    }
    if !dropped.is_empty() {
        sentences += &format!(" There is no equivalent for {}.", listed(&dropped));
    }
    if !conversion.lost_tools.is_empty() {
        let lost = listed(&conversion.lost_tools);
        sentences += &format!(" The agent loses these tools, which have no equivalent: {lost}.");
    }
    if conversion.lists_the_rest {
        let name = &host.name;
        sentences += &format!(
            " {name} cannot deny a tool, so the agent now has a list of the allowed tools instead."
        );
    }
    sentences
}
