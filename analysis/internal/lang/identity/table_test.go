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

func TestTablesNameOnlyRealTypes(t *testing.T) {
	for provider, load := range tables {
		table, known := load(), knownTypes(provider)
		checkKind := func(kind Kind) {
			if object, _ := kind.split(); strings.HasPrefix(object, table.prefix) && !slices.Contains(known, object) {
				t.Errorf("there is no type %s", object)
			} else if first := table.objects[object]; first != "" && first != object {
				t.Errorf("%q is not its object's first type", object)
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
	type attribute struct {
		Type, Name string
		IsData     bool
		Major      int
	}
	for a, want := range map[attribute]Kind{
		{Type: "aws_default_vpc", Name: "id"}:                         "aws_vpc.id",
		{Type: "aws_subnet", Name: "vpc_id"}:                          "aws_vpc.id",
		{Type: "aws_sns_topic", Name: "id"}:                           "aws_sns_topic.arn",
		{Type: "aws_db_instance", Name: "id", Major: 4}:               "aws_db_instance.name",
		{Type: "aws_db_instance", Name: "id", Major: 5}:               "aws_db_instance.id",
		{Type: "aws_kms_alias", Name: "id"}:                           "aws_kms_alias.name",
		{Type: "aws_kms_alias", Name: "id", IsData: true}:             "aws_kms_alias.arn",
		{Type: "aws_ebs_volume", Name: "kms_key_id"}:                  "",
		{Type: "aws_not_listed", Name: "id"}:                          "aws_not_listed.id",
		{Type: "aws_not_listed", Name: "id", IsData: true}:            "",
		{Type: "aws_not_listed", Name: "arn", IsData: true}:           ".arn",
		{Type: "azurerm_virtual_machine", Name: "virtual_machine_id"}: "",
		{Type: "random_pet", Name: "id"}:                              "",
	} {
		member := Member{Type: a.Type, Name: a.Name, IsData: a.IsData, Major: a.Major, HasResource: func(string) bool { return false }}
		if got := Holds(member); got != want {
			t.Errorf("%+v: got %#v, want %#v", a, got, want)
		}
	}
}

func TestRefuses(t *testing.T) {
	for _, c := range []struct {
		want, have Kind
		refused    bool
	}{
		{"aws_vpc.id", "aws_vpc_endpoint.id", true},
		{"aws_instance.id", "aws_ec2_instance_state.id", false},
		{"aws_instance.id", "aws_not_listed.id", true},
		{"aws_glue_workflow.name", "aws_glue_workflow.id", false},
		{"aws_glue_workflow.name", "aws_glue_workflow.arn", true},
		{"aws_glue_workflow.name", "aws_iam_role.name", true},
		{"aws_iam_role.arn", ".arn", false},
		{"*.arn", ".name", true},
		{"azurerm_iothub.name", "azurerm_iothub.id", true},
	} {
		if got := (Wanted{c.want}).Refuses(c.have); got != c.refused {
			t.Errorf("%#v for %#v: refused is %v", c.have, c.want, got)
		}
	}
}
