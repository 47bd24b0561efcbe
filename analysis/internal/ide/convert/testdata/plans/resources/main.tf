terraform {
  required_providers {
    random = { source = "hashicorp/random" }
  }
}

provider "random" {
  alias = "other"
}

resource "random_integer" "port" {
  provider = random.other
  count    = 2
  min      = 1000 * (count.index + 1)
  max      = "${9000}"
  keepers  = { "a b" = "$${c}" }
}

resource "tls_private_key" "key" {
  algorithm = "ED25519"
}

resource "tls_self_signed_cert" "plain" {
  private_key_pem       = tls_private_key.key.private_key_pem
  validity_period_hours = 24
  allowed_uses          = ["server_auth"]

  subject {
    common_name = "example.test" # a comment in a nested block
  }
}

resource "tls_cert_request" "generated" {
  for_each        = toset(["a", "b"])
  private_key_pem = tls_private_key.key.private_key_pem

  dynamic "subject" {
    for_each = [each.key]
    iterator = name
    content {
      common_name = "${name.value}.test"
    }
  }
}

resource "time_offset" "later" {
  base_rfc3339 = "2020-01-01T00:00:00Z"
  offset_days  = 7
}

resource "local_file" "script" {
  filename = "${path.module}/run.sh"
  content  = <<-EOT
    #!/bin/sh
    echo "$${1}" ${time_offset.later.offset_days}
  EOT
}

resource "null_resource" "steps" {
  triggers   = { host = "host.test" }
  depends_on = [local_file.script, module.child]

  connection {
    host = self.triggers.host
  }

  provisioner "local-exec" {
    command = "first"
  }

  provisioner "remote-exec" {
    inline = ["second"]
  }

  provisioner "local-exec" {
    command = "third"
    when    = destroy
  }

  lifecycle {
    create_before_destroy = true
    ignore_changes        = [triggers["host"]]
    replace_triggered_by  = [random_integer.port[0].result]
  }
}

module "child" {
  source    = "./child"
  providers = { random.given = random.other }
  sizes     = [{ length = 4 }, { length = 8 }]
}

import {
  to = random_integer.imported
  id = "5,1,9"
}

resource "random_integer" "imported" {
  min = 1
  max = 9
}

moved {
  from = time_offset.earlier
  to   = time_offset.later
}

output "lengths" {
  value     = module.child.lengths
  sensitive = true
}
