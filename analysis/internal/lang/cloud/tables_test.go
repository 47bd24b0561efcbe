package cloud

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"tfls/schema"
)

func TestBuiltInListsAreSorted(t *testing.T) {
	files, err := nameFiles.ReadDir("names")
	if err != nil || len(files) == 0 {
		t.Fatal(files, err)
	}
	for _, file := range files {
		if lines := readLines(strings.TrimSuffix(file.Name(), ".txt")); len(lines) < 10 || !slices.IsSorted(lines) {
			t.Errorf("%s has %d lines, which must be sorted", file.Name(), len(lines))
		}
	}
}

func TestActionsAreFoundInPlace(t *testing.T) {
	byService := map[string][]string{}
	for _, action := range Actions.All() {
		service, _, _ := strings.Cut(action, ":")
		byService[service] = append(byService[service], action)
		if !Actions.Has(action) {
			t.Errorf("%s is not found", action)
		}
	}
	if want := slices.Sorted(maps.Keys(byService)); !slices.Equal(Services(), want) {
		t.Errorf("the services are %v, not %v", Services(), want)
	}
	for service, want := range byService {
		if got := Actions.Beside(service + ":x"); !slices.Equal(got, want) {
			t.Errorf("%s has %d actions, not %d", service, len(got), len(want))
		}
	}
	for _, name := range []string{"", "s3:GetObjec", "s3:GetObject\n", "!:x", "~:x"} {
		if Actions.Has(name) {
			t.Errorf("%q is found", name)
		}
	}
}

// newest returns the last built-in release of the provider that a type or a pattern of types is of.
func newest(typeName string) *schema.Provider {
	name, _, _ := strings.Cut(strings.TrimPrefix(typeName, "-"), "_")
	providers := schema.BuiltInProviders()
	return providers[slices.IndexFunc(providers, func(p *schema.Provider) bool { return p.Address.Name == name })]
}

func TestTablesNameOnlyRealTypes(t *testing.T) {
	var patterns []string
	for _, row := range slices.Concat(argumentRows, valueRows) {
		patterns = append(patterns, strings.Fields(string(row.types))...)
	}
	for _, row := range boundaries {
		patterns = append(patterns, strings.Fields(string(row.Users+" "+row.Targets))...)
	}
	for _, pattern := range patterns {
		provider, types := newest(pattern), Types(strings.TrimPrefix(pattern, "-"))
		if !slices.ContainsFunc(slices.Concat(provider.Names(schema.Resource), provider.Names(schema.DataSource)), types.Has) {
			t.Errorf("no type matches %s", pattern)
		}
	}
}

func TestRulesNameOnlyRealArguments(t *testing.T) {
	expect := func(typeName string, path ...string) {
		if !newest(typeName).Has(schema.Resource, typeName, slices.DeleteFunc(path, func(name string) bool { return name == "" })...) {
			t.Errorf("%s has no %s", typeName, path)
		}
	}
	for typeName, row := range UniqueNames() {
		expect(typeName, row.Argument)
		for _, argument := range row.Within {
			expect(typeName, argument)
		}
	}
	for typeName, rules := range APIRules() {
		for _, rule := range rules {
			for _, test := range slices.Concat(rule.When, rule.Needs) {
				expect(typeName, rule.Block, test.Name)
			}
		}
	}
}
