// Tests a packaged extension in real VS Code: node packaging/tests/vscode.mjs VSIX [SCREENSHOT_FOLDER]
// Needs Node.js 22, `code-server` and `chromium` on PATH, and `npm ci` in packaging/.
// With ONLY set to a regular expression, it runs the scenarios whose names match.

import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync, spawn } from "node:child_process";
import console from "node:console";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

import { PATIENCE, until, Window } from "./vscode-window.mjs";

/** @param {string[]} lines */
const skill = (...lines) => ["---", ...lines, "---", "Sow.", ""].join("\n");
const NAME = "name: demo";
const BROKEN = skill("description: Use when: sowing.", NAME);
const REPAIRED = skill("description: |-", "  Use when: sowing.", NAME);
const FORMATTED = skill(NAME, "description: |-", "  Use when: sowing.");
const DESCRIPTION = "description: Sorts seeds. Use when sowing.";
const GONE = { state: "hidden" };

const [vsix, screenshots] = process.argv.slice(2).map((path) => resolve(path));
assert(vsix, "usage: vscode.mjs VSIX [SCREENSHOT_FOLDER]");
// With an older Node.js, code-server starts no extension and shows no error.
assert(parseInt(process.versions.node) >= 22, "the `node` on PATH must be version 22 or later");
const scratch = mkdtempSync(join(tmpdir(), "skillfmt-vscode-"));
const project = join(scratch, "project");
const env = { PATH: process.env.PATH, HOME: join(scratch, "home") };
const folders = ["--user-data-dir", join(scratch, "data"), "--extensions-dir", join(scratch, "extensions")];

/** @param {string} file Relative to the project's folder. @param {string | Buffer} content @param {number} [mode] */
function write(file, content, mode) {
  const path = resolve(project, file);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode });
  return path;
}

/** @param {string} file */
const read = (file) => readFileSync(resolve(project, file), "utf8");

/** A remote VS Code takes a path from the machine's settings, and not from the user's. @param {object} settings */
function configure(settings) {
  write("../data/Machine/settings.json", JSON.stringify(settings));
}

/** Writes a program for `skillfmt.path`, in which `$real` is the bundled one. @param {string} name @param {string} script */
function program(name, script) {
  const extension = readdirSync(join(scratch, "extensions")).find((it) => it.startsWith("skillfmt."));
  const real = join(scratch, "extensions", extension, "skillfmt");
  return write(`../${name}`, `#!/bin/sh\nreal='${real}'\n${script}\n`, 0o755);
}

/** @type {Window} */
let editor;

/** @param {string} name */
async function shoot(name) {
  if (screenshots) await editor.page.screenshot({ path: join(screenshots, `${name}.png`) });
}

/** @param {string} file @param {string | Buffer} content */
async function create(file, content) {
  write(file, content);
  await editor.open(file);
}

/** Opens a broken file, and waits until the server has seen it. @param {string} file */
async function createBroken(file) {
  await create(file, BROKEN);
  await editor.problem("unquoted-colon").waitFor();
}

/** @param {string} text */
async function appendAndSave(text) {
  await editor.press("Control+End");
  await editor.type(text);
  await editor.save();
}

/** Saves until the file has this text, since a setting takes a moment to arrive. @param {string} text */
async function saveUntil(text) {
  await until("a save formats", () => editor.save().then(() => read(editor.file) === text));
}

// The files below `ours` have a skillfmt.toml. The others have none, unless a scenario writes it.
const SCENARIOS = {
  async "a quick fix applies, without the program that an untrusted workspace names"() {
    await createBroken("ours/fix/demo/SKILL.md");
    await editor.find(".statusbar", "Restricted Mode").waitFor();
    await editor.goToEndOf(2);
    await editor.press("ArrowLeft");
    const fix = await editor.quickFix("[repair-value]");
    await shoot("quick-fix");
    await editor.choose(fix);
    await editor.find(".view-line", /description:\s\|-/).waitFor();
    await editor.problem("unquoted-colon").waitFor(GONE);
    await editor.save();
  },

  async "a save formats a skill, repairs an agent and leaves a README alone"() {
    const results = { "ours/save/demo/SKILL.md": FORMATTED, "ours/.claude/agents/demo.md": REPAIRED };
    for (const [file, expected] of Object.entries(results)) {
      await createBroken(file);
      await appendAndSave("!");
      assert.equal(read(file), `${expected}!`);
      await editor.problem("unquoted-colon").waitFor(GONE);
    }
    await create("ours/README.md", BROKEN);
    await appendAndSave("!");
    assert.equal(read("ours/README.md"), `${BROKEN}!`);
    assert(!(await editor.problem("README.md").isVisible()));
  },

  async "a half-typed field is not joined to the description"() {
    await create("ours/half/demo/SKILL.md", skill(NAME, DESCRIPTION));
    await editor.goToEndOf(3);
    await editor.type("\ndisable-model-inv");
    await editor.save();
    await editor.save();
    assert.match(read(editor.file), /sowing\.\ndisable-model-inv\n---/);
    await shoot("half-typed");
    await editor.type("ocation: true");
    await editor.save();
    assert.equal(read(editor.file), skill(NAME, DESCRIPTION, "disable-model-invocation: true"));
  },

  async "a quick fix joins an unindented line, and a save does not"() {
    const text = skill(NAME, "description: Sorts seeds. Use when sowing", "a bed in the spring.");
    await create("ours/join/demo/SKILL.md", text);
    await editor.save();
    assert.equal(read(editor.file), text);
    await editor.goToEndOf(4);
    const fix = await editor.quickFix("[repair-value]");
    await shoot("join");
    await editor.choose(fix);
    await editor.find(".markers-panel .marker-icon.error").waitFor(GONE);
    await editor.save();
    assert.match(read(editor.file), /sowing\n? +a bed in the spring\.\n/);
  },

  async "a space at the cursor and a fresh empty line stay"() {
    await create("ours/space/demo/SKILL.md", skill(NAME));
    await editor.goToEndOf(2);
    await editor.type("\n");
    await editor.save();
    assert.equal(read(editor.file), skill(NAME, ""));
    await editor.type("description: Sorts seeds. Use when ");
    await editor.save();
    await editor.type("sowing.");
    await editor.save();
    await editor.save();
    assert.equal(read(editor.file), skill(NAME, DESCRIPTION));
  },

  async "a half-typed list stays"() {
    await create("ours/list/demo/SKILL.md", skill(NAME, DESCRIPTION));
    await editor.goToEndOf(3);
    await editor.type("\nallowed-tools: [Read, ");
    await editor.save(() => editor.type("Grep]"));
    await editor.shows(skill(NAME, DESCRIPTION, "allowed-tools: [Read, Grep]"));
  },

  async "no key is lost just after a save"() {
    for (const delay of [0, 5, 10, 15, 20, 30, 40]) {
      await create(`ours/race-${delay}/demo/SKILL.md`, skill(NAME, DESCRIPTION, "allowed-tools: [Read, ]"));
      await editor.goToEndOf(4);
      await editor.press("ArrowLeft");
      // The text is not changed yet, so this save rewrites the field that the cursor is in.
      await editor.save(() => sleep(delay).then(() => editor.type("Grep")));
      await sleep(500);
      // Either the edits were dropped, or they came before the first key.
      assert.match(await editor.text(), /allowed-tools:( \[Read, Grep\]|\n {2}- ReadGrep)\n---\n/);
    }
  },

  async "the cursor stays with its text"() {
    const later = ["license: MIT", "compatibility: Needs a trowel."];
    const cases = [
      { before: [NAME], first: "Sorts seeds.", saved: [NAME, "description: Sorts seeds."] },
      { before: [NAME], first: "Sorts: seeds.", saved: [NAME, "description: |-", "  Sorts: seeds."] },
      // With no full stop, only the second save repairs it.
      { before: [NAME], first: "Sorts: seeds", saved: [NAME, "description: |-", "  Sorts: seeds"] },
      // The save moves the description up.
      { before: [NAME, ...later], first: "Sorts seeds.", saved: [NAME, "description: Sorts seeds.", ...later] },
    ];
    for (const [index, { before, first, saved }] of cases.entries()) {
      await create(`ours/cursor-${index}/demo/SKILL.md`, skill(...before));
      await editor.goToEndOf(before.length + 1);
      await editor.type(`\ndescription: ${first}`);
      await editor.save();
      await editor.save();
      assert.equal(read(editor.file), skill(...saved));
      await editor.type(" Use when sowing.");
      await editor.shows(skill(...saved).replace(first, `${first} Use when sowing.`));
      await shoot("cursor");
      await editor.save();
    }
  },

  async "without a skillfmt.toml a save only repairs, and Format Document does everything"() {
    await createBroken("theirs/repair/demo/SKILL.md");
    await appendAndSave("Two words");
    assert.equal(read(editor.file), `${REPAIRED}Two words`);
    await editor.press("Control+Shift+I");
    await editor.shows(`${FORMATTED}Two words`);
    await editor.save();
  },

  async "a setting asks for style without a skillfmt.toml"() {
    await createBroken("theirs/style/demo/SKILL.md");
    configure({ "skillfmt.alwaysStyle": true });
    await saveUntil(FORMATTED);
  },

  async "no automatic save formats"() {
    for (const mode of ["onFocusChange", "afterDelay"]) {
      await createBroken(`ours/${mode}/demo/SKILL.md`);
      configure({ "files.autoSave": mode, "files.autoSaveDelay": 100 });
      await until(`a save comes by ${mode}`, async () => {
        await editor.focus();
        await editor.press("Control+End", "!");
        await editor.problem("unquoted-colon").click();
        await sleep(500);
        return read(editor.file) !== BROKEN;
      });
      assert.equal(read(editor.file).replace(/!+$/, ""), BROKEN);
      await editor.focus();
      await editor.save();
    }
  },

  async "a wrong skillfmt.toml is marked, and saves format again once it is corrected"() {
    write("wrong/skillfmt.toml", 'wrap-width = "wide"\n');
    await create("wrong/demo/SKILL.md", BROKEN);
    const mark = editor.find(".markers-panel .monaco-list-row:has(.monaco-icon-label)", "skillfmt.toml");
    await mark.waitFor();
    const hasJargon = await editor.problem("usize").isVisible();
    await shoot("wrong-settings");
    for (const key of "123456") await appendAndSave(key);
    write("wrong/skillfmt.toml", "");
    await mark.waitFor(GONE);
    await editor.save();
    assert.equal(read(editor.file), `${FORMATTED}123456`);
    assert(!hasJargon, "the mark is not in plain words");
  },

  async "a byte order mark, UTF-16 and Latin-1 are marked"() {
    const text = FORMATTED.replace("Sow.", "Sów.");
    const encodings = {
      "byte order mark": Buffer.from(`\ufeff${text}`),
      "UTF-16": Buffer.from(`\ufeff${text}`, "utf16le"),
      "UTF-8": Buffer.from(text, "latin1"),
    };
    for (const [index, [words, bytes]] of Object.entries(encodings).entries()) {
      await create(`ours/encoding-${index}/demo/SKILL.md`, bytes);
      await editor.problem(words).waitFor();
      await shoot(`encoding-${index}`);
      write(editor.file, text);
      await editor.problem(words).waitFor(GONE);
    }
  },

  async "a mark goes when the linked file is created, or a higher skillfmt.toml changes"() {
    await create("fresh/skills/other/SKILL.md", `${FORMATTED}See [the guide](guide.md).\n`);
    await editor.problem("dead-link").waitFor();
    write("fresh/skills/other/guide.md", "Sow.\n");
    await editor.problem("dead-link").waitFor(GONE);
    await editor.problem("name-mismatch").waitFor();
    const override = '[[override]]\nfiles = "other"\nlint.disable = ["name-mismatch"]\n';
    const aboveWorkspace = write("../skillfmt.toml", override);
    await editor.problem("name-mismatch").waitFor(GONE).finally(() => rmSync(aboveWorkspace));
    await editor.problem("name-mismatch").waitFor();
    write("fresh/skillfmt.toml", override);
    await editor.problem("name-mismatch").waitFor(GONE);
  },

  async "shortening is offered anywhere in a long description"() {
    const lines = Array.from({ length: 30 }, (_, index) => `  Sorts the seeds of bed ${index} by size and colour.`);
    await create("ours/long/demo/SKILL.md", skill(NAME, "description: |-", "  Use when sowing.", ...lines));
    await editor.goToEndOf(7);
    await editor.quickFix(/shorten/i);
    await shoot("shorten");
  },

  async "Replace All in 39 skills saves them all"() {
    const files = Array.from({ length: 39 }, (_, index) => `ours/many/s${index}/SKILL.md`);
    const text = (/** @type {number} */ index, /** @type {string} */ word) =>
      skill(`description: Sorts ${word} of size ${index}. Use when sowing.`, `name: s${index}`);
    files.forEach((file, index) => write(file, text(index, "turnips")));
    await createBroken("ours/replace/demo/SKILL.md");
    await editor.type("!");
    await editor.unsavedCount().waitFor();
    await editor.save();
    await editor.press("Control+Shift+H");
    await editor.find(".search-view .search-container textarea").fill("turnips");
    await editor.find(".search-view .replace-container textarea").fill("radishes");
    await editor.find(".search-view .messages", "39 results in 39 files").waitFor();
    await editor.find(".search-view .codicon-search-replace-all").click();
    // On a slow machine, the edits of a save may come after it.
    const devTools = await editor.page.context().newCDPSession(editor.page);
    await devTools.send("Emulation.setCPUThrottlingRate", { rate: 3 });
    await editor.find(".monaco-dialog-box .monaco-button", "Replace").click();
    await until("all are written", () => files.every((file) => read(file).includes("radishes")));
    await devTools.send("Emulation.setCPUThrottlingRate", { rate: 1 });
    // An edit that comes too late marks a saved file as modified again.
    await sleep(3000);
    await editor.unsavedCount().waitFor(GONE);
    await shoot("replace-all");
    files.forEach((file, index) => assert.equal(read(file), text(index, "radishes")));
    await editor.press("Control+Shift+E");
  },

  async "completion writes a new skill"() {
    await create("ours/new/sort-seeds/SKILL.md", "");
    await editor.press("Control+Space");
    await editor.suggestion(/frontmatter|---/i).waitFor();
    await shoot("new-skill");
    await editor.suggestion(/frontmatter|---/i).click();
    await editor.type("Sorts seeds.");
    await editor.save();
    assert.match(read(editor.file), /^---\nname: sort-seeds\ndescription:( \|-\n )? Sorts seeds\.\n---/);
  },

  async "completion offers a field in unclosed frontmatter, and then its values"() {
    await create("ours/unclosed/demo/SKILL.md", `---\n${NAME}\n`);
    await editor.press("Control+End");
    await editor.type("effo");
    await editor.press("Control+Space");
    await editor.suggestion("effort").click();
    await editor.suggestion("medium").waitFor();
    await shoot("values");
    await editor.suggestion("medium").click();
    await editor.shows(`---\n${NAME}\neffort: medium`);
    await editor.save();
  },

  async "skillfmt.moreFiles takes the globs of skillfmt.toml"() {
    const globs = ["crew/*.md", "*.bot.md", "./team/", "/\\[x\\]/{a,b}.md", "!crew/notes.md"];
    write("more/skillfmt.toml", `[[override]]\nfiles = ${JSON.stringify(globs)}\nkind = "agent"\n`);
    configure({ "skillfmt.moreFiles": globs });
    for (const file of ["crew/one.md", "deep/two.bot.md", "team/deep/three.md", "[x]/a.md"]) {
      await createBroken(`more/${file}`);
      await editor.save();
      assert.equal(read(editor.file), REPAIRED);
      await editor.problem("unquoted-colon").waitFor(GONE);
    }
    await create("more/crew/notes.md", BROKEN);
    await editor.save();
    assert.equal(read(editor.file), BROKEN);
  },

  async "the page is right about VS Code's own validation"() {
    await create("ours/.github/skills/demo/SKILL.md", skill(NAME, DESCRIPTION, "allowed-tools: Read"));
    await editor.problem("Attribute 'allowed-tools' is not supported in skill files").waitFor();
    await create("ours/.claude/rules/demo.md", skill("paths: src/**"));
    await editor.problem("The 'paths' attribute must be an array").waitFor();
    await create("ours/.claude/skills/demo/SKILL.md", skill(DESCRIPTION));
    await editor.problem("Skill must provide a name").waitFor();
    await editor.problem("missing-name").waitFor();
    await shoot("own-validation");
  },

  async "a program that is missing, exits or never answers is named, and Restart recovers"() {
    const faults = {
      missing: ["", "There is no program at"],
      exits: ["exit 3", "exited with code 3"],
      silent: ["exec sleep 60", "did not answer within 10 seconds"],
    };
    for (const [name, [script, words]] of Object.entries(faults)) {
      await create(`ours/${name}/demo/SKILL.md`, BROKEN);
      const path = script ? program(name, script) : join(scratch, name);
      configure({ "skillfmt.path": path });
      const notification = editor.notification(words).filter({ hasText: path });
      await notification.waitFor();
      await shoot(`program-${name}`);
      assert.equal(await editor.page.locator(".notifications-toasts .codicon-error").count(), 1);
      program(name, 'exec "$real" "$@"');
      await notification.getByRole("button", { name: "Restart" }).click();
      await editor.focus();
      await saveUntil(FORMATTED);
    }
  },

  async "a program that stops answering is named, and saves go on"() {
    const pidFile = write("../pid", "");
    await createBroken("ours/stops/demo/SKILL.md");
    configure({ "skillfmt.path": program("stops", `echo $$ > '${pidFile}'; exec "$real" "$@"`) });
    await until("the program runs", () => read(pidFile));
    await saveUntil(FORMATTED);
    await createBroken("ours/stopped/demo/SKILL.md");
    process.kill(Number(read(pidFile)), "SIGSTOP");
    for (const key of "123456") await appendAndSave(key);
    assert.equal(read(editor.file), `${BROKEN}123456`);
    await editor.notification("stops did not answer").waitFor();
    await editor.command("skillfmt: Restart the Server");
    await saveUntil(`${FORMATTED}123456`);
  },

  async "a program that is too old to format on save is named once"() {
    // The script renames the request, so that the server does not know it.
    const rename = `process.stdin.on("data", (data) => process.stdout.write(String(data).replaceAll("t/willSave", "t/wontSave")))`;
    await create("ours/old/demo/SKILL.md", FORMATTED);
    configure({ "skillfmt.path": program("old", `node -e '${rename}' | "$real" "$@"`) });
    const notification = editor.notification("old is too old to format on save");
    await until("it is named", () => editor.save().then(() => notification.isVisible()));
    await shoot("program-old");
    await editor.command("Notifications: Clear All Notifications");
    await createBroken("ours/older/demo/SKILL.md");
    await editor.save();
    assert.equal(read(editor.file), BROKEN);
    assert(!(await notification.isVisible()));
  },
};

/** Leaves no file open and no setting changed. */
async function tidyUp() {
  await editor.press("Escape", "Escape");
  if (await editor.unsavedCount().isVisible()) await editor.command("File: Save All Files");
  await editor.unsavedCount().waitFor(GONE);
  await editor.command("View: Close All Editors");
  await editor.find(".tabs-container .tab").waitFor(GONE);
  if (read("../data/Machine/settings.json") !== "{}") {
    configure({});
    // Nothing on the screen shows that VS Code has read the settings.
    await sleep(2000);
    await editor.command("Notifications: Clear All Notifications");
  }
}

async function runScenarios() {
  await editor.find(".explorer-folders-view .monaco-list-row").waitFor({ timeout: 3 * PATIENCE });
  await editor.press("Control+Shift+M");
  const chosen = Object.entries(SCENARIOS).filter(([name]) => name.match(process.env.ONLY ?? ""));
  assert(chosen.length > 0, "ONLY matches no scenario");
  for (const [index, [name, scenario]] of chosen.entries()) {
    try {
      await scenario();
      console.log(`ok: ${name}`);
    } catch (error) {
      console.log(`FAILED: ${name}\n${error.stack}`);
      await shoot(`failed-${index}`);
      process.exitCode = 1;
    }
    await tidyUp();
  }
}

const USER_SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "files.autoSave": "off",
  // Many people have this on, and it must not turn a save of a skill into Format Document.
  "editor.formatOnSave": true,
  "[markdown]": { "editor.formatOnSave": false },
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.startupPrompt": "never",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
};

// VS Code sometimes fails to watch a folder that is created together with its parent.
for (const folder of ["wrong/demo", "fresh/skills/other", ...[0, 1, 2].map((it) => `ours/encoding-${it}/demo`)]) {
  mkdirSync(join(project, folder), { recursive: true });
}
write("ours/skillfmt.toml", "");
write(".vscode/settings.json", JSON.stringify({ "skillfmt.path": join(project, "planted") }));
write("../data/User/settings.json", JSON.stringify(USER_SETTINGS));
configure({});
execFileSync("code-server", [...folders, "--install-extension", vsix], { env });

const quiet = ["--disable-telemetry", "--disable-update-check"];
const options = [...folders, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"];
const server = spawn("code-server", options, { env, detached: true });
try {
  let log = "";
  server.stdout.on("data", (data) => (log += data));
  const url = () => /http:\/\/127\.0\.0\.1:\d+/.exec(log)?.[0];
  await until("code-server listens", url);
  const executablePath = execFileSync("which", ["chromium"]).toString().trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 700 } });
    page.setDefaultTimeout(PATIENCE);
    editor = new Window(page, project);
    await page.goto(`${url()}/?folder=${encodeURIComponent(project)}`, { timeout: 3 * PATIENCE });
    await runScenarios();
  } finally {
    if (editor) await shoot("last");
    await browser.close();
  }
} finally {
  process.kill(-server.pid, "SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
