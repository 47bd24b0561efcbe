terraform {
  required_providers {
    random = { source = "hashicorp/random" }
  }
}

variable "length" {
  type = number

  validation {
    condition     = var.length > 0
    error_message = "The length must be positive."
  }
}

resource "random_string" "name" {
  length = var.length
}

output "name" {
  value = random_string.name.result
}
