package check

import (
	"slices"
	"strings"

	"tfls/analysis/internal/module"
	"tfls/analysis/internal/resolve"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// inWorkspace gives the terraform object the name of the instance's workspace.
func (c *evaluator) inWorkspace(object *types.Type) *types.Type {
	// No declaration stands for the workspace, so an instance could not tell that this unit has to be typed again.
	c.unit.volatile = true
	if c.Workspace == "" {
		return object
	}
	fields, _ := object.Fields()
	return types.ObjectOf(append(slices.Clone(fields), types.Field{Name: "workspace", Type: types.StringValue(c.Workspace)})...)
}

// TabledWorkspaces returns the workspaces that a general result's module is written for, and one place that says so.
// They are the keys that all tables share which a local value reads as in `config = local.configs[terraform.workspace]`.
func (r *Result) TabledWorkspaces() (names []string, at syntax.Location) {
	for _, decl := range r.Module.Decls {
		table := r.workspaceTable(decl)
		if table == nil {
			continue
		}
		if at.Path == "" {
			names, at = table.FieldNames(), decl.Final().NameAt()
		}
		names = slices.DeleteFunc(names, func(name string) bool { return table.Field(name) == nil })
	}
	// This key often holds what the others share, or nothing at all.
	return slices.DeleteFunc(names, func(name string) bool { return name == "default" }), at
}

func (r *Result) workspaceTable(decl *module.Decl) *types.Type {
	if decl.Kind != module.Local || !r.heads[decl.Index].volatile {
		return nil
	}
	part := decl.Final()
	index, ok := unwrap(part.Attribute.Value).(*syntax.Index)
	if !ok {
		return nil
	}
	key := unwrap(index.Key).Range()
	scope := resolve.InDecl(r.Module, decl)
	source, rest := scope.ResolveExpr(index.Source)
	if strings.TrimSpace(part.File.Text[key.Start:key.End]) != "terraform.workspace" || source.Decl == nil || len(rest) > 0 {
		return nil
	}
	table := r.TypeOf(source.Decl)
	if _, all := table.Fields(); !all || table.IsSecret() {
		return nil
	}
	return table
}
