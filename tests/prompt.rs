//! The report and `--write`, through a real pseudo-terminal.

#![cfg(unix)]

mod common;

use common::{BINARY, MESSY, Sandbox, TIDY, skill};
use rexpect::session::{PtySession, spawn_command};

const DOWN: &str = "j";
const ENTER: &str = "\r";

struct Terminal(PtySession);

impl Terminal {
    fn start(sandbox: &Sandbox) -> Self {
        Self::start_with(sandbox, "--write")
    }

    fn start_with(sandbox: &Sandbox, flags: &str) -> Self {
        let mut command = sandbox.command("sh");
        // The trap keeps the shell alive through Ctrl-C, to report the status.
        command
            .args([
                "-c",
                r#"trap : INT; stty cols 120 rows 50; "$0" $1; echo "status=$?.""#,
                BINARY,
                flags,
            ])
            .env("TERM", "xterm")
            .env("VISUAL", "sh editor.sh");
        Self(spawn_command(command, Some(30_000)).unwrap())
    }

    /// Returns what was shown before `text`.
    fn wait_for(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap()
    }

    fn press(&mut self, keys: &[&str]) {
        self.0.send(&keys.concat()).unwrap();
        self.0.flush().unwrap();
    }

    fn answer(&mut self, file: &str, steps_down: usize) {
        self.wait_for(&format!("Changes to {file}"));
        self.wait_for("Quit");
        self.press(&[&DOWN.repeat(steps_down), ENTER]);
    }

    fn exits(mut self, code: i32) -> String {
        self.wait_for(&format!("status={code}."))
    }
}

fn three_files() -> Sandbox {
    Sandbox::with(&[("a/SKILL.md", MESSY), ("b/SKILL.md", MESSY), ("c/SKILL.md", MESSY)])
}

fn contents(sandbox: &Sandbox) -> [String; 3] {
    ["a", "b", "c"].map(|folder| sandbox.read(format!("{folder}/SKILL.md")))
}

#[test]
fn apply_skip_and_quit() {
    let sandbox = three_files();
    let mut terminal = Terminal::start(&sandbox);
    terminal.wait_for("+description: |-");
    terminal.answer("a/SKILL.md", 1);
    terminal.answer("b/SKILL.md", 0);
    terminal.answer("c/SKILL.md", 3);
    assert!(terminal.exits(1).contains("1 written, 2 would change"));
    assert_eq!(contents(&sandbox), [MESSY, TIDY, MESSY]);
}

#[test]
fn quit_asks_no_more() {
    let sandbox = three_files();
    let mut terminal = Terminal::start(&sandbox);
    terminal.answer("a/SKILL.md", 3);
    assert!(!terminal.exits(1).contains("b/SKILL.md"));
    assert_eq!(contents(&sandbox), [MESSY; 3]);
}

#[test]
fn apply_all() {
    let sandbox = three_files();
    let mut terminal = Terminal::start(&sandbox);
    terminal.answer("a/SKILL.md", 2);
    terminal.exits(0);
    assert_eq!(contents(&sandbox), [TIDY; 3]);
}

#[test]
fn apply_only_the_safe_changes() {
    let sandbox =
        Sandbox::with(&[("a/SKILL.md", &skill("name:   a\ndescription: Sorts.\ntools: Bash\n"))]);
    let mut terminal = Terminal::start(&sandbox);
    terminal.answer("a/SKILL.md", 1);
    terminal.exits(1);
    assert_eq!(sandbox.read("a/SKILL.md"), skill("name: a\ndescription: Sorts.\ntools: Bash\n"));
}

#[test]
fn ctrl_c_writes_nothing_and_shows_the_cursor() {
    let sandbox = three_files();
    let mut terminal = Terminal::start(&sandbox);
    terminal.wait_for("Quit");
    // A key that is answered shows that the prompt is reading.
    terminal.press(&[DOWN]);
    terminal.wait_for("Quit");
    std::thread::sleep(std::time::Duration::from_millis(200));
    terminal.press(&["\x03"]);
    assert!(terminal.exits(130).contains("\x1b[?25h"));
    assert_eq!(contents(&sandbox), [MESSY; 3]);
}

#[test]
fn a_signal_at_the_prompt_writes_nothing_and_shows_the_cursor() {
    for (signal, code) in [("INT", 130), ("TERM", 143)] {
        signal_at_the_prompt(signal, code);
    }
}

fn signal_at_the_prompt(signal: &str, code: i32) {
    let sandbox = three_files();
    let mut command = sandbox.command("sh");
    let script = r#"sh -c 'echo $$ > pid; exec "$0" --write' "$0"; echo "status=$?.""#;
    command.args(["-c", script, BINARY]).env("TERM", "xterm");
    let mut terminal = Terminal(spawn_command(command, Some(30_000)).unwrap());
    terminal.wait_for("Quit");
    std::thread::sleep(std::time::Duration::from_millis(200));
    sandbox.shell(&format!("kill -{signal} $(cat pid)")).exits(0);
    assert!(terminal.exits(code).contains("\x1b[?25h"));
    assert_eq!(contents(&sandbox), [MESSY; 3]);
}

#[test]
fn a_file_edited_while_the_prompt_waits_is_kept() {
    let sandbox = Sandbox::with(&[("a/SKILL.md", MESSY)]);
    let mut terminal = Terminal::start(&sandbox);
    terminal.wait_for("Quit");
    sandbox.write("a/SKILL.md", "edited");
    terminal.press(&[ENTER]);
    assert!(terminal.exits(2).contains("changed after it was read"));
    assert_eq!(sandbox.read("a/SKILL.md"), "edited");
}

const UNORDERED: &str = "---\ndescription: Sorts seeds.\nname: a\n---\nSort.\n";

/// Six files that change in style only, and then one that needs a repair.
fn mostly_style() -> Sandbox {
    let sandbox = Sandbox::with(&[("z/SKILL.md", MESSY)]);
    for folder in ["a", "b", "c", "d", "e", "f"] {
        sandbox.write(format!("{folder}/SKILL.md"), UNORDERED);
    }
    sandbox
}

#[test]
fn a_terminal_gets_the_repairs_and_a_count_of_the_style_changes() {
    let shown = Terminal::start_with(&mostly_style(), "").exits(1);
    assert!(shown.contains("+description: |-") && !shown.contains("c/SKILL.md"), "{shown}");
    assert!(shown.contains("Not shown: 6 files") && shown.contains("6  field-order"), "{shown}");
    assert!(shown.contains("`--check`") && shown.contains("7 would change"), "{shown}");
}

#[test]
fn a_terminal_gets_help_that_is_wrapped_between_words() {
    let sandbox =
        Sandbox::with(&[("demo/SKILL.md", &TIDY.replace("name: demo", "name: Other Name"))]);
    let shown = Terminal::start_with(&sandbox, "lint --color never").exits(0);
    assert!(shown.contains("= help:") && shown.lines().all(|line| line.len() <= 121), "{shown}");
    sandbox.shell(r#""$0" lint | grep '= help:.*slash command'"#).exits(0);
}

#[test]
fn a_pipe_check_and_select_get_every_diff() {
    let sandbox = mostly_style();
    sandbox.shell(r#""$0" | grep -c '^+++' | grep -x 7"#).exits(0);
    for flags in ["--check", "--select style"] {
        let shown = Terminal::start_with(&sandbox, flags).exits(1);
        assert!(shown.contains("b/c/SKILL.md") && !shown.contains("Not shown"), "{shown}");
    }
}

#[test]
fn write_asks_about_the_repair_first_and_about_style_once() {
    for (steps_down, status) in [(0, 0), (2, 1)] {
        let sandbox = mostly_style();
        let mut terminal = Terminal::start(&sandbox);
        terminal.answer("z/SKILL.md", 0);
        terminal.wait_for("Skip them all");
        terminal.press(&[&DOWN.repeat(steps_down), ENTER]);
        assert!(!terminal.exits(status).contains("c/SKILL.md"));
        assert_eq!(sandbox.read("z/SKILL.md"), TIDY);
        assert_eq!(sandbox.read("f/SKILL.md") == UNORDERED, status == 1);
    }
}

#[test]
fn style_changes_can_be_reviewed_one_by_one() {
    let sandbox = mostly_style();
    let mut terminal = Terminal::start(&sandbox);
    terminal.answer("z/SKILL.md", 1);
    terminal.wait_for("Skip them all");
    terminal.press(&[DOWN, ENTER]);
    terminal.answer("a/SKILL.md", 0);
    terminal.answer("b/SKILL.md", 3);
    assert!(terminal.exits(1).contains("1 written, 6 would change"));
}

fn long_skill(rest: &str) -> String {
    skill(&format!("name: a\ndescription: Plans {}beds.{rest}\n", "big ".repeat(248)))
}

const ASKED: &str = "Keep the old description";

fn start_shortening(editor: &str) -> (Sandbox, Terminal) {
    let long = long_skill(" Digs. It knows a great deal about soil.");
    let sandbox = Sandbox::with(&[("a/SKILL.md", &long), ("editor.sh", editor)]);
    let mut terminal = Terminal::start(&sandbox);
    terminal.wait_for("From 1043 to 1009 characters");
    terminal.wait_for(ASKED);
    (sandbox, terminal)
}

#[test]
fn one_key_accepts_the_recommended_description() {
    let (sandbox, mut terminal) = start_shortening("");
    terminal.press(&[ENTER]);
    terminal.exits(0);
    assert_eq!(sandbox.read("a/SKILL.md"), long_skill(" Digs."));
}

#[test]
fn other_cuts_can_be_ticked_with_the_length_in_view() {
    let (sandbox, mut terminal) = start_shortening("");
    terminal.press(&[DOWN, ENTER]);
    terminal.wait_for("Space selects a cut");
    terminal.press(&[" "]);
    terminal.wait_for("From 1043 to 1003 characters");
    terminal.press(&[ENTER]);
    terminal.wait_for(ASKED);
    terminal.press(&[ENTER]);
    terminal.exits(0);
    assert_eq!(sandbox.read("a/SKILL.md"), long_skill(""));
}

#[test]
fn an_edited_text_is_measured_and_spelled_as_yaml() {
    let (sandbox, mut terminal) = start_shortening(r#"echo 'Use when: digging #1.' > "$1""#);
    terminal.press(&[DOWN, DOWN, ENTER]);
    terminal.wait_for("From 1043 to 21 characters");
    terminal.wait_for(ASKED);
    terminal.press(&[ENTER]);
    terminal.exits(0);
    assert_eq!(
        sandbox.read("a/SKILL.md"),
        skill("name: a\ndescription: |-\n  Use when: digging #1.\n")
    );
}

#[test]
fn nothing_is_lost_if_the_editor_fails_or_is_quit() {
    for editor in ["exit 1", r#": > "$1""#] {
        let (sandbox, mut terminal) = start_shortening(editor);
        let before = sandbox.read("a/SKILL.md");
        terminal.press(&[DOWN, DOWN, ENTER]);
        terminal.wait_for("From 1043 to 1009 characters");
        terminal.wait_for("The text is unchanged");
        terminal.wait_for(ASKED);
        terminal.press(&["q"]);
        terminal.exits(1);
        assert_eq!(sandbox.read("a/SKILL.md"), before);
    }
}

#[test]
fn what_a_failed_editor_saved_is_kept_but_not_the_default() {
    let (sandbox, mut terminal) = start_shortening(r#"echo Sows. > "$1"; exit 1"#);
    terminal.press(&[DOWN, DOWN, ENTER]);
    terminal.wait_for("This is the text that it saved");
    terminal.wait_for(ASKED);
    terminal.press(&["q", "k", "k", ENTER]);
    terminal.exits(0);
    assert_eq!(sandbox.read("a/SKILL.md"), skill("name: a\ndescription: Sows.\n"));
}

#[test]
fn a_signal_ends_the_run_and_the_open_editor() {
    for (signal, status, trap) in
        [("TERM", 143, ""), ("HUP", 129, ""), ("TERM", 143, "trap '' TERM")]
    {
        let (sandbox, mut terminal) = start_shortening(&format!(
            r#"{trap}
            echo Sows. > "$1"; touch "$1.swp"; echo "$1" > edited; echo $$ > pid
            kill -{signal} $PPID; exec sleep 60"#
        ));
        let before = sandbox.read("a/SKILL.md");
        terminal.press(&[DOWN, DOWN, ENTER]);
        terminal.exits(status);
        assert_eq!(sandbox.read("a/SKILL.md"), before);
        let edited = sandbox.read("edited");
        assert!(!std::path::Path::new(edited.trim()).parent().unwrap().exists());
        sandbox.shell("kill -0 $(cat pid)").exits(1);
    }
}

#[test]
fn the_editor_is_offered_when_no_cut_is_enough() {
    let sandbox = Sandbox::with(&[
        (
            "a/SKILL.md",
            &skill("name: a\ndescription: Plans the beds of a large and wild garden.\n"),
        ),
        ("skillfmt.toml", "max-description = 20\n"),
        ("editor.sh", "echo 'Plans beds.' > \"$1\"\n"),
    ]);
    let mut terminal = Terminal::start(&sandbox);
    terminal.wait_for("Cutting text is not enough");
    terminal.wait_for("The description of");
    let answers = terminal.wait_for("Keep the old description");
    assert!(
        answers.contains("Edit the whole old text") && !answers.contains("Accept"),
        "{answers}"
    );
    terminal.press(&[ENTER]);
    terminal.wait_for("Edit this text");
    terminal.press(&[ENTER]);
    terminal.exits(0);
    assert!(sandbox.read("a/SKILL.md").contains("description: Plans beds.\n"));
}
