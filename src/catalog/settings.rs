//! Reads a rule's `settings` table into the type that the rule's code declares.

use serde::de::DeserializeOwned;

use super::{OWN_GROUP, Rule, RuleId};

/// The settings of a built-in check.
pub fn settings<T: DeserializeOwned>(id: &RuleId) -> T {
    built_in(super::check(id).expect("the tests read the settings of every rule"))
}

/// Reads the settings of a formatter rule that is implemented in Rust. A rule in `skillfmt.toml`
/// can reuse that code, and gets the default settings if its own are missing or invalid.
pub fn pass_settings<T: DeserializeOwned + Default>(rule: &Rule) -> T {
    match rule.group {
        OWN_GROUP => T::deserialize(&rule.settings).unwrap_or_default(),
        _ => built_in(rule),
    }
}

fn built_in<T: DeserializeOwned>(rule: &Rule) -> T {
    #[cfg(test)]
    tests::assert_each_key_is_read::<T>(rule);
    T::deserialize(&rule.settings).expect("the tests read the settings of every rule")
}

#[cfg(test)]
pub mod tests {
    use std::sync::Mutex;

    use serde_json::{Value, json};

    use super::{DeserializeOwned, Rule, RuleId};

    static READ: Mutex<Vec<RuleId>> = Mutex::new(Vec::new());

    pub fn were_settings_read(rule: &Rule) -> bool {
        READ.lock().unwrap().contains(&rule.id)
    }

    /// Fails if `T` ignores a key of the settings. To find out, it gives each key a value of the
    /// wrong type, which must make parsing fail.
    pub fn assert_each_key_is_read<T: DeserializeOwned>(rule: &Rule) {
        if were_settings_read(rule) {
            return;
        }
        if let Err(error) = T::deserialize(&rule.settings) {
            panic!("the settings of {}: {error}", rule.id);
        }
        for key in keys(&rule.settings, "") {
            let mut broken = rule.settings.clone();
            *broken.pointer_mut(&key).unwrap() = json!([[[[null]]]]);
            assert!(T::deserialize(&broken).is_err(), "{} does not read {key}", rule.id);
        }
        READ.lock().unwrap().push(rule.id.clone());
    }

    /// All keys of `table`, including those of nested tables, as JSON pointers.
    fn keys(table: &Value, above: &str) -> Vec<String> {
        let mut all = Vec::new();
        for (key, value) in table.as_object().into_iter().flatten() {
            let own = format!("{above}/{}", key.replace('~', "~0").replace('/', "~1"));
            all.extend(keys(value, &own));
            all.push(own);
        }
        all
    }
}
