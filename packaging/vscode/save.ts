// Formats a file when the user saves it.

import * as vscode from "vscode";

import { within } from "./deadline";
import type { Server } from "./server";

// After four errors, or four waits of 1.5 s, VS Code ignores a listener until the window is reloaded.
const MILLISECONDS_IN_ALL = 1300;
// This leaves time to apply the edits. Edits that arrive after the save would mark the file as modified.
const MILLISECONDS_FOR_SERVER = 750;

export function formatOnSave(
  event: vscode.TextDocumentWillSaveEvent,
  server: Server,
  output: vscode.OutputChannel,
): void {
  const { document, reason } = event;
  const settings = vscode.workspace.getConfiguration("skillfmt", document);
  // An automatic save, even on a change of focus, happens while the user is still writing.
  if (reason !== vscode.TextDocumentSaveReason.Manual || !settings.get("formatOnSave")) {
    return;
  }
  // Replace All saves many files that no editor shows. Even with a fast server, their edits can arrive
  // after VS Code's time limit, and would mark the files as modified again.
  const editor = editorOf(document);
  if (!editor) {
    return;
  }
  const done = format(editor, server, settings.get("alwaysStyle") === true).catch((error: unknown) => {
    output.appendLine(`${document.uri.fsPath} was saved without formatting. ${String(error)}`);
    vscode.window.setStatusBarMessage("skillfmt did not format this save. See its output.", 10_000);
  });
  event.waitUntil(within(MILLISECONDS_IN_ALL, done));
}

function editorOf(document: vscode.TextDocument): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors].find((editor) => editor?.document === document);
}

async function format(editor: vscode.TextEditor, server: Server, alwaysStyle: boolean): Promise<void> {
  const { document } = editor;
  const { version } = document;
  // Without cursors, a second save also formats the field that was being typed.
  const cursors = document.isDirty ? editor.selections.map((selection) => selection.active) : [];
  const edits = await within(MILLISECONDS_FOR_SERVER, server.editsForSave(document, cursors, alwaysStyle));
  if (!edits) {
    throw new Error("The server did not answer in time.");
  }
  if (edits.length === 0 || document.version !== version) {
    return;
  }
  // The user may have typed something that the extension has not seen yet. VS Code then rejects this
  // call, but it would apply outdated edits that were passed to `waitUntil`.
  await editor.edit((builder) => {
    for (const { range, newText } of edits) {
      builder.replace(range, newText);
    }
  });
}
