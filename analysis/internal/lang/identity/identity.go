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
// An object that is not known is left out, as in ".arn". The empty kind says nothing.
type Kind string

func kindOf(object, form string) Kind { return Kind(object + "." + form) }

func (k Kind) split() (object, form string) {
	object, form, _ = strings.Cut(string(k), ".")
	return object, form
}

// Short describes the kind in the fewest words, as in "aws_subnet id".
func (k Kind) Short() string { return strings.TrimSpace(strings.Replace(string(k), ".", " ", 1)) }

// Form is how the kind names its object: "id", "arn", "name" and so on.
func (k Kind) Form() string {
	_, form := k.split()
	return form
}

var formWords = map[string]string{
	"arn": "ARN", "url": "URL", "guid": "GUID", "invoke_arn": "invoke ARN", "address": "IP address or range", anyPart: "id or name",
}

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
	return len(w) > 0 && have != "" && !slices.ContainsFunc(w, have.mayBe)
}

// mayBe reports whether a string of this kind may be of another too. It leaves room for what the tables do not say:
// an unlisted type may stand for an object with a similar name, and its id may be its name or its ARN.
func (k Kind) mayBe(want Kind) bool {
	object, form := k.split()
	wantObject, wantForm := want.split()
	if form != wantForm && wantForm != anyPart && !k.hasVagueForm() && !want.hasVagueForm() {
		return false
	}
	if object == wantObject || object == "" || wantObject == anyPart {
		return true
	}
	return (!k.IsListed() || !want.IsListed()) && shareWord(object, wantObject)
}

// IsListed reports whether a table describes the kind's object, so that its form is certain.
func (k Kind) IsListed() bool {
	object, _ := k.split()
	if t := tableFor(object); t != nil {
		return t.objects[object] != ""
	}
	return object != ""
}

func (k Kind) hasVagueForm() bool {
	object, form := k.split()
	t := tableFor(object)
	return t != nil && t.objects[object] == "" && !slices.Contains(t.formsOfAll, form)
}

// shareWord reports whether two types' names have a word in common, besides the provider's.
func shareWord(a, b string) bool {
	words := strings.Split(b, "_")[1:]
	return slices.ContainsFunc(strings.Split(a, "_")[1:], func(word string) bool { return slices.Contains(words, word) })
}

// String describes the first few kinds for a message.
func (w Wanted) String() string {
	const most = 3
	if slices.Contains(w, AnyARN[0]) && !slices.ContainsFunc(w, func(kind Kind) bool { return !strings.HasSuffix(kind.Form(), "arn") }) {
		return AnyARN[0].String()
	}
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
	AnyARN     = Wanted{kindOf(anyPart, "arn")}
	AnyID      = Wanted{kindOf(anyPart, "id")}
	AnyAddress = Wanted{kindOf(anyPart, "address")}
)
