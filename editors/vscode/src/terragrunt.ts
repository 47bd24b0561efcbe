import * as vscode from "vscode";
import { mayBeTerragrunt, terragruntLanguage } from "./files";
import { reads } from "./program";

/** A change of language opens the document again, and the user's own choice must stand. */
const asked = new WeakSet<vscode.TextDocument>();

/** Gives Terragrunt's language to a file such as env.hcl, if a unit includes or reads it. */
export async function adoptIfTerragrunt(document: vscode.TextDocument, program: string): Promise<void> {
  if (document.uri.scheme !== "file" || asked.has(document) || !mayBeTerragrunt(document.fileName)) {
    return;
  }
  asked.add(document);
  if (document.languageId !== terragruntLanguage && (await reads(program, document.fileName)) && !document.isClosed) {
    await vscode.languages.setTextDocumentLanguage(document, terragruntLanguage);
  }
}
