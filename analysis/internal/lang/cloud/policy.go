package cloud

import (
	"regexp"
	"strings"
	"sync"
)

// The shapes follow "Grammar of the IAM JSON policy language" and "IAM JSON policy elements" in AWS's IAM User Guide.

var (
	actions = oneOrMany(Shape{Types: String, Names: Actions, Form: &Form{`"*" or of the form service:Action`, isAction}})
	// A bucket's id is its name, and a queue's is its URL.
	resources = oneOrMany(Shape{Types: String, Form: &Form{`"*" or an ARN`, isResource}, RefusedForms: []string{"name", "id", "url"}})
	// An account's id is a principal too.
	principals = oneOrMany(Shape{RefusedForms: []string{"name"}})
	operators  = &Names{Noun: "condition operator", Closed: true, All: sync.OnceValue(conditionOperators)}
)

func isAction(text string) bool { return text == "*" || strings.Contains(text, ":") }

// isResource allows for policy variables, and for API Gateway's short form execute-api:/stage.
func isResource(text string) bool {
	return strings.ContainsAny(text, ":${") || strings.HasPrefix(text, "*") || strings.ToUpper(text) == text
}

func conditionOperators() []string {
	var all []string
	for _, operator := range strings.Fields(`
		StringEquals StringNotEquals StringEqualsIgnoreCase StringNotEqualsIgnoreCase StringLike StringNotLike
		NumericEquals NumericNotEquals NumericLessThan NumericLessThanEquals NumericGreaterThan NumericGreaterThanEquals
		DateEquals DateNotEquals DateLessThan DateLessThanEquals DateGreaterThan DateGreaterThanEquals
		Bool BinaryEquals IpAddress NotIpAddress ArnEquals ArnLike ArnNotEquals ArnNotLike Null`) {
		for _, quantifier := range [...]string{"", "ForAllValues:", "ForAnyValue:"} {
			all = append(all, quantifier+operator)
			if operator != "Null" {
				all = append(all, quantifier+operator+"IfExists")
			}
		}
	}
	return listed(all...)()
}

var policy = sync.OnceValue(func() *Shape {
	closed := func(noun string, names ...string) *Shape {
		return &Shape{Types: String, Names: &Names{Noun: noun, All: listed(names...), Closed: true, MatchCase: true}}
	}
	account := *principals.Element
	account.Form = &Form{`"*", an ARN or an account's number`, regexp.MustCompile(`^(\*|[\d-]+|A[A-Z\d]{15,})$|[:${]`).MatchString}
	anyStrings := oneOrMany(Shape{Types: String})
	principal := withKeys(Shape{
		Types:   String | Object,
		Form:    &Form{`"*" or an object such as { AWS = ... }`, func(text string) bool { return text == "*" }},
		Members: map[string]*Shape{"AWS": oneOrMany(account), "Service": anyStrings, "Federated": anyStrings, "CanonicalUser": anyStrings},
	}, Names{Noun: "type of principal"})
	statement := withKeys(Shape{
		Types: Object,
		Members: map[string]*Shape{
			"Sid": {}, "Effect": closed("effect", "Allow", "Deny"),
			"Principal": &principal, "NotPrincipal": &principal,
			"Action": actions, "NotAction": actions,
			"Resource": resources, "NotResource": resources,
			"Condition": {Types: Object, Keys: operators, Rest: &Shape{Types: Object}},
		},
		Required: [][]string{{"Effect"}, {"Action", "NotAction"}},
	}, Names{Noun: "key of a policy statement", Closed: true, MatchCase: true})
	// The keys are left open, since some arguments named policy hold documents of other kinds.
	document := withKeys(Shape{Members: map[string]*Shape{
		"Version": closed("policy version", "2012-10-17", "2008-10-17"), "Id": {}, "Statement": oneOrMany(statement),
	}}, Names{Noun: "key of a policy", MatchCase: true})
	return oneOrMany(Shape{Encoded: &document})
})
