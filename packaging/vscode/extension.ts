// Starts `skillfmt server` once a skill, or a file of another known kind, is open.

import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

import * as vscode from "vscode";
import { DocumentFormattingRequest, LanguageClient } from "vscode-languageclient/node";

// By path, since a skill's language is `skill` in one version of VS Code and `markdown` in another.
// The server decides in the end, and leaves a `docs/agents/guide.md` alone.
import FILES from "./files.json";

let client: LanguageClient | undefined;
let hasTried = false;
/** Starts and stops take turns. */
let queue: Promise<void> = Promise.resolve();

export function activate(context: vscode.ExtensionContext): void {
  const startIfWanted = (): void => {
    inTurn(() => start(context));
  };
  const restart = (): void => {
    inTurn(deactivate);
    startIfWanted();
  };
  context.subscriptions.push(
    vscode.commands.registerCommand("skillfmt.restart", restart),
    vscode.workspace.onDidOpenTextDocument(startIfWanted),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (["path", "moreFiles"].some((key) => change.affectsConfiguration(`skillfmt.${key}`))) {
        restart();
      }
    }),
    vscode.workspace.onWillSaveTextDocument(formatOnSave),
  );
  startIfWanted();
}

export async function deactivate(): Promise<void> {
  const old = client;
  client = undefined;
  hasTried = false;
  if (old?.isRunning()) {
    await old.dispose();
  }
}

function inTurn(step: () => Promise<void>): void {
  queue = queue.then(step).catch((error: unknown) => {
    void complain(error instanceof Error ? error.message : String(error));
  });
}

async function start(context: vscode.ExtensionContext): Promise<void> {
  const settings = vscode.workspace.getConfiguration("skillfmt");
  const patterns = [...FILES, ...settings.get<string[]>("moreFiles", [])];
  const documentSelector = patterns.map((pattern) => ({ scheme: "file", pattern }));
  const isOurs = (document: vscode.TextDocument): boolean =>
    vscode.languages.match(documentSelector, document) > 0;
  if (hasTried || !vscode.workspace.textDocuments.some(isOurs)) {
    return;
  }
  hasTried = true;
  const command = program(settings.get("path", "").trim(), context);
  const server = { command, args: ["server"], options: { shell: false } };
  client = new LanguageClient("skillfmt", "skillfmt", server, { documentSelector });
  await client.start();
}

function program(setting: string, context: vscode.ExtensionContext): string {
  const bundled = context.asAbsolutePath(process.platform === "win32" ? "skillfmt.exe" : "skillfmt");
  const path = setting.startsWith("~/") ? join(homedir(), setting.slice(2)) : setting || bundled;
  // Any other path could lead into a workspace that is not trusted.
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

async function complain(cause: string): Promise<void> {
  // A notification makes a link of `[text](command:...)`, and the cause may quote a setting.
  const message = `skillfmt is not running. ${cause.replaceAll("](", "] (")}`;
  if (await vscode.window.showErrorMessage(message, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "skillfmt.path");
  }
}

function formatOnSave(event: vscode.TextDocumentWillSaveEvent): void {
  const { document, reason } = event;
  const isOn = vscode.workspace.getConfiguration("skillfmt", document).get<boolean>("formatOnSave");
  // An automatic save comes while the person is still typing.
  if (!isOn || reason === vscode.TextDocumentSaveReason.AfterDelay || !client?.isRunning()) {
    return;
  }
  const formatter = client.getFeature(DocumentFormattingRequest.method).getProvider(document);
  const options = { tabSize: 2, insertSpaces: true };
  const { token } = new vscode.CancellationTokenSource();
  const edits = formatter?.provideDocumentFormattingEdits(document, options, token);
  event.waitUntil(Promise.resolve(edits).then((found) => found ?? []));
}
