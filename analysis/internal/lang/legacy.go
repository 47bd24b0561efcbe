package lang

import (
	"strings"

	"tfls/analysis/internal/lang/funcs"
	"tfls/analysis/types"
)

// Legacy is the language of Terraform 0.11. Its files are named as those of Config are, so a module's required_version selects it.
var Legacy = &Language{
	Name:     Config.Name,
	Body:     Module,
	Grouping: ByFolder,
	Roots:    with(configRoots, roots{"terraform": {Object: types.ObjectOf(textField("env"), textField("workspace"))}}),
	Bare:     ResourceKind,
	Functions: &funcs.Set{
		Only: legacyFunctions,
		Own: []funcs.Row{
			{Signature: "list(values ...any|null) any", Doc: "Makes a list of its arguments."},
			{Signature: "map(keysAndValues ...any|null) any", Doc: "Makes a map from keys, each followed by its value."},
		},
	},
	Only: map[string][]string{
		"":          {"terraform", "provider", "variable", "locals", "output", "module", "resource", "data", "atlas"},
		"variable":  {"type", "default", "description"},
		"output":    {"value", "description", "sensitive", "depends_on"},
		"lifecycle": {"create_before_destroy", "prevent_destroy", "ignore_changes"},
	},
}

// legacyFunctions are the functions of Terraform 0.11.14 that later versions kept.
var legacyFunctions = strings.Fields(`abs base64decode base64encode base64gzip base64sha256 base64sha512 basename bcrypt ceil chomp
	chunklist cidrhost cidrnetmask cidrsubnet coalesce coalescelist compact concat contains dirname distinct element file
	filebase64sha256 filebase64sha512 filemd5 filesha1 filesha256 filesha512 flatten floor format formatlist indent index join
	jsonencode keys length log lookup lower matchkeys max md5 merge min pathexpand pow replace rsadecrypt sha1 sha256 sha512
	signum slice sort split substr timeadd timestamp title transpose trimspace upper urlencode uuid values zipmap`)
