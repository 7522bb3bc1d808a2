// Tries a packed extension in real VS Code: node packaging/tests/vscode.mjs VSIX [SCREENSHOT_FOLDER]
// Needs Node.js 22, `code-server` and `chromium` on PATH, and `npm ci` in packaging/.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import console from "node:console";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";

import { chromium } from "playwright-core";

const BROKEN = "---\ndescription: Use when: sowing.\nname: demo\n---\nSow.\n";
const FORMATTED = "---\nname: demo\ndescription: |-\n  Use when: sowing.\n---\nSow.\n";

const [vsix, screenshots] = process.argv.slice(2).map((path) => resolve(path));
assert(vsix, "usage: vscode.mjs VSIX [SCREENSHOT_FOLDER]");
// With an older one, code-server starts no extension and shows no error.
assert(parseInt(process.versions.node) >= 22, "the `node` on PATH must be version 22 or later");
const scratch = mkdtempSync(join(tmpdir(), "skillfmt-vscode-"));
const project = join(scratch, "project");
const env = { PATH: process.env.PATH, HOME: join(scratch, "home") };
const folders = ["--user-data-dir", join(scratch, "data"), "--extensions-dir", join(scratch, "extensions")];

function write(path, text) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

function writeSettings() {
  const settings = {
    "files.autoSave": "off",
    "workbench.startupEditor": "none",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "security.workspace.trust.startupPrompt": "never",
    "extensions.autoCheckUpdates": false,
    "extensions.ignoreRecommendations": true,
  };
  write(join(scratch, "data/User/settings.json"), JSON.stringify(settings));
}

// A remote VS Code takes a path from the machine's settings, and not from the user's.
function setProgram(path) {
  write(join(scratch, "data/Machine/settings.json"), JSON.stringify({ "skillfmt.path": path }));
}

async function until(what, holds) {
  for (let waited = 0; !(await holds()); waited += 200) {
    assert(waited < 90_000, `timed out: ${what}`);
    await sleep(200);
  }
  console.log(`ok: ${what}`);
}

async function startServer() {
  const quiet = ["--disable-telemetry", "--disable-update-check"];
  const options = [...folders, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"];
  const server = spawn("code-server", options, { env, detached: true });
  let log = "";
  server.stdout.on("data", (data) => (log += data));
  const url = () => /http:\/\/127\.0\.0\.1:\d+/.exec(log)?.[0];
  await until("code-server listens", url);
  return { server, url: url() };
}

async function tryIn(page) {
  const shows = (selector, text) => page.locator(selector, { hasText: text }).first().isVisible();
  const problem = (text) => shows(".markers-panel .monaco-list-row", text);
  const saved = (file) => readFileSync(join(project, file), "utf8");
  const shoot = (name) => screenshots && page.screenshot({ path: join(screenshots, `${name}.png`) });
  async function open(file) {
    await page.keyboard.press("Control+P");
    await page.locator(".quick-input-box input").fill(join(project, file));
    let rows = page.locator(".quick-input-list .monaco-list-row");
    for (const hasText of file.split("/")) rows = rows.filter({ hasText });
    await rows.first().click();
    await page.locator(`.monaco-editor[data-uri$="${file}"] .view-line`).first().click();
  }
  async function appendAndSave() {
    await page.keyboard.press("Control+End");
    await page.keyboard.type("!");
    await page.keyboard.press("Control+S");
  }

  await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
  await page.keyboard.press("Control+Shift+M");
  await open("fixed/demo/SKILL.md");
  await until("a broken skill shows its diagnostic", () => problem("unquoted-colon"));
  await until("that was without the untrusted skillfmt.path", () => shows(".statusbar", "Restricted Mode"));

  await page.keyboard.press("Control+Home");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("End");
  await page.keyboard.press("ArrowLeft");
  // VS Code asks for the fixes a moment after the cursor moves, and that cancels an earlier request.
  await page.locator(".monaco-editor [class*='codicon-gutter-lightbulb'], .lightBulbWidget").first().waitFor();
  await page.keyboard.press("Control+.");
  await page.locator(".action-widget .monaco-list-row.action").first().waitFor();
  await shoot("quick-fix");
  await page.keyboard.press("Enter");
  await until("a quick fix applies", () => shows(".view-line", /description:\s\|-/));

  await open("saved/demo/SKILL.md");
  await until("the second skill is checked", () => problem("unquoted-colon"));
  await appendAndSave();
  await until("saving formats a skill", () => saved("saved/demo/SKILL.md") === `${FORMATTED}!`);

  await open(".claude/agents/demo.md");
  await until("an agent is checked", () => problem("unquoted-colon"));
  await appendAndSave();
  await until("saving repairs an agent", () => saved(".claude/agents/demo.md").includes("|-"));

  await open("README.md");
  await appendAndSave();
  await until("the README is saved", () => saved("README.md") !== BROKEN);
  assert.equal(saved("README.md"), `${BROKEN}!`);
  assert(!(await problem("README.md")));
  console.log("ok: the README is left alone");

  setProgram(join(scratch, "missing"));
  await until("a missing program is named", () => shows(".notifications-toasts", "There is no program at"));
  await shoot("missing-program");
}

for (const file of ["fixed/demo/SKILL.md", "saved/demo/SKILL.md", ".claude/agents/demo.md", "README.md"]) {
  write(join(project, file), BROKEN);
}
write(join(project, ".vscode/settings.json"), JSON.stringify({ "skillfmt.path": join(project, "planted") }));
writeSettings();
setProgram("");
execFileSync("code-server", [...folders, "--install-extension", vsix], { env });

const { server, url } = await startServer();
try {
  const executablePath = execFileSync("which", ["chromium"]).toString().trim();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const page = await browser.newPage({ viewport: { width: 1200, height: 700 } });
  page.setDefaultTimeout(90_000);
  try {
    await page.goto(`${url}/?folder=${encodeURIComponent(project)}`);
    await tryIn(page);
  } finally {
    if (screenshots) await page.screenshot({ path: join(screenshots, "last.png") });
    await browser.close();
  }
} finally {
  process.kill(-server.pid, "SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}
