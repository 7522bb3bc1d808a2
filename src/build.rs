//! Converts `rules/*.toml` to JSON, and generates the type `RuleId` from the rule ids. Formatting
//! one file takes about 2 ms, and parsing TOML at every start would add 1 ms.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let out = env::var("OUT_DIR")?;
    let mut ids = Vec::new();
    for entry in fs::read_dir("rules")? {
        let path = entry?.path();
        if let Some(name) =
            path.file_name().filter(|name| Path::new(name).extension() == Some("toml".as_ref()))
        {
            let table: serde_json::Value = toml_edit::de::from_str(&fs::read_to_string(&path)?)
                .map_err(|error| format!("{}: {error}", path.display()))?;
            let rules = table["rule"].as_array().into_iter().flatten();
            ids.extend(rules.filter_map(|rule| Some(rule["id"].as_str()?.to_owned())));
            fs::write(Path::new(&out).join(name).with_extension("json"), table.to_string())?;
        }
    }
    ids.sort();
    let variants: String = ids.iter().map(|id| format!("{} = {id:?},\n", variant(id))).collect();
    fs::write(Path::new(&out).join("rule_ids.rs"), format!("rule_ids! {{\n{variants}}}\n"))?;
    Ok(())
}

/// `invalid-yaml` becomes `InvalidYaml`.
fn variant(id: &str) -> String {
    let mut name = String::new();
    for word in id.split('-') {
        let mut letters = word.chars();
        name.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        name.extend(letters);
    }
    name
}
