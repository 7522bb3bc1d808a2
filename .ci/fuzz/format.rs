//! Fuzzes the parser and the whole formatter. The parser asserts in debug builds that it is lossless.

#![no_main]

#[path = "../../tests/common/powers.rs"]
mod powers;
#[path = "../../tests/common/promises.rs"]
mod promises;

use std::sync::LazyLock;

use skillfmt::{Config, Passes};

static CONFIGS: LazyLock<Vec<Config>> = LazyLock::new(|| {
    promises::CONFIGS.iter().chain(&promises::DEMANDING).map(|source| Config::from_toml(source).unwrap()).collect()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The length picks the settings, so that an input is simply a SKILL.md.
    let config = &CONFIGS[text.len() / 2 % CONFIGS.len()];
    let passes = if text.len() % 2 == 0 { Passes::All } else { Passes::Safe };
    let path = promises::PATHS[text.len() % promises::PATHS.len()];
    promises::hold_at(path, text, config, passes);
    // Its last bytes also pick a typing mistake in a generated file.
    let mut characters = text.chars();
    if let (Some(typed), Some(choices)) = (characters.next_back(), characters.as_str().as_bytes().last_chunk()) {
        powers::Mistyped::new(*choices, typed).is_repaired_without_widening();
    }
});
