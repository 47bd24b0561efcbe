package rename

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"tfls/analysis/internal/mention"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
)

// move returns the changes that tell Terraform of the new address, so that it destroys nothing.
func (r *renaming) move() ([]change, error) {
	decl, m := r.Lookup(r.target), r.Checker(r.target.Dir).Module
	if decl.File.Dialect == syntax.Legacy || !knowsMoved(m.RequiredVersions) {
		return nil, fmt.Errorf("this module is for a Terraform older than 1.1, which has no moved blocks, so renaming %s would destroy it", r.title())
	}
	from, to := r.target.Address.String(), r.renamed().Address.String()
	earlier := slices.DeleteFunc(r.Find(r.file, r.renamed()).Mentions, func(m mention.Mention) bool {
		return m.Within.Kind != module.Moved && m.Within.Kind != module.Removed
	})
	if len(earlier) > 0 {
		return r.moveBack(earlier)
	}
	if decl.File.Dialect == syntax.JSON {
		return []change{aside(movedInJSON(decl, from, to))}, nil
	}
	if decl.Body.Partial && !strings.HasSuffix(decl.File.Text[:decl.Block.End], "}") {
		return nil, fmt.Errorf("close the block of %s first", r.title())
	}
	text, end := decl.File.Text, decl.Block.End
	// A comment after the closing brace stays with it.
	line, _, _ := strings.Cut(text[end:], "\n")
	if line = strings.TrimSuffix(line, "\r"); !strings.Contains(line, "/*") || strings.Contains(line, "*/") {
		end += len(line)
	}
	block := fmt.Sprintf("\n\nmoved {\n  from = %s\n  to   = %s\n}", from, to)
	return []change{aside(insertion(decl.File.Path, end, strings.ReplaceAll(block, "\n", newline(text))))}, nil
}

// knowsMoved reports whether the constraints allow a release that has moved blocks.
func knowsMoved(constraints []string) bool {
	const lastMinor, lastPatch = 40, 20
	allowed, err := version.NewConstraint(strings.Join(constraints, ","))
	for minor := 1; minor <= lastMinor && err == nil; minor++ {
		for patch := range lastPatch {
			if allowed.Check(version.Must(version.NewVersion(fmt.Sprintf("1.%d.%d", minor, patch)))) {
				return true
			}
		}
	}
	return err != nil
}

// moveBack turns round the one block that moved the new name to the old, since a second would make a cycle.
// Any other history of the new name belongs to another object.
func (r *renaming) moveBack(earlier []mention.Mention) ([]change, error) {
	origin := earlier[0]
	history := slices.DeleteFunc(slices.Clone(r.found.Mentions), func(m mention.Mention) bool { return m.Role != mention.Recalls })
	if len(earlier) == 1 && len(history) == 1 && r.isWhole(origin, "from") && r.isWhole(history[0], "to") &&
		history[0].Path == origin.Path && history[0].Within == origin.Within {
		return []change{
			aside(syntax.Edit{Location: origin.Location, Text: r.target.Name}),
			aside(syntax.Edit{Location: history[0].Location, Text: r.name}),
		}, nil
	}
	return nil, fmt.Errorf("%s is an earlier address: see the %s block at %s", r.renamed().Address, origin.Within.Title, r.place(origin.Location))
}

// isWhole reports whether a mention is all of the value of the named argument.
func (r *renaming) isWhole(m mention.Mention, argument string) bool {
	return slices.ContainsFunc(syntax.PathTo(r.Open(m.Path).Body, m.Span.Start), func(node syntax.Node) bool {
		attribute, ok := node.(*syntax.Attribute)
		return ok && attribute.Name.Name == argument && attribute.Value.Range() == m.Reach
	})
}

// movedInJSON adds to the file's moved blocks. Terraform would accept a repeated key, but other tools drop one.
func movedInJSON(decl *module.Decl, from, to string) syntax.Edit {
	file, entry := decl.File, fmt.Sprintf(`{"from": "%s", "to": "%s"}`, from, to)
	if other := file.Body.Block("moved"); other != nil {
		if other.Start == other.Body.Start {
			return insertion(file.Path, other.Start, entry+","+gapBefore(file.Text, other.Start))
		}
		// Only the object's own text is replaced, which holds no name that changes.
		at := syntax.Location{Path: file.Path, Span: other.Body.Span}
		return syntax.Edit{Location: at, Text: "[" + entry + ", " + file.Text[at.Span.Start:at.Span.End] + "]"}
	}
	key := decl.Block.Type.Start - 1
	return insertion(file.Path, key, `"moved": [`+entry+"],"+gapBefore(file.Text, key))
}

// gapBefore returns the space that sets a member apart in the same way as the one at an offset.
func gapBefore(text string, offset int) string {
	if indent := indentAt(text, offset); strings.HasSuffix(text[:offset], "\n"+indent) {
		return newline(text) + indent
	}
	return " "
}
