package check

import (
	"path/filepath"
	"slices"

	"tfls/analysis/diag"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/syntax"
	"tfls/analysis/types"
)

// StateRequest is the state that a terraform_remote_state reads.
type StateRequest struct {
	ID lang.StateID
	// Path is set for the local backend, whose file a root may write with no backend block.
	Path string
}

// stateOutputs is the source in the label of a remote state's outputs.
type stateOutputs struct{}

// withStateOutputs types the outputs of a terraform_remote_state from the root module that writes the state, if there is exactly one.
func (c *declChecker) withStateOutputs(instance *types.Type) *types.Type {
	if c.isEarly() || c.Module.Legacy {
		return instance
	}
	c.unit.volatile = true
	c.unit.repeat.bindAny(c)
	request := c.stateRequest()
	if request.ID == "" {
		return instance
	}
	writer, result := c.Host.StateWriter(request)
	if writer == nil || writer.Partial || writer.Generated {
		return instance
	}
	outputs, ok := c.withDefaults(outputsInState(writer, result))
	if !ok {
		return instance
	}
	fields, _ := instance.Fields()
	fields = slices.Clone(fields)
	for i := range fields {
		if fields[i].Name == "outputs" {
			// The state may hold other outputs too, and the mark keeps all that follows from these types below an error.
			open := types.CollectionOf(types.Dict, unknown).WithFields(outputs, false)
			fields[i].Type = open.WithLabel(&types.Label{Source: stateOutputs{}}).Mark(types.Outdated)
		}
	}
	return types.ObjectOf(fields...).WithLabel(instance.Label())
}

func (c *declChecker) stateRequest() (request StateRequest) {
	backend, attribute := c.enter("backend"), c.enter("config")
	if backend == nil || attribute == nil {
		return request
	}
	kind, _ := c.peek(backend.Value).AsString()
	if kind == "local" {
		request.Path = c.localStatePath(attribute.Value)
		request.ID = lang.StateOf(kind, func([]string) (string, bool) { return filepath.ToSlash(request.Path), true })
		return request
	}
	config := c.peek(attribute.Value)
	request.ID = lang.StateOf(kind, func(path []string) (string, bool) {
		value := config
		for _, name := range path {
			field := value.Field(name)
			if field == nil {
				_, isComplete := value.Fields()
				return "", isComplete
			}
			value = field.Type
		}
		return value.AsString()
	})
	return request
}

func (c *declChecker) localStatePath(config syntax.Expr) string {
	if object, ok := config.(*syntax.Object); ok {
		for _, item := range object.Items {
			if key, _ := syntax.StringOf(item.Key); key == "path" {
				path, _ := c.filePath(item.Value, c.peek(item.Value))
				return path
			}
		}
	}
	return ""
}

// outputsInState returns a root's outputs as its state holds them. With no result, only their names are known.
func outputsInState(writer *module.Module, result *Result) (fields []types.Field) {
	for _, decl := range writer.Decls {
		if decl.Kind != module.Output || decl.Shadowed {
			continue
		}
		field := outputField(decl)
		field.Type = unknown
		if result != nil {
			field.Type = storedType(result.TypeOf(decl))
		}
		fields = append(fields, field)
	}
	return fields
}

// storedType keeps only the type of a value, since state may hold an older one. Reading it also drops its marks.
func storedType(value *types.Type) *types.Type {
	stored := value.Widen().UnmarkDeep(types.Sensitive | types.Ephemeral | types.AfterApply)
	if stored.Kind() == types.Null || stored.Kind() == types.Unknown {
		return unknown
	}
	if value.DeepMarks()&types.Sensitive != 0 {
		stored = stored.Mark(types.Private)
	}
	return stored
}

// withDefaults adds the outputs that the defaults argument supplies. It returns false if their names are not known.
func (c *declChecker) withDefaults(outputs []types.Field) ([]types.Field, bool) {
	attribute := c.enter("defaults")
	if attribute == nil {
		return outputs, true
	}
	defaults, isComplete := c.peek(attribute.Value).Fields()
	for _, field := range defaults {
		if !slices.ContainsFunc(outputs, func(output types.Field) bool { return output.Name == field.Name }) {
			outputs = append(outputs, types.Field{Name: field.Name, Type: unknown})
		}
	}
	return outputs, isComplete
}

func isStateOutputs(t *types.Type) bool {
	return t.Label() != nil && t.Label().Source == any(stateOutputs{})
}

// reportMissingOutput warns of an output that the root which writes a state does not declare.
func (c *evaluator) reportMissingOutput(outputs *types.Type, name syntax.Ident) {
	if c.isGuarded(name) {
		return
	}
	f := c.reportIfReached(diag.UnknownAttribute, name.Span, "the root module that writes this state has no output %q", name.Name)
	f.Suggest(name, outputs.FieldNames())
	f.explain("The state may still hold it, until that root is next applied.")
	f.demote()
}
