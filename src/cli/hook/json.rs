//! Helpers for editing part of a strict JSON object with jsonc-parser, leaving the rest as typed.

use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use jsonc_parser::{ParseOptions, errors::ParseError};
use serde_json::{Map, Value};

pub fn without_bom(text: &str) -> &str {
    text.trim_start_matches('\u{feff}')
}

pub fn parse_strictly(text: &str) -> serde_json::Result<Map<String, Value>> {
    serde_json::from_str(without_bom(text))
}

/// Parses `source` with a line break added after the opening brace. Without it, jsonc-parser would
/// put every member on its own line when one is added. [`with_members_of`] removes the break again.
pub fn parse_tree(source: &str) -> Result<CstRootNode, ParseError> {
    let mut text = without_bom(source).to_owned();
    if let Some((before_members, _)) = text.split_once('"')
        && !before_members.trim_start().contains('\n')
    {
        let opening = if text.contains("\r\n") { "{\r\n  " } else { "{\n  " };
        text.replace_range(..before_members.len(), opening);
    }
    CstRootNode::parse(&text, &ParseOptions::default())
}

fn members_named(object: &CstObject, key: &str) -> Vec<CstObjectProp> {
    let mut members = object.properties();
    members.retain(|member| member.decoded_name().as_deref() == Some(key));
    members
}

/// Returns the value of `key`. If the key is repeated, the last value wins, as in most JSON
/// readers. jsonc-parser's own lookup would return the first.
pub fn get(object: &CstObject, key: &str) -> Option<CstNode> {
    members_named(object, key).pop()?.value()
}

pub fn get_array(object: &CstObject, key: &str) -> Option<CstArray> {
    get(object, key)?.as_array()
}

pub fn get_or_append(object: &CstObject, key: &str, value: CstInputValue) -> Option<CstNode> {
    get(object, key).or_else(|| object.append(key, value).value())
}

/// Removes `key`, unless it occurs more than once: an earlier value would then take effect.
pub fn remove_unless_repeated(object: &CstObject, key: &str) {
    if let [only] = members_named(object, key).as_slice() {
        only.clone().remove();
    }
}

/// Returns `source` with its members replaced by the members of `edited`. This keeps the original
/// whitespace after the first `{` and before the last `}`, which jsonc-parser would change.
pub fn with_members_of(source: &str, edited: &str) -> String {
    let (old, new) = (members_text(source), members_text(edited));
    if old.is_empty() || new.is_empty() {
        return source.replacen(without_bom(source), edited, 1);
    }
    source.replacen(old, new, 1)
}

fn members_text(object: &str) -> &str {
    let inner = without_bom(object).trim().strip_prefix('{').unwrap_or_default();
    inner.strip_suffix('}').unwrap_or_default().trim()
}
