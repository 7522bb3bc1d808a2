use super::*;

/// Each sample's name, limit and description.
fn samples() -> Vec<(String, usize, String)> {
    let table: serde_json::Map<String, serde_json::Value> =
        toml_edit::de::from_str(include_str!("../../../testdata/descriptions.toml")).unwrap();
    let sample = |(name, value)| {
        let (limit, text) = serde_json::from_value(value).unwrap();
        (name, limit, text)
    };
    table.into_iter().map(sample).collect()
}

fn recommended(text: &str, limit: usize) -> Vec<Cut> {
    cuts(text, limit).into_iter().filter(|cut| cut.recommended).collect()
}

/// Shortens `text` to every limit below its length, and returns the results that fit.
fn all_results(text: &str) -> Vec<String> {
    let mut results = Vec::new();
    for limit in 1..limits::length(text) {
        let cuts = recommended(text, limit);
        if let Some(last) = cuts.last() {
            let result = without(text, &cuts);
            assert_eq!(last.length_after, limits::length(&result), "{result}");
            assert!(last.length_after <= limit, "{result}");
            results.push(result);
        }
    }
    results
}

#[test]
fn the_samples_are_shortened_as_before() {
    let mut report = String::new();
    for (name, limit, text) in samples() {
        let cuts = recommended(&text, limit);
        let strategies: Vec<&str> = cuts.iter().map(|cut| cut.strategy).collect();
        let mark =
            |(part, is_cut): (&str, _)| if is_cut { format!("[-{part}-]") } else { part.into() };
        let marked: String = parts(&text, &cuts).into_iter().map(mark).collect();
        let outcome =
            if cuts.is_empty() { "no sound text fits".into() } else { strategies.join(", ") };
        report += &format!("{name}: {outcome}\n{}\n\n", marked.replace('\n', "\\n"));
    }
    insta::assert_snapshot!(report);
}

#[test]
fn at_any_limit_the_punctuation_is_sound() {
    for (name, _, text) in samples() {
        for result in all_results(&text) {
            for fault in ["  ", ",,", ",.", " ,", ":.", "..", "()", "、。", "，。"] {
                assert!(!result.contains(fault), "{name}: {result}");
            }
            assert_eq!(result.matches('(').count(), result.matches(')').count(), "{result}");
        }
    }
}

#[test]
fn at_any_limit_a_statement_keeps_what_belongs_to_it() {
    let samples = samples();
    for (name, statement, rest) in [
        ("exception-in-brackets", "Waters", "(except the cactus bed)"),
        ("restriction-after-a-dash", "Waters", "staging only"),
        ("list-of-exceptions", "Waters", "garlic, onions, shallots, leeks, and chives"),
        ("restriction-in-a-list", "Sows", "not indoors"),
        ("only-when", "Use for", "only when the gardener agrees"),
        ("exception-as-a-sentence", "Deletes", "Except protected ones"),
        ("all-conditions", "approved", "the list is checked, and the shop is open"),
        ("qualified-limit", "seedlings", "two leaves"),
        ("pointer-after-a-limit", "instead", "clay pots"),
        ("wrapped-before-a-colon", "copied", "Catalogue Two"),
        ("needed-with", "compare", "with beans"),
        ("announced-list", "terms", "loam"),
        ("wrapped-line", "gives up", "returns\n`tray: none`"),
        ("verb-comes-later", "crops", "are listed"),
        ("shared-object", "dig", "the beds"),
        ("shared-object-of-a-later-list", "dig", "the beds"),
        ("two-adjectives", "deep", "dry bed"),
        ("narrowing-condition", "frost", "when the soil is soft"),
        ("list-in-a-claim", "poisonous", "Yew, privet, holly, ivy, and bryony"),
        ("inner-list-of-a-gerund", "kale", "sowing"),
        ("before-the-last-item", "beans", "or when frost"),
        ("main-clause-after-an-opener", "pest", "old notes cover"),
        ("brackets-after-a-preposition", "pairs", "(crop, date)"),
        ("open-ended-item", "other beds", "with heavy clay"),
        ("label-after-a-short-item", "3", "rows"),
        ("semicolons-with-or", "sowing", "or raking"),
        ("aside-after-and", "orders", "after approval"),
        ("contrasting-brackets", "May", "March"),
        ("shared-subject", "rain", "threaten a crop"),
        ("shared-verb", "dig a bed", "is said"),
        ("parallel-list", "beans", "sowing"),
        ("counted-list", "6 crops", "peas, beans, leeks, onions, carrots, and kale"),
        ("counted-bullets", "three", "- Sow peas\n- Rake paths"),
        ("back-reference", "These", "tables of frost"),
        ("chinese-verb-at-the-end", "当用户", "时使用"),
    ] {
        let (_, _, text) = samples.iter().find(|sample| sample.0 == name).unwrap();
        for result in all_results(text) {
            assert!(!result.contains(statement) || result.contains(rest), "{name}: {result}");
        }
    }
}

#[test]
fn any_text_gives_a_result_that_fits_or_none() {
    let units =
        ["x", "种", "(a, ", "\"a\", ", "😀 ", "1. 2) ", "<example ", "İ: - ", "`", "（，）"];
    let results = units.map(|unit| all_results(&unit.repeat(30)).len());
    assert!(results.iter().sum::<usize>() > 0);
}

#[test]
fn a_description_that_fits_has_no_cuts() {
    assert_eq!(cuts("Plans beds. Sows, sows, sows.", 1024), []);
}

#[test]
fn keywords_in_a_second_script_can_be_cut_together() {
    let text = r#"Plans beds. Use when: "sow", "파종", "dig", "김매기", "rake"."#;
    let cuts = cuts(text, 50);
    let cut = cuts.iter().filter(|cut| cut.strategy == "second-language");
    assert_eq!(without(text, cut), r#"Plans beds. Use when: "sow", "dig", "rake"."#);
}

#[test]
fn phrases_past_the_limit_are_quotes_or_else_items() {
    assert_eq!(phrases_past(r#"Use when: "sow", "dig", "rake"."#, 20), ["\"dig\"", "\"rake\""]);
    assert_eq!(phrases_past("Plans beds. Keywords: sow, dig, rake.", 31), ["rake"]);
}
