package action_test

import "testing"

func TestFixesForAProvidersRules(t *testing.T) {
	const key = "resource \"tls_private_key\" \"k\" {\n  algorithm = "
	run(t, []testCase{
		{`Change to "ED25519"`, key + "⟦\"ED‸2551\"→\"ED25519\"⟧\n}\n"},
		{`Change to "RSA"`, "locals {\n  kind = ⟦\"rsa\"→\"RSA\"⟧\n}\n" + key + "local.‸kind\n}\n"},
		{`Change to "RSA"`, "-- main.tf.json --\n" + `{"resource": {"tls_private_key": {"k": {"algorithm": ⟦"r‸sa"→"RSA"⟧}}}}` + "\n"},
		{`Change to "RSA"`, "-- key/main.tf --\nvariable \"kind\" {}\n" + key + "var.kind\n}\n" +
			"-- main.tf --\nmodule \"key\" {\n  source = \"./key\"\n  kind   = ⟦\"r‸sa\"→\"RSA\"⟧\n}\n"},
		{`Change to "shop-api"`, "resource \"aws_lb_target_group\" \"g\" {\n  name = ⟦\"shop_‸api\"→\"shop-api\"⟧\n\n  target_type = \"lambda\"\n}\n"},
		{"Change to 30", "resource \"aws_cloudwatch_log_group\" \"g\" {\n  retention_in_days = ⟦2‸8→30⟧\n}\n"},
		{`Remove "source"`, "resource \"local_file\" \"f\" {\n  filename = \"f\"\n  content  = \"a\"\n⟦  sou‸rce   = \"b\"\n→⟧}\n"},
	})
}
