//! Every package has the version of Cargo.toml. The wheel and the Action read it from there.

use serde_json::Value;

const VERSION: &str = env!("CARGO_PKG_VERSION");

#[test]
fn the_npm_packages_and_the_extension_have_it() {
    let read = |text| serde_json::from_str::<Value>(text).unwrap();
    let launcher = read(include_str!("../packaging/npm/package.json"));
    let programs = launcher["optionalDependencies"].as_object().unwrap();
    assert!(!programs.is_empty() && programs.values().all(|version| version == VERSION));
    assert_eq!(launcher["version"], VERSION);
    assert_eq!(read(include_str!("../packaging/vscode/package.json"))["version"], VERSION);
}

#[test]
fn the_manual_names_the_action_with_it() {
    let pages =
        [include_str!("../docs/github-workflow.yml"), include_str!("../docs/integrations.md")];
    for page in pages {
        assert!(page.contains(&format!("packaging/action@v{VERSION}\n")));
    }
}
