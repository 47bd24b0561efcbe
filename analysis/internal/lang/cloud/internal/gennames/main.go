// Gennames writes the lists in the folder names. docs/documents.md says how to get its inputs.
//
//	go run ./internal/gennames IAM_DATA_PACKAGE SITE_PACKAGES MANAGED_POLICIES_JSON AZURE_ROLES_JSON
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	if len(os.Args) != 5 {
		log.Fatal("usage: gennames IAM_DATA_PACKAGE SITE_PACKAGES MANAGED_POLICIES_JSON AZURE_ROLES_JSON")
	}
	iam, python := os.Args[1], os.Args[2]
	extension := func(name string) (schema any) {
		read(filepath.Join(python, "cfnlint/data/schemas/extensions", name), &schema)
		return schema
	}
	var ec2, ecs struct{ Shapes map[string]shape }
	read(filepath.Join(python, "botocore/data/ec2/2016-11-15/service-2.json"), &ec2)
	read(filepath.Join(python, "botocore/data/ecs/2014-11-13/service-2.json"), &ecs)

	write("actions", actions(iam))
	write("containers", describe(ecs.Shapes, "ContainerDefinitions", "$"))
	write("instance-types", append(enums(extension("aws_ec2_instance/instancetype_enum.json"), ""), ec2.Shapes["InstanceType"].Enum...))
	write("cache-node-types", enums(extension("aws_elasticache_cachecluster/cachenodetype_enum.json"), ""))
	write("database-classes", enums(extension("aws_rds_dbinstance/dbinstanceclass_enum.json"), "DBInstanceClass"))
	write("database-engines", enums(extension("aws_rds_dbinstance/engine_version.json"), "Engine"))
	write("managed-policies", managedPolicies(os.Args[3]))
	write("azure-roles", azureRoles(os.Args[4]))
}

func managedPolicies(path string) (arns []string) {
	var policies map[string]struct{ ARN string }
	read(path, &policies)
	for _, policy := range policies {
		arns = append(arns, policy.ARN)
	}
	return arns
}

func azureRoles(path string) (names []string) {
	var file struct {
		Locals map[string]struct{ Value []struct{ RoleName string } }
	}
	read(path, &file)
	for _, role := range file.Locals["role_definitions_cached"].Value {
		names = append(names, strings.TrimSpace(role.RoleName))
	}
	return names
}

func actions(iam string) (names []string) {
	var services []string
	read(filepath.Join(iam, "data/services.json"), &services)
	for _, service := range services {
		var actions map[string]struct{ Name string }
		read(filepath.Join(iam, "data/actions", service+".json"), &actions)
		for _, action := range actions {
			names = append(names, service+":"+action.Name)
		}
	}
	return names
}

// enums returns the values that a JSON schema lists under a property, or anywhere if the property is "".
func enums(schema any, property string) (values []string) {
	switch schema := schema.(type) {
	case []any:
		for _, item := range schema {
			values = append(values, enums(item, property)...)
		}
	case map[string]any:
		for key, inner := range schema {
			switch listed, isList := inner.([]any); {
			case key == "enum" && isList && property == "":
				for _, value := range listed {
					values = append(values, fmt.Sprint(value))
				}
			case key == property:
				values = append(values, enums(inner, "")...)
			default:
				values = append(values, enums(inner, property)...)
			}
		}
	}
	return values
}

// shape is a type in one of botocore's API models.
type shape struct {
	Type          string
	Enum          []string
	Required      []string
	Members       map[string]struct{ Shape string }
	Member, Value struct{ Shape string }
}

// describe returns a line for a shape and for each part of it: the path, the JSON type, and any listed values or required keys.
func describe(shapes map[string]shape, name, path string) []string {
	switch s := shapes[name]; s.Type {
	case "structure":
		lines := []string{strings.Join(append([]string{path, "object"}, s.Required...), " ")}
		for _, member := range slices.Sorted(maps.Keys(s.Members)) {
			lines = append(lines, describe(shapes, s.Members[member].Shape, path+"."+member)...)
		}
		return lines
	case "list":
		return append(describe(shapes, s.Member.Shape, path+".*"), path+" array")
	case "map":
		return append(describe(shapes, s.Value.Shape, path+".*"), path+" object")
	case "integer", "long", "double":
		return []string{path + " number"}
	default:
		return []string{strings.Join(append([]string{path, s.Type}, s.Enum...), " ")}
	}
}

func read(path string, into any) {
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		log.Fatalf("%s: %v", path, err)
	}
}

func write(name string, lines []string) {
	if len(lines) == 0 {
		log.Fatalf("found no %s", name)
	}
	slices.Sort(lines)
	text := strings.Join(slices.Compact(lines), "\n") + "\n"
	if err := os.WriteFile(filepath.Join("names", name+".txt"), []byte(text), 0o644); err != nil {
		log.Fatal(err)
	}
}
