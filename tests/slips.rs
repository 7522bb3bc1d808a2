//! Seeded property test: no slip of the hand makes a field vanish in silence.

mod common;

use common::promises::{self, format, split};
use common::seeded;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use skillfmt::{Config, Passes, Safety, Severity};
use yaml_rust2::{Yaml, YamlLoader};

const DESCRIPTIONS: &[&str] = &[
    "description: Sorts seeds.\n",
    "description: Sorts seeds by month\n",
    "description: 按月份整理种子。\n",
    "description: \"Use when: sowing.\"\n",
    "description: 'Sorts seeds'\n",
    "description: Sorts seeds\n  by month.\n",
    "description: |\n  Sorts seeds.\n\n  Use when sowing.\n",
    "description: >-\n  Sorts seeds\n  by month\n",
];

const NEIGHBOURS: &[&str] = &[
    "license: MIT\n",
    "version: 1.2.0 # bump\n",
    "# reviewed in May\n",
    "compatibility: Needs a spade and a rake\n",
    "argument-hint: \"[bed]\"\n",
    "tags: [soil, seed]\n",
    "paths:\n  - src/**\n  - docs/**\n",
    "arguments:\n- bed\n",
    "metadata:\n  owner: Ann\n  crops:\n    - pea\n",
    "shed: {\"tools\": [\"rake\"]}\n",
    "beds:\n- row: north\n",
    "note:\n",
];

/// Fields that grant or limit powers.
const FIELDS: &[&str] = &[
    "disable-model-invocation: true\n",
    "user-invocable: false\n",
    "allowed-tools: Read, Bash(git add:*)\n",
    "allowed-tools: [Read, Grep]\n",
    "disallowed-tools:\n  - Write\n  - Edit\n",
    "context: fork\n",
    "hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: ./check.sh\n",
];

/// What stands in place of the line break above the field, and in place of its first colon.
const SLIPS: &[(&str, &str)] = &[
    (" ", ":"),
    ("", ":"),
    ("\n ", ":"),
    ("\n  ", ":"),
    ("\n\t", ":"),
    ("\n\u{a0}", ":"),
    ("\n- ", ":"),
    ("\n* ", ":"),
    ("\n• ", ":"),
    ("\n**", ":**"),
    ("\n**", "**:"),
    ("\n`", "`:"),
    ("\n“", "”:"),
    ("\n", ""),
    ("\n", "::"),
    ("\n", "："),
    ("\n  ", "："),
    (" ", "："),
];

#[derive(Debug)]
struct Mistyped {
    text: String,
    key: &'static str,
    value: Yaml,
}

fn field(text: &str, key: &str) -> Option<Yaml> {
    Some(YamlLoader::load_from_str(split(text)?.0).ok()?.first()?[key].clone())
}

fn mistyped() -> impl Strategy<Value = Mistyped> {
    let neighbours = subsequence(NEIGHBOURS, 0..4).prop_shuffle();
    (select(DESCRIPTIONS), neighbours, select(FIELDS), select(SLIPS), 0..5_usize, any::<bool>())
        .prop_map(|(description, neighbours, line, (lead, colon), place, crlf)| {
            let others = [&["name: demo\n", description], &neighbours[..]].concat();
            let (above, below) = others.split_at((place + 1).min(others.len()));
            let (above, below) = (above.concat(), below.concat());
            let slipped = line.replacen(':', colon, 1);
            let text = format!("---\n{}{lead}{slipped}{below}---\nBody\n", above.trim_end());
            let key = line.split(':').next().unwrap();
            let value = field(&format!("---\n{line}---\n"), key).unwrap();
            Mistyped { text: if crlf { text.replace('\n', "\r\n") } else { text }, key, value }
        })
}

fn is_restored(slip: &Mistyped, passes: Passes) -> bool {
    let result = format(&slip.text, &Config::default(), passes);
    field(&result.text, slip.key).as_ref() == Some(&slip.value)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_slipped_field_is_restored_or_named(slip in mistyped(), passes in select(&[Passes::All, Passes::Safe][..])) {
        let config = Config::default();
        promises::hold_for(&slip.text, &config, passes);
        let result = format(&slip.text, &config, passes);
        let is_told = result.findings.iter().any(|finding| finding.severity == Severity::Error || finding.message.contains(slip.key));
        let is_reviewed = result.changes.iter().any(|change| change.safety == Safety::Review && change.message.contains(slip.key));
        prop_assert!(is_restored(&slip, passes) || is_told || is_reviewed, "{}\nbecame\n{}", slip.text, result.text);
    }
}

#[test]
fn most_slips_are_restored() {
    let mut runner = TestRunner::deterministic();
    let slips: Vec<Mistyped> =
        (0..500).map(|_| mistyped().new_tree(&mut runner).unwrap().current()).collect();
    let restored = slips.iter().filter(|slip| is_restored(slip, Passes::All)).count();
    assert!(2 * restored > slips.len(), "only {restored} were restored");
}
