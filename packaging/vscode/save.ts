// Formats a file when a person saves it.

import * as vscode from "vscode";

import { within } from "./deadline";
import type { Server } from "./server";

// After four errors, or four waits of 1.5 s, VS Code ignores a listener until the window is reloaded.
const MILLISECONDS_IN_ALL = 1300;
// This leaves time to apply the edits. Those that come after the save would leave the file unsaved.
const MILLISECONDS_FOR_SERVER = 750;

export function formatOnSave(
  event: vscode.TextDocumentWillSaveEvent,
  server: Server,
  output: vscode.OutputChannel,
): void {
  const { document, reason } = event;
  const settings = vscode.workspace.getConfiguration("skillfmt", document);
  // An automatic save, even on a change of focus, comes while the person is still writing.
  if (reason !== vscode.TextDocumentSaveReason.Manual || !settings.get("formatOnSave")) {
    return;
  }
  // Replace All saves many files that no editor shows. Edits for them can come after VS Code's time
  // limit, however fast the server is, and would leave them unsaved.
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
  // A key may have changed the text in the window, and not have reached the extension yet. The window
  // then refuses this call, whereas it would apply edits that were given to `waitUntil`.
  await editor.edit((builder) => {
    for (const { range, newText } of edits) {
      builder.replace(range, newText);
    }
  });
}
