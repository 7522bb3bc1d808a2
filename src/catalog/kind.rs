//! The kinds of file, such as skills and agents, from `rules/kinds.toml`.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;

use super::{Field, FieldType, Rule};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Kind {
    pub id: String,
    /// The word that messages use for a file of this kind, such as "skill".
    pub noun: String,
    /// A file with this name is of this kind. Case is ignored.
    pub file_name: Option<String>,
    /// A file whose name ends with this suffix is of this kind, in any folder.
    pub suffix: Option<String>,
    /// Every Markdown file in these folders is of this kind.
    #[serde(default)]
    pub folders: Vec<String>,
    /// Every Markdown file in this folder of a plugin is of this kind.
    pub plugin_folder: Option<String>,
    pub frontmatter: Frontmatter,
    pub rewrites: Rewrites,
    /// The rules that apply to this kind of file. Each entry is a rule id or a group's name.
    rules: Vec<String>,
    /// What the loader does if it cannot parse the frontmatter.
    pub if_unreadable: Option<String>,
    /// Maps a key that belongs to another kind of file to what happens if this kind of file has it.
    #[serde(default)]
    pub ignored: BTreeMap<String, String>,
    /// The fields that have no effect when the file is in a plugin.
    #[serde(default)]
    pub ignored_in_plugin: Vec<String>,
    /// The required fields that become optional when the file is in a plugin.
    #[serde(default)]
    pub optional_in_plugin: Vec<String>,
    /// The id of another kind. This kind inherits its fields and makes them optional, but leaves
    /// out the fields in `except`.
    like: Option<String>,
    #[serde(default)]
    except: Vec<String>,
    #[serde(default, rename = "field")]
    pub fields: Vec<Field>,
    /// Keys that authors often write although no program reads them, such as `author`.
    #[serde(default)]
    customary: Vec<Field>,
    /// A cache of the field names, indexed by their last letter. The search for mistyped fields
    /// looks up almost every word, so it has to be fast.
    #[serde(skip)]
    endings: OnceLock<Vec<Vec<(&'static Field, &'static str)>>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Frontmatter {
    Required,
    Optional,
}

/// The changes that the formatter may make.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rewrites {
    All,
    Safe,
    None,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    scripts: Vec<String>,
    sets: BTreeMap<String, Vec<String>>,
    kind: Vec<Kind>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table: Table = super::embedded(table!("kinds"));
    for index in 0..table.kind.len() {
        let (earlier, later) = table.kind.split_at_mut(index);
        later[0].complete(earlier, &table.sets);
    }
    table
});

/// All kinds that a search for files can find, which is every kind except `other`.
pub fn kinds() -> impl Iterator<Item = &'static Kind> + Clone {
    TABLE.kind.iter().filter(|kind| *kind != Kind::other())
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Kind {
    pub fn skill() -> &'static Self {
        &TABLE.kind[0]
    }

    /// The kind for a file that the user named explicitly, and that matches no known kind.
    pub fn other() -> &'static Self {
        &TABLE.kind[1]
    }

    pub fn named(id: &str) -> Option<&'static Self> {
        TABLE.kind.iter().find(|kind| kind.id == id)
    }

    pub fn is_skill(&self) -> bool {
        self == Self::skill()
    }

    fn complete(&mut self, earlier: &[Kind], sets: &BTreeMap<String, Vec<String>>) {
        let in_sets = self.rules.iter().filter_map(|name| sets.get(name)).flatten().cloned();
        self.rules.extend(in_sets.collect::<Vec<_>>());
        let Some(model) = earlier.iter().find(|kind| Some(&kind.id) == self.like.as_ref()) else {
            return;
        };
        let shared = model.fields.iter().filter(|field| !self.except.contains(&field.name));
        self.fields.extend(shared.map(|field| Field { required: false, ..field.clone() }));
        self.customary.clone_from(&model.customary);
    }

    pub fn has_rule(&self, rule: &Rule) -> bool {
        match &rule.kinds {
            Some(kinds) => kinds.contains(&self.id),
            None => self.names(rule.group) || self.names(&rule.id),
        }
    }

    /// Whether the `rules` of this kind contain this rule id or group name.
    pub fn names(&self, rule: &str) -> bool {
        self.rules.iter().any(|name| name == rule)
    }

    pub fn find(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    pub fn field_type(&self, name: &str) -> Option<FieldType> {
        self.find(name).map(|field| field.field_type)
    }

    pub fn is_prose(&self, name: &str) -> bool {
        self.field_type(name) == Some(FieldType::Prose)
    }

    pub fn is_text(&self, name: &str) -> bool {
        self.field_type(name).is_some_and(FieldType::is_text)
    }

    /// The fields, and the keys that authors use although no loader reads them.
    pub fn familiar(&self) -> impl Iterator<Item = &Field> {
        self.fields.iter().chain(&self.customary)
    }

    /// Returns the field names and known misspellings whose last letter is `letter`, in either
    /// case. It covers all [familiar](Self::familiar) fields.
    pub fn spellings_ending_in(
        &'static self,
        letter: u8,
    ) -> &'static [(&'static Field, &'static str)] {
        let endings = self.endings.get_or_init(|| {
            let mut endings = vec![Vec::new(); 256];
            for field in self.familiar() {
                for name in field.spellings() {
                    endings[usize::from(name.bytes().last().unwrap_or(0))]
                        .push((field, name.as_str()));
                }
            }
            endings
        });
        &endings[usize::from(letter.to_ascii_lowercase())]
    }

    pub fn is_known_key(&self, name: &str) -> bool {
        self.familiar().any(|field| field.name == name)
    }

    /// Whether the value of a key with this name, at any depth, is a shell script.
    pub fn is_script(&self, key: &str) -> bool {
        TABLE.scripts.iter().any(|script| script == key)
    }

    /// Finds the [familiar](Self::familiar) field that `key` means. Case and separators are
    /// ignored, so `Allowed_Tools` finds `allowed-tools`. Known misspellings also match.
    pub fn find_any_spelling(&self, key: &str) -> Option<&Field> {
        fn letters(text: &str) -> impl Iterator<Item = u8> {
            text.bytes().filter(|b| !b"-_\\ ".contains(b)).map(|b| b.to_ascii_lowercase())
        }
        let first = letters(key).next();
        let spells = |field: &&Field| {
            let mut names = field.spellings().filter(|name| name.bytes().next() == first);
            names.any(|name| letters(name).eq(letters(key)))
        };
        self.find(key).or_else(|| self.familiar().find(spells))
    }
}
