# Every later tfls must read this file as it is.
version = 1

flavor  = "opentofu"
strict  = true
schemas = ["schemas/hcloud.json"]
exclude = ["tests/fixtures", "./old/*", "!old/kept"]

severity = {
  limit            = "warning"
  "invalid-ignore" = "off"
}
