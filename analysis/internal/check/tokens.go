package check

import (
	"path/filepath"
	"strings"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/lazy"
	"tfls/analysis/types"
)

// deploymentToken matches what Octopus Deploy and the pipelines of Azure DevOps replace in a file before it is used,
// and a blank for a person to fill in, such as <your-prefix>.
var deploymentToken = lazy.Regexp(`#\{[\w.: -]+\}|^__\w+__$|<[A-Za-z][\w -]+>`)

// withoutToken forgets the text of a string that holds such a token, in the files that give a module its values.
func (c *evaluator) withoutToken(value *types.Type) *types.Type {
	if c.Terragrunt == nil && !c.scope.Constant {
		return value
	}
	text, _ := value.AsString()
	mayHoldToken := strings.ContainsAny(text, "#<") || strings.HasPrefix(text, "__")
	if !mayHoldToken || !deploymentToken().MatchString(text) {
		return value
	}
	if c.Terragrunt == nil && source.KindOf(filepath.Base(c.file.Path)).Role != source.Variables {
		return value
	}
	return someString.Mark(value.Marks())
}
