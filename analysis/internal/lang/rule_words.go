package lang

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tfls/schema/rule"
)

// Demand says what tests ask for, of which any one would do, in words that follow "must".
// A list of more values than fit is given by its length.
func Demand(tests []rule.Test, isNumber bool, valuesThatFit int) string {
	phrases := make([]string, len(tests))
	for i, test := range tests {
		phrases[i] = demand(test, isNumber, valuesThatFit)
		if i > 0 && strings.HasPrefix(phrases[0], "be ") {
			phrases[i] = strings.TrimPrefix(phrases[i], "be ")
		}
	}
	return strings.Join(slices.Compact(phrases), ", or ")
}

func demand(test rule.Test, isNumber bool, valuesThatFit int) string {
	switch test.Kind {
	case rule.OneOf:
		if len(test.Values) > valuesThatFit {
			return fmt.Sprintf("be one of %d values", len(test.Values))
		}
		list := Listing(test.Values, !isNumber, "or")
		if test.IgnoreCase {
			list += " (in any case)"
		}
		return "be " + list
	case rule.Range:
		return "be " + Limits(test)
	case rule.Length:
		if test.Max == nil && test.Min != nil && *test.Min == 1 {
			return "not be empty"
		}
		return "have " + Limits(test) + " characters"
	case rule.Pattern:
		return "match " + test.Text
	case rule.Without:
		return "not contain " + characters(test.Values)
	case rule.NotStart:
		return "not start with " + characters(test.Values)
	case rule.NotEnd:
		return "not end with " + characters(test.Values)
	case rule.Format:
		return "be " + test.FormatDescription()
	case rule.AzureID:
		if test.Text == "" {
			return "be the id of an Azure resource"
		}
		return fmt.Sprintf("be the id of an Azure %s, of the form %s", cmp.Or(test.Name, "resource"), test.Text)
	}
	return "be another value that the provider accepts"
}

// Limits gives the limits of a range or length in words.
func Limits(test rule.Test) string {
	text := func(number *float64) string { return strconv.FormatFloat(*number, 'f', -1, 64) }
	switch {
	case test.Min == nil && test.Max == nil:
		return "any number of"
	case test.Min == nil:
		return "at most " + text(test.Max)
	case test.Max == nil:
		return "at least " + text(test.Min)
	case *test.Min == *test.Max:
		return text(test.Min)
	}
	return "from " + text(test.Min) + " to " + text(test.Max)
}

// Listing joins words as a sentence does.
func Listing(words []string, quoted bool, conjunction string) string {
	var text strings.Builder
	for i, word := range words {
		if i > 0 && i == len(words)-1 {
			text.WriteString(" " + conjunction + " ")
		} else if i > 0 {
			text.WriteString(", ")
		}
		if quoted {
			word = strconv.Quote(word)
		}
		text.WriteString(word)
	}
	return text.String()
}

// characters names capitals, digits and the space, and lists other marks as they are.
func characters(refused []string) string {
	if len(refused) == 1 {
		return strconv.Quote(refused[0])
	}
	var classes, marks []string
	for _, text := range refused {
		switch {
		case text >= "A" && text <= "Z":
			classes = append(classes, "a capital letter")
		case text >= "0" && text <= "9":
			classes = append(classes, "a digit")
		case text == " ":
			classes = append(classes, "a space")
		default:
			marks = append(marks, text)
		}
	}
	classes = slices.Compact(classes)
	if len(marks) > 0 {
		classes = append(classes, "any of "+strings.Join(marks, " "))
	}
	return Listing(classes, false, "or")
}

// Sentences describes the rule in its newest release.
func (v ValueRule) Sentences(isNumber bool) (sentences []string) {
	const valuesThatFit = 60
	if len(v) == 0 {
		return nil
	}
	newest := v[len(v)-1]
	if newest.Any {
		return []string{"It must " + Demand(newest.Tests, isNumber, valuesThatFit) + "."}
	}
	for _, test := range newest.Tests {
		sentences = append(sentences, "It must "+demand(test, isNumber, valuesThatFit)+".")
	}
	return sentences
}

// Sentences describes the size and the relations of an argument or nested block.
func (r Rules) Sentences(name string) (sentences []string) {
	if size := r.Size(name); size != nil {
		sentences = append(sentences, "It takes "+Limits(size[len(size)-1].Tests[0])+" elements.")
	}
	var excluded []string
	for _, relation := range r.Relations() {
		switch isNamed := slices.Contains(relation.Names, name); {
		case relation.Exclusive && isNamed && relation.If == "":
			excluded = append(excluded, slices.DeleteFunc(slices.Clone(relation.Names), func(other string) bool { return other == name })...)
		case relation.Exclusive:
		case relation.If == name:
			sentences = append(sentences, "It needs "+Listing(relation.Names, false, "or")+".")
		case isNamed && relation.If == "" && len(relation.Names) > 1:
			sentences = append(sentences, "One of "+Listing(relation.Names, false, "and")+" must be set.")
		}
	}
	if len(excluded) > 0 {
		slices.Sort(excluded)
		sentences = append(sentences, "It cannot be set together with "+Listing(slices.Compact(excluded), false, "or")+".")
	}
	return sentences
}
