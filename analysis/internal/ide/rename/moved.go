package rename

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"tfls/analysis/internal/files/source"
	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

// move returns the changes that tell Terraform of the new address, so that it destroys nothing.
func (r *renaming) move() ([]change, error) {
	decl, m := r.Lookup(r.target), r.CheckerOf(r.target.Dir).Module
	if decl.File.Dialect == syntax.Legacy || !m.Has(lang.Module.Blocks["moved"].Releases) {
		return nil, fmt.Errorf(
			"this module is for a Terraform older than 1.1, which has no moved blocks, so renaming %s would destroy it",
			r.title(),
		)
	}
	from, to := r.target.String(), r.renamed().String()
	earlier := slices.DeleteFunc(r.Find(r.file, r.renamed()).Occurrences, func(m xref.Occurrence) bool {
		return m.Within.Kind != module.Moved && m.Within.Kind != module.Removed
	})
	if len(earlier) > 0 {
		return r.moveBack(earlier)
	}
	// A file and its .tofu twin each need one, as each tool reads only one of them.
	var changes []change
	for _, m := range r.found.Occurrences {
		if m.Role != xref.Declares || source.IsOverride(filepath.Base(m.Path)) {
			continue
		}
		file := r.Open(m.Path).File
		block := syntax.PathTo(file.Body, m.Span.Start)[1].(*syntax.Block)
		switch {
		case file.Dialect == syntax.JSON && len(r.Snapshot.Parse(m.Path).Diagnostics) == 0:
			changes = append(changes, aside(movedInJSON(file, block, from, to)))
		case file.Dialect != syntax.JSON && !block.Body.Partial:
			changes = append(changes, aside(movedAfter(file, block, from, to)))
		default:
			return nil, fmt.Errorf("fix the syntax error first: the moved block belongs beside %s", r.place(m.Location))
		}
	}
	return slices.Compact(changes), nil
}

func movedAfter(file *syntax.File, block *syntax.Block, from, to string) syntax.Edit {
	end, eol := block.End, lexical.Newline(file.Text)
	moved := strings.ReplaceAll(fmt.Sprintf("\n\nmoved {\n  from = %s\n  to   = %s\n}", from, to), "\n", eol)
	// A comment after the closing brace stays with it, unless it runs on to other lines.
	line, _, _ := strings.Cut(file.Text[end:], "\n")
	if !strings.Contains(line, "/*") || strings.Contains(line, "*/") {
		end += len(strings.TrimSuffix(line, "\r"))
	}
	return insertion(file.Path, end, moved)
}

// moveBack turns round the one block that moved the new name to the old, since a second would make a cycle.
// Any other history of the new name belongs to another object.
func (r *renaming) moveBack(earlier []xref.Occurrence) ([]change, error) {
	origin := earlier[0]
	history := slices.DeleteFunc(slices.Clone(r.found.Occurrences), func(m xref.Occurrence) bool { return m.Role != xref.Moved })
	if len(earlier) == 1 && len(history) == 1 && r.isWhole(origin, "from") && r.isWhole(history[0], "to") &&
		history[0].Path == origin.Path && history[0].Within == origin.Within {
		return []change{
			aside(syntax.Edit{Location: origin.Location, Text: r.target.Name}),
			aside(syntax.Edit{Location: history[0].Location, Text: r.name}),
		}, nil
	}
	return nil, fmt.Errorf(
		"%s is an earlier address: see the %s block at %s",
		r.renamed().Address,
		origin.Within.Title,
		r.place(origin.Location),
	)
}

// isWhole reports whether an occurrence is all of the value of the named argument.
func (r *renaming) isWhole(m xref.Occurrence, argument string) bool {
	return slices.ContainsFunc(syntax.PathTo(r.Open(m.Path).Body, m.Span.Start), func(node syntax.Node) bool {
		attribute, ok := node.(*syntax.Attribute)
		return ok && attribute.Name.Name == argument && attribute.Value.Range() == m.Reach
	})
}

// movedInJSON adds to the file's moved blocks. Terraform would accept a repeated key, but other tools drop one.
func movedInJSON(file *syntax.File, block *syntax.Block, from, to string) syntax.Edit {
	entry := fmt.Sprintf(`{"from": "%s", "to": "%s"}`, from, to)
	if other := file.Body.Block("moved"); other != nil {
		if other.Start == other.Body.Start {
			return insertion(file.Path, other.Start, entry+","+gapBefore(file.Text, other.Start))
		}
		// Only the object's own text is replaced, which holds no name that changes.
		at := syntax.Location{Path: file.Path, Span: other.Body.Span}
		return syntax.Edit{Location: at, Text: "[" + entry + ", " + file.Text[at.Span.Start:at.Span.End] + "]"}
	}
	key := block.Type.Start - 1
	return insertion(file.Path, key, `"moved": [`+entry+"],"+gapBefore(file.Text, key))
}

// gapBefore returns the space that sets a member apart in the same way as the one at an offset.
func gapBefore(text string, offset int) string {
	if indent := lexical.IndentAt(text, offset); strings.HasSuffix(text[:offset], "\n"+indent) {
		return lexical.Newline(text) + indent
	}
	return " "
}
