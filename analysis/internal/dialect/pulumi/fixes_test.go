package pulumi

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestFixes(t *testing.T) {
	const program = header + "config:\n  text: {type: string}\nvariables:\n  port: 80\n  on: true\n" + service
	for _, test := range []struct{ before, after string }{
		{"env:\n  PORT: ${port} # kept", "env:\n  PORT:\n    fn::toJSON: ${port} # kept"},
		{"env:\n  ON:\n    ${on}", "env:\n  ON:\n    fn::toJSON: ${on}"},
		{`env: {PORT: "${port}"}`, `env: {PORT: {"fn::toJSON": "${port}"}}`},
		{"env:\n  N:\n    fn::length:\n      - a", "env:\n  N:\n    fn::toJSON:\n      fn::length:\n        - a"},
		{"ports:\n  - label: ${port}\n    port: 1", "ports:\n  - label:\n      fn::toJSON: ${port}\n    port: 1"},
		{"env:\n  V: 1.10", "env:\n  V: \"1.10\""},
		{"replicas: '3'", "replicas: 3"},
		{`public: "true"`, "public: true"},
		{"replicas: ${text}", "replicas:\n  fn::invoke:\n    function: std:parseint\n    arguments:\n      input: ${text}\n    return: result"},
		{"public: ${text}", "public:\n  fn::invoke:\n    function: std:tobool\n    arguments:\n      input: ${text}\n    return: result"},
		{
			"replicas:\n  fn::join:\n    - ''\n    - ['1']",
			"replicas:\n  fn::invoke:\n    function: std:parseint\n    arguments:\n      input:\n        fn::join:\n          - ''\n          - ['1']\n    return: result",
		},
		{"replicas:\n  fn::toNumber: ${text}", "replicas:\n  fn::invoke:\n    function: std:parseint\n    arguments:\n      input: ${text}\n    return: result"},
		{"size:\n  Fn::ToJSON: 1", "size:\n  fn::toJSON: 1"},
		{"replicsa: 1", "replicas: 1"},
		{"tier: 'free'", "tier: 'Free'"},
		{"replicas: ${prot}", "replicas: ${port}"},
		{"size: |\n  echo ${HOME}", "size: |\n  echo $${HOME}"},
		{"replicas: '010'", ""},
		{"replicas: web-${text}", ""},
		{"replicas: many", ""},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			whole := func(properties string) string {
				return strings.ReplaceAll(program+"      "+strings.ReplaceAll(properties, "\n", "\n      ")+"\n", "\n", newline)
			}
			found := faults(checkText(t, whole(test.before)))
			if len(found) != 1 || (len(found[0].Fixes) == 0) != (test.after == "") {
				t.Errorf("%q: %+v", test.before, found)
				continue
			}
			if test.after == "" {
				continue
			}
			got := apply("Pulumi.yaml", whole(test.before), found[0].Fixes[0].Edits)
			if got != whole(test.after) {
				t.Errorf("%q became\n%s", test.before, got)
			}
			if left := faults(checkText(t, got)); len(left) > 0 {
				t.Errorf("%q still reports %+v", test.after, left)
			}
		}
	}
}

func TestFixesKeepJSONValid(t *testing.T) {
	files := map[string]string{"Pulumi.yaml": header, "Main.json": `{"variables": {"n": 1, "s": "2"}, "resources": {"web": {"type": "harbor:Service",
		"properties": {"image": "${n}", "replicas": "${s}", "public": "false", "size": 3}}}}`}
	for range 4 {
		found := faults(Check(load(files), testSchemas(t)))
		files["Main.json"] = apply("Main.json", files["Main.json"], found[0].Fixes[0].Edits)
	}
	if left := faults(Check(load(files), testSchemas(t))); len(left) > 0 || !json.Valid([]byte(files["Main.json"])) {
		t.Errorf("%s\n%+v", files["Main.json"], left)
	}
}
