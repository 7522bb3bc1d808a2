//! Every package has the version of Cargo.toml. The wheel and the Action read it from there.

use std::path::Path;

use serde_json::Value;

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn read(path: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

#[test]
fn the_npm_packages_and_the_extension_have_it() {
    let [launcher, extension] = ["packaging/npm/package.json", "packaging/vscode/package.json"];
    let manifest = |path| serde_json::from_str::<Value>(&read(path)).unwrap();
    for path in [launcher, extension] {
        assert_eq!(manifest(path)["version"], VERSION, "{path}");
    }
    let programs = manifest(launcher)["optionalDependencies"].as_object().unwrap().clone();
    assert!(!programs.is_empty() && programs.values().all(|it| it == VERSION), "{launcher}");
}

#[test]
fn the_manual_names_the_action_with_it() {
    for path in ["docs/github-workflow.yml", "docs/integrations.md"] {
        assert!(read(path).contains(&format!("packaging/action@v{VERSION}\n")), "{path}");
    }
}
