use super::*;

fn settings() -> Settings {
    Settings::of(
        crate::catalog::passes().iter().find(|rule| rule.id == "compress-description").unwrap(),
    )
}

/// `text` after a first sentence, and before enough prose to pass the limit.
fn overlong(text: &str) -> String {
    format!(
        "Plans beds. {text} {}",
        "It also knows a great deal about soil. ".repeat(28).trim_end()
    )
}

fn without<'a>(text: &str, cuts: impl IntoIterator<Item = &'a Cut>) -> String {
    merged(cuts)
        .into_iter()
        .rev()
        .fold(text.to_owned(), |text, range| [&text[..range.start], &text[range.end..]].concat())
}

#[track_caller]
fn assert_cut(strategy: &str, before: &str, after: &str) {
    let text = overlong(before);
    let cuts = cuts(&text, &settings());
    assert_eq!(without(&text, cuts.iter().filter(|cut| cut.strategy == strategy)), overlong(after));
}

#[test]
fn repeats_and_their_variants() {
    assert_cut(
        "repeated-phrase",
        r#"Use when: "bed ID", "sow", "bed id"."#,
        r#"Use when: "bed ID", "sow"."#,
    );
    let variants =
        r#"Use when: "fix bed", "bed fix", "fixing beds", "update bed", "dig bed" triggers."#;
    assert_cut("phrase-variant", variants, r#"Use when: "fix bed", "dig bed" triggers."#);
    assert_cut(
        "repeated-phrase",
        "Keywords: soil, clay, Soil, loam.",
        "Keywords: soil, clay, loam.",
    );
}

#[test]
fn file_references_but_not_links() {
    assert_cut(
        "file-reference",
        "Topics: dig [dig.md], sow [sow.md](sow.md).",
        "Topics: dig, sow [sow.md](sow.md).",
    );
}

#[test]
fn long_blurbs() {
    let dashed = "Topics: dig - Step 3.5 turn the soil (spade only / no frost) + Step 4 rake it level for seeds, sow - thinly.";
    assert_cut(
        "long-blurb",
        dashed,
        "Topics: dig - turn the soil + rake it level for seeds, sow - thinly.",
    );
    let bracketed = "Topics: dig (turn the soil + lift the weeds + rake it level for seeds), sow (thinly), water.";
    assert_cut(
        "long-blurb",
        bracketed,
        "Topics: dig (turn the soil + lift the weeds), sow (thinly), water.",
    );
}

#[test]
fn a_second_language() {
    assert_cut(
        "second-language",
        r#"Use when: "sow", "파종", "dig"."#,
        r#"Use when: "sow", "dig"."#,
    );
}

#[test]
fn pasted_fields_and_examples() {
    assert_cut("pasted-field", "Digs.allowed-tools: [Read, Bash]depends-on: [soil]", "Digs.");
    assert_cut("example-block", "Digs. Examples: <example>user: \"dig. Now\"</example>", "Digs.");
}

#[test]
fn an_example_is_offered_at_any_length() {
    let text = "Plans beds. <example>Dig.</example>";
    assert_eq!(without(text, &cuts(text, &settings())), "Plans beds.");
    assert_eq!(cuts("Plans beds. Sows, sows, sows.", &settings()), []);
}

#[test]
fn prose_goes_before_any_trigger_phrase() {
    let text = overlong(r#"Use when asked to "dig" or "sow"."#);
    let cuts = cuts(&text, &settings());
    assert_eq!(without(&text, &cuts), r#"Plans beds. Use when asked to "dig" or "sow"."#);
    assert_eq!(cuts[0].saves, " It also knows a great deal about soil.".len());
    assert_eq!(cuts.last().unwrap().length_after, without(&text, &cuts).len());
}

#[test]
fn trigger_phrases_go_last_and_only_as_far_as_needed() {
    let phrases: Vec<String> = (0..110).map(|n| format!("\"crop {n}\"")).collect();
    let text = format!("Plans beds. Use when: {}.", phrases.join(", "));
    let rest = without(&text, &cuts(&text, &settings()));
    assert!(
        (DESCRIPTION - 12..=DESCRIPTION).contains(&rest.len()) && rest.ends_with("\"."),
        "{rest}"
    );
    assert_eq!(phrases_past(&text, DESCRIPTION, &settings()).last(), Some(&"\"crop 109\""));
}
