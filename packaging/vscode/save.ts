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
  const done = format(document, server, settings.get("alwaysStyle") === true).catch((error: unknown) => {
    output.appendLine(`${document.uri.fsPath} was saved without formatting. ${String(error)}`);
    vscode.window.setStatusBarMessage("skillfmt did not format this save. See its output.", 10_000);
  });
  event.waitUntil(within(MILLISECONDS_IN_ALL, done));
}

async function format(document: vscode.TextDocument, server: Server, alwaysStyle: boolean): Promise<void> {
  const { version } = document;
  // Without cursors, a second save also formats the field that was being typed.
  const selections = document.isDirty ? editorOf(document)?.selections : undefined;
  const cursors = selections?.map((selection) => selection.active) ?? [];
  const edits = await within(MILLISECONDS_FOR_SERVER, server.editsForSave(document, cursors, alwaysStyle));
  if (!edits) {
    throw new Error("The server did not answer in time.");
  }
  if (edits.length > 0 && document.version === version) {
    await apply(document, edits);
  }
}

function editorOf(document: vscode.TextDocument): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors].find((editor) => editor?.document === document);
}

/**
 * A key may have changed the text in the window, and not have reached the extension yet. The window
 * then refuses both of these calls, whereas it would apply edits that were given to `waitUntil`.
 */
async function apply(document: vscode.TextDocument, edits: vscode.TextEdit[]): Promise<void> {
  const editor = editorOf(document);
  if (editor) {
    // This keeps the edits as the server shaped them around the cursor. A workspace edit does not.
    await editor.edit((builder) => {
      for (const { range, newText } of edits) {
        builder.replace(range, newText);
      }
    });
  } else {
    const change = new vscode.WorkspaceEdit();
    change.set(document.uri, edits);
    await vscode.workspace.applyEdit(change);
  }
}
