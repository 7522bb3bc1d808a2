//! Turns `rules/*.toml` into JSON. One file takes about two milliseconds, and parsing TOML at every
//! start would add one.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let out = env::var("OUT_DIR")?;
    for entry in fs::read_dir("rules")? {
        let path = entry?.path();
        if let Some(name) =
            path.file_name().filter(|name| Path::new(name).extension() == Some("toml".as_ref()))
        {
            let table: serde_json::Value = toml_edit::de::from_str(&fs::read_to_string(&path)?)
                .map_err(|error| format!("{}: {error}", path.display()))?;
            fs::write(Path::new(&out).join(name).with_extension("json"), table.to_string())?;
        }
    }
    Ok(())
}
