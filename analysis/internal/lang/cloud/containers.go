package cloud

import (
	"strings"
	"sync"

	"tfls/analysis/internal/lang/identity"
)

var jsonTypes = map[string]JSONType{"string": String, "number": Number, "boolean": Boolean, "array": Array, "object": Object}

// containers is the shape of ECS container definitions. The provider matches keys in any case, and drops unknown ones.
var containers = sync.OnceValue(func() *Shape {
	byPath := readShapes("containers", "key of a container definition")
	// The API's model leaves these to its prose.
	byPath["$.*"].Required = [][]string{{"name"}, {"image"}}
	byPath["$.*.image"].Takes = identity.Wanted{"*.url"}
	byPath["$.*.image"].StartsWith = identity.Wanted{"*.url", "*.id", "*.name"}
	byPath["$.*.secrets.*.valueFrom"].Takes = identity.Wanted{"aws_secretsmanager_secret.arn", "aws_ssm_parameter.arn", "aws_ssm_parameter.name"}
	byPath["$.*.logConfiguration.options"].Members = map[string]*Shape{
		"awslogs-group": {Types: String, Decoded: true, Takes: identity.Wanted{"aws_cloudwatch_log_group.name"}},
	}
	return &Shape{Encoded: byPath["$"]}
})

// readShapes reads a built-in table of a document that a provider decodes. Each line has a path,
// a JSON type, and then a string's listed values or an object's required keys.
func readShapes(file, keyNoun string) map[string]*Shape {
	byPath := map[string]*Shape{}
	// The lines are sorted, so each comes after that of its parent.
	for _, line := range readLines(file) {
		words := strings.Fields(line)
		path, s := words[0], &Shape{Types: jsonTypes[words[1]], Decoded: true}
		byPath[path] = s
		dot := strings.LastIndexByte(path, '.')
		if dot < 0 {
			continue
		}
		parent, key := byPath[path[:dot]], path[dot+1:]
		if s.Types == Object {
			for _, required := range words[2:] {
				s.Required = append(s.Required, []string{required})
			}
		} else if len(words) > 2 {
			s.Names = &Names{Noun: "value", All: listed(words[2:]...)}
		}
		switch {
		case parent.Types == Array:
			parent.Element = s
		case key == "*":
			parent.Rest = s
		case parent.Members == nil:
			parent.Members = map[string]*Shape{key: s}
		default:
			parent.Members[key] = s
		}
	}
	for _, s := range byPath {
		if s.Members != nil {
			*s = withKeys(*s, Names{Noun: keyNoun})
		}
	}
	return byPath
}
