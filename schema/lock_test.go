package schema

import "testing"

func FuzzLock(f *testing.F) {
	f.Add("# c\nprovider \"registry.terraform.io/hashicorp/aws\" {\n  version = \"6.0.0\"\n  hashes = [\"h1:a\"]\n}\n")
	f.Add("provider \"a/b\" { version = \"${1}\" }\nprovider {}\n")
	f.Fuzz(func(t *testing.T, text string) {
		versions, _ := ParseLock(text)
		for address, version := range versions {
			if address.Host == "" || !isVersion(version) {
				t.Fatalf("%v is locked at %q", address, version)
			}
		}
	})
}
