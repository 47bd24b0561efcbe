package identity

import (
	"cmp"
	"slices"
	"strings"
)

// Member is an argument or attribute of a provider's type.
type Member struct {
	Type   string // such as "aws_subnet"
	IsData bool
	Block  string // the nested block that holds it, or ""
	Name   string
	Major  int // of the provider's release, or 0 if it is unknown
	// HasResource asks the provider's schema about a type that the table does not list.
	HasResource func(typeName string) bool
}

// Holds returns the kind of an attribute's string, or of each of its strings.
func Holds(m Member) Kind {
	t := tableFor(m.Type)
	if t == nil {
		return ""
	}
	own := t.objects[m.Type]
	if m.Block == "" {
		if kind, listed := t.attribute(m); listed {
			return kind
		}
		if slices.Contains(t.forms, m.Name) && (own != "" || !m.IsData || m.HasResource(m.Type)) {
			return kindOf(cmp.Or(own, m.Type), m.Name)
		}
		if slices.Contains(t.formsOfAll, m.Name) {
			return kindOf("", m.Name)
		}
	}
	m.HasResource = func(string) bool { return false } // a guess from a name does not travel on
	// An attribute that is named after its own type is often another identifier of it, such as a GUID.
	if wanted := t.takes(m); len(wanted) == 1 && wanted[0].Form() != anyPart {
		switch object, form := wanted[0].split(); object {
		case anyPart:
			return kindOf("", form)
		case own:
		default:
			return wanted[0]
		}
	}
	return ""
}

// Takes returns the kinds that an argument takes, or that each of its elements does.
func Takes(m Member) Wanted {
	if t := tableFor(m.Type); t != nil {
		return t.takes(m)
	}
	return nil
}

func (t *table) takes(m Member) Wanted {
	for _, name := range []string{m.Block + "." + m.Name, m.Name} {
		for _, row := range t.arguments[name] {
			if row.appliesTo(m.Type) {
				return row.wanted
			}
		}
	}
	stem, suffix := "", strings.TrimSuffix(m.Name, "s")
	if i := strings.LastIndexByte(suffix, '_'); i >= 0 {
		stem, suffix = suffix[:i], suffix[i+1:]
	}
	isExact := slices.Contains(t.suffixes, suffix)
	if !isExact && !slices.Contains(t.looseSuffixes, suffix) {
		if !slices.Contains(t.looseSuffixes, noSuffix) {
			return nil
		}
		stem, suffix = strings.TrimSuffix(m.Name, "s"), "id"
	}
	object := t.objectNamed(stem, m)
	namesItself := object == cmp.Or(t.objects[m.Type], m.Type) && !m.IsData && (suffix == "name" || !isExact)
	switch {
	case object == "" && suffix == "arn":
		return AnyARN
	case object == "" || namesItself:
		return nil
	case isExact:
		return Wanted{kindOf(object, t.formOf(object, suffix))}
	case slices.Contains(t.forms, suffix):
		return Wanted{kindOf(object, t.formOf(object, suffix)), kindOf(object, anyPart)}
	}
	return Wanted{kindOf(object, anyPart)}
}

// objectNamed returns the object that the start of an argument's name stands for, or "".
// In aws_eks_addon, "cluster" is an aws_eks_cluster. Anywhere, "peer_vpc" is an aws_vpc.
func (t *table) objectNamed(stem string, m Member) string {
	if stem == "" {
		return ""
	}
	for service := m.Type; strings.Contains(service, "_"); {
		service = service[:strings.LastIndexByte(service, '_')]
		typeName := service + "_" + stem
		if object := t.objects[typeName]; object != "" {
			return object
		}
		// One word, such as "route", is too common to stand for the type that has just that name.
		if strings.Count(typeName, "_") > 1 && (typeName != m.Type || m.IsData) && m.HasResource(typeName) {
			return typeName
		}
	}
	for noun, more := stem, true; more; _, noun, more = strings.Cut(noun, "_") {
		if object := t.nouns[noun]; object != "" {
			return object
		}
	}
	return ""
}

// formOf returns the form that an object's attribute really has: a role's id is its name.
func (t *table) formOf(object, attribute string) string {
	if kind, _ := t.attribute(Member{Type: object, Name: attribute}); kind != "" {
		return kind.Form()
	}
	return attribute
}

// IsOwn reports whether an attribute identifies the resource itself, rather than something that it refers to.
func IsOwn(typeName, attribute string) bool {
	t := tableFor(typeName)
	return t != nil && (slices.Contains(t.forms, attribute) || t.attributes[typeName+"."+attribute] != nil)
}
