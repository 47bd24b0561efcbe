import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";

const patienceMs = 60_000;
const pollMs = 200;

/** VS Code adds a command for each channel that its Output panel lists. */
async function isListed(log: vscode.LogOutputChannel, extensionId: string): Promise<boolean> {
  const command = `workbench.action.output.show.${extensionId}.${log.name}`;
  return (await vscode.commands.getCommands(true)).some((name) => name.startsWith(command));
}

/** Shows the log. A window that is still starting lists no logs yet and drops the request, so it is asked again. */
export async function showLog(log: vscode.LogOutputChannel, extensionId: string): Promise<void> {
  const wasListed = await isListed(log, extensionId);
  log.show();
  if (wasListed) {
    return;
  }
  for (const deadline = Date.now() + patienceMs; Date.now() < deadline; ) {
    await sleep(pollMs);
    if (await isListed(log, extensionId)) {
      log.show();
      return;
    }
  }
}
