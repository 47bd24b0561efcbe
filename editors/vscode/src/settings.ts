/** The part of vscode.WorkspaceConfiguration that is read here. */
export interface Configuration {
  get(name: string): unknown;
  inspect(name: string): { globalValue?: unknown; workspaceValue?: unknown } | undefined;
}

const serverSettings = ["flavor", "dialect", "strict", "schemas", "inlayHints", "syncSchemas"];

/** Returns the settings that the user has made. Defaults are left out, or they would override .tfls.hcl. */
export function settingsForServer(configuration: Configuration, trusted: boolean): Record<string, unknown> {
  const settings: Record<string, unknown> = {};
  for (const name of serverSettings) {
    const { globalValue, workspaceValue } = configuration.inspect(name) ?? {};
    if ((workspaceValue ?? globalValue) !== undefined) {
      settings[name] = configuration.get(name);
    }
  }
  return trusted ? settings : { ...settings, syncSchemas: "never" };
}
