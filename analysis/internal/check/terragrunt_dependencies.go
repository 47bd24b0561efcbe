package check

import (
	"slices"

	"tfls/analysis/internal/dialect/terragrunt"
	"tfls/analysis/types"
)

// This file types the outputs of a unit's dependencies, with their mocks.

// dependencyOutputs types the outputs of a dependency, given the blocks that declare it.
func (t *Terragrunt) dependencyOutputs(blocks []written) *types.Type {
	outputs := t.moduleOutputs(blocks)
	if outputs == nil {
		return types.UnknownBecause(types.NotInstalled)
	}
	// With no outputs in the state, Terragrunt takes the mocks.
	if fields, _ := outputs.Fields(); len(fields) == 0 || slices.ContainsFunc(blocks, mocksOutlastApply) {
		for _, block := range blocks {
			if mocks := block.value("mock_outputs"); mocks != nil {
				outputs = withMocks(outputs, mocks, slices.ContainsFunc(blocks, maySkipOutputs))
			}
		}
	}
	return outputs.WithLabel(&types.Label{Name: blocks[0].decl.String() + ".outputs"})
}

// moduleOutputs returns the outputs of the module that a dependency leads to, or nil. A stack may replace the block.
func (t *Terragrunt) moduleOutputs(blocks []written) *types.Type {
	block, found := setter(blocks, "config_path")
	if !found || t.Extended {
		return nil
	}
	if dir := t.locate(block.value("config_path")); dir != "" {
		return t.host.Outputs(dir)
	}
	return nil
}

// mocksConstraint describes the outputs that a dependency can mock, for an editor. It is nil if they are not known.
func (t *Terragrunt) mocksConstraint(blocks []written) *types.Type {
	outputs := t.moduleOutputs(blocks)
	if outputs == nil {
		return nil
	}
	fields, _ := outputs.Fields()
	fields = slices.Clone(fields)
	for i, field := range fields {
		fields[i].Type, fields[i].Optional = field.Type.Widen(), true
		if field.About != nil {
			fields[i].About = &types.About{Description: field.About.Description, Optional: true}
		}
	}
	return types.ObjectOf(fields...)
}

func maySkipOutputs(block written) bool {
	return !block.isOff("skip_outputs") || !block.is("enabled", true, true)
}

// mocksOutlastApply reports whether a dependency's mocks may be seen even after the other unit has been applied.
func mocksOutlastApply(block written) bool {
	strategy := "no_merge"
	if value := block.value("mock_outputs_merge_strategy_with_state"); value != nil {
		strategy, _ = value.AsString()
	}
	return strategy != "no_merge" || !block.isOff("mock_outputs_merge_with_state") || maySkipOutputs(block)
}

// withMocks adds the keys of mocks to outputs. A mock that may replace an output, or add keys within it, makes it unknown.
func withMocks(outputs, mocks *types.Type, replaces bool) *types.Type {
	mocked, all := mocks.Fields()
	fields, complete := outputs.Fields()
	fields = slices.Clone(fields)
	for i, field := range fields {
		if (!all || mocks.Field(field.Name) != nil) && (replaces || field.Type.Kind().IsMapping()) {
			fields[i].Type = unknown
		}
	}
	for _, field := range mocked {
		if outputs.Field(field.Name) == nil {
			fields = append(fields, field)
		}
	}
	if all && complete {
		return types.ObjectOf(fields...)
	}
	return terragrunt.Open(fields...)
}
