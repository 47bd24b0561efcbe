# The hooks take no file names: a change in one module, or a deleted file, can break another.
- id: tfls
  name: tfls check
  description: Check the types in Terraform, OpenTofu and Pulumi YAML. Builds tfls with Go.
  entry: tfls check
  language: golang
  files: &files >-
    (?x)
    \.(tf|tofu|tfvars)(\.json)?$
    | \.(tftest|tofutest|tfmock|tfcomponent|tfstack|tfdeploy|tfquery)\.(hcl|json)$
    | \.(tftpl|tf\.j2|tfls\.hcl|terraform\.lock\.hcl)$
    | (^|/)(Pulumi(\..+)?\.ya?ml|Main\.(yaml|json))$
  pass_filenames: false

- id: tfls-system
  name: tfls check
  description: Check the types in Terraform, OpenTofu and Pulumi YAML. Uses the tfls on PATH.
  entry: tfls check
  language: system
  files: *files
  pass_filenames: false
