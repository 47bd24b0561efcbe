package identity

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"tfls/schema"
)

// knownTypes lists the resource and data source types of the first and last built-in release of a provider.
func knownTypes(provider string) []string {
	names := map[string]bool{}
	for _, release := range schema.BuiltInReleases(schema.Address{Namespace: "hashicorp", Name: provider}) {
		for _, name := range slices.Concat(release.Names(schema.Resource), release.Names(schema.DataSource)) {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}

func TestTablesNameOnlyRealTypesAndListedObjects(t *testing.T) {
	for provider, load := range tables {
		table, known := load(), knownTypes(provider)
		checkKind := func(kind Kind) {
			if object, _ := kind.split(); strings.HasPrefix(object, table.prefix) && table.objects[object] != object {
				t.Errorf("%q is no object's first type", object)
			}
		}
		for key, rows := range table.attributes {
			if typeName, _, _ := strings.Cut(key, "."); !slices.Contains(known, typeName) {
				t.Errorf("there is no type %s", typeName)
			}
			checkKind(rows[0].kind)
		}
		for typeName := range table.objects {
			if !slices.Contains(known, typeName) {
				t.Errorf("there is no type %s", typeName)
			}
		}
		for name, rows := range table.arguments {
			for _, row := range rows {
				for _, kind := range row.wanted {
					checkKind(kind)
				}
				for _, pattern := range row.types {
					if !slices.ContainsFunc(known, argumentRow{types: []string{pattern}}.appliesTo) {
						t.Errorf("%s: no type matches %s", name, pattern)
					}
				}
			}
		}
	}
}

func TestHolds(t *testing.T) {
	for member, want := range map[Member]Kind{
		{Type: "aws_default_vpc", Name: "id"}:                         "aws_vpc.id",
		{Type: "aws_subnet", Name: "vpc_id"}:                          "aws_vpc.id",
		{Type: "aws_sns_topic", Name: "id"}:                           "aws_sns_topic.arn",
		{Type: "aws_db_instance", Name: "id", Major: 4}:               "aws_db_instance.name",
		{Type: "aws_db_instance", Name: "id", Major: 5}:               "aws_db_instance.id",
		{Type: "aws_kms_alias", Name: "id"}:                           "aws_kms_alias.name",
		{Type: "aws_kms_alias", Name: "id", IsData: true}:             "aws_kms_alias.arn",
		{Type: "aws_ebs_volume", Name: "kms_key_id"}:                  "",
		{Type: "aws_not_listed", Name: "id"}:                          "",
		{Type: "aws_not_listed", Name: "arn"}:                         ".arn",
		{Type: "azurerm_virtual_machine", Name: "virtual_machine_id"}: "",
		{Type: "random_pet", Name: "id"}:                              "",
	} {
		if got := Holds(member); got != want {
			t.Errorf("%+v: got %#v, want %#v", member, got, want)
		}
	}
}
