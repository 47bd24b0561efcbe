package lang

import (
	"slices"
	"strconv"
	"strings"

	"tfls/analysis/internal/lang/identity"
	"tfls/analysis/types"
	"tfls/schema"
	"tfls/schema/rule"
)

// IdentityOf returns the kind of a string, or of any string in a list or set.
func IdentityOf(t *types.Type) identity.Kind {
	if t != nil && t.Kind().IsSequence() {
		t = t.Elem()
	}
	if t == nil {
		return ""
	}
	return identity.Kind(t.Identity())
}

func (s *Source) identityMember(name string) identity.Member {
	member := identity.Member{Type: s.Type, IsData: s.Kind == schema.DataSource, Name: name}
	member.HasResource = func(typeName string) bool { return s.Choice.Provider.Has(schema.Resource, typeName) }
	if len(s.Path) > 0 {
		member.Block = s.Path[len(s.Path)-1]
	}
	major, _, _ := strings.Cut(s.Choice.Provider.Version, ".")
	member.Major, _ = strconv.Atoi(major) // 0 if the version is unknown
	return member
}

// identified gives the strings of an attribute their kind.
func (s *Source) identified(name string, value *types.Type) *types.Type {
	isCollection := value.Kind() == types.List || value.Kind() == types.Set
	if value.Kind() != types.String && (!isCollection || value.Elem().Kind() != types.String) {
		return value
	}
	kind := string(identity.Holds(s.identityMember(name)))
	switch {
	case kind == "":
		return value
	case isCollection:
		return types.CollectionOf(value.Kind(), value.Elem().WithIdentity(kind))
	}
	return value.WithIdentity(kind)
}

// Takes returns the kinds that an argument of this body takes. Where the table is silent, its rule may tell the form.
func (s *Source) Takes(name string, valueRule ValueRule) identity.Wanted {
	if s == nil {
		return nil
	}
	switch wanted := identity.Takes(s.identityMember(name)); {
	case len(wanted) > 0 && wanted[0].Form() == "id" && valueRule.needs(isUUID):
		// Its name says an id, but the provider wants the object's GUID.
		return nil
	case len(wanted) > 0:
		return wanted
	case valueRule.needs(isARN):
		return identity.AnyARN
	case valueRule.needs(isAzureID):
		return identity.AnyID
	case valueRule.needs(isAddress):
		return identity.AnyAddress
	}
	return nil
}

// RefusesForm reports whether the rule refuses every string of a form. No name is an ARN or an Azure id.
func (v ValueRule) RefusesForm(form string) bool {
	return form == "name" && (v.needs(isARN) || v.needs(isAzureID)) || form == "id" && v.needs(isARN)
}

// needs reports whether, in every release, a value must pass a test of some sort.
func (v ValueRule) needs(isOfSort func(rule.Test) bool) bool {
	for _, one := range v {
		isOther := func(test rule.Test) bool { return !isOfSort(test) }
		if !slices.ContainsFunc(one.Tests, isOfSort) || one.Any && slices.ContainsFunc(one.Tests, isOther) {
			return false
		}
	}
	return len(v) > 0
}

func isARN(test rule.Test) bool {
	return test.Kind == rule.Format && strings.HasSuffix(test.Name, "arn")
}

func isAddress(test rule.Test) bool {
	return test.Kind == rule.Format && slices.Contains([]string{"ip", "ipv4", "cidr", "network", "ipv4-network", "ip-or-cidr"}, test.Name)
}

func isUUID(test rule.Test) bool { return test.Kind == rule.Format && test.Name == "uuid" }

func isAzureID(test rule.Test) bool { return test.Kind == rule.AzureID }
