variable "literal" {
  description = "Holds $${marks} and %%{directives}."
  type = object({
    text  = string # a comment in a type
    ports = optional(list(number), [80])
    hour  = number
  })
  default = { text = "$${not.a.reference} \\n \"quoted\"", hour = 60 * 60 }

  validation {
    condition     = var.literal.hour > 0
    error_message = "Not ${var.literal.hour}."
  }
}

variable "given" {}

locals {
  names = ["a", "b"]
  key   = "k"
}

output "values" {
  value = {
    literal  = var.literal
    given    = var.given
    lone     = "${local.names}"
    stripped = " ${~length(local.names)}"
    dollar   = "\u0024${local.key} \u0025%{if true}y%{endif} $$${x}"
    escapes  = "tab\t back\\slash \u00e9 \U0001F600 <&>"
    repeated = { (local.key) = 1, k = 2 }
    "$${k}"  = -1.5e3
    "//"     = null
    grouped  = { for name in local.names : "all" => name... }
    flush    = <<-EOT
      %{for name in local.names~}
        - ${name} \n $${HOME}
      %{endfor~}

      done
    EOT
    nested = trimspace(<<EOT
  "${local.key}"
EOT
    )
  }
}
