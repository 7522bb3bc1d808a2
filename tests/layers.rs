//! Holds the imports of `src/` to the order of the modules in `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// The modules of `cli/` that only its `mod.rs` may call.
const COMMANDS: [&str; 10] =
    ["audit", "catalogue", "filter", "format", "hook", "init", "lint", "manual", "pack", "skills"];
/// The files of `src/` that are not modules of the library.
const ROOTS: [&str; 3] = ["lib", "main", "build"];

/// A path from the crate's root, such as `cli`, `report`, `text`.
type Names = Vec<String>;

/// A `crate::` or `super::` path, in a `use` or anywhere else.
struct Import {
    from: Names,
    to: Names,
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

fn tokens(stream: TokenStream) -> Vec<TokenTree> {
    stream.into_iter().collect()
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}

/// The paths that start at these tokens, with `{a, b}` spelled out.
fn paths(from: &[TokenTree]) -> Vec<Names> {
    match from {
        [TokenTree::Ident(name), one, two, rest @ ..] if is(one, ":") && is(two, ":") => {
            paths(rest).into_iter().map(|tail| [vec![name.to_string()], tail].concat()).collect()
        }
        [TokenTree::Ident(name), ..] => vec![vec![name.to_string()]],
        [TokenTree::Group(group), ..] if group.delimiter() == Delimiter::Brace => {
            let inner = tokens(group.stream());
            let items = inner.split(|token| is(token, ",")).filter(|item| !item.is_empty());
            items.flat_map(paths).collect()
        }
        _ => vec![Names::new()],
    }
}

fn resolved(module: &[String], path: Names) -> Names {
    let mut full = module.to_vec();
    for name in path {
        match name.as_str() {
            "crate" => full.clear(),
            "super" => drop(full.pop()),
            "self" => {}
            _ => full.push(name),
        }
    }
    full
}

fn imports_in(module: &[String], code: &[TokenTree]) -> Vec<Import> {
    let mut found = Vec::new();
    for (at, token) in code.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            let inner = match &code[..at] {
                [.., keyword, name] if is(keyword, "mod") => [module, &[name.to_string()]].concat(),
                _ => module.to_vec(),
            };
            found.extend(imports_in(&inner, &tokens(group.stream())));
        }
        let goes_on = code.get(at + 1).is_some_and(|next| is(next, ":"));
        let is_inner = matches!(&code[..at], [.., one, two] if is(one, ":") && is(two, ":"));
        if (is(token, "crate") || is(token, "super")) && goes_on && !is_inner {
            let import = |path| Import { from: module.to_vec(), to: resolved(module, path) };
            found.extend(paths(&code[at..]).into_iter().map(import));
        }
    }
    found
}

/// Each file of `src/`, by the path of its module.
fn modules() -> BTreeMap<Names, Vec<TokenTree>> {
    let (root, mut modules) = (in_project("src"), BTreeMap::new());
    for entry in walkdir::WalkDir::new(&root) {
        let file = entry.unwrap().into_path();
        if file.extension().is_some_and(|end| end == "rs") {
            let path = file.strip_prefix(&root).unwrap().with_extension("");
            let names = path.iter().map(|name| name.to_str().unwrap().to_owned());
            let code = tokens(fs::read_to_string(&file).unwrap().parse().unwrap());
            modules.insert(names.filter(|name| name != "mod").collect(), code);
        }
    }
    modules
}

/// The imports of the library's modules. What `lib.rs` exports counts under its own module.
fn imports() -> Vec<Import> {
    let mut modules = modules();
    let lib = &modules[&vec!["lib".to_owned()]];
    let uses = (0..lib.len()).filter(|&at| is(&lib[at], "use"));
    let exported: Vec<Names> = uses.flat_map(|at| paths(&lib[at + 1..])).collect();
    modules.retain(|module, _| !ROOTS.contains(&module[0].as_str()));
    let mut all: Vec<_> = modules.iter().flat_map(|(name, code)| imports_in(name, code)).collect();
    for import in
        all.iter_mut().filter(|import| !modules.contains_key(import.to.get(..1).unwrap_or(&[])))
    {
        if let Some(own) = exported.iter().find(|path| path.last() == import.to.first()) {
            import.to = own.clone();
        }
    }
    all
}

/// The first column of the table of modules.
fn documented_order() -> Vec<String> {
    let page = fs::read_to_string(in_project("docs/architecture.md")).unwrap();
    let table = page.lines().skip_while(|line| !line.starts_with("| Module in `src/`")).skip(2);
    let name = |row: &str| {
        row.split('`').nth(1).unwrap().trim_end_matches('/').trim_end_matches(".rs").to_owned()
    };
    table.take_while(|line| line.starts_with('|')).map(name).collect()
}

/// What each module of `cli/` imports of the others. A folder counts as one module.
fn imports_within_cli() -> BTreeMap<String, BTreeSet<String>> {
    let modules = modules();
    let part = |path: &Names| match path.get(..2) {
        Some(start) if modules.contains_key(start) => start[1].clone(),
        _ => "mod.rs".to_owned(),
    };
    let mut graph: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    let mut add =
        |from: String, to: String| from != to && graph.entry(from).or_default().insert(to);
    for module in modules.keys().filter(|module| module[0] == "cli") {
        add("mod.rs".to_owned(), part(module));
    }
    for Import { from, to } in imports() {
        if from[0] == "cli" && to.first().is_some_and(|top| top == "cli") {
            add(part(&from), part(&to));
        }
    }
    graph
}

#[test]
fn the_table_lists_every_module() {
    let mut present: BTreeSet<String> = modules().into_keys().map(|path| path[0].clone()).collect();
    present.retain(|name| !ROOTS.contains(&name.as_str()));
    assert_eq!(BTreeSet::from_iter(documented_order()), present);
}

#[test]
fn a_module_imports_only_those_above_it() {
    let order = documented_order();
    let rank = |name: &str| order.iter().position(|own| own == name);
    // The functions that `lib.rs` defines call `workspace`.
    let rank_of = |path: &Names| path.first().and_then(|top| rank(top)).or(rank("workspace"));
    let wrong: Vec<String> = imports()
        .iter()
        // A unit test may build its input with any module.
        .filter(|import| !import.from.iter().any(|name| name == "tests"))
        .filter(|import| rank_of(&import.to) > rank_of(&import.from))
        .map(|import| format!("{} imports {}", import.from.join("::"), import.to.join("::")))
        .collect();
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn the_modules_of_cli_form_no_circle() {
    let mut graph = imports_within_cli();
    // A module that imports none of the remaining ones, or that none imports, is in no circle.
    for _ in 0..graph.len() {
        let before = graph.clone();
        graph.retain(|name, imported| {
            imported.retain(|other| before.contains_key(other));
            !imported.is_empty() && before.values().any(|others| others.contains(name))
        });
    }
    assert!(graph.is_empty(), "these import each other: {graph:#?}");
}

#[test]
fn only_the_entry_point_imports_a_command() {
    let graph = imports_within_cli();
    for command in COMMANDS {
        let importers = graph.iter().filter(|(_, imported)| imported.contains(command));
        let importers: Vec<_> = importers.map(|(name, _)| name).collect();
        assert_eq!(importers, ["mod.rs"], "of {command}");
    }
}

#[test]
fn every_way_to_write_an_import_is_seen() {
    let code = r#"
        use crate::{a::{self, B}, c::*,};
        use super::super::d as e;
        // crate::comment
        pub(crate) fn f(x: crate::G) { println!("crate::text {}", super::h::<u8>()); }
        mod inner { use super::I; }
    "#;
    let found = imports_in(&["x", "y"].map(String::from), &tokens(code.parse().unwrap()));
    let found: Vec<_> = found.iter().map(|import| import.to.join("::")).collect();
    assert_eq!(found, ["a", "a::B", "c", "d", "G", "x::h", "x::y::I"]);
}
