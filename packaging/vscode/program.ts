// Finds the program to run.

import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

import * as vscode from "vscode";

/** Throws an error whose message is for the user. */
export function findProgram(context: vscode.ExtensionContext): string {
  const setting = vscode.workspace.getConfiguration("skillfmt").get("path", "").trim();
  const bundled = context.asAbsolutePath(process.platform === "win32" ? "skillfmt.exe" : "skillfmt");
  const path = setting.startsWith("~/") ? join(homedir(), setting.slice(2)) : setting || bundled;
  // A relative path could point into an untrusted workspace.
  if (!isAbsolute(path)) {
    throw new Error(`The setting skillfmt.path must be a full path, and is "${setting}".`);
  }
  if (!isProgram(path)) {
    const remedy = setting
      ? "Correct the setting skillfmt.path, or empty it to use the bundled one."
      : "Install the extension for this platform, or name a skillfmt in the setting skillfmt.path.";
    throw new Error(`There is no program at ${path}. ${remedy}`);
  }
  return path;
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
