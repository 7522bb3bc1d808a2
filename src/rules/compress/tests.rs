use super::*;
use crate::catalog::RuleId;

fn settings() -> Settings {
    Settings::of(
        crate::catalog::passes()
            .iter()
            .find(|rule| rule.id == RuleId::CompressDescription)
            .unwrap(),
    )
}

/// `text` after a first sentence, and before enough prose to pass the limit.
fn overlong(text: &str) -> String {
    format!(
        "Plans beds. {text} {}",
        "It also knows a great deal about soil. ".repeat(28).trim_end()
    )
}

fn cuts(text: &str, settings: &Settings) -> Vec<Cut> {
    super::cuts(text, limits::DESCRIPTION, settings)
}

/// The recommended text when it is `excess` characters too long.
fn shortened_by(excess: usize, text: &str) -> String {
    let limit = limits::length(text) - excess;
    let cuts = super::cuts(text, limit, &settings());
    let result = without(text, cuts.iter().filter(|cut| cut.recommended));
    assert!(limits::length(&result) <= limit, "{result}");
    result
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
fn a_direction_is_no_variant() {
    let text = r#"Use when: "csv to json", "json to csv", "sow"."#;
    assert_cut("phrase-variant", text, text);
}

#[test]
fn what_and_when_outlast_when_not_which_outlasts_a_pointer() {
    let kept =
        ["Plans beds.", " Use when sowing or weeding.", " Not for pots.", " For lawns, see turf."];
    for count in 1..kept.len() {
        let wanted = kept[..count].concat();
        assert_eq!(shortened_by(kept.concat().len() - wanted.len() - 1, &kept.concat()), wanted);
    }
}

#[test]
fn a_statement_keeps_its_restriction() {
    let text = "Plans beds. Waters all the beds of the kitchen garden at dawn — staging only. Use when dry.";
    for result in all_results(text, 11) {
        assert!(!result.contains("Waters") || result.contains("staging only"), "{result}");
    }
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
fn a_boast_goes_before_a_trigger_and_nothing_more_goes() {
    let text = "Plans beds with 30,200+ GitHub stars. 触发词：播种、浇水、施肥、除草、收获。";
    assert_eq!(shortened_by(18, text), "Plans beds. 触发词：播种、浇水、施肥、除草、收获。");
}

#[test]
fn prose_goes_before_what_decides_routing() {
    let routing =
        r#"Use when asked to "dig". Trigger only when outdoors. For pots, use `potting` instead."#;
    let text = format!("Plans beds. It knows a great deal about soil. {routing}");
    assert_eq!(shortened_by(5, &text), format!("Plans beds. {routing}"));
}

#[test]
fn a_long_list_is_thinned_evenly_in_each_script() {
    let latin = (0..30).map(|n| format!("\"crop {n}\""));
    let korean = (0..30).map(|n| format!("\"작물 {n}\""));
    let text =
        format!("Plans beds. Use when: {}.", latin.chain(korean).collect::<Vec<_>>().join(", "));
    let rest = shortened_by(250, &text);
    assert!(rest.matches("crop").count() >= 12 && rest.matches("작물").count() >= 12, "{rest}");
    assert!(limits::length(&text) - limits::length(&rest) < 262 && rest.ends_with("\"."), "{rest}");
    assert!((20..30).any(|n| rest.contains(&format!("crop {n}"))), "{rest}");
    assert_eq!(phrases_past(&text, 100, &settings()).last(), Some(&"\"작물 29\""));
}

#[test]
fn a_count_goes_with_the_first_item_that_does() {
    let text = "Sows 6 crops: peas, beans, leeks, onions, carrots, and kale.";
    let rest = shortened_by(5, text);
    assert!(rest.starts_with("Sows crops: peas, ") && rest.ends_with("onions and kale."), "{rest}");
    let rest = shortened_by(3, "支持6种作物：豌豆、菜豆、韭葱、洋葱、萝卜、甘蓝。");
    assert!(rest.starts_with("支持作物：豌豆、") && rest.ends_with('。'), "{rest}");
}

#[test]
fn no_sentence_is_left_leaning_on_one_that_went() {
    let text = "Plans beds. It has tables of frost. These come from the county. Use when sowing.";
    assert_eq!(shortened_by(30, text), "Plans beds. Use when sowing.");
}

#[test]
fn clauses_are_no_items() {
    let text =
        "Plans beds. If it rains, when the soil is wet, it waits a day, which saves the seed.";
    assert!(super::cuts(text, 60, &settings()).iter().all(|cut| cut.strategy != "list-item"));
}

#[test]
fn any_text_reaches_any_limit() {
    assert_eq!(
        shortened_by(20, "Plans the beds of a large and rather wild garden."),
        "Plans the beds of a large."
    );
    for text in
        ["x".repeat(99), "种".repeat(99), "(a, ".repeat(30), "\"a\", ".repeat(30), "😀 ".repeat(40)]
    {
        (1..70).for_each(|excess| drop(shortened_by(excess, &text)));
    }
}

#[test]
fn an_abbreviation_ends_no_sentence() {
    let text = "Reads logs of the U.S. East region. It knows soil. Use when Dr. Smith asks.";
    assert_eq!(
        shortened_by(3, text),
        "Reads logs of the U.S. East region. Use when Dr. Smith asks."
    );
}

#[test]
fn a_numbered_abbreviation_ends_no_sentence() {
    let text = "Reads Art. 83 of the garden rules and Fig. 2 of its map. It knows soil.";
    assert!(super::cuts(text, 60, &settings()).iter().all(|cut| !cut.text.starts_with(['8', '2'])));
}

#[test]
fn a_phrase_outlasts_one_that_the_text_repeats() {
    let text =
        "Sorts a seed tray by date. Picks rows. Keywords: peas, date picker, seed tray, kale.";
    assert_eq!(shortened_by(3, text), text.replace(", seed tray", ""));
}

#[test]
fn the_first_exception_outlasts_the_others() {
    let text = "Plans beds. Do not use for pots, window boxes, or hanging baskets.";
    assert_eq!(shortened_by(30, text), "Plans beds. Do not use for pots.");
}

#[test]
fn a_name_outlasts_plain_words() {
    let text =
        "Reacts to a query. Keywords: cache, React Query, stale data, retry logic, devtools.";
    assert!(shortened_by(20, text).contains("React Query"));
}

#[test]
fn a_topic_keeps_a_blurb_and_its_restriction() {
    let text = "Plans beds. Topics: dig (turn the soil + lift weeds), sow (thin rows + no frost), \
                water (at dawn), reap (when ripe).";
    let rest = shortened_by(4, text);
    assert_eq!(rest, text.replace(" + lift weeds", ""));
}

#[test]
fn triggers_after_a_comma_are_a_list_of_their_own() {
    let text = r#"Plans beds. dig - turn soil, sow - plant, Use when: "bed ID", "sow", "bed id""#;
    assert_eq!(shortened_by(1, text), text.replace(r#", "bed id""#, ""));
}

#[test]
fn the_skill_to_use_instead_outlasts_other_asides() {
    let text = "Plans beds (raised ones and cold frames too). Do not use for pots (see potting).";
    assert_eq!(shortened_by(3, text), "Plans beds. Do not use for pots (see potting).");
}

#[test]
fn the_tail_goes_only_if_nothing_else_reaches_the_limit() {
    let text = "Plans beds, rows and frames. It knows soil. Not for pots, or for anything indoors.";
    assert_eq!(shortened_by(50, text), "Plans beds, rows and frames.");
}

#[test]
fn the_only_occasion_ends_sooner_in_place_of_going() {
    let kept = "Plans beds. Use when designing or reviewing a raised bed";
    let text =
        format!("{kept} to ensure that every crop gets the light and the water that it needs.");
    assert_eq!(shortened_by(20, &text), format!("{kept}."));
}

#[test]
fn what_the_skill_does_stays_when_its_occasions_come_first() {
    let text = "Use when asked to \"sow\", \"dig\", \"weed\", \"mulch\", \"prune\", or \"rake\". Plans garden beds.";
    assert!(shortened_by(5, text).ends_with("Plans garden beds."));
}

#[test]
fn a_numbered_list_loses_its_numbers_with_its_first_item() {
    let numbered = "Plans beds. Use when you need to: (1) dig a bed, (2) rake the soil, (3) sow \
        the beans, (4) water the rows, or (5) pull the weeds.";
    let lettered = (1..=5).zip('a'..).fold(numbered.to_owned(), |text, (number, letter)| {
        text.replace(&format!("({number})"), &format!("({letter})"))
    });
    for text in [numbered, &lettered, &numbered.replace('(', "")] {
        let result = shortened_by(25, text);
        assert!(result.contains("to: dig a bed, ") && !result.contains(')'), "{result}");
    }
}

#[test]
fn a_skill_need_not_name_itself() {
    let text = "Plans beds. Use this skill when digging, raking, sowing or weeding.";
    assert_eq!(shortened_by(5, text), "Plans beds. Use when digging, raking, sowing or weeding.");
}

#[test]
fn a_list_in_an_opening_parenthesis_is_not_the_sentences_list() {
    let text = "Plans beds. (peas, beans, kale, leeks, chard, corn, dill) need sun, water, \
        compost, and mulch.";
    (1..80).for_each(|excess| drop(shortened_by(excess, text)));
}

#[test]
fn a_common_verb_counts_in_a_quoted_trigger() {
    let text =
        r#"Plans beds. Use when: "dig bed", "create bed", "rake bed", "hoe bed", "sow bed"."#;
    assert!(shortened_by(5, text).contains("create bed"));
}

#[test]
fn commas_and_full_stops_may_stand_inside_the_quotes() {
    let text =
        r#"Plans beds. Use when they say "dig," "sow," "hoe," "weed," or "reap." It knows soil."#;
    let without_prose = text.replace(" It knows soil.", "");
    assert_eq!(shortened_by(5, text), without_prose);
    assert_eq!(shortened_by(5, &text.replace('"', "'")), without_prose.replace('"', "'"));
    let rest = shortened_by(3, &without_prose);
    assert!(rest.ends_with(r#"," or "reap.""#) && rest.matches(",\" ").count() == 3, "{rest}");
}

#[test]
fn a_clause_leaves_the_full_stop_that_stood_in_its_quote() {
    let sentence = r#"Digs the beds of a garden, such as "the kitchen plot.""#;
    assert_cut("clause", sentence, "Digs the beds of a garden.");
}

#[test]
fn a_verb_stays_for_the_objects_after_it() {
    let text = "Plans beds: digs soil, rakes it, pulls weeds, old roots, and stones, then waters.";
    let cuts = super::cuts(text, 70, &settings());
    assert!(cuts.iter().any(|cut| cut.text.contains("rakes")), "{cuts:?}");
    assert!(cuts.iter().all(|cut| cut.strategy != "list-item" || !cut.text.contains("pulls")));
}

#[test]
fn a_pointer_to_another_skill_stays_whole() {
    for pointer in ["For pots and boxes, see potting.", "For pots → delegate to potting."] {
        let text = format!("Plans beds. It knows a great deal about clay and loam. {pointer}");
        assert_eq!(shortened_by(5, &text), format!("Plans beds. {pointer}"));
    }
}

#[test]
fn keywords_do_not_replace_the_occasions() {
    let kept = "Plans beds. Use when sowing or weeding.";
    let text = format!("{kept} Trigger keywords - allotment, kitchen garden.");
    assert_eq!(shortened_by(25, &text), kept);
}

#[test]
fn a_list_of_whens_keeps_its_or() {
    let text = "Plans beds. Use when a new bed is to be dug, when the old soil needs lime, when \
        the rows need thinning out, or when frost is near.";
    assert!(shortened_by(20, text).ends_with(" or when frost is near."));
}

#[test]
fn a_list_that_must_lose_most_items_keeps_its_last() {
    let kept = "Plans beds. Use when the gardener speaks of a new bed";
    let text = format!("{kept}, old soil, thin rows, slugs, weeds, or frost.");
    assert_eq!(shortened_by(35, &text), format!("{kept} or frost."));
}

#[test]
fn a_list_keeps_the_verb_that_follows_it() {
    let text = r#"Plans beds. Use when "dig a bed", "sow a row", "rake it over" is said."#;
    let cuts = super::cuts(text, 60, &settings());
    assert!(cuts.iter().all(|cut| cut.strategy != "clause"), "{cuts:?}");
}

#[test]
fn a_mark_that_is_spoken_of_ends_no_sentence() {
    let text = "Plans beds. Puts a blank before ! And after it.";
    assert_eq!(shortened_by(5, text), "Plans beds.");
}

#[test]
fn a_list_inside_an_item_goes_with_it() {
    let (first, last) = ("Plans beds. Use when digging a new bed", " or pulling old weeds.");
    let text =
        format!("{first}, sowing the peas, leeks, and climbing beans, raking the paths,{last}");
    assert_eq!(shortened_by(55, &text), format!("{first}{last}"));
    assert!(!shortened_by(20, &text).contains("bed, leeks"));
}

#[test]
fn bullets_do_not_outlast_their_label() {
    for gap in ["\n", " "] {
        let bullets = ["Dig a bed", "Sow the first peas", "Rake all the paths"];
        let text =
            format!("Plans beds. Chores:{}", bullets.map(|it| format!("{gap}- {it}")).concat());
        assert_eq!(
            shortened_by(10, &text),
            text.replace(&format!("{gap}- Rake all the paths"), "")
        );
        assert_eq!(shortened_by(45, &text), "Plans beds.");
    }
}

#[test]
fn a_long_sentence_ends_sooner_in_place_of_going() {
    let kept = "Plans beds. Draws a map of each bed in the garden";
    for rest in [" covering all four seasons", ": its rows and its paths", ", saving a day of work"]
    {
        assert_eq!(shortened_by(9, &format!("{kept}{rest}.")), format!("{kept}."));
    }
}

#[test]
fn a_sentence_does_not_end_where_it_points_on() {
    for text in [
        "the two main rules of a garden are these: dig and sow",
        "that each bed in the garden looks like the plan",
    ] {
        let text = format!("Plans beds. Checks {text}.");
        assert_eq!(shortened_by(5, &text), "Plans beds.");
    }
}

#[test]
fn an_aside_between_dashes_goes_with_both() {
    let text = "Reads the soil of a bed — clay or loam — and picks a crop.";
    assert_eq!(shortened_by(5, text), "Reads the soil of a bed and picks a crop.");
}

#[test]
fn phrases_do_not_replace_the_occasions() {
    let kept = "Plans beds. Use when the gardener has to sow, dig or rake a bed.";
    let text = format!(r#"{kept} "sow peas", "dig beds", "rake paths", "lime soil" triggers"#);
    assert!(shortened_by(25, &text).starts_with(kept));
}

#[test]
fn a_pitch_does_not_outlast_a_fact() {
    let text = "Plans beds. It knows the frost dates of every county in the land. Ideal for all.";
    assert_eq!(shortened_by(20, text), "Plans beds.");
}

#[test]
fn other_wordings_of_a_limit_stay_too() {
    for pointer in
        ["Use `potting` for pots.", "Prefer potting when it is a pot.", "What it cannot do: pots."]
    {
        let text = format!("Plans beds. It knows a great deal about clay and loam. {pointer}");
        assert_eq!(shortened_by(5, &text), format!("Plans beds. {pointer}"));
    }
}

#[test]
fn a_text_in_backticks_keeps_the_closing_one() {
    let text = format!("`{}`", overlong("Digs."));
    assert!(shortened_by(900, &text).ends_with(".`"));
}

#[test]
fn numbers_with_full_stops_end_no_sentence() {
    let items = (1..=12).map(|number| format!("{number}. Sow row {}", "x".repeat(number)));
    let text = format!("Plans beds. Use when: {}.", items.collect::<Vec<_>>().join("; "));
    let rest = shortened_by(90, &text);
    assert!(rest.starts_with("Plans beds. Use when: Sow row x; Sow"), "{rest}");
    assert!(!rest.contains(|c: char| c.is_ascii_digit()), "{rest}");
}

#[test]
fn a_list_of_contents_is_not_the_purpose() {
    let kept = "Use when sowing. Trigger signals: peas in the shed, or a bare bed.";
    assert_eq!(shortened_by(9, &format!("{kept} Covers frost and soil.")), kept);
}

#[test]
fn a_name_in_brackets_outlasts_other_details_of_an_exception() {
    let text = "Plans beds. Not for pots (pot-planner) or lawns (turf of any kind).";
    assert_eq!(shortened_by(3, text), "Plans beds. Not for pots (pot-planner) or lawns.");
}

/// The recommended text under each limit down to `shortest`.
fn all_results(text: &str, shortest: usize) -> Vec<String> {
    (1..=limits::length(text) - shortest).map(|excess| shortened_by(excess, text)).collect()
}

#[test]
fn a_sentence_that_has_no_clean_end_goes_whole() {
    for sentence in [
        "Warns when the code of the garden planner is still using old seed lists.",
        "Deletes from the shed of the garden all the files containing secrets.",
        "After reading the soil test of each garden bed, the skill picks a crop.",
        "Several common garden crops, including peas and kale, are listed.",
        "Use when the gardener asks to dig, rake, or water the beds of a garden.",
        "Reads frost dates for zones 3 - 9 of the map.",
        "Knows three chores: - Dig a bed - Sow peas - Rake paths",
        "사용자가 새 밭을 갈고 싶거나, 완두콩 씨앗을 뿌리고 싶거나, 또는 수확 시기를 알고 싶을 때 사용합니다.",
    ] {
        let text = format!("Plans beds. {sentence}");
        for result in all_results(&text, 11) {
            let keeps_its_end = result.ends_with(sentence.rsplit(' ').next().unwrap());
            assert!(result == "Plans beds." || keeps_its_end, "{result}");
        }
    }
}

#[test]
fn no_number_of_a_step_is_left_over() {
    for text in [
        "Plans beds. Steps: 1. Dig a new bed. 2. Sow the peas. 3. Rake the paths. Use when sowing.",
        "Plans beds. Steps:\n1. Dig a new bed.\n2. Sow the peas.\n3. Rake the paths.\nUse when sowing.",
        "规划菜园。功能包括：1. 翻土整地；2. 播种豌豆；3. 清理小路；4. 除草施肥。当用户询问种植时使用。",
    ] {
        for result in all_results(text, 11) {
            assert!(!result.contains(['1', '2', '3']) && !result.contains("  "), "{result}");
            assert!(result.contains("Steps") || !result.contains("the"), "{result}");
        }
    }
}

#[test]
fn an_inner_list_never_moves_to_another_item() {
    let text = "Plans beds. Use when: (1) digging a new bed, (2) sowing peas, leeks, and beans, \
        (3) raking the paths, or (4) pulling weeds.";
    for result in all_results(text, 11) {
        assert!(result.contains("sowing") || !result.contains("beans"), "{result}");
    }
    let text = "Plans beds. Use when: (clay, loam, sand, silt, peat, chalk, marl) digging beds, \
        long paths, wide rows, and deep pits, sowing peas, raking paths.";
    assert_eq!(all_results(text, 11).last().unwrap(), "Plans beds.");
}

#[test]
fn a_blank_stays_where_a_chinese_sentence_went() {
    let text = "Plans beds. 翻土整地，播种豌豆。Use when sowing.";
    let longer = text.replace("。Use", "。It knows soil. Use");
    assert_eq!(shortened_by(20, &longer), "Plans beds. Use when sowing.");
    assert_eq!(shortened_by(5, text), "Plans beds. Use when sowing.");
}
