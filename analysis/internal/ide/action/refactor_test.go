package action_test

import "testing"

func TestUnwrap(t *testing.T) {
	const title = "Unwrap the interpolation"
	run(t, []testCase{
		{title, inputs + output(`⟦"${var.‸n}"→var.n⟧`)},
		{title, inputs + output(`2 * ⟦"${~ var.‸n + 1 }"→(var.n + 1)⟧`)},
		{title, inputs + output(`{ ⟦"${var.‸n}"→(var.n)⟧ = 1 }`)},
		{title, inputs + output(`⟦"${var.‸users[*].name}"→(var.users[*].name)⟧[0]`)},
		{title, inputs + output("⟦\"${→(⟧var.‸n > 1\n  ? 1 : 2⟦}\"→)⟧")},
		{"Unwrap every lone interpolation in this file", inputs + output(`[⟦"${var.‸n}"→var.n⟧, "a${var.n}", ⟦"${abs("${var.n}")}"→abs(var.n)⟧]`)},
	})
	refuse(t, []testCase{
		{title, inputs + output(`"a${var.‸n}"`)},
		{title, inputs + output(`"${var.‸n /* kept */}"`)},
		{title, jsonPet(`"length": "${var.‸n}"`)},
	})
}

func TestExtractLocal(t *testing.T) {
	run(t, []testCase{
		{"Extract to local.length", inputs + "⟦→locals {\n  length = var.n + 1\n}\n\n⟧// About b.\n" + pet("length =⟦« var.n + 1»→ local.length⟧")},
		{"Extract to local.prefix_2", inputs + "locals {\n  prefix⟦→  ⟧ = 1⟦→\n  prefix_2 = var.list[0]⟧\n}\n" + pet(`prefix = "a-${⟦«var.list[0]»→local.prefix_2⟧}"`)},
		{"Extract to local.size", inputs + "locals {\n⟦→  size = var.n * 2\n⟧  # About a.\n  a = { size = ⟦«var.n * 2»→local.size⟧ }\n}\n"},
		{"Extract to local.o", inputs + "⟦→locals {\n  o = [\n    for x in var.list : x # each\n  ]\n}\n\n⟧" + output("flatten([\n    ⟦«[\n      for x in var.list : x # each\n    ]»→local.o⟧\n  ])")},
		{"Extract to local.o", inputs + "⟦→locals {\n  o = (var.n +\n    1)\n}\n\n⟧" + output("abs(⟦«var.n +\n    1»→local.o⟧)")},
		{"Extract to local.prefix", "⟦→locals {\n  prefix = <<E\n  a\nE\n}\n\n⟧" + pet("prefix = ⟦«<<E\n  a\nE»→local.prefix⟧")},
		{"Extract to local.o", inputs + "⟦→locals {\n  o = var.list\n}\n\n⟧" + output("try(⟦«var.list»→local.o⟧[0], null)")},
		{"Extract to local.prefix", "-- main.tf.json --\n" + `{"resource": {"random_pet": {"a": {"prefix": "a${⟦«upper(\"b\")»→local.prefix⟧}"}}}⟦→, "locals": { "prefix": "${upper(\"b\")}" }⟧}` + "\n"},
		{"Extract to local.keepers", "-- main.tf.json --\n" + `{"locals": {"a": 1⟦→, "keepers": {"k": 1}⟧}, "resource": {"random_pet": {"a": {"keepers": ⟦«{"k": 1}»→"${local.keepers}"⟧}}}}` + "\n"},
	})
	run(t, []testCase{
		{"Extract to local.length", "⟦→locals {\n  length = 1 + 2\n}\n\n⟧" + pet("len‸gth = ⟦1 + 2→local.length⟧")},
	}, "refactor.extract")
	refuse(t, []testCase{
		{"Extract", inputs + output("«var.n +» 1")},
		{"Extract", inputs + output("«var».n")},
		{"Extract", inputs + output("[for x in var.list : «upper(x)»]")},
		{"Extract", inputs + output("try(«var.list[0]», null)")},
		{"Extract", inputs + output("var.n != null ? «var.n + 1» : 0")},
		{"Extract", inputs + output("var.users«[*].name»")},
		{"Extract", pet("provisioner \"local-exec\" {\n when = destroy\n command = «\"a\"»\n }")},
		{"Extract", output("convert([], «list(string)»)")},
		{"Extract", output("{ «a» = 1 }")},
		{"Extract", pet("count = 2\n  length = «count.index»")},
		{"Extract", counted + pet("count = var.n\n  prefix = «random_pet.a[0].id»")},
		{"Extract", counted + pet("depends_on = [«random_pet.a»]")},
		{"Extract", "variable \"a\" {\n  default = «1»\n}\n"},
		{"Extract", "-- main.tf --\nvariable \"a\" {}\n-- terraform.tfvars --\na = «1»\n"},
	})
}

func TestInlineLocal(t *testing.T) {
	const everywhere, here = "Inline local.a everywhere and remove it", "Inline local.a here"
	run(t, []testCase{
		{everywhere, inputs + "⟦locals {\n  ‸a = var.n + 1\n}\n→⟧" + output("[⟦local.a→var.n + 1⟧, ⟦local.a→(var.n + 1)⟧ * 2]")},
		{here, "locals {\n  a = 1\n}\n" + output("[⟦local.‸a→1⟧, local.a]")},
		{everywhere, "⟦locals {\n  a = \"web\"\n}\n→⟧" + output(`"x-⟦${local.‸a}→web⟧"`)},
		{everywhere, "⟦locals {\n  a = \"\"\n}\n→⟧" + output(`"${1}${⟦local.‸a→""⟧}"`)},
		{everywhere, "⟦locals {\n  a = <<E\n x\nE\n}\n→⟧" + output("⟦local.‸a→<<E\n x\nE⟧")},
		{everywhere, "locals {\n⟦  a = {\n    k = 1 # kept\n  }\n→⟧  b = [\n    ⟦local.‸a→{\n      k = 1 # kept\n    }⟧,\n  ]\n}\n"},
		{everywhere, "-- main.tf --\n⟦locals {\n  ‸a = upper(\"x\")\n}\n→⟧# end\n-- b.tf.json --\n" + `{"output": {"o": {"value": "a${⟦local.a→upper(\"x\")⟧}"}}}` + "\n"},
		{everywhere, "-- a.tf.json --\n" + `{"locals": {⟦"‸a": {"k": [1]}, →⟧"b": ⟦"${local.a}"→{"k": [1]}⟧}}` + "\n-- main.tf --\n" + output("⟦local.a→{ \"k\" = [1] }⟧.k")},
		{here, "-- main.tf --\nlocals {\n  a = 1\n}\n" + output("⟦local.‸a→1⟧") + "-- a.tftest.hcl --\n# reads local.a\n"},
	})
	refuse(t, []testCase{
		{"Inline", "locals {\n  ‸a = uuid()\n}\n" + output("[local.a, local.a]")},
		{"Inline", "locals {\n  ‸a = true\n}\ncheck \"c\" {\n  assert {\n    condition = local.a\n    error_message = \"\"\n  }\n}\n"},
		{"Inline", "locals {\n  ‸a = [local.a]\n}\n" + output("local.a")},
		{"Inline", pet("") + "locals {\n  ‸a = random_pet.b.id\n}\n" + output("[for random_pet in [1] : local.a]")},
		{"Inline", "locals {\n  ‸a = \"x\"\n}\n" + output("templatestring(local.a, {})")},
		{"Inline", "locals {\n  ‸a = 1\n}\n" + pet("depends_on = [local.a]")},
		{"Inline", "locals {\n  ‸a = <<E\nx\nE\n}\n" + output("[local.a]")},
		{"Inline", "-- main.tf --\nlocals {\n  a = 1\n}\n" + output("local.‸a") + "-- override.tf --\nlocals {\n  a = 2\n}\n"},
		{everywhere, "locals {\n  ‸a = 1\n}\n" + output("local.a") + pet("length = = local.a")},
	})
}
