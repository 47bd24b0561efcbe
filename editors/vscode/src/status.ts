import * as vscode from "vscode";
import { type Schema, summarize } from "./schemas";
import type { Server } from "./server";

/** The status bar item: the server's state, and the schemas of the active file's module. */
export class Status implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("schemas", vscode.StatusBarAlignment.Right, 99);
  private readonly subscriptions: vscode.Disposable[];
  /** Counts refreshes, so that a late answer does not replace a newer one. */
  private refreshes = 0;

  constructor(
    private readonly server: Server,
    private readonly activeDocument: () => vscode.TextDocument | undefined,
  ) {
    this.item.name = "tfls";
    this.item.command = "tfls.showSchemas";
    const refresh = () => void this.refresh();
    this.subscriptions = [
      this.item,
      server.onDidChange(refresh),
      vscode.window.onDidChangeActiveTextEditor(refresh),
      vscode.workspace.onDidOpenTextDocument(refresh),
      vscode.workspace.onDidSaveTextDocument(refresh),
    ];
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
  }

  async showSchemas(): Promise<void> {
    if (this.server.failure) {
      return this.server.explainFailure();
    }
    const schemas = await this.schemas();
    const items: (vscode.QuickPickItem & { command?: string })[] = [
      ...schemas.map(({ name, exact, reason }) => ({
        label: `${exact ? "$(check)" : "$(warning)"} ${name}`,
        detail: reason,
      })),
      { label: "", kind: vscode.QuickPickItemKind.Separator },
      { label: "$(sync) Sync Schemas", description: "runs the installed providers", command: "tfls.sync" },
      { label: "$(output) Show Log", command: "tfls.showLog" },
      { label: "$(debug-restart) Restart Server", command: "tfls.restart" },
    ];
    const placeHolder = schemas.length > 0 ? "Schemas of this module" : "This file uses no provider schema";
    const choice = await vscode.window.showQuickPick(items, { placeHolder });
    if (choice?.command) {
      await vscode.commands.executeCommand(choice.command);
    }
  }

  private async schemas(): Promise<Schema[]> {
    const uri = this.activeDocument()?.uri.toString();
    const client = this.server.running;
    if (!uri || !client) {
      return [];
    }
    try {
      const answer = await client.sendRequest<{ providers?: Schema[] }>("tfls/schemas", { textDocument: { uri } });
      return answer.providers ?? [];
    } catch (error) {
      // A crash fails the request too, and this line would bury its cause in the log.
      if (this.server.running) {
        client.error("Cannot list the schemas.", error);
      }
      return [];
    }
  }

  private async refresh(): Promise<void> {
    const refresh = ++this.refreshes;
    const schemas = await this.schemas();
    if (refresh !== this.refreshes) {
      return;
    }
    const { failure, running } = this.server;
    this.item.backgroundColor = failure ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    this.item.text = failure ? "$(error) tfls" : running ? summarize(schemas) : "$(loading~spin) tfls";
    this.item.tooltip = failure ?? schemas.map(({ name, reason }) => `${name}: ${reason}`).join("\n");
    if (this.activeDocument()) {
      this.item.show();
    } else {
      this.item.hide();
    }
  }
}
