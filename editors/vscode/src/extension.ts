import * as vscode from "vscode";
import { servedFiles } from "./files";
import { offerToDisableTerraformLs } from "./hashicorp";
import { showReferences, showReferencesCommand } from "./lenses";
import { showLog } from "./log";
import { getCommand, Server, syncCommand } from "./server";
import { Status } from "./status";
import { adoptIfTerragrunt } from "./terragrunt";

let server: Server | undefined;

function isServed(document: vscode.TextDocument): boolean {
  return vscode.languages.match(servedFiles, document) > 0;
}

function activeDocument(): vscode.TextDocument | undefined {
  const document = vscode.window.activeTextEditor?.document;
  return document && isServed(document) ? document : undefined;
}

/** Runs one of the server's commands for the active document. */
async function run(server: Server, command: string): Promise<void> {
  const document = activeDocument();
  if (!server.wanted) {
    await server.restart();
  }
  if (server.running) {
    await vscode.commands.executeCommand(command, ...(document ? [document.uri.toString()] : []));
  } else {
    await server.explainFailure();
  }
}

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("tfls", { log: true });
  const tfls = new Server(context.extensionPath, log);
  const status = new Status(tfls, activeDocument);
  server = tfls;

  // Any JSON or YAML file activates the extension; only a file that tfls reads starts the server.
  const startFor = (document: vscode.TextDocument) => {
    void adoptIfTerragrunt(document, tfls.program);
    if (!tfls.wanted && isServed(document)) {
      void tfls.restart();
      void offerToDisableTerraformLs(context.globalState);
    }
  };
  const restartIfStarted = () => tfls.wanted && tfls.restart();

  context.subscriptions.push(
    log,
    status,
    vscode.commands.registerCommand("tfls.restart", () => tfls.restart()),
    vscode.commands.registerCommand("tfls.sync", () => run(tfls, syncCommand)),
    vscode.commands.registerCommand("tfls.download", () => run(tfls, getCommand)),
    vscode.commands.registerCommand("tfls.showSchemas", () => status.showSchemas()),
    vscode.commands.registerCommand("tfls.showLog", () => showLog(log, context.extension.id)),
    vscode.commands.registerCommand(showReferencesCommand, showReferences),
    vscode.workspace.onDidOpenTextDocument(startFor),
    vscode.workspace.onDidGrantWorkspaceTrust(restartIfStarted),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("tfls.path") && restartIfStarted(),
    ),
  );
  vscode.workspace.textDocuments.forEach(startFor);
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}
