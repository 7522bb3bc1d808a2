// Chooses the files that are sent to the server. Choosing too many does no harm, because the server
// ignores a file of no known kind, such as `docs/agents/guide.md`.

import * as vscode from "vscode";

// Files are matched by path, because a skill's language is `skill` in one version of VS Code and `markdown` in another.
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

/** Translates a glob of skillfmt.toml. That file can be in any folder, so the glob matches at any depth. */
function patternsFor(glob: string): string[] {
  // VS Code's globs have no escapes, so an escaped character becomes `?`.
  const path = glob.replace(/^\.?\/|\/+$/g, "").replace(/\\./g, "?");
  // A selector cannot exclude files. The server applies the `!` globs from skillfmt.toml itself.
  return path === "" || glob.startsWith("!") ? [] : [`**/${path}`, `**/${path}/**`];
}
