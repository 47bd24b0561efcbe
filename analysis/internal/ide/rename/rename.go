// Package rename renames a declaration or a loop variable everywhere, or says why it cannot.
// A rename is checked before it is offered: afterwards the new name must stand for
// the same thing in exactly the places where the old one did.
package rename

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"tfls/analysis/internal/check"
	"tfls/analysis/internal/engine"
	"tfls/analysis/internal/ide/xref"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/internal/parse/format"
	"tfls/analysis/internal/parse/lexical"
	"tfls/analysis/syntax"
)

type renaming struct {
	*xref.Project
	file   *engine.Inspection
	at     *xref.Occurrence
	target xref.Target
	name   string
	found  *xref.Found
}

type change struct {
	syntax.Edit
	name     int  // where in its text the new name stands for the target, or -1
	declares bool // it introduces a target that is known by its place
}

// aside is a change that is no occurrence of the target.
func aside(edit syntax.Edit) change { return change{Edit: edit, name: -1} }

var errNoName = errors.New(
	"only a variable, local value, output, resource, data source, module, provider alias or loop variable can be renamed",
)

// Prepare returns the name at an offset, or why it cannot be renamed.
func Prepare(ctx context.Context, snapshot *engine.Snapshot, path string, offset int) (syntax.Ident, error) {
	r, err := start(ctx, snapshot, path, offset)
	if err != nil {
		return syntax.Ident{}, cmp.Or(ctx.Err(), err)
	}
	return syntax.Ident{Span: r.at.Span, Name: r.target.Name}, ctx.Err()
}

// Rename returns the edits that give the thing at an offset another name, in order of place.
func Rename(ctx context.Context, snapshot *engine.Snapshot, path string, offset int, name string) ([]syntax.Edit, error) {
	r, err := start(ctx, snapshot, path, offset)
	if err != nil || name == r.target.Name {
		return nil, cmp.Or(ctx.Err(), err)
	}
	r.name = name
	changes, err := r.plan()
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	return format.Realign(editsOf(changes), func(path string) *syntax.File { return r.Open(path).File }), nil
}

func editsOf(changes []change) []syntax.Edit {
	edits := make([]syntax.Edit, len(changes))
	for i, change := range changes {
		edits[i] = change.Edit
	}
	return edits
}

func start(ctx context.Context, snapshot *engine.Snapshot, path string, offset int) (*renaming, error) {
	r := &renaming{Project: xref.NewProject(ctx, snapshot)}
	r.file = r.Open(path)
	if r.isTemplated(r.file) {
		return nil, errTemplated(path)
	}
	r.at = r.At(r.file, offset)
	if r.at == nil || r.at.Role == xref.Declares && !r.at.Span.Touches(offset) {
		return nil, errNoName
	}
	r.target = r.at.Target
	switch {
	case r.at.Base.Kind.IsCall() && r.Child(r.at.Base) == "":
		return nil, fmt.Errorf("%s is not a local module, so tfls cannot edit it", r.at.Base.Address)
	case r.target.Name == "" || r.target.Class != xref.Declaration && r.target.Class != xref.Loop && r.target.Class != xref.TestLocal:
		return nil, errNoName
	case r.target.Kind == lang.DeploymentKind:
		return nil, fmt.Errorf("renaming %s would destroy all that it manages, and deploy it again", r.title())
	case snapshot.IsReadOnly(cmp.Or(r.target.Dir, path)):
		return nil, fmt.Errorf("%s belongs to an installed module, which tfls never edits", r.title())
	case r.target.Class == xref.Declaration && !r.IsDeclared(r.target):
		return nil, fmt.Errorf("%s is not declared", r.title())
	}
	return r, nil
}

func (r *renaming) title() string { return r.target.String() }

func (r *renaming) plan() ([]change, error) {
	if err := r.checkName(); err != nil {
		return nil, err
	}
	r.found = r.Find(r.file, r.target)
	if err := cmp.Or(r.checkFiles(), r.checkShared(), r.checkSharedInputs(), r.checkStackInputs(), r.checkCarriers()); err != nil {
		return nil, err
	}
	var changes []change
	for _, m := range r.found.Occurrences {
		// A moved block tells of an earlier move, and the new one chains onto it.
		if m.Role != xref.Moved && !r.Snapshot.IsReadOnly(m.Path) {
			changes = append(changes, r.rewrite(m))
		}
	}
	if r.target.Kind == module.Resource || r.target.Kind == module.Call {
		moves, err := r.move()
		if err != nil {
			return nil, err
		}
		changes = append(changes, moves...)
	}
	slices.SortStableFunc(changes, func(a, b change) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Span.Start, b.Span.Start))
	})
	return changes, r.verify(changes)
}

func (r *renaming) renamed() xref.Target {
	target := r.target
	target.Name = r.name
	return target
}

// keywords would not be read as a name where a loop variable stands.
var keywords = []string{"true", "false", "null", "for", "in", "if", "else", "endif", "endfor"}

func (r *renaming) checkName() error {
	switch {
	case !hclsyntax.ValidIdentifier(r.name):
		return fmt.Errorf(
			"%q is not a valid name: start with a letter or underscore, and use only letters, digits, underscores and dashes",
			r.name,
		)
	case r.target.Kind == module.Variable && slices.Contains(check.ReservedNames, r.name):
		return fmt.Errorf("a variable cannot be named %q, which has a meaning of its own in a module block", r.name)
	case r.name == "for" && r.target.Kind == module.Output, r.target.Class == xref.Loop && slices.Contains(keywords, r.name):
		return fmt.Errorf("%q is a keyword", r.name)
	case r.target.Class == xref.Declaration && (r.IsDeclared(r.renamed()) || r.isDeclaredByTwin()):
		return fmt.Errorf("%s is already declared", r.renamed().Address)
	}
	return nil
}

func (r *renaming) isDeclaredByTwin() bool {
	return slices.ContainsFunc(r.Find(r.file, r.renamed()).Occurrences, func(m xref.Occurrence) bool { return m.Role == xref.Declares })
}

// rewrite changes one occurrence. The label of a dynamic block names a block type too, so that gets an iterator instead.
func (r *renaming) rewrite(m xref.Occurrence) change {
	file := r.Open(m.Path)
	nodes := syntax.PathTo(file.Root(), m.Span.Start)
	if r.target.Class == xref.Loop && len(nodes) > 0 {
		if block, ok := nodes[len(nodes)-1].(*syntax.Block); ok && block.Body.End > block.Body.Start {
			return r.addIterator(file, block.Body)
		}
	}
	return change{Edit: syntax.Edit{Location: m.Location, Text: r.name}, declares: m.Location == r.target.At}
}

func (r *renaming) addIterator(file *engine.Inspection, body *syntax.Body) change {
	at, before, after := body.Start+1, `"iterator": "`, `", `
	if file.Dialect != syntax.JSON {
		newline := lexical.Newline(file.Text)
		before, after = newline+"iterator = ", newline
		if forEach := body.Attribute("for_each"); forEach != nil {
			// Beside for_each the equals signs line up, as both names are as long.
			at, before, after = forEach.Start, "iterator = ", newline+lexical.IndentAt(file.Text, forEach.Start)
		}
	}
	return change{Edit: insertion(file.Path, at, before+r.name+after), name: len(before), declares: true}
}

func insertion(path string, at int, text string) syntax.Edit {
	return syntax.Edit{Location: syntax.Location{Path: path, Span: syntax.Span{Start: at, End: at}}, Text: text}
}
