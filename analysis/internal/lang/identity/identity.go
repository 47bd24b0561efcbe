// Package identity says what a provider's strings identify, and which of those each argument takes.
//
// To Terraform a subnet's id and a role's ARN are both strings. Here they are of different kinds.
// The facts come from one reviewed table for each provider, and from the names of arguments.
package identity

import (
	"slices"
	"strings"
)

// Kind is what a string identifies and in which form, such as "aws_subnet.id".
// An object that the table does not list is left out, as in ".arn". The empty kind says nothing.
type Kind string

func kindOf(object, form string) Kind { return Kind(object + "." + form) }

func (k Kind) split() (object, form string) {
	object, form, _ = strings.Cut(string(k), ".")
	return object, form
}

// Form is how the kind names its object: "id", "arn", "name" and so on.
func (k Kind) Form() string {
	_, form := k.split()
	return form
}

var formWords = map[string]string{"arn": "ARN", "url": "URL", "guid": "GUID", "invoke_arn": "invoke ARN", anyPart: "id or name"}

// String describes the kind for a message, as in "the id of an aws_subnet".
func (k Kind) String() string {
	object, form := k.split()
	if word, ok := formWords[form]; ok {
		form = word
	}
	if object == "" || object == anyPart {
		return withArticle(form)
	}
	return "the " + form + " of " + withArticle(object)
}

func withArticle(noun string) string {
	if strings.ContainsAny(noun[:1], "aeioAEIO") {
		return "an " + noun
	}
	return "a " + noun
}

// anyPart stands for any object or any form in a wanted kind.
const anyPart = "*"

// Wanted lists the kinds that an argument takes, the usual one first. An empty list takes anything.
type Wanted []Kind

// Rank returns the place in the list of the first entry that a kind certainly fits, or -1.
func (w Wanted) Rank(have Kind) int {
	object, form := have.split()
	return slices.IndexFunc(w, func(want Kind) bool {
		wantObject, wantForm := want.split()
		return have != "" && (wantObject == anyPart || wantObject == object) && (wantForm == anyPart || wantForm == form)
	})
}

// Refuses reports whether a string of a kind cannot be what the argument needs.
func (w Wanted) Refuses(have Kind) bool {
	if len(w) == 0 || have == "" || w.Rank(have) >= 0 {
		return false
	}
	if object, form := have.split(); object == "" {
		// It may identify one of the wanted objects under another type's name, so only its form can be wrong.
		return !slices.ContainsFunc(w, func(want Kind) bool { return want.Form() == form || want.Form() == anyPart })
	}
	return true
}

// String describes the first few kinds for a message.
func (w Wanted) String() string {
	const most = 3
	var words []string
	for _, kind := range w[:min(len(w), most)] {
		words = append(words, kind.String())
	}
	if len(w) > most {
		return strings.Join(words, ", ") + " or the like"
	}
	return strings.Join(words, " or ")
}

// The kinds that a provider's rule can ask for without saying of what.
var (
	AnyARN = Wanted{kindOf(anyPart, "arn")}
	AnyID  = Wanted{kindOf(anyPart, "id")}
)

// Member is an argument or attribute of a provider's type.
type Member struct {
	Type   string // such as "aws_subnet"
	IsData bool
	Block  string // the nested block that holds it, or ""
	Name   string
	Major  int // of the provider's release, or 0 if it is unknown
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
		if slices.Contains(t.forms, m.Name) && own != "" {
			return kindOf(own, m.Name)
		}
		if slices.Contains(t.formsOfAll, m.Name) {
			return kindOf("", m.Name)
		}
	}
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
	stem, form := "", strings.TrimSuffix(m.Name, "s")
	if i := strings.LastIndexByte(form, '_'); i >= 0 {
		stem, form = form[:i], form[i+1:]
	}
	if !slices.Contains(t.suffixes, form) {
		return nil
	}
	if object := t.objectNamed(stem, m.Type); object != "" {
		return Wanted{kindOf(object, t.formOf(object, form))}
	}
	if form == "arn" {
		return AnyARN
	}
	return nil
}

// objectNamed returns the object that the start of an argument's name stands for, or "".
// In aws_eks_addon, "cluster" is an aws_eks_cluster. Anywhere, "peer_vpc" is an aws_vpc.
func (t *table) objectNamed(stem, within string) string {
	if stem == "" {
		return ""
	}
	for service := within; strings.Contains(service, "_"); {
		service = service[:strings.LastIndexByte(service, '_')]
		if object := t.objects[service+"_"+stem]; object != "" {
			return object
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

// Short describes the kind in the fewest words, as in "aws_subnet id".
func (k Kind) Short() string { return strings.TrimSpace(strings.Replace(string(k), ".", " ", 1)) }
