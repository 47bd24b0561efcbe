package server

import (
	"os"
	"testing"
)

func TestBaselineIsFollowed(t *testing.T) {
	const known = "# tfls baseline, version 1\n\"a/main.tf\" undeclared-name 1545e7d76a9bf79d-0000\n"
	e := open(t, "-- a/main.tf --\noutput \"a\" { value = var.gone }\noutput \"b\" { value = nosuch() }\n", capability(clientWatches, false))
	e.expectCodes("a/main.tf undeclared-name", "a/main.tf unknown-function")
	e.write(".tfls-baseline", known)
	e.awaitCodes("a/main.tf unknown-function")
	e.must(os.Remove(e.path(".tfls-baseline")))
	e.awaitCodes("a/main.tf undeclared-name", "a/main.tf unknown-function")
}

func TestBaselineNamedInTheConfigurationIsFollowed(t *testing.T) {
	const header = "# tfls baseline, version 1\n"
	e := open(t, "-- a/main.tf --\noutput \"a\" { value = var.gone }\n-- .tfls.hcl --\nbaseline = \"ci/known\"\n-- ci/known --\n"+header,
		capability(clientWatches, false))
	e.expectCodes("a/main.tf undeclared-name")
	e.write("ci/known", header+"\"../a/main.tf\" undeclared-name 1545e7d76a9bf79d-0000\n")
	e.awaitCodes()
}
