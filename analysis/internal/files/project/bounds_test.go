package project

import "testing"

func TestBoundsProvider(t *testing.T) {
	for text, want := range map[string]bool{
		"terraform {\n  required_providers {\n    aws = { version = \">= 5, < 6\" }\n  }\n}\n":               true,
		`{"terraform": {"required_version": "~> 1.5", "required_providers": {"aws": "5.1.0"}}}`:              true,
		"provider \"aws\" {\n}\nprovider \"tls\" {\n  version = \"~> 3.0\"\n}\n":                             true,
		"terraform {\n  required_providers {\n    aws = \">= 5\"\n  }\n  required_version = \"~> 1.5\"\n}\n": false,
		"provider \"aws\" {\n  region = \"eu-west-1\"\n}\nmodule \"a\" {\n  version = \"~> 5.0\"\n}\n":       false,
	} {
		if boundsProvider(text) != want || SameCalls(text, "") == want {
			t.Errorf("want %t for %s", want, text)
		}
	}
}
