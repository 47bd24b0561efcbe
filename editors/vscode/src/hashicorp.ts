import * as vscode from "vscode";

const dismissed = "hashicorpNoticeDismissed";

/** Offers, until answered, to turn off terraform-ls, which would repeat every completion and hover. */
export async function offerToDisableTerraformLs(memory: vscode.Memento): Promise<void> {
  const settings = vscode.workspace.getConfiguration("terraform.languageServer");
  if (!vscode.extensions.getExtension("hashicorp.terraform") || !settings.get("enable") || memory.get(dismissed)) {
    return;
  }
  const disable = "Turn Off HashiCorp's Server";
  const choice = await vscode.window.showInformationMessage(
    "HashiCorp's Terraform extension runs a language server too, so completions and errors may appear twice.",
    disable,
    "Keep Both",
  );
  if (choice === disable) {
    await settings.update("enable", false, vscode.ConfigurationTarget.Global);
  }
  if (choice) {
    await memory.update(dismissed, true);
  }
}
