const serverSettings = ["flavor", "dialect", "strict", "schemas", "inlayHints", "syncSchemas"];

/** Returns the section "tfls" as the server is to see it. */
export function settingsForServer(configuration: { get(name: string): unknown }, trusted: boolean): object {
  const settings = Object.fromEntries(serverSettings.map((name) => [name, configuration.get(name)]));
  return trusted ? settings : { ...settings, syncSchemas: "never" };
}
