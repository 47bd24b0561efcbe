# The hooks that check take no file names: a change in one module, or a deleted file, can break another.
- id: tfls
  name: tfls check
  description: Check the types in Terraform, OpenTofu, Terragrunt and Pulumi YAML. Builds tfls with Go.
  entry: tfls check
  language: golang
  files: &files >-
    (?x)
    \.(tf|tofu|tfvars)(\.json)?$
    | \.(tftest|tofutest|tfmock|tfcomponent|tfstack|tfdeploy|tfquery)\.(hcl|json)$
    | (^|/)([^./]+|terragrunt\.(stack|values))\.hcl(\.json)?$
    | \.(tftpl|tf\.j2|tfls\.hcl|tfls-baseline|terraform\.lock\.hcl)$
    | (^|/)(Pulumi(\..+)?\.ya?ml|Main\.(yaml|json))$
  pass_filenames: false

- id: tfls-system
  name: tfls check
  description: Check the types in Terraform, OpenTofu, Terragrunt and Pulumi YAML. Uses the tfls on PATH.
  entry: tfls check
  language: system
  files: *files
  pass_filenames: false

- id: tfls-fmt
  name: tfls fmt
  description: Format Terraform, OpenTofu and Terragrunt files. Builds tfls with Go.
  entry: tfls fmt --ignore-unknown
  language: golang
  files: &formatted (^|/)[^./][^/]*\.(tf|tofu|tfvars|tf\.j2|hcl)$
  require_serial: true

- id: tfls-fmt-system
  name: tfls fmt
  description: Format Terraform, OpenTofu and Terragrunt files. Uses the tfls on PATH.
  entry: tfls fmt --ignore-unknown
  language: system
  files: *formatted
  require_serial: true
