/** Files in Terraform's own syntax. They go by name, whichever extension has claimed their language. */
export const ownFiles = [
  "**/*.{tf,tofu,tfvars,tftpl,tf.j2}",
  "**/*.{tftest,tofutest,tfmock,tfcomponent,tfstack,tfdeploy,tfquery}.hcl",
];

/** Files that keep their own language, highlighting and formatter, and gain tfls. */
export const guestFiles = [
  "**/*.{tf,tofu,tfvars,tftest,tofutest,tfmock}.json",
  "**/{Pulumi,Pulumi.*}.{yaml,yml}",
  "**/Main.{yaml,json}",
  "**/*.ncl",
];

export function selector(patterns: string[]) {
  return patterns.map((pattern) => ({ scheme: "file", pattern }));
}
