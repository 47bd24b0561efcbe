package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tfls/analysis"
	"tfls/schema"
)

// workspaceFlags are the flags of every command that analyses a configuration.
type workspaceFlags struct {
	flavor  string
	dialect string
	schemas []string

	// Only check has the rest.
	strict      bool
	providers   map[string]string
	conventions string
	baseline    baselineFlags
}

var flavors = map[string]analysis.Flavor{"terraform": analysis.Terraform, "opentofu": analysis.OpenTofu}

// addTo declares --flavor, --dialect and --schema.
func (f *workspaceFlags) addTo(cmd *cobra.Command) {
	addChoice(cmd, &f.flavor, "flavor", "the tool that runs the configuration, if the files do not tell", "terraform", "opentofu")
	addChoice(cmd, &f.dialect, "dialect", "the language to judge by; auto follows required_version", "auto", "0.11", "modern")
	cmd.Flags().StringArrayVar(&f.schemas, "schema", nil, "trust the provider schemas in the file or folder at `PATH` (repeatable)")
}

func (f *workspaceFlags) options() (analysis.Options, error) {
	options := analysis.Options{
		Flavor:      flavors[f.flavor],
		Dialect:     analysis.DialectNamed(f.dialect),
		Strict:      f.strict,
		Providers:   f.providers,
		Conventions: f.conventions,
		CacheDir:    schema.DefaultCacheDir(),
		PulumiHome:  schema.DefaultPulumiHome(),
	}
	for _, path := range f.schemas {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return options, err
		}
		options.Schemas = append(options.Schemas, absolute)
	}
	err := f.baseline.configure(&options)
	return options, err
}

func (f *workspaceFlags) workspace() (*analysis.Workspace, error) {
	options, err := f.options()
	if err != nil {
		return nil, err
	}
	return analysis.NewWorkspace(options)
}

// choice is a flag that takes one of a few words.
type choice struct {
	value *string
	words []string
}

// addChoice declares a flag whose default is the present value.
func addChoice(cmd *cobra.Command, value *string, name, usage string, words ...string) {
	cmd.Flags().Var(choice{value, words}, name, usage)
	// This fails only for a flag that is undeclared or declared twice.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return strings.Join(c.words, "|") }

func (c choice) Set(word string) error {
	if !slices.Contains(c.words, word) {
		return fmt.Errorf("use one of: %s", strings.Join(c.words, ", "))
	}
	*c.value = word
	return nil
}
