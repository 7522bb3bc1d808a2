// What a person does and sees in a window of VS Code.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const PATIENCE = 30_000;

/** @param {string} what @param {() => unknown} holds */
export async function until(what, holds) {
  const end = Date.now() + PATIENCE;
  while (!(await holds())) {
    assert(Date.now() < end, `timed out: ${what}`);
    await sleep(100);
  }
}

export class Window {
  /** @param {import("playwright-core").Page} page @param {string} project */
  constructor(page, project) {
    this.page = page;
    this.project = project;
    this.file = "";
  }

  /** @param {string} selector @param {string | RegExp} [hasText] */
  find(selector, hasText) {
    return this.page.locator(selector, { hasText }).first();
  }

  /** A row of the Problems panel. @param {string | RegExp} text */
  problem(text) {
    return this.find(".markers-panel .monaco-list-row", text);
  }

  /** @param {string | RegExp} text */
  notification(text) {
    return this.find(".notifications-toasts .notification-list-item", text);
  }

  /** @param {string | RegExp} text */
  suggestion(text) {
    return this.find(".suggest-widget.visible .monaco-list-row", text);
  }

  /** The badge on the Explorer's icon. It also counts unsaved files that have no tab. */
  unsavedCount() {
    return this.find(".activitybar .action-item:has(.codicon-explorer-view-icon) .badge-content", /\d/);
  }

  /** @param {string[]} keys */
  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** @param {string} text */
  async type(text) {
    await this.page.keyboard.type(text);
  }

  /** @param {string} title */
  async command(title) {
    await this.press("F1");
    await this.find(".quick-input-box input").fill(`>${title}`);
    await this.find(".quick-input-list .monaco-list-row", title).click();
  }

  /** @param {string} file */
  async open(file) {
    this.file = file;
    await this.press("Control+P");
    await this.find(".quick-input-box input").fill(join(this.project, file));
    let rows = this.page.locator(".quick-input-list .monaco-list-row");
    for (const hasText of file.split("/")) rows = rows.filter({ hasText });
    await rows.first().click();
    await this.focus();
  }

  /** The selector of the open file's editor. */
  selector() {
    return `.monaco-editor[data-uri$="${encodeURI(this.file)}"]`;
  }

  async focus() {
    await this.find(this.selector()).click();
  }

  /** @param {number} line The first is 1. */
  async goToEndOf(line) {
    await this.press("Control+Home", ...Array(line - 1).fill("ArrowDown"), "End");
  }

  /** Waits until the file is written. @param {() => Promise<void>} [meanwhile] */
  async save(meanwhile) {
    const written = () => statSync(join(this.project, this.file)).mtimeMs;
    const before = written();
    await this.press("Control+S");
    await meanwhile?.();
    await until(`${this.file} is written`, () => written() !== before);
    if (!meanwhile) await this.find(".tab.active.dirty").waitFor({ state: "hidden" });
  }

  /** The lines on the screen, saved or not. */
  async text() {
    const lines = this.page.locator(`${this.selector()} .view-lines > .view-line`);
    const texts = await lines.evaluateAll((all) =>
      all.sort((one, other) => one.offsetTop - other.offsetTop).map((line) => line.textContent),
    );
    return texts.join("\n").replaceAll("\u00a0", " ");
  }

  /** @param {string} expected */
  async shows(expected) {
    // The assertion says more about a failure than the timeout would.
    await until("the text is shown", async () => (await this.text()) === expected).catch(() => {});
    assert.equal(await this.text(), expected);
  }

  /** Lists the quick fixes at the cursor, and gives the one with this title. @param {string | RegExp} title */
  async quickFix(title) {
    const row = this.find(".action-widget .monaco-list-row.action", title);
    // VS Code asks for the fixes a moment after the cursor moves, and that cancels an earlier request.
    await until(`the quick fix ${title} is offered`, async () => {
      await this.press("Escape", "Control+.");
      await sleep(700);
      return row.isVisible();
    });
    return row;
  }

  /** Chooses a row of the open list of quick fixes. @param {import("playwright-core").Locator} row */
  async choose(row) {
    await until("the quick fix is selected", async () => {
      const isSelected = (await row.getAttribute("class"))?.includes("focused");
      await this.press(isSelected ? "Enter" : "ArrowDown");
      return isSelected;
    });
  }
}
