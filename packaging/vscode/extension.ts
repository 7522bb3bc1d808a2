// Starts `skillfmt server` once a skill, or a file of another known kind, is open.

import * as vscode from "vscode";

import { formatOnSave } from "./save";
import { documentSelector } from "./selector";
import { Server } from "./server";

/** A server that failed is kept here, so that it is not started again until the user restarts it. */
let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const output = vscode.window.createOutputChannel("skillfmt");
  const startIfWanted = (): void => {
    if (server) {
      return;
    }
    const selector = documentSelector();
    if (vscode.workspace.textDocuments.some((document) => vscode.languages.match(selector, document))) {
      server = new Server(selector, output);
      void server.start(context);
    }
  };
  const restart = (): void => {
    void deactivate();
    startIfWanted();
  };
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("skillfmt.restart", restart),
    vscode.workspace.onDidOpenTextDocument(startIfWanted),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (["path", "moreFiles"].some((key) => change.affectsConfiguration(`skillfmt.${key}`))) {
        restart();
      }
    }),
    vscode.workspace.onWillSaveTextDocument((event) => {
      if (server?.takes(event.document)) {
        formatOnSave(event, server, output);
      }
    }),
  );
  startIfWanted();
}

export async function deactivate(): Promise<void> {
  const old = server;
  server = undefined;
  await old?.stop();
}
