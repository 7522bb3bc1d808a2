//! Reads `.editorconfig` and Prettier's settings as Prettier 3 does, but never runs a config
//! script.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use ec4rs::{ConfigParser, Properties, PropertiesSource};
use globset::GlobBuilder;

use super::{DEFAULT, Style};
use crate::syntax::{Value, yaml};
use crate::workspace::config::INDENT_WIDTHS;
use crate::workspace::decode::decode;
use crate::workspace::paths;

/// Files that may have Prettier's settings under the key `prettier`.
const PACKAGES: [&str; 2] = ["package.json", "package.yaml"];
const DATA: [&str; 4] = [".prettierrc", ".prettierrc.json", ".prettierrc.yml", ".prettierrc.yaml"];
const OTHER_DATA: [&str; 2] = [".prettierrc.json5", ".prettierrc.toml"];
const CODE_STEMS: [&str; 2] = [".prettierrc", "prettier.config"];
const CODE_ENDINGS: [&str; 6] = ["js", "ts", "mjs", "mts", "cjs", "cts"];

/// The settings in a file, or the reason why they could not be read.
type Settings = Result<Value, String>;

#[derive(Default)]
pub struct Reader {
    pub sources: BTreeSet<PathBuf>,
    pub unread: BTreeMap<PathBuf, String>,
    by_folder: BTreeMap<PathBuf, Option<(PathBuf, Settings)>>,
}

impl Reader {
    /// The style for `file`. Prettier's own settings take priority over `.editorconfig`.
    pub fn style_of(&mut self, file: &Path) -> Style {
        let style = Style { indent_width: self.editorconfig_width(file), ..DEFAULT };
        let nearest = folders_above(file).find_map(|folder| {
            self.by_folder.entry(folder.to_owned()).or_insert_with(|| settings_in(folder)).clone()
        });
        let Some((source, settings)) = nearest else { return style };
        let relative = relative_to(&source, file);
        let own = settings.and_then(|settings| apply(&settings, relative, style));
        self.record(source, own, style)
    }

    /// Records whether `source` changed the value or could not be read, and returns the value to
    /// use.
    fn record<T: PartialEq>(&mut self, source: PathBuf, new: Result<T, String>, old: T) -> T {
        match new {
            Ok(new) if new != old => {
                self.sources.insert(source);
                new
            }
            Ok(_) => old,
            Err(reason) => {
                self.unread.insert(source, reason);
                old
            }
        }
    }

    fn editorconfig_width(&mut self, file: &Path) -> usize {
        let mut chain = Vec::new();
        for source in folders_above(file).map(|folder| folder.join(".editorconfig")) {
            if !source.exists() {
                continue;
            }
            let text = text_of(&source);
            let is_root = text.as_ref().is_ok_and(|text| {
                ConfigParser::new(text.as_bytes()).is_ok_and(|parser| parser.is_root)
            });
            chain.push((source, text));
            if is_root {
                break;
            }
        }
        let (mut properties, mut width) = (Properties::new(), DEFAULT.indent_width);
        for (source, text) in chain.into_iter().rev() {
            let relative = relative_to(&source, file);
            let new = text.and_then(|text| add_properties(&text, relative, &mut properties));
            width = self.record(source, new.and_then(|()| width_in(&properties)), width);
        }
        width
    }
}

/// The folders above `file`, up to the repository's root. Settings above that are personal, so they
/// must not be copied to the project's `skillfmt.toml`.
fn folders_above(file: &Path) -> impl Iterator<Item = &Path> {
    paths::up_to_repository(file).skip(1)
}

fn relative_to<'a>(source: &Path, file: &'a Path) -> &'a Path {
    source.parent().and_then(|folder| file.strip_prefix(folder).ok()).unwrap_or(file)
}

fn text_of(file: &Path) -> Result<String, String> {
    let bytes = paths::read(file)
        .map_err(|error| format!("it cannot be opened ({})", paths::describe(&error)))?;
    Ok(decode(&bytes).text.trim_start_matches('\u{feff}').to_owned())
}

fn add_properties(text: &str, file: &Path, properties: &mut Properties) -> Result<(), String> {
    let invalid = || "it has a line that is not valid".to_owned();
    let mut parser = ConfigParser::new(text.as_bytes()).map_err(|_| invalid())?;
    parser.apply_to(properties, file).map_err(|_| invalid())
}

/// The indentation width. Prettier prefers `tab_width`, unless `indent_style` is `space`.
fn width_in(properties: &Properties) -> Result<usize, String> {
    let get = |key| properties.get_raw_for_key(key).into_str();
    let mut keys = ["tab_width", "indent_size"];
    if get("indent_style").eq_ignore_ascii_case("space") {
        keys.reverse();
    }
    let number = keys.into_iter().map(get).find(|text| text.parse::<usize>().is_ok());
    number.map_or(Ok(DEFAULT.indent_width), width_from)
}

fn width_from(text: &str) -> Result<usize, String> {
    let (least, most) = INDENT_WIDTHS.into_inner();
    let width = text.parse().ok().filter(|width| INDENT_WIDTHS.contains(width));
    width.ok_or_else(|| format!("its indentation is not a number from {least} to {most}"))
}

/// The first Prettier config file in this folder, with its settings.
fn settings_in(folder: &Path) -> Option<(PathBuf, Settings)> {
    let existing = |name: &str| Some(folder.join(name)).filter(|file| file.is_file());
    for file in PACKAGES.into_iter().filter_map(existing) {
        if let Some(settings) = parse(&file).ok().and_then(|all| all.get("prettier").cloned()) {
            return Some((file, Ok(settings)));
        }
    }
    if let Some(file) = DATA.into_iter().find_map(existing) {
        let settings = parse(&file);
        return Some((file, settings));
    }
    if let Some(file) = OTHER_DATA.into_iter().find_map(existing) {
        return Some((file, Err("it is not JSON or YAML".to_owned())));
    }
    let names = CODE_STEMS.map(|stem| CODE_ENDINGS.map(|ending| format!("{stem}.{ending}")));
    let file = names.iter().flatten().find_map(|name| existing(name))?;
    Some((file, Err("it is a script, and skillfmt does not run scripts".to_owned())))
}

/// Parses a JSON or YAML file. JSON is first rewritten without whitespace, because the YAML parser
/// rejects tabs as indentation.
fn parse(file: &Path) -> Settings {
    let text = text_of(file)?;
    let json = serde_json::from_str::<serde_json::Value>(&text).map(|json| json.to_string());
    yaml::read(&json.unwrap_or(text)).map_err(|_| "it is not valid JSON or YAML".to_owned())
}

fn apply(settings: &Value, file: &Path, mut style: Style) -> Result<Style, String> {
    if settings.text().is_some() {
        return Err("it takes its settings from a package or another file".to_owned());
    }
    if settings.has_anchors() {
        return Err("it uses YAML anchors".to_owned());
    }
    let mut tables = vec![settings];
    for entry in items(settings.get("overrides")) {
        if matches(entry.get("files"), file)? && !matches(entry.get("excludeFiles"), file)? {
            tables.extend(entry.get("options"));
        }
    }
    let last = |key| tables.iter().rev().find_map(|table| table.get(key)?.scalar());
    if let Some(width) = last("tabWidth") {
        style.indent_width = width_from(width)?;
    }
    style.wraps_prose = last("proseWrap") == Some("always");
    Ok(style)
}

fn items(one_or_list: Option<&Value>) -> &[Value] {
    match one_or_list {
        Some(Value::List(items)) => items,
        Some(one) => std::slice::from_ref(one),
        None => &[],
    }
}

/// Whether one of `patterns` matches `file`. A pattern without a slash matches the file name only.
fn matches(patterns: Option<&Value>, file: &Path) -> Result<bool, String> {
    for pattern in items(patterns).iter().filter_map(Value::scalar) {
        let is_extended = pattern.starts_with('!') || pattern.contains('(');
        let glob =
            GlobBuilder::new(pattern.trim_start_matches("./")).literal_separator(true).build();
        let Some(glob) = glob.ok().filter(|_| !is_extended) else {
            return Err("an override has a pattern that skillfmt does not understand".to_owned());
        };
        let name = file.file_name().map_or(file, Path::new);
        if glob.compile_matcher().is_match(if pattern.contains('/') { file } else { name }) {
            return Ok(true);
        }
    }
    Ok(false)
}
