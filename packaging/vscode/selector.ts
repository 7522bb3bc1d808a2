// Chooses the files that are sent to the server. The server decides in the end, and leaves a
// `docs/agents/guide.md` alone, so it does no harm to choose too many.

import * as vscode from "vscode";

// By path, since a skill's language is `skill` in one version of VS Code and `markdown` in another.
import FILES from "./files.json";

const MARKDOWN_LANGUAGES = ["markdown", "skill", "chatagent", "prompt", "instructions"];

export type Selector = { scheme: string; pattern: string; language?: string }[];

export function documentSelector(): Selector {
  const setting = vscode.workspace.getConfiguration("skillfmt").get<unknown>("moreFiles");
  const globs = [setting].flat().filter((glob) => typeof glob === "string");
  const moreFiles = globs
    .flatMap(patternsFor)
    .flatMap((pattern) => MARKDOWN_LANGUAGES.map((language) => ({ scheme: "file", pattern, language })));
  return [...FILES.map((pattern) => ({ scheme: "file", pattern })), ...moreFiles];
}

/** Translates a glob of skillfmt.toml. That file may be in any folder, so the glob may start in any. */
function patternsFor(glob: string): string[] {
  // VS Code has no escapes, so an escaped character becomes any character.
  const path = glob.replace(/^\.?\/|\/+$/g, "").replace(/\\./g, "?");
  // A selector cannot make an exception. The server makes it, from skillfmt.toml.
  return path === "" || glob.startsWith("!") ? [] : [`**/${path}`, `**/${path}/**`];
}
