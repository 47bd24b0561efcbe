/** One entry of the server's answer to tfls/schemas. */
export interface Schema {
  name: string;
  version: string;
  exact: boolean;
  reason: string;
}

const namesShown = 2;

/** The status item's text: the first providers, those that need a sync before the others. */
export function summarize(schemas: Schema[]): string {
  const names = [...schemas]
    .sort((a, b) => Number(a.exact) - Number(b.exact))
    .map(({ name, version }) => `${name} ${version}`.trim());
  const more = names.length > namesShown ? ` +${names.length - namesShown}` : "";
  const icon = schemas.every(({ exact }) => exact) ? "$(check)" : "$(warning)";
  return `${icon} tfls${names.length > 0 ? ": " : ""}${names.slice(0, namesShown).join(", ")}${more}`;
}
