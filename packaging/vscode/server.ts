// Runs one `skillfmt server`, and tells the user if it fails.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";

import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";

import { within } from "./deadline";
import { findProgram } from "./program";
import type { Selector } from "./selector";

const SECONDS_TO_ANSWER = 10;
const MILLISECONDS_TO_EXIT = 1000;

interface WillSaveParams {
  textDocument: lsp.TextDocumentIdentifier;
  cursors: lsp.Position[];
  alwaysStyle: boolean;
}

const WILL_SAVE = new lsp.RequestType<WillSaveParams, lsp.TextEdit[] | null, void>("skillfmt/willSave");

/** Only logs a broken connection. The library's notifications about it do not name the program. */
class QuietClient extends lsp.LanguageClient {
  override error(message: string, data?: unknown, show?: boolean | "force"): void {
    super.error(message, data, show === "force" ? false : show);
  }
}

export class Server {
  private path = "";
  private child: ChildProcessWithoutNullStreams | undefined;
  private client: lsp.LanguageClient | undefined;
  private isStopped = false;
  private isTooOldForSaves = false;

  constructor(
    private readonly selector: Selector,
    private readonly output: vscode.OutputChannel,
  ) {}

  /** Never rejects: a failure is shown to the user. */
  async start(context: vscode.ExtensionContext): Promise<void> {
    try {
      this.path = findProgram(context);
      const child = this.spawn();
      this.client = new QuietClient("skillfmt", "skillfmt", () => Promise.resolve(child), this.options());
    } catch (error) {
      this.fail(error instanceof Error ? error.message : String(error));
      return;
    }
    await this.expectAnswer(this.client.start()).catch(() => {
      this.failUnlessItExits("did not start as a language server");
    });
  }

  /** Never rejects, and ends the program even if it does not answer. */
  async stop(): Promise<void> {
    this.isStopped = true;
    if (this.client?.isRunning()) {
      await this.client.dispose(MILLISECONDS_TO_EXIT).catch(() => undefined);
    }
    this.child?.kill("SIGKILL");
    // If the program is a script, a child of it may keep the pipes open.
    this.child?.stdin.destroy();
    this.child?.stdout.destroy();
  }

  takes(document: vscode.TextDocument): boolean {
    return vscode.languages.match(this.selector, document) > 0;
  }

  async editsForSave(
    document: vscode.TextDocument,
    cursors: vscode.Position[],
    alwaysStyle: boolean,
  ): Promise<vscode.TextEdit[]> {
    const { client } = this;
    if (!client?.isRunning() || this.isTooOldForSaves) {
      return [];
    }
    const request = client.sendRequest(WILL_SAVE, {
      textDocument: client.code2ProtocolConverter.asTextDocumentIdentifier(document),
      cursors: cursors.map(({ line, character }) => ({ line, character })),
      alwaysStyle,
    });
    try {
      return await client.protocol2CodeConverter.asTextEdits((await this.expectAnswer(request)) ?? []);
    } catch (error) {
      if (error instanceof lsp.ResponseError && error.code === lsp.ErrorCodes.MethodNotFound) {
        this.sayTooOld();
        return [];
      }
      throw error;
    }
  }

  /** The client library could start the server, but would not report its exit code or kill it if it hangs. */
  private spawn(): ChildProcessWithoutNullStreams {
    const cwd = vscode.workspace.workspaceFolders?.find(({ uri }) => uri.scheme === "file")?.uri.fsPath;
    this.child = spawn(this.path, ["server"], { cwd, windowsHide: true });
    this.child.on("error", (error) => {
      this.fail(`The program ${this.path} could not be started: ${error.message}.`);
    });
    this.child.on("exit", (code, signal) => {
      const ending = signal ? `was ended by ${signal}` : `exited with code ${String(code)}`;
      this.fail(`The program ${this.path} ${ending}.`);
    });
    return this.child;
  }

  private options(): lsp.LanguageClientOptions {
    return {
      documentSelector: this.selector,
      outputChannel: this.output,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: lsp.ErrorAction.Continue, handled: true }),
        closed: () => {
          this.failUnlessItExits("closed its output");
          return { action: lsp.CloseAction.DoNotRestart, handled: true };
        },
      },
    };
  }

  private async expectAnswer<T>(request: Promise<T>): Promise<T | undefined> {
    const answered = await within(
      SECONDS_TO_ANSWER * 1000,
      request.then((answer) => ({ answer })),
    );
    if (!answered) {
      this.fail(`The program ${this.path} did not answer within ${String(SECONDS_TO_ANSWER)} seconds.`);
    }
    return answered?.answer;
  }

  /** Waits a moment, because an exit code explains more than a broken connection and arrives later. */
  private failUnlessItExits(fault: string): void {
    setTimeout(() => {
      this.fail(`The program ${this.path} ${fault}.`);
    }, MILLISECONDS_TO_EXIT);
  }

  /** Shows only the first cause, since the others follow from it. */
  private fail(cause: string): void {
    if (!this.isStopped) {
      void this.stop();
      void this.notify(`skillfmt is not running. ${cause}`);
    }
  }

  private sayTooOld(): void {
    if (!this.isTooOldForSaves) {
      this.isTooOldForSaves = true;
      const remedy = "Update it, or empty the setting skillfmt.path to use the bundled one.";
      void this.notify(`The program ${this.path} is too old to format on save. ${remedy}`);
    }
  }

  private async notify(message: string): Promise<void> {
    // A notification turns `[text](command:...)` into a link, and the message may quote a setting.
    const text = message.replaceAll("](", "] (");
    const choice = await vscode.window.showErrorMessage(text, "Restart", "Open Settings", "Show Output");
    if (choice === "Restart") {
      await vscode.commands.executeCommand("skillfmt.restart");
    } else if (choice === "Open Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "skillfmt.path");
    } else if (choice === "Show Output") {
      this.output.show();
    }
  }
}
