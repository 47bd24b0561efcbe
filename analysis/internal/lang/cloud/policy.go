package cloud

import (
	"slices"
	"strings"
	"sync"

	"tfls/analysis/internal/lang/identity"
	"tfls/analysis/internal/lazy"
)

// The shapes follow the grammar of IAM's policy language, as cfn-lint's schemas state it.

func formOf(noun, pattern string) *Form {
	compiled := lazy.Regexp(pattern)
	return &Form{noun, func(text string) bool { return compiled().MatchString(text) }}
}

var (
	anyARN = identity.Wanted{"*.arn", "*.stream_arn"}
	// IAM fills in the parts that an ARN lacks after its service or a wildcard. API Gateway has the short form execute-api:/stage.
	resourceForm = formOf(`"*" or an ARN, which has five colons`, `^(\*|execute-api:|arn(:[^:]*){5}|arn(:[^:]*){0,2}$|arn:.*:\*$)`)

	actions = oneOrMany(Shape{Types: String, Names: Actions, Form: formOf(`"*" or of the form service:Action`, `^(\*|[\w*-]+:[\w*?-]+)$`)})
	// The provider's own table of kinds covers these where they are whole references.
	resourceArguments = oneOrMany(Shape{Types: String, Form: resourceForm, StartsWith: anyARN})
	resources         = oneOrMany(Shape{Types: String, Form: resourceForm, StartsWith: anyARN, Takes: anyARN})

	accounts = oneOrMany(Shape{
		Form: formOf(`"*", an ARN or an account's number`, `^(\*|[\d-]+|arn:.*)$`),
		Takes: identity.Wanted{
			"aws_iam_role.arn", "aws_iam_user.arn", "aws_organizations_account.id", "aws_iam_role.unique_id", "aws_iam_user.unique_id",
		},
	})
	services = oneOrMany(Shape{
		Types: String,
		Form: formOf("a service's name, such as lambda.amazonaws.com",
			`^\*$|\.amazonaws\.(com|com\.cn|eu)$|^alexa.*\.amazon\.com$|\.aws(\.\w+)?$|\.(gov|uk)$`),
		Takes: identity.Wanted{"aws_service_principal.name"},
	})
	federations = oneOrMany(Shape{Types: String, Takes: identity.Wanted{"aws_iam_openid_connect_provider.arn", "aws_iam_saml_provider.arn"}})

	principalTypes = &Names{Noun: "type of principal", All: listed("*", "AWS", "Service", "Federated", "CanonicalUser")}
	operators      = &Names{Noun: "condition operator", Closed: true, All: sync.OnceValue(conditionOperators)}
)

func conditionOperators() []string {
	var all []string
	for operator := range strings.FieldsSeq(`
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
	slices.Sort(all)
	return all
}

// policyKind is what sets the policies of one use apart.
type policyKind struct {
	noun string
	// A statement needs the element that needs names or its negation, and cannot have the one that lacks names.
	needs, lacks string
	// plainSid means that a Sid holds only letters and digits.
	plainSid bool
	// merged means that the provider reads it, with keys in any case, and that other documents may complete it.
	merged bool
}

var (
	identityPolicy = policyOf(policyKind{noun: "an identity policy", needs: "Resource", lacks: "Principal", plainSid: true})
	trustPolicy    = policyOf(policyKind{noun: "a trust policy", needs: "Principal", lacks: "Resource", plainSid: true})
	resourcePolicy = policyOf(policyKind{noun: "a resource policy", needs: "Principal"})
	anyPolicy      = policyOf(policyKind{noun: "a policy"})
	mergedPolicy   = policyOf(policyKind{noun: "a policy", merged: true})
)

// PossiblePolicy is the shape of a string of unknown use, or of a list or map of them: a policy if it holds JSON with a Statement.
var PossiblePolicy = sync.OnceValue(func() *Shape {
	statements := mergedPolicy().Encoded.Members["Statement"]
	shape := oneOrMany(Shape{Guessed: true, Encoded: &Shape{Members: map[string]*Shape{"Statement": statements}}})
	shape.Rest = shape.Element
	return shape
})

func closed(noun string, names ...string) *Shape {
	return &Shape{Types: String, Names: &Names{Noun: noun, All: listed(names...), Closed: true, MatchCase: true}}
}

func policyOf(kind policyKind) func() *Shape {
	return sync.OnceValue(func() *Shape {
		document := withKeys(Shape{Members: map[string]*Shape{
			"Version": closed("policy version", "2012-10-17", "2008-10-17"), "Id": {}, "Statement": oneOrMany(statementOf(kind)),
		}}, Names{Noun: "key of a policy", MatchCase: !kind.merged})
		// A policy of no certain kind may be a document of another sort, such as a tag policy.
		if kind.needs != "" {
			document.Types, document.Keys.Closed = Object, true
		}
		return oneOrMany(Shape{Encoded: &document})
	})
}

func statementOf(kind policyKind) Shape {
	principal := withKeys(Shape{
		Types:   String | Object,
		Form:    formOf(`"*" or an object such as { AWS = ... }`, `^\*$`),
		Members: map[string]*Shape{"AWS": accounts, "Service": services, "Federated": federations, "CanonicalUser": {}},
	}, Names{Noun: principalTypes.Noun})
	statement := Shape{Types: Object, Members: map[string]*Shape{
		"Sid": {}, "Effect": closed("effect", "Allow", "Deny"),
		"Principal": &principal, "NotPrincipal": &principal,
		"Action": actions, "NotAction": actions,
		"Resource": resources, "NotResource": resources,
		"Condition": {Types: Object, Keys: operators, Rest: &Shape{Types: Object}},
	}}
	if !kind.merged {
		statement.Required = [][]string{{"Effect"}, {"Action", "NotAction"}}
	}
	if kind.needs != "" {
		statement.Required = append(statement.Required, []string{kind.needs, "Not" + kind.needs})
	}
	if kind.plainSid {
		statement.Members["Sid"] = &Shape{Form: formOf("letters and digits alone", `^[A-Za-z0-9]*$`)}
	}
	delete(statement.Members, kind.lacks)
	delete(statement.Members, "Not"+kind.lacks)
	return withKeys(statement, Names{Noun: "key of a statement in " + kind.noun, Closed: true, MatchCase: !kind.merged})
}

// Recognized returns the shape of a document whose use is unknown, by the keys of its outermost objects, or nil.
func Recognized(isList bool, keys []string) *Shape {
	switch {
	case isList && slices.Contains(keys, "image") && slices.Contains(keys, "name"):
		return containers().Encoded
	case !isList && slices.Contains(keys, "Statement"):
		return anyPolicy().Encoded
	}
	return nil
}
