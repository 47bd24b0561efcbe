package lang

import (
	"cmp"
	"strings"
)

// RemoteState is the type of the data source that reads another root module's outputs.
const RemoteState = "terraform_remote_state"

// StateID names one state. It is equal for a backend that writes it and a terraform_remote_state that reads it.
type StateID string

// stateSettings are the settings that select a state, for each type of backend. One with "=" has a default.
var stateSettings = map[string][]string{
	"azurerm":    {"storage_account_name", "container_name", "key"},
	"consul":     {"address=", "path"},
	"cos":        {"bucket", "prefix=", "key=terraform.tfstate"},
	"gcs":        {"bucket", "prefix"},
	"http":       {"address"},
	"kubernetes": {"namespace=default", "secret_suffix"},
	"local":      {"path"},
	"oci":        {"namespace", "bucket", "key=terraform.tfstate"},
	"oss":        {"bucket", "prefix=env:", "key=terraform.tfstate"},
	"pg":         {"conn_str=", "schema_name"},
	"remote":     {"hostname=app.terraform.io", "organization", "workspaces.name=", "workspaces.prefix="},
	"s3":         {"bucket", "key"},
}

// StateOf returns the state that a backend's settings select, or "" if that is not known. The function
// gives a setting by its path: "" if it is not set, and false if its value is not known.
func StateOf(backend string, setting func(path []string) (value string, known bool)) StateID {
	if stateSettings[backend] == nil {
		return ""
	}
	parts := []string{backend}
	for _, row := range stateSettings[backend] {
		name, fallback, hasDefault := strings.Cut(row, "=")
		value, known := setting(strings.Split(name, "."))
		// A backend that leaves a setting out gets it from the command line.
		if !known || value == "" && !hasDefault {
			return ""
		}
		// Another workspace's state has the same outputs.
		if rest, isOfWorkspace := strings.CutPrefix(value, "env:/"); backend == "s3" && isOfWorkspace {
			_, value, _ = strings.Cut(rest, "/")
		}
		parts = append(parts, strings.Trim(cmp.Or(value, fallback), "/"))
	}
	if backend == "remote" && parts[3]+parts[4] == "" { // the workspaces are chosen by tags
		return ""
	}
	return StateID(strings.Join(parts, "\x00"))
}
