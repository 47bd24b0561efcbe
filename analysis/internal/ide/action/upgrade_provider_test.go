package action_test

import "testing"

const helmRelease = "resource \"helm_release\" \"a\" {\n  name  = \"a\"\n  chart = \"a\"\n\n"

func TestBlocksThatBecameArguments(t *testing.T) {
	const title = "Make it an argument"
	run(t, []testCase{
		{title, "provider \"helm\" {\n  ‸kubernetes⟦→ =⟧ {\n    exec⟦→ =⟧ {\n      api_version = \"v1\"\n      command     = \"aws\"\n    }\n  }\n}\n"},
		{title, "provider \"helm\" {\n  ⟦‸registry {\n    url      = \"a\"\n    username = \"b\"\n    password = \"c\"\n  }→" +
			"registries = [\n    {\n      url      = \"a\"\n      username = \"b\"\n      password = \"c\"\n    },\n  ]⟧\n}\n"},
		{title, helmRelease + `  ⟦set {
    name = "a" # first
  }

  wait = true

  # second
  ‸set { name = "b" }→set = [
    {
      name = "a" # first
    },
    # second
    { name = "b" },
  ]

  wait = true⟧
}
`},
		{title, helmRelease + `  ⟦‸set {
    name = "a"
  }
  dynamic "set" {
    for_each = ["b"]
    content {
      name  = "x.${set.key}"
      value = set.value
    }
  }→set = concat(
    [
      {
        name = "a"
      },
    ],
    [for set_key, set_value in ["b"] : {
      name  = "x.${set_key}"
      value = set_value
    }],
  )⟧
}
`},
		{title, helmRelease + `  ⟦dynamic "‸postrender" {
    for_each = ["a"]
    iterator = tool
    content {
      binary_path = tool.value
    }
  }→postrender = one([for tool_value in ["a"] : {
    binary_path = tool_value
  }])⟧
}
`},
		{"Remove the index", helmRelease + "}\n" + output("helm_release.a.metadata⟦[‸0]→⟧.revision")},
		{"Remove the index", helmRelease + "}\n" + output("helm_release.a.metadata⟦.‸0→⟧.revision")},
	})
}

func TestSuccessors(t *testing.T) {
	run(t, []testCase{
		{`Change to "region"`, "data \"aws_region\" \"a\" {}\n" + output("data.aws_region.a.⟦‸name→region⟧")},
		{`Change to "https_traffic_only_enabled"`, `resource "azurerm_storage_account" "a" {
  name = "abc"

  ⟦‸enable_https_traffic_only→https_traffic_only_enabled⟧ = true
}
`},
	})
}
