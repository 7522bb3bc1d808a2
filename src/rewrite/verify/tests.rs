//! Each test checks that the verifier accepts the right result, and rejects several wrong ones.

use super::Violation;
use super::Violation::*;
use crate::catalog::Kind;
use crate::rewrite::{
    self, Draft, FrameOp, Phrases, Reading, Recovery, RepairOp, Side, TextStyle, ValueOp,
};
use crate::syntax::Span;

#[track_caller]
fn judge_file(
    before: &str,
    op: impl Into<rewrite::Operation>,
    right: &str,
    wrong: &[(&str, Violation)],
) {
    let ops = [op.into()];
    let check = |after| {
        super::check(&Draft::new(before, Kind::skill()), &ops, &Draft::new(after, Kind::skill()))
    };
    assert_eq!(check(right), Ok(()));
    for (after, violation) in wrong {
        assert_eq!(check(after), Err(*violation), "{after}");
    }
}

#[track_caller]
fn judge(
    before: &str,
    op: impl Into<rewrite::Operation>,
    right: &str,
    wrong: &[(&str, Violation)],
) {
    let file = |front: &str| format!("---\n{front}\n---\nBody\n");
    let files: Vec<String> = wrong.iter().map(|(front, _)| file(front)).collect();
    let wrong: Vec<_> =
        files.iter().zip(wrong).map(|(file, (_, violation))| (file.as_str(), *violation)).collect();
    judge_file(&file(before), op, &file(right), &wrong);
}

#[test]
fn layout_keeps_values_types_and_comments() {
    let op = ValueOp::Respace { span: Span::new(6, 8), width: 1 };
    let wrong = [
        ("a: 1.1 # c", Value),
        ("a: '1.10' # c", Value),
        ("a: 1.10", Comment),
        ("a: 1.10 # d", Comment),
        ("a: b: c", Unreadable),
    ];
    judge("a:  1.10 # c", op, "a: 1.10 # c", &wrong);
}

#[test]
fn the_body_is_compared_exactly() {
    let op = ValueOp::Respace { span: Span::new(6, 8), width: 1 };
    judge_file(
        "---\na:  b\n---\nx \n",
        op,
        "---\na: b\n---\nx \n",
        &[("---\na: b\n---\nx\n", Body)],
    );
}

#[test]
fn restyling_adds_no_newline() {
    let op = ValueOp::Restyle { field: 0, style: TextStyle::Block, chomp: false };
    judge("a: 'x: y'", op, "a: |-\n  x: y", &[("a: |\n  x: y", Value)]);
}

#[test]
fn a_reorder_is_the_declared_permutation() {
    let op = ValueOp::Reorder { path: vec![], order: vec![1, 0] };
    judge(
        "a: 1\nb: 2",
        op,
        "b: 2\na: 1",
        &[("a: 1\nb: 2", Value), ("b: 1\na: 2", Value), ("b: 2", Value)],
    );
}

#[test]
fn a_repair_gives_the_literal_text_and_moves_nothing_else() {
    let op = RepairOp::Respell(vec![0], Recovery::AsTyped, Reading::Certain);
    let wrong = [
        ("a: x y # c\nb: 1", Value),
        ("a: 'x:  y' # c\nb: 1", Value),
        ("a: 'x: y' # c\nb: 2", Value),
        ("a: 'x: y' # c", Value),
        ("a: 'x: y'\nb: 1", Comment),
        ("a: x: y # c\nb: 1", Unreadable),
    ];
    judge("a: x: y # c\nb: 1", op, "a: 'x: y' # c\nb: 1", &wrong);
}

#[test]
fn a_repair_keeps_backslashes() {
    let op = RepairOp::Respell(vec![0], Recovery::Unescaped, Reading::Certain);
    judge(r#"a: "\d\new""#, op, r"a: \d\new", &[(r#"a: "\\d\new""#, Value)]);
}

#[test]
fn mending_blanks_keeps_every_word() {
    let op = RepairOp::Blanks { span: Span::new(6, 7), width: 1 };
    judge("a:\tb c", op, "a: b c", &[("a: bc", Value), ("a: b\n  c", Value)]);
}

#[test]
fn operations_that_would_lose_a_value_are_refused() {
    let refused = |before: &str, op: ValueOp, after: &str| {
        let draft = |front| Draft::new(format!("---\n{front}\n---\n"), Kind::skill());
        assert_eq!(super::check(&draft(before), &[op.into()], &draft(after)), Err(Operation));
    };
    refused("a: 1\na: 2", ValueOp::DropDuplicate(vec![1]), "a: 1");
    refused("name: mine", ValueOp::AddName { folder: "demo".into() }, "name: demo");
    refused("a: 1\nb: 2", ValueOp::Rename { field: 0, to: "b".into() }, "b: 1\nb: 2");
    refused("a: 1\nb: 2", ValueOp::Reorder { path: vec![], order: vec![0, 0] }, "a: 1\na: 1");
}

#[test]
fn a_fold_adds_every_phrase_and_nothing_else() {
    let op =
        ValueOp::Fold { from: Phrases::Field(1), into: 0, template: "{phrases} triggers".into() };
    let wrong = [
        (r#"d: Text. "a" triggers"#, Value),
        (r#"d: Txt. "a", "b" triggers"#, Value),
        (r#"d: Text. "a", "b", "c" triggers"#, Value),
    ];
    judge("d: Text\nt: a, b", op, r#"d: Text. "a", "b" triggers"#, &wrong);
}

#[test]
fn a_cut_removes_only_its_ranges() {
    judge(
        "d: one two three",
        ValueOp::Cut { field: 0, ranges: vec![3..7, 12..13] },
        "d: one thre",
        &[("d: one", Value)],
    );
}

#[test]
fn fence_repairs_keep_what_is_around_them() {
    let wrong = [
        ("---\nname: a\n---\nB\n", Comment),
        ("---\nname: b\n---\n<!-- c -->\nB\n", Value),
        ("---\nname: a\n---\n<!-- c -->\n", Body),
    ];
    judge_file(
        "<!-- c -->\n---\nname: a\n---\nB\n",
        FrameOp::MoveComments,
        "---\nname: a\n---\n<!-- c -->\nB\n",
        &wrong,
    );
    let late = [("---\nname: a\n\n# B\n---\n", Value)];
    judge_file(
        "---\nname: a\n\n# B\n",
        FrameOp::AddFence(Side::Closing),
        "---\nname: a\n---\n\n# B\n",
        &late,
    );
}

/// The span of the first occurrence of `piece`, in a file whose frontmatter is `front`.
fn span_of(front: &str, piece: &str) -> Span {
    let start = "---\n".len() + front.find(piece).unwrap();
    Span::new(start, start + piece.len())
}

#[test]
fn no_repair_takes_a_field_for_text() {
    let refused = |before: &str, op: rewrite::Operation, after: &str| {
        let draft = |front| Draft::new(format!("---\n{front}\n---\n"), Kind::skill());
        assert_eq!(super::check(&draft(before), &[op], &draft(after)), Err(Field), "{before}");
    };
    let respell = || RepairOp::Respell(vec![0], Recovery::AsTyped, Reading::Certain).into();
    refused("a: x. user-invocable: no", respell(), "a: 'x. user-invocable: no'");
    refused("a: x\n  model: opus", respell(), "a: 'x model: opus'");
    refused("a: x\n- context: fork", respell(), "a: 'x - context: fork'");
    refused(
        "a: |\n  x\n\tmodel: opus",
        RepairOp::Indent(vec![0], Reading::Certain).into(),
        "a: |\n  x\n  model: opus",
    );
    let restore = ValueOp::RestoreText(vec![0], Reading::Certain).into();
    refused("a: x #1 user-invocable: no", restore, "a: 'x #1 user-invocable: no'");
}

#[test]
fn mending_blanks_moves_no_key_to_another_depth() {
    let before = "a:\n\tb: 1\n\tc: 2";
    let op = RepairOp::Blanks { span: span_of(before, "\t"), width: 2 };
    judge(before, op, "a:\n  b: 1\n  c: 2", &[("a:\n  b: 1\nc: 2", Depth)]);
}

#[test]
fn a_mended_colon_changes_nothing_else() {
    let wrong = [("a:\n  b: d\n  e: f", Value), ("a:\n  b: c\ne: f", Depth)];
    judge(
        "a:\n  b：c\n  e: f",
        RepairOp::Colon(vec![0, 0], Reading::Certain),
        "a:\n  b: c\n  e: f",
        &wrong,
    );
}

#[test]
fn indenting_takes_no_key_in() {
    let wrong = [("a: |\n  x\n  b: 1", Depth), ("a: |\n  y\nb: 1", Value)];
    judge("a: |\nx\nb: 1", RepairOp::Indent(vec![0], Reading::Certain), "a: |\n  x\nb: 1", &wrong);
}

#[test]
fn unescaping_gives_the_blank_that_was_meant() {
    let before = "a:\n&nbsp; b: 1";
    let wrong = [("a:\nb: 1", Depth), ("a:\n  b: 2", Value)];
    judge(before, RepairOp::Unescape(span_of(before, "&nbsp;")), "a:\n  b: 1", &wrong);
}

#[test]
fn a_restored_field_is_the_typed_one_at_the_top_level() {
    let before = "a: x. **model:** opus";
    let op =
        RepairOp::RestoreField { typed: span_of(before, " **model:** "), name: "model".into() };
    let wrong = [
        ("a: x.\n  model: opus", Depth),
        ("a: x\nmodel: opus", Value),
        ("a: x.\nmodel: haiku", Value),
    ];
    judge(before, op, "a: x.\nmodel: opus", &wrong);
}

#[test]
fn a_bracket_is_added_at_the_end_only() {
    let op = RepairOp::CloseBrackets(vec![0], "]".into());
    judge("a: [x, y", op, "a: [x, y]", &[("a: [x], y", Value), ("a: [x]", Value)]);
}

#[test]
fn a_quoted_key_is_the_same_key() {
    judge("@a: 1", RepairOp::QuoteKey(vec![0]), "'@a': 1", &[("a: 1", Value), ("'@a': 2", Value)]);
}

#[test]
fn a_list_has_each_typed_item() {
    let before = r#"a: "x", y"#;
    let op = RepairOp::Relist(0, vec![span_of(before, r#""x""#), span_of(before, "y")]);
    judge(before, op, "a: [x, y]", &[("a: [x]", Value), ("a: [y, x]", Value), ("a: x, y", Value)]);
}

#[test]
fn a_script_keeps_its_lines() {
    let op = RepairOp::Respell(vec![0], Recovery::Script, Reading::Guessed);
    judge("a: x: y\n  z", op, "a: |-\n  x: y\n  z", &[("a: 'x: y z'", Value)]);
}

#[test]
fn restored_text_is_all_that_was_typed_but_the_comment() {
    let wrong = [("a: x # c", Value), ("a: 'x #1 # c'", Value), ("a: 'x #1'", Comment)];
    judge("a: x #1 # c", ValueOp::RestoreText(vec![0], Reading::Certain), "a: 'x #1' # c", &wrong);
}

#[test]
fn a_dropped_blank_line_is_no_part_of_a_value() {
    let before = "a: |\n  x\n\n  y\n\nb: 1";
    let op = ValueOp::DropBlankLine(Span::at(0));
    judge(before, op, "a: |\n  x\n\n  y\nb: 1", &[("a: |\n  x\n  y\n\nb: 1", Value)]);
}

#[test]
fn only_the_duplicate_is_dropped() {
    judge("a: 1\nb: 2\na: 1", ValueOp::DropDuplicate(vec![2]), "a: 1\nb: 2", &[("a: 1", Value)]);
}

#[test]
fn a_rename_keeps_the_value() {
    let op = ValueOp::Rename { field: 0, to: "b".into() };
    judge("a: 1", op, "b: 1", &[("b: '1'", Value), ("c: 1", Value), ("a: 1\nb: 1", Value)]);
}

#[test]
fn an_added_name_is_the_folders() {
    let op = ValueOp::AddName { folder: "demo".into() };
    judge("a: 1", op, "name: demo\na: 1", &[("name: other\na: 1", Value), ("name: demo", Value)]);
}

#[test]
fn a_block_list_has_the_same_items() {
    let op = ValueOp::ToBlock { path: vec![0], maps: false };
    judge(
        "a: [x, 1]",
        op,
        "a:\n  - x\n  - 1",
        &[("a:\n  - x\n  - '1'", Value), ("a:\n  - x, 1", Value)],
    );
}

#[test]
fn stripping_and_mending_touch_only_the_fences() {
    let (right, wrong) = (
        "---\nname: a\n---\nB\n",
        [("---\nname: b\n---\nB\n", Value), ("---\nname: a\n---\n", Body)],
    );
    judge_file("\n---\nname: a\n---\nB\n", FrameOp::Strip(Span::new(0, 1)), right, &wrong);
    judge_file("---\nname: a\n----\nB\n", FrameOp::MendFence(Side::Closing), right, &wrong);
    judge_file("```\n---\nname: a\n---\n```\nB\n", FrameOp::Unwrap, right, &wrong);
}

#[test]
fn a_moved_title_is_not_lost() {
    let wrong = [("---\nname: a\n---\nB\n", Comment)];
    judge_file(
        "# T\n---\nname: a\n---\nB\n",
        FrameOp::MoveTitle,
        "---\nname: a\n---\n\n# T\nB\n",
        &wrong,
    );
}

#[test]
fn new_frontmatter_holds_the_paragraph_and_nothing_else() {
    let wrong = [
        ("---\ndescription: Digs deep.\n---\n\nDigs.\n", Value),
        ("---\ndescription: Digs.\nmodel: opus\n---\n\nDigs.\n", Value),
        ("---\ndescription: Digs.\n---\n", Body),
    ];
    let op = FrameOp::Introduce { paragraph: Span::new(0, 6) };
    judge_file("Digs.\n", op, "---\ndescription: Digs.\n---\n\nDigs.\n", &wrong);
}

#[test]
fn a_move_takes_the_value_and_its_comment_along() {
    let op = ValueOp::Move { fields: vec![(0, "a".into())], into: "m".into() };
    let wrong = [
        ("m:\n  b: 2\n  a: 1", Comment),
        ("m:\n  a: 1 # c", Value),
        ("a: 1 # c\nm:\n  b: 2\n  a: 1", Value),
    ];
    judge("a: 1 # c\nm:\n  b: 2", op, "m:\n  b: 2\n  a: 1 # c", &wrong);
}

#[test]
fn a_mend_keeps_what_the_value_said() {
    let wrong = [("a: x, z", Value), ("a: y, x", Value), ("a: x, y, z", Value)];
    judge("a:\n  - x\n  - y", ValueOp::AsText(vec![0]), "a: x, y", &wrong);
    judge("a: 1.10", ValueOp::AsText(vec![0]), "a: '1.10'", &[("a: '1.1'", Value)]);
    let wrong = [("a: Read Bash(x y)", Value), ("a: Read, Bash(x, y)", Value), ("a: Read", Value)];
    judge("a: Read, Bash(x, y)", ValueOp::JoinTools(0), "a: Read Bash(x, y)", &wrong);
    let wrong = [("a: [x, y, z]", Value), ("a: [x y]", Value)];
    judge("a: x y, z", ValueOp::SplitPhrases(0), "a: [x y, z]", &wrong);
    judge("a: off", ValueOp::SpellBoolean(0), "a: false", &[("a: true", Value)]);
    let op = ValueOp::SetName { folder: "b".into() };
    judge("name: a", op, "name: b", &[("name: c", Value)]);
}

#[test]
fn only_the_named_key_is_removed_and_its_comment_stays() {
    let wrong = [("b: 1", Comment), ("# c\nb: 2", Value)];
    judge("a: [] # c\nb: 1", ValueOp::DropEmpty(vec![0]), "# c\nb: 1", &wrong);
    judge("a: 1 # c\nb: 1", ValueOp::Remove(0), "# c\nb: 1", &wrong);
}

/// Runs the verifier on an agent that was converted from `old` to `new` by replacing its first
/// `count` fields.
fn converted(kind: &str, old: &str, count: usize, new: &str) -> Result<(), Violation> {
    let draft =
        |front: &str| Draft::new(format!("---\n{front}\n---\n"), Kind::named(kind).unwrap());
    super::check(&draft(old), &[ValueOp::ConvertAgent((0..count).collect()).into()], &draft(new))
}

#[test]
fn a_converted_list_of_tools_gains_and_loses_nothing() {
    let old = "tools: Read, Bash, Edit(docs/*)\ndisallowedTools: Bash";
    let comments = "# tools: Read, Bash, Edit(docs/*)\n# disallowedTools: Bash";
    let check = |new| converted("gemini-agent", old, 2, &format!("{comments}\n{new}"));
    assert_eq!(check("tools: [read_file]"), Ok(()));
    for wrong in
        ["", "tools: []", "tools: [read_file, run_shell_command]", "tools: [read_file, replace]"]
    {
        assert_eq!(check(wrong), Err(Value), "{wrong}");
    }
    assert_eq!(converted("gemini-agent", old, 2, "tools: [read_file]"), Err(Comment));
}

#[test]
fn converted_permissions_deny_first_and_never_allow() {
    let check = |new| {
        converted("opencode-agent", "tools: Read", 1, &format!("# tools: Read\npermission: {new}"))
    };
    assert_eq!(check("{'*': deny, read: ask}"), Ok(()));
    for wrong in ["{read: ask}", "{read: ask, '*': deny}", "{'*': deny, read: allow}"] {
        assert_eq!(check(wrong), Err(Value), "{wrong}");
    }
}

#[test]
fn a_conversion_drops_no_restriction() {
    for old in ["permissionMode: plan", "max_turns: many"] {
        assert_eq!(converted("gemini-agent", old, 1, &format!("# {old}")), Err(Operation));
    }
}
