terraform {
  required_providers {
    random = {
      source                = "hashicorp/random"
      configuration_aliases = [random.given]
    }
  }
}

variable "sizes" {
  type = list(object({ length = number }))
}

resource "random_string" "each" {
  provider = random.given
  count    = length(var.sizes)
  length   = var.sizes[count.index].length
}

output "lengths" {
  value = random_string.each[*].length
}
