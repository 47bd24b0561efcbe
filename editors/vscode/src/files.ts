import path from "node:path";

export const terragruntLanguage = "terragrunt";

function named(...patterns: string[]) {
  return patterns.map((pattern) => ({ scheme: "file", pattern }));
}

/** Files in Terraform's own syntax. Where a name tells, they go by it, whichever extension has claimed their language. */
export const ownFiles = [
  ...named(
    "**/*.{tf,tofu,tfvars,tftpl,tf.j2}",
    "**/*.{tftest,tofutest,tfmock,tfcomponent,tfstack,tfdeploy,tfquery}.hcl",
    "**/{terragrunt,terragrunt.stack,terragrunt.values}.hcl",
  ),
  { scheme: "file", pattern: "**/*.hcl", language: terragruntLanguage },
];

/** Files that keep their own language, highlighting and formatter, and gain tfls. */
const guestFiles = named(
  "**/*.{tf,tofu,tfvars,tftest,tofutest,tfmock,tfcomponent,tfstack,tfdeploy,tfquery}.json",
  "**/terragrunt.hcl.json",
  "**/*policy*.json",
  "**/{Pulumi,Pulumi.*}.{yaml,yml}",
  "**/Main.{yaml,json}",
  "**/*.ncl",
);

export const servedFiles = [...ownFiles, ...guestFiles];

/** Whether a name leaves open which tool a file is for. A second suffix, as in image.pkr.hcl, names one. */
export function mayBeTerragrunt(file: string): boolean {
  return /^[^.]+\.hcl$/.test(path.basename(file));
}
