# Nothing here is a template in JSON.
given = {
  "$${key}" = ["$${value}", 1 + 1, true]
  lines     = <<-EOT
    one
      two %%{three}
  EOT
}
