package check

import (
	"slices"
	"strings"

	"tfls/analysis/internal/dialect/terragrunt"
	"tfls/analysis/internal/lang"
	"tfls/analysis/internal/module"
	"tfls/analysis/types"
)

// This file types a whole Terragrunt file as a value, as an exposed include or read_terragrunt_config gives it.

// configAttributes are those of a file as a value, in any release.
var configAttributes = strings.Fields(`locals inputs dependency dependencies terraform remote_state generate feature exclude errors engine catalog
	download_dir prevent_destroy iam_role iam_assume_role_duration iam_assume_role_session_name iam_web_identity_token terraform_binary
	terraform_version_constraint terragrunt_version_constraint skip retryable_errors retry_max_attempts retry_sleep_interval_sec`)

// Value returns the file as read_terragrunt_config gives it.
func (t *Terragrunt) Value() *types.Type {
	switch t.Own.Module.Language {
	case lang.TerragruntValues:
		return t.Own.declaredObject(lang.ArgumentKind)
	case lang.TerragruntStack:
		return unknown
	}
	if t.open {
		return terragrunt.Open(types.Field{Name: "locals", Type: t.Own.declaredObject(module.Local)})
	}
	return t.configValue(t.layers)
}

func (t *Terragrunt) configValue(files []layer) *types.Type {
	fields := make([]types.Field, len(configAttributes))
	for i, name := range configAttributes {
		fields[i] = types.Field{Name: name, Type: t.configAttribute(files, name)}
	}
	return types.ObjectOf(fields...).WithLabel(&types.Label{Name: "a Terragrunt file"})
}

func (t *Terragrunt) configAttribute(files []layer, name string) *types.Type {
	own := files[len(files)-1].Checker
	switch name {
	case "locals":
		return own.declaredObject(module.Local)
	case "inputs":
		return mergedInputs(files)
	case "dependency":
		// Here a dependency has its arguments too.
		fields, _ := t.sharedObject(own, lang.DependencyKind).Fields()
		fields = slices.Clone(fields)
		for i, field := range fields {
			fields[i].Type = unknown
			if outputs := field.Type.Field("outputs"); outputs != nil {
				fields[i].Type = terragrunt.Open(*outputs)
			}
		}
		return terragrunt.Open(fields...)
	}
	return unknown
}

// declaredObject returns an object with an attribute for each declaration of a kind.
func (c *Checker) declaredObject(kind module.Kind) *types.Type {
	var fields []types.Field
	for _, decl := range c.Module.Decls {
		if decl.Kind == kind && !decl.Shadowed {
			fields = append(fields, types.Field{Name: decl.Name, Type: c.TypeOf(decl), Site: siteOfName(decl)})
		}
	}
	if c.Module.Broken {
		return terragrunt.Open(fields...)
	}
	return types.ObjectOf(fields...)
}

// mergedInputs merges the inputs of some files. Terragrunt merges the last include first, each by its own strategy.
func mergedInputs(files []layer) *types.Type {
	merged := types.ObjectOf()
	for _, file := range slices.Backward(files) {
		inputs := types.ObjectOf()
		if decl := file.topArgument("inputs"); decl != nil {
			inputs = file.TypeOf(decl)
		} else if file.Module.Partial {
			inputs = unknown
		}
		if inputs.IsSecret() {
			inputs = unknown
		}
		merged = terragrunt.Merge(inputs, merged, file.deep)
	}
	return merged
}
