//! Seeded property tests of the formatter. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` widen them.

mod common;

use common::promises::{self, CONFIGS, format, split};
use common::seeded;
use proptest::prelude::*;
use proptest::sample::select;
use skillfmt::{Config, Passes, Status};
use yaml_rust2::{Yaml, YamlLoader};

const BODY: &str = "\n# Steps  \n\nSow   thinly.\n\n---\n\nkey: body\n";

/// The top-level fields, sorted by key.
fn values(text: &str) -> Vec<(Yaml, Yaml)> {
    let document = YamlLoader::load_from_str(split(text).unwrap().0).unwrap().remove(0);
    let mut fields: Vec<_> = document.into_hash().unwrap().into_iter().collect();
    fields.sort();
    fields
}

fn words() -> impl Strategy<Value = String> {
    let word = select(&["sow", "Bed", "été", "播种", "🌱", "a-b", "x/y", "3d", "(dry)", "c#"][..]);
    prop::collection::vec(word, 2..6).prop_map(|words| words.join(" "))
}

/// `§` stands for a comment, `→` for the indentation of a level below.
fn value(depth: u32) -> BoxedStrategy<String> {
    const LEAVES: &[&str] = &[
        " W",
        "    W  ",
        " W  §",
        " 'W: ''x'''",
        " \"W \\\" #1\" §",
        " W\n→W",
        "\n→W\n\n→ W",
        " §\n→§\n→\"W\n→W\"",
        " |\n→W\n\n→  # text\n→W  ",
        " >- §\n→W\n→W",
    ];
    const COLLECTIONS: &[&str] = &[
        " [W, 'W', 1.10]",
        " [ §\n→W, §\n→§\n→[W, yes],\n→] §",
        " {\"a\": [1, 2], b: W}",
        "\n→{ a: W,\n→  b: [W] }",
        " []",
        "",
    ];
    let fill = |templates: &'static [&'static str]| {
        (select(templates), words()).prop_map(|(template, words)| template.replace('W', &words))
    };
    if depth == 0 {
        return fill(LEAVES).boxed();
    }
    let nested = (
        prop::collection::vec((above(), value(depth - 1)), 1..4),
        any::<bool>(),
        select(&["  ", "    ", " "][..]),
    );
    let block = nested.prop_map(|(items, is_list, step)| {
        let item = |(index, (above, value)): (usize, &(&str, String))| {
            let marker = if is_list { "-".to_owned() } else { format!("k{index}:") };
            format!("\n{above}{marker}{}", value.replace('→', step)).replace('\n', "\n→")
        };
        items.iter().enumerate().map(item).collect::<String>()
    });
    prop_oneof![fill(LEAVES), fill(COLLECTIONS), block].boxed()
}

fn above() -> impl Strategy<Value = &'static str> {
    select(&["", "", "", "\n", "§\n", "\n§\n", "§\n\n", "\n\n§\n§\n"][..])
}

/// A valid file, and the number of its comments.
fn valid_file() -> impl Strategy<Value = (String, usize)> {
    let field = |key: &'static str, depth| {
        (above(), value(depth), select(&["  ", "     "][..])).prop_map(
            move |(above, value, step)| format!("{above}{key}:{}\n", value.replace('→', step)),
        )
    };
    let fields = vec![
        field("name", 0),
        field("description", 0),
        field("metadata", 3),
        field("zone", 2),
        field("model", 1),
    ];
    (fields.prop_shuffle(), any::<bool>()).prop_map(|(fields, crlf)| {
        let template = format!("---\n{}---\n{BODY}", fields.concat());
        let pieces: Vec<&str> = template.split('§').collect();
        let text: String = pieces
            .iter()
            .enumerate()
            .map(|(n, piece)| if n == 0 { (*piece).to_owned() } else { format!("# é{n}.{piece}") })
            .collect();
        (if crlf { text.replace('\n', "\r\n") } else { text }, pieces.len() - 1)
    })
}

fn token_soup() -> impl Strategy<Value = String> {
    const TOKENS: &[&str] = &[
        "\n",
        "\n",
        "\n",
        "\n  ",
        "\n- ",
        "\r\n",
        " ",
        "\t",
        "\u{a0}",
        "：",
        ":",
        ": ",
        "- ",
        "#",
        " # c",
        "\"",
        "'",
        "\\",
        "[",
        "]",
        "{",
        "}",
        ",",
        "|",
        ">-",
        "|+",
        "&a ",
        "*a",
        "!!str ",
        "? ",
        "---",
        "...",
        "```",
        "\nname: ",
        "\ndescription: ",
        "\ntriggers: ",
        "\ntools: Read",
        "\ndepends-on:",
        "\nk:",
        "\nallowed-tools: ",
        "user-invocable: no",
        "\n<example>",
        "\nuser: ",
        "\n</example>",
        "&nbsp;",
        "• ",
        "(",
        ")",
        "word",
        "a b",
        "é",
        "1",
        ".license: ",
        "@",
        "\u{feff}",
        "\u{1}",
    ];
    let start = select(&["---\nname: x", "---\n", "", "\n---\n", "# T\n---\nname: x"][..]);
    (
        start,
        prop::collection::vec(select(TOKENS), 0..14),
        select(&["\n---\nBody\n", "\n---", "\n\n# B\n", ""][..]),
    )
        .prop_map(|(start, tokens, end)| format!("{start}{}{end}", tokens.concat()))
}

/// Ways to type a value wrongly: how it is typed, and the text that is meant.
const BROKEN_VALUES: &[(&str, &str)] = &[
    (" W: W", "W: W"),
    (" W:", "W:"),
    (" `W` W", "`W` W"),
    (" @W", "@W"),
    (" *W", "*W"),
    (" %W", "%W"),
    (" {a,b}/W x", "{a,b}/W x"),
    (" \"W \"W\" W\"", "W \"W\" W"),
    (" 'W it's W'", "W it's W"),
    (" \"W\" W", "\"W\" W"),
    (" \"W \\d C:\\new\"", "W \\d C:\\new"),
    (" \"W \\ud83c\\udf31\"", "W 🌱"),
    (" W\nand W", "W and W"),
    (" \"W\"\n      W", "W W"),
    (" \"W\nW\"", "W W"),
    ("\tW\t", "W"),
    (" W\tW", "W\tW"),
    ("\u{a0}W", "W"),
    (" \"W\",", "W"),
];

/// Ways to damage a whole file, as replacements of the first match.
const BROKEN_FILES: &[(&str, &str)] = &[
    ("", ""),
    ("", "\u{feff}"),
    ("", "\n \n"),
    ("", "<!-- MIT -->\n"),
    ("", "# Title\n\n"),
    ("---\n", ""),
    ("---\n", "---"),
    ("---\n", "--- \n"),
    ("---\n", "\\---\n"),
    ("---\n", "—\n"),
    ("MIT\n---", "MIT---"),
    ("\n---\n", "\n----\n"),
    ("\n---\n", "\n  ---\n"),
    ("\n---\n", "\n...\n"),
    ("\n---\n", "\n"),
    ("name: ", "name:"),
    ("name: ", "name："),
    ("name: ", "Name: "),
    ("name: demo\n", ""),
    ("license", "name: demo\nlicense"),
    ("  note:", "\tnote:"),
    ("user-invocable", "user_invocable"),
    ("\nmodel: ", "model: "),
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn safe_passes_keep_values_comments_and_body((text, comments) in valid_file()) {
        let config = Config::default();
        let result = format(&text, &config, Passes::Safe);
        prop_assert_eq!((result.status, &result.findings), (Status::Readable, &vec![]));
        prop_assert_eq!(values(&result.text), values(&text));
        prop_assert_eq!(split(&result.text).unwrap().1, split(&text).unwrap().1);
        for n in 1..=comments {
            prop_assert_eq!(result.text.matches(&format!("# é{n}.")).count(), 1);
        }
        let crlf = result.text.matches("\r\n").count();
        prop_assert_eq!(crlf, if text.contains('\r') { result.text.matches('\n').count() } else { 0 });
        promises::hold_for(&text, &config, Passes::Safe);
    }

    #[test]
    fn every_target_keeps_the_promises((text, _) in valid_file(), config in select(&promises::DEMANDING[..])) {
        promises::hold_for(&text, &Config::from_toml(config).unwrap(), Passes::All);
    }

    #[test]
    fn every_style_is_stable((text, _) in valid_file(), config in select(&CONFIGS[..])) {
        let config = Config::from_toml(config).unwrap();
        prop_assert_eq!(format(&text, &config, Passes::All).findings, vec![]);
        promises::hold_for(&text, &config, Passes::All);
    }

    #[test]
    fn promises_hold_for_any_text(text in token_soup(), path in select(&promises::PATHS[..]), passes in select(&[Passes::All, Passes::Safe][..])) {
        promises::hold_at(path, &text, &Config::default(), passes);
    }

    #[test]
    fn a_broken_file_gets_its_values_back(
        words in words(),
        (typed, meant) in select(BROKEN_VALUES),
        (old, new) in select(BROKEN_FILES),
        place in 0..3_usize,
        crlf: bool,
    ) {
        let file = |value: &str| {
            let at = |index| if index == place { value } else { " Plain text" };
            let (description, note, item) = (at(0), at(1), at(2));
            format!("---\nname: demo\ndescription:{description}\nmetadata:\n  note:{note}\nitems:\n  - text:{item}\nuser-invocable: true\nagent: Done。\nmodel: haiku\nlicense: MIT\n---\n{BODY}")
        };
        let clean = file(&format!(" {}", serde_json::json!(meant.replace('W', &words))));
        let broken = file(&typed.replace('W', &words)).replacen(old, new, 1);
        // With no opening fence, nothing marks text at the margin as part of a value.
        prop_assume!(!(typed.contains('\n') && !typed.contains("\n ") && (old.contains("\n---") || old == "---\n" && new.is_empty())));
        let broken = if crlf { broken.replace('\n', "\r\n") } else { broken };
        let result = format(&broken, &Config::default(), Passes::All);
        prop_assert_eq!(&result.findings, &vec![], "{}", broken);
        prop_assert_eq!(values(&result.text), values(&clean), "{}", broken);
        prop_assert!(result.text.replace('\r', "").ends_with(BODY));
    }
}
