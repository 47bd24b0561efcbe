import * as vscode from "vscode";
import type { Position, StaticFeature } from "vscode-languageclient/node";

export const showReferencesCommand = "tfls.showReferences";

/** Tells the server which command a "3 references" lens is to run. */
export const clickableLenses: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { ...capabilities.experimental, showReferencesCommandId: showReferencesCommand };
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};

export async function showReferences(document: string, { line, character }: Position): Promise<void> {
  const place = [vscode.Uri.parse(document), new vscode.Position(line, character)];
  const references = await vscode.commands.executeCommand("vscode.executeReferenceProvider", ...place);
  await vscode.commands.executeCommand("editor.action.showReferences", ...place, references);
}
